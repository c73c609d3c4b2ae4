"""The variables and limits of sums, integrals and limits, however they are written."""

from dataclasses import replace

from msgspec import Struct, field

from grader.formulas import tree
from grader.formulas.errors import Unreadable
from grader.formulas.notation.vocabulary import Vocabulary
from grader.formulas.tree import (
    DOTS,
    INFERRED,
    INFINITY,
    ONE,
    ZERO,
    Big,
    Integral,
    Logic,
    Neg,
    Node,
    Relation,
    Symbol,
    Table,
    Word,
    Written,
    minus,
    plus,
)

_SUM = "Write `sum(f, (i, 1, n))` or `\\sum_{i=1}^n f`."
_INTEGRAL = "Write `integrate(f, (x, a, b))` or `\\int_a^b f dx`."
_LIMIT = "Write `limit(f, x, a)` or `\\lim_{x \\to a} f`."
# The upper limit in `k ≥ 0`: the end of a vector that `k` indexes, or else infinity.
OPEN_ENDED = Word("onwards")


def _not_understood(at: int, advice: str) -> Unreadable:
    return Unreadable(at, "These limits are not understood.", advice)


class Span(Struct):
    """What stands under and over a sum: each index with its limits, and conditions on them."""

    limits: dict[str, list[Node]] = field(default_factory=dict)
    tests: list[Node] = field(default_factory=list)

    def index(self, name: str) -> list[Node]:
        return self.limits.setdefault(name, [ONE, INFERRED])

    def over(self, kind: str, body: Node, at: int) -> Node:
        for test in self.tests:
            if kind not in ("sum", "prod"):
                raise Unreadable(at, f"`{kind}` takes a range, not a condition.")
            body = tree.Cases((body, test, ZERO if kind == "sum" else ONE), at=at)
        for name, (lower, upper) in reversed(self.limits.items()):
            body = Big((name,), body, kind, lower, upper, at=at)
        return body


def span(under: list[Node], over: Node | None, known: set[str], at: int) -> Span:
    """`known` are the names that have a meaning already, and so are seldom new indices."""
    found, items = Span(), list(under)
    if DOTS in items[1:-1]:  # `i = 1, ..., n`
        items, over = items[:1], items[-1]
    sharing: list[str] = []
    for item in items:
        match item:
            case Symbol(name):
                sharing.append(name)
                found.index(name)
            case tree.Mul(factors) if all(isinstance(factor, Symbol) for factor in factors):
                for name in (name for factor in factors for name in factor.free):
                    found.index(name)
            case Relation() | Logic("and"):
                links = item.args if isinstance(item, Logic) else (item,)
                if not all(isinstance(link, Relation) for link in links):
                    raise _not_understood(at, _SUM)
                name = _bounded(found, [x for x in links if isinstance(x, Relation)], known, at)
                for other in sharing:  # `i, j = 1`
                    found.limits[other] = list(found.limits[name])
                sharing = []
            case _:
                raise _not_understood(at, _SUM)
    if not found.limits:
        raise _not_understood(at, _SUM)
    for limits in found.limits.values():
        if over is not None and limits[1] in (INFERRED, OPEN_ENDED):
            limits[1] = over
    return found


def _bounded(found: Span, links: list[Relation], known: set[str], at: int) -> str:
    """Enter what a chain such as `1 ≤ i < j ≤ n` says, and return its first index."""
    first, last = links[0], links[-1]
    sides = [first.left, *(link.right for link in links)]
    lead = sides[1] if len(sides) > 2 and first.sign in ("<", "<=") else sides[0]
    if len(sides) > 2 and isinstance(sides[0], Symbol) and sides[0].name not in known:
        lead = sides[0]
    if not isinstance(lead, Symbol):
        raise _not_understood(at, _SUM)
    again, limits = lead.name in found.limits, found.index(lead.name)
    match first.sign, first.right:
        case "=", lower if last is first or last.sign == "..":
            limits[:] = lower, (INFERRED if last is first else last.right)
        case "in", Table(items) if DOTS in items[1:-1] and last is first:
            limits[:] = items[0], items[-1]
        case "in", Table((lower, *_, tree.DOTS)):
            limits[:] = lower, INFINITY
        case "in", Relation("..", lower, upper):
            limits[:] = lower, upper
        case "in", Symbol() | tree.Number() as size:  # `i ∈ [n]`
            limits[1] = size
        case ((">=" | ">"), lower) if last is first and not again and lower.free <= known:
            limits[:] = (lower if first.sign == ">=" else plus(lower, ONE)), OPEN_ENDED
        case (("<" | "<=" | ">" | ">=" | "!="), _):
            names = [
                s.name
                for s in sides
                if isinstance(s, Symbol) and (s == lead or s.name not in known)
            ]
            if len(sides) == 3 + 1 and isinstance(sides[2], Symbol):
                names = list(dict.fromkeys([*names, sides[2].name]))
            lower, upper, tests = limits[0], limits[1], list(links)
            if first.left != lead:
                lower = first.left if tests.pop(0).sign == "<=" else plus(first.left, ONE)
            bounds = not (isinstance(last.right, Symbol) and last.right.name in names)
            if tests and bounds and not again and last.sign in ("<", "<="):
                upper = last.right if tests.pop().sign == "<=" else minus(last.right, ONE)
            found.limits |= {name: [lower, upper] for name in names}
            found.tests += tests
        case _:
            raise _not_understood(at, _SUM)
    return lead.name


def integral(name: str, body: Node, under: list[Node], over: Node | None, at: int) -> Node:
    match under, over:
        case [], None:
            ends: tuple[Node, ...] = INFERRED, INFERRED
        case [Symbol(space)], None if space.lower() == name.lower():  # All the values of `x`.
            ends = INFERRED, INFERRED
        case [Relation("in", Symbol(own), region)], None if own == name:
            return integral(name, body, [region], None, at)
        case [Relation(">" | ">=" | "<" | "<=" as sign, Symbol(own), end)], None if own == name:
            ends = (end, INFINITY) if ">" in sign else (Neg(INFINITY), end)
        case [Word("\\reals")], None:
            ends = Neg(INFINITY), INFINITY
        case [Written("+", (Word("\\reals"),))] | [tree.Call("relu", (Word("\\reals"),))], None:
            ends = ZERO, INFINITY
        case [Table((_, _) as ends)], None:
            pass
        case [lower], Node():
            ends = tuple(
                end.right if isinstance(end, Relation) and end.left == Symbol(name) else end
                for end in (lower, over)
            )
        case _:
            raise _not_understood(at, _INTEGRAL)
    return Integral((name,), body, *ends, at=at)


def limit(body: Node, under: list[Node], at: int) -> Node:
    match under:
        case [Relation("->" | "\\downarrow" | "\\uparrow" as arrow, Symbol(name), target)]:
            side = {"\\downarrow": 1, "\\uparrow": -1}.get(arrow, 0)
            negative = isinstance(target, Neg)
            inner = target.parts[0] if negative else target
            if isinstance(inner, Written) and inner.sign in "+-":
                side = 1 if inner.sign == "+" else -1
                target = Neg(inner.args[0]) if negative else inner.args[0]
            return tree.Limit((name,), body, target, side, at=at)
    raise _not_understood(at, _LIMIT)


def are_ends(body: Node, under: list[Node], words: Vocabulary) -> bool:
    """Whether `[f]_a^b` gives the ends of an integral, and not an entry and a power."""
    arrays = any(words.rank(name) for name in body.free)
    return not arrays or isinstance(under[0], Relation)


def evaluated(body: Node, under: list[Node] | None, over: Node | None) -> Node:
    """`[f]_a^b`, `f|_{x=a}^b` and `f|_{x=a}`, as the body, the variable and the ends."""
    if not under or under[1:]:
        raise _not_understood(body.at, "Write `[f]_{x=a}^{b}`.")
    variable: Node = INFERRED
    ends = []
    for end in [*under, *([over] if over else [])]:
        if isinstance(end, Relation) and end.sign == "=":
            variable, end = end.left, end.right
        ends.append(end)
    return tree.written("ends", body, variable, *ends)


def called(name: str, args: list[Node], at: int) -> Node | None:
    """The calls that bind a variable: `sum(f, (i, 1, n))`, `integrate(f, x, a, b)` and so on."""
    match name, args:
        case (("sum" | "prod" | "max" | "min" | "mean"), [Written("for", (body, *loops))]):
            return _comprehension(name, body, loops)
        case "limit", [body, Symbol() as variable, target, *side] if side in (
            [],
            [Word("+")],
            [Word("-")],
        ):
            arrow = "->" if not side else "\\downarrow" if side == [Word("+")] else "\\uparrow"
            return limit(body, [Relation(arrow, variable, target)], at)
        case "limit", [body, *under]:
            return limit(body, under, at)
        case (("sum" | "prod" | "integrate"), [body, *limits]) if limits or name == "integrate":
            if len(limits) == 3 and isinstance(limits[0], Symbol):
                limits = [Table(tuple(limits))]
            for one in limits or [ONE]:
                body = _limited(name, body, one, at)
            return body
    return None


def _limited(kind: str, body: Node, limits: Node, at: int) -> Node:
    match limits:
        case Table((Symbol(name), lower, upper)):
            pass
        case Logic("and", (Relation("=", Symbol(name), lower), Relation("..", _, upper))):
            pass
        case Symbol(name):
            lower, upper = INFERRED if kind == "integrate" else ONE, INFERRED
        case _:
            raise _not_understood(at, _INTEGRAL if kind == "integrate" else _SUM)
    if kind == "integrate":
        return Integral((name,), body, lower, upper, at=at)
    return Big((name,), body, kind, lower, upper, at=at)


def _comprehension(kind: str, body: Node, loops: list[Node]) -> Node:
    """Python's `f for i in range(n)`. Where the range starts at 0, so do the indices in it."""
    for loop in reversed(loops):
        match loop:
            case Relation("in", Symbol(name), tree.Call("range", (_,) | (_, _) as ends)):
                lower, stop = (ZERO, *ends)[-2:]
            case _:
                raise _not_understood(loop.at, _SUM)
        body = _from_one(body, Symbol(name)) if lower == ZERO else body
        if kind == "mean":
            body = tree.Div(body, minus(stop, lower), at=body.at)
        own = "sum" if kind == "mean" else kind
        body = Big((name,), body, own, lower, minus(stop, ONE), at=body.at)
    return body


def _from_one(node: Node, index: Symbol) -> Node:
    node = node.map(lambda part: _from_one(part, index))
    if isinstance(node, tree.Index):
        return replace(node, indices=tuple(plus(i, ONE) if i == index else i for i in node.indices))
    return node
