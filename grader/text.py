"""Bytes to text and back, in one place."""

import codecs
import re
from pathlib import Path

from grader.atomic import replacing
from grader.errors import InputError

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
# What Windows editors and spreadsheets save in. Short texts fit dozens of rarer code pages.
_LATIN = ["cp1252", "cp1250", "cp1254", "cp1257"]
_OTHER = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "cp949", "cp950", "gb18030"]
# One accented letter is weak evidence, so another code page must lead the commonest by this much.
_WESTERN_PRIOR = 1.3
_SAMPLE_BYTES = 50_000


def decode(data: bytes) -> str:
    """Text with `\\n` line ends and no byte-order mark, however it was saved."""
    text = data.decode(encoding_of(data), "replace").lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encoding_of(data: bytes) -> str:
    """The name of the codec that reads `data`."""
    if data.startswith(tuple(_MARKS)):
        return next(codec for mark, codec in _MARKS.items() if data.startswith(mark))
    if b"\0" in data:
        # In UTF-16, each ASCII character has a zero byte, always on the same side.
        even, odd = data[::2].count(0), data[1::2].count(0)
        if abs(odd - even) * 10 > len(data):
            return "utf-16-le" if odd > even else "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "utf-8" if _is_mostly_utf8(data) else _code_page(data)
    return "utf-8"


def _is_mostly_utf8(data: bytes) -> bool:
    """Whether a few stray bytes were pasted into UTF-8, which should not garble the rest."""
    text = data.decode("utf-8", "replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return text.count("\ufffd") * 4 <= beyond_ascii


def _code_page(data: bytes) -> str:
    import chardet

    first = data.decode("ascii", "replace").index("\ufffd")
    sample = data[max(first - 1000, 0) :][:_SAMPLE_BYTES]
    if re.search(rb"[\x80-\xff]{3}", sample):
        # Probably another script, whose few words the English around them would drown.
        sample = b" ".join(word for word in re.split(rb"[\0-/;]", sample) if not word.isascii())
    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        # Only in the Latin script do such bytes always stand alone.
        include_encodings=_LATIN + _OTHER if re.search(rb"[\x80-\xff]{2}", sample) else _LATIN,
        compat_names=False,
    )
    scores = {guess["encoding"] or "cp1252": guess["confidence"] for guess in guesses}
    return max(scores, key=lambda name: scores[name] * (_WESTERN_PRIOR if name == "cp1252" else 1))


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}).", path) from error


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 so that a kill or a full disk leaves the old file or the new, never half."""
    with replacing(path) as file:
        file.write(text.encode("utf-8", "replace"))
