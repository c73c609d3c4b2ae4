"""Real arithmetic at a chosen precision, with a count of the work and of the digits at risk.

Numbers are Decimals: they hold typed decimals exactly, and are far quicker than mpmath, which is
loaded only for the functions that they lack.
"""

import decimal
import math
import threading
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from grader.formulas import logarithms
from grader.formulas.errors import Undefined, Why

DIGITS = 64
MAX_DIGITS = 640
# The last digits of a result may be rounding error.
GUARD = 14
MAX_EXPONENT = 999_999
MAX_FACTORIAL = 100_000
ZERO, ONE = Decimal(0), Decimal(1)


@cache
def context(digits: int) -> decimal.Context:
    traps = [decimal.Overflow, decimal.Underflow, decimal.InvalidOperation, decimal.DivisionByZero]
    return decimal.Context(
        digits, decimal.ROUND_HALF_EVEN, -MAX_EXPONENT, MAX_EXPONENT, traps=traps
    )


class Meter:
    """What one evaluation has cost, and how far its result can be trusted."""

    __slots__ = ("cancelled", "digits", "gap", "limit", "switches", "work")

    def __init__(self, digits: int, limit: int) -> None:
        self.digits, self.limit = digits, limit
        self.work = 0
        # The most digits by which a term was smaller than what it was added to.
        self.gap = 0
        # Whether nearly equal numbers were subtracted, which exposes what a gap has hidden.
        self.cancelled = False
        # For each place where the formula branches, a number whose sign picks the branch.
        self.switches: dict[tuple[int, int], Decimal] = {}

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self.limit:
            raise Undefined(Why.TOO_LARGE)

    def spend_on_series(self) -> None:
        self.spend(10 + self.digits**2 // 150)

    def note_gap(self, gap: int) -> None:
        self.gap = max(self.gap, gap)


def total(m: Meter, terms: Sequence[Decimal]) -> Decimal:
    """A sum, which is exactly zero if only rounding error is left of it."""
    result = sum(terms, ZERO)
    sizes = list(map(Decimal.adjusted, filter(None, terms)))
    if len(sizes) > 1:
        top = max(sizes)
        if (gap := top - min(sizes)) > m.gap:
            m.gap = gap
        if not result or (lost := top - result.adjusted()) > m.digits - GUARD:
            m.cancelled = True
            return ZERO
        if lost > GUARD:
            m.cancelled = True
    return result


def subtract(m: Meter, a: Decimal, b: Decimal) -> Decimal:
    return total(m, (a, -b))


def divide(m: Meter, a: Decimal, b: Decimal) -> Decimal:
    if not b:
        raise Undefined(Why.POLE)
    return a / b


def whole(m: Meter, x: Decimal) -> int | None:
    """The integer that x is, up to rounding."""
    if x.adjusted() > 18 and x:
        raise Undefined(Why.TOO_LARGE)
    nearest = x.to_integral_value()
    return int(nearest) if nearest == x or not subtract(m, x, nearest) else None


def floor(m: Meter, x: Decimal) -> Decimal:
    nearest = x.to_integral_value()
    return x.to_integral_value(decimal.ROUND_FLOOR) if subtract(m, x, nearest) else nearest


@lru_cache(maxsize=8192)
def _series(name: str, x: Decimal, digits: int) -> Decimal:
    if name in ("exp", "ln"):
        function = logarithms.exp if name == "exp" else logarithms.ln
        return context(digits).plus(function(x, digits))
    mp = precise(digits)
    value = getattr(mp, name)(mp.mpf(str(x)))
    if not isinstance(value, mp.mpf):
        raise Undefined(Why.DOMAIN)
    return from_mpmath(value)


@lru_cache(maxsize=16)
def _mpmath(thread: int) -> Any:
    import mpmath

    return mpmath.mp.clone()


def precise(digits: int) -> Any:
    """This thread's own mpmath context, set to a precision."""
    mp = _mpmath(threading.get_ident())
    mp.dps = digits + 5
    return mp


def from_mpmath(value: Any) -> Decimal:
    negative, mantissa, exponent, _ = value._mpf_
    if not mantissa and exponent:
        raise Undefined(Why.POLE)
    return Decimal(-int(mantissa) if negative else int(mantissa)) * Decimal(2) ** int(exponent)


def series(m: Meter, name: str, x: Decimal) -> Decimal:
    """A transcendental function, by its name in Decimal or mpmath."""
    m.spend_on_series()
    if x:
        if x.adjusted() > (5 if name in ("exp", "erf", "erfc") else 20) and name != "ln":
            if name not in ("atan", "asinh", "acosh"):
                raise Undefined(Why.TOO_LARGE)
            m.note_gap(x.adjusted())
        if name != "ln":
            m.note_gap(-x.adjusted() * (1 if name == "exp" else 2))
    return _series(name, +x, m.digits)


def exp(m: Meter, x: Decimal) -> Decimal:
    return series(m, "exp", x)


def log(m: Meter, x: Decimal) -> Decimal:
    if x <= 0:
        raise Undefined(Why.DOMAIN if x else Why.POLE)
    if x.adjusted() in (-1, 0):
        gap = m.gap
        distance = subtract(m, x, ONE)
        m.gap = gap
        if not distance:
            return ZERO
    return series(m, "ln", x)


def sqrt(m: Meter, x: Decimal) -> Decimal:
    if x < 0:
        raise Undefined(Why.DOMAIN)
    m.spend(m.digits // 8)
    return x.sqrt()


def wave(name: str) -> Callable[[Meter, Decimal], Decimal]:
    """Sine or cosine, exactly zero at its zeros."""

    def apply(m: Meter, x: Decimal) -> Decimal:
        result = series(m, name, x)
        if x and result.adjusted() < x.adjusted() - m.digits + GUARD:
            m.cancelled = True
            return ZERO
        return result

    return apply


def power(m: Meter, base: Decimal, exponent: Decimal) -> Decimal:
    if not base:
        if exponent < 0:
            raise Undefined(Why.POLE)
        return ZERO if exponent else ONE
    if (count := whole(m, exponent)) is not None:
        m.spend(count.bit_length())
        return base**count
    if base < 0:  # Only an odd root of a negative number is real.
        ratio = Fraction(round(exponent, 30)).limit_denominator(999)
        if ratio.denominator % 2 == 0 or whole(m, exponent * ratio.denominator) is None:
            raise Undefined(Why.DOMAIN)
        return power(m, -base, exponent) * (-1 if ratio.numerator % 2 else 1)
    if (halves := whole(m, 2 * exponent)) is not None:
        return sqrt(m, base) ** halves
    return exp(m, exponent * log(m, base))


def factorial(m: Meter, x: Decimal) -> Decimal:
    if abs(x) > MAX_FACTORIAL:
        raise Undefined(Why.TOO_LARGE)
    count = whole(m, x)
    if count is not None and count < 0:
        raise Undefined(Why.FACTORIAL)
    if count is not None and count <= 400:
        m.spend(count // 8)
        return +Decimal(math.factorial(count))
    m.spend(m.digits**2 // 20)
    return series(m, "factorial", x)


def binomial(m: Meter, n: Decimal, k: Decimal) -> Decimal:
    top, count = whole(m, n), whole(m, k)
    if count is not None and top is not None and top >= 0:
        count = min(count, top - count)
    if count is not None and count < 0:
        return ZERO
    if count is None or count > 400:
        return factorial(m, n) / (factorial(m, k) * factorial(m, n - k))
    m.spend(count)
    if top is not None and top >= 0:
        return +Decimal(math.comb(top, count))
    return math.prod((n - j for j in range(count)), start=ONE) / math.factorial(count)


@cache
def constant(name: str, digits: int) -> Decimal:
    if name == "e":
        return context(digits).exp(ONE)
    if name != "pi":
        raise Undefined(Why.TOO_LARGE)
    # Gauss and Legendre's iteration, to spare loading mpmath for every normal density.
    with decimal.localcontext(context(digits + 5)):
        a, b, t = ONE, Decimal("0.5").sqrt(), Decimal("0.25")
        for step in range(digits.bit_length()):
            a, b, t = (a + b) / 2, (a * b).sqrt(), t - 2**step * ((a - b) / 2) ** 2
        return (a + b) ** 2 / (4 * t)
