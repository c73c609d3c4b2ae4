"""Bytes to text and back, in one place."""

import os
from pathlib import Path

from grader.errors import InputError

# Code pages that Windows editors and spreadsheets save in. Short texts fit dozens of rarer ones.
_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1250", "cp1251", "cp1253"]
_ENCODINGS += ["cp932", "gb18030", "cp949"]


def decode(data: bytes) -> str:
    """Text with `\\n` line ends and no byte-order mark, however it was saved."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = _guess(data)
    else:
        if "\0" in text:
            text = _guess(data)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _guess(data: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS).best()
    return data.decode("cp1252", "replace") if best is None else str(best)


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
