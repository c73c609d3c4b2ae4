"""The value of a resolved tree at one point."""

import decimal
import itertools
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from grader.formulas import arithmetic, arrays, functions
from grader.formulas.arithmetic import DIGITS, ONE, ZERO, Meter, context, subtract, total
from grader.formulas.arrays import Array, Value, as_array, elementwise, entries, shaped
from grader.formulas.errors import Undefined, Why
from grader.formulas.scope import Scope
from grader.formulas.shapes import settled
from grader.formulas.tree import ALL, Node

Values = dict[str, Value]
# A unit of work is about a microsecond.
MAX_WORK = 150_000
MAX_TERMS = 5000
_MAX_SIZE = 100
HOLDS: dict[str, Callable[[Decimal], bool]] = {
    "=": lambda d: d == 0,
    "!=": lambda d: d != 0,
    "<": lambda d: d < 0,
    "<=": lambda d: d <= 0,
    ">": lambda d: d > 0,
    ">=": lambda d: d >= 0,
}


class Outcome(NamedTuple):
    """A value, or why there is none."""

    value: Value | None
    why: Why | None
    meter: Meter

    @property
    def shaky(self) -> bool:
        """Whether a term too small to register may have decided the result."""
        return self.meter.cancelled and self.meter.gap > self.meter.digits // 2 - 10


def run(node: Node, scope: Scope, values: Mapping[str, Value], digits: int = DIGITS) -> Outcome:
    machine = _Machine(digits, MAX_WORK)
    machine.scope = scope
    outer = decimal.getcontext()
    decimal.setcontext(context(digits))
    try:
        return Outcome(machine.value(node, dict(values)), None, machine)
    except Undefined as error:
        return Outcome(None, error.why, machine)
    except decimal.DecimalException:
        return Outcome(None, Why.TOO_LARGE, machine)
    finally:
        decimal.setcontext(outer)


class _Machine(Meter):
    __slots__ = ("scope",)
    scope: Scope

    def value(self, node: Node, values: Values) -> Value:
        self.work += 1
        return _RULES[node.op](self, node, values)

    def number(self, node: Node, values: Values) -> Decimal:
        value = self.value(node, values)
        assert isinstance(value, Decimal)
        return value

    def integer(self, node: Node, values: Values) -> int:
        count = arithmetic.whole(self, self.number(node, values))
        if count is None:
            raise Undefined(Why.INDEX)
        return count

    def size(self, node: Node, values: Values) -> int:
        count = self.integer(node, values)
        if not 1 <= count <= _MAX_SIZE:
            raise Undefined(Why.INDEX if count < 1 else Why.TOO_LARGE)
        self.spend(count)
        return count

    def bind(self, values: Values, name: str, value: Value) -> Values:
        """A copy with one name changed, and without the definitions that this makes stale."""
        stale = self.scope.dependents.get(name)
        copy = {k: v for k, v in values.items() if k not in stale} if stale else dict(values)
        copy[name] = value
        self.spend(2)
        return copy

    def switch(self, node: Node, values: list[Value]) -> None:
        """Record how near each pair of a branching function's operands is to changing places."""
        firsts = [entries(value)[0] for value in values[:4]]
        pairs = itertools.combinations(firsts if len(firsts) > 1 else [*firsts, ZERO], 2)
        for place, (a, b) in enumerate(pairs):
            self.switches[id(node), place] = a - b


def _sym(m: _Machine, node: Node, values: Values) -> Value:
    value = values.get(node.value)
    if value is None:
        value = values[node.value] = m.value(m.scope.definitions[node.value], values)
    return value


def _operands(m: _Machine, node: Node, values: Values) -> list[Value]:
    """The hottest loop of all, so it does the work of `value` itself."""
    m.work += len(node.args)
    found = []
    for arg in node.args:
        known = values.get(arg.value) if arg.op == "sym" else None
        found.append(_RULES[arg.op](m, arg, values) if known is None else known)
    return found


def _neg(m: _Machine, node: Node, values: Values) -> Value:
    value = m.value(node.args[0], values)
    return value.holding([-x for x in value.data]) if isinstance(value, Array) else -value


def _plus(m: Meter, *terms: Decimal) -> Decimal:
    return total(m, terms)


def _times(m: Meter, *factors: Decimal) -> Decimal:
    return arrays.product(m, factors)


def _entrywise(function: Callable[..., Decimal]) -> "_Rule":
    return lambda m, node, values: elementwise(m, function, *_operands(m, node, values))


def _mul(m: _Machine, node: Node, values: Values) -> Value:
    result, *rest = _operands(m, node, values)
    for factor in rest:
        result = arrays.multiply(m, result, factor)
    return result


def _pow(m: _Machine, node: Node, values: Values) -> Value:
    if node.args[0].op == "const" and node.args[0].value == "e":
        return elementwise(m, arithmetic.exp, m.value(node.args[1], values))
    base, exponent = _operands(m, node, values)
    if isinstance(base, Array) and base.rows and base.cols and isinstance(exponent, Decimal):
        return arrays.matrix_power(m, base, exponent)
    return elementwise(m, arithmetic.power, base, exponent)


def _call_operands(m: _Machine, node: Node, values: Values) -> list[Value | str]:
    named = node.value == "norm" and node.args[-1].op == "const" and len(node.args) == 2
    if named and node.args[1].value in ("inf", "fro"):
        return [m.value(node.args[0], values), node.args[1].value]
    return [*_operands(m, node, values)]


def _call(m: _Machine, node: Node, values: Values) -> Value:
    name = node.value
    if name in functions.ENTRYWISE and (name not in functions.REDUCTIONS or len(node.args) > 1):
        args = _operands(m, node, values)
        if name in functions.BRANCHING:
            m.switch(node, args)
        return elementwise(m, functions.ENTRYWISE[name], *args)
    operands = _call_operands(m, node, values)
    m.spend(len(operands[0].data) if isinstance(operands[0], Array) else 1)
    return (functions.REDUCTIONS.get(name) or functions.ALGEBRA[name])(m, *operands)


def _axis(m: _Machine, node: Node, values: Values) -> Value:
    matrix, *rest = _call_operands(m, node.args[0], values)
    assert isinstance(matrix, Array)
    m.spend(len(matrix.data))
    lines = matrix.by_rows() if node.value[0] else matrix.by_columns()
    reduce = functions.REDUCTIONS[node.args[0].value]
    results = [reduce(m, Array(len(line), None, line), *rest) for line in lines]
    stacked = Array(len(lines), as_array(results[0]).rows, [x for r in results for x in entries(r)])
    return arrays.transpose(stacked) if stacked.cols and not node.value[0] else stacked


class _Places(NamedTuple):
    """Positions in an array's data, and the shape that their entries make."""

    rows: int | None
    cols: int | None
    places: Sequence[int]


def _places(m: _Machine, array: Array, indices: tuple[Node, ...], values: Values) -> _Places:
    if not indices:
        return _Places(array.rows, array.cols, range(len(array.data)))
    sizes = [size for size in (array.rows, array.cols) if size]
    picks = []
    kept: list[int | None] = []
    for size, index in zip(sizes, (*indices, ALL), strict=False):
        if index.op == "all":
            picks.append(range(size))
            kept.append(size)
        else:
            k = m.integer(index, values)
            if not 1 <= k <= size:
                raise Undefined(Why.INDEX)
            picks.append(range(k - 1, k))
    places = picks[0] if len(picks) == 1 else [i * sizes[1] + j for i in picks[0] for j in picks[1]]
    kept += [None, None]
    return _Places(kept[0], kept[1], places)


def _index(m: _Machine, node: Node, values: Values) -> Value:
    array = as_array(m.value(node.args[0], values))
    m.work += 3
    rows, cols, places = _places(m, array, node.args[1:], values)
    return shaped(rows, cols, [array.data[k] for k in places])


def _list(m: _Machine, node: Node, values: Values) -> Value:
    rows = [row.args if row.op == "list" else (row,) for row in node.args]
    data = [m.number(entry, values) for row in rows for entry in row]
    height, width = len(rows), len(rows[0])
    return Array(height if height > 1 else None, width if width > 1 else None, data)


def _big(m: _Machine, node: Node, values: Values) -> Value:
    kind, name = node.value
    lower = m.integer(node.args[1], values)
    upper = m.integer(node.args[2], values)
    if upper - lower >= MAX_TERMS:
        raise Undefined(Why.TOO_LARGE)
    if upper < lower and kind in ("max", "min"):
        raise Undefined(Why.INDEX)
    if upper < lower:
        return ZERO if kind == "sum" else ONE
    terms, inner = [], values
    for k in range(lower, upper + 1):
        inner = m.bind(inner, name, Decimal(k))
        terms.append(m.value(node.args[0], inner))
    combine = {"sum": _plus, "prod": _times}.get(kind) or functions.ENTRYWISE[kind]
    return elementwise(m, combine, *terms)


def _rel(m: _Machine, node: Node, values: Values) -> Value:
    sides, holds = _operands(m, node, values), HOLDS[node.value]
    m.switch(node, sides)
    return elementwise(m, lambda m, a, b: Decimal(holds(subtract(m, a, b))), *sides)


def _cases(m: _Machine, node: Node, values: Values) -> Value:
    def choose(place: int) -> Value:
        if place >= len(node.args):
            raise Undefined(Why.DOMAIN)
        test = m.value(node.args[place + 1], values) if place + 1 < len(node.args) else ONE
        if isinstance(test, Decimal):
            return m.value(node.args[place], values) if test else choose(place + 2)
        yes = m.value(node.args[place], values)
        no = ZERO if all(test.data) else choose(place + 2)
        return elementwise(m, lambda m, t, a, b: a if t else b, test, yes, no)

    return choose(0)


def _filled(m: _Machine, node: Node, values: Values) -> Value:
    sizes = [m.size(arg, values) for arg in node.args]
    rows, cols = sizes[0], sizes[1] if len(sizes) == 2 else None
    m.spend(rows * (cols or 1))
    return Array(rows, cols, [ONE if node.op == "ones" else ZERO] * (rows * (cols or 1)))


def _eye(m: _Machine, node: Node, values: Values) -> Value:
    size = m.size(node.args[0], values)
    m.spend(size * size // 4)
    return arrays.diagonal([ONE] * size)


def _basis(m: _Machine, node: Node, values: Values) -> Value:
    size, place = m.size(node.args[0], values), m.integer(node.args[1], values)
    if not 1 <= place <= size:
        raise Undefined(Why.INDEX)
    return Array(size, None, [Decimal(k == place) for k in range(1, size + 1)])


def _size(m: _Machine, node: Node, values: Values) -> Value:
    size = settled(node.value)
    if not isinstance(size, Node):
        raise Undefined(Why.INDEX)
    return m.value(size, values)


def _let(m: _Machine, node: Node, values: Values) -> Value:
    inner = values
    for name, arg in zip(node.value, node.args[1:], strict=True):
        inner = m.bind(inner, name, m.value(arg, values))
    return m.value(node.args[0], inner)


def _build(m: _Machine, node: Node, values: Values) -> Value:
    sizes = [m.size(size, values) for size in node.args[1:]]
    data: list[Decimal] = []
    inner, width = values, None
    for indices in itertools.product(*(range(1, size + 1) for size in sizes)):
        for name, index in zip(node.value, indices, strict=True):
            inner = m.bind(inner, name, Decimal(index))
        item = m.value(node.args[0], inner)
        width = len(item.data) if isinstance(item, Array) else None
        data += entries(item)
    return Array(sizes[0], sizes[1] if len(sizes) == 2 else width, data)


def _opaque(m: _Machine, node: Node, values: Values) -> Value:
    args = [x for value in _operands(m, node, values) for x in entries(value)]
    result = functions.arbitrary(m, entries(values[node.value]), args)
    positive = m.scope.kinds[node.value].structure == "positive function"
    return result * result + ONE / 8 if positive else result


def _deriv(m: _Machine, node: Node, values: Values) -> Value:
    """Central differences, at a precision that makes them as good as any other value."""
    body, variable = node.args
    named = variable.args[0] if variable.op == "index" else variable
    whole = m.value(named, values)
    where = _places(m, as_array(whole), variable.args[1:], values)
    digits = m.digits
    m.digits = 2 * digits
    decimal.setcontext(context(m.digits))
    centre = as_array(m.value(body, m.bind(values, named.value, whole)))
    gap, columns = m.gap, []
    for place in where.places:
        x = entries(whole)[place]
        step = ONE.scaleb(min(x.adjusted() if x else 0, 0) - digits // 2)
        up, down = (
            entries(m.value(body, m.bind(values, named.value, arrays.replaced(whole, {place: at}))))
            for at in (x + step, x - step)
        )
        columns.append(
            [_slope(m, *three, step) for three in zip(down, centre.data, up, strict=True)]
        )
    m.digits, m.gap, m.cancelled = digits, gap, True
    decimal.setcontext(context(digits))
    data = [+x for row in zip(*columns, strict=True) for x in row]
    if not (centre.rows or centre.cols):
        return shaped(where.rows, where.cols, data)
    if not (where.rows or where.cols):
        return centre.holding(data)
    return Array(len(centre.data), len(columns), data)


def _slope(m: Meter, down: Decimal, centre: Decimal, up: Decimal, step: Decimal) -> Decimal:
    left, right = subtract(m, centre, down), subtract(m, up, centre)
    # On a smooth curve the two sides differ by about the square of the step.
    bend = abs(right - left)
    if bend > (abs(left) + abs(right)).scaleb(-8) and bend > step.scaleb(-m.digits // 8):
        raise Undefined(Why.KINK)
    return subtract(m, right, -left) / (2 * step)


_Rule = Callable[[_Machine, Node, Values], Value]
_RULES: dict[str, _Rule] = {
    "num": lambda m, node, values: node.value,
    "const": lambda m, node, values: arithmetic.constant(node.value, m.digits),
    "sym": _sym,
    "neg": _neg,
    "add": _entrywise(_plus),
    "mul": _mul,
    "had": _entrywise(_times),
    "div": _entrywise(arithmetic.divide),
    "pow": _pow,
    "epow": _entrywise(arithmetic.power),
    "T": lambda m, node, values: arrays.transpose(m.value(node.args[0], values)),
    "call": _call,
    "axis": _axis,
    "index": _index,
    "list": _list,
    "big": _big,
    "rel": _rel,
    "and": _entrywise(lambda m, *tests: Decimal(all(tests))),
    "or": _entrywise(lambda m, *tests: Decimal(any(tests))),
    "cases": _cases,
    "eye": _eye,
    "ones": _filled,
    "zeros": _filled,
    "basis": _basis,
    "size": _size,
    "column": lambda m, node, values: m.value(node.args[0], values),
    "as": lambda m, node, values: m.value(node.args[1], values),
    "let": _let,
    "build": _build,
    "opaque": _opaque,
    "deriv": _deriv,
}
