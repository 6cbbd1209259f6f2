"""The part of a match file that concerns the rules: players, rounds, and discs by POWER or by name."""

from collections.abc import Mapping, Sequence, Set

from slamvision.rules import MAX_STAKE_DISCS, Disc, MatchPlan, Mention, Mode, Players, RoundPlan, Stakes
from slamvision.store.catalog import Catalog
from slamvision.store.toml_values import as_choice, as_count, as_flag, as_list, as_number, as_table, as_text
from slamvision.store.typed_text import (
    BadValueError,
    did_you_mean,
    looks_like_power,
    name_key,
    parse_name,
    parse_power,
    quoted,
)

MAX_ROUNDS = 1000  # a long evening has about a hundred

SETTINGS = ("version", "mode", "first", "field", "field_size", "on_border", "void", "slammer", "catalog")
_ROUND_KEYS = ("number", "consent", "stakes", "flipped", "neutral", "unseen")


_NameAndPower = tuple[str | None, int | None]


class DiscReader:
    """Looks names up in the catalog and among the discs that the file has spelt out so far."""

    def __init__(self, players: Players, catalog: Catalog | None) -> None:
        self._players = players
        self._catalog = catalog
        self._staked: dict[str, dict[tuple[str, int | None], None]] = {}  # ordered sets, by name key
        self._listed: dict[str, list[tuple[str, int | None]]] = {}  # the catalog's, without repeats

    def stake(self, value: object, owner: str) -> tuple[Disc, ...]:
        what = f"{owner}'s stake"
        items = as_list(value, what, MAX_STAKE_DISCS)
        mentions = [self._read(item, what, ("name", "power"), frozenset()) for item in items]
        return tuple(Disc(mention.power, owner, mention.name) for mention in mentions)

    def call(self, value: object, what: str, pool: Sequence[Disc]) -> tuple[Mention, ...]:
        items = as_list(value, what, 2 * MAX_STAKE_DISCS)
        in_pool = {(disc.name, disc.power) for disc in pool}
        return tuple(self._read(item, what, ("name", "power", "owner"), in_pool) for item in items)

    def _read(self, item: object, what: str, keys: tuple[str, ...], pool: Set[_NameAndPower]) -> Mention:
        if isinstance(item, dict):
            table = as_table(item, f"a disc of {what}", keys)
        elif isinstance(item, str) and (self._known(item, pool) or not looks_like_power(item)):
            table = {"name": item}
        else:
            table = {"power": item}
        try:
            owner = as_choice(table["owner"], "owner", self._players) if "owner" in table else None
            power = parse_power(table["power"]) if "power" in table else None
            if "name" in table:
                name, power = self._identify(parse_name(as_text(table["name"], "name")), power, pool)
                return Mention(power, name, owner)
            if power is None:
                raise BadValueError("a disc needs a name or a power")
            return Mention(power, None, owner)
        except BadValueError as error:
            raise BadValueError(f"{what}: {error}") from None

    def _identify(self, typed: str, power: int | None, pool: Set[_NameAndPower]) -> tuple[str, int]:
        known = self._known(typed, pool)
        name = known[0][0] if known else typed
        if power is None:
            power = self._only_power(name, known)
        self._staked.setdefault(name_key(name), {})[name, power] = None
        return name, power

    def _known(self, name: str, pool: Set[_NameAndPower]) -> list[tuple[str, int | None]]:
        key = name_key(name)
        staked: list[tuple[str, int | None]] = list(self._staked.get(key, ()))
        if in_pool := [each for each in staked if each in pool]:
            return in_pool
        if key not in self._listed:
            designs = self._catalog.named(name) if self._catalog else ()
            self._listed[key] = list(dict.fromkeys((design.name, design.power) for design in designs))
        return [*self._listed[key], *staked]

    def _only_power(self, name: str, known: list[tuple[str, int | None]]) -> int:
        powers = sorted({power for _, power in known if power is not None})
        if len(powers) == 1:
            return powers[0]
        spell_out = f"write {{ name = {quoted(name)}, power = … }}, or NAME=POWER after --stakes"
        if powers:
            raise BadValueError(f"{quoted(name)} comes with POWER {' and '.join(map(str, powers))}; {spell_out}")
        if known:
            raise BadValueError(f"{quoted(name)} has no POWER in the catalog; fill it in, or {spell_out}")
        hint = did_you_mean(name, (staked for each in self._staked.values() for staked, _ in each))
        if self._catalog is None:
            raise BadValueError(
                f"{quoted(name)} is a name, but there is no catalog{hint or f'; give one, or {spell_out}'}"
            )
        raise BadValueError(
            f"{quoted(name)} is not in the catalog {self._catalog.path}{self._catalog.hint(name) or hint}"
        )


def read_plan(file: Mapping[str, object], catalog: Catalog | None) -> MatchPlan:
    tables = player_tables(file.get("players", []))
    players = player_names(tables)
    discs = DiscReader(players, catalog)
    stakes = {
        name: discs.stake(table["stake"], name) for name, table in zip(players, tables, strict=True) if "stake" in table
    }
    void = tuple(as_number(second, "void") for second in as_list(file.get("void", []), "void", MAX_ROUNDS))
    if any(second < 0 for second in void):
        raise BadValueError("void takes seconds from the start of the video, so none can be negative")
    return MatchPlan(
        players=players,
        mode=mode_of(file),
        first=as_choice(file["first"], "first", players) if "first" in file else None,
        stakes=stakes,
        rounds=_read_rounds(file.get("rounds", []), players, stakes, discs),
        void=void,
    )


def mode_of(file: Mapping[str, object]) -> Mode:
    return Mode(as_choice(file.get("mode", "training"), "mode", tuple(Mode)))


def player_tables(value: object) -> list[dict[str, object]]:
    items = value if isinstance(value, list) else [value]
    if len(items) != 2:
        raise BadValueError(f"a match needs two [[players]] tables, and this file has {len(items)}")
    typed = ({"name": item} if isinstance(item, str) else item for item in items)
    tables = [as_table(table, "[[players]]", ("name", "stake"), SETTINGS) for table in typed]
    if not all("name" in table for table in tables):
        raise BadValueError("each [[players]] table needs a name")
    return tables


def player_names(tables: Sequence[Mapping[str, object]]) -> Players:
    first, second = (parse_name(as_text(table["name"], "a player's name")) for table in tables)
    if name_key(first) == name_key(second):
        raise BadValueError(f"both players are named {first}")
    return first, second


def round_tables(value: object) -> list[dict[str, object]]:
    tables = [as_table(item, "[[rounds]]", _ROUND_KEYS, SETTINGS) for item in as_list(value, "[[rounds]]", MAX_ROUNDS)]
    if not all("number" in table for table in tables):
        raise BadValueError("each [[rounds]] table needs a number")
    return tables


def _read_rounds(value: object, players: Players, stakes: Stakes, discs: DiscReader) -> tuple[RoundPlan, ...]:
    numbered = [(as_count(table["number"], "a round's number"), table) for table in round_tables(value)]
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
