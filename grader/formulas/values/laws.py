"""The named laws, and the mean of a function under one."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations, pairwise
from typing import Any

from flint import arb, fmpq_mat
from msgspec import Struct
from msgspec.structs import replace

from grader.formulas.errors import Undefined, Why
from grader.formulas.values import estimates
from grader.formulas.values.arrays import dot, total
from grader.formulas.values.balls import HALF, ONE, ZERO, Meter
from grader.formulas.values.estimates import Curve, Entries
from grader.formulas.values.functions import normal_cdf, normal_density

_INFINITY = arb.pos_inf()
_MAX_TRIALS = 300
Atoms = Sequence[tuple[arb, arb]]


class Law(Struct, frozen=True):
    """Either finitely many atoms with their chances, or a density or mass function on a range."""

    atoms: Atoms = ()
    lower: arb | None = None
    upper: arb | None = None
    density: Callable[[arb], arb] = lambda x: ZERO
    discrete: bool = False
    moment: Callable[[int], arb] | None = None
    # The chances of lying below and above a number.
    tails: Callable[[arb], tuple[arb, arb]] | None = None
    # The variable is `offset` plus `factor` times one with the law above.
    offset: arb = ZERO
    factor: arb = ONE

    @property
    def ends(self) -> tuple[arb, arb]:
        return (
            -_INFINITY if self.lower is None else self.lower,
            _INFINITY if self.upper is None else self.upper,
        )

    @property
    def spread(self) -> tuple[arb, arb]:
        """The mean and the standard deviation, or rough stand-ins."""
        if self.moment is None:
            return ZERO, ONE
        return self.moment(1), (self.moment(2) - self.moment(1) * self.moment(1)).sqrt()

    def draw(self, share: arb) -> arb:
        """One of its values, for a number between 0 and 1."""
        if self.atoms:
            return self.atoms[int(float(share) * len(self.atoms))][0]
        if self.lower is None:
            return self.spread[0] + self.spread[1] * (4 * share - 2)
        if self.discrete:
            return self.lower + int(5 * float(share))
        return self.lower + share * (
            3 * self.spread[0] if self.upper is None else self.upper - self.lower
        )


def _require(*conditions: bool) -> None:
    if not all(conditions):
        raise Undefined(Why.DOMAIN)


def _shifted_moment(mean: arb, central: Callable[[int], arb]) -> Callable[[int], arb]:
    """The raw moments of a symmetric law, from its even central ones."""
    return lambda k: total(
        [
            math.comb(k, j) * central(j) * math.prod([mean] * (k - j), start=ONE)
            for j in range(0, k + 1, 2)
        ]
    )


def normal(mean: arb, variance: arb) -> Law:
    _require(variance >= 0 or 0 in variance)
    if not variance > 0:
        return Law([(mean, ONE)])
    width = variance.sqrt()
    return Law(
        density=lambda x: normal_density((x - mean) / width) / width,
        moment=_shifted_moment(mean, lambda j: math.prod(range(1, j, 2)) * width**j),
        tails=lambda x: (normal_cdf((x - mean) / width), normal_cdf((mean - x) / width)),
    )


def _laplace(mean: arb, scale: arb) -> Law:
    _require(scale > 0)
    moment = _shifted_moment(mean, lambda j: math.factorial(j) * scale**j)
    return Law(density=lambda x: (-abs(x - mean) / scale).exp() / (2 * scale), moment=moment)


def _uniform(a: arb, b: arb) -> Law:
    _require(a < b)
    moment = _shifted_moment((a + b) / 2, lambda j: ((b - a) / 2) ** j / (j + 1))
    return Law(
        (),
        a,
        b,
        lambda x: 1 / (b - a),
        False,
        moment,
        lambda x: ((x - a) / (b - a), (b - x) / (b - a)),
    )


def gamma(shape: arb, rate: arb) -> Law:
    _require(shape > 0, rate > 0)
    scale = rate**shape * shape.rgamma()
    return Law(
        lower=ZERO,
        density=lambda x: scale * x ** (shape - 1) * (-rate * x).exp(),
        moment=lambda k: shape.rising(k) / rate**k,
        tails=(lambda x: (-(-rate * x).expm1(), (-rate * x).exp())) if shape == 1 else None,
    )


def _beta(a: arb, b: arb) -> Law:
    _require(a > 0, b > 0)
    scale = (a + b).gamma() * a.rgamma() * b.rgamma()
    return Law(
        (),
        ZERO,
        ONE,
        lambda x: scale * x ** (a - 1) * (1 - x) ** (b - 1),
        False,
        lambda k: a.rising(k) / (a + b).rising(k),
    )


def _binomial(n: arb, p: arb) -> Law:
    count = Meter(0).whole(n)
    _require(count is not None and count >= 0, not p < 0, not p > 1)
    if count is None or count > _MAX_TRIALS:
        raise Undefined(Why.TOO_LARGE)
    if p.is_zero() or p == 1:
        return Law([(n * p, ONE)])
    return Law(
        [(arb(k), math.comb(count, k) * p**k * (1 - p) ** (count - k)) for k in range(count + 1)]
    )


def poisson(rate: arb) -> Law:
    _require(rate > 0)

    @cache
    def moment(k: int) -> arb:
        return rate * total([math.comb(k - 1, j) * moment(j) for j in range(k)]) if k else ONE

    return Law((), ZERO, None, lambda k: (-rate).exp() * rate**k * (k + 1).rgamma(), True, moment)


def _geometric(p: arb) -> Law:
    """The number of trials up to and with the first success."""
    _require(p > 0, p < 1)

    @cache
    def moment(k: int) -> arb:
        return (
            1 + (1 - p) / p * total([math.comb(k, j) * moment(j) for j in range(k)]) if k else ONE
        )

    return Law((), ONE, None, lambda k: p * (1 - p) ** (k - 1), True, moment)


LAWS: dict[str, Callable[..., Law]] = {
    "normal": normal,
    "laplace": _laplace,
    "uniform": _uniform,
    "gamma": gamma,
    "exponential": lambda rate: gamma(ONE, rate),
    "chisquared": lambda k: gamma(k / 2, HALF),
    "beta": _beta,
    "binomial": _binomial,
    "bernoulli": lambda p: _binomial(ONE, p),
    "sign": lambda: Law([(-ONE, HALF), (ONE, HALF)]),
    "poisson": poisson,
    "geometric": _geometric,
}


def extreme(law: Law, count: int, greatest: bool) -> Law | None:
    """The law of the greatest or the least of a sample, where its tails are known."""
    tails = law.tails
    if tails is None:
        return None

    def density(x: arb) -> arb:
        return count * law.density(x) * math.prod([tails(x)[not greatest]] * (count - 1), start=ONE)

    return Law((), law.lower, law.upper, density)


def of_sum(names: set[str], offset: arb, terms: list[tuple[arb, arb, arb]]) -> Law | None:
    """The law of a linear form, from each term's coefficient, mean and standard deviation."""
    mean = total([slope * own for slope, own, _ in terms])
    if names == {"normal"}:
        return normal(
            offset + mean, total([(slope * width) * (slope * width) for slope, _, width in terms])
        )
    slope, own, _ = terms[0]
    if names == {"exponential"} and all((a * b).overlaps(slope * own) for a, b, _ in terms):
        return replace(gamma(arb(len(terms)), 1 / own), offset=offset, factor=slope)
    if names == {"poisson"} and all(a.overlaps(slope) for a, _, _ in terms):
        return replace(poisson(mean / slope), offset=offset, factor=slope)
    return None


@cache
def _interpolation(degree: int) -> list[list[Any]]:
    """Turns moments into weights on 0, 1, ..., `degree`."""
    powers = fmpq_mat([[x**k for x in range(degree + 1)] for k in range(degree + 1)])
    return [list(row) for row in powers.inv().tolist()]


def exact_atoms(law: Law, degree: int | None) -> Atoms:
    """Finitely many weighted values that give the mean of any polynomial of this degree, if any."""
    if degree is None or law.moment is None or 0 < len(law.atoms) <= degree:
        return law.atoms
    moments = [law.moment(k) for k in range(degree + 1)]
    return [(arb(x), dot(moments, row)) for x, row in enumerate(_interpolation(degree))]


def weighted(atoms: Sequence[tuple[object, arb]], f: Callable[..., Entries]) -> list[arb]:
    weights = [weight for _, weight in atoms]
    return [dot(weights, values) for values in zip(*[f(x) for x, _ in atoms], strict=True)]


def average(m: Meter, law: Law, degree: int | None, f: Curve) -> list[arb]:
    """The mean of `f`, which is a polynomial of at most `degree` unless that is None."""
    if atoms := exact_atoms(law, degree):
        return weighted(atoms, f)
    lower, upper = law.ends
    centre, scale = law.spread

    def term(x: arb) -> Entries:
        if (
            law.moment and law.tails is None and law.lower is None
        ):  # Laplace's density has a corner.
            m.switches[id(law)] = [x - centre]
        density = law.density(x)
        return [density * y for y in f(law.offset + law.factor * x)]

    if law.discrete:
        return estimates.series(m, term, int(float(lower)))
    return estimates.integral(m, term, lower, upper, centre, scale)


def stepwise(m: Meter, law: Law, cuts: list[arb]) -> Atoms:
    """One value between each two cuts, with the chance of lying there."""
    assert law.tails
    lower, upper = law.ends
    ends = [end for end in law.ends if end.is_finite()]
    # Where these change places, an integral round this mean has a corner.
    m.switches["cuts"] = [a - b for a, b in combinations([*cuts, *ends], 2)]
    inner = sorted((cut for cut in cuts if lower < cut < upper), key=arb.mid)
    tails = [(ZERO, ONE), *map(law.tails, inner), (ONE, ZERO)]
    atoms = []
    for (a, b), (near, far) in zip(pairwise([lower, *inner, upper]), pairwise(tails), strict=True):
        if a < b:
            low = a if a.is_finite() else b - 1 - abs(b) if b.is_finite() else ZERO
            high = b if b.is_finite() else low + 1 + abs(low)
            # The smaller tails lose no digits.
            atoms.append(
                ((low + high) / 2, far[0] - near[0] if near[0] < HALF else near[1] - far[1])
            )
    return atoms
