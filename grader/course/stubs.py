"""Turns a marked reference into the students' stub."""

import ast
import io
import re
import textwrap
import tokenize
from difflib import SequenceMatcher
from pathlib import Path

from msgspec import Struct

from grader.errors import InputError

BEGIN, END, GIVEN = "# BEGIN SOLUTION", "# END SOLUTION", "# GIVEN"
_WIDTH = 100

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Region(Struct, frozen=True):
    """Lines that students do not get, markers included."""

    first: int
    last: int
    indent: int
    todo: str

    def holds(self, line: int) -> bool:
        return self.first <= line <= self.last


def parse(source: str, path: Path) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError as error:
        message = f"this is not valid Python ({error.msg}). Correct it there."
        raise InputError(message, path, error.lineno) from error


def make_stub(source: str, path: Path) -> str:
    """The reference with each region replaced by a TODO, or dropped if it is outside a function."""
    regions = solution_regions(source, path)
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    lines = source.split("\n")
    for region in reversed(regions):
        inside = any(
            node.lineno < region.first <= (node.end_lineno or 0) and region.indent > node.col_offset
            for node in functions
        )
        lines[region.first - 1 : region.last] = _todo(region) if inside else []
    stub = "\n".join(line for line in lines if line.strip() != GIVEN)
    stub = re.sub(r"\n{4,}", "\n\n\n", stub).rstrip("\n") + "\n"
    try:
        ast.parse(stub)
    except SyntaxError as error:
        message = "a marked region cuts a statement in two. Put the markers round whole statements."
        raise InputError(message, path, regions[0].first) from error
    return stub


def unfinished(source: str, path: Path) -> list[str]:
    """The functions and classes that the stub leaves to the student."""
    return [
        node.name
        for node in ast.parse(make_stub(source, path)).body
        if isinstance(node, Definition)
        and "raise NotImplementedError" in ast.unparse(node)
        and not node.name.startswith("_")
    ]


def solution_regions(source: str, path: Path) -> list[Region]:
    """The marked regions. Raises where a marker is misspelt, unpaired or forgotten."""
    tree = parse(source, path)
    regions: list[Region] = []
    given: set[int] = set()
    opening: tokenize.TokenInfo | None = None
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type != tokenize.COMMENT or (marker := _marker(token, path)) is None:
            continue
        line = token.start[0]
        if marker == GIVEN:
            given.add(line)
        elif marker == BEGIN and opening:
            message = f"the region from line {opening.start[0]} is still open. Add `{END}` above."
            raise InputError(message, path, line)
        elif marker == BEGIN:
            opening = token
        elif opening:
            todo = opening.string.removeprefix(BEGIN).lstrip(":").strip()
            regions.append(Region(opening.start[0], line, opening.start[1], todo))
            opening = None
        else:
            raise InputError(f"no region is open. Add `{BEGIN}` where it starts.", path, line)
    if opening:
        raise InputError(f"this region never ends. Add `{END}` after it.", path, opening.start[0])
    for node in tree.body:
        _require_markers(node, regions, given, path)
    if not regions:
        raise InputError(f"nothing is marked. Wrap the answers in `{BEGIN}` and `{END}`.", path, 1)
    return regions


def _marker(token: tokenize.TokenInfo, path: Path) -> str | None:
    head = token.string.split(":")[0].rstrip()
    if head in (BEGIN, END) or token.string.rstrip() == GIVEN:
        if token.line[: token.start[1]].strip():
            raise InputError(f"put `{head}` on a line of its own.", path, token.start[0])
        return head
    words = " ".join(re.findall(r"[A-Z]+", head.upper()))
    likeness = {m: SequenceMatcher(None, words, m[2:]).ratio() for m in (BEGIN, END)}
    nearest = max(likeness, key=likeness.__getitem__)
    if likeness[nearest] >= 0.86 or re.match(r"#+\s*(BEGIN|END|START)\W*SOL", head):
        message = f"`{head}` looks like a misspelt marker. Write `{nearest}`, or reword it."
        raise InputError(message, path, token.start[0])
    return None


def _require_markers(node: ast.stmt, regions: list[Region], given: set[int], path: Path) -> None:
    """A forgotten marker would hand out the answer, so unmarked code must say that it is given."""
    if not isinstance(node, Definition) or any(region.holds(node.lineno) for region in regions):
        return
    if min(part.lineno for part in (node, *node.decorator_list)) - 1 in given:
        return
    if isinstance(node, ast.ClassDef):
        for member in node.body:
            _require_markers(member, regions, given, path)
    elif not any(region.holds(node.body[-1].end_lineno or 0) for region in regions):
        message = (
            f"students would get the end of `{node.name}` as it stands. Wrap its body in `{BEGIN}`"
            f" and `{END}`, or write `{GIVEN}` on the line above it if they are meant to."
        )
        raise InputError(message, path, node.lineno)


def _todo(region: Region) -> list[str]:
    indent = " " * region.indent
    comment = textwrap.wrap(
        f"TODO: {region.todo or 'write this as the docstring says.'}",
        _WIDTH,
        initial_indent=f"{indent}# ",
        subsequent_indent=f"{indent}# ",
    )
    return [*comment, f"{indent}raise NotImplementedError"]
