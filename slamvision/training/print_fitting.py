"""Tunes PP-OCRv6's small text models to print on discs: blurred, outlined, on patterns, and often Polish."""

from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from slamvision.synth.dice import Dice
from slamvision.training.fitting import Losses, channels_first, relative_adam, run_steps
from slamvision.training.onnx_network import OnnxNetwork
from slamvision.training.print_samples import LetteredFaces, strip_batches, view_batches
from slamvision.training.quantising import in_floats
from slamvision.vision.reading.alphabet import CHARACTERS, SYMBOLS, TO_SYMBOLS

RECOGNISER_STEPS, RECOGNISER_RATE = 7000, 5e-4
DETECTOR_STEPS, DETECTOR_RATE = 6500, 2e-3
FROZEN = 5  # convolutions, which are the stem of either model
CASE_SAY = 0.15  # some fonts have capitals only, so case must not count for much


def _published(name: str, activation: str) -> tuple[onnx.ModelProto, str]:
    """Rewired to take BGR values from 0 to 255, and cut before its last activation. Also gives its logits' name."""
    model = onnx.load_from_string((files("rapidocr") / "models" / name).read_bytes())
    graph = model.graph
    last = max(at for at, node in enumerate(graph.node) if node.op_type == activation)
    logits = graph.node[last].input[0]
    del graph.node[last:], graph.output[:], graph.value_info[:]
    for key, value in (("half_range", 127.5), ("one", 1.0)):
        graph.initializer.append(numpy_helper.from_array(np.array(value, np.float32), key))
    graph.node.insert(0, helper.make_node("Div", ["pictures", "half_range"], ["scaled"]))
    graph.node.insert(1, helper.make_node("Sub", ["scaled", "one"], [graph.input[0].name]))
    graph.input[0].name = "pictures"
    return model, logits


def _ending_with(model: onnx.ModelProto, node: onnx.NodeProto) -> onnx.ModelProto:
    model.graph.node.append(node)
    model.graph.output.append(helper.make_tensor_value_info(node.output[0], onnx.TensorProto.FLOAT, [None] * 3))
    return model


def pretrained_detector() -> OnnxNetwork:
    """For each pixel, the logit of lying in the core of a line."""
    model, logits = _published("PP-OCRv6_det_small.onnx", "Sigmoid")
    return OnnxNetwork(_ending_with(model, helper.make_node("Squeeze", [logits], ["cores"], axes=[1])), FROZEN)


def pretrained_recogniser() -> OnnxNetwork:
    """The logit of each of CHARACTERS, for every eighth column of a strip."""
    model, logits = _published("PP-OCRv6_rec_small.onnx", "Softmax")
    notes = {note.key: note.value for note in model.metadata_props}
    known = ["\0", *notes["character"].rstrip("\n").split("\n"), " "]
    del model.metadata_props[:]
    for weights in model.graph.initializer:
        if weights.dims[-1:] == [len(known)]:
            kept = numpy_helper.to_array(weights)[..., [known.index(each) for each in CHARACTERS]]
            weights.CopyFrom(numpy_helper.from_array(kept, weights.name))
    return OnnxNetwork(_ending_with(model, helper.make_node("Identity", [logits], ["characters"])), FROZEN)


def _misreading(log_chances: Tensor, texts: Sequence[str], alphabet: str) -> Tensor:
    wanted = torch.tensor([alphabet.index(each) for text in texts for each in text], dtype=torch.long)
    frames, lengths = torch.full((len(texts),), log_chances.shape[1]), torch.tensor([len(text) for text in texts])
    total = functional.ctc_loss(log_chances.transpose(0, 1), wanted, frames, lengths, 0, "sum", zero_infinity=True)
    return total / frames.sum()


def _tuned(
    network: nn.Module,
    rate: float,
    losses_from: Callable[[Dice], Iterator[Losses]],
    steps: int,
    checkpoint: Path,
    seed: int,
    *,
    halfway: bool,
) -> nn.Module:
    """A further run forgets print unlike ours. The mean of its first and last weights keeps that, and the gain too."""
    before = [weights.detach().clone() for weights in network.parameters()]
    run_steps(network, relative_adam(network.parameters(), rate), losses_from, steps, checkpoint, seed)
    if halfway:
        for weights, first in zip(network.parameters(), before, strict=True):
            weights.detach().lerp_(first, 0.5)
    return network


def fit_recogniser(
    faces: LetteredFaces, checkpoint: Path, seed: int, start: Path | None = None, steps: int = RECOGNISER_STEPS
) -> nn.Module:
    network = OnnxNetwork(in_floats(onnx.load(start)), FROZEN) if start else pretrained_recogniser()

    def losses_from(dice: Dice) -> Iterator[Losses]:
        for strips, texts in strip_batches(faces, dice):
            cased = network(channels_first(strips)).log_softmax(-1)
            caseless = (cased.exp() @ torch.from_numpy(TO_SYMBOLS) + 1e-20).log()
            yield {
                "symbols": _misreading(caseless, [text.upper() for text in texts], SYMBOLS),
                "case": CASE_SAY * _misreading(cased, texts, CHARACTERS),
            }

    return _tuned(network, RECOGNISER_RATE, losses_from, steps, checkpoint, seed, halfway=start is not None)


def fit_detector(
    faces: LetteredFaces, checkpoint: Path, seed: int, start: Path | None = None, steps: int = DETECTOR_STEPS
) -> nn.Module:
    network = OnnxNetwork(in_floats(onnx.load(start)), FROZEN) if start else pretrained_detector()

    def losses_from(dice: Dice) -> Iterator[Losses]:
        for views, cores in view_batches(faces, dice):
            logits, wanted = network(channels_first(views)), torch.from_numpy(cores)
            found = logits.sigmoid()
            yield {
                "pixels": 5 * functional.binary_cross_entropy_with_logits(logits, wanted),
                "overlap": 1 - 2 * (found * wanted).sum() / (found.sum() + wanted.sum() + 1),
            }

    return _tuned(network, DETECTOR_RATE, losses_from, steps, checkpoint, seed, halfway=start is not None)


PRINT_FITTERS = {"detector": fit_detector, "recogniser": fit_recogniser}
