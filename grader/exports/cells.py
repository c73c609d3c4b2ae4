"""Delimited text that a spreadsheet can open without running anything."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_HARMLESS = re.compile(r"-|[+-]?\d+(?:[.,]\d+)?")  # Moodle's "none", and a number
# Where `;` separates fields, a spreadsheet starts a new cell there, even inside our quotes.
_INNER_FORMULA = re.compile(r"([;\t\r\n][\s\"]*)(?=[=+\-@])")


def inert(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would take it for a formula."""
    text = _INNER_FORMULA.sub(r"\1'", text.replace("\0", ""))
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def delimited(
    rows: Iterable[Sequence[str]], *, delimiter: str = ",", quote_all: bool = False
) -> str:
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=delimiter, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    )
    writer.writerows([inert(cell) for cell in row] for row in rows)
    return text.getvalue()
