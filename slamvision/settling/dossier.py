"""A recording with what is kept beside it: when that still holds, and judging the recording again when it does not."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import cv2
import numpy as np

import slamvision
from slamvision.bundled_files import model_files
from slamvision.capture.pictures import open_file
from slamvision.errors import InputError
from slamvision.judge.scoresheet import STRUCK
from slamvision.reports.qr_blur import without_codes
from slamvision.rules import Disc, MatchPlan, Mention, Mode, RulesError
from slamvision.settling import review_path
from slamvision.settling.review_file import (
    SEATS,
    KeptSlam,
    Review,
    RoundKey,
    Viewing,
    damaged,
    read_review,
    review_bytes,
)
from slamvision.settling.settlement import Settlement, are_one_slam
from slamvision.settling.sheets import all_owned, with_owners
from slamvision.store import MatchFile, read_catalog, read_match_file
from slamvision.store.match_file import MatchDocument
from slamvision.store.text_files import write_atomically

QUALITY = 92  # percent; print stays legible

_USUAL_TERMS = MatchDocument({"players": list(MatchPlan.players)})


@dataclass(frozen=True)
class Judging:
    """How to judge the recording, should that be needed."""

    catalog: Path | None = None
    models: Path | None = None
    mirror: bool = False
    slowdown: float | None = None
    show_codes: bool = False  # such pictures are never saved


class Dossier:
    """Call `look` before all else. Only `save` writes."""

    def __init__(self, inputs: Sequence[Path], warn: Callable[[str], None], *, with_answers: bool = True) -> None:
        self.inputs, self.path, self._warn = list(inputs), review_path(inputs[0]), warn
        self.digests = tuple(map(_digest, inputs))
        self._stamp = _stamp(self.path)
        self._kept: Review | None
        self.pictures: list[bytes]
        self._kept, self.pictures = read_review(self.path) if self._stamp and with_answers else (None, [])
        self.review: Review
        self.settlement: Settlement

    def _kept_of_this_match(self) -> Review | None:
        return self._kept if self._kept and self._kept.viewing.recordings[0] == self.digests[0] else None

    def kept_terms(self) -> MatchDocument | None:
        kept = self._kept_of_this_match()
        return MatchDocument(kept.terms, self.path) if kept else None

    def as_before(self, judging: Judging) -> Judging:
        """What a command leaves unsaid stays as it was."""
        if (kept := self._kept_of_this_match()) is None:
            return judging
        mirror, slowdown = judging.mirror or kept.viewing.mirror, judging.slowdown or kept.viewing.slowdown
        return replace(judging, mirror=mirror, slowdown=slowdown)

    def look(self, document: MatchDocument | None, judging: Judging, *, again: bool = False, **more: Any) -> None:
        """Decodes the recording only if it must. `more` goes to `slamvision.score`."""
        catalog = read_catalog(judging.catalog) if judging.catalog else None
        terms, kept = read_match_file(document or _USUAL_TERMS, catalog), self._kept
        seats = kept.seats_of(terms.plan.players) if kept else terms.plan.players
        given = _given(terms, seats, judging.models)
        viewing = Viewing(recordings=self.digests, mirror=judging.mirror, slowdown=judging.slowdown, given=given)
        review = Review(
            viewing=viewing, terms=_keys_of(terms), seats=seats, slams=(), answers=kept.answers if kept else ()
        )
        if kept and self._holds(kept.viewing, viewing) and not (again or judging.show_codes):
            review = kept.model_copy(update={"terms": review.terms, "seats": seats})
        else:
            review = self._judged(review, document, terms, judging, more)
            if kept and len(review.slams) > len(kept.slams) and any(each.round.added for each in kept.answers):
                self._warn(f"{self.path}: the camera now finds more slams; check that no added round counts twice")
        if (before := self.kept_terms()) and kept and _contradicts(terms, seats, read_match_file(before), kept.seats):
            self._warn(f"{self.path}: the command's first player, mode or stakes go before those of the review")
        self.review, self.settlement = review, Settlement(review, terms)

    def slams(self) -> Iterator[slamvision.Slam]:
        """The rounds that have a picture, with their settled calls."""
        for each, scored in zip(self.settlement.rounds, self.settlement.score.rounds, strict=True):
            if (slam := each.turn.slam) and each.turn.picture is not None:
                picture = cv2.imdecode(np.frombuffer(self.pictures[each.turn.picture], np.uint8), cv2.IMREAD_COLOR)
                if picture is None:
                    raise damaged(self.path)
                border = None if each.turn.border is None else np.array(each.turn.border)
                is_found = slam.border_found and each.turn.border == slam.border
                yield slamvision.Slam(str(self.input_of(slam.key)), scored, each.so_far, picture, border, is_found)

    def input_of(self, key: RoundKey) -> Path:
        return self.inputs[self.review.viewing.sources.index(key.source)]

    def check_writable(self) -> None:
        """Before any work or answer could be lost."""
        try:
            with TemporaryFile(dir=self.path.parent):
                if self._stamp and not os.access(self.path, os.W_OK):
                    raise InputError(self.path, "answers cannot be kept, as this file is read-only")
        except OSError as error:
            raise InputError(
                self.path.parent.absolute(),
                f"answers cannot be kept here ({error.strerror}); copy the recording to a folder that you may write to",
            ) from None

    def save(self, review: Review) -> None:
        """Nothing changes unless it is on the disk."""
        settlement = Settlement(review, read_match_file(MatchDocument(review.terms, self.path)))
        if _stamp(self.path) not in (self._stamp, None):
            raise InputError(self.path, "another review has changed this file; go on there, or start this one again")
        write_atomically(self.path, review_bytes(review, self.pictures))
        self.review, self.settlement, self._stamp = review, settlement, _stamp(self.path)

    def _holds(self, kept: Viewing, wanted: Viewing) -> bool:
        if kept.sources != wanted.sources:
            self._warn(f"{self.path}: the recording has changed, so answers about what changed are not used")
            return False
        # Stakes that come later are fitted to what the camera saw, and a catalog need not be named again.
        changed = [name for name, digest in wanted.given.items() if kept.given.get(name) != digest]
        if kept.given.get("stakes") == _short_digest([]) and "stakes" in changed:
            changed.remove("stakes")
        if changed or kept.slowdown != wanted.slowdown:
            self._warn(f"{self.path}: the terms have changed, so the recording is judged again; the answers stand")
            return False
        return True

    def _judged(
        self,
        review: Review,
        document: MatchDocument | None,
        terms: MatchFile,
        judging: Judging,
        more: Mapping[str, Any],
    ) -> Review:
        found: list[tuple[KeptSlam, bytes]] = []
        warnings: list[str] = []
        seats = dict(zip(review.seats, SEATS, strict=True))
        sources = dict(zip(map(str, self.inputs), review.viewing.sources, strict=True))

        def keep(slam: slamvision.Slam, struck: str | None = None) -> None:
            verdict, (height, width) = slam.round.verdict, slam.picture.shape[:2]
            assert verdict
            pool = [call.disc for call in verdict.pool_calls or () if call.disc.owner in seats]
            kept = KeptSlam(
                key=RoundKey(source=sources[slam.source], time=slam.round.time),
                verdict=with_owners(verdict, seats),
                pool=all_owned(pool, seats) or None,
                mode=slam.round.mode,
                size=(width, height),
                border=None if slam.border is None else slam.border.tolist(),
                border_found=slam.border_found,
                struck=struck,
            )
            faces = [call.outline for call in verdict.discs] + [other.outline for other in verdict.others]
            picture = slam.picture if judging.show_codes else without_codes(slam.picture, faces)
            found.append((kept, cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()))

        def keep_struck(slam: slamvision.Slam) -> None:
            is_struck = self._may_strike(RoundKey(source=sources[slam.source], time=slam.round.time))
            keep(slam, STRUCK.format(slam.source, slam.round.time) if is_struck else None)

        def judge(match: MatchDocument | None) -> slamvision.MatchScore[slamvision.Verdict]:
            for gathered in (found, warnings):
                gathered.clear()
            settings = {name: value for name, value in asdict(judging).items() if name != "show_codes"}
            return slamvision.score(
                self.inputs,
                match=match,
                on_slam=keep,
                on_struck=keep_struck,
                on_warning=warnings.append,
                **settings,
                **more,
            )

        try:
            score = judge(document)
        except RulesError:  # a stake was lost in takeover, and people have yet to give the next
            rounds = [{**table, "consent": []} for table in _keys_of(terms)["rounds"]]
            score = judge(MatchDocument({**(document or _USUAL_TERMS).table(), "rounds": rounds}, terms.path))
        # What is said of the match is worked out anew after each answer.
        own = tuple(text for text in warnings if text not in score.warnings or text.startswith("void"))
        found.sort(key=lambda each: (review.viewing.sources.index(each[0].key.source), each[0].key.time or 0))
        self.pictures = [picture for _, picture in found]
        return review.model_copy(update={"slams": tuple(slam for slam, _ in found), "warnings": own})

    def _may_strike(self, key: RoundKey) -> bool:
        """Not anew once people have answered, as they may have struck another in its place."""
        kept = self._kept
        if not (kept and any(answer.round.source == key.source for answer in kept.answers)):
            return True
        return any(slam.struck and are_one_slam(slam.key, key) for slam in kept.slams)


def _digest(path: Path) -> str:
    open_file(path).close()  # for its plain words on missing and empty files
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _short_digest(facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


def _stamp(path: Path) -> tuple[int, int, int] | None:
    if not os.path.lexists(path):
        return None
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def _stakes(plan: MatchPlan, seats: Sequence[str]) -> list[list[tuple[int, str]]]:
    return [sorted((disc.power, disc.name or "") for disc in plan.stakes[name]) for name in seats if plan.stakes]


def _contradicts(terms: MatchFile, seats: Sequence[str], before: MatchFile, seats_before: Sequence[str]) -> bool:
    now, was = terms.plan, before.plan
    other_first = was.first and seats_before.index(was.first) != seats.index(now.first or now.players[0])
    other_stakes = was.stakes and _stakes(was, seats_before) != _stakes(now, seats)
    return bool(other_first or other_stakes or was.mode not in (now.mode, Mode.TRAINING))


def _given(terms: MatchFile, seats: Sequence[str], models: Path | None) -> dict[str, str]:
    facts: dict[str, object] = {
        "field": (terms.field, terms.field_size, str(terms.on_border)),
        "void": terms.plan.void,
        "stakes": _stakes(terms.plan, seats),
    }
    if terms.catalog:
        facts["catalog"] = [(one.name, one.power, bool(one.front), bool(one.reverse)) for one in terms.catalog.designs]
    if terms.slammer:
        facts["slammer"] = [face.name for face in terms.slammer]
    if models:
        facts["models"] = list(map(_digest, model_files(models)))
    return {name: _short_digest(each) for name, each in facts.items()}


def _keys_of(terms: MatchFile) -> dict[str, Any]:
    """As a match file that needs no other file."""

    def stake(discs: Sequence[Disc]) -> list[dict[str, object]]:
        return [_without_none({"name": disc.name, "power": disc.power}) for disc in discs]

    def call(mentions: Sequence[Mention] | None) -> list[dict[str, object]] | None:
        return None if mentions is None else [_without_none(asdict(mention)) for mention in mentions]

    plan = terms.plan
    rounds = (
        {
            "number": each.number,
            "consent": list(each.consent),
            "stakes": {name: stake(discs) for name, discs in each.stakes.items()},
            "flipped": call(each.flipped),
            "neutral": call(each.neutral),
            "unseen": each.unseen,
        }
        for each in plan.rounds
    )
    players = ({"name": name, "stake": stake(plan.stakes[name]) if plan.stakes else None} for name in plan.players)
    keys = {
        "players": list(map(_without_none, players)),
        "mode": str(plan.mode),
        "first": plan.first,
        "field": terms.field and list(map(list, terms.field)),
        "field_size": terms.field_size and list(terms.field_size),
        "on_border": str(terms.on_border),
        "void": list(plan.void),
        "rounds": list(map(_without_none, rounds)),
    }
    return _without_none(keys)


def _without_none(keys: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in keys.items() if value is not None}
