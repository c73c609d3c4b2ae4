"""Numerical solutions of one equation, with the other symbols held fixed."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from grader.formulas.arithmetic import DIGITS, ONE, ZERO
from grader.formulas.kinds import Domain
from grader.formulas.sampling import linear_step

Vector = Sequence[Decimal]
# The left side minus the right at given values of the unknowns, or None where it has no value.
Residual = Callable[[Vector], Vector | None]
_CLOSE = Decimal("1e-36")
_DISTANCES = [Decimal(f"{10 ** (k / 4):.3g}") for k in range(-8, 9)]
_DISTANCES += [Decimal(f"1.3e{k}") for k in (-30, -12, -8, -6, -4, -3, 3, 4, 5, 6, 8, 12, 30)]


@lru_cache(maxsize=64)
def grid(domain: Domain) -> list[Decimal]:
    """Values across a domain, closer together near zero and near its ends."""
    ends = [end for end in (domain.low, domain.high) if end.is_finite()]
    centres = [*ends, ZERO] if domain.low < 0 < domain.high else ends
    found = {c + sign * d for c in centres for d in _DISTANCES for sign in (1, -1)} | {*centres}
    if len(ends) == 2:
        found |= {ends[0] + (ends[1] - ends[0]) * k / 16 for k in range(16)}
    return sorted(x for x in found if x in domain)


def size(vector: Vector) -> Decimal:
    return max(map(abs, vector))


def solves(residual: Residual, x: Vector) -> bool | None:
    """Whether the residual at x is negligible beside that a little way off. None if undefined."""
    here = residual(x)
    if here is None or not any(here):
        return None if here is None else True
    step = (size(x) or ONE).scaleb(-14)
    near = [residual([v + sign * step * (k + 1) ** 2 for k, v in enumerate(x)]) for sign in (1, -1)]
    sizes = [size(found) for found in near if found is not None]
    return bool(sizes) and size(here) < max(sizes).scaleb(-12)


def scan(residual: Residual, places: list[Decimal]) -> list[Decimal]:
    """The roots of an equation in one unknown that a grid brackets or comes near."""
    heights = [(x, found[0] if (found := residual([x])) else None) for x in places]
    roots = [x for x, y in heights if y == 0]
    for (a, low), (b, high) in pairwise(heights):
        if low and high and (low < 0) != (high < 0):
            roots += _bracketed(residual, a, low, b, high)
        elif (low is None) != (high is None) and (low or high):
            roots += _before_edge(residual, *((a, b) if low else (b, a)))
    for (a, before), (x, y), (b, after) in zip(heights, heights[1:], heights[2:], strict=False):
        if before and y and after and 0 < y / before < 1 and 0 < y / after < 1:
            roots += _in_dip(residual, a, x, b, y)
    return [x for x in roots if solves(residual, [x])]


def _bracketed(
    residual: Residual, a: Decimal, low: Decimal, b: Decimal, high: Decimal
) -> list[Decimal]:
    """Ridders' method: at least as sure as bisection, and quadratic near a simple root."""
    x = a
    for _ in range(100):
        middle = (a + b) / 2
        if (found := residual([middle])) is None:
            return []
        y, previous = found[0], x
        x = middle + (middle - a) * y.copy_sign(y * low) / (y * y - low * high).sqrt()
        if (found := residual([x])) is None:
            return []
        if not found[0] or (abs(x - previous) <= _CLOSE * abs(x) and abs(found[0]) < abs(y)):
            return [x]
        known = sorted([(a, low), (middle, y), (x, found[0]), (b, high)])
        changes = [(p, q) for p, q in pairwise(known) if (p[1] < 0) != (q[1] < 0)]
        (a, low), (b, high) = changes[0]
        if not low or not high or abs(found[0]) > 1000 * max(abs(known[0][1]), abs(known[3][1])):
            return [b if low else a]
    return [x]


def _before_edge(residual: Residual, inside: Decimal, outside: Decimal) -> list[Decimal]:
    """A root between the last grid point with a value and the edge of the equation's domain."""
    start = residual([inside])
    for _ in range(12):
        middle = (inside + outside) / 2
        found = residual([middle])
        if found is None or start is None:
            outside = middle
        elif not found[0]:
            return [middle]
        elif (found[0] < 0) != (start[0] < 0):
            return _bracketed(residual, inside, start[0], middle, found[0])
        else:
            inside, start = middle, found
    return []


def _in_dip(residual: Residual, a: Decimal, x: Decimal, b: Decimal, y: Decimal) -> list[Decimal]:
    """A double root, or two close ones, where the residual dips between grid points."""
    for _ in range(25):
        h = (b - a).scaleb(-16)
        near = [residual([x + k * h]) for k in (-1, 0, 1)]
        down, here, up = (found[0] if found else None for found in near)
        if here == 0:
            return [x]
        if down is None or here is None or up is None or down + up == 2 * here:
            return []
        if (here < 0) != (y < 0):
            ends = [(end, residual([end])) for end in (a, b)]
            return [r for end, at in ends if at for r in _bracketed(residual, end, at[0], x, here)]
        step = h * (down - up) / (2 * (down + up - 2 * here))
        if abs(step) < h.scaleb(-10) or not a < x + step < b:
            break
        x += step
    return [x]


def newton(residual: Residual, start: Vector) -> Vector | None:
    """A solution near `start`. Unknowns that the equation leaves free keep their values."""
    x, here = list(start), residual(start)
    for _ in range(30):
        if here is None:
            return None
        if not any(here):
            return x
        h = max(size(x), ONE).scaleb(-24)
        probes = [residual([v + h * (j == k) for j, v in enumerate(x)]) for k in range(len(x))]
        columns = [[(a - b) / h for a, b in zip(p, here, strict=True)] for p in probes if p]
        step = linear_step(columns, here, DIGITS) if len(columns) == len(x) else {}
        if not step:
            return None
        if size(list(step.values())) < _CLOSE * max(size(x), ONE):
            x = [v + step.get(k, ZERO) for k, v in enumerate(x)]
            x = [v if abs(v) > _CLOSE else ZERO for v in x]
            return x if solves(residual, x) else None
        for halving in range(8):
            trial = [v + step.get(k, ZERO) / 2**halving for k, v in enumerate(x)]
            there = residual(trial)
            if there is not None and sum(r * r for r in there) < sum(r * r for r in here):
                x, here = trial, there
                break
        else:
            return None
    return None
