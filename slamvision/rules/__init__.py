"""The rules of the game, as pure Python: no pictures, files or clock."""

from slamvision.rules.chance import draw_first_player, shuffle_stack
from slamvision.rules.discs import Call, Disc, OnBorder, Reason, State, describe, flipped_power, total_power
from slamvision.rules.errors import AmbiguousError, IllegalError, InvalidError, RulesError
from slamvision.rules.match import Match
from slamvision.rules.own_calls import Mention, overrule, uncalled
from slamvision.rules.pairs import Pair, PairResult, PairStatus
from slamvision.rules.plan import MatchPlan, RoundPlan
from slamvision.rules.position import Position
from slamvision.rules.ranking import Rank
from slamvision.rules.rounds import Mode, Outcome, Round, Takes, leave_for_review, settle, settle_by_power
from slamvision.rules.stakes import (
    MAX_POWER,
    MAX_STAKE_DISCS,
    Pool,
    Stakes,
    UnfairStakesError,
    largest_fair_stakes,
    make_pool,
)
from slamvision.rules.standing import MATCH_ROUNDS, Players, Standing, Status
from slamvision.rules.tournament import MAX_ENTRANTS, MIN_ENTRANTS, Format, Tournament

__all__ = [
    "MATCH_ROUNDS",
    "MAX_ENTRANTS",
    "MAX_POWER",
    "MAX_STAKE_DISCS",
    "MIN_ENTRANTS",
    "AmbiguousError",
    "Call",
    "Disc",
    "Format",
    "IllegalError",
    "InvalidError",
    "Match",
    "MatchPlan",
    "Mention",
    "Mode",
    "OnBorder",
    "Outcome",
    "Pair",
    "PairResult",
    "PairStatus",
    "Players",
    "Pool",
    "Position",
    "Rank",
    "Reason",
    "Round",
    "RoundPlan",
    "RulesError",
    "Stakes",
    "Standing",
    "State",
    "Status",
    "Takes",
    "Tournament",
    "UnfairStakesError",
    "describe",
    "draw_first_player",
    "flipped_power",
    "largest_fair_stakes",
    "leave_for_review",
    "make_pool",
    "overrule",
    "settle",
    "settle_by_power",
    "shuffle_stack",
    "total_power",
    "uncalled",
]
