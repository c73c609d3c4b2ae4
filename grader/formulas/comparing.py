"""Decide whether two formulas are equal, or stand in an order."""

import decimal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import islice

from grader.formulas import shapes
from grader.formulas.arithmetic import DIGITS, MAX_DIGITS
from grader.formulas.arrays import entries
from grader.formulas.errors import BadDeclaration, Clash, Unreadable, Why
from grader.formulas.evaluation import MAX_WORK
from grader.formulas.formula import Formula, Program, read_authored, within
from grader.formulas.probing import (
    MAX_POINTS,
    POINTS,
    Counterexample,
    OutOfWork,
    Probe,
    differences,
)
from grader.formulas.readings import with_amplitudes, with_identities, with_squared_lengths
from grader.formulas.sampling import Point, points
from grader.formulas.scope import Scope
from grader.formulas.syntax import Parsed
from grader.formulas.tree import Node, operation
from grader.formulas.verdict import (
    NearMiss,
    Verdict,
    show,
    show_apart,
    undecided,
    unreadable,
    where,
)

# For the arithmetic of judging itself, which no magnitude may interrupt.
JUDGING = decimal.Context(2 * DIGITS, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX, traps=[])
RELATIONS = {"=": "=", "<=": "<=", ">=": ">=", "<": "<", ">": ">", "≤": "<=", "≥": ">="}
_OPEN_SIZE = "the size of `I` or of a vector of ones is not clear; write `I_n` or `ones(n)`"


def compare(reference: str | Formula, answer: str | Formula, scope: Scope) -> Verdict:
    """Whether the answer equals the reference wherever the reference has a value."""
    return compare_order(reference, "=", answer, scope)


def compare_order(
    left: str | Formula, relation: str, right: str | Formula, scope: Scope
) -> Verdict:
    """Whether `left relation right` holds throughout the domain; `equal` means that it does."""
    if relation not in RELATIONS:
        raise BadDeclaration(f"`{relation}` is not one of the relations =, <=, >=, < and >.")
    first = read_authored(left, scope)
    try:
        second = within(right, scope)
    except Unreadable as error:
        return unreadable(error)
    verdict = _decided(first, RELATIONS[relation], second, scope, (first.parsed, second.parsed))
    return replace(verdict, answer=verdict.answer or second)


@lru_cache(maxsize=1024)
def _decided(first: Formula, relation: str, second: Formula, *cache_key: object) -> Verdict:
    """Kept, as a class takes the same steps. Formulas that merely restate each other are `==`,
    but their messages differ, so the cache is also keyed by the scope and the exact trees."""
    with decimal.localcontext(JUDGING):
        verdict = _judge(first, relation, second)
        if verdict.kind == "different" and relation == "=":
            return _reconsider(first, second, verdict)
    return verdict


def problem(formula: Formula, scope: Scope) -> str | None:
    """Why a formula has no value anywhere, if so."""
    program = within(formula, scope).program
    if isinstance(program, Clash):
        return str(program)
    if program.open:
        return None  # Its size is settled by what it is compared with.
    why, work = None, 0
    for point in points(scope, MAX_POINTS if program.symbols else 4):
        outcome = program.at(point)
        if outcome.why is None:
            return None
        why, work = why or outcome.why, work + outcome.meter.work + 20
        if work > 2 * MAX_WORK:
            break
    return f"It has no value: {why.value}." if why else "No values meet the question's assumptions."


def matched(first: Formula, second: Formula) -> tuple[Program, Program]:
    """Both programs, each taking from the other any size that it leaves open. Raises Clash."""
    left, right = first.program, second.program
    if isinstance(left, Clash) or isinstance(right, Clash):
        raise Clash(str(left if isinstance(left, Clash) else right))
    if right.adapts and not left.open:
        right = Program(second.parsed, second.scope, left.shape)
    elif left.adapts and not right.open:
        left = Program(first.parsed, first.scope, right.shape)
    return left, right


def _judge(first: Formula, relation: str, second: Formula) -> Verdict:
    if isinstance(first.program, Clash):
        return undecided("the formula that it is compared with has shapes that do not fit")
    try:
        left, right = matched(first, second)
    except Clash as clash:
        return Verdict("different", str(clash))
    same_key = first.key == second.key and relation in ("=", "<=", ">=")
    if same_key and problem(first, first.scope) is None:
        return Verdict("equal", "They are equal.")
    if left.open or right.open:
        return undecided(_OPEN_SIZE)
    spread = first.is_zero or second.is_zero or relation != "="
    scalar_side = not (left.shape.rank and right.shape.rank)
    if not (spread and scalar_side) and not shapes.same(left.shape, right.shape):
        message = f"The shape is wrong: this is {right.shape}."
        return Verdict("different", message, f"It should be {left.shape}.")
    probe = Probe(left, relation, right)
    try:
        return _search(probe)
    except Counterexample as found:
        return _refuted(probe, found)


def _search(probe: Probe) -> Verdict:
    ordered = probe.relation != "="
    branches = probe.left.branches or probe.right.branches
    try:
        probe.sample(POINTS * (4 if ordered else 3 if branches else 1))
    except OutOfWork:
        if len(probe.passed) < POINTS // 2:
            return undecided("it takes too much work to evaluate")
    if not probe.passed and probe.forgiven:
        raise probe.forgiven
    if not probe.convincing:
        return undecided("there are too few points at which both sides can be evaluated")
    probe.work_left = max(probe.work_left, 2 * MAX_WORK)
    try:
        if not probe.expose_small_terms():
            return undecided(
                f"its terms differ in size by more than {MAX_DIGITS // 2 - DIGITS} digits"
            )
    except OutOfWork:
        return undecided("it takes too much work to evaluate")
    if ordered or branches:
        with suppress(OutOfWork):
            for point in probe.landmarks():
                probe.test(point)
            probe.cross_switches()
            if ordered:
                _press(probe)
    return Verdict("equal", "The inequality holds." if ordered else "They are equal.")


def _press(probe: Probe) -> None:
    """Search onward from the points where an inequality comes nearest to failing."""
    for relative in (True, False):
        height = _slack(probe, relative)
        ranked = [(slack, point) for point in probe.passed if (slack := height(point))]
        for _, start in sorted(ranked, key=lambda pair: pair[0])[:3]:
            probe.test(probe.descend(start, height, 200))


def _slack(probe: Probe, relative: bool) -> Callable[[Point], Decimal | None]:
    sign = 1 if probe.relation in (">", ">=") else -1

    def height(point: Point) -> Decimal | None:
        left, right = probe.outcomes(point)
        if left.value is None or right.value is None or left.shaky or right.shaky:
            return None
        slack = min(sign * d for d in differences(left.value, right.value, DIGITS))
        scale = max(map(abs, [*entries(left.value), *entries(right.value)]))
        return slack / scale if relative and scale else slack

    return height


def _refuted(probe: Probe, found: Counterexample) -> Verdict:
    place = where(probe.scope, found.point.values, probe.symbols)
    if isinstance(found.right, Why):
        message = f"This has no value{place}: {found.right.value}."
        return Verdict("different", message, f"It should be {show(found.left)} there.")
    left, right = show_apart(found.left, found.right)
    if probe.relation != "=":
        detail = f"The left side is {left} and the right side is {right}."
        return Verdict("different", f"The inequality fails{place}.", detail)
    detail = f"It gives {right}, where {left} is expected."
    if left == right:
        miss = max(map(abs, differences(found.left, found.right, MAX_DIGITS)))
        detail = f"It misses {left} by {show(miss)}."
    return Verdict("different", f"The value is wrong{place}.", detail, _scaled(probe))


def _scaled(probe: Probe) -> NearMiss | None:
    """Whether the right side is a constant multiple of the left."""
    ratios: list[Decimal] = []
    usable = 0
    probe.work_left = MAX_WORK
    try:
        for point in islice(points(probe.scope, POINTS), 16 if probe.symbols else 1):
            left, right = probe.outcomes(point)
            if left.value is None or right.value is None or left.shaky or right.shaky:
                continue
            for a, b in zip(entries(left.value), entries(right.value), strict=False):
                if bool(a) != bool(b):
                    return None
                ratios += [b / a] if a else []
            if ratios and any(abs(r - ratios[0]) > abs(r).scaleb(-25) for r in ratios):
                return None
            usable += 1
            if usable == 6:
                break
    except OutOfWork:
        return None
    if not ratios or abs(ratios[0] - 1) < Decimal("0.001"):
        return None
    if abs(ratios[0] + 1) < Decimal("1e-25"):
        return "sign"
    # Any number is a multiple of any other, which teaches nothing.
    return "factor" if len(ratios) > 1 else None


def _by_rows(first: Formula, second: Formula) -> Verdict | None:
    """Equality under the other convention for rows, if the usual one gives unfitting shapes."""

    def turned(formula: Formula) -> Formula:
        return Formula(formula.text, replace(formula.parsed, by_rows=True), formula.scope)

    with suppress(Clash):
        if shapes.same(*(program.shape for program in matched(first, second))):
            return None
    with suppress(Unreadable):
        pairs = [(first, turned(second))]
        if isinstance(first.program, Program) and first.program.shape.is_row:
            pairs.append((turned(first), second))
        for left, right in pairs:
            if (verdict := _judge(left, "=", right)).equal:
                return replace(verdict, answer=right)  # Show the reading that was accepted.
    return None


def _loosely(first: Formula, second: Formula) -> Verdict | None:
    """The verdict on an answer that is right under a second reading of its notation."""
    parsed = second.parsed

    def right_as(tree: Node) -> Formula | None:
        if tree == parsed.tree:
            return None
        with suppress(Unreadable):
            other = Formula(second.text, replace(parsed, tree=tree), second.scope)
            if other != second and _judge(first, "=", other).equal:
                return other
        return None

    if other := right_as(with_identities(parsed.tree, "open")):
        return Verdict("equal", "They are equal.", answer=other)
    if right_as(with_identities(parsed.tree, "bold")):
        return undecided("a bold 1 is a vector of ones, but this needs the identity, `I`")
    if "a" in second.scope.names and right_as(with_amplitudes(parsed.tree)):
        return undecided("a name such as `acos` is an inverse function, but this needs `a cos`")
    if other := right_as(with_squared_lengths(parsed.tree)):
        # If squaring each entry also makes sense, the student may have forgotten a sum.
        if isinstance(second.program, Clash):
            return Verdict("equal", "They are equal.", answer=other)
        return undecided("`v^2` squares each entry of a vector; its squared length is `||v||^2`")
    return None


def _starts_with_vector(formula: Formula) -> bool:
    """Whether it is numpy's `v @ A`, a flat array that is as much a row as a column."""
    start = formula.parsed.tree
    while start.op == "at":
        start = start.args[0]
    is_product = formula.parsed.tree.op == "at"
    return is_product and start.op == "sym" and formula.scope.words.rank(start.value) == 1


def _reconsider(first: Formula, second: Formula, verdict: Verdict) -> Verdict:
    """Name a transposed answer, and doubt a verdict that rests on one of two fair readings."""
    parsed, scope = second.parsed, second.scope
    if fitting := _by_rows(first, second) or _loosely(first, second):
        return fitting

    def equal_as(other: Parsed) -> bool:
        try:
            return _judge(first, "=", Formula(second.text, other, scope)).equal
        except Unreadable:
            return False

    if parsed.numpy and any(shape.rank == 2 for shape in scope.shapes.values()):
        other = Parsed(parsed.tree, numpy=False)
        if Formula(second.text, other, scope) != second and equal_as(other):
            return undecided(
                "in numpy, `*` and `**` act entry by entry, but this needs `@` or `inv`"
            )
    program = second.program
    if verdict.near_miss or isinstance(program, Clash) or not program.shape.rank:
        return verdict
    turned = Parsed(operation("T", parsed.tree), parsed.numpy)
    if not equal_as(turned):
        return verdict
    if program.shape.is_column and _starts_with_vector(second):
        return Verdict("equal", "They are equal.", answer=Formula(second.text, turned, scope))
    if program.shape.is_row and parsed.numpy:
        return undecided("it is a row, unless its vectors are read as flat numpy arrays")
    return replace(verdict, near_miss="transpose")
