"""The JSON documents of a dataset and of its exports, read with every fault named."""

import json
from pathlib import Path

from pydantic import ValidationError

from slamvision.dataset.labels import LabelledPicture, fault_of
from slamvision.errors import InputError
from slamvision.store.text_files import decode, read_bytes

MAX_BRACKETS = 3_000_000  # a picture has about 60; each takes 30 times as much in memory as in the file


def read_json(path: Path, max_bytes: int) -> object:
    text, _ = decode(path, read_bytes(path, max_bytes))
    if text.count("{") + text.count("[") > MAX_BRACKETS:
        raise InputError(path, f"the file has more than the limit of {MAX_BRACKETS} lists and objects")
    try:
        return json.loads(text)
    except RecursionError:
        raise InputError(path, "the file is too deeply nested") from None
    except ValueError as error:
        raise InputError(path, f"the file is damaged or is not JSON ({str(error)[:120]})") from None


def parse_record(source: object, document: object) -> LabelledPicture:
    try:
        return LabelledPicture.model_validate(document)
    except ValidationError as error:
        raise InputError(source, f"the labels are damaged ({fault_of(error)})") from None


def check_version(path: Path, document: object, newest: int) -> None:
    version = document.get("version") if isinstance(document, dict) else None
    if not isinstance(version, int):
        raise InputError(path, "the file is damaged: it states no version")
    if version > newest:
        raise InputError(path, f"version {version} is newer than this slamvision reads; update slamvision")
