"""The seeded sequence of points at which a scope's formulas are compared."""

import decimal
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from random import Random

from grader.formulas.arithmetic import MAX_DIGITS, ZERO, Meter, context
from grader.formulas.arrays import Value, eliminate, entries, replaced
from grader.formulas.drawing import Style, can_move, draw, moved
from grader.formulas.evaluation import HOLDS, run
from grader.formulas.kinds import MAX_SIZE
from grader.formulas.scope import Assumption, Scope

# Enough for sums and products of drawn values to be exact at any precision used later.
EXACT = context(2 * MAX_DIGITS + 40)
_S, _M, _W, _X, _E = Style.SIMPLE, Style.MILD, Style.WIDE, Style.EXTREME, Style.EDGE
_OPENING = [_S, _S, _M, _S, _M, Style.POSITIVE, Style.NEGATIVE, _E]
# None stands for a different style for each symbol.
_CYCLE = [_M, _W, _M, None, _E, _M, _W, _X, _M, None, _S, Style.POSITIVE, _W, _E, _M, _X]
_ATTEMPTS = 40
Coordinate = tuple[str, int]


@dataclass(frozen=True, eq=False)
class Point:
    values: Mapping[str, Value]
    style: Style


@lru_cache(maxsize=256)
def _known(scope: Scope) -> dict[int, Point | None]:
    return {}


def points(scope: Scope, count: int) -> Iterator[Point]:
    """Those of the first `count` points that could be made to meet the assumptions."""
    known = _known(scope)
    for number in range(count):
        if number not in known:
            with decimal.localcontext(EXACT):
                known[number] = _point(scope, number)
        if point := known[number]:
            yield point
        elif number == 30 and not any(known[k] for k in range(number)):
            return


def _point(scope: Scope, number: int) -> Point | None:
    rng = Random(number)
    style = _OPENING[number] if number < len(_OPENING) else _CYCLE[number % len(_CYCLE)]
    values: dict[str, Value] = {}
    redraw: frozenset[str] = frozenset(scope.kinds)
    for attempt in range(_ATTEMPTS):
        if attempt == _ATTEMPTS // 2:
            style = None
        if attempt % 8 == 7 or (redraw & set(scope.sizes)):
            redraw = frozenset(scope.kinds)
            values |= _sizes(scope, rng, number, attempt)
        if not _redraw(scope, rng, values, redraw, style):
            redraw = frozenset(scope.kinds)
            continue
        failed = _first_failure(scope, values)
        if failed is None:
            return Point(values, style or Style.WIDE)
        # Keep the sizes if other symbols are to blame, or only the smallest would survive.
        redraw = failed.symbols - set(scope.sizes) or failed.symbols
    return None


def _first_failure(scope: Scope, values: dict[str, Value]) -> Assumption | None:
    """Impose the equations on the values, and find an assumption that they still break."""
    for assumption in scope.assumptions:  # Sizes first, as they are cheap and cannot be mended.
        if assumption.symbols <= set(scope.sizes) and not _holds(assumption, scope, values):
            return assumption
    for assumption in scope.assumptions:
        if assumption.relation == "=" and not _holds(assumption, scope, values):
            _impose(assumption, scope, values)
    return next((a for a in scope.assumptions if not _holds(a, scope, values)), None)


def _sizes(scope: Scope, rng: Random, number: int, attempt: int) -> dict[str, Value]:
    """Distinct small sizes in every order, with some ones, some ties and a few larger."""
    count = len(scope.sizes)
    if not count:
        return {}
    pool = list(range(2, 2 + max(count, 2 if number < 4 else 3)))
    if number % 16 == 12:
        pool = [size + 4 for size in pool]
    chosen = sorted(pool, key=lambda _: rng.random())[:count]
    if number < 3 and not attempt:
        chosen = sorted(pool[:count], reverse=number != 1) if count > 1 else [2 + number // 2]
    elif number % 8 == 3:
        chosen[number // 8 % count] = 1
    elif number % 16 == 6:
        chosen = chosen[:1] * count
    elif number % 16 == 9:
        chosen[number // 16 % count] = 5
    if attempt > 14:
        chosen = [1 + int(rng.random() * min(attempt, MAX_SIZE)) for _ in chosen]
    sizes: dict[str, Value] = {}
    for name, size in zip(scope.sizes, chosen, strict=True):
        domain = scope.kinds[name].domain
        sizes[name] = min(max(Decimal(size), domain.low + size - 2, domain.low), domain.high)
    return sizes


def _redraw(
    scope: Scope, rng: Random, values: dict[str, Value], names: frozenset[str], style: Style | None
) -> bool:
    def size(text: str | None) -> int | None:
        return None if text is None else int(text if text.isdigit() else entries(values[text])[0])

    for name, kind in scope.kinds.items():
        if name in scope.sizes or name not in names:
            continue
        if kind.bound:
            values[name] = Decimal(1 + int(rng.random() * (size(kind.bound) or 1)))
            continue
        own = style or (_M, _W, _W, _X)[int(rng.random() * 4)]
        value = draw(rng, kind, size(kind.rows), size(kind.cols), own)
        if value is None:
            return False
        values[name] = value
    return True


def _holds(assumption: Assumption, scope: Scope, values: Mapping[str, Value]) -> bool:
    value = run(assumption.difference, scope, values).value
    return value is not None and all(map(HOLDS[assumption.relation], entries(value)))


def admits(scope: Scope, values: Mapping[str, Value], changed: str) -> bool:
    return all(_holds(a, scope, values) for a in scope.assumptions if changed in a.symbols)


def _impose(assumption: Assumption, scope: Scope, values: dict[str, Value]) -> None:
    """Meet an equation by solving for a symbol in which it is linear."""

    def residual(trial: Mapping[str, Value]) -> Sequence[Decimal]:
        value = run(assumption.difference, scope, trial, EXACT.prec // 2).value
        return () if value is None else entries(value)

    earlier = scope.assumptions[: scope.assumptions.index(assumption)]
    spoken_for = {name for other in earlier if other.relation == "=" for name in other.symbols}
    base = residual(values)
    for name in sorted(assumption.symbols - set(scope.sizes), key=lambda n: (n in spoken_for, n)):
        kind, value = scope.kinds[name], values[name]
        if kind.structure or not base:
            continue
        data = entries(value)
        probes = [
            residual(values | {name: replaced(value, {k: x + 1})}) for k, x in enumerate(data)
        ]
        if not all(probes):
            continue
        columns = [[a - b for a, b in zip(probe, base, strict=True)] for probe in probes]
        step = linear_step(columns, base, EXACT.prec // 2)
        solved = {k: context(EXACT.prec // 2).add(data[k], dx) for k, dx in step.items()}
        if solved and all(x in kind.domain for x in solved.values()):
            trial = values | {name: replaced(value, solved)}
            if _holds(assumption, scope, trial):
                values.update(trial)
                return


def linear_step(
    columns: Sequence[Sequence[Decimal]], residual: Sequence[Decimal], digits: int
) -> dict[int, Decimal]:
    """Changes to some unknowns that cancel a residual, given its slope in each unknown."""
    rows = [[*(column[k] for column in columns), -r] for k, r in enumerate(residual)]
    largest = max((abs(x) for column in columns for x in column), default=ZERO)
    with decimal.localcontext(context(digits)):
        pivots, _ = eliminate(Meter(digits, 10**9), rows, len(columns), largest.scaleb(-18))
    return {column: rows[k][-1] for k, column in enumerate(pivots)}


def coordinates(scope: Scope, point: Point, names: frozenset[str]) -> list[Coordinate]:
    """The numbers in a point that a search may change: each symbol's first, then its second..."""
    columns = [
        [(name, place) for place in range(len(entries(point.values[name])))]
        for name, kind in scope.kinds.items()
        if name in names and name not in scope.sizes and can_move(kind)
    ]
    return [found for row in itertools.zip_longest(*columns) for found in row if found]


# A search comes back to the same points, and a formula remembers its value at each Point.
@lru_cache(maxsize=2048)
def shifted(scope: Scope, point: Point, where: Coordinate, x: Decimal) -> Point | None:
    """The point with one number changed, or None if that leaves the domain."""
    name, place = where
    value = moved(scope.kinds[name], point.values[name], place, x)
    if value is None:
        return None
    values = {**point.values, name: value}
    return Point(values, Style.EDGE) if admits(scope, values, name) else None
