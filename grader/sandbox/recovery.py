"""Splits a file into top-level statements, so that a syntax error costs only the one it is in.

Python's own parser decides what is valid, and statements are told apart by the left margin. A
recovering parser would follow an unclosed bracket or quote into the functions after it.
"""

import ast
import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

_MAX_ERRORS = 100
_STARTS = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINES = re.compile(r"(?m)^[ \t]*(?:async[ \t]+)?(?:def|class)[ \t]+(\w+)")
_ASSIGNS = re.compile(r"(\w+)\s*(?::[^=\n]+)?=")
_BODY_ONLY = re.compile(r"(return|yield|raise NotImplementedError)\b")


@dataclass(frozen=True)
class Broken:
    """Lines that do not compile."""

    lineno: int
    error_line: int
    reason: str
    function: str | None
    # Everything that these lines seem meant to define.
    names: tuple[str, ...]


Statement = ast.stmt | Broken


def statements(source: str) -> list[Statement]:
    whole = _parse(source)
    return list(whole) if isinstance(whole, list) else _recover(source.split("\n"))


def broken(lines: list[str], start: int, end: int, error: SyntaxError) -> Broken:
    text = "\n".join(lines[start:end])
    names = _DEFINES.findall(text)
    is_definition = names and (text.startswith("@") or _DEFINES.match(text))
    if assigned := _ASSIGNS.match(text):
        names.append(assigned[1])
    # Python notices an empty body only when the next statement, or the end of the file, comes.
    line = min(error.lineno or start + 1, start + text.rstrip().count("\n") + 1)
    return Broken(start + 1, line, error.msg, names[0] if is_definition else None, tuple(names))


def _parse(source: str) -> list[ast.stmt] | SyntaxError:
    try:
        return ast.parse(source).body
    except SyntaxError as error:
        return error
    except (RecursionError, MemoryError, ValueError):
        return SyntaxError("too long or too deeply nested for Python to read")


def _parse_lines(lines: list[str], start: int, end: int) -> list[ast.stmt] | SyntaxError:
    return _parse("\n" * start + "\n".join(lines[start:end]) + "\n")


def _boundaries(lines: list[str]) -> list[int]:
    """The lines on which a top-level statement may start, and the end of the file."""
    found = [0]
    decorated = False
    for index, line in enumerate(lines):
        if _STARTS.match(line):
            if index and not decorated and not _BODY_ONLY.match(line):
                found.append(index)
            decorated = line.startswith("@")
    return [*found, len(lines)]


def _recover(lines: list[str]) -> list[Statement]:
    boundaries = _boundaries(lines)
    found: list[Statement] = []
    start = 0
    for _ in range(_MAX_ERRORS):
        # Cut back to the longest run of statements that parses. The next one is at fault.
        end, error = len(lines), None
        while isinstance(parsed := _parse_lines(lines, start, end), SyntaxError):
            error = parsed
            line = min((error.lineno or end) - 1, end - 1)
            if _is_stray_definition(lines, line, error):
                boundaries.insert(bisect_left(boundaries, line), line)
            end = max(start, boundaries[bisect_right(boundaries, max(line, 0)) - 1])
        found += parsed
        if error is None:
            break
        start = boundaries[bisect_right(boundaries, end)]
        alone = _parse_lines(lines, end, start)
        if isinstance(alone, SyntaxError) and not end < (error.lineno or 0) <= start:
            error = alone
        if error.msg == "unexpected indent" and found and _seems_unfinished(found[-1]):
            # A line of the body slipped to the margin, so what parsed is not the whole function.
            end = found.pop().lineno - 1
        found.append(broken(lines, end, start, error))
        if start == len(lines):
            break
    return found


def _seems_unfinished(statement: Statement) -> bool:
    if not isinstance(statement, ast.FunctionDef):
        return False
    return not isinstance(statement.body[-1], ast.Return | ast.Raise)


def _is_stray_definition(lines: list[str], line: int, error: SyntaxError) -> bool:
    """A `def` a space or two off the margin is not part of the function above it."""
    return error.msg.startswith("unindent") and bool(re.match(r" {1,3}def ", lines[line]))
