"""Failures that the command line reports as one message, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class InputError(Exception):
    """A wrong call or unusable input: exit status 2. The message names the cause and the fix."""

    def __init__(self, message: str, path: Path | str | None = None, line: int | None = None):
        place = f"{path}:{line}" if line else path
        super().__init__(f"{place}: {message}" if path else message)


class GraderError(Exception):
    """The grader itself failed, through no fault of the input: exit status 3."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that suggests the nearest known word, with a leading space, or nothing."""
    close = get_close_matches(word, list(known), n=1)
    return f" Did you mean `{close[0]}`?" if close else ""
