"""Bytes to text and back, in one place."""

import os
from pathlib import Path

from grader.errors import InputError

# Code pages that Windows editors and spreadsheets save in. Short texts fit dozens of rarer ones.
_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1250", "cp1251", "cp1253"]
_ENCODINGS += ["cp932", "gb18030", "cp949"]


def decode(data: bytes) -> str:
    """Text with `\\n` line ends and no byte-order mark, however it was saved."""
    text = data.decode(encoding_of(data), "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes) -> str:
    """The name of the codec that reads `data`."""
    try:
        if "\0" not in data.decode("utf-8"):
            return "utf-8-sig" if data.startswith(b"\xef\xbb\xbf") else "utf-8"
    except UnicodeDecodeError:
        pass
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS).best()
    return "cp1252" if best is None else best.encoding


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}).", path) from error


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 so that a kill or a full disk leaves the old file or the new, never half."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(text.encode("utf-8", "replace"))
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
