import time
from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slamvision.rules import (
    Disc,
    IllegalError,
    InvalidError,
    UnfairStakesError,
    draw_first_player,
    largest_fair_stakes,
    make_pool,
    shuffle_stack,
    total_power,
)


def stakes(a, b):
    return {"A": [Disc(power, "A") for power in a], "B": [Disc(power, "B") for power in b]}


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ([50], [50]),
        ([100], [50, 50]),
        ([200], [50] * 4),
        ([200], [100, 100]),
        ([200], [150, 50]),
        ([500], [200, 200, 100]),
    ],
)
def test_fair_stakes_make_a_pool(a, b):
    assert [disc.power for disc in make_pool(stakes(a, b))] == a + b


@pytest.mark.parametrize(
    ("a", "b", "difference", "cure"),
    [
        ([200], [100, 100, 50], 50, "A's 200 against B's 2×100 would match"),
        ([200, 100], [100, 50], 150, "A's 100 against B's 100 would match"),
        ([500], [200, 200], 100, "no choice among these discs matches"),
    ],
)
def test_a_refusal_gives_the_difference_and_a_cure(a, b, difference, cure):
    with pytest.raises(UnfairStakesError, match=f"difference of {difference} POWER; {cure}"):
        make_pool(stakes(a, b))


@pytest.mark.parametrize(
    ("offer", "error"),
    [
        (stakes([], []), IllegalError),
        ({"A": [Disc(50, "B")], "B": [Disc(50, "B")]}, IllegalError),
        ({"A": [Disc(50, "A")]}, InvalidError),
        (stakes([50] * 201, [50] * 201), InvalidError),
        (stakes([10**12], [1]), InvalidError),
    ],
)
def test_impossible_stakes(offer, error):
    with pytest.raises(error):
        make_pool(offer)


offers = st.lists(st.sampled_from([7, 50, 100, 150, 200, 500]), min_size=1, max_size=5)


@settings(derandomize=True, deadline=None, database=None)
@given(offers, offers)
def test_the_suggestion_is_the_largest_fair_part(a, b):
    def sums(powers):
        return {sum(part) for size in range(len(powers) + 1) for part in combinations(powers, size)}

    offered = stakes(a, b)
    suggestion = largest_fair_stakes(offered) or {"A": (), "B": ()}
    for player, part in suggestion.items():
        assert total_power(part) == max(sums(a) & sums(b))
        assert Counter(part) <= Counter(offered[player])


def test_the_suggestion_is_quick_for_the_largest_stakes():
    start = time.process_time()
    assert largest_fair_stakes(stakes(range(9800, 10_000), range(9000, 9200)))
    assert time.process_time() - start < 1


def test_chance_picks_either_player_and_keeps_the_stack():
    pool = make_pool(stakes([200], [50, 50, 100]))
    assert {draw_first_player(("A", "B"), Random(seed)) for seed in range(20)} == {"A", "B"}
    assert Counter(shuffle_stack(pool, Random(1))) == Counter(pool)
