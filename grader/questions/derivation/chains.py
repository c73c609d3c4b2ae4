"""Checks an argument that leads from one expression to another by `=` or inequalities."""

from collections.abc import Iterable

from msgspec.structs import replace

from grader import formulas
from grader.formulas import Formula
from grader.questions.derivation import cues
from grader.questions.derivation.checker import Checker
from grader.questions.derivation.quantities import (
    alike,
    difference,
    makeup,
    proportion,
    value_key,
    values_of,
)
from grader.questions.derivation.statements import Expression, Script, Statement
from grader.questions.derivation.steps import (
    FOLLOWS,
    UNCHECKED,
    Argument,
    Conclusion,
    Step,
    Tail,
)
from grader.questions.givens import FLIPPED, Claim, Givens


class ChainChecker(Checker):
    """A line is part of the main argument if it has the value of one that is."""

    def __init__(self, script: Script) -> None:
        super().__init__(script)
        self.start = self.givens.start.left
        self.ends = [self.start, self.givens.result.left]
        self.on_the_way = {value_key(values_of(end)) for end in self.ends}
        self.main = Tail(self.start, self.start)
        self.stray: tuple[Step, Statement] | None = None  # the last line that may stand for it

    def main_tail(self) -> Tail:
        return self.main

    def checked(self) -> Argument:
        argument = super().checked()
        broken = any(step.status == "broken" for step in argument.steps)
        if not (argument.conclusions or argument.unread or broken) and self.stray:
            step, statement = self.stray  # with no line equal to the start, this is meant
            hedged = step.hedged or statement is not self.script.statements[-1]
            self._record(self.main, replace(step, hedged=hedged), statement)
        return argument

    def interrupted(self, tail: Tail, unreadable: Expression) -> Tail:
        tail = super().interrupted(tail, unreadable)
        self.main = tail if tail.last is self.main.last else self.main
        return tail

    def _is_main(self, formula: Formula) -> bool:
        values = values_of(formula)
        # Many remarks have a side of 0 or 1, which may be the goal's value too.
        telling = proportion(values) or formula.names or abs(values[0]) not in (0, 1)
        return bool(telling) and value_key(values) in self.on_the_way

    def opens(self, head: Expression, statement: Statement, continued: bool) -> None:
        formula, passage = head.formula, statement.passage
        assert formula
        step = Step(head.line, self.main.last, "=", formula, "main", hedged=cues.is_hedged(passage))
        labelled = statement.expressions[0].formula is None
        last = statement is self.script.statements[-1]
        if self._is_main(formula) or (last and alike(formula, self.ends[1])):
            known = [self.main.last, *self.ends, *(s.right for s in self.argument.steps)]
            source = next((f for f in known if alike(f, formula)), self.main.last)
            if self.givens.holds(source, "=", formula).equal:
                self._record(self.main, replace(step, left=source), statement)
                return
        if self.givens.held(formula) or passage.signs[0] == "~":
            return
        if self._may_replace_the_result(formula, statement):
            message = "This is not equal to the result before it. Is it meant as the result?"
            self.argument.steps.append(replace(step, status="undecided", message=message))
            return
        if self.is_finished() and passage.sentence:
            return
        if passage.approached:
            self.stray = (step, statement) if formula.size > 3 else self.stray
        elif statement.is_mention and not continued and self._has_its_own_line(statement):
            self._record(self.main, replace(step, hedged=bool(self.script.words)), statement)
        elif cues.is_led_on_to(passage) and statement.is_mention and formula.size > 3:
            message = "This is not equal to the line before it. Is it a side calculation?"
            self.argument.steps.append(replace(step, status="undecided", message=message))
        elif (labelled or statement.is_mention) and formula.size > 3 and not passage.after:
            self.stray = step, statement

    def _may_replace_the_result(self, formula: Formula, statement: Statement) -> bool:
        """Whether it comes straight after a right result, and may be a wrong simplification."""
        passage, givens = statement.passage, self.givens
        follows = self.latest is not None and self.latest.last is self.main.last
        if givens.is_shown or self.supposed or not (follows and self.is_finished()):
            return False
        if statement.is_mention and (cues.stands_alone(passage) or passage.after):
            return False  # it is checked as the next line, or is a term in a sentence
        if cues.is_an_aside(passage) or _builds_on(formula, self.main.last):
            return False
        same_names = givens.names(Claim(formula)) == givens.names(givens.result)
        equalities = set(passage.signs) <= {"", "="}
        return same_names and equalities and formula.size > 3 and self._has_final_form(formula)

    def _has_its_own_line(self, statement: Statement) -> bool:
        line = statement.passage.lines[0]
        first = next(s for s in self.script.statements if line in s.passage.lines)
        return first is statement and cues.stands_alone(statement.passage)

    def _record(self, tail: Tail, step: Step, statement: Statement) -> None:
        tail = Tail(tail.head, step.left)
        self.argument.steps.append(self._main_step(tail, step, statement))

    def link(self, tail: Tail, step: Step, statement: Statement) -> Step:
        bounding = step.relation == "=" or self.givens.relation != "="
        joins = self._is_main(step.left) or tail.last is self.main.last
        if bounding and (joins or (self._is_main(step.right) and not statement.unsure)):
            return self._main_step(tail, replace(step, role="main"), statement)
        verdict = self.givens.holds(step.left, step.relation, step.right)
        return self.beside(tail, step, statement, verdict)

    def _adds_to_the_start(self, formula: Formula) -> bool:
        terms = formulas.anatomy(formula).parts
        return any(t.kind == "derivative" and t.plain == self.start.plain for t in terms)

    def is_finished(self) -> bool:
        # The first two may only say what is to be shown.
        reached = self.argument.conclusions[2 * self.givens.is_shown :]
        ends = (c.claim.left for c in reached if c.status == "sound")
        return any(alike(end, self.ends[1]) and self._has_final_form(end) for end in ends)

    def _has_final_form(self, formula: Formula) -> bool:
        if self.givens.is_shown:
            return makeup(formula).restates(makeup(self.ends[1]))
        derivatives = self.ends[1].has_derivative
        return not self.givens.form_fault(Claim(formula), derivatives=derivatives)

    def _is_an_afterthought(self, statement: Statement) -> bool:
        """Whether it is about another case, and comes after the argument."""
        passage = statement.passage
        elsewhere = self.is_elsewhere(passage) or cues.is_conditional(passage)
        return elsewhere and not passage.signs[0] and self.is_finished()

    def _supposes_after_all(self, claim: Claim, statement: Statement) -> bool:
        """As `supposes`, but the start is set equal to something only to ask what follows."""
        cued = cues.is_supposed(statement.passage) or cues.is_set(statement.passage)
        lone = formulas.anatomy(claim.left).kind == "symbol"
        return (cued or lone or self.is_finished()) and self.supposes(claim, statement)

    def _main_step(self, tail: Tail, step: Step, statement: Statement) -> Step:
        givens, claim = self.givens, Claim(step.left, step.relation, step.right)
        verdict = givens.holds(*claim.equation)
        astray = self.is_mistaken(step.left) and not alike(step.left, self.start)
        if tail.interrupted:
            line = tail.interrupted.line
            step = replace(step, status="undecided", message=f"Line {line} could not be read.")
        elif verdict.equal:
            step = replace(step, status="follows", message=FOLLOWS) if astray else step
        elif astray and any(alike(end, step.right) for end in self.ends):
            step = replace(step, message="Right again.")
        elif self.holds_as_supposed(claim) or self._supposes_after_all(claim, statement):
            return replace(step, role="remark")
        elif self.is_mistaken(step.right) and not alike(step.right, self.start):
            step = replace(step, status="follows", message=FOLLOWS)
        elif self._is_an_afterthought(statement):
            return self.beside(tail, replace(step, role="side"), statement, verdict)
        # In the chain rule, `dy/dh` may mean the direct dependence alone.
        elif self.holds_as_partial(claim):
            return replace(step, role="side")
        elif self._adds_to_the_start(step.right):
            return replace(step, role="remark", status="ignored", message=UNCHECKED)
        else:
            step = replace(step, hedged=step.hedged or statement.unsure)
            fault = "This is not equal to what comes before it."
            if step.relation != "=":
                fault = f"What comes before it is not always {step.relation} this."
            step = self.judged(step, verdict, statement.passage, fault)
        self.on_the_way.add(value_key(values_of(step.right)))
        self.main = tail.extended(step.relation, step.right)
        conclusion = Conclusion(Claim(step.right), step.line, step.status, step.hedged)
        self.argument.conclusions.append(replace(conclusion, one_of_several=statement.choice > 0))
        return step


def _builds_on(formula: Formula, result: Formula) -> bool:
    whole = value_key(values_of(result))
    return any(value_key(part.values) == whole for part in formulas.anatomy(formula).parts)


def joins_the_ends(steps: Iterable[Step], givens: Givens) -> bool:
    """Whether the steps, put end to end, give the inequality between the start and the result."""
    edges: set[tuple[str, str, bool]] = set()
    written: dict[str, Formula] = {}
    for step in steps:
        sides = [value_key(values_of(side)) for side in (step.left, step.right)]
        written.update(zip(sides, (step.left, step.right), strict=True))
        if step.relation[0] == givens.relation[0]:
            edges.add((sides[0], sides[1], len(step.relation) == 1))
        elif FLIPPED[step.relation][0] == givens.relation[0]:
            edges.add((sides[1], sides[0], len(step.relation) == 1))
    paths = set(edges)
    while longer := {(a, d, s or t) for a, b, s in paths for c, d, t in edges if b == c} - paths:
        paths |= longer
    start, end = givens.start.left, givens.result.left
    return any(
        _is_the_same_bound((start, end), (written[a], written[b]))
        for a, b, strict in paths
        if strict or len(givens.relation) == 2
    )


def _is_the_same_bound(asked: tuple[Formula, Formula], shown: tuple[Formula, Formula]) -> bool:
    """Whether two inequalities differ only by a term or a factor on both sides."""
    gaps = [difference(*pair) for pair in (asked, shown)]
    if value_key(gaps[0]) == value_key(gaps[1]):
        return True
    if not proportion(values_of(asked[1])):
        return False
    ratios = [
        value_key([a / b if b else 0.0 for a, b in zip(*map(values_of, pair), strict=True)])
        for pair in (asked, shown)
    ]
    return ratios[0] == ratios[1]
