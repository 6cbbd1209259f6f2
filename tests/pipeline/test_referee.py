"""The whole referee, with its models, on drawn films."""

import sys
from collections import Counter
from dataclasses import replace
from functools import cache

import cv2
import pytest

from slamvision import Slam, api, heap
from slamvision.capture.camera_tracker import CameraTracker
from slamvision.capture.live import with_backlog
from slamvision.capture.opening import open_source
from slamvision.capture.source import PictureFrame, SlowMotion, Source
from slamvision.errors import InputError
from slamvision.pipeline import pipeline
from slamvision.pipeline.events import Phase, PhaseChanged
from slamvision.pipeline.locator import DiscLocator
from slamvision.pipeline.throws import ThrowSpotter
from slamvision.reports.language import speaking
from slamvision.reports.messages import translated
from slamvision.round_evidence import Caveat
from slamvision.store import read_catalog
from slamvision.synth.assets import assets_or_plain
from slamvision.synth.film_files import pictures, write_match_file, write_video
from slamvision.synth.film_script import RATE, FilmConditions
from slamvision.synth.films import stage_match
from slamvision.synth.heedless import stage_heedless
from slamvision.synth.tables import DrawnTable
from slamvision.tracking.observation import SPOTTING_SECONDS, Throw
from slamvision.vision.detector import DiscDetector


@cache
def filmed(*kinds, lay_out=False, radius=44):
    return stage_match(
        DrawnTable(assets_or_plain(), 2, (round(radius * 26), round(radius * 16)), radius), kinds, lay_out
    )


def between(film, start, end):
    return replace(film, shots=film.shots[round(start * RATE) : round(end * RATE)])


class Reel(Source):
    name = "reel"

    def __init__(self, film, slowdown=1.0, gap=(0, 0)):
        self.film, self.slowdown, self.gap = film, slowdown, gap

    def frames(self):
        for index, picture in enumerate(pictures(replace(self.film, shots=self.film.shots[::2]))):
            if not self.gap[0] < 2 * index / RATE < self.gap[1]:
                yield PictureFrame(picture, 2 * index / RATE * self.slowdown)

    def close(self):
        pass


@pytest.fixture
def follow(tmp_path, monkeypatch):
    def follow(reel, extra="", slowdown=None, on_progress=None, *, bare=False):
        path = tmp_path / "match.toml"
        write_match_file(reel.film, path)
        path.write_text(extra + path.read_text())
        monkeypatch.setattr(api, "open_source", lambda *_, **__: reel)
        referee = api.Referee(match=None if bare else path, slowdown=slowdown, on_warning=lambda _: None)
        return [*referee._follow(reel.name, on_progress), *referee.flush()]

    return follow


def test_a_fingertip_that_was_taken_for_the_first_disc_does_not_hide_the_true_ones(follow, monkeypatch):
    lay_on = DiscLocator.lay_on

    def after_a_fingertip(locator, to_cells):
        locator._radii.extend([] if locator._radii else [20.0])
        lay_on(locator, to_cells)

    monkeypatch.setattr(DiscLocator, "lay_on", after_a_fingertip)
    film = filmed("spread", "spread")
    _, second = rounds(follow(Reel(film)))
    assert (advice_on(second), second.flipped_power) == ([], film.rounds[1].flipped_power)


def test_a_disc_that_the_first_look_overlooks_gets_a_closer_one_though_no_stakes_miss_it(follow, monkeypatch):
    look = DiscDetector.look

    def short_of_one(detector, picture, disc_radius=None):
        view = look(detector, picture, disc_radius)
        discs = [sighting for sighting in view.sightings if sighting.is_disc]
        return replace(view, sightings=tuple(s for s in view.sightings if s not in discs[1:2]))

    monkeypatch.setattr(DiscDetector, "look", short_of_one)
    monkeypatch.setattr(DiscDetector, "look_at", lambda _, picture, view, guesses: view)  # as for a half-hidden one
    (scored,) = rounds(follow(Reel(film := filmed("spread")), bare=True))
    assert len(scored.verdict.discs) == len(film.table.pool)


def test_a_ring_around_the_first_stack_is_not_taken_for_it(follow, monkeypatch):
    look = DiscDetector.look

    def with_rings(detector, picture, disc_radius=None):
        view = look(detector, picture, disc_radius)
        grown = (replace(s, outline=replace(s.outline, major=2.6 * 44, minor=2.6 * 44)) for s in view.sightings)
        return view if disc_radius else replace(view, sightings=tuple(grown))

    monkeypatch.setattr(DiscDetector, "look", with_rings)
    table = filmed("spread").table
    film = stage_heedless(table.assets, 1, 1, kinds=["plain"], table=table, traits=FilmConditions())
    (scored,) = rounds(follow(Reel(film)))
    assert (advice_on(scored), scored.flipped_power) == ([], film.rounds[0].flipped_power)


def rounds(events):
    return [event.round for event in events if isinstance(event, Slam)]


def advice_on(scored):
    return [doubt.advice for doubt in scored.verdict.doubts]


@pytest.mark.parametrize(
    "kinds", [("pile", "miss", "rest"), ("idle", "quick", "bump"), ("light", "nudge", "focus")], ids="-".join
)
def test_each_slam_is_scored_once_at_its_time(follow, kinds):
    film = filmed(*kinds, lay_out=kinds[0] == "idle")
    scored = rounds(follow(Reel(film)))
    assert [(r.player, r.flipped_power, advice_on(r)) for r in scored] == [
        (truth.player, truth.flipped_power, []) for truth in film.rounds
    ]
    assert [r.time for r in scored] == pytest.approx([truth.time for truth in film.rounds], abs=0.8)


def test_a_clear_slam_is_announced_within_a_second(follow):
    film, seconds = filmed("spread"), []
    events = follow(Reel(film), on_progress=lambda name, second, length: seconds.append(second))
    phases = [event.phase for event in events if isinstance(event, PhaseChanged)]
    assert phases == [Phase.READY, Phase.MOVING, Phase.READING, Phase.VERDICT]
    (scored,) = (event for event in events if isinstance(event, Slam))
    assert 0 < events[-1].time - scored.round.time < 1
    assert scored.border == pytest.approx(film.table.field, abs=1)
    assert seconds == sorted(seconds) and seconds[-1] == pytest.approx(len(film.shots) / RATE, abs=0.1)


def test_a_clip_may_begin_with_the_hand_on_its_way(follow):
    film = filmed("spread")
    (scored,) = rounds(follow(Reel(between(film, film.rounds[0].start + 0.1, 99))))
    assert (scored.flipped_power, scored.needs_review) == (film.rounds[0].flipped_power, False)


def test_a_clip_may_end_soon_after_the_discs_come_to_rest(follow):
    film = filmed("spread")
    (scored,) = rounds(follow(Reel(between(film, 0, film.rounds[0].time + 0.3))))
    assert (scored.flipped_power, scored.needs_review) == (film.rounds[0].flipped_power, False)


def test_a_clip_that_ends_in_motion_needs_review(follow):
    film = filmed("spread")
    (scored,) = rounds(follow(Reel(between(film, 0, film.rounds[0].time - 0.3))))
    assert Caveat.UNSETTLED.advice in advice_on(scored)


def test_discs_as_small_as_in_a_messenger_s_copy_need_review(follow):
    (scored,) = rounds(follow(Reel(filmed("spread", radius=17))))
    assert Caveat.TOO_SMALL.advice in advice_on(scored)


def test_a_field_that_was_lost_needs_review(follow, monkeypatch):
    monkeypatch.setattr(CameraTracker, "settle", lambda tracker, view: False)
    (scored,) = rounds(follow(Reel(filmed("spread"))))
    assert Caveat.CAMERA_LOST.advice in advice_on(scored)


@pytest.mark.parametrize(
    ("gap_from", "gap_to", "reviews"),
    [
        (lambda one, two: one.time + 0.4, lambda one, two: two.start - 0.6, [False, False]),
        (lambda one, two: one.time + 0.4, lambda one, two: two.time + 0.2, [False, True]),
        (lambda one, two: two.start - 0.4, lambda one, two: two.time + 0.6, [False, True]),
    ],
    ids=["the restacking", "that and a slam", "a slam alone"],
)
def test_a_gap_in_the_frames_loses_no_round(follow, gap_from, gap_to, reviews):
    film = filmed("spread", "spread")
    scored = rounds(follow(Reel(film, gap=(gap_from(*film.rounds), gap_to(*film.rounds)))))
    assert [r.needs_review for r in scored] == reviews
    for got, truth in zip(scored, film.rounds, strict=True):
        assert truth.start < got.time < truth.end
        assert got.needs_review or got.flipped_power == truth.flipped_power


def test_a_void_slam_uses_no_turn(follow):
    film = filmed("spread", "miss")
    scored = rounds(follow(Reel(film), f"void = [{film.rounds[0].time}]\n"))
    assert [(r.number, r.player, r.flipped_power) for r in scored] == [(1, "A", 0)]


def test_slow_motion_needs_review_until_its_slowdown_is_given(follow):
    reel = Reel(filmed("spread"), slowdown=3)
    reel.slow_motion = SlowMotion(None)
    assert [r.needs_review for r in rounds(follow(reel))] == [True]
    assert [r.needs_review for r in rounds(follow(reel, slowdown=3))] == [False]


def test_a_backlog_hands_on_the_frames_and_then_the_camera_s_error():
    class Failing(Reel):
        def frames(self):
            yield from super().frames()
            raise InputError(self.name, "unplugged")

    frames, times = with_backlog(Failing(between(filmed("spread"), 0, 0.2))), []
    with pytest.raises(InputError, match="unplugged"):
        times.extend(frame.time for frame in frames)
    assert times == pytest.approx([0, 2 / RATE, 4 / RATE])


def test_the_heap_is_left_alone_on_other_systems(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert heap._glibc.__wrapped__() is None


def test_a_written_film_shows_what_was_drawn(tmp_path):
    film = filmed("miss", radius=26)
    write_video(film, tmp_path / "film.mp4", preset="ultrafast")
    with open_source(tmp_path / "film.mp4", every_frame=True) as source:
        *_, (count, last) = enumerate(source.frames(), 1)
    *_, drawn = pictures(film)
    assert count == len(film.shots)
    assert cv2.absdiff(last.picture, drawn).mean() < 6


def test_a_match_with_no_set_up_is_scored_and_its_discs_are_saved(tmp_path):
    film, slams = filmed("spread", "pile", "spread"), []
    write_video(film, video := tmp_path / "match.mp4", preset="ultrafast")
    match = api.score(video, learn=tmp_path / "discs.csv", on_slam=slams.append)
    assert [(r.flipped_power, advice_on(r)) for r in match.rounds] == [(r.flipped_power, []) for r in film.rounds]
    assert [slam.round.verdict for slam in slams] == [each.verdict for each in match.rounds]
    flipped = {(c.name, c.power) for each in match.rounds for c in each.verdict.discs if c.state == "reverse_up"}
    saved = Counter(design.power for design in read_catalog(tmp_path / "discs.csv").designs)
    assert set(saved) == {power for _, power in flipped}
    assert saved <= Counter(design.power for design in film.table.pool)


def test_a_false_throw_that_the_arms_belie_is_struck_from_a_recording_with_a_note(tmp_path, monkeypatch):
    film = stage_heedless(assets_or_plain(), 9001, size=(768, 432), kinds=["miss", "idle"], traits=FilmConditions())
    false, feed, slams, warnings = [Throw(film.rounds[3].hit - 2.7, 0.6)], ThrowSpotter.feed, [], []

    def feed_one_more(spotter, time, cues):
        return feed(spotter, time, cues) or (false.pop() if false and time > false[0].time + SPOTTING_SECONDS else None)

    monkeypatch.setattr(ThrowSpotter, "feed", feed_one_more)
    write_video(film, video := tmp_path / "match.mp4", preset="ultrafast")
    match = api.score(video, on_slam=slams.append, on_struck=(struck := []).append, on_warning=warnings.append)
    assert [slam.round.number for slam in slams] == [each.number for each in match.rounds] == [1, 2, 3, 4, 5, 6]
    assert all(truth.start < each.time < truth.end for each, truth in zip(match.rounds, film.rounds, strict=True))
    (note,) = (warning for warning in warnings if "it took no turn" in warning)
    assert note in match.warnings and [slam.round.number for slam in struck] in ([3], [4])
    with speaking("pl"):
        assert "nie jest liczone" in translated(note)


def test_the_field_is_looked_for_though_limbs_never_leave_the_mat(monkeypatch):
    film = filmed("plain")
    monkeypatch.setattr(pipeline.Observer, "shows_mat", False)
    monkeypatch.setattr(pipeline, "search_field", lambda *_: (film.table.field, film.table.field))
    monkeypatch.setattr(api, "open_source", lambda *_, **__: Reel(film))
    monkeypatch.setattr(api, "without_copies", lambda paths, _: paths)
    borders = []
    api.score("reel", on_slam=lambda slam: borders.append(slam.border), on_warning=lambda _: None)
    assert [border is not None for border in borders] == [True]


@pytest.mark.parametrize("is_held", [True, False])
def test_a_found_border_is_dropped_if_the_stacks_do_not_stand_in_it(monkeypatch, is_held):
    film = filmed("plain")
    holds = iter([True, True])  # of the picture's middle, at the opening
    monkeypatch.setattr(pipeline, "search_field", lambda *_: (film.table.field, film.table.field))
    monkeypatch.setattr(pipeline, "holds_play", lambda *_: next(holds, is_held))
    monkeypatch.setattr(api, "open_source", lambda *_, **__: Reel(film))
    monkeypatch.setattr(api, "without_copies", lambda paths, _: paths)
    borders = []
    api.score("reel", on_slam=lambda slam: borders.append(slam.border), on_warning=lambda _: None)
    assert [border is not None for border in borders] == [is_held]
