"""The quick `exp` and `ln` agree with Decimal's correctly rounded ones."""

from decimal import Decimal
from random import Random

import pytest

from grader.formulas import logarithms
from grader.formulas.arithmetic import context


@pytest.mark.parametrize("digits", [64, 128, 640])
def test_every_digit_is_right(digits):
    rng, exact = Random(digits), context(digits)
    for _ in range(20_000 // digits):
        x = exact.divide(rng.randrange(1, 10**9), 7 * 10**8).scaleb(rng.randrange(-9, 6), exact)
        tiny = x.scaleb(-rng.randrange(6, 50), exact)
        for y in (x, x.copy_negate(), tiny, Decimal(0)):
            assert exact.plus(logarithms.exp(y, digits)) == exact.exp(y)
        for y in (x, exact.add(1, tiny), exact.subtract(1, tiny), x.scaleb(-900_000, exact)):
            assert exact.plus(logarithms.ln(y, digits)) == exact.ln(y)
