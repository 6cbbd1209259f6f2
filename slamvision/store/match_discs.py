"""Discs as a match file gives them: a POWER, a name, or a table with both."""

from collections.abc import Sequence, Set

from slamvision.rules import MAX_STAKE_DISCS, Disc, Mention, Players
from slamvision.store.catalog import Catalog
from slamvision.store.toml_values import as_choice, as_list, as_table, as_text
from slamvision.store.typed_text import (
    BadValueError,
    did_you_mean,
    looks_like_power,
    name_key,
    parse_name,
    parse_power,
    quoted,
)

Label = tuple[str | None, int | None]  # a disc's name and POWER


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

    def _read(self, item: object, what: str, keys: tuple[str, ...], pool: Set[Label]) -> Mention:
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

    def _identify(self, typed: str, power: int | None, pool: Set[Label]) -> tuple[str, int]:
        known = self._known(typed, pool)
        name = known[0][0] if known else typed
        if power is None:
            power = self._only_power(name, known)
        self._staked.setdefault(name_key(name), {})[name, power] = None
        return name, power

    def _known(self, name: str, pool: Set[Label]) -> list[tuple[str, int | None]]:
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
        spell_out = f"write {{ name = {quoted(name)}, power = … }}"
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
