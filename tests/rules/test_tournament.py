"""Every schedule is fair for every number of players, however the matches end and whoever leaves."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from math import ceil, log2
from random import Random

import pytest

from slamvision.rules import Disc, Format, IllegalError, InvalidError, PairResult, PairStatus, Tournament

COUNTS = range(3, 33)
RR, KO = Format.ROUND_ROBIN, Format.KNOCKOUT


def fresh(count, format_):
    return Tournament(tuple(f"p{number}" for number in range(count)), format_, 100)


def having(tournament, *statuses):
    return [pair for pair in tournament.pairs if pair.status in statuses]


def result(players, totals):
    return PairResult(totals, True, None if totals[0] == totals[1] else players[totals[1] > totals[0]])


def scored(tournament, **matches):
    """`AB=(100, 50)` is A's 100 against B's 50, whichever of them the schedule names first."""
    results = dict(tournament.results)
    for names, totals in matches.items():
        results |= {tuple(names): result(names, totals), tuple(names[::-1]): result(names[::-1], totals[::-1])}
    return replace(tournament, results=results)


def table(tournament):
    return " ".join(f"{rank.place}{rank.player}" for rank in tournament.ranking)


def evening(tournament, chance, leaving=0.0):
    """Pairs begin and end in any order. Yields each state."""
    while not tournament.finished:
        yield tournament
        results, withdrawn = dict(tournament.results), tournament.withdrawn
        live = having(tournament, PairStatus.READY, PairStatus.PLAYING)
        for pair in chance.sample(live, ceil(0.8 * len(live))):
            totals = chance.choice([(0, 50), (100, 50), (150, 0), (50, 200), (50, 50)])
            stays_open = pair.status is PairStatus.READY and chance.random() < 0.3
            results[pair.players] = PairResult() if stays_open else result(pair.players, totals)
        if chance.random() < leaving:
            withdrawn += (chance.choice(tournament.players),)
        assert live, "nobody can play, and it is not over"
        tournament = replace(tournament, results=results, withdrawn=withdrawn)
    yield tournament


@pytest.mark.parametrize("count", COUNTS)
def test_in_a_round_robin_all_meet_once_in_the_fewest_stages_and_rest_equally(count):
    tournament = fresh(count, RR)
    met = Counter(frozenset(pair.players) for pair in tournament.pairs if all(pair.players))
    assert met == Counter(map(frozenset, combinations(tournament.players, 2)))
    stages = count - 1 + count % 2
    turns = Counter((pair.stage, name) for pair in tournament.pairs for name in pair.players if name)
    assert turns == Counter((stage, name) for stage in range(1, stages + 1) for name in tournament.players)
    byes = having(tournament, PairStatus.BYE)
    assert Counter(pair.players[0] for pair in byes) == Counter(tournament.players * (count % 2))
    assert len(having(tournament, PairStatus.READY)) == count // 2
    assert {rank.points for rank in tournament.ranking} == {0}


@pytest.mark.parametrize("count", COUNTS)
def test_in_a_knockout_byes_come_only_first_and_are_spread_evenly(count):
    *_, over = evening(fresh(count, KO), Random(count))
    stages, byes = ceil(log2(count)), having(over, PairStatus.BYE)
    assert (over.pairs[-1].stage, len(byes)) == (stages, 2**stages - count)
    assert all(pair.stage == 1 and pair.winner for pair in byes)
    first = [pair for pair in over.pairs if pair.stage == 1]
    assert sorted(name for pair in first for name in pair.players if name) == sorted(over.players)
    for size in (2**power for power in range(stages)):
        parts = [sum(pair in byes for pair in first[at : at + size]) for at in range(0, len(first), size)]
        assert max(parts) - min(parts) <= 1
    assert len(having(over, PairStatus.PLAYED)) == count - 1
    assert [rank.lost for rank in over.ranking] == [0] + [1] * (count - 1)
    assert over.winners == (over.ranking[0].player,)
    assert [rank.place for rank in over.ranking[:3]] == [1, 2, 3]


@pytest.mark.parametrize("format_", Format)
@pytest.mark.parametrize("count", COUNTS)
def test_any_evening_ends_and_nobody_is_wanted_in_two_places(count, format_):
    played = set()
    for state in evening(fresh(count, format_), Random(count), leaving=0.2):
        wanted = [name for pair in having(state, PairStatus.READY, PairStatus.PLAYING) for name in pair.players]
        assert len(wanted) == len(set(wanted))
        assert set(state.withdrawn).isdisjoint(wanted)
        assert played <= (played := set(having(state, PairStatus.PLAYED)))
    if format_ is RR:
        assert {rank.won + rank.tied + rank.lost for rank in state.ranking} == {count - 1}
        points = [rank.points for rank in state.ranking]
        assert points == sorted(points, reverse=True)
        assert sum(points) == count * (count - 1)


@pytest.mark.parametrize("count", COUNTS)
def test_the_draw_gives_no_place_in_a_round_robin(count):
    chance, tournament = Random(count), fresh(count, RR)
    results = {}
    for players in combinations(tournament.players, 2):
        totals = chance.choice([0, 50]), chance.choice([0, 50])
        results |= {players: result(players, totals), players[::-1]: result(players[::-1], totals[::-1])}
    one = replace(tournament, results=results)
    other = replace(one, players=tuple(chance.sample(one.players, count)))
    assert set(one.ranking) == set(other.ranking)


@pytest.mark.parametrize(
    ("matches", "places"),
    [
        ({"AB": (50, 0), "AC": (50, 0), "AD": (0, 50), "BC": (600, 0), "BD": (600, 0), "CD": (50, 0)}, "1A 2B 3C 4D"),
        ({"AB": (100, 0), "BC": (200, 0), "CA": (150, 0)}, "1B 2C 3A"),
        ({"AB": (100, 50), "BC": (50, 0), "CA": (100, 0)}, "1C 2B 3A"),
        ({"AB": (50, 0), "BC": (50, 0), "CA": (50, 0)}, "1A 1B 1C"),
    ],
    ids=["their own match", "more scored", "less conceded", "shared"],
)
def test_tie_breaks(matches, places):
    tournament = scored(Tournament(tuple(sorted(set("".join(matches)))), RR, 100), **matches)
    assert table(tournament) == places
    assert tournament.winners == tuple(each[1] for each in places.split() if each[0] == "1")


def test_a_withdrawal_keeps_what_was_played_and_a_walkover_costs_no_power():
    before = scored(Tournament(tuple("ABC"), RR, 100), AC=(0, 50), AB=(200, 100))
    after = replace(before, withdrawn=("C",))
    assert (before.finished, after.finished) == (False, True)
    assert {rank.player: (rank.points, rank.scored) for rank in after.ranking} == {
        "A": (2, 100),
        "B": (2, 100),
        "C": (2, 50),
    }


def test_a_walkover_is_lost_by_whoever_left_first():
    tournament = scored(Tournament(tuple("ABCD"), KO, 100, withdrawn=("B", "C")), AD=(0, 50))
    assert [pair.status for pair in tournament.pairs[1:]] == [PairStatus.WALKOVER] * 2
    assert table(tournament) == "1D 2C 3A 3B"


def test_a_corrected_knockout_result_sets_later_matches_aside_until_it_is_taken_back():
    over = scored(Tournament(tuple("ABCD"), KO, 100), AD=(100, 50), BC=(50, 0), AB=(50, 0))
    assert table(over) == "1A 2B 3C 3D"
    corrected = scored(over, AD=(0, 50))
    assert (corrected.pairs[-1].players, corrected.pairs[-1].status) == (("D", "B"), PairStatus.READY)
    assert scored(over, AD=(50, 50)).pairs[0].status is PairStatus.PLAYING
    assert scored(corrected, AD=(150, 50)).winners == ("A",)


def test_a_match_starts_only_when_due_and_at_the_tournament_s_power():
    tournament = Tournament(tuple("ABCD"), KO, 100)
    stakes = {name: [Disc(100, name)] for name in "ABCD"}
    tournament.check_start(("A", "D"), stakes)
    with pytest.raises(IllegalError, match="not due"):
        tournament.check_start(("A", "B"), stakes)
    with pytest.raises(IllegalError, match="stakes 100 POWER; D has 50"):
        tournament.check_start(("A", "D"), stakes | {"D": [Disc(50, "D")]})


@pytest.mark.parametrize("players", ["AB", "ABA", list(map(str, range(33)))], ids=len)
def test_too_few_too_many_and_twin_players_are_refused(players):
    with pytest.raises(InvalidError):
        Tournament(tuple(players), RR, 100)
