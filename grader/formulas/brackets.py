"""Grammar: everything that has an opening and a closing sign."""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING

from grader.formulas.cursor import BRACKETS
from grader.formulas.errors import Unreadable
from grader.formulas.tree import ALL, Node, call, operation

if TYPE_CHECKING:
    from grader.formulas.parser import Parser

CONDITIONS = ("rel", "and", "or")
FROBENIUS = Node("const", (), "fro")
_MATRICES = ("matrix", "pmatrix", "bmatrix", "Bmatrix", "smallmatrix", "array", "vmatrix")


def bracketed(p: Parser) -> Node:
    token = p.token
    match token.kind:
        case "begin":
            return _environment(p)
        case "|":
            double = p.peek().kind == "|" and not p.peek().spaced
            if double and (inside := p.attempt(lambda: _double_bars(p))):
                return _norm(p, inside, token.at)
            return Node("bars", (p.enclosed(p.expression),), None, token.at)
        case "\\lvert":
            return Node("bars", (p.enclosed(p.expression),), None, token.at)
        case "\\|" | "\\lVert":
            return _norm(p, p.enclosed(p.expression), token.at)
        case "\\lfloor" | "\\lceil":
            return call(token.kind[2:], p.enclosed(p.expression), at=token.at)
        case "\\langle":
            pair = p.enclosed(lambda: items(p))
            if len(pair) != 2:
                raise Unreadable(token.at, "An inner product has two parts.", "Write `⟨a, b⟩`.")
            return call("inner", *pair, at=token.at)
    return p.enclosed(lambda: _contents(p, token.at))


def items(p: Parser) -> list[Node]:
    found = [p.condition()]
    while p.accept(",") and p.kind != p.open[-1]:
        found.append(p.condition())
    return found


def _contents(p: Parser, at: int) -> Node:
    if (
        p.open[-1] == "]"
        and _spaced_rows(p)
        and (matrix := p.attempt(lambda: _spaced_matrix(p, at)))
    ):
        return matrix
    first = items(p)
    if sign := p.accept("\\choose", "\\over"):
        both = (*first, p.expression())
        if len(both) == 2:
            return call("binomial", *both) if sign.kind == "\\choose" else operation("div", *both)
        raise Unreadable(sign.at, f"`{sign.text}` needs one term on each side.")
    if p.kind == ";":
        rows = [first]
        while p.accept(";"):
            rows.append(items(p))
        return _matrix(rows, at)
    if len(first) > 1 and p.open[-1] == "}":
        raise Unreadable(at, "A list does not belong in braces.", "Write a vector as `[1, 2]`.")
    one_row = p.open[-1] == "]" and first[0].op == "list" and p.tokens[p.place - 1].kind == "]"
    return Node("list", tuple(first), p.open[-1], at) if len(first) > 1 or one_row else first[0]


def _spaced_rows(p: Parser) -> bool:
    """Whether these square brackets hold rows with no commas: `[a b; c d]`."""
    inside = list(takewhile(lambda t: t.kind != "]", p.tokens[p.place :]))
    kinds = {token.kind for token in inside}
    return ";" in kinds and not kinds & {",", "["}


def _spaced_matrix(p: Parser, at: int) -> Node | None:
    rows: list[list[Node]] = [[]]
    outer, p.in_row = p.in_row, len(p.open)
    try:
        while p.kind not in ("]", "stop"):
            rows[-1].append(p.expression())
            if p.accept(";"):
                rows.append([])
    finally:
        p.in_row = outer
    # In `[2 a; b]` and `[2 a; 3 b]` the spaces are products.
    products = all(len(row) == 2 and row[0].op == "num" != row[1].op for row in rows)
    return _matrix(rows, at) if len(set(map(len, rows))) == 1 and rows[0] and not products else None


def _matrix(rows: list[list[Node]], at: int) -> Node:
    return Node("list", tuple(Node("list", tuple(row), None, at) for row in rows), None, at)


def test(p: Parser) -> Node | None:
    """A condition in brackets, if that is what comes next."""
    inside = p.enclosed(p.condition)
    return inside if inside.op in CONDITIONS else None


def _double_bars(p: Parser) -> Node:
    def inner() -> Node:
        return p.enclosed(p.expression)

    return p.enclosed(inner)


def _norm(p: Parser, inside: Node, at: int) -> Node:
    power = None
    if p.kind == "^":  # The power may come before the subscript.
        power = p.attempt(lambda: _power_then_subscript(p))
    order = []
    if p.kind == "const" and p.token.text == "inf" and not p.token.spaced:
        order = [p.primary()]
    elif p.accept("_"):
        fro = any(p.accept_all(*name) for name in ("F", "{F}", "{fro}", ("{", "fro", "}")))
        order = [FROBENIUS] if fro else p.subscripts(1)
    norm = call("norm", inside, *order, at=at)
    return operation("pow", norm, power) if power else norm


def _power_then_subscript(p: Parser) -> Node | None:
    p.take()
    power = p.argument() if p.kind in BRACKETS else p.primary()
    return power if p.kind == "_" else None


def indices(p: Parser) -> list[Node]:
    found: list[Node] = []
    while not found or p.accept(",") or (found == [ALL] and p.kind == "name"):
        if p.kind == "name" and p.peek().kind in ("\\cdot", "*") and p.peek(2).kind == "}":
            return [*found, p.primary(), p.index()]  # The row `X_{i·}`.
        found.append(Node("None") if p.accept("None") else p.index())
    return found


def indexed(p: Parser, array: Node) -> Node:
    at = p.token.at
    found = p.enclosed(lambda: indices(p))
    match [index.op for index in found]:
        case ["all", "None"]:
            return operation("column", array)
        case ["None", "all"] | ["None"]:
            return operation("row", array)
        case ops if "None" in ops:
            raise Unreadable(at, "This new axis is not understood.", "Write `x[:, None]`.")
    if array.op == "index" and len(array.args) == 2 and array.args[1] != ALL:
        return array.having(*array.args, *found)
    return operation("index", array, *found)


def _environment(p: Parser) -> Node:
    begin = p.take()
    cases = begin.text in ("cases", "dcases")
    if not cases and begin.text not in _MATRICES:
        advice = "Use `bmatrix`, `pmatrix` or `cases`."
        raise Unreadable(begin.at, f"The environment `{begin.text}` is not known.", advice)
    p.open.append("end")
    rows = []
    while p.kind not in ("end", "stop"):
        rows.append(_case(p) if cases else _row(p))
        if not p.accept("\\newline"):
            break
    if p.kind == "stop":
        raise Unreadable(begin.at, "This is never closed.", f"Add `\\end{{{begin.text}}}`.")
    if not rows or not p.accept("end"):
        raise p.unexpected()
    p.open.pop()
    if cases:
        if any(len(row) == 1 for row in rows[:-1]):
            raise Unreadable(begin.at, "`otherwise` must be the last case.")
        return Node("cases", tuple(part for row in rows for part in row), None, begin.at)
    matrix = _matrix(rows, begin.at)
    return call("det", matrix, at=begin.at) if begin.text == "vmatrix" else matrix


def _row(p: Parser) -> list[Node]:
    row = [p.expression()]
    while p.accept("&"):
        row.append(p.expression())
    return row


def _case(p: Parser) -> list[Node]:
    row = [p.expression()]
    while p.accept(",", "&", "if", "for"):
        pass
    if not p.accept("else"):
        row.append(p.condition())
    p.accept(",", ";")
    return row
