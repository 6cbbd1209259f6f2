"""Text files as Notepad and spreadsheets save them."""

import codecs
import os
import shutil
from pathlib import Path
from uuid import uuid4

from slamvision.errors import InputError

# UTF-32 comes first, as its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_POLISH_LETTERS = frozenset("ąćęłńóśźżĄĆĘŁŃÓŚŹŻ")


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        if path.is_dir():
            raise InputError(path, "this is a folder, not a file")
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except FileNotFoundError:
        raise InputError(path, "no such file") from None
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from error
    if len(data) > max_bytes:
        raise InputError(path, f"the file is larger than the limit of {max_bytes // 2**20} MB")
    return data


def decode(path: Path, data: bytes) -> tuple[str, str]:
    """The text and its encoding."""
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise InputError(path, "this is a workbook or document; save it as plain text (a catalog as CSV)")
    encoding = _guess_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        raise InputError(path, "the file is damaged or is not text; save it as UTF-8") from None
    if "\0" in text:
        raise InputError(path, "the file is damaged or is not text; save it as UTF-8")
    return text, encoding


def write_atomically(path: Path, data: bytes) -> None:
    """Readers see the old file or the new one, whenever the power fails."""
    target = path.resolve()  # a symbolic link stays one
    draft = target.with_name(f".{target.name}.{uuid4().hex[:8]}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        hint = "; close it if a spreadsheet has it open" if isinstance(error, PermissionError) else ""
        raise InputError(path, f"cannot be saved: {error.strerror}{hint}") from error


def _guess_encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return max(("cp1250", "iso8859-2"), key=lambda encoding: _count_polish_letters(data, encoding))
    return "utf-8"


def _count_polish_letters(data: bytes, encoding: str) -> int:
    return sum(letter in _POLISH_LETTERS for letter in data.decode(encoding, errors="ignore"))
