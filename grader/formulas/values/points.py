"""The seeded sequence of points at which a scope's formulas are compared."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random

from flint import arb
from msgspec import Struct, field

from grader.formulas import tree
from grader.formulas.meaning import MAX_SIZE, Assumption, Domain, Kind, Scope, declare
from grader.formulas.values import stated
from grader.formulas.values.arrays import (
    Value,
    Values,
    column,
    entries,
    like,
    linear_step,
    replaced,
)
from grader.formulas.values.balls import BITS, POINT_BITS, Meter, precision
from grader.formulas.values.draws import Style, ball, can_move, draw, draw_density, inside, moved
from grader.formulas.values.expectation import size_at
from grader.formulas.values.machine import HOLDS, MAX_ROUGH_WORK, run
from grader.formulas.values.tables import draw_table, tables, turned_to

_S, _M, _W, _X, _E = Style.SIMPLE, Style.MILD, Style.WIDE, Style.EXTREME, Style.EDGE
_OPENING = [_S, _S, _M, _S, _M, Style.POSITIVE, Style.NEGATIVE, _E]
# None stands for a different style for each symbol.
_CYCLE = [_M, _W, _M, None, _E, _M, _W, _X, _M, None, _S, Style.POSITIVE, _W, _E, _M, _X]
_ATTEMPTS = 40
_WEIGHTS = Kind(Domain(0, 1), structure="simplex")
# A key of a point's values, and a position in that value's entries.
Coordinate = tuple[str, int]


class Point(Struct, frozen=True, eq=False):
    values: Mapping[str, Value]
    style: Style
    # Whether integrals and series can be worked out here.
    tame: bool = True
    _rounded: dict[int, Values] = field(default_factory=dict)

    def at(self, bits: int) -> Values:
        if bits not in self._rounded:
            with precision(bits):
                found: Values = {
                    name: +v if isinstance(v, arb) else like(v, [+x for x in entries(v)])
                    for name, v in self.values.items()
                }
            self._rounded[bits] = found
        return self._rounded[bits]


@lru_cache(maxsize=256)
def _known(scope: Scope) -> dict[int, Point | None]:
    """Scopes that differ only in definitions that no assumption uses share their points."""
    symbols, definitions, assume = scope.declaration
    used = {name for one in scope.assumptions for name in tree.shown_names(one.difference)}
    plain = definitions and used <= set(scope.kinds)
    return _known(declare(symbols, assume=assume)) if plain else {}


def points(scope: Scope, count: int) -> Iterator[Point]:
    """Those of the first `count` points that could be made to meet the assumptions."""
    known = _known(scope)
    for number in range(count):
        if number not in known:
            with precision(POINT_BITS):
                known[number] = _point(scope, number)
        if point := known[number]:
            yield point
        elif number == 30 and not any(known[k] for k in range(number)):
            return


def _point(scope: Scope, number: int) -> Point | None:
    rng = Random(number)
    style = _OPENING[number] if number < len(_OPENING) else _CYCLE[number % len(_CYCLE)]
    values: Values = {}
    redraw: frozenset[str] = frozenset(scope.kinds)
    for attempt in range(_ATTEMPTS):
        if attempt == _ATTEMPTS // 2:
            style = _M if scope.words.has_random else None
        if attempt % 8 == 7 or (redraw & set(scope.sizes)):
            redraw = frozenset(scope.kinds)
            values |= _fitting_sizes(scope, rng, number, attempt)
        if not (
            _redraw(scope, rng, values, redraw, style, number)
            and _draw_laws(scope, rng, values, style, number)
        ):
            redraw = frozenset(scope.kinds) - set(scope.sizes if attempt % 4 < 3 else ())
            continue
        failed = _first_failure(scope, values)
        if failed is None:
            return Point(values, style or _W, (style or _W).tame)
        # Keep the sizes if other symbols are to blame, or only the smallest would survive.
        redraw = failed.symbols - set(scope.sizes) or failed.symbols
    return None


def _first_failure(scope: Scope, values: Values) -> Assumption | None:
    """Impose the equations on the values, and find an assumption that they still break."""
    for assumption in scope.assumptions:  # Sizes first, as they are cheap and cannot be mended.
        if assumption.symbols <= set(scope.sizes) and not holds(assumption, scope, values):
            return assumption
    for assumption in scope.assumptions:
        if assumption.relation == "=" and not holds(assumption, scope, values):
            _impose(assumption, scope, values)
    return next((a for a in scope.assumptions if not holds(a, scope, values)), None)


def _fitting_sizes(scope: Scope, rng: Random, number: int, attempt: int) -> Values:
    """Tables are costly, so with random symbols the sizes are settled first, and kept small."""
    if not scope.words.has_random:
        return _sizes(scope, rng, number, attempt)
    rules = [one for one in scope.assumptions if one.symbols <= set(scope.sizes)]
    for again in range(min(attempt, 1), _ATTEMPTS):
        sizes = _sizes(scope, rng, number, again)
        if all(holds(rule, scope, sizes) for rule in rules):
            break
    return sizes


def _sizes(scope: Scope, rng: Random, number: int, attempt: int) -> Values:
    """Distinct small sizes in every order, with some ones, some ties and a few larger."""
    count = len(scope.sizes)
    if not count:
        return {}
    pool = list(range(2, 2 + max(count, 2 if number < 4 else 3)))
    if number % 16 == 12 and not scope.words.has_random:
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
    if attempt > 14 and any(set(a.symbols) <= set(scope.sizes) for a in scope.assumptions):
        chosen = [1 + int(rng.random() * min(attempt, MAX_SIZE)) for _ in chosen]
    sizes: Values = {}
    for name, size in zip(scope.sizes, chosen, strict=True):
        domain = scope.kinds[name].domain
        sizes[name] = arb(min(max(size, domain.low + size - 2, domain.low), domain.high))
    return sizes


def _redraw(
    scope: Scope,
    rng: Random,
    values: Values,
    names: frozenset[str],
    style: Style | None,
    number: int,
) -> bool:
    for name, kind in scope.kinds.items():
        if name in scope.sizes or name not in names or kind.random:
            continue
        value: Value | None
        if kind.bound:
            value = arb(1 + int(rng.random() * (size_at(kind.bound, values) or 1)))
        elif kind.structure == "density":
            value = draw_density(rng, number, style)
        else:
            own = style or rng.choice([_M, _W, _W, _X])
            value = draw(rng, kind, size_at(kind.rows, values), size_at(kind.cols, values), own)
        if value is None:
            return False
        values[name] = value
    return True


def _draw_laws(scope: Scope, rng: Random, values: Values, style: Style | None, number: int) -> bool:
    """Draw the random symbols. False if a law's parameters or stated moments are impossible."""
    for name in scope.laws:
        count = size_at(scope.kinds[name].copies, values) or 1
        values[f"{name} shares"] = column(
            [ball(round(rng.uniform(0.05, 0.95), 2)) for _ in range(count)]
        )
        if run(_symbol(name), scope, values).value is None:
            return False
    for copies in tables(scope):
        draw_table(scope, copies, rng, style or _W, values, number == 0)
    # At an edge, rather fit the other symbols to the law, which keeps its values at their bounds.
    if style is _E and scope.assumptions and tables(scope):
        fitted = dict(values)
        if _first_failure(scope, fitted) is None:
            values.update(fitted)
            return True
    return all(stated.impose(scope, copies, values) for copies in tables(scope))


_symbol = lru_cache(maxsize=64)(tree.Symbol)


def holds(assumption: Assumption, scope: Scope, values: Mapping[str, Value]) -> bool:
    """Whether it holds at every outcome."""
    settings = [dict(values)]
    sides = [
        tree.shown(side) for side in (assumption.left, assumption.right) if scope.random_under(side)
    ]
    if not all(isinstance(side, tree.Moment) and not side.given for side in sides):
        for copies, names in tables(scope).items():
            rows = range(1, len(entries(values[f"{copies} weights"])))
            settings += [turned_to(settings[0], copies, names, row) for row in rows]
    for setting in settings:
        value, _, meter = run(assumption.difference, scope, setting, meter=Meter(MAX_ROUGH_WORK))
        if value is None or any(
            meter.sign(x) not in HOLDS[assumption.relation] for x in entries(value)
        ):
            return False
    return True


def _impose(assumption: Assumption, scope: Scope, values: Values) -> None:
    """Meet an equation by solving for a symbol in which it is linear."""

    def residual(trial: Mapping[str, Value]) -> Sequence[arb]:
        value = run(assumption.difference, scope, trial, POINT_BITS).value
        return () if value is None else entries(value)

    earlier = scope.assumptions[: scope.assumptions.index(assumption)]
    spoken_for = {name for other in earlier if other.relation == "=" for name in other.symbols}
    base = residual(values)
    for name in sorted(assumption.symbols - set(scope.sizes), key=lambda n: (n in spoken_for, n)):
        kind = scope.kinds[name]
        if kind.structure or kind.random or not base:
            continue
        value = values[name]
        data = entries(value)
        probes = [
            residual(values | {name: replaced(value, {k: x + 1})}) for k, x in enumerate(data)
        ]
        if not all(probes):
            continue
        columns = [[a - b for a, b in zip(probe, base, strict=True)] for probe in probes]
        solved = {k: data[k] + dx for k, dx in linear_step(columns, base).items()}
        if solved and all(inside(kind.domain, x) for x in solved.values()):
            trial = values | {name: replaced(value, solved)}
            if holds(assumption, scope, trial):
                values.update(trial)
                return


def kind_at(scope: Scope, key: str) -> Kind:
    return _WEIGHTS if key.endswith(" weights") else scope.kinds[key.removesuffix(" atoms")]


def coordinates(scope: Scope, point: Point, names: frozenset[str]) -> list[Coordinate]:
    """The numbers in a point that a search may change: each symbol's first, then its second..."""
    kinds = {
        name: kind
        for name, kind in scope.kinds.items()
        if name in names and name not in scope.sizes
    }
    keys = [
        f"{name} atoms" if kind.random else name for name, kind in kinds.items() if can_move(kind)
    ]
    if not scope.independences:
        keys += [f"{copies} weights" for copies, own in tables(scope).items() if names & set(own)]
    columns = [[(key, place) for place in range(len(entries(point.values[key])))] for key in keys]
    return [found for row in itertools.zip_longest(*columns) for found in row if found]


# A search comes back to the same points, and a formula remembers its value at each Point.
@lru_cache(maxsize=2048)
def shifted(scope: Scope, point: Point, where: Coordinate, x: float) -> Point | None:
    """The point with one number changed, or None if that leaves the domain."""
    key, place = where
    with precision(POINT_BITS):
        value = moved(kind_at(scope, key), point.values[key], place, ball(x))
        if value is None:
            return None
        values = {**point.values, key: value}
        touched = [a for a in scope.assumptions if key in a.symbols or " " in key]
        lawful = all(run(_symbol(name), scope, values).value is not None for name in scope.laws)
        tame = point.tame and (x == 0 or 1e-3 < abs(x) < 200)
        if lawful and all(holds(a, scope, values) for a in touched):
            return Point(values, Style.EDGE, tame, {BITS: point.at(BITS) | {key: value}})
        if lawful and " " in key and _refitted(scope, values):
            return Point(values, Style.EDGE, tame)
    return None


def _refitted(scope: Scope, values: Values) -> bool:
    """Meet the stated moments again after a table of numbers has changed."""
    if any(
        scope.kinds[name].rank > bool(copies)
        for copies, own in tables(scope).items()
        for name in own
    ):
        return False
    if _first_failure(scope, values) is None:
        return True
    moved = all(stated.impose(scope, copies, values, bound=False) for copies in tables(scope))
    return moved and all(holds(a, scope, values) for a in scope.assumptions)
