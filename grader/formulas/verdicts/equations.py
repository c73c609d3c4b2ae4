"""Decide whether two equations, or two inequalities, have the same solutions."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice, pairwise

from flint import arb
from msgspec import Struct
from msgspec.structs import replace

from grader.formulas import tree
from grader.formulas.errors import BadDeclaration, Clash, Unreadable, Why
from grader.formulas.formula import Formula, Resolved, read_key, read_line, within
from grader.formulas.meaning import Domain, Scope
from grader.formulas.notation import Parsed
from grader.formulas.tree import Node, Symbol
from grader.formulas.values import (
    BITS,
    HOLDS,
    POINT_BITS,
    Coordinate,
    Point,
    Value,
    Values,
    entries,
    holds,
    inside,
    points,
    precision,
    replaced,
    run,
    two_to,
)
from grader.formulas.verdicts import roots
from grader.formulas.verdicts.comparison import RELATIONS, problem
from grader.formulas.verdicts.probe import OutOfWork
from grader.formulas.verdicts.roots import Residual, Vector
from grader.formulas.verdicts.verdict import Verdict, show, undecided, unreadable, where

Equation = str | tuple[Formula, Formula] | tuple[Formula, str, Formula]
_MAX_WORK = 2_500_000
_OVERHEAD = 30
_SETTINGS = 10
_MIN_SETTINGS = 3
_SAME = Verdict("equal", "They have the same solutions.")


def sides(equation: Equation, scope: Scope) -> tuple[Formula, str, Formula]:
    """Raises Unreadable."""
    if not isinstance(equation, str):
        relation = RELATIONS[equation[1]] if len(equation) == 3 else "="
        return within(equation[0], scope), relation, within(equation[-1], scope)
    line = read_line(equation, scope)
    if len(line.terms) != 2 or line.leading:
        raise Unreadable(
            0, "This is not one equation.", "Write a left side, `=`, and a right side."
        )
    return line.terms[0], line.relations[0], line.terms[1]


class _Statement(Struct, frozen=True):
    """`difference relation 0`, where the relation is `=`, `<` or `<=`."""

    difference: Formula
    program: Resolved
    relation: str


@lru_cache(maxsize=256)
def _difference(parsed: Parsed, scope: Scope) -> Formula:
    """One object for each equation, so that its values and roots are worked out once."""
    return Formula("", parsed, scope)


@lru_cache(maxsize=4096)
def _setting(point: Point, named: Symbol, scope: Scope) -> Point | None:
    """The point with a value for the unknown, which may be a definition."""
    whole = run(named, scope, point.values, POINT_BITS).value
    return None if whole is None else Point({**point.values, named.name: whole}, point.style)


def _statement(equation: Equation, scope: Scope) -> _Statement:
    left, relation, right = sides(equation, scope)
    if relation[0] == ">":
        left, relation, right = right, relation.replace(">", "<"), left
    # With `±`, either choice of sign solves it.
    count = max(len(left.choices), len(right.choices))
    pairs = zip((left.choices * 2)[:count], right.choices * 2, strict=False)
    product = tree.times(*(tree.minus(a.parsed.tree, b.parsed.tree) for a, b in pairs))
    parsed = Parsed(product, left.parsed.numpy or right.parsed.numpy)
    difference = _difference(parsed, scope)
    if isinstance(difference.program, Clash):
        shapes = [
            side.program.shape for side in (left, right) if isinstance(side.program, Resolved)
        ]
        if len(shapes) == 2:
            raise Clash(f"The left side is {shapes[0]}, but the right side is {shapes[1]}.")
        raise Clash(str(difference.program))
    return _Statement(difference, difference.program, relation)


def same_solutions(a: Equation, b: Equation, unknown: str, scope: Scope) -> Verdict:
    """Whether the same values of `unknown` satisfy both, whatever the other symbols are."""
    # Formulas that merely restate each other are `==`, but their messages differ.
    trees = [f.parsed for e in (a, b) if not isinstance(e, str) for f in (e[0], e[-1])]
    return _decided(a, b, unknown, scope, *trees)


@lru_cache(maxsize=1024)
def _decided(a: Equation, b: Equation, unknown: str, scope: Scope, *cache_key: Parsed) -> Verdict:
    target = read_key(unknown, scope)
    try:
        first = _statement(a, scope)
    except Unreadable as error:
        raise BadDeclaration(f"The equation `{a}` cannot be read. {error}") from None
    except Clash:
        return undecided("the equation before it has shapes that do not fit")
    try:
        second = _statement(b, scope)
    except Unreadable as error:
        return unreadable(error)
    except Clash as clash:
        return Verdict("different", str(clash))
    if (first.relation == "=") != (second.relation == "="):
        return Verdict("different", "One is an equation and the other an inequality.")
    if first.program.open or second.program.open:
        return undecided("the size of `I` or of a vector of ones is not clear")
    if problem(first.difference, scope):
        return undecided("the equation before it has no value")
    with precision(BITS):
        try:
            return _Solver(first, second, target).judge()
        except OutOfWork:
            return undecided("it takes too much work to solve")


class _Solver:
    def __init__(self, first: _Statement, second: _Statement, target: Formula) -> None:
        self.statements, self.target, self.scope = (first, second), target, target.scope
        named = target.tree.array if isinstance(target.tree, tree.Index) else target.tree
        if not isinstance(named, Symbol) or not isinstance(target.program, Resolved):
            raise BadDeclaration(f"The unknown `{target.text}` is not a symbol or an entry of one.")
        self.name = named.name
        self.named = named
        self.symbols = first.program.symbols | second.program.symbols | target.program.symbols
        kind = self.scope.kinds.get(self.name)
        # A count such as a sample size is solved for as a real number.
        self.domain = replace(kind.domain, whole=False) if kind else Domain()
        if kind and kind.domain.whole and kind.domain.low == 1:
            self.domain = replace(self.domain, low=0, closed=(False, self.domain.closed[1]))
        self.rough = first.program.has_analysis or second.program.has_analysis
        self.work_left = _MAX_WORK

    def judge(self) -> Verdict:
        branches = any(statement.program.branches for statement in self.statements)
        if self._proportional(120 if branches else 24):
            return _SAME
        agreed, wanted = 0, _SETTINGS * (6 if branches else 1)
        settings: Iterable[tuple[Point, list[Coordinate]]] = islice(self._settings(), 3 * wanted)
        if self.scope.shapes[self.name].rank == 2:  # Large matrices would use up all the work.
            settings = sorted(settings, key=lambda one: (len(one[1]) == 1, len(one[1]) > 6))
        for point, unknowns in settings:
            if self.work_left < _MAX_WORK // 4 and agreed >= _MIN_SETTINGS:
                break
            single = len(unknowns) == 1 and not any(s.program.shape.rank for s in self.statements)
            if self.statements[0].relation != "=":
                found = self._regions(point, unknowns) if single else False
            else:
                found = self._scalar(point, unknowns) if single else self._system(point, unknowns)
            if isinstance(found, Verdict):
                return found
            agreed += found
            if agreed == wanted or (agreed and self.symbols <= {self.name}):
                return _SAME
        if agreed >= _MIN_SETTINGS:
            return _SAME
        if reason := problem(self.statements[1].difference, self.scope):
            return Verdict("different", reason)
        return undecided("no solutions could be found to compare")

    def _proportional(self, wanted: int) -> bool:
        """Whether one is a constant multiple of the other, which spares solving either."""
        first, second = self.statements
        ratio, count = None, 0
        for point in points(self.scope, 3 * wanted):
            a, b = first.program.at(point), second.program.at(point)
            self._spend(a.meter.work + b.meter.work)
            if a.value is None:
                continue
            if b.value is None or len(entries(a.value)) != len(entries(b.value)):
                return False
            for x, y in zip(entries(a.value), entries(b.value), strict=True):
                if ratio is None and 0 not in x and 0 not in y:
                    ratio = y / x
                if ((0 in x) != (0 in y) and point.tame) or (
                    ratio is not None and 0 not in y - ratio * x
                ):
                    return False
            count += 1
            if count == wanted:
                break
        keeps_order = first.relation == "=" or ratio is None or ratio > 0
        return count >= 8 and keeps_order and first.relation == second.relation

    def _settings(self) -> Iterator[tuple[Point, list[Coordinate]]]:
        """Values of the other symbols, each with the places of the unknown's entries."""
        hard = self.scope.shapes[self.name].rank or self.rough
        for point in points(self.scope, 200):
            if not (point.style.mild if hard else point.style.generic):
                continue
            start = _setting(point, self.named, self.scope)
            if start is None:
                continue
            whole = start.values[self.name]
            # Index an array of positions to learn which entries the unknown is.
            marked = replaced(whole, {k: arb(k) for k in range(len(entries(whole)))})
            places = run(self.target.tree, self.scope, {**point.values, self.name: marked}).value
            if places is not None:
                yield start, [(self.name, int(float(k))) for k in entries(places)]

    def _spend(self, work: int) -> None:
        self.work_left -= work + _OVERHEAD
        if self.work_left < 0:
            raise OutOfWork

    def _placed(self, point: Point, unknowns: list[Coordinate], x: Vector) -> Values:
        values = dict(point.at(BITS))
        for (name, place), number in zip(unknowns, x, strict=True):
            values[name] = replaced(values[name], {place: number})
        return values

    def _residual(self, node: Node, point: Point, unknowns: list[Coordinate]) -> Residual:
        def residual(x: Vector) -> Vector | None:
            value, _, meter = run(node, self.scope, self._placed(point, unknowns, x))
            self._spend(meter.work)
            if value is None or not all(y.is_finite() for y in entries(value)):
                return None
            # Far out, a zero may come from a term too small to register, and is no root.
            lost = all(0 in y for y in entries(value)) and any(y.rad() > 0 for y in entries(value))
            far = lost and any(v != 0 and not 1e-6 < abs(v) < 20 for v in x)
            if far and self._is_flat(node, point, unknowns, x) and not self._always_trivial():
                return None
            return [arb(0) if 0 in y else y.mid() for y in entries(value)]

        return residual

    def _is_flat(self, node: Node, point: Point, unknowns: list[Coordinate], x: Vector) -> bool:
        """Whether the residual is just as negligible a little way off."""
        value = run(node, self.scope, self._placed(point, unknowns, [v * 1.01 for v in x])).value
        return value is not None and all(0 in y for y in entries(value))

    def _residuals(self, point: Point, unknowns: list[Coordinate]) -> list[Residual]:
        return [self._residual(s.program.node, point, unknowns) for s in self.statements]

    def _allowed(self, values: Mapping[str, Value]) -> bool:
        """Whether a solution is within the unknown's interval and any bounds assumed of it."""
        bounds = [a for a in self.scope.assumptions if a.relation != "=" and self.name in a.symbols]
        within_bounds = all(holds(bound, self.scope, values) for bound in bounds)
        return within_bounds and all(inside(self.domain, x) for x in entries(values[self.name]))

    def _scalar(self, point: Point, unknowns: list[Coordinate]) -> Verdict | bool:
        places = roots.grid(self.domain)
        found = [self._roots(s.program, point, unknowns, False) for s in self.statements]
        # At chance values, such as n = 1 in (n - 1) x = 0, an equation may say nothing.
        if any(len(own) > len(places) // 2 for own in found) and not self._always_trivial():
            return False
        return self._cross_check(point, unknowns, found)

    def _always_trivial(self) -> bool:
        def trivial(program: Resolved) -> bool:
            values = (program.at(point).value for point in points(self.scope, 16))
            return not any(0 not in x for v in values if v is not None for x in entries(v))

        return any(trivial(statement.program) for statement in self.statements)

    def _system(self, point: Point, unknowns: list[Coordinate]) -> Verdict | bool:
        found = self._newton(point, unknowns)
        verdict = self._cross_check(point, unknowns, found)
        if verdict is not True or any(roots.size(x) > 0 for own in found for x in own):
            return verdict
        # Only zero solves them here, as in S u = lambda u. So free the real numbers instead of
        # the unknown's first entry, and compare the solutions that are not zero.
        kinds = self.scope.kinds
        free = [
            n
            for n in sorted(self.symbols)
            if n in point.values and n in self.scope.shapes and not kinds[n].rank
        ]
        extra = [(n, 0) for n in free if not kinds[n].domain.whole and n != self.name]
        wider = unknowns[1:] + extra
        return self._cross_check(point, wider, self._newton(point, wider)) if extra else True

    def _newton(self, point: Point, unknowns: list[Coordinate]) -> list[list[Vector]]:
        return [self._roots(s.program, point, unknowns, True) for s in self.statements]

    def _roots(
        self, program: Resolved, point: Point, unknowns: list[Coordinate], system: bool
    ) -> list[Vector]:
        """Remembered roots are charged at their first cost, so verdicts do not depend on order."""
        key = point, tuple(unknowns), system
        if key in program.roots:
            found, work = program.roots[key]
            self._spend(work - _OVERHEAD)
            return found
        residual, before = self._residual(program.node, point, unknowns), self.work_left
        if system:
            start = [entries(point.values[name])[place] for name, place in unknowns]
            starts = [start, [-x for x in reversed(start)]]
            found = [x for begin in starts if (x := roots.newton(residual, begin))]
        else:
            found = [[x] for x in roots.scan(residual, roots.grid(self.domain))]
        program.roots[key] = found, before - self.work_left
        return found

    def _cross_check(
        self, point: Point, unknowns: list[Coordinate], found: list[list[Vector]]
    ) -> Verdict | bool:
        """Try each equation's solutions in the other."""
        residuals, confirmed = self._residuals(point, unknowns), False
        for own, other in ((0, 1), (1, 0)):
            for x in found[own]:
                values = self._placed(point, unknowns, x)
                if not self._allowed(values):
                    continue
                fits = roots.solves(residuals[other], x, self.statements[own].program.has_analysis)
                if fits is None:
                    why = run(self.statements[other].program.node, self.scope, values).why
                    if why is not Why.DOMAIN:
                        continue
                # A root in a flat stretch has few digits, so its twin is tried the other way.
                twins = (y for y in found[other] if roots.are_close(x, y))
                if not (fits or any(roots.solves(residuals[own], y) for y in twins)):
                    return self._parting(values, own)
                confirmed = True
        return confirmed

    def _regions(self, point: Point, unknowns: list[Coordinate]) -> Verdict | bool:
        """Compare two inequalities on a grid, and at and between the places where either turns."""
        residuals, places = self._residuals(point, unknowns), roots.grid(self.domain)
        found = [self._roots(s.program, point, unknowns, False) for s in self.statements]
        edges = sorted((x for own in found for (x,) in own), key=arb.mid)
        step = two_to(-8 if self.rough else -40)
        beside = [x + sign * step * (1 if x == 0 else x) for x in edges for sign in (1, -1)]
        between = [(a + b) / 2 for a, b in pairwise(edges)]
        plain = [*sorted(places, key=lambda x: len(show(x))), *beside]
        confirmed = False
        for count, x in enumerate([*plain, *between, *edges]):
            values = self._placed(point, unknowns, [x])
            truths = []
            for statement, residual in zip(self.statements, residuals, strict=True):
                if (height := residual([x])) is not None:
                    near = count >= len(plain) and roots.solves(residual, [x], self.rough)
                    tied = height[0] == 0 or near
                    truths.append(
                        (0 if tied else 1 if height[0] > 0 else -1) in HOLDS[statement.relation]
                    )
            if len(truths) == 2 and self._allowed(values):
                if truths[0] != truths[1]:
                    return self._parting(values, truths.index(True))
                confirmed = True
        return confirmed

    def _parting(self, values: Values, holds: int) -> Verdict:
        value = run(self.target.tree, self.scope, values).value
        setting = where(self.scope, values, self.symbols - {self.name})
        which = ("the earlier one but not this one", "this one but not the earlier one")[holds]
        shown = "?" if value is None else show(value)
        detail = f"{self.target.plain} = {shown} satisfies {which}{setting}."
        return Verdict("different", "The solutions are not the same.", detail)
