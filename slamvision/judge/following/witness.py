"""What the state machine may ask about a still."""

from typing import Protocol

from slamvision.judge.following.still import Glimpse, Still
from slamvision.judge.setting import Setting
from slamvision.sighting import Sighting


class Witness(Protocol):
    """Answers from the pixels, which cost time."""

    def setting(self, still: Still) -> Setting:
        """For the coming round. Ask only once there is a slam."""

    def recognise(self, glimpse: Glimpse) -> Sighting:
        """With its likenesses alone, which cost far less than its print."""

    def examine(self, glimpse: Glimpse) -> Sighting:
        """With its likenesses and its print."""

    def recall(self, glimpse: Glimpse) -> Sighting:
        """As examined, with what other views of the same face have shown in this match."""

    def note_stack(self, top: Glimpse) -> None:
        """This topped a stack that was slammed, so it is a staked disc's front."""

    def resemblance(self, first: Glimpse, second: Glimpse) -> float:
        """The evidence, in nats, that they show the same face."""

    def lies_alike(self, first: Glimpse, second: Glimpse) -> bool:
        """For two glimpses of one place: whether they show the same face at the same angle."""

    def caveats(self) -> tuple[str, ...]:
        """Why what `examine` found is not to be trusted."""
