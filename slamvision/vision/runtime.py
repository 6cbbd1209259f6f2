"""Opens ONNX models, quietly and offline, and turns their outputs into chances."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from slamvision.arrays import Array
from slamvision.errors import InputError, LibraryError

THREADS_VARIABLE = "SLAMVISION_THREADS"
READERS = 2  # faces that are read at once; one model's own threads gain little on so small a picture


def load_runtime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import, and on by default
    try:
        import onnxruntime
    except ImportError as error:
        raise LibraryError("ONNX Runtime", " ".join(str(error).split())) from error
    onnxruntime.disable_telemetry_events()
    return onnxruntime


def chosen_threads() -> int:
    """The user's limit, or 0."""
    chosen = os.environ.get(THREADS_VARIABLE, "")
    return int(chosen) if chosen.isdecimal() else 0


def reader_threads() -> int:
    """For each model of the faces that are read at once."""
    return max(1, (chosen_threads() or min(os.cpu_count() or 1, 4 * READERS)) // READERS)


def open_model(path: Path, threads: int = 0) -> Any:
    """An ONNX Runtime session for a model file. With no `threads`, the user or the runtime chooses."""
    onnxruntime = load_runtime()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = threads or chosen_threads()
    options.enable_cpu_mem_arena = False  # picture sizes vary, and an arena keeps the largest for ever
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # the decoder needs those cycles
    try:
        path.open("rb").close()
    except OSError as error:
        raise InputError(path, f"cannot read the model ({error.strerror}); install slamvision again") from error
    try:  # by path, as a session keeps the bytes that it is given beside its own copy
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # its error types share no base
        raise InputError(path, "not a usable ONNX model; install slamvision again") from error


def sigmoid(logits: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(logits / 2)
    return chances


def softmax(logits: Array) -> Array:
    """Along the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    chances: Array = odds / odds.sum(axis=-1, keepdims=True)
    return chances
