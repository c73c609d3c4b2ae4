"""The built-in functions: what each computes, and how many arguments it takes."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal

from grader.formulas import arrays
from grader.formulas.arithmetic import (
    ONE,
    ZERO,
    Meter,
    binomial,
    divide,
    exp,
    factorial,
    floor,
    log,
    power,
    precise,
    series,
    sqrt,
    subtract,
    total,
    wave,
    whole,
)
from grader.formulas.arithmetic import from_mpmath as _from_mpmath
from grader.formulas.arrays import Array, Value, as_array, elementwise, entries
from grader.formulas.errors import Undefined, Why

Scalar = Callable[..., Decimal]
_TWO = Decimal(2)
_sin, _cos = wave("sin"), wave("cos")


def _sinh(m: Meter, x: Decimal) -> Decimal:
    return subtract(m, exp(m, x), 1 / exp(m, x)) / 2


def _cosh(m: Meter, x: Decimal) -> Decimal:
    return total(m, (exp(m, x), 1 / exp(m, x))) / 2


def _erf(m: Meter, x: Decimal) -> Decimal:
    m.note_gap(int(min(x * x, Decimal(10**9))) // 2)
    return series(m, "erf", x)


def _atan2(m: Meter, y: Decimal, x: Decimal) -> Decimal:
    m.spend_on_series()
    mp = precise(m.digits)
    return _from_mpmath(mp.atan2(mp.mpf(str(y)), mp.mpf(str(x))))


def _inverse_function(name: str) -> Scalar:
    def apply(m: Meter, x: Decimal) -> Decimal:
        # These are steep at ±1, where rounding must not push the argument out of the domain.
        edge = ONE.copy_sign(x)
        return series(m, name, x if subtract(m, x, edge) else edge)

    return apply


def _of_reciprocal(function: Scalar) -> Scalar:
    return lambda m, x: function(m, divide(m, ONE, x))


def _ratio(above: Scalar, below: Scalar) -> Scalar:
    return lambda m, x: divide(m, above(m, x), below(m, x))


def _one(m: Meter, x: Decimal) -> Decimal:
    return ONE


def _log(m: Meter, x: Decimal, base: Decimal | None = None) -> Decimal:
    return log(m, x) if base is None else divide(m, log(m, x), log(m, base))


def _integers(m: Meter, values: Sequence[Decimal]) -> list[int]:
    found = [count for x in values if (count := whole(m, x)) is not None]
    if len(found) < len(values):
        raise Undefined(Why.DOMAIN)
    return found


def _double_factorial(m: Meter, x: Decimal) -> Decimal:
    (n,) = _integers(m, [x])
    if n < -1:
        raise Undefined(Why.FACTORIAL)
    half = Decimal((n + 1) // 2)
    even = power(m, _TWO, half) * factorial(m, half)
    return factorial(m, 2 * half) / even if n % 2 else even


def _cross(m: Meter, a: Value, b: Value) -> Value:
    x, y = entries(a), entries(b)
    return Array(3, None, [subtract(m, x[k - 2] * y[k - 1], x[k - 1] * y[k - 2]) for k in range(3)])


_ARCS = {
    name: _inverse_function(name) for name in ("asin", "acos", "atan", "asinh", "acosh", "atanh")
}
_RECIPROCAL_ARCS = {"acsc": "asin", "asec": "acos", "acot": "atan"}

_UNARY: dict[str, Scalar] = {
    "exp": exp,
    "sqrt": sqrt,
    "cbrt": lambda m, x: power(m, x, ONE / 3),
    "log2": lambda m, x: _log(m, x, _TWO),
    "log10": lambda m, x: _log(m, x, Decimal(10)),
    "log1p": lambda m, x: log(m, total(m, (ONE, x))),
    "expm1": lambda m, x: subtract(m, exp(m, x), ONE),
    "exp2": lambda m, x: power(m, _TWO, x),
    "sin": _sin,
    "cos": _cos,
    "sinc": lambda m, x: _sin(m, x) / x if x else ONE,
    "tan": _ratio(_sin, _cos),
    "cot": _ratio(_cos, _sin),
    "sec": _ratio(_one, _cos),
    "csc": _ratio(_one, _sin),
    "sinh": _sinh,
    "cosh": _cosh,
    "tanh": _ratio(_sinh, _cosh),
    "coth": _ratio(_cosh, _sinh),
    "sech": _ratio(_one, _cosh),
    "csch": _ratio(_one, _sinh),
    **_ARCS,
    **{
        f"{new}{h}": _of_reciprocal(_ARCS[old + h])
        for new, old in _RECIPROCAL_ARCS.items()
        for h in ("", "h")
    },
    "abs": lambda m, x: abs(x),
    "sign": lambda m, x: x.compare(ZERO),
    "heaviside": lambda m, x: (x.compare(ZERO) + 1) / 2,
    "relu": lambda m, x: max(x, ZERO),
    "floor": floor,
    "round": lambda m, x: x.to_integral_value(),
    "ceil": lambda m, x: -floor(m, -x),
    "factorial": factorial,
    "factorial2": _double_factorial,
    "gamma": lambda m, x: factorial(m, subtract(m, x, ONE)),
    "lgamma": lambda m, x: log(m, abs(factorial(m, subtract(m, x, ONE)))),
    "erf": _erf,
    "erfc": lambda m, x: subtract(m, ONE, _erf(m, x)),
    "sigmoid": lambda m, x: 1 / total(m, (ONE, exp(m, -x))),
    "logit": lambda m, x: log(m, divide(m, x, subtract(m, ONE, x))),
    "softplus": lambda m, x: log(m, total(m, (ONE, exp(m, x)))),
    "ones_like": _one,
    "zeros_like": lambda m, x: ZERO,
}
_BINARY: dict[str, Scalar] = {
    "binomial": binomial,
    "perm": lambda m, n, k: binomial(m, n, k) * factorial(m, k),
    "root": lambda m, x, degree: power(m, x, divide(m, ONE, degree)),
    "atan2": _atan2,
    "hypot": lambda m, a, b: sqrt(m, total(m, (a * a, b * b))),
    "logaddexp": lambda m, a, b: log(m, total(m, (exp(m, a), exp(m, b)))),
    "kronecker": lambda m, a, b: ZERO if subtract(m, a, b) else ONE,
    "mod": lambda m, a, b: subtract(m, a, b * floor(m, divide(m, a, b))),
}
# Functions of numbers, which apply to arrays entry by entry.
ENTRYWISE: dict[str, Scalar] = _UNARY | _BINARY | {
    "log": _log,
    "clip": lambda m, x, low, high: min(max(x, low), high),
    "max": lambda m, *values: max(values),
    "min": lambda m, *values: min(values),
    "gcd": lambda m, *values: Decimal(math.gcd(*_integers(m, values))),
    "lcm": lambda m, *values: +Decimal(math.lcm(*_integers(m, values))),
}  # fmt: skip
# Functions with a corner or a step, near which two formulas may part.
BRANCHING = {"abs", "sign", "heaviside", "relu", "clip", "max", "min", "kronecker", "floor", "ceil"}
BRANCHING |= {"round"}


def _mean(m: Meter, values: Sequence[Decimal]) -> Decimal:
    return total(m, values) / len(values)


def _variance(m: Meter, value: Value, ddof: Decimal = ZERO) -> Decimal:
    mean = _mean(m, entries(value))
    squares = [subtract(m, x, mean) ** 2 for x in entries(value)]
    return divide(m, total(m, squares), len(squares) - ddof)


def _logsumexp(m: Meter, value: Value) -> Decimal:
    return log(m, total(m, [exp(m, x) for x in entries(value)]))


def _softmax(m: Meter, value: Value) -> Value:
    weights = elementwise(m, exp, value)
    return elementwise(m, divide, weights, total(m, entries(weights)))


def _diag(m: Meter, value: Value) -> Value:
    if isinstance(value, Array) and value.rows and value.cols:
        return Array(value.rows, None, value.data[:: value.cols + 1])
    return arrays.diagonal(value.data) if isinstance(value, Array) else value


def _outer(m: Meter, a: Value, b: Value) -> Value:
    left, right = entries(a), entries(b)
    m.spend(len(left) * len(right))
    return Array(len(left), len(right), [x * y for x in left for y in right])


def _kron(m: Meter, a: Value, b: Value) -> Value:
    left, right = as_array(a), as_array(b)
    m.spend(len(left.data) * len(right.data))
    data = [x * y for r in left.by_rows() for s in right.by_rows() for x in r for y in s]
    rows = (left.rows or 1) * (right.rows or 1) if left.rows or right.rows else None
    cols = (left.cols or 1) * (right.cols or 1) if left.cols or right.cols else None
    return arrays.shaped(rows, cols, data)


def _norm(m: Meter, value: Value, order: Value | str = "fro") -> Decimal:
    if isinstance(order, Array):
        raise Undefined(Why.DOMAIN)
    return arrays.norm(m, value, order)


# Functions of a whole array, or of each of its rows or columns when given an axis.
REDUCTIONS: dict[str, Callable[..., Value]] = {
    "sum": lambda m, value: total(m, entries(value)),
    "prod": lambda m, value: arrays.product(m, entries(value)),
    "max": lambda m, value: max(entries(value)),
    "min": lambda m, value: min(entries(value)),
    "mean": lambda m, value: _mean(m, entries(value)),
    "var": _variance,
    "std": lambda m, *args: sqrt(m, _variance(m, *args)),
    "norm": _norm,
    "logsumexp": _logsumexp,
    "softmax": _softmax,
    "log_softmax": lambda m, value: elementwise(m, subtract, value, _logsumexp(m, value)),
}
ALGEBRA: dict[str, Callable[..., Value]] = {
    "trace": lambda m, value: total(m, entries(_diag(m, value))),
    "det": arrays.determinant,
    "logdet": lambda m, value: log(m, arrays.determinant(m, value)),
    "inv": arrays.inverse,
    "pinv": arrays.pseudoinverse,
    "rank": arrays.rank,
    "diag": _diag,
    "len": lambda m, value: Decimal(as_array(value).rows or as_array(value).cols or 1),
    "solve": arrays.solve,
    "outer": _outer,
    "kron": _kron,
    "cross": _cross,
    "inner": lambda m, a, b: arrays.dot(m, entries(a), entries(b)),
}
ARITY = dict.fromkeys([*_UNARY, *REDUCTIONS, *ALGEBRA], (1, 1))
ARITY |= dict.fromkeys([*_BINARY, "solve", "outer", "kron", "inner", "cross"], (2, 2))
ARITY |= dict.fromkeys(["log", "norm", "var", "std"], (1, 2))
ARITY |= {"clip": (3, 3), "max": (1, 50), "min": (1, 50), "gcd": (2, 50), "lcm": (2, 50)}


def arbitrary(m: Meter, seeds: Sequence[Decimal], args: Sequence[Decimal]) -> Decimal:
    """A smooth function with no special property, one for each choice of four seeds."""
    a, b, c, d = seeds
    m.spend(8 * len(args))
    bumps = [(a + k) * x + b / (1 + (x - c * k) ** 2) for k, x in enumerate(args, 1)]
    mixed = total(m, [x / (k + d * d) for k, x in enumerate(args, 1)])
    return total(m, [d, c * mixed * mixed, *bumps])
