"""The faces that a match has shown, each kept once, so that they are known again without having been enrolled."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary, WeakSet

from slamvision.judge.recall import LearnedFace, Recall, are_namesakes, known_as
from slamvision.pipeline.patches import Patch
from slamvision.sighting import Look, Sighting
from slamvision.vision.matching.gallery import EnrolledFace, Gallery

WHOLE_VIEW = 0.93  # share of a face; a hidden part may be what tells it from a sibling
MOST_FACES = 64  # both sides of the largest pool, with room for some that were learned twice
SAME_REVERSE = 12.0  # nats, where no name was read on both


@dataclass(frozen=True, eq=False)
class AlbumPage:
    patch: Patch  # its first whole view
    face: LearnedFace


class FaceAlbum:
    def __init__(self) -> None:
        self.pages: list[AlbumPage] = []  # those that have been away for longest first
        self._entered = WeakSet[Patch]()
        self._recalls = WeakKeyDictionary[Patch, tuple[frozenset[LearnedFace], tuple[Recall, ...]]]()

    def recalls(self, patch: Patch) -> tuple[Recall, ...]:
        """Best first. It is compared only with the faces that are new to it."""
        compared, recalls = self._recalls.get(patch, (frozenset[LearnedFace](), ()))
        if pages := [page for page in self.pages if page.face not in compared]:
            gallery = Gallery([EnrolledFace(at, Look.REVERSE, page.patch.face) for at, page in enumerate(pages)])
            found = [
                Recall(pages[like.design].face, like.kinship, like.identity)
                for like in gallery.likenesses(patch.face)
                if like.design is not None
            ]
            recalls = tuple(sorted([*recalls, *found], key=lambda recall: -recall.identity))
            self._recalls[patch] = frozenset(page.face for page in self.pages), recalls
        return recalls

    def has_front(self, patch: Patch, view: Sighting) -> bool:
        """It looks like a front, and is one that the match has shown. Fronts have no siblings to be taken for."""
        known = known_as(view, self.recalls(patch)) if view.sure_side is Look.FRONT else None
        return known is not None and known.look is Look.FRONT

    def enter(self, patch: Patch, view: Sighting, topped_stack: bool = False) -> None:
        if view.visible < WHOLE_VIEW or patch in self._entered:
            return
        self._entered.add(patch)
        view, recalls = replace(view, mask=None), self.recalls(patch)
        known = known_as(view, recalls)
        page = next((page for page in self.pages if page.face is known), None)
        is_same = any(recall.face is known and recall.identity > SAME_REVERSE for recall in recalls)
        if page and (page.face.seems_front or is_same or are_namesakes(view, page.face.evidence)):
            page.face.add([view] if view.reading and not topped_stack else [], topped_stack)
            self.pages.remove(page)
        else:
            page = AlbumPage(patch, LearnedFace((view,), topped_stack))
        self.pages = [*self.pages[1 - MOST_FACES :], page]
