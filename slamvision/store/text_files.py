"""Text files as Notepad and spreadsheets save them."""

import codecs
import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from slamvision.errors import InputError
from slamvision.store.typed_text import did_you_mean

REPLACE_PAUSES = (0.05, 0.2, 0.5)  # seconds; on Windows a virus scanner holds a new file for a moment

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
_USUAL_CHARACTERS = _POLISH_LETTERS | frozenset("áäçčéëěíöřšúüýžßÁÄČÉÖŘŠÜŽ„“”‘’–—…€°×®©™\u00a0")
# Windows, Unix, and Excel's "CSV (MS-DOS)" and "CSV (Macintosh)". A tie goes to the earlier.
_POLISH_CODE_PAGES = ("cp1250", "iso8859-2", "cp852", "mac-latin2")


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        if path.is_dir():
            raise InputError(path, "this is a folder, not a file")
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except FileNotFoundError:
        raise InputError(path, f"no such file{_similar_file(path)}") from None
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from error
    if len(data) > max_bytes:
        raise InputError(path, f"the file is larger than the limit of {max_bytes // 2**20} MB")
    return data


def decode(path: Path, data: bytes) -> tuple[str, str]:
    """The text and its encoding."""
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise InputError(path, "this is a workbook or document; save it as plain text (a catalog as CSV)")
    if data.startswith(b"{\\rtf"):
        raise InputError(path, "this is rich text, as WordPad and TextEdit save it; save it as plain text")
    encoding = _guess_encoding(data)
    if encoding in _POLISH_CODE_PAGES and _has_utf8_letters(data):
        raise InputError(path, "the file mixes UTF-8 with another encoding; save it as UTF-8 and check its letters")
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
    draft = target.with_name(f".{uuid4().hex[:8]}.tmp")  # the target's own name may be the longest that fits
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(path, "cannot be saved: the file is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            replace_file(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        hint = "; close it if a spreadsheet has it open" if isinstance(error, PermissionError) else ""
        raise InputError(path, f"cannot be saved: {error.strerror}{hint}") from error


def replace_file(draft: Path, target: Path) -> None:
    """Windows refuses while another program has either file open."""
    for pause in REPLACE_PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def _similar_file(path: Path) -> str:
    """Notepad may add ".txt" to a name, and Explorer hides it."""
    try:
        beside = [each.name for each in path.parent.iterdir() if path.suffix.lower() in each.name.lower()]
    except OSError:
        return ""
    return did_you_mean(path.name, beside)


def _guess_encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return min(_POLISH_CODE_PAGES, key=lambda encoding: _count_odd_characters(data, encoding))
    return "utf-8"


def _count_odd_characters(data: bytes, encoding: str) -> int:
    odd = (code for code in range(128, 256) if bytes([code]).decode(encoding, "replace") not in _USUAL_CHARACTERS)
    return len(data) - len(data.translate(None, bytes(odd)))


def _has_utf8_letters(data: bytes) -> bool:
    """As after one program appends to another's file. Words in a Polish code page make no such pairs of bytes."""
    return not _POLISH_LETTERS.isdisjoint(data.decode("utf-8", errors="ignore"))
