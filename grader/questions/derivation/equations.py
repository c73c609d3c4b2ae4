"""Checks an argument that solves an equation or an inequality for an unknown."""

import re

from msgspec.structs import replace

from grader.formulas import Formula, Scope
from grader.questions.derivation import cues
from grader.questions.derivation.checker import Checker
from grader.questions.derivation.quantities import alike
from grader.questions.derivation.statements import Expression, Script, Statement
from grader.questions.derivation.steps import (
    FOLLOWS,
    UNCHECKED,
    Conclusion,
    Step,
    Tail,
)
from grader.questions.givens import Claim

_DERIVATIVE = re.compile(r"['′∂∇]|\\partial|\\nabla|grad|deriv|\bd\W*\w+\W+d")


class EquationChecker(Checker):
    """A statement is sound if it is an identity, or true of the solution."""

    def __init__(self, script: Script) -> None:
        super().__init__(script)
        self.start = self.trusted = self.givens.start  # `trusted`: the last sound equation
        self.astray: Claim | None = None  # the equation that a slip has led to
        self.solution = self.givens.at_solution()

    def is_finished(self) -> bool:
        conclusions = self.argument.conclusions
        return any(c.status == "sound" and self._is_result(c.claim) for c in conclusions)

    def _is_result(self, claim: Claim) -> bool:
        key = self.givens.result
        if self.givens.is_solved(key):
            return self.givens.is_solved(claim)
        return all(any(alike(side, other) for other in claim.sides) for side in key.sides)

    def main_tail(self) -> Tail:
        return Tail(self.start.left, self.start.left)

    def settings(self) -> list[Scope]:
        return [*filter(None, [self.solution]), self.givens.scope]

    def is_true(self, claim: Claim) -> bool:
        return super().is_true(claim) or self._holds_of_the_solution(claim)

    def _holds_of_the_solution(self, claim: Claim) -> bool:
        if not any(map(self.givens.mentions_unknown, claim.sides)):
            return False
        if self.holds_under(self.solution, claim):
            return True
        same_kind = (claim.relation == "=") == (self.start.relation == "=")
        return same_kind and self.givens.agree(self.trusted, claim).equal

    def opens(self, head: Expression, statement: Statement, continued: bool) -> None:
        formula, givens = head.formula, self.givens
        assert formula
        if givens.mentions_unknown(formula):
            derivative = self.start.left.has_derivative and alike(self.start.left, formula)
            if derivative and givens.holds(self.start.left, "=", formula).equal:
                self.argument.steps.append(Step(head.line, self.start.left, "=", formula))
            elif self._is_labelled_a_derivative(statement) and not (
                continued or self.is_finished()
            ):
                doubt = "If this is the derivative, it is not right."
                step = Step(head.line, self.start.left, "=", formula, "main", "undecided", doubt)
                self.argument.steps.append(step)
            return
        if continued or self.is_finished() or not givens.is_solved(givens.result):
            return
        # An expression on its own is the result, if it is right or nothing else is meant.
        step = Step(head.line, givens.unknown, givens.relation, formula)
        alone = statement.is_mention and cues.stands_alone(statement.passage) and formula.names
        if alone or (alike(formula, givens.result.sides[1]) and not statement.passage.after):
            tail = Tail(givens.unknown, givens.unknown)
            self.argument.steps.append(self.link(tail, step, statement))

    def _is_labelled_a_derivative(self, statement: Statement) -> bool:
        label = statement.expressions[0]
        first_order = _DERIVATIVE.search(label.text) and not re.search("''|2|²", label.text)
        return self.start.left.has_derivative and label.formula is None and bool(first_order)

    def link(self, tail: Tail, step: Step, statement: Statement) -> Step:
        givens, claim = self.givens, Claim(step.left, step.relation, step.right)
        verdict = givens.holds(*claim.equation)
        if step.left.has_derivative and verdict.near_miss == "transpose":
            return step  # a gradient may be laid out as a row
        about = any(map(givens.mentions_unknown, claim.sides))
        if verdict.equal or not about:
            step = self.beside(tail, step, statement, verdict)
        elif self._misstates_the_derivative(step):
            fault = "This is not the derivative."
            step = self.judged(replace(step, role="main"), verdict, statement.passage, fault)
            self.astray = replace(self.start, left=step.right)
        elif (step.relation == "=") == (self.start.relation == "="):
            step = self._equation(tail, replace(step, role="main", is_equation=True), statement)
        elif self.holds_under(self.solution, claim):
            step = replace(step, role="remark")
        elif self.solution is None:
            step = replace(step, role="remark", status="ignored", message=UNCHECKED)
        else:
            step = self.beside(tail, step, statement, verdict)
        self._conclude(tail, step, statement)
        return step

    def _misstates_the_derivative(self, step: Step) -> bool:
        """Whether it equates the derivative with something that only vanishes along with it."""
        left, end = self.start.left, self.start.sides[1]
        if self.is_finished() or step.relation != "=" or not (left.has_derivative and end.is_zero):
            return False
        return alike(left, step.left) and self.givens.mentions_unknown(step.right)

    def _equation(self, tail: Tail, step: Step, statement: Statement) -> Step:
        givens, passage = self.givens, statement.passage
        claim = Claim(step.left, step.relation, step.right)
        if self._holds_of_the_solution(claim):
            if self.is_finished():
                return replace(step, role="remark")
            if not step.left.has_derivative or self.solution is None:
                self.trusted, self.astray = claim, None
            return step
        if self.astray and givens.agree(self.astray, claim).kind != "different":
            self.astray = claim
            return replace(step, status="follows", message=FOLLOWS)
        about_a_value = givens.is_solved(claim)
        if self.holds_as_supposed(claim) and (self.is_finished() or not about_a_value):
            return replace(step, role="remark")
        if about_a_value and cues.is_rejected(passage) and passage.sentence:
            return replace(step, role="remark", status="ignored", message="A rejected root.")
        chosen = cues.is_supposed(passage) or passage.before[-1:] in (("at",), ("for",))
        if about_a_value and chosen and self.supposes(claim, statement):
            return replace(step, role="remark", message="Read as a supposition.")
        unchecked = statement.unsure or tail.interrupted or cues.is_half_in_words(passage)
        elsewhere = self.is_elsewhere(passage) if about_a_value else self.is_unchecked()
        if (unchecked and not about_a_value) or (self.is_finished() and elsewhere):
            return replace(step, role="remark", status="ignored", message=UNCHECKED)
        # Beside the right result, another value in a sentence is most often for comparison.
        compared = about_a_value and len(passage.sentence) > 2
        odd = bool(passage.sentence) and self.is_misshapen(claim)
        if compared or odd or statement.unsure or (self.is_finished() and self.solution is None):
            step = replace(step, hedged=True)
        if (
            self.is_finished()
            and not about_a_value
            and (found := self.verdict_under(self.solution, claim))
        ):
            return self.judged(step, found, passage, "This is not true at the solution.")
        verdict = givens.agree(self.trusted, claim)
        if verdict.kind != "different" and self.solution:
            verdict = givens.agree(givens.result, claim)
        self.astray = claim
        return self.judged(step, verdict, passage, "This does not follow from the line before it.")

    def _conclude(self, tail: Tail, step: Step, statement: Statement) -> None:
        """Note what the chain now claims of its head, such as `t = ... = ...`."""
        whole = tail.extended(step.relation, step.right)
        if step.status == "ignored" or (step.role == "remark" and not step.is_equation):
            return
        claims = [Claim(whole.head, whole.relation, step.right)] if whole.relation else []
        claims += [Claim(step.left, step.relation, step.right)] * step.is_equation
        claims += [claim.flipped for claim in claims]
        results = [claim for claim in claims if self._is_result(claim)]
        kept = results[:1] or claims[:1] * step.is_equation
        status = step.status
        if status == "sound" and self._goes_on_from_a_slip(step.left) and not step.is_equation:
            status = "follows"
        for claim in kept:
            if step.role != "remark" or (results and self.is_true(claim)):
                several = statement.choice > 0 and not self._settles_the_sign(statement)
                conclusion = Conclusion(claim, step.line, status, step.hedged, several)
                self.argument.conclusions.append(conclusion)

    def _goes_on_from_a_slip(self, formula: Formula) -> bool:
        return self.astray is not None and any(alike(formula, s) for s in self.astray.sides)

    def _settles_the_sign(self, statement: Statement) -> bool:
        """Whether the words after a `±` say which root is meant."""
        later = [
            s.passage for s in self.script.statements if s.passage.lines >= statement.passage.lines
        ]
        return any({"positive", "plus"} & passage.sentence for passage in later)
