"""The name of a disc that the stakes do not name."""

from slamvision.judge.evidence import Evidence, either
from slamvision.judge.setting import Setting
from slamvision.judge.worlds import Role
from slamvision.sighting import Look

SURE_OF_DESIGN = 2.0  # nats; a name decides nothing, so it needs less than a call
SURE_OF_PRINT = 0.3  # the reader's confidence


def name_of(evidence: Evidence, role: Role, setting: Setting) -> str | None:
    """An enrolled design's if one stands out, else the printed one. Never that of a merely nearest design."""
    side = role.look
    weights: dict[str | None, float] = {}
    for index in evidence.candidates():
        known = setting.designs[index]
        if role.power is None or known.power in (role.power, None):
            weights[known.name] = max(evidence.known(index, side), weights.get(known.name, -1e9))
    if weights:
        best = max(weights, key=weights.__getitem__)
        rivals = [evidence.look(side) + evidence.unknown(side), *(w for name, w in weights.items() if name != best)]
        if weights[best] - either(rivals) > SURE_OF_DESIGN:
            return best
    printed = side is Look.REVERSE and evidence.reading.name_confidence > SURE_OF_PRINT
    return evidence.reading.name if printed else None
