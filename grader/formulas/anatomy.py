"""A formula taken apart, with the value of each part at a few fixed points."""

import math
from functools import lru_cache
from typing import Literal

from flint import arb
from msgspec import Struct

from grader.formulas import notation, tree
from grader.formulas.formula import Formula, Resolved
from grader.formulas.meaning import Scope
from grader.formulas.tree import Node
from grader.formulas.values import BITS, MAX_WORK, Meter, Style, Values, entries, points, run

SubtermKind = Literal["sum", "product", "symbol", "defined", "number", "derivative", "other"]
_POINTS = 5
_MOST_PARTS = 600
# Where the variable of an integral or a limit is held.
_INNER = arb(0.4375)


class Subterm(Struct, frozen=True):
    kind: SubtermKind
    values: tuple[float, ...]  # its first entry at each point, or nan
    parts: tuple["Subterm", ...]
    node: Node

    @property
    def plain(self) -> str:
        return notation.plain(self.node)


def anatomy(formula: Formula) -> Subterm:
    """The formula's parts. A defined name or function has its definition as its one part."""
    formula = formula.choices[0]
    if not isinstance(formula.program, Resolved):
        return Subterm("other", (math.nan,) * _POINTS, (), formula.tree)
    return _anatomy(formula.tree, formula.scope)


def _kind(node: Node) -> SubtermKind:
    match node:
        case tree.Add():
            return "sum"
        case tree.Number() | tree.Constant():
            return "number"
        case tree.Mul() | tree.Div() | tree.Neg() | tree.Call("multiply") | tree.Written("@"):
            return "product"
    return "derivative" if tree.is_derivative(node) else "other"


def _first_entry(node: Node, scope: Scope, values: Values) -> float:
    if not node.free <= scope.names | set(values):
        return math.nan
    value = run(node, scope, values, meter=Meter(2 * MAX_WORK)).value
    if value is None:
        return math.nan
    return 0.0 if 0 in entries(value)[0] else float(entries(value)[0])


def _applied_body(node: Node) -> Node | None:
    """For a call of a defined function, its definition with the arguments put in."""
    match node:
        case tree.Shown(written=tree.Apply(), computed=tree.Let() as call):
            if any(isinstance(x, tree.Derivative) for x in tree.walk(call.body, computed=True)):
                return None  # it may be taken in a parameter, which must then stay a symbol
            return tree.substituted(call.body, dict(zip(call.names, call.values, strict=True)))
    return None


@lru_cache(maxsize=1024)
def _anatomy(root: Node, scope: Scope) -> Subterm:
    mild = [point.at(BITS) for point in points(scope, 24) if point.style is Style.MILD]
    mild.sort(key=lambda values: any(values[size] == 1 for size in scope.sizes))
    left = [_MOST_PARTS]

    def part(whole: Node, at: list[Values]) -> Subterm:
        base = node = tree.shown(whole)
        left[0] -= 1
        numbers = tuple(_first_entry(whole, scope, values) for values in at)
        while isinstance(base, tree.Index | tree.Transpose):
            base = tree.shown(base.parts[0])
        if left[0] < 0:
            return Subterm("other", numbers, (), whole)
        if isinstance(base, tree.Symbol):
            meaning = scope.definitions.get(base.name)
            if isinstance(meaning, tree.Build):
                at = [values | dict.fromkeys(meaning.names, arb(1)) for values in at]
                meaning = meaning.body
            inside = (part(meaning, at),) if meaning else ()
            return Subterm("defined" if meaning else "symbol", numbers, inside, whole)
        if body := _applied_body(whole):
            return Subterm("defined", numbers, (part(body, at),), whole)
        below = node.parts
        if isinstance(node, tree.Binder | tree.Derivative) or getattr(node, "sign", "") == "ends":
            below = below[:1]
        elif isinstance(node, tree.Moment):
            below = node.args
        elif getattr(node, "sign", "") == "slope":
            below = ()
        new = {name for one in below for name in one.free} - whole.free
        held = arb(1) if isinstance(node, tree.Big) else _INNER
        new = {name for name in new if isinstance(node, tree.Binder) or name not in scope.names}
        at = [values | dict.fromkeys(new, held) for values in at]
        parts = (part(one, at) for one in below if not isinstance(one, tree.Word | tree.Inferred))
        return Subterm(_kind(node), numbers, tuple(parts), whole)

    return part(root, mild[:_POINTS])
