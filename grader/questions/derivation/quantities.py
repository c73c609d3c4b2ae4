"""Tells the quantities in a formula apart by their values, so that spelling does not matter."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import combinations, product

from msgspec import Struct

from grader import formulas
from grader.formulas import Formula, Subterm

Values = Sequence[float]

_NEGLIGIBLE = 1e-18  # what is left of a zero after rounding
_MOST_PIECES = 12
_UNWORKED = "d"
_DIGITS = 10
PENDING = frozenset({"integrate", "limit", "sum", "prod", "E", "Var", "Cov", "P"})


class Makeup(Struct, frozen=True):
    """What a line is made of. Order, numeric factors and terms that cancel leave no trace."""

    shape: frozenset[str] = frozenset()  # its compound parts, as written
    written_out: frozenset[str] = frozenset()  # and with its definitions written out
    spelling: frozenset[str] = frozenset()  # its shape, with the terms that cancel
    quantities: frozenset[str] = frozenset()  # all its parts, each up to a factor and a power

    def __or__(self, other: "Makeup") -> "Makeup":
        return Makeup(
            self.shape | other.shape,
            self.written_out | other.written_out,
            self.spelling | other.spelling,
            self.quantities | other.quantities,
        )

    def restates(self, other: "Makeup") -> bool:
        return self.shape == other.shape or self.written_out == other.written_out


def makeup(*sides: Formula) -> Makeup:
    return sum_of(_makeup(side, side.text, side.scope) for side in sides)


def sum_of(makeups: Iterable[Makeup]) -> Makeup:
    total = Makeup()
    for each in makeups:
        total |= each
    return total


@lru_cache(maxsize=2048)
def _makeup(formula: Formula, *cache_key: object) -> Makeup:
    root = formulas.anatomy(formula)
    views = _shape(root), _shape(root, written_out=True), _shape(root, cancel=False)
    shape, written_out, spelling = (frozenset(v) or frozenset(_fixed_shape(root)) for v in views)
    quantities = frozenset(_quantities(root, written_out=True))
    # An integral that is still to be worked out is not yet its value, even if all in it is fixed.
    marks = formula.operations & PENDING
    marks |= set(_fixed_shape(root) if marks & {"integrate", "limit"} else ())
    return Makeup(shape | marks, written_out | marks, spelling | marks, quantities)


def values_of(formula: Formula) -> Values:
    return formulas.anatomy(formula).values


def value_key(values: Values) -> str:
    """The same for equal values."""
    return " ".join("0" if abs(x) < _NEGLIGIBLE else f"{x:.8e}" for x in values)


def alike(first: Formula, second: Formula) -> bool:
    """A quick test of equality at a few points, which places a line but never judges it."""
    values = values_of(first)
    return not all(map(math.isnan, values)) and value_key(values) == value_key(values_of(second))


def difference(first: Formula, second: Formula) -> Values:
    return _combined(values_of(first), values_of(second))[1]


def proportion(values: Values) -> str:
    """The same for values that differ by a constant factor. Empty for a constant."""
    scale = next((x for x in values if abs(x) >= _NEGLIGIBLE), None)
    if scale is None or all(math.isnan(x) or math.isclose(x, scale) for x in values):
        return ""
    return value_key([x / scale for x in values])


def quantity(values: Values) -> str:
    """The same for values that differ by a constant factor or a power. Empty for a constant."""
    logs = {n: math.log(abs(x)) for n, x in enumerate(values) if 0 < abs(x) < math.inf}
    if not logs or max(logs.values()) < math.log(_NEGLIGIBLE):
        return ""
    rises = {n: x - next(iter(logs.values())) for n, x in logs.items()}
    scale = next((x for x in rises.values() if abs(x) > 1e-7), None)
    if scale is None:
        return ""
    return _digest(" ".join(f"{n}:{round(x / scale, 5) + 0.0}" for n, x in rises.items()))


def within_a_step(sides: Sequence[Formula], *, written_out: bool) -> frozenset[str]:
    """The quantities of a result, with those that one step back from it gives."""
    roots = [formulas.anatomy(side) for side in sides]
    found = {q for root in roots for q in _quantities(root, written_out=written_out)}
    pieces = [piece.values for root in roots for piece in _pieces(root)][:_MOST_PIECES]
    for first, second in combinations(pieces, 2):
        found.update(map(quantity, _combined(first, second)))
    for part in (part for root in roots for part in _walk(root)):
        found.update(map(quantity, _multiplied_out(part)))
    return frozenset(found)


def is_unworked(quantity: str) -> bool:
    """Whether a quantity holds a derivative that is still to be taken."""
    return len(quantity) > _DIGITS


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:_DIGITS]


def _walk(part: Subterm) -> Iterator[Subterm]:
    yield part
    for inner in part.parts:
        yield from _walk(inner)


def _tag(part: Subterm) -> str:
    """A derivative that is still to be taken is not yet its value."""
    return _UNWORKED * any(inner.kind == "derivative" for inner in _walk(part))


def _uncancelled(part: Subterm) -> Sequence[Subterm]:
    """The parts, without the terms of a sum that are added and taken away again."""
    if part.kind != "sum":
        return part.parts
    kept: dict[int, Subterm] = {}
    for place, term in enumerate(part.parts):
        opposite = value_key([-x for x in term.values]), _outline(term)
        twins = [n for n, t in kept.items() if (value_key(t.values), _outline(t)) == opposite]
        if twins:
            del kept[twins[0]]
        else:
            kept[place] = term
    return list(kept.values())


def _outline(part: Subterm) -> set[str]:
    return {proportion(inner.values) for inner in _walk(part)} - {""}


def _shape(part: Subterm, *, written_out: bool = False, cancel: bool = True) -> Iterator[str]:
    own = proportion(part.values)
    if not own or part.kind == "symbol":
        return
    parts = _uncancelled(part) if cancel else part.parts
    inner = parts if written_out or part.kind != "defined" else ()
    symbols = [p.values for p in _walk(part) if p.kind == "symbol"]
    inverses = [[1 / x if x else math.nan for x in values] for values in symbols]
    if own not in map(proportion, symbols + inverses):  # `2n` and `1/n` are no more than `n`
        yield _tag(part) + own
    for each in inner:
        yield from _shape(each, written_out=written_out, cancel=cancel)


def _fixed_shape(root: Subterm) -> Iterator[str]:
    """The shape of a formula that is constant, from all that is in it."""
    for part in _walk(root):
        if part.kind not in ("number", "symbol") and not (part is root and len(part.parts) < 2):
            yield proportion(part.values) or value_key([abs(x) for x in part.values])


def _quantities(part: Subterm, *, written_out: bool) -> Iterator[str]:
    inner = _uncancelled(part) if written_out or part.kind != "defined" else ()
    if own := quantity(part.values):
        yield _tag(part) + own
        if part.kind == "product" and (core := quantity(_core(part))):
            yield _tag(part) + core
    elif part.kind in ("other", "product") and (
        within := sorted({quantity(p.values) for p in inner} - {""})
    ):
        # What comes to a constant, such as the sum of the deviations, is told by its parts.
        yield _digest(" ".join(within))
    for each in inner:
        yield from _quantities(each, written_out=written_out)


def _factors(part: Subterm) -> Iterator[Subterm]:
    for factor in part.parts:
        yield from _factors(factor) if factor.kind == "product" else [factor]


def _core(part: Subterm) -> Values:
    """A product without the lone symbols that multiply or divide it."""
    factors = [factor for factor in _factors(part) if quantity(factor.values)]
    compound = [factor.values for factor in factors if factor.kind != "symbol"]
    if len(compound) != 2 or len(compound) == len(factors):
        return ()
    return _combined(*compound)[2]


def _pieces(root: Subterm) -> list[Subterm]:
    """The whole, and the terms or factors at the top of it."""
    inner = list(_factors(root)) if root.kind == "product" else root.parts * (root.kind == "sum")
    return [root, *(part for part in inner if part.kind != "number")]


def _combined(first: Values, second: Values) -> list[Values]:
    """Their sum, difference, product and quotient."""
    pairs = list(zip(first, second, strict=False))
    return [
        [0.0 if math.isclose(a, -b) else a + b for a, b in pairs],
        [0.0 if math.isclose(a, b) else a - b for a, b in pairs],
        [a * b for a, b in pairs],
        [a / b if b else math.nan for a, b in pairs],
    ]


def _multiplied_out(part: Subterm) -> list[Values]:
    """The terms that come of multiplying out a bracket, or the square of one."""
    if part.kind == "sum":
        return [term.values for term in part.parts[:_MOST_PIECES]]
    if part.kind == "product":
        return [
            _combined(term, _combined(part.values, factor.values)[3])[2]
            for factor in _factors(part)
            for term in _multiplied_out(factor)
        ]
    base = part.parts[0] if part.parts else part
    if base.kind == "sum" and value_key([x * x for x in base.values]) == value_key(part.values):
        terms = _multiplied_out(base)
        return [_combined(a, b)[2] for a, b in product(terms, terms)]
    return []
