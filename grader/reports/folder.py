"""A folder of generated pages, in which only what changed is written again."""

import os
from collections.abc import Collection
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.text import write_text

FORMAT = 1
RECORD = ".reports.json"
_SIGNATURE = b'<meta name="generator" content="mlgrade">'


class _Page(Struct, frozen=True, array_like=True, gc=False):
    inputs: str
    size: int
    modified: int


class _Record(Struct):
    format: int = FORMAT
    pages: dict[str, _Page] = {}


def digest(*values: object) -> str:
    try:
        data = msgspec.msgpack.encode(values, enc_hook=str)
    except UnicodeEncodeError:  # a lone surrogate in a file's name or a student's output
        data = ascii(values).encode("ascii")
    return sha256(data).hexdigest()[:32]


class Folder:
    """Remembers what each page was made from. Losing that record costs only time."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._pages: dict[str, _Page] = {}
        try:
            record = msgspec.json.decode((root / RECORD).read_bytes(), type=_Record)
        except (OSError, ValueError, msgspec.DecodeError):
            record = _Record()
        self._earlier = record.pages if record.format == FORMAT else {}

    def earlier(self, prefix: str) -> list[str]:
        return [name for name in self._earlier if name.startswith(prefix)]

    def keep(self, names: Collection[str], inputs: str) -> bool:
        """Keep these pages if all were made from these inputs and are untouched since."""
        try:
            pages = {name: self._describe(name, inputs) for name in names}
        except OSError:
            return False
        if current := pages.items() <= self._earlier.items():
            self._pages |= pages
        return current

    def write(self, name: str, inputs: str, text: str) -> None:
        write_text(self._root / name, text)
        self._pages[name] = self._describe(name, inputs)

    def save(self) -> None:
        if self._pages != self._earlier:
            record = msgspec.json.encode(_Record(pages=self._pages))
            write_text(self._root / RECORD, record.decode())

    def _describe(self, name: str, inputs: str) -> _Page:
        status = os.stat(f"{self._root}/{name}")  # noqa: PTH116 (a Path costs more than the call)
        return _Page(inputs, status.st_size, status.st_mtime_ns)


def is_generated(path: Path) -> bool:
    """Whether this is one of our pages, as opposed to a file that someone put there."""
    if path.suffix != ".html" or not path.is_file():
        return False
    with path.open("rb") as file:
        return _SIGNATURE in file.read(256)


def remove_stale(folder: Path, wanted: Collection[str]) -> None:
    if folder.is_dir():
        for path in folder.iterdir():
            if path.name not in wanted and is_generated(path):
                path.unlink()
