"""`exp` and `ln` from remembered values at round numbers, and a short series for the rest.

Decimal's own are correctly rounded, which makes them several times slower.
"""

import decimal
import math
from decimal import Decimal
from functools import cache, lru_cache

_SPARE = 12
_HUNDREDTH = Decimal("0.01")


@cache
def _roomy(digits: int) -> decimal.Context:
    return decimal.Context(digits + _SPARE, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX, traps=[])


@lru_cache(maxsize=8192)
def _exp_of_round(x: Decimal, digits: int) -> Decimal:
    return _roomy(digits).exp(x)


@cache
def _odd_reciprocals(digits: int) -> list[Decimal]:
    return [_roomy(digits).divide(1, 2 * k + 1) for k in range(digits + _SPARE)]


@cache
def _factorial_reciprocals(digits: int) -> list[Decimal]:
    return [_roomy(digits).divide(1, math.factorial(k)) for k in range(digits // 2 + _SPARE)]


def _polynomial(coefficients: list[Decimal], x: Decimal, digits: int) -> Decimal:
    """A series in a small x whose coefficients are at most 1, as far as its terms register."""
    count = (digits + _SPARE) // (-1 - x.adjusted()) + 1 if x else 1
    result = Decimal(0)
    for coefficient in reversed(coefficients[:count]):
        result = result * x + coefficient
    return result


def exp(x: Decimal, digits: int) -> Decimal:
    """Good to more than `digits` digits, and not yet rounded to them."""
    with decimal.localcontext(_roomy(digits)):
        near = x.quantize(_HUNDREDTH)
        whole = near.to_integral_value()
        rest = _polynomial(_factorial_reciprocals(digits), x - near, digits)
        return _exp_of_round(whole, digits) * _exp_of_round(near - whole, digits) * rest


def ln(x: Decimal, digits: int) -> Decimal:
    """For x > 0. With y near ln x, ln x = y + 2 atanh((x - e^y)/(x + e^y))."""
    with decimal.localcontext(_roomy(digits)):
        rough = math.log(x.scaleb(-x.adjusted())) + x.adjusted() * math.log(10)
        near = Decimal(round(100 * rough)).scaleb(-2)
        whole = near.to_integral_value()
        power = _exp_of_round(whole, digits) * _exp_of_round(near - whole, digits)
        t = (x - power) / (x + power)
        return near + 2 * t * _polynomial(_odd_reciprocals(digits), t * t, digits)
