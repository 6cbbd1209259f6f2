"""A film of a whole sitting, for `play --demo`: the stakes, their fronts, the Slammer and then the slams."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from slamvision.synth import film_play as play
from slamvision.synth.film_script import Piece, Point, Script, place_of
from slamvision.synth.films import PLAYERS, Film, FilmedRound, film_slam
from slamvision.synth.tables import Table
from slamvision.synth.things import DISC_RADIUS

Scenes = dict[str, float]  # in order, each with the second at which it ends

STAKE_GAP = 2.7 * DISC_RADIUS  # millimetres between centres; turning a disc over disturbs no neighbour
PAUSE_SECONDS = 0.4


def stage_sitting(table: Table, kinds: Sequence[str]) -> tuple[Film, Scenes]:
    script, scenes, rounds = Script(table), Scenes(), list[FilmedRound]()

    def end(scene: str) -> None:
        script.wait(PAUSE_SECONDS)
        scenes[scene] = round(script.time, 3)

    for index, piece in enumerate(script.discs):
        _put(script, piece, _place_on_side(script, left=index < len(table.stakes[0])), flipped=True)
    end("reverses")
    for piece in script.discs:
        script.carry(piece, place_of(piece), flipped=False)
    script.withdraw()
    end("fronts")
    script.carry(script.slammer, script.free_place())
    script.withdraw()
    end("slammer")
    script.reach(place_of(script.slammer), 0.3)
    _put(script, script.slammer, place_of(script.slammer), flipped=True)
    script.withdraw()
    end("slammer_back")
    for index, kind in enumerate(kinds):
        script.choose_player(index)
        at = play.stack(script)
        script.wait(0.9)
        rounds.append(film_slam(script, kind, at, PLAYERS[index % 2]))
        end(f"slam {index + 1}")
    return Film(table, script.shots, rounds), scenes


def write_scenes(film: Film, scenes: Scenes, path: Path) -> None:
    """With the truth, for tests."""
    stakes = [[{"name": design.name, "power": design.power} for design in stake] for stake in film.table.stakes]
    document = {"scenes": scenes, "stakes": stakes, "flipped_power": [each.flipped_power for each in film.rounds]}
    path.write_text(json.dumps(document, indent=2, ensure_ascii=False) + "\n", "utf-8")


def _put(script: Script, piece: Piece, at: Point, flipped: bool) -> None:
    puck = script.face_up(piece, flipped)
    puck.x, puck.y = at
    piece.puck = script.settled(puck, [])


def _place_on_side(script: Script, left: bool) -> Point:
    table = script.table
    middle = (table.field[:, 0].min() + table.field[:, 0].max()) / 2
    while True:
        reach, turn = script.dice.uniform(0.3, 0.7) * table.half_field, script.dice.turn()
        place = reach * math.cos(turn), reach * math.sin(turn)
        aside = (table.camera.project(np.array([place]))[0, 0] - middle) / table.camera.zoom * (-1 if left else 1)
        if aside > 1.5 * DISC_RADIUS and all(math.dist(place, (p.x, p.y)) > STAKE_GAP for p in script.lying()):
            return place
