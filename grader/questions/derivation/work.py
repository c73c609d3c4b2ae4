"""What a checked argument amounts to: its result, its lines of working, and its route."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from msgspec import Struct

from grader import formulas
from grader.formulas import Formula
from grader.questions.derivation.chains import ChainChecker, joins_the_ends
from grader.questions.derivation.equations import EquationChecker
from grader.questions.derivation.quantities import (
    PENDING,
    Makeup,
    alike,
    difference,
    is_unworked,
    makeup,
    proportion,
    quantity,
    sum_of,
    values_of,
    within_a_step,
)
from grader.questions.derivation.statements import Script, read_script
from grader.questions.derivation.steps import Conclusion, Step
from grader.questions.givens import Claim, Givens
from grader.questions.kinds.derivation import Derivation, Milestone
from grader.routes import Route, route_of


class WorkingLine(Struct, frozen=True):
    step: Step
    quantities: frozenset[str]


class Work:
    """One answer to a question, or one of its model solutions."""

    def __init__(self, question: Derivation, text: str) -> None:
        self.question = question
        self.script: Script = read_script(text, Givens.of(question))
        self.givens = self.script.givens
        self.start, self.key = self.givens.start, self.givens.result
        checker = EquationChecker if self.start.right else ChainChecker
        self.argument = checker(self.script).checked()
        self.steps = self.argument.steps

    def unfinished(self, claim: Claim) -> str:
        """Why a line is not the end of the derivation, right or wrong; or nothing."""
        givens, key = self.givens, self.key
        if givens.is_solved(key):
            if not givens.is_solved(claim):
                return f"It is not yet solved for {givens.unknown.plain}."
            claim = Claim(claim.sides[1])
        elif self.question.goal:
            return "" if self._is_the_goal(claim) else "It does not reach what was to be shown."
        elif claim.right is None and claim.left == self.start.left:
            return "It only restates the start."
        return givens.form_fault(claim, derivatives=givens.has_derivative(key))

    def _is_the_goal(self, claim: Claim) -> bool:
        if claim.right:
            return all(any(alike(a, b) for b in claim.sides) for a in self.key.sides)
        goal = self.key.left
        if not alike(goal, claim.left):
            return False
        made, wanted = makeup(claim.left), makeup(goal)
        if self.question.relation != "=" or made.restates(wanted):
            return True
        respelt = made.quantities <= wanted.quantities | self.symbols
        return (
            respelt
            and not self.givens.names(claim) - goal.names
            and made != makeup(self.start.left)
        )

    @cached_property
    def result(self) -> Conclusion | None:
        """The last line that has the form of a result, preferring the right one to a remark."""
        finished = [c for c in self.argument.conclusions if not self.unfinished(c.claim)]
        right = [c for c in finished if self._is_right(c)]
        if right and self.question.relation != "=":
            return right[-1]
        if self.question.goal and self._bounds and self.is_joined_up:
            return Conclusion(self.key, self.steps[-1].line)  # it need not be written out again
        firm = [c for c in finished if c in right or not (right and c.hedged)]
        return firm[-1] if firm else None

    @property
    def end(self) -> Claim:
        """The result that it gives, or the key if it gives none."""
        return self.result.claim if self.result else self.key

    def _is_right(self, conclusion: Conclusion) -> bool:
        return self.givens.agree(self.key, conclusion.claim).equal

    @cached_property
    def is_right(self) -> bool:
        return self.result is not None and self._is_right(self.result)

    @property
    def _bounds(self) -> bool:
        return self.start.right is None and self.question.relation != "="

    @cached_property
    def is_joined_up(self) -> bool:
        """Whether the steps of an inequality lead all the way, and in the right direction."""
        if not self._bounds:
            return True
        sound = [s for s in self.steps if s.status == "sound" and s.role != "remark"]
        return joins_the_ends(sound, self.givens)

    def _sides(self, step: Step) -> list[Formula]:
        """What a step adds to the page: its right side, or both sides of an equation."""
        if step.is_equation:
            sides = [side for side in (step.left, step.right) if makeup(side).shape]
            return [s for s in sides if not (s.has_derivative and alike(s, self.start.left))]
        plain = not makeup(step.right).shape or not proportion(values_of(step.right))
        return [step.left if plain and step.role == "side" else step.right]

    @cached_property
    def lines(self) -> list[WorkingLine]:
        """The true lines that restate neither an end of the argument nor an earlier line."""
        end = self.key if self.question.goal else self.end
        start, seen = makeup(*self.start.sides), [Makeup(), makeup(*end.sides)]
        seen += [makeup(end.sides[-1]), makeup(self.start.left)] * bool(self.start.right)
        # Putting a definition into the start is a step, where there is something to find.
        substitutes = not (self.question.goal or self.start.left.has_derivative)
        lines = []
        for step in filter(self._may_be_working, self.steps):
            made = makeup(*self._sides(step))
            if self._works_out_a_part(step):
                made |= Makeup(*[frozenset([step.left.key])] * 3)
            if made.shape == start.shape or (made.restates(start) and not substitutes):
                continue
            if not any(map(made.restates, seen)):
                lines.append(WorkingLine(step, self._quantities(step)))
                seen.append(made)
        return lines

    @cached_property
    def respellings(self) -> int:
        """How many main lines are at least spelt with other parts than the ends and each other."""
        main = [s for s in self.steps if s.role == "main" and s.status == "sound"]
        ends = [(), self.start.sides, self.start.sides[:1], self.key.sides, self.key.sides[-1:]]
        spellings = {makeup(*self._sides(step)).spelling for step in main}
        return len(spellings - {makeup(*sides).spelling for sides in ends})

    def _works_out_a_part(self, step: Step) -> bool:
        """Whether a side calculation takes a definition out of a part of the start."""
        removed = (step.left.names - step.right.names) & self.start.left.names
        part = step.role == "side" and not alike(step.left, self.start.left)
        return part and bool(removed & self.question.define.keys())

    def _may_be_working(self, step: Step) -> bool:
        if step.role == "remark" or step.status not in ("sound", "follows"):
            return False
        if step.role == "main":
            return True
        left, right = makeup(step.left), makeup(step.right)
        if left.written_out == right.written_out:
            return False  # it recites a definition
        return bool((left.quantities | right.quantities) - self.symbols)

    def _quantities(self, step: Step) -> frozenset[str]:
        whole = step.is_equation or step.role == "side"
        found = makeup(step.left, step.right) if whole else makeup(step.right)
        if step.is_equation and self._is_the_derivative_worked_out(step):
            return found.quantities | {self.derivative}
        quantities = found.quantities - self._assumed if step.role == "side" else found.quantities
        if step.relation != "=":  # the same inequality may be used with other terms on both sides
            return quantities | {quantity(difference(step.left, step.right))} - self._assumed - {""}
        return quantities

    @cached_property
    def derivative(self) -> str:
        """The quantity that a start such as `diff(L, x) = 0` sets to zero, once worked out."""
        if self.start.right is None or not self.start.left.has_derivative:
            return ""
        return quantity(difference(self.start.left, self.start.right))

    def _is_the_derivative_worked_out(self, step: Step) -> bool:
        if not self.derivative or step.left.has_derivative or step.right.has_derivative:
            return False
        return quantity(difference(step.left, step.right)) == self.derivative

    @cached_property
    def symbols(self) -> frozenset[str]:
        names = map(self.givens.readable, [*self.question.symbols, *self.givens.base.sizes])
        return frozenset(quantity(values_of(name)) for name in names if name)

    @cached_property
    def _given(self) -> frozenset[str]:
        """The quantities that anyone can write down who is told the start and the result."""
        near = within_a_step(self.key.sides, written_out=True)
        whole = {quantity(difference(self.start.left, self.key.left))}
        return near | whole | makeup(*self.start.sides).quantities | self.symbols

    @cached_property
    def _assumed(self) -> frozenset[str]:
        """The quantities of the assumptions, which are working only once they are used."""
        found: set[str] = set()
        for fact in self.question.assume:
            with suppress(formulas.Unreadable):  # such as `independent(X, Y)`
                sides = formulas.read_line(fact, self.givens.base).terms
                found |= makeup(*sides).quantities
                found |= {quantity(difference(*pair)) for pair in pairwise(sides)}
        return frozenset(found)

    @cached_property
    def route(self) -> Route:
        return route_of(line.quantities - self._given for line in self.lines)

    @cached_property
    def _near_the_result(self) -> frozenset[str]:
        return within_a_step(self.end.sides, written_out=False) | self.symbols

    @cached_property
    def forward_lines(self) -> list[WorkingLine]:
        """The lines of working that are more than a step back from the result."""
        return [x for x in self.lines if self._beyond_the_result(x) or self._is_pending(x)]

    def _is_pending(self, line: WorkingLine) -> bool:
        """Whether a line holds a sum, an integral or a moment that the result has worked out."""
        done = frozenset().union(*(side.operations for side in self.key.sides))
        return bool(line.step.right.operations & PENDING - done)

    def _beyond_the_result(self, line: WorkingLine) -> frozenset[str]:
        """The quantities that a line spells out, and that the result does not give away."""
        named = line.step.right.names & self.question.define.keys()
        behind = makeup(*filter(None, map(self.givens.readable, named))).quantities
        return line.quantities - self._near_the_result - behind

    def is_midway(self, line: WorkingLine) -> bool:
        """Whether a line is more than the start or the result, spelt out or rearranged."""
        step, own = line.step, line.quantities - self.symbols
        if step.role == "side" or self.derivative in own:
            return True
        sides = (step.left, step.right) if step.is_equation else (step.right,)
        start = makeup(*self.start.sides).quantities - self.symbols
        if any(map(is_unworked, own - start)):
            return True  # a rule of differentiation has been applied
        end = makeup(*self.end.sides).quantities
        pending = self._is_pending(line) or any(side.has_derivative for side in sides)
        near_the_end = not pending and _is_much_like(own, end - self.symbols, self._near_the_result)
        worked_out = self._has_pending(self.start.sides) and not self._has_pending(sides)
        return not (near_the_end or (_is_much_like(own, start, start) and not worked_out))

    def _has_pending(self, sides: Sequence[Formula]) -> bool:
        return any(side.has_derivative or side.operations & PENDING for side in sides)

    def draws_on_the_start(self, line: WorkingLine) -> bool:
        """Whether a line has a derivative, or a part of the start that the result lacks."""
        step, own = line.step, self._beyond_the_result(line)
        if step.is_equation or step.role == "side" or step.right.has_derivative:
            return True
        return self._is_pending(line) or bool(own & makeup(*self.start.sides).quantities)

    def tied_lines(self, keys: frozenset[str]) -> list[WorkingLine]:
        """The lines of working, without side calculations that the argument has no use for."""
        main = [side for s in self.steps if s.role == "main" for side in (s.left, s.right)]
        if "limit" in self.start.left.operations:  # its variable is free in a side calculation
            parts = formulas.anatomy(self.start.left).parts
            main += filter(None, (self.givens.readable(part.plain) for part in parts))
        used = sum_of(map(makeup, [*main, *self.start.sides, *self.key.sides])).quantities
        useful = (used | keys) - self.symbols
        if self.question.relation != "=":
            return self.lines  # a bound on one part has no quantity in common with the whole
        return [
            line
            for line in self.lines
            if line.step.role == "main" or line.step.left.has_derivative or line.quantities & useful
        ]

    def missed(self, milestones: Sequence[Milestone]) -> list[Milestone]:
        spare = [step for step in self.steps if step.status == "sound" and step.role != "remark"]
        ends = self.start, self.key
        spare = [s for s in spare if s.is_equation or all(s.right != e.left for e in ends)]
        missed = []
        for milestone in milestones:
            target = self.givens.authored(milestone.line)
            if met := [step for step in spare if self._meets(step, target)]:
                spare.remove(min(met, key=lambda step: abs(step.right.size - target.size)))
            else:
                missed.append(milestone)
        return missed

    def _meets(self, step: Step, target: Claim) -> bool:
        givens, claim = self.givens, step.claim
        if not step.is_equation and target.right is not None:
            if step.left == step.right or not givens.holds(target.left, "=", step.left).equal:
                return False
            target = Claim(target.right)
        if givens.has_derivative(claim) != givens.has_derivative(target):
            return False
        if len(claim.sides) != len(target.sides) or givens.names(claim) - givens.names(target):
            return False
        if claim.right is None:
            return givens.agree(target, claim).equal
        gaps = [proportion(difference(*c.sides)) for c in (claim, target)]
        return gaps[0] == gaps[1]


def _is_much_like(own: frozenset[str], end: frozenset[str], nearby: frozenset[str]) -> bool:
    """Whether a line keeps most of the quantities of an end of the argument, and adds few."""
    return 2 * len(own & end) >= len(end) and len(own - nearby) <= len(end) // 3
