"""Work out the shape of each part of a parsed formula, and with it what each operator means."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TYPE_CHECKING

from grader.formulas import binders, shapes
from grader.formulas.errors import Clash, Unreadable
from grader.formulas.functions import ALGEBRA, REDUCTIONS
from grader.formulas.shapes import SCALAR, Hole, Shape, Size, Typed, scalar, settled, unify
from grader.formulas.tree import (
    ALL,
    ONE,
    SIZE,
    ZERO,
    Node,
    call,
    free_names,
    number,
    operation,
    symbol,
)

if TYPE_CHECKING:
    from grader.formulas.scope import Scope

_MAX_STEPS = 20_000
_MAX_CASES = 40
# Inside these, bars round a vector mean its absolute values and not its length.
_TAKE_ENTRIES = ("sum", "mean", "max", "min", "relu")


class Resolver:
    def __init__(self, scope: Scope, numpy: bool, by_rows: bool = False) -> None:
        self.scope = scope
        # Whether `*` and `**` act entry by entry.
        self.numpy = numpy
        self.by_rows = by_rows
        # Each bound name, with the name and shape that it is computed under.
        self.bound: dict[str, Typed] = {}
        # The ranges to be inferred from where an index is used.
        self.ranges: dict[str, Hole] = {}
        self.holes: list[Hole] = []
        self._bars_take_entries = False
        # How many derivatives enclose the part at hand.
        self.order = 0
        self._steps = 0

    def resolve(self, node: Node) -> Typed:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise Unreadable(node.at, "This is too large once definitions are filled in.")
        if node.op in ("num", "const"):
            return Typed(node)
        rule = getattr(self, f"_{node.op}", None)
        if rule is None:
            raise Unreadable(node.at, "This does not belong here.", "Check the brackets before it.")
        typed: Typed = rule(node)
        return typed

    def fill_holes(self, tree: Node) -> None:
        """Give each size that is still open the only size that it could mean."""
        sizes = self.scope.sizes
        likely = sizes if len(sizes) == 1 else sorted(free_names(tree) & set(sizes))
        for hole in self.holes:
            if isinstance(settled(hole), Hole) and len(likely) == 1:
                unify(hole, symbol(likely[0]))

    @contextmanager
    def binding(self, names: dict[str, Typed], ranges: dict[str, Hole]) -> Iterator[None]:
        before = self.bound, self.ranges
        outer = {name: hole for name, hole in self.ranges.items() if name not in names}
        self.bound, self.ranges = self.bound | names, outer | ranges
        try:
            yield
        finally:
            self.bound, self.ranges = before

    def parts(self, node: Node) -> list[Typed]:
        return [self.resolve(arg) for arg in node.args]

    def _sym(self, node: Node) -> Typed:
        if node.value in self.bound:
            return self.bound[node.value]
        if node.value not in self.scope.shapes:
            raise unknown_name(node, self.scope)
        return Typed(node, self.scope.shapes[node.value])

    def _neg(self, node: Node) -> Typed:
        inside = self.resolve(node.args[0])
        return Typed(node.having(inside.node), inside.shape)

    def _add(self, node: Node) -> Typed:
        return shapes.entrywise("add", self.parts(node), "added")

    def _had(self, node: Node) -> Typed:
        with self._entries(True):
            return self._entrywise_product(*self.parts(node))

    def _entrywise_product(self, a: Typed, b: Typed) -> Typed:
        if not (a.shape.rank and b.shape.rank) and (scaled := shapes.product(a, b)):
            return scaled
        return shapes.entrywise("had", [a, b], "multiplied entry by entry")

    def _div(self, node: Node) -> Typed:
        above, below = self.parts(node)
        if below.shape.rank == 2 and not self.numpy and above.shape.rank != 2:
            raise Clash(f"{shapes.describe(below)}: write its inverse, as in `inv(A)`.")
        return shapes.entrywise("div", [above, below], "divided")

    def _mul(self, node: Node) -> Typed:
        parts: list[Typed] = []
        for arg in node.args:
            # In `X^T 1`, the 1 is a vector of ones.
            ones = arg == ONE and parts and parts[-1].shape.cols is not None
            parts.append(self.resolve(Node("ones", (SIZE,), None, arg.at) if ones else arg))
        result, rest = parts[0], parts[1:]
        while rest:
            factor = rest.pop(0)
            # In `A x^T y`, the last two make a number first.
            while factor.shape.is_row and result.shape.cols and rest:
                factor = self._times(factor, rest.pop(0))
            result = self._times(result, factor)
        return result

    def _times(self, a: Typed, b: Typed) -> Typed:
        if found := shapes.product(a, b):
            return found
        if a.shape.is_column and shapes.same(a.shape, b.shape):
            if _is_row_of_matrix(a.node):  # `X_i w` is an inner product.
                return self._times(shapes.transposed(a), b)
            return shapes.entrywise("had", [a, b], "multiplied")
        raise shapes.misfit("multiplied", a, b)

    def _star(self, node: Node) -> Typed:
        if self.by_rows and not self.numpy and all(map(_is_flat_list, node.args)):
            return self._call(call("inner", *node.args, at=node.at))
        a, b = self.parts(node)
        if not self.numpy and (found := shapes.product(a, b)):
            return found
        if not self.numpy and a.shape.rank != b.shape.rank:
            raise shapes.misfit("multiplied", a, b)
        return self._entrywise_product(a, b)

    def _at(self, node: Node) -> Typed:
        """numpy's product, in which a vector on the left acts as a row."""
        a, b = self.parts(node)
        if not a.shape.is_column or b.shape.rows is None:
            return self._times(a, b)
        found = shapes.product(shapes.transposed(a), b)
        if found is None:
            raise shapes.misfit("multiplied", a, b)
        return shapes.transposed(found) if found.shape.rank else found

    def _cdot(self, node: Node) -> Typed:
        a, b = self.parts(node)
        if a.shape.is_column and b.shape.is_column:
            shapes.of_algebra("inner", [a, b])
            return Typed(call("inner", a.node, b.node, at=node.at))
        return self._times(a, b)

    def _pow(self, node: Node) -> Typed:
        base = self.resolve(node.args[0])
        if base.shape.rank and node.args[1] == symbol("T"):  # Even where T is declared.
            return shapes.transposed(base)
        if base.shape.rank == 2 and node.args[1] == operation("neg", symbol("T")):
            return self.resolve(operation("T", call("inv", node.args[0], at=node.at)))
        exponent = self.resolve(node.args[1])
        if base.shape.rank == 2 and node.op == "pow":
            shapes.square(base, "powers and an inverse")
            return Typed(node.having(base.node, scalar(exponent, "an exponent")), base.shape)
        op = "epow" if base.shape.rank == 2 else "pow"
        return shapes.entrywise(op, [base, exponent], "base and exponent")

    _epow = _pow

    def _squared(self, node: Node) -> Typed:
        base = node.args[0]
        if self.resolve(base).shape.rank == 1:
            base = call("norm", base, at=base.at)
        return self._pow(operation("pow", base, node.args[1]))

    def _power(self, node: Node) -> Typed:
        return self._pow(Node("epow" if self.numpy else "pow", node.args, None, node.at))

    def _T(self, node: Node) -> Typed:
        inside, ones = node.args[0], Node("ones", (SIZE,), None, node.at)
        if inside == number(11):  # As in `I - 11^T/n`.
            return self.resolve(operation("mul", ones, operation("T", ones)))
        return shapes.transposed(self.resolve(ones if inside == ONE else inside))

    def _column(self, node: Node) -> Typed:
        vector = self.resolve(node.args[0])
        if vector.shape.rank != 1:
            raise Clash(f"{shapes.describe(vector)}, so it cannot be made a row or a column.")
        vector = shapes.transposed(vector) if vector.shape.is_row else vector
        if node.op == "row":
            return shapes.transposed(vector)
        return Typed(node.having(vector.node), vector.shape._replace(upright=True))

    _row = _column

    def _flat(self, node: Node) -> Typed:
        vector = self.resolve(node.args[0])
        if vector.shape.rank == 2:
            raise Unreadable(node.at, "A matrix cannot be flattened here.", "Use `sum` or `trace`.")
        vector = shapes.transposed(vector) if vector.shape.is_row else vector
        return Typed(vector.node, vector.shape._replace(upright=False))

    _sample = _flat

    def _plus(self, node: Node) -> Typed:
        """A raised plus is the pseudoinverse of a matrix, and else the positive part."""
        inside = self.resolve(node.args[0])
        if inside.shape.rank == 2:
            return Typed(call("pinv", inside.node, at=node.at), inside.shape.transposed)
        return Typed(call("relu", inside.node, at=node.at), inside.shape)

    @contextmanager
    def _entries(self, wanted: bool) -> Iterator[None]:
        before, self._bars_take_entries = self._bars_take_entries, wanted
        try:
            yield
        finally:
            self._bars_take_entries = before

    def _bars(self, node: Node) -> Typed:
        inside = self.resolve(node.args[0])
        if not inside.shape.rank or (self._bars_take_entries and inside.shape.rank == 1):
            return Typed(call("abs", inside.node, at=node.at), inside.shape)
        if inside.shape.rank == 2:
            shapes.square(inside, "a determinant")
        return Typed(call("det" if inside.shape.rank == 2 else "norm", inside.node, at=node.at))

    def _call(self, node: Node) -> Typed:
        name = node.value
        if name in ("sum", "prod") and (loose := binders.loose_indices(self, node)):
            body = node.args[0]
            for index in loose:
                body = Node("big", (body, ONE, SIZE), (name, index), node.at)
            return self.resolve(body)
        with self._entries(name in _TAKE_ENTRIES):
            parts = self.parts(node)
        if name == "kron" and self.by_rows and all(part.shape.is_column for part in parts):
            name, node = "outer", call("outer", at=node.at)
        if name == "inner" and self.by_rows and not any(part.shape.rank for part in parts):
            return self._flat(operation("flat", operation("list", *node.args)))
        resolved = node.having(*(part.node for part in parts))
        if name == "norm" and [part.shape.rank for part in parts] == [1, 2]:
            x, weight = node.args
            form = self.resolve(call("inner", x, operation("mul", weight, x), at=node.at))
            return Typed(operation("as", resolved, call("sqrt", form.node, at=node.at)))
        if name in ALGEBRA:
            return Typed(resolved, shapes.of_algebra(name, parts))
        if name in REDUCTIONS and (len(parts) == 1 or name not in ("max", "min")):
            for extra in parts[1:]:
                scalar(extra, f"the second argument of `{name}`")
            return Typed(resolved, parts[0].shape if "softmax" in name else SCALAR)
        nodes, shape = shapes.broadcast(parts, f"the arguments of `{name}`")
        return Typed(node.having(*nodes), shape)

    def _axis(self, node: Node) -> Typed:
        (axis, keep), inner = node.value, self._call(node.args[0])
        if inner.node.op != "call" or (inner.node.value in ("max", "min") and inner.node.args[1:]):
            raise Unreadable(node.at, "This function does not take an axis.", "Leave it out.")
        shape = self.resolve(node.args[0].args[0]).shape
        if shape.rank < 2:
            return inner
        if "softmax" not in inner.node.value:
            shape = Shape(shape.rows, None, keep) if axis else Shape(shape.cols)
        return Typed(node.having(inner.node), shape)

    def _index(self, node: Node) -> Typed:
        array = self.resolve(node.args[0])
        shape, given = array.shape, list(node.args[1:])
        if len(given) > shape.rank:
            count = "an index" if len(given) == 1 else f"{len(given)} indices"
            raise Unreadable(given[-1].at, f"{shapes.describe(array)}, so it cannot take {count}.")
        axes = [shape.length] if shape.rank == 1 else [shape.rows, shape.cols]
        indices, kept = [], axes[len(given) :]
        for index, size in zip(given, axes, strict=False):
            if index == ZERO:
                raise Unreadable(index.at, "Indices start at 1 here.", "The first entry is `x[1]`.")
            if index == ALL:
                kept.append(size)
            elif index.op == "sym" and index.value in self.ranges:
                unify(self.ranges[index.value], size)
            indices.append(index if index == ALL else scalar(self.resolve(index), "an index"))
        kept += [None, None]
        found = Typed(node.having(array.node, *indices), Shape(kept[0], kept[1]))
        row = self.by_rows and shape.rank == 2 and _is_row_of_matrix(found.node)
        return shapes.transposed(found) if row else found

    def _list(self, node: Node) -> Typed:
        nested = all(arg.op == "list" for arg in node.args)
        rows = [row.args for row in node.args] if nested else [(arg,) for arg in node.args]
        if len({len(row) for row in rows}) > 1:
            raise Unreadable(node.at, "The rows of this matrix differ in length.")
        done = [[scalar(self.resolve(x), "an entry") for x in row] for row in rows]
        height, width = len(rows), len(rows[0])
        items = [operation("list", *row) if width > 1 else row[0] for row in done]
        if height == width == 1:
            return Typed(items[0])
        shape = Shape(number(height) if height > 1 else None, number(width) if width > 1 else None)
        found = Typed(Node("list", tuple(items), None, node.at), shape)
        return shapes.transposed(found) if self.by_rows and not nested else found

    def _sized(self, size: Node, at: int) -> tuple[Node, Size]:
        if size == SIZE:
            self.holes.append(hole := Hole(at))
            return Node("size", (), hole, at), hole
        if size.op == "call" and size.value == "len":
            length = settled(self.resolve(size.args[0]).shape.length)
            size = length if isinstance(length, Node) else size
        node = scalar(self.resolve(size), "a size")
        if free_names(node) & set(self.bound):
            raise Unreadable(at, "A size cannot depend on an index.")
        return node, node

    def _eye(self, node: Node) -> Typed:
        size, length = self._sized(node.args[0], node.at)
        return Typed(node.having(size), Shape(length, length))

    def _ones(self, node: Node) -> Typed:
        if node.args[1:] == (ONE,):
            return self._ones(node.having(node.args[0]))
        if len(node.args) == 2 and node.args[0] == ONE:
            return self._column(operation("row", node.having(node.args[1])))
        sizes = [self._sized(size, node.at) for size in node.args]
        shape = Shape(sizes[0][1], sizes[1][1] if len(sizes) == 2 else None)
        return Typed(Node(node.op, tuple(size for size, _ in sizes), None, node.at), shape)

    _zeros = _ones

    def _basis(self, node: Node) -> Typed:
        size, length = self._sized(node.args[0], node.at)
        if node.args[1].op == "sym" and node.args[1].value in self.ranges:
            unify(self.ranges[node.args[1].value], length)
        return Typed(
            node.having(size, scalar(self.resolve(node.args[1]), "an index")), Shape(length)
        )

    def _rel(self, node: Node) -> Typed:
        nodes, shape = shapes.broadcast(self.parts(node), "compared")
        return Typed(node.having(*nodes), shape)

    _and = _or = _rel

    def _cases(self, node: Node) -> Typed:
        if len(node.args) > _MAX_CASES:
            raise Unreadable(node.at, "There are too many cases here.")
        return shapes.spread(*self._rel(node))

    _big, _user, _slope, _deriv = binders.big, binders.user, binders.slope, binders.deriv


def _is_flat_list(node: Node) -> bool:
    return node.op == "list" and node.args[0].op != "list"


def _is_row_of_matrix(node: Node) -> bool:
    """Whether a vector is `X_i` or `X[i,:]`."""
    return node.op == "index" and node.args[1] != ALL and node.args[2:] in ((), (ALL,))


def unknown_name(node: Node, scope: Scope, word: str = "") -> Unreadable:
    name, known = word or node.value, sorted(scope.names)
    close = [other for other in known if other.lower() == name.lower()]
    close = close or get_close_matches(name, [*known, *REDUCTIONS, "sqrt", "exp", "log"], 1, 0.7)
    advice = (
        f"You can use {', '.join(f'`{other}`' for other in known)}." if known else "Give a number."
    )
    if close:
        advice = f"Did you mean `{close[0]}`?"
    return Unreadable(node.at, f"`{name}` is not a symbol or a function here.", advice)
