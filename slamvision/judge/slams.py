"""From the evidence of a whole round to its verdict. A disc's first view fixes how it lay; uncovering adds the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from slamvision.geometry import depth_in
from slamvision.judge.calls import Case
from slamvision.judge.evidence import PLAUSIBLE, SIDES, Likelihoods
from slamvision.judge.placement import Placement, hiding_chance, likeliest_pile, placement_of
from slamvision.judge.recall import quarrel, read_alike, sureness
from slamvision.judge.setting import Setting, throwing
from slamvision.judge.verdict import DiscCall, Doubt, Kind, OtherThing, Question, Verdict, doubt_about, place
from slamvision.round_evidence import Caveat, DiscTrack, RoundEvidence
from slamvision.rules import Call, Mode, OnBorder, Reason, State, total_power
from slamvision.sighting import PLAIN_VIEW, Look, Sighting

STAYED_CONFIDENCE = 0.99
KNOWN_DESIGN = 6.0  # nats
SURELY_DISC = 0.95  # the model's chance; anything less sure may be the Slammer
UNDER = 1.0  # radii between centres; a disc that is found so near its cover was not moved
OVERLAPPED = 2.0  # radii between centres; nearer, it may have lain there partly covered
ONE_PLACE = 0.3  # radii between centres; two things that lie so near cannot both show whole
PEEP = 0.35  # radii; a disc that sticks out further from under its cover is sighted
MAY_HIDE = 0.03  # chance; a neat pile seen from above gets little more than a single disc
THICK = 0.2  # the model's chance of a Slammer
TURNED = "the disc {} may have been turned over while uncovering: put any lifted disc back in view, or call it"

Faces = Mapping[DiscTrack, Sighting]  # each track's best view, with what was read from it


def is_short(evidence: RoundEvidence, setting: Setting) -> bool:
    """Too few discs have shown for any reading to settle the round."""
    showing = sum(not track.first.is_surely_slammer for track in evidence.tracks)
    return evidence.stayed is None and showing + evidence.flown < _fewest_discs(setting)


def _fewest_discs(setting: Setting) -> int:
    """0 if nothing is known."""
    return len(setting.pool or ()) or min((each.discs for each in setting.counts if each.cost < PLAUSIBLE), default=0)


def judge_round(evidence: RoundEvidence, faces: Faces, setting: Setting) -> Verdict:
    stayed = _stayed(evidence, faces, setting)
    verdict = stayed or _scattered(evidence, faces, setting)
    caveats = [caveat for caveat in evidence.caveats if not (stayed and caveat is Caveat.MIRRORED)]  # no print counts
    if not stayed and caveats in ([], [Caveat.NO_STACK]) and _may_be_no_slam(evidence, faces, setting):
        caveats = [Caveat.FAINT_THROW]
    beside = (OtherThing(s.outline, Kind.SPARE if s.is_disc else Kind.OTHER) for s in evidence.bystanders)
    return with_caveats(replace(verdict, others=(*verdict.others, *beside)), caveats, setting)


def _may_be_no_slam(evidence: RoundEvidence, faces: Faces, setting: Setting) -> bool:
    """Most of the pool never showed and nothing flipped, as when a hand moves the stack and lays the Slammer by it."""
    discs = [face for face in faces.values() if face.is_disc]
    is_unsound = bool(evidence.caveats) or not any(track.present for track in faces)
    are_few = 0 < 2 * len(discs) < _fewest_discs(setting) + bool(evidence.caveats)
    return is_unsound and are_few and not any(face.sure_side is Look.REVERSE for face in discs)


def with_caveats(verdict: Verdict, caveats: Sequence[Caveat], setting: Setting) -> Verdict:
    if not caveats:
        return verdict
    doubts = (Doubt(Question.SLAM, caveat.advice, caveat=caveat) for caveat in dict.fromkeys(caveats))
    return replace(verdict, doubts=(*doubts, *verdict.doubts), flipped_power=0, most_power=_all_power(setting))


def _all_power(setting: Setting) -> int | None:
    return None if setting.pool is None else total_power(setting.pool)


def beside_stack(evidence: RoundEvidence, faces: Faces) -> list[Sighting]:
    """What landed clear of a stack that stayed."""
    top = evidence.stayed
    return [
        faces[track]
        for track in evidence.tracks
        if top and track.first.outline.radii_to(top.outline) > OVERLAPPED * 0.7
    ]


def _stayed(evidence: RoundEvidence, faces: Faces, setting: Setting) -> Verdict | None:
    """All of the stack is artwork up, so nothing is scored wherever it stands. In takeover the border still matters."""
    if (top := evidence.stayed) is None:
        return None
    beside = beside_stack(evidence, faces)
    if any(face.is_disc and not _may_be_slammer(face, setting) for face in beside):
        return None
    uncovered = (Likelihoods(faces[t], setting, None) for t in evidence.tracks if t.covers is not None)
    if any(each.side(Look.REVERSE) > max(each.side(Look.FRONT), each.slammer()) for each in uncovered):
        return None  # the tracker goes by looks alone, and may not know a reverse that matching or its print shows
    lie = placement_of(top, [top, *beside], setting)
    state, reason, doubts = State.NEUTRAL if lie.reason else State.ARTWORK_UP, lie.reason, tuple[Doubt, ...]()
    if lie.doubt and setting.mode is Mode.TAKEOVER:
        state, reason = State.NEUTRAL, Reason.AMBIGUOUS
        doubts = (doubt_about(lie.doubt, top.outline, setting.size),)
    call = DiscCall(top.outline, state, reason, None, None, STAYED_CONFIDENCE, top.visible)
    things = tuple(OtherThing(face.outline, Kind.SLAMMER) for face in beside)
    if setting.pool is None:
        return Verdict((call,), things, None, 0, 0, doubts)
    return Verdict((call,), things, 0, 0, 0, doubts, tuple(Call(disc, state, reason) for disc in setting.pool))


def _may_be_slammer(face: Sighting, setting: Setting) -> bool:
    """An ordinary disc may be the Slammer. Its close-ups or the other rounds say so, and a front scores nothing."""
    if setting.slammer_faces:
        least = PLAUSIBLE if face.side is Look.REVERSE else 0  # a reverse would score, so a faint likeness won't do
        return any(like.look is Look.SLAMMER and like.identity > least for like in face.likenesses[:1])
    against, counts = face.hearsay.against_slammer, [count for count in setting.counts if count.cost < PLAUSIBLE]
    is_known = all(count.disc_as_slammer and against.get(throwing(count), PLAUSIBLE) <= 0 for count in counts)
    return face.side is Look.FRONT or (bool(counts) and is_known)


def scatter(evidence: RoundEvidence, faces: Faces, setting: Setting) -> tuple[Case, list[DiscTrack], list[DiscTrack]]:
    """The round as one picture; the track of each thing in it; and those that may show one of its discs turned over."""
    slammer_flew = evidence.flown > 0 and not any(map(_is_slammer, faces.values()))
    lies = {track: _lie(track, evidence, evidence.flown > slammer_flew, setting) for track in evidence.tracks}
    tracks = [track for track in evidence.tracks if not is_found_again(track, evidence.tracks)]
    tracks = _without_doubles(tracks, faces, lies, setting)
    turned = [track for track in tracks if _may_be_turned(track, tracks, faces)]
    tracks = [track for track in tracks if track not in turned]
    sightings = [_either_way(track, evidence.tracks, faces) for track in tracks]
    slammer_away = evidence.slammer_known and all(sighting.printed > SURELY_DISC for sighting in sightings)
    setting = replace(
        setting,
        spares_left_out=evidence.stack is not None,
        slammer_away=slammer_away,
        slammer_flew=slammer_flew,
        flown=0 if _may_hide_a_disc(evidence.tracks, faces) else evidence.flown,
    )
    return Case(sightings, setting, [lies[track] for track in tracks]), tracks, turned


def _may_hide_a_disc(tracks: Sequence[DiscTrack], faces: Faces) -> bool:
    """A neat pile is as thick as a Slammer, and looks half like one."""
    is_thick = any(track.first.looks[Look.SLAMMER] > THICK and not _is_slammer(faces[track]) for track in tracks)
    return is_thick or likeliest_pile([track.first for track in tracks])[0] is not None


def _scattered(evidence: RoundEvidence, faces: Faces, setting: Setting) -> Verdict:
    case, tracks, turned = scatter(evidence, faces, setting)
    verdict, places = case.verdict(), [track.views[-1].outline for track in turned]
    if not verdict.doubts and 0 < case.best.pool_size <= sum(track.first.is_disc for track in tracks):
        return verdict  # every disc had shown by then
    doubts = [Doubt(Question.SIDE, TURNED.format(place(at, setting.size)), at) for at in places]
    return replace(verdict, doubts=(*doubts, *verdict.doubts), most_power=_all_power(setting)) if doubts else verdict


def _is_slammer(face: Sighting) -> bool:
    """Beyond doubt. An ordinary disc that serves as one has a reverse much like the others."""
    own = max((like.identity for like in face.likenesses if like.look is Look.SLAMMER), default=0.0)
    rival = max((like.identity + PLAUSIBLE for like in face.likenesses if like.look is not Look.SLAMMER), default=0.0)
    return face.is_slammer or own > max(rival, 0.0)


def _as_it_lies(track: DiscTrack, face: Sighting) -> Sighting:
    """Its evidence, at the place where it now lies."""
    first, last, looks = track.first, track.views[-1], face.looks
    if first.visible > PLAIN_VIEW and (side := first.sure_side) and first.looks[side] > looks[side]:
        looks = looks if face.reconsidered and face.side is not side else first.looks
    return replace(face, outline=last.outline, looks=looks, covers=last.covers * track.present)


def _either_way(track: DiscTrack, tracks: Sequence[DiscTrack], faces: Faces) -> Sighting:
    """Where one disc was taken for both sides, the views cancel, and only print or a likeness can tell."""
    own = _as_it_lies(track, faces[track])
    alike = _at_its_place(track, tracks)
    rivals = [faces[other] for other in alike if _show_both_sides(track, other)]
    if not (rivals and track in alike):
        return own
    looks = {look: (chance + rivals[0].looks[look]) / 2 for look, chance in own.looks.items()}
    reading = max((own, rivals[0]), key=sureness).reading
    return replace(own, looks=looks, reading=reading, likenesses=(*own.likenesses, *rivals[0].likenesses))


def all_show(tracks: Sequence[DiscTrack], pool_size: int) -> bool:
    return 0 < pool_size <= sum(track.present and track.first.is_disc for track in tracks)


def is_found_again(track: DiscTrack, tracks: Sequence[DiscTrack]) -> bool:
    """A face may not be known again after a hand or a shadow has passed, but it still lies where it landed.

    Two that show whole at one place in one picture are one, whichever side each seems to be.
    """
    alike = _at_its_place(track, tracks)
    return track in alike and track is not max(alike, key=lambda each: (each.first.sure_side is not None, each.present))


def _show_both_sides(one: DiscTrack, other: DiscTrack) -> bool:
    return len({one.first.sure_side, other.first.sure_side} - {None}) > 1


def _at_its_place(track: DiscTrack, tracks: Sequence[DiscTrack]) -> list[DiscTrack]:
    """Whole views, its own among them if it is one."""
    return [
        other
        for other in tracks
        if other.covers is None
        and all(view.outline.radii_to(other.first.outline) < ONE_PLACE for view in other.views)
        and other.first.visible > PLAIN_VIEW
        and other.first.outline.radii_to(track.first.outline) < ONE_PLACE
        and ((other.present and track.present) or not _show_both_sides(track, other))
    ]


def _without_doubles(
    tracks: Sequence[DiscTrack], faces: Faces, lies: Mapping[DiscTrack, Placement], setting: Setting
) -> list[DiscTrack]:
    """A disc that seems gone may be one of those that showed later, which was not known again."""
    later = [track for track in tracks if track.covers is not None and track.present and track.first.is_disc]
    are_enough, kept = all_show(tracks, _fewest_discs(setting)), []
    sides = {track: max(SIDES, key=Likelihoods(faces[track], setting, None).side) for track in tracks if later}
    for track in tracks:
        best = max(track.views, key=lambda view: view.visible)
        hardly_seen = best.sure_side is None and best.visible < PLAIN_VIEW
        lie_alike = [t for t in later if lies[t] == lies[track] or lies[t].doubt]  # a doubt is asked about anyway
        alike = [t for t in lie_alike if sides[t] is sides[track] and not quarrel(faces[t], faces[track])]
        doubles = later if hardly_seen else [t for t in alike if are_enough or read_alike(faces[t], faces[track])]
        if track.present or not doubles or best.is_slammer:
            kept.append(track)
        elif not hardly_seen:
            later.remove(doubles[0])
    return kept


def _may_be_turned(track: DiscTrack, tracks: Sequence[DiscTrack], faces: Faces) -> bool:
    """Whether it may be the other side of a disc that has its call already."""
    gone = [other for other in tracks if other is not track and any(twin in other.views for twin in track.twins)]
    own = _design(faces[track])
    return any(own is None or _design(faces[other]) in (own, None) for other in gone)


def _design(face: Sighting) -> int | None:
    return next((like.design for like in face.likenesses[:1] if like.identity > KNOWN_DESIGN), None)


def _lie(track: DiscTrack, evidence: RoundEvidence, flew: bool, setting: Setting) -> Placement:
    landed = [each.first for each in evidence.tracks if each.covers is None]
    around = [*landed, *evidence.bystanders, *filter(None, [evidence.stack])]
    lie = placement_of(track.first, around, setting)
    if track.covers is not None and track.first.is_disc:
        as_found, lie = lie, _uncovered(track.first, lie, track.covers, landed, flew, setting)
        if not track.by_hand and (as_found.reason is None) != (lie.reason is None):
            lie = replace(lie, doubt=Question.BORDER)  # it may have rolled there, edge on and unseen
    if any((placement_of(rival, around, setting).reason is None) != (lie.reason is None) for rival in track.rivals):
        return replace(lie, doubt=Question.BORDER)
    return lie


def _uncovered(
    found: Sighting,
    as_found: Placement,
    moved: Sequence[Sighting],
    landed: Sequence[Sighting],
    flew: bool,
    setting: Setting,
) -> Placement:
    """How a disc lay that showed only after a hand had come."""
    piles = [each for each in landed if not each.is_disc or hiding_chance(each, landed) > MAY_HIDE]
    if not moved:  # it was dropped back, unless it was drawn from under a pile whose top stayed
        return Placement(
            Reason.OFF_FIELD, Question.BORDER if (piles or not flew) and as_found.may_count else None, outside=True
        )
    near = [cover for cover in moved if found.outline.radii_to(cover.outline) < UNDER]
    piled = [cover for cover in moved if cover in piles]
    covers = near or [cover for cover in piled if cover.is_disc] or piled or moved
    lies = {_under(cover, setting) for cover in covers}
    if near and (Placement(as_found.reason) in lies or any(lie.doubt for lie in lies)):
        return as_found
    put_back = flew and all(found.outline.radii_to(cover.outline) > OVERLAPPED for cover in moved)
    return lies.pop() if len(lies) == 1 and not put_back else Placement(doubt=Question.BORDER)


def _under(cover: Sighting, setting: Setting) -> Placement:
    """The lie of a disc that this one hid."""
    if setting.field is None:
        return Placement()
    depths = depth_in(setting.field, cover.outline.rim())
    decisive = depths.max() if setting.on_border is OnBorder.COUNTS else depths.min()
    if abs(decisive) < PEEP * cover.outline.radius:
        return Placement(doubt=Question.BORDER)
    return Placement() if decisive > 0 else Placement(Reason.EDGE if depths.max() > 0 else Reason.OFF_FIELD)
