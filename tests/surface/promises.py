"""The lists in this folder say what users rely on. Each line is `owner: item item …`, and `!` marks a required one."""

from collections import defaultdict
from pathlib import Path

FOLDER = Path(__file__).parent


def parse(text):
    lines = (line.partition(":") for line in text.splitlines() if line and not line.startswith("#"))
    return {owner: items.split() for owner, _, items in lines}


def differences(promised, actual):
    """What breaks a promise, and the lines that the list lacks."""
    broken, new = [], []
    for owner, items in promised.items():
        if owner not in actual:
            broken.append(f"{owner} is gone")
            continue
        kept = {item.removesuffix("!") for item in actual[owner]}
        broken += [f"{owner}: {item} is gone" for item in items if item.removesuffix("!") not in kept]
        broken += [f"{owner}: {item} is now required" for item in actual[owner] if "!" in item and item not in items]
    for owner, items in actual.items():
        if owner not in promised or set(items) - set(promised[owner]):
            new.append(" ".join([f"{owner}:", *items]))
    return broken, new


def check(name, pairs):
    """`pairs` gives each owner with some of its items, any number of times."""
    actual = defaultdict(dict)
    for owner, items in pairs:
        actual[owner].update(dict.fromkeys(items))
    broken, new = differences(parse((FOLDER / name).read_text("utf-8")), actual)
    if broken:
        raise AssertionError("\n".join(["This breaks what users rely on; keep the old form working:", *broken]))
    if new:
        advice = f"If this is meant to be public for good, document it, and put these lines in tests/surface/{name}:"
        raise AssertionError("\n".join([advice, *new]))
