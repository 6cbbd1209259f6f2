"""Tunes the text models to print on discs: small, blurred, outlined, on patterns, and often Polish."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from slamvision.synth.dice import Dice
from slamvision.training.fitting import Losses, channels_first, descend, relative_adam
from slamvision.training.lettered_faces import LetteredFaces
from slamvision.training.print_networks import Detector, Recogniser
from slamvision.training.print_samples import strip_batches, view_batches
from slamvision.vision.reading.alphabet import CHARACTERS, SYMBOLS, TO_SYMBOLS

RECOGNISER_STEPS, RECOGNISER_RATE = 3500, 1.2e-3
DETECTOR_STEPS, DETECTOR_RATE = 1500, 2e-3
CASE_SAY = 0.15  # some fonts have capitals only, so case must not count for much


def _misreading(log_chances: Tensor, texts: Sequence[str], alphabet: str) -> Tensor:
    wanted = torch.tensor([alphabet.index(each) for text in texts for each in text], dtype=torch.long)
    frames, lengths = torch.full((len(texts),), log_chances.shape[1]), torch.tensor([len(text) for text in texts])
    total = functional.ctc_loss(log_chances.transpose(0, 1), wanted, frames, lengths, 0, "sum", zero_infinity=True)
    return total / frames.sum()


def fit_recogniser(faces: LetteredFaces, checkpoint: Path, seed: int, steps: int = RECOGNISER_STEPS) -> nn.Module:
    network = Recogniser()

    def losses_from(dice: Dice) -> Iterator[Losses]:
        for strips, texts in strip_batches(faces, dice):
            cased = network(channels_first(strips)).log_softmax(-1)
            caseless = (cased.exp() @ torch.from_numpy(TO_SYMBOLS) + 1e-20).log()
            yield {
                "symbols": _misreading(caseless, [text.upper() for text in texts], SYMBOLS),
                "case": CASE_SAY * _misreading(cased, texts, CHARACTERS),
            }

    return descend(network, relative_adam(network.parameters(), RECOGNISER_RATE), losses_from, steps, checkpoint, seed)


def fit_detector(faces: LetteredFaces, checkpoint: Path, seed: int, steps: int = DETECTOR_STEPS) -> nn.Module:
    network = Detector()

    def losses_from(dice: Dice) -> Iterator[Losses]:
        for views, cores in view_batches(faces, dice):
            logits, wanted = network(channels_first(views)), torch.from_numpy(cores)
            found = logits.sigmoid()
            yield {
                "pixels": 5 * functional.binary_cross_entropy_with_logits(logits, wanted),
                "overlap": 1 - 2 * (found * wanted).sum() / (found.sum() + wanted.sum() + 1),
            }

    return descend(network, relative_adam(network.parameters(), DETECTOR_RATE), losses_from, steps, checkpoint, seed)


PRINT_FITTERS = {"detector": fit_detector, "recogniser": fit_recogniser}
