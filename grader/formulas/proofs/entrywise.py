"""A tree as sympy's expression for one of its entries. Raises NotImplementedError if it cannot."""

import math
from collections.abc import Callable

import sympy
from msgspec import Struct

from grader.formulas import tree
from grader.formulas.meaning import Scope, settled
from grader.formulas.notation import structure
from grader.formulas.proofs import linearity
from grader.formulas.proofs.scalars import FUNCTIONS, Expr, Shares, constant, facts, indicator
from grader.formulas.tree import Node

_SYMMETRIC = ("symmetric", "spd", "psd")


class Grid(Struct, frozen=True):
    """A number or an array: its sizes, which are None where it lacks an axis, and its entries."""

    rows: Expr
    cols: Expr
    entry: Callable[[Expr, Expr], Expr]

    @property
    def value(self) -> Expr:
        return self.entry(1, 1)

    @property
    def length(self) -> Expr:
        return self.cols if self.rows is None else self.rows

    def along(self, k: Expr) -> Expr:
        return self.entry(k, k)

    @property
    def turned(self) -> "Grid":
        return Grid(self.cols, self.rows, lambda i, j: self.entry(j, i))


def _number(value: Expr) -> Grid:
    return Grid(None, None, lambda i, j: value)


def _each(function: Callable[..., Expr], *grids: Grid) -> Grid:
    rows, cols = (
        next((s for s in sizes if s is not None), None)
        for sizes in zip(*((g.rows, g.cols) for g in grids), strict=True)
    )
    return Grid(rows, cols, lambda i, j: function(*(grid.entry(i, j) for grid in grids)))


def _over(size: Expr, term: Callable[[Expr], Expr]) -> Expr:
    if size is None or size.is_Integer:
        return sympy.Add(*(term(sympy.Integer(k + 1)) for k in range(size or 1)))
    k = sympy.Dummy("k", integer=True, positive=True)
    return sympy.Sum(term(k), (k, 1, size))


def _total(grid: Grid) -> Expr:
    return _over(grid.rows, lambda i: _over(grid.cols, lambda j: grid.entry(i, j)))


def _times(a: Grid, b: Grid) -> Grid:
    if a.length is None or b.length is None:
        return _each(lambda x, y: x * y, a, b)
    return Grid(a.rows, b.cols, lambda i, j: _over(a.cols, lambda k: a.entry(i, k) * b.entry(k, j)))


class Translator:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.means = linearity.Means(scope, lambda node: self.grid(node, {}).entry)

    def _symbol(self, name: str, bound: dict[str, Grid]) -> Grid:
        scope = self.scope
        if name in bound or name in scope.definitions:
            return bound[name] if name in bound else self.grid(scope.definitions[name], bound)
        kind = scope.kinds[name]
        if not kind.rank:
            return _number(sympy.Symbol(name, **facts(kind.domain)))
        base = sympy.IndexedBase(name, **facts(kind.domain))
        rows, cols = (
            self.grid(s, {}).value if isinstance(s, Node) else None for s in scope.shapes[name][:2]
        )
        if kind.structure in ("simplex", "stochastic"):
            base = Shares(name, [s for s in (rows, cols) if s is not None], positive=True)
        if kind.rank == 1:
            return Grid(rows, cols, lambda i, j: base[j if rows is None else i])
        if kind.structure in _SYMMETRIC:
            return Grid(rows, cols, lambda i, j: (base[i, j] + base[j, i]) / 2)
        return Grid(rows, cols, lambda i, j: base[i, j])

    def grid(self, node: Node, bound: dict[str, Grid]) -> Grid:
        match node:
            case tree.Number() | tree.Constant():
                return _number(constant(node))
            case tree.Symbol(name):
                return self._symbol(name, bound)
            case tree.Shown(_, computed):
                return self.grid(computed, bound)
            case tree.Inferred(hole) if isinstance(size := settled(hole), Node):
                return self.grid(size, bound)
            case tree.Binder():
                return self._binder(node, bound)
            case tree.Derivative():
                return self._derivative(node, bound)
            case tree.Index(array, indices):
                whole = self.grid(array, bound)
                first, second = (
                    None if i == tree.ALL else self.grid(i, bound).value
                    for i in (*indices, tree.ALL)[:2]
                )
                if None in (whole.rows, whole.cols):
                    return whole if first is None else _number(whole.along(first))
                if first is None:
                    return Grid(whole.rows, None, lambda i, j: whole.entry(i, second))
                return Grid(
                    whole.cols if second is None else None,
                    None,
                    lambda i, j: whole.entry(first, i if second is None else second),
                )
            case tree.Table(items):
                rows = [
                    [
                        self.grid(x, bound).value
                        for x in (r.items if isinstance(r, tree.Table) else [r])
                    ]
                    for r in items
                ]
                height, width = (
                    sympy.Integer(s) if s > 1 else None for s in (len(rows), len(rows[0]))
                )
                return Grid(
                    height, width, lambda i, j: rows[i - 1 if height else 0][j - 1 if width else 0]
                )
            case tree.Word() | tree.Axis() | tree.Moment(over=(_, *_)):
                raise NotImplementedError
        return self._applied(node, [self.grid(part, bound) for part in node.parts], bound)

    def _binder(self, node: tree.Binder, bound: dict[str, Grid]) -> Grid:
        others = [self.grid(part, bound) for part in node.parts[1:]]

        def body(*values: Expr) -> Grid:
            return self.grid(
                node.body, bound | dict(zip(node.names, map(_number, values), strict=False))
            )

        ends = [other.value for other in others] if not isinstance(node, tree.Let) else []
        match node:
            case tree.Let():
                return self.grid(node.body, bound | dict(zip(node.names, others, strict=True)))
            case tree.Build():
                width = ends[1] if ends[1:] else body(1).length
                return Grid(ends[0], width, lambda i, j: body(i, j).along(j))
            case tree.Big(kind="sum" | "prod" as kind):
                k = sympy.Dummy(node.name, integer=True)
                return _each(
                    lambda x: (sympy.Sum if kind == "sum" else sympy.Product)(x, (k, *ends)),
                    body(k),
                )
            case tree.Integral():
                x = sympy.Dummy(node.name, real=True)
                return _each(lambda y: sympy.Integral(y, (x, *ends)), body(x))
            case tree.Limit():
                x = sympy.Dummy(node.name, real=True)
                side = {1: "+", -1: "-", 0: "+-"}[node.side]
                return _each(lambda y: sympy.Limit(y, x, ends[0], side), body(x))
        raise NotImplementedError

    def _derivative(self, node: tree.Derivative, bound: dict[str, Grid]) -> Grid:
        """The slope at zero of the body, with `t` added to one entry of the variable."""
        target = node.variable
        named = target.array if isinstance(target, tree.Index) else target
        assert isinstance(named, tree.Symbol)
        whole, body = self._symbol(named.name, bound), self.grid(node.body, bound)
        fixed = [self.grid(index, bound).value for index in target.parts[1:]]
        rank = (whole.rows is not None) + (whole.cols is not None)
        if fixed and len(fixed) != rank:
            raise NotImplementedError

        def slope(row: Expr, col: Expr, i: Expr, j: Expr) -> Expr:
            t = sympy.Dummy("t", real=True)
            a, b = (fixed[0], fixed[-1]) if fixed else (i, j)

            def nudged(r: Expr, c: Expr) -> Expr:
                pairs = ((r, a, whole.rows), (c, b, whole.cols))
                return whole.entry(r, c) + t * math.prod(
                    sympy.KroneckerDelta(x, y) for x, y, size in pairs if size is not None
                )

            moved = self.grid(node.body, bound | {named.name: Grid(whole.rows, whole.cols, nudged)})
            return moved.entry(row, col).diff(t).subs(t, 0)

        if fixed or not rank:
            return Grid(body.rows, body.cols, lambda i, j: slope(i, j, 1, 1))
        if body.length is None:
            return Grid(whole.rows, whole.cols, lambda i, j: slope(1, 1, i, j))
        return Grid(body.length, whole.length, lambda i, j: slope(i, i, j, j))

    def _applied(self, node: Node, args: list[Grid], bound: dict[str, Grid]) -> Grid:
        first, last = args[0], args[-1]
        match node:
            case tree.Neg():
                return _each(lambda x: -x, first)
            case tree.Add():
                return _each(sympy.Add, *args)
            case tree.Mul():
                for factor in args[1:]:
                    first = _times(first, factor)
                return first
            case tree.Div():
                return _each(lambda a, b: a / b, *args)
            case tree.Power() if None in (first.rows, first.cols):
                return _each(lambda a, b: a**b, *args)
            case tree.Power() if last.value in (2, 3):
                return _times(first, first if last.value == 2 else _times(first, first))
            case tree.Power() | tree.Call("inv") if (
                node.free.isdisjoint(bound) and first.length is not None
            ):
                base = sympy.IndexedBase(structure(node, self.scope.ranks), real=True)
                return Grid(first.rows, first.cols, lambda i, j: base[i, j])
            case tree.Transpose():
                return first.turned
            case tree.Filled("eye"):
                return Grid(first.value, first.value, sympy.KroneckerDelta)
            case tree.Filled("basis"):
                return Grid(first.value, None, lambda i, j: sympy.KroneckerDelta(i, last.value))
            case tree.Filled(kind):
                return Grid(
                    first.value,
                    last.value if args[1:] else None,
                    lambda i, j: sympy.Integer(kind == "ones"),
                )
            case tree.Relation(sign):
                return _each(lambda a, b: indicator(sign, a - b), *args)
            case tree.Logic("and" | "or" | "not" as sign):
                none = _each(lambda *xs: math.prod(1 - x for x in xs), *args)
                return (
                    _each(sympy.Mul, *args)
                    if sign == "and"
                    else none
                    if sign == "not"
                    else _each(lambda x: 1 - x, none)
                )
            case tree.Cases() if len(args) % 2:
                for value, test in zip(args[-3::-2], args[-2::-2], strict=True):
                    last = _each(lambda a, t, b: t * a + (1 - t) * b, value, test, last)
                return last
            case tree.Apply(name) if all(arg.length is None for arg in args):
                return _each(sympy.Function(name, real=True), *args)
            case tree.Moment():
                return self._moment(node, args)
            case tree.Call(name):
                return _call(name, args)
        raise NotImplementedError

    def _moment(self, node: tree.Moment, parts: list[Grid]) -> Grid:
        count = len(node.args)
        if any(part.length is not None for part in parts[count:]):
            raise NotImplementedError
        given = [
            (self.scope.is_event(one), part.value)
            for one, part in zip(node.given, parts[count:], strict=True)
        ]
        a, b = parts[0], parts[count - 1]

        def mean(x: Expr) -> Expr:
            return self.means.of(
                x, [g for event, g in given if event], [g for event, g in given if not event]
            )

        if node.kind in ("E", "P"):
            return _each(mean, a)
        return Grid(
            a.length,
            b.length,
            lambda i, j: mean(a.along(i) * b.along(j)) - mean(a.along(i)) * mean(b.along(j)),
        )


def _call(name: str, args: list[Grid]) -> Grid:
    first, last = args[0], args[-1]
    match name, len(args):
        case "sum", 1:
            return _number(_total(first))
        case "mean", 1:
            return _number(
                _total(first) / math.prod(s for s in (first.rows, first.cols) if s is not None)
            )
        case "norm", 1:
            return _number(sympy.sqrt(_total(_each(lambda x: x**2, first))))
        case "norm", 2 if None in (first.rows, first.cols) and last.value in (1, 2):
            return (
                _call("norm", [first])
                if last.value == 2
                else _number(_total(_each(sympy.Abs, first)))
            )
        case "inner", 2:
            return _number(
                _total(
                    _each(
                        sympy.Mul,
                        first,
                        last if (first.rows is None) == (last.rows is None) else last.turned,
                    )
                )
            )
        case "outer", 2:
            return Grid(first.length, last.length, lambda i, j: first.along(i) * last.along(j))
        case "trace", 1:
            return _number(_over(first.rows, first.along))
        case "diag", 1 if None in (first.rows, first.cols):
            return Grid(
                first.length, first.length, lambda i, j: sympy.KroneckerDelta(i, j) * first.along(i)
            )
        case (("softmax" | "logsumexp"), 1):
            total = _total(_each(sympy.exp, first))
            return (
                _each(lambda x: sympy.exp(x) / total, first)
                if name == "softmax"
                else _number(sympy.log(total))
            )
        case _ if name in FUNCTIONS and (args[1:] or name not in ("max", "min")):
            return _each(FUNCTIONS[name], *args)
    raise NotImplementedError
