"""Look for a point at which two formulas break a relation, and make sure of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from grader.formulas.arithmetic import DIGITS, MAX_DIGITS, ONE, ZERO
from grader.formulas.arrays import Value, entries
from grader.formulas.errors import Why
from grader.formulas.evaluation import HOLDS, Outcome, run
from grader.formulas.formula import Program
from grader.formulas.sampling import Point, coordinates, points, shifted

POINTS = 32
MAX_POINTS = 400
_MIN_POINTS = 8
_MAX_WORK = 500_000
_MAX_WORK_WITH_DERIVATIVES = 2_000_000
# Two values agree when they differ by less than the last this many working digits.
_SLACK = 24
_MAX_LANDMARKS = 120


@dataclass
class Counterexample(Exception):
    point: Point
    left: Value
    # Where the right side has no value, the reason.
    right: Value | Why


class OutOfWork(Exception):
    pass


def differences(left: Value, right: Value, digits: int) -> list[Decimal]:
    """Left minus right for each entry, or zero where they agree to within rounding."""
    a, b = list(entries(left)), list(entries(right))
    pairs = zip(a * (len(b) if len(a) == 1 else 1), b * (len(a) if len(b) == 1 else 1), strict=True)
    tolerance = ONE.scaleb(_SLACK - digits)
    return [d if abs(d := x - y) > tolerance * abs(x) else ZERO for x, y in pairs]


class Probe:
    """Tests `left relation right` point by point. A failure is raised as a Counterexample."""

    def __init__(self, left: Program, relation: str, right: Program) -> None:
        self.left, self.right, self.scope = left, right, left.scope
        self.relation, self.holds = relation, HOLDS[relation]
        self.symbols = left.symbols | right.symbols
        self.nodes = left.nodes + right.nodes
        derivatives = any(node.op == "deriv" for node in self.nodes)
        self.work_left = _MAX_WORK_WITH_DERIVATIVES if derivatives else _MAX_WORK
        self.passed: list[Point] = []
        # Points at which the left side has a value but nothing could be concluded.
        self.unclear = 0
        self.forgiven: Counterexample | None = None

    def outcomes(self, point: Point, digits: int = DIGITS) -> tuple[Outcome, Outcome]:
        left = self._outcome(self.left, point, digits)
        return left, left if left.value is None else self._outcome(self.right, point, digits)

    def _outcome(self, program: Program, point: Point, digits: int) -> Outcome:
        if self.work_left < 0:
            raise OutOfWork
        outcome = (
            program.at(point)
            if digits == DIGITS
            else run(program.node, self.scope, point.values, digits)
        )
        self.work_left -= (outcome.meter.work + 20) * (1 + digits // 200)
        return outcome

    def test(self, point: Point, digits: int = DIGITS) -> bool:
        """Whether the relation was seen to hold at this point."""
        left, right = self.outcomes(point, digits)
        if left.value is None:
            return False
        if right.value is not None and all(
            map(self.holds, differences(left.value, right.value, digits))
        ):
            return True
        if right.why is not Why.TOO_LARGE and self._recheck(point, digits, left, right):
            return True
        self.unclear += right.value is not None or right.why is Why.TOO_LARGE
        return False

    def _recheck(self, point: Point, digits: int, left: Outcome, right: Outcome) -> bool:
        """A failure counts only if it stays the same when the precision is doubled."""
        # A tie in a strict inequality may also hide a term too small to register.
        if left.shaky or right.shaky or (self.relation in ("<", ">") and _tied(left, right)):
            digits = max(digits, max(left.meter.gap, right.meter.gap) + DIGITS)
        if 2 * digits > MAX_DIGITS:
            return False
        if digits != left.meter.digits:
            left, right = self.outcomes(point, digits)
        finer_left, finer_right = self.outcomes(point, 2 * digits)
        if left.value is None or finer_left.value is None:
            return False
        if finer_right.value is None:
            if right.why is finer_right.why and finer_right.why and not finer_right.shaky:
                self._undefined(Counterexample(point, finer_left.value, finer_right.why))
            return False
        fine = differences(finer_left.value, finer_right.value, 2 * digits)
        if all(map(self.holds, fine)):
            return True
        if right.value is None:
            return False
        noise = True
        for before, after in zip(differences(left.value, right.value, digits), fine, strict=True):
            if self.holds(after):
                continue
            if abs(after - before) <= abs(after).scaleb(-6):
                raise Counterexample(point, finer_left.value, finer_right.value)
            noise &= abs(after) < abs(before).scaleb(-digits // 4)
        return noise

    def _undefined(self, found: Counterexample) -> None:
        """Forgive an isolated gap, as in (x^2 - 1)/(x - 1), but not a region without values."""
        if found.right in (Why.DOMAIN, Why.INDEX):
            raise found
        if found.right in (Why.POLE, Why.SINGULAR) and not self._by_chance(found):
            raise found
        self.forgiven = self.forgiven or found

    def _by_chance(self, found: Counterexample) -> bool:
        """Whether a division by zero may come from a coincidence, such as n = 1 or k = n."""
        point, kinds = found.point, self.scope.kinds
        whole = [name for name in sorted(self.right.symbols) if kinds[name].domain.whole]
        if not point.style.generic or any(kinds[name].rank for name in whole):
            return True
        if found.right is Why.SINGULAR:
            return False
        sizes = [entries(point.values[name])[0] for name in whole if name in self.scope.sizes]
        if any(size <= 2 for size in sizes) or len(set(sizes)) < len(sizes):
            return True
        for place, name in enumerate(name for name in whole if name not in self.scope.sizes):
            x = entries(point.values[name])[0] + 11 * 3**place
            moved = None if kinds[name].bound else shifted(self.scope, point, (name, 0), x)
            if moved is None:
                return True
            point = moved
        return self._outcome(self.right, point, DIGITS).why is not Why.POLE

    def sample(self, wanted: int) -> None:
        wanted = wanted if self.symbols else 1
        for point in points(self.scope, MAX_POINTS if self.symbols else 4):
            if self.test(point):
                self.passed.append(point)
                if len(self.passed) >= wanted:
                    return

    @property
    def convincing(self) -> bool:
        enough = len(self.passed) >= (_MIN_POINTS if self.symbols else 1)
        return enough and self.unclear <= len(self.passed)

    def expose_small_terms(self) -> bool:
        """Retest with enough digits to see a term that was negligible at every point."""
        generic = [point for point in self.passed if point.style.generic] or self.passed
        gaps = [
            max(side.at(point).meter.gap for side in (self.left, self.right)) for point in generic
        ]
        typed = [len(node.value.as_tuple().digits) for node in self.nodes if node.op == "num"]
        gap = max([min(gaps), *typed])
        if gap < 12:
            return True
        digits = gap + DIGITS
        return 2 * digits <= MAX_DIGITS and self.test(generic[gaps.index(min(gaps))], digits)

    def landmarks(self) -> Iterator[Point]:
        """Points where a symbol is at, or just beside, a number that the formulas mention."""
        numbers = dict.fromkeys(node.value for node in self.nodes if node.op == "num")
        start = next((point for point in self.passed if point.style.generic), self.passed[0])
        count = 0
        for number in sorted(numbers, key=lambda x: x in (0, 1, 2)):
            for where in coordinates(self.scope, start, self.symbols)[:6]:
                whole = self.scope.kinds[where[0]].domain.whole
                nudge = ONE if whole else (number or ONE).scaleb(-12)
                for x in dict.fromkeys([number, -number, number + nudge, number - nudge]):
                    if count < _MAX_LANDMARKS and (point := shifted(self.scope, start, where, x)):
                        count += 1
                        yield point

    def descend(self, start: Point, height: Callable[[Point], Decimal | None], steps: int) -> Point:
        """A compass search for a point of negative height. Returns the lowest point found."""
        best, lowest = start, height(start)
        strides = {
            where: ONE if self.scope.kinds[where[0]].domain.whole else _stride(start, where)
            for where in coordinates(self.scope, start, self.symbols)[:16]
        }
        while strides and lowest is not None and lowest >= 0 and steps > 0:
            for where, stride in strides.items():
                x = entries(best.values[where[0]])[where[1]]
                whole = self.scope.kinds[where[0]].domain.whole
                strides[where] = max(ONE, abs(stride) // 3) if whole else _rounded(stride / 3)
                for move in (stride, -stride):
                    steps -= 1
                    point = shifted(self.scope, best, where, x + move)
                    found = height(point) if point else None
                    if point and found is not None and found < lowest:
                        best, lowest, strides[where] = point, found, 3 * move
                        break
        return best

    def cross_switches(self) -> None:
        """Test the branches of `max`, `abs`, cases and the like that no sample has taken."""
        for side in (self.left, self.right):
            seen: dict[tuple[int, int], list[tuple[Decimal, Point]]] = {}
            for point in self.passed:
                for key, margin in side.at(point).meter.switches.items():
                    seen.setdefault(key, []).append((margin, point))
            one_sided = {
                key: found
                for key, found in seen.items()
                if len({margin > 0 for margin, _ in found if margin}) == 1
            }
            for key, found in list(one_sided.items())[:8]:
                margin, start = min(((m, p) for m, p in found if m), key=lambda pair: abs(pair[0]))
                self.test(self.descend(start, self._margin(side, key, margin), 150))

    def _margin(
        self, side: Program, key: tuple[int, int], sign: Decimal
    ) -> Callable[[Point], Decimal | None]:
        def height(point: Point) -> Decimal | None:
            outcome = run(side.node, self.scope, point.values)
            self.work_left -= outcome.meter.work + 20
            if self.work_left < 0:
                raise OutOfWork
            margin = outcome.meter.switches.get(key)
            return None if margin is None else margin if sign > 0 else -margin

        return height


def _tied(left: Outcome, right: Outcome) -> bool:
    if left.value is None or right.value is None:
        return False
    return not all(differences(left.value, right.value, left.meter.digits))


def _stride(point: Point, where: tuple[str, int]) -> Decimal:
    return _rounded(abs(entries(point.values[where[0]])[where[1]]) / 2) or ONE


def _rounded(x: Decimal) -> Decimal:
    return Decimal(f"{x:.2g}")
