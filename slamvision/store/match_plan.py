"""The part of a match file that concerns the rules: players, stakes and rounds."""

from collections.abc import Mapping

from slamvision.rules import MatchPlan, Mode, Players, RoundPlan, Stakes
from slamvision.store.catalog import Catalog
from slamvision.store.match_discs import DiscReader
from slamvision.store.toml_values import as_choice, as_count, as_flag, as_list, as_number, as_table, as_text
from slamvision.store.typed_text import BadValueError, name_key, parse_name

MAX_ROUNDS = 1000  # a long evening has about a hundred

SETTINGS = ("version", "mode", "first", "field", "field_size", "on_border", "void", "slammer", "catalog")
_ROUND_KEYS = ("number", "consent", "stakes", "flipped", "neutral", "unseen")


def read_plan(file: Mapping[str, object], catalog: Catalog | None) -> MatchPlan:
    tables = _player_tables(file.get("players", []))
    first_name, second_name = (parse_name(as_text(table["name"], "a player's name")) for table in tables)
    if name_key(first_name) == name_key(second_name):
        raise BadValueError(f"both players are named {first_name}")
    players = (first_name, second_name)
    discs = DiscReader(players, catalog)
    stakes = {
        name: discs.stake(table["stake"], name) for name, table in zip(players, tables, strict=True) if "stake" in table
    }
    void = tuple(as_number(second, "void") for second in as_list(file.get("void", []), "void", MAX_ROUNDS))
    if any(second < 0 for second in void):
        raise BadValueError("void takes seconds from the start of the video, so none can be negative")
    return MatchPlan(
        players=players,
        mode=Mode(as_choice(file.get("mode", "training"), "mode", tuple(Mode))),
        first=as_choice(file["first"], "first", players) if "first" in file else None,
        stakes=stakes,
        rounds=_read_rounds(file.get("rounds", []), players, stakes, discs),
        void=void,
    )


def _player_tables(value: object) -> list[dict[str, object]]:
    items = value if isinstance(value, list) else [value]
    if len(items) != 2:
        raise BadValueError(f"a match needs two [[players]] tables, and this file has {len(items)}")
    typed = ({"name": item} if isinstance(item, str) else item for item in items)
    tables = [as_table(table, "[[players]]", ("name", "stake"), SETTINGS) for table in typed]
    if not all("name" in table for table in tables):
        raise BadValueError("each [[players]] table needs a name")
    return tables


def _read_rounds(value: object, players: Players, stakes: Stakes, discs: DiscReader) -> tuple[RoundPlan, ...]:
    tables = [as_table(item, "[[rounds]]", _ROUND_KEYS, SETTINGS) for item in as_list(value, "[[rounds]]", MAX_ROUNDS)]
    if not all("number" in table for table in tables):
        raise BadValueError("each [[rounds]] table needs a number")
    numbered = [(as_count(table["number"], "a round's number"), table) for table in tables]
    rounds = []
    for number, table in sorted(numbered, key=lambda each: each[0]):
        try:
            rounds.append(_read_round(number, table, players, stakes, discs))
        except BadValueError as error:
            raise BadValueError(f"round {number}: {error}") from None
        stakes = {**stakes, **rounds[-1].stakes}
    return tuple(rounds)


def _read_round(
    number: int, table: Mapping[str, object], players: Players, earlier: Stakes, discs: DiscReader
) -> RoundPlan:
    typed_stakes = as_table(table.get("stakes", {}), "stakes", players)
    stakes = {name: discs.stake(stake, name) for name, stake in typed_stakes.items()}
    pool = [disc for stake in {**earlier, **stakes}.values() for disc in stake]
    consent = as_list(table.get("consent", []), "consent", len(players))
    return RoundPlan(
        number=number,
        consent=tuple(as_choice(name, "consent", players) for name in consent),
        stakes=stakes,
        flipped=discs.call(table["flipped"], "flipped", pool) if "flipped" in table else None,
        neutral=discs.call(table["neutral"], "neutral", pool) if "neutral" in table else None,
        unseen=as_flag(table.get("unseen", False), "unseen"),
    )
