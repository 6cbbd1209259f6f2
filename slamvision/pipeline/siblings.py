"""The reverses of a series are alike, and its fronts are not. So those that are sure vouch for the others."""

import math
from collections.abc import Sequence
from dataclasses import replace

from slamvision.arrays import Picture
from slamvision.judge.evidence import PLAUSIBLE, Likelihoods, either
from slamvision.judge.setting import Setting
from slamvision.sighting import Look, Sighting
from slamvision.vision.detector import DiscDetector
from slamvision.vision.series_model import resemblance

MOST_SIBLINGS = 3  # that a face is compared with


def _is_surely_reverse(sighting: Sighting, setting: Setting) -> bool:
    evidence = Likelihoods(sighting, setting, None)
    return all(
        evidence.look(Look.REVERSE) - evidence.look(look) > PLAUSIBLE for look in Look if look is not Look.REVERSE
    )


def with_siblings(
    picture: Picture, sightings: Sequence[Sighting], detector: DiscDetector, setting: Setting
) -> list[Sighting]:
    unclear = [each for each in sightings if each.reading and (each.reading.is_blurred or not each.reading.labelled)]
    sure = [each for each in sightings if each.reading and _is_surely_reverse(each, setting)]
    if not (sure and unclear):
        return list(sightings)
    sure = sorted(sure, key=lambda each: (each in unclear, -each.visible))[: MOST_SIBLINGS + 1]
    maps = {each: detector.series_maps(picture, each) for each in {*sure, *unclear}}

    def compared(sighting: Sighting) -> Sighting:
        nats = [resemblance(maps[sighting], maps[each]) for each in sure if each is not sighting][:MOST_SIBLINGS]
        # The mean of the odds, as the siblings may be of several series.
        return replace(sighting, resemblance=either(nats) - math.log(len(nats))) if nats else sighting

    return [compared(each) if each in unclear else each for each in sightings]
