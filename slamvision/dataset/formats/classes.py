"""Labels as the classes and attributes that other tools know."""

from collections.abc import Mapping

from slamvision.dataset.labels import Label
from slamvision.judge.evidence import plain
from slamvision.store.typed_text import BadValueError, did_you_mean, parse_name, parse_power, quoted

CLASSES = ("reverse_up", "artwork_up", "neutral", "slammer", "other")  # "neutral" shows neither side
ATTRIBUTES = ("kind", "reason", "name", "power", "by")
ANY_DISC = "disc"  # with its side in an attribute, or nowhere
_OTHER_WORDS = {
    "reverse_up": "reverse back flipped rewers",
    "artwork_up": "artwork front awers",
    "neutral": "neutralny",
    "slammer": "",
    "other": "coin inne moneta",
    ANY_DISC: "disk pog tazo krazek",
}
_BY_WORD = {word: name for name, words in _OTHER_WORDS.items() for word in (plain(name), *words.split())}
_BLANK = (None, "", "__undefined__")  # the last is CVAT's, for a list in which nothing was chosen


def class_of(label: Label) -> str:
    return label.side or "neutral" if label.is_disc else label.kind


def attributes_of(label: Label) -> dict[str, object]:
    return {name: value for name, value in label.model_dump(mode="json").items() if name in ATTRIBUTES and value}


def class_named(category: str, attributes: Mapping[str, object]) -> str:
    if (name := _BY_WORD.get(plain(category))) is None:
        hint = did_you_mean(category, CLASSES) or f"; use {', '.join(CLASSES)}"
        raise BadValueError(f"the class {quoted(category)} is unknown{hint}")
    side = attributes.get("side", attributes.get("state"))
    return _BY_WORD.get(plain(side), name) if name == ANY_DISC and isinstance(side, str) else name


def described(label: Label, class_name: str, attributes: Mapping[str, object]) -> Label:
    """With that class and those attributes. One that is absent leaves what the label had; a blank one clears it."""
    given = {name.casefold(): None if value in _BLANK else value for name, value in attributes.items()}
    fields: dict[str, object] = {}
    if class_name in ("slammer", "other") and class_name != label.kind:
        return label.changed(kind=class_name, side=None, reason=None, name=None, power=None)
    if class_name not in (class_of(label), ANY_DISC):
        fields = {
            "kind": label.kind if label.is_disc else "disc",
            "side": None if class_name == "neutral" else class_name,
        }
    if given.get("kind") in ("disc", "spare") and class_name not in ("slammer", "other"):
        fields["kind"] = given["kind"]
    if "reason" in given:
        fields["reason"] = None if given["reason"] == "none" else given["reason"]
    if "name" in given:
        fields["name"] = parse_name(_as_typed(given["name"]))
    if "power" in given:  # a number in CVAT cannot be blank, so 0 stands for unknown
        power = _as_typed(given["power"])
        fields["power"] = None if power in ("", "0", "?") else parse_power(power)
    return label.changed(**fields)


def _as_typed(value: object) -> str:
    if isinstance(value, list | dict):
        raise BadValueError("an attribute must be a word or a number")
    return "" if value is None else str(int(value) if isinstance(value, float) and value.is_integer() else value)
