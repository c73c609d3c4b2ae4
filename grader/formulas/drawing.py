"""Seeded random values for a symbol of each kind. Every value is an exact decimal."""

from decimal import Decimal
from enum import Enum
from random import Random

from grader.formulas.arithmetic import ONE, ZERO
from grader.formulas.arrays import Array, Value, diagonal, entries, replaced, shaped
from grader.formulas.kinds import Domain, Kind


class Style(Enum):
    SIMPLE = "small round numbers, which make a counterexample easy to check"
    MILD = "near 1"
    WIDE = "from a thousandth to a thousand"
    EXTREME = "from a billionth to a billion"
    POSITIVE = "mild, and positive where allowed"
    NEGATIVE = "mild, and negative where allowed"
    EDGE = "zeros, ones, ties and the ends of intervals"

    @property
    def generic(self) -> bool:
        """Whether coincidences between real values are out of the question."""
        return self not in (Style.SIMPLE, Style.EDGE)

    @property
    def mild(self) -> bool:
        return self in (Style.MILD, Style.POSITIVE, Style.NEGATIVE)


_SIMPLE = [Decimal(x) for x in ("2", "3", "1", "4", "5", "-1", "-2", "-3")]
_FRACTIONS = [Decimal(x) for x in ("0.2", "0.25", "0.4", "0.5", "0.75", "0.9")]
_EDGES = [Decimal(x) for x in ("0", "0", "1", "1", "-1", "2", "0.5")]
_POWERS = {Style.WIDE: 3, Style.EXTREME: 9}


def _magnitude(rng: Random, style: Style) -> Decimal:
    span = _POWERS.get(style, 0.6)
    return Decimal(f"{10 ** ((2 * rng.random() - 1) * span):.7g}")


def _pick(rng: Random, options: list[Decimal]) -> Decimal:
    return options[int(rng.random() * len(options))]


def draw_number(rng: Random, domain: Domain, style: Style) -> Decimal:
    for _ in range(50):
        x = _integer(rng, domain, style) if domain.whole else _real(rng, domain, style)
        if x in domain:
            return x
        style = Style.MILD if style.generic or rng.random() < 0.1 else style
    return domain.low if domain.whole else (domain.low + domain.high) / 2


def _real(rng: Random, domain: Domain, style: Style) -> Decimal:
    low, high = domain.low, domain.high
    bounded = low.is_finite() and high.is_finite()
    if style is Style.EDGE:
        return _pick(rng, [*_EDGES, low, high])
    if style is Style.SIMPLE:
        return low + (high - low) * _pick(rng, _FRACTIONS) if bounded else _pick(rng, _SIMPLE)
    if bounded:
        share = Decimal(f"{rng.random():.7f}")
        if style in _POWERS:
            share = min(size := _magnitude(rng, style), Decimal(f"{1 / size:.7g}"))
        return low + (high - low) * share if rng.random() < 0.5 else high - (high - low) * share
    return _away_from_edge(rng, domain, style, _magnitude(rng, style))


def _away_from_edge(rng: Random, domain: Domain, style: Style, distance: Decimal) -> Decimal:
    if domain.low.is_finite():
        return domain.low + distance
    if domain.high.is_finite():
        return domain.high - distance
    negative = style is Style.NEGATIVE or (style is not Style.POSITIVE and rng.random() < 0.5)
    return -distance if negative else distance


def _integer(rng: Random, domain: Domain, style: Style) -> Decimal:
    if domain.high - domain.low < 30:
        return domain.low + int(rng.random() * int(domain.high - domain.low + 1))
    reach = {Style.EDGE: 2, Style.SIMPLE: 5, Style.WIDE: 40}.get(style, 10)
    distance = int(rng.random() * reach)
    if style is Style.EXTREME:
        distance = int(rng.random() * 90 if rng.random() < 0.5 else 10 ** (4 + 3 * rng.random()))
    if domain.high.is_finite() and rng.random() < 0.5:
        return domain.high - distance
    return _away_from_edge(rng, domain, style, Decimal(distance))


def draw(rng: Random, kind: Kind, rows: int | None, cols: int | None, style: Style) -> Value | None:
    """A value of the kind, or None if there is none at these sizes."""
    height, width = rows or 1, cols or 1
    match kind.structure:
        case "function" | "positive function":
            return Array(4, None, [draw_number(rng, Domain(), Style.MILD) for _ in range(4)])
        case "simplex":
            return Array(rows, cols, _shares(rng, height * width, style))
        case "stochastic":
            return Array(rows, cols, [x for _ in range(height) for x in _shares(rng, width, style)])
        case "unit":
            return Array(rows, cols, _rotation(rng, height * width)[0])
        case "orthogonal":
            data = [x for row in _rotation(rng, height) for x in row[:width]]
            return Array(rows, cols, data) if width <= height else None
        case "diagonal":
            return diagonal([draw_number(rng, kind.domain, style) for _ in range(height)])
        case "spd" | "psd":
            return _gram(rng, height, kind.structure == "spd", style)
    if style is Style.EXTREME and kind.rank and not kind.domain.whole:
        style = Style.WIDE
    data = [draw_number(rng, kind.domain, style) for _ in range(height * width)]
    if kind.structure == "symmetric":
        data = [data[min(i, j) * width + max(i, j)] for i in range(height) for j in range(width)]
    return shaped(rows, cols, data)


def _shares(rng: Random, count: int, style: Style) -> list[Decimal]:
    """Positive numbers that sum to exactly one."""
    if style is Style.EDGE:
        weights = [ONE] * count
    else:
        weights = [abs(draw_number(rng, Domain(), style)) for _ in range(count)]
    whole = sum(weights)
    shares = [Decimal(f"{w / whole:.{7 if style.generic else 2}g}") for w in weights]
    shares[shares.index(max(shares))] += 1 - sum(shares)
    return shares


def _rotation(rng: Random, size: int) -> list[list[Decimal]]:
    """An orthogonal matrix. Powers of (3 + 4i)/5 give angles with terminating sines."""
    rows = diagonal([_pick(rng, [ONE, -ONE]) for _ in range(size)]).by_rows()
    for i in range(size):
        for j in range(i):
            cos, sin = ONE, ZERO
            for _ in range(1 + int(rng.random() * (6 if size < 10 else 2))):
                cos, sin = (3 * cos - 4 * sin) / 5, (4 * cos + 3 * sin) / 5
            pairs = list(zip(rows[i], rows[j], strict=True))
            rows[i] = [cos * a - sin * b for a, b in pairs]
            rows[j] = [sin * a + cos * b for a, b in pairs]
    return rows


def _gram(rng: Random, size: int, definite: bool, style: Style) -> Array:
    width = size if definite or style.generic else max(1, size - 1)
    mild = Style.MILD if style.generic else style
    factor = [[draw_number(rng, Domain(), mild) for _ in range(width)] for _ in range(size)]
    scale = _magnitude(rng, style) if style.generic else ONE
    ridge = (_magnitude(rng, style) if style.generic else ONE) if definite else ZERO
    data = [
        scale * sum(x * y for x, y in zip(a, b, strict=True)) + (ridge if a is b else ZERO)
        for a in factor
        for b in factor
    ]
    return Array(size, size, data)


def can_move(kind: Kind) -> bool:
    return kind.structure in ("", "symmetric", "simplex")


def moved(kind: Kind, value: Value, place: int, x: Decimal) -> Value | None:
    """The value with one entry set to `x` and still of its kind, or None if it cannot be."""
    changes = {place: x}
    data = entries(value)
    if isinstance(value, Array) and kind.structure == "symmetric":
        row, column = divmod(place, value.cols or 1)
        changes[column * (value.cols or 1) + row] = x
    elif kind.structure == "simplex":
        if len(data) == 1:
            return None
        other = (place + 1) % len(data)
        changes[other] = data[other] + data[place] - x
    return replaced(value, changes) if all(y in kind.domain for y in changes.values()) else None
