"""Grammar: sums, products and derivatives, which all bind a variable."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from grader.formulas import brackets
from grader.formulas.cursor import BRACKETS, repeatable
from grader.formulas.errors import Unreadable
from grader.formulas.lexer import Token
from grader.formulas.tree import ONE, SIZE, ZERO, Node, minus, number, operation, symbol

if TYPE_CHECKING:
    from grader.formulas.parser import Parser

_LIMITS = "Write `sum(f, (i, 1, n))` or `\\sum_{i=1}^n f`."
_MAX_ORDER = 3


def _big(kind: str, name: str, body: Node, lower: Node, upper: Node, at: int) -> Node:
    return Node("big", (body, lower, upper), (kind, name), at)


def big_operator(p: Parser, token: Token) -> Node:
    """`\\sum_{i=1}^n f`, `sum_i f`, `\\sum_{i,j} f`, `\\sum_{j \\ne i} f` and their like."""
    upper = p.argument() if p.accept("^") else SIZE
    p.expect("_", _LIMITS)
    if p.kind in BRACKETS:
        names, lower, last, test = p.enclosed(lambda: _range(p))
    else:
        names, lower, last, test = [p.expect("name", _LIMITS).text], ONE, SIZE, None
    if p.accept("="):
        lower = p.primary()
    if p.accept("^"):
        upper = p.primary()
    upper = last if upper == SIZE else upper
    p.bound += names
    try:
        body = p.term()
    finally:
        del p.bound[-len(names) :]
    if test is not None:
        if token.text not in ("sum", "prod"):
            raise Unreadable(token.at, f"`{token.text}` takes a range, not a condition.")
        body = operation("cases", body, test, ZERO if token.text == "sum" else ONE)
    for name in reversed(names):
        body = _big(token.text, name, body, lower, upper, token.at)
    return body


def _range(p: Parser) -> tuple[list[str], Node, Node, Node | None]:
    """What stands under a sum: its indices, their limits and a condition on them."""
    lower, upper, test = ONE, SIZE, None
    if p.kind == "num" and p.peek().kind == "<=":
        lower = p.primary()
        p.take()
    first = p.expect("name", _LIMITS)
    names = [first.text]
    while p.kind == "name" or p.accept(","):
        names.append(p.expect("name", _LIMITS).text)
    if p.accept("in"):
        lower, upper = _interval(p)
    elif p.accept("="):
        lower = p.expression()
        if p.accept("..", "...", ":") or p.accept_all(",", "...", ","):
            upper = p.expression()
        if not p.accept(","):
            return names, lower, upper, None
        if p.peek().kind == "=" and p.token.text not in [*names, *p.bound, *p.words.entries]:
            names.append(p.take().text)  # A second index, as in `i=1, j=1`.
            p.take()
            if p.expression() != lower:
                raise Unreadable(first.at, "These limits are not understood.", _LIMITS)
        else:
            test = p.condition()
    elif p.accept("<="):
        upper = p.expression()
    elif relation := p.accept("!=", "<", ">", ">="):
        other = p.expression()
        test = Node("rel", (symbol(names[-1], first.at), other), relation.kind, first.at)
        if other.op == "sym" and other.value not in [*p.bound, *p.words.entries]:
            names.append(other.value)
            upper = p.expression() if p.accept("<=") else upper
    return names, lower, upper, test


def _interval(p: Parser) -> tuple[Node, Node]:
    """`[n]` and `{1, ..., n}`."""

    def ends() -> tuple[Node, Node]:
        first = p.expression()
        if p.accept("..", "...") or p.accept_all(",", "...", ","):
            return first, p.expression()
        if p.open[-1] != "]":
            raise Unreadable(first.at, "These limits are not understood.", _LIMITS)
        return ONE, first

    if p.kind not in BRACKETS:
        raise Unreadable(p.token.at, "These limits are not understood.", _LIMITS)
    return p.enclosed(ends)


def limited(kind: str, body: Node, limits: list[Node], at: int) -> Node:
    """`sum(f, (i, 1, n), ...)`, `sum(f, i, 1, n)` and `sum(f, i)`."""
    if len(limits) == 3 and limits[0].op == "sym":
        limits = [operation("list", *limits)]
    for limit in limits:
        match limit.args if limit.op == "list" else (limit, ONE, SIZE):
            case (Node(op="sym", value=name), lower, upper):
                body = _big(kind, name, body, lower, upper, at)
            case _:
                raise Unreadable(limit.at, "These limits are not understood.", _LIMITS)
    return body


def comprehension(p: Parser, kind: str, body: Node) -> Node:
    """Python's `f for i in range(n)`. Where the range starts at 0, so do the indices in it."""
    loops = []
    while p.accept("for"):
        name = p.expect("name", _LIMITS).text
        p.expect("in", _LIMITS)
        start = p.expect("range", _LIMITS)
        ends = p.enclosed(lambda: brackets.items(p)) if p.kind == "(" else []
        if len(ends) not in (1, 2):
            raise Unreadable(start.at, "`range` takes one or two numbers.", _LIMITS)
        loops.append((name, ZERO if len(ends) == 1 else ends[0], minus(ends[-1], ONE)))
    if kind == "mean":
        for _, lower, upper in loops:
            body = operation("div", body, repeatable(minus(operation("add", upper, ONE), lower)))
        kind = "sum"
    from_zero = {name for name, lower, _ in loops if lower == ZERO}
    body = _shifted(body, from_zero, 0)
    for name, lower, upper in reversed(loops):
        body = _big(kind, name, body, lower, upper, body.at)
    return body


def _shifted(node: Node, names: set[str], level: int) -> Node:
    if level > 100:  # Too deep to be accepted in any case.
        return node
    args = [_shifted(arg, names, level + 1) for arg in node.args]
    if node.op == "index":
        args[1:] = [operation("add", a, ONE) if a.value in names else a for a in args[1:]]
    return node.having(*args)


def called(name: str, body: Node, variables: list[Node], at: int) -> Node:
    """`diff(f, x)`, `diff(f, x, 2)`, `grad(f, w)`, `hessian(f, w)` and `grad(f)`."""
    if len(variables) == 2 and variables[1] in (ONE, number(2), number(3)):
        variables = variables[:1] * int(variables[1].value)
    if not variables and body.op in ("user", "slope"):
        slope = operation("slope", body)
        return operation("slope", slope) if name == "hessian" else slope
    return _derived(body, (variables or [SIZE]) * (2 if name == "hessian" else 1), at)


def _derived(body: Node, variables: list[Node], at: int) -> Node:
    for variable in variables:
        body = Node("deriv", (body, variable), None, at)
    return body


def derivative(p: Parser) -> Node | None:
    token = p.token
    if token.kind == "\\nabla" or (token.kind == "\\partial" and p.peek().kind == "_"):
        return nabla(p, p.take())
    if token.kind == "\\frac" and _is_d(p.peek(2 if p.peek().kind == "{" else 1)):
        found = p.attempt(lambda: _fraction(p))
    elif _is_d(token):
        found = p.attempt(lambda: _slashed(p))
    else:
        return None
    if found is None:
        return None
    body, variables = found
    return _derived(body or _operand(p), variables, token.at)


def nabla(p: Parser, token: Token) -> Node:
    order = _order(p)
    variables = p.subscripts(1) if p.accept("_") else []
    order = max(order, _order(p))
    if variables:
        return _derived(_operand(p), variables * order, token.at)
    name = "hessian" if order == 2 else "grad"
    return called(name, p.argument() if p.kind == "name" else _operand(p), [], token.at)


def _operand(p: Parser) -> Node:
    """A derivative covers the product after it, unless a bracket shows where it ends."""
    if p.kind not in BRACKETS:
        return p.term()
    with p.deeper():
        first = p.primary()
    if p.kind in ("(", "/", "^", "**", "'", "attribute", "_"):
        return p.term(p.with_postfixes(first))
    return first


def _is_d(token: Token) -> bool:
    return token.kind == "\\partial" or (token.kind == "name" and token.text == "d")


def _order(p: Parser) -> int:
    for order in range(2, _MAX_ORDER + 1):
        if p.accept_all("^", str(order)) or p.accept_all("^", "{", str(order), "}"):
            return order
    return 1


def _above(p: Parser) -> tuple[Node | None, int]:
    p.take()
    order = _order(p)
    factors = []
    while p.starts_factor():
        factors.append(p.factor())
    if len(factors) > 1:
        return operation("mul", *factors), order
    return (factors[0] if factors else None), order


def _below(p: Parser, order: int) -> list[Node]:
    variables: list[Node] = []
    while len(variables) < order and _is_d(p.token):
        plain = p.take().kind == "name" and "d" in p.words.entries
        name = p.expect("name")
        if plain and p.words.can_index(name.text):
            return []  # With `d` declared, `d n / d k` is a quotient.
        variable = symbol(name.text, name.at)
        rank = p.words.rank(name.text)
        if p.accept("_"):
            variable = operation("index", variable, *p.subscripts(rank))
        elif rank and p.kind == "[" and not p.token.spaced and p.peek(2).kind in ("]", ","):
            variable = brackets.indexed(p, variable)
        variables += [variable] * _order(p)
    return variables if len(variables) == order else []


def _fraction(p: Parser) -> tuple[Node | None, list[Node]] | None:
    p.take()
    if p.kind == "{":
        body, order = p.enclosed(lambda: _above(p))
    else:
        p.take()
        body, order = None, 1
    variables = p.enclosed(lambda: _below(p, order)) if p.kind == "{" else []
    return (body, variables) if variables else None


def _slashed(p: Parser) -> tuple[Node | None, list[Node]] | None:
    rest = p.tokens[p.place :]
    if not any(a.kind == "/" and _is_d(b) for a, b in pairwise(rest)):
        return None
    body, order = _above(p)
    p.expect("/")
    variables = _below(p, order)
    return (body, variables) if variables else None
