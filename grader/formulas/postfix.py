"""Grammar: what follows a term and belongs to it, such as powers, indices and transposes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from grader.formulas import brackets, calls
from grader.formulas.cursor import BRACKETS, CLOSERS, STARTS, TooComplex
from grader.formulas.errors import Unreadable
from grader.formulas.lexer import Token
from grader.formulas.tree import MAX_NESTING, ONE, SIZE, Node, call, number, operation, symbol, walk

if TYPE_CHECKING:
    from grader.formulas.parser import Parser

_TRANSPOSES = [("\\top",), ("'",), ("T",), ("t",)]


def attached(p: Parser, node: Node) -> Node:
    for _ in range(MAX_NESTING):
        token = p.token
        if token.kind in ("^", "**"):
            p.take()
            node = _raised(p, node, token)
        elif p.accept("'"):
            if node.value not in (1, 11) and not any(_may_be_array(p, part) for part in walk(node)):
                message = "A prime means a transpose, but this is a number."
                raise Unreadable(token.at, message, "Write a derivative as `diff(f, x)`.")
            node = operation("T", node)
        elif p.accept("\\top"):
            node = operation("T", node)
        elif p.accept("!"):
            double = not p.token.spaced and p.accept("!")
            node = call("factorial2" if double else "factorial", node, at=node.at)
        elif p.accept("\\degree"):
            node = operation("mul", node, operation("div", Node("const", (), "pi"), number(180)))
        elif p.accept(".^"):
            node = operation("epow", node, raised_to(p))
        elif p.accept("%"):
            if p.starts_factor():
                raise Unreadable(token.at, "`%` means per cent here.", "Write `mod(a, b)`.")
            node = operation("div", node, number(100))
        elif p.accept("_"):
            node = subscripted(p, node, token)
        elif token.kind == "attribute":
            node = calls.method(p, node)
        elif token.kind == "[" and not token.spaced and _indexable(p, node):
            node = brackets.indexed(p, node)
        else:
            return node
    raise TooComplex(p.token.at)


def _may_be_array(p: Parser, node: Node) -> bool:
    if node.op == "sym":
        return p.words.rank(node.value) != 0
    return node.op in ("list", "eye", "ones", "zeros", "basis", "user")


def _indexable(p: Parser, node: Node) -> bool:
    if node.op == "sym":
        return p.words.rank(node.value) != 0
    if node.op == "index":
        return p.tokens[p.place - 1].kind == "]" and p.words.rank(node.args[0].value) == 2
    # After a bracket, `[i]` is an index and `[1 - p]` is a factor.
    inside = p.peek()
    short = p.peek(2).kind in ("]", ",") and p.words.can_index(inside.text)
    closed = p.tokens[p.place - 1].kind in (")", "attribute")
    return closed and (short or inside.kind in (":", "None"))


def _raised(p: Parser, base: Node, caret: Token) -> Node:
    if base.op == "sym" and p.words.rank(base.value) and (index := sample_number(p)):
        return operation("sample", operation("index", base, index))
    for signs in _TRANSPOSES:
        if signs[0] in p.words.entries or signs[0] in p.bound:
            continue
        for opener, closer in ((), ()), (("{",), ("}",)), (("(",), (")",)):
            if signs != ("t",) or p.words.rank(base.value) or base.op != "sym":
                if p.accept_all(*opener, *signs, *closer):
                    return operation("T", base)
                if p.accept_all(*opener, "-", *signs, *closer):
                    return operation("T", call("inv", base, at=base.at))
    if p.accept_all("{", "\\dagger", "}") or p.accept_all("\\dagger"):
        return call("pinv", base, at=base.at)
    signed = p.peek().kind in STARTS and not p.peek().spaced
    signed = signed and (
        p.peek().kind == "num" or not any(_may_be_array(p, part) for part in walk(base))
    )
    if p.accept_all("{", "+", "}") or (not signed and p.accept_all("+")):
        return operation("plus", base)
    if p.accept_all("{", "-", "1", "T", "}"):
        return operation("T", call("inv", base, at=base.at))
    if p.kind == "{" and p.peek().text == "T" and p.accept_all("{", "T", "-", "1", "}"):
        return call("inv", operation("T", base), at=base.at)
    if p.kind == "{" and p.peek().kind == "\\odot":  # The entrywise power `x^{⊙2}`.
        return operation("epow", base, p.enclosed(lambda: p.take() and p.expression()))
    exponent = raised_to(p)
    last = p.tokens[p.place - 1]
    if base.op == "const" and base.value == "e" and last.kind not in CLOSERS.values():
        negative = exponent.op == "neg"
        tight = p.kind == "name" and not p.token.spaced
        if tight and (negative or last.kind == "num"):
            advice = "Add brackets: `e^(2 x)` or `(e^2) x`."
            raise Unreadable(caret.at, "It is ambiguous where this exponent ends.", advice)
    return operation("pow" if caret.kind == "^" else "power", base, exponent)


def sample_number(p: Parser) -> Node | None:
    """The index in `y^{(i)}`, after the caret."""
    name = p.peek(2)
    found = name.text in p.bound and p.accept_all("{", "(", name.text, ")", "}")
    return symbol(name.text, name.at) if found else None


def raised_to(p: Parser) -> Node:
    with p.deeper():
        negative = p._signs()
        braced = p.kind == "{"
        node = p.primary()
        if p.kind in ("_", "[") and node.op == "sym" and p.words.rank(node.value):
            mark = p.accept("_")
            node = subscripted(p, node, mark) if mark else brackets.indexed(p, node)
        transposed = p.peek().kind == "\\top" or p.peek().text == "T"
        if not braced and not transposed and (caret := p.accept("^", "**")):
            node = _raised(p, node, caret)
        return operation("neg", node) if negative else node


def subscripts(p: Parser, rank: int | None = None) -> list[Node]:
    """The indices after an underscore. Unless there is only one, `ij` and `12` are two."""
    if p.kind not in ("{", "("):
        return [p.primary()]
    start = p.place
    items = p.enclosed(lambda: brackets.indices(p))
    if rank == 1 or len(items) > 1:
        return items
    inside = p.tokens[start + 1 : p.place - 1]
    if items[0].op == "mul" and len(inside) == 2:
        return list(items[0].args)
    if len(inside) == 1 and len(inside[0].text) == 2 and inside[0].text.isdigit():
        return [number(digit, inside[0].at) for digit in inside[0].text]
    return items


def subscripted(p: Parser, node: Node, mark: Token) -> Node:
    if p.accept_all("+") or p.accept_all("{", "+", "}"):
        return call("relu", node, at=node.at)
    # `x^2_i` is `x_i^2`, but `A^T_ij` and `A^-1_ij` are entries of the transpose and inverse.
    if node.op in ("pow", "T") and node.args[0].op == "sym":
        inverse = node.args[1:] == (operation("neg", ONE),)
        if p.words.rank(node.args[0].value) == 2 and (inverse or node.op == "T"):
            place, pair = p.place, subscripts(p, 2)
            if len(pair) == 2:
                return operation("index", node, *pair)
            p.place = place
        return node.having(subscripted(p, node.args[0], mark), *node.args[1:])
    name = node.value if node.op == "sym" else None
    rank = p.words.rank(name or "")
    for accent in ("bar", "hat", "tilde"):
        if p.accept_all("{", accent, "}") or p.accept_all("{", *accent, "}"):
            if accent == "bar" and rank == 1:
                return call("mean", node, at=node.at)
            advice = "Use the symbols that the question names."
            raise Unreadable(node.at, f"`{name or ''}_{accent}` is not a symbol here.", advice)
    if node == ONE:
        return ones(p, node.at, subscripted=True)
    items = subscripts(p, rank)
    if name == "delta" and not rank and len(items) == 2:
        return call("kronecker", *items, at=node.at)
    if node.op == "eye" and len(items) == 1 and items[0].op == "mul":
        sides = items[0].args  # `I_{n × n}`
        items = list(sides) if len(sides) == 2 and sides[0] == sides[1] else items
    if node.op == "eye" and len(items) == 1:
        return node.having(items[0])
    if node.op == "eye" and len(items) == 2 and items[0] == items[1]:
        return node.having(items[0])
    if node.op == "const" and node.value == "e" and len(items) == 1:
        return Node("basis", (SIZE, items[0]), None, node.at)
    if rank == 0:
        advice = "Use the symbols that the question names."
        raise Unreadable(mark.at, f"`{name}` is a number, so it has no such subscript.", advice)
    return operation("index", node, *items)


def ones(p: Parser, at: int, subscripted: bool, font: str | None = None) -> Node:
    """A bold 1 is a vector of ones, or an indicator if a condition goes with it."""
    inside = SIZE
    if subscripted:
        inside = p.enclosed(p.condition) if p.kind in BRACKETS else p.primary()
    elif p.kind in BRACKETS:
        inside = p.attempt(lambda: brackets.test(p)) or SIZE
    if inside.op == "num" and not p.tokens[p.place - 2].text.strip("0"):
        raise Unreadable(at, "This number is not understood.", "Write its digits together.")
    if inside.op in brackets.CONDITIONS:
        return inside
    return Node("ones", (inside,), font, at)
