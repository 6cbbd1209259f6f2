"""Which recordings are held out. One match's pictures are so alike that testing on some would flatter the model."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Set

from slamvision.dataset.labels import LabelledPicture

HELD_OUT_SHARE = 0.2  # of the pictures


def held_out(records: Iterable[LabelledPicture], spent: Set[str] = frozenset()) -> frozenset[str]:
    """Never all, and never one that is `spent` on training. Generated ones only where there are no others."""
    real, generated = Counter[str](), Counter[str]()
    for record in records:
        (generated if record.is_generated else real)[record.recording] += 1
    sizes = real or generated
    free = sorted(sizes.keys() - spent, key=lambda name: hashlib.sha256(name.encode()).digest())
    if len(sizes) < 2 or not free:
        return frozenset()
    wanted, chosen, count = HELD_OUT_SHARE * sizes.total(), [], 0
    for name in free:
        if count < wanted and count + sizes[name] <= 2 * wanted:
            chosen.append(name)
            count += sizes[name]
    return frozenset(chosen or [min(free, key=sizes.__getitem__)])
