"""A formula's value at given numbers, and a fingerprint of its values."""

import decimal
import hashlib
import math
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from types import MappingProxyType
from typing import Any

from grader.formulas.arithmetic import DIGITS, MAX_DIGITS, context
from grader.formulas.arrays import Array, Value, entries
from grader.formulas.errors import Clash
from grader.formulas.evaluation import Outcome, run
from grader.formulas.formula import Formula, Program, within
from grader.formulas.kinds import Kind
from grader.formulas.sampling import points
from grader.formulas.scope import Scope
from grader.formulas.verdict import show

_NO_VALUES: Mapping[str, Any] = MappingProxyType({})


def evaluate(
    formula: Formula, values: Mapping[str, Any] = _NO_VALUES
) -> float | list[float] | list[list[float]]:
    """The value at these numbers and arrays, whose shapes give the sizes. Raises ValueError."""
    program, scope = formula.program, formula.scope
    if isinstance(program, Clash):
        raise Clash(str(program))
    given: dict[str, Value] = {}
    for name in sorted(program.symbols & set(values), key=lambda name: name in scope.sizes):
        kind = scope.kinds[name]
        value = _converted(name, values[name], kind)
        found = {name: value}
        if isinstance(value, Array):
            sizes = [(kind.rows, value.rows), (kind.cols, value.cols)]
            found |= {size: Decimal(count) for size, count in sizes if size and count}
        for key, number in found.items():
            if given.setdefault(key, Decimal(key) if key.isdigit() else number) != number:
                raise ValueError(f"The value of `{name}` does not fit the size `{key}`.")
    if missing := sorted(program.symbols - set(given)):
        raise ValueError(f"`{missing[0]}` needs a value.")
    outcome = _steady(program, given)
    if outcome.value is None:
        raise ValueError(f"It has no value: {outcome.why and outcome.why.value}.")
    if not all(math.isfinite(x) for x in entries(outcome.value)):
        raise ValueError("It is too large for a floating-point number.")
    if isinstance(outcome.value, Decimal):
        return float(outcome.value)
    if outcome.value.rows and outcome.value.cols:
        return [[float(x) for x in row] for row in outcome.value.by_rows()]
    return [float(x) for x in outcome.value.data]


def _steady(program: Program, values: Mapping[str, Value]) -> Outcome:
    outcome = run(program.node, program.scope, values)
    if outcome.shaky:
        return run(program.node, program.scope, values, min(MAX_DIGITS, outcome.meter.gap + DIGITS))
    return outcome


def _converted(name: str, given: Any, kind: Kind) -> Value:
    given = given.tolist() if hasattr(given, "tolist") else given
    try:
        if kind.rank == 0:
            return _number(given)
        rows = [list(map(_number, row)) for row in (given if kind.rank == 2 else [given])]
        (width,) = {len(row) for row in rows} - {0}
    except (TypeError, ValueError, ArithmeticError):
        wanted = ("a number", "a vector", "a matrix")[kind.rank]
        raise ValueError(f"The value of `{name}` must be {wanted}, with finite entries.") from None
    data = [x for row in rows for x in row]
    if kind.rank == 2:
        return Array(len(rows), width, data)
    return Array(width, None, data) if kind.rows else Array(None, width, data)


def _number(given: Any) -> Decimal:
    # A float means the decimal that it prints as, so that 0.1 is a tenth.
    ratio = Fraction(str(given) if isinstance(given, float) else given)
    return context(DIGITS).divide(Decimal(int(ratio.numerator)), Decimal(int(ratio.denominator)))


def fingerprint(formula: Formula, scope: Scope) -> str:
    """The same for equal formulas, and almost always different for others."""
    formula = within(formula, scope)
    program = formula.program
    parts = [formula.key]
    if isinstance(program, Program) and not program.open:
        mild = (point for point in points(scope, 60) if point.style.mild)
        with decimal.localcontext(context(DIGITS)):
            found = [_steady(program, point.values).value for point in islice(mild, 8)]
            if any(value is not None for value in found):
                parts = ["none" if value is None else show(value, 20) for value in found]
    return hashlib.sha256("|".join(parts).encode()).hexdigest()[:16]
