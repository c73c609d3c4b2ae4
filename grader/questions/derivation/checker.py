"""The checks that every kind of argument shares."""

import re
from contextlib import suppress
from itertools import pairwise

from msgspec.structs import replace

from grader import formulas
from grader.formulas import Formula, Scope, Verdict
from grader.questions.derivation import cues
from grader.questions.derivation.layout import Passage
from grader.questions.derivation.notation import variable_of
from grader.questions.derivation.quantities import alike, proportion, value_key, values_of
from grader.questions.derivation.statements import Expression, Script, Statement
from grader.questions.derivation.steps import FOLLOWS, UNCHECKED, Argument, Step, Tail
from grader.questions.givens import FLIPPED, HELD_VARIABLE, Claim, substituted

_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_WEAKENED = {"<": "<=", ">": ">="}


class Checker:
    """Walks through the statements. A subclass says what belongs to the main argument."""

    def __init__(self, script: Script) -> None:
        self.script, self.givens = script, script.givens
        self.argument = Argument()
        self.chain: Tail | None = None  # the last one that was not a reason for another
        self.latest: Tail | None = None
        self.mistaken: set[str] = set()  # the values that slips have led to
        self.supposed: list[Claim | None] = []  # None for a case that cannot be set up
        self.paragraph = 0

    def main_tail(self) -> Tail:
        raise NotImplementedError

    def is_finished(self) -> bool:
        """Whether the result has been reached soundly."""
        raise NotImplementedError

    def opens(self, head: Expression, statement: Statement, continued: bool) -> None:
        """Note an expression that begins a chain or stands alone."""
        raise NotImplementedError

    def link(self, tail: Tail, step: Step, statement: Statement) -> Step:
        """The verdict on one step."""
        raise NotImplementedError

    def interrupted(self, tail: Tail, unreadable: Expression) -> Tail:
        return replace(tail, interrupted=unreadable)

    def continues(self, tail: Tail, sign: str, formula: Formula) -> bool:
        return self.givens.holds(tail.last, sign, formula).equal

    def checked(self) -> Argument:
        statements = self.script.statements
        for place, statement in enumerate(statements):
            if statement.passage.paragraph != self.paragraph and not self.argument.conclusions:
                self.supposed = []
            self.paragraph = statement.passage.paragraph
            if statement.choice and self._is_ruled_out(statement):
                continue
            self.argument.unread += statement.unread
            later = (s for s in statements[place + 1 :] if s.passage.opens_row)
            following = next(later, None)
            if statement.general:
                self._cite(statement)
            else:
                self._take(statement, bool(following and following.expressions[0].sign))
        return self.argument

    def is_true(self, claim: Claim) -> bool:
        return self.givens.holds(*claim.equation).equal

    def _is_ruled_out(self, statement: Statement) -> bool:
        """Whether another of its alternatives is the true one."""

        def true(other: Statement) -> bool:
            *_, left, right = None, *other.expressions
            if not (left and left.formula and right.formula):
                return False
            return self.is_true(Claim(left.formula, right.sign or "=", right.formula))

        rivals = [s for s in self.script.statements if s.choice == statement.choice]
        return statement is not next(filter(true, rivals), rivals[0])

    def _take(self, statement: Statement, continued: bool) -> None:
        passage, expressions = statement.passage, list(statement.expressions)
        if (passage.signs[0] == "~" and cues.is_chosen(passage)) or cues.is_otherwise(passage):
            self.supposed = [None]
        first = expressions[0]
        worded = cues.relation_in_words(passage) * statement.is_mention
        if sign := worded or first.sign * cues.has_subject_in_words(passage):
            # What the words refer to is a guess, so the link is kept only if it is true.
            above = self._anchor(replace(first, sign=sign))
            true = first.formula and self._may_follow(above, sign, first.formula)
            expressions[0] = first = replace(first, sign=sign if true else "")
        tail = self._anchor(first) if first.sign else None
        for expression in expressions:
            if expression.formula is None:
                tail = tail and self.interrupted(tail, expression)
            elif tail is None:
                self.opens(expression, statement, continued or expression is not expressions[-1])
                tail = Tail(expression.formula, expression.formula, loose=expression.loose)
            else:
                tail = self._advance(tail, expression, statement)
        alone = len(expressions) == 1 and not first.sign
        if alone and not (tail and (continued or cues.stands_alone(passage))):
            return
        self.latest = tail
        if first.sign or not (cues.is_reason(passage) or statement.defines):
            self.chain = tail

    def _may_follow(self, tail: Tail, sign: str, formula: Formula) -> bool:
        """As `continues`, but "at least 1" is true of too much to say what it is about."""
        telling = sign == "=" or formula.names or alike(formula, self.givens.result.left)
        return bool(telling) and self.continues(tail, sign, formula)

    def _advance(self, tail: Tail, expression: Expression, statement: Statement) -> Tail:
        assert expression.formula
        step = Step(expression.line, tail.last, expression.sign, expression.formula)
        # A sentence after the result is most often about what follows in some case.
        comments = cues.is_a_comment(statement.passage) and self.is_finished()
        hedged = cues.is_hedged(statement.passage) or bool(self.supposed) or comments
        hedged = hedged or (tail.head is tail.last and cues.may_be_a_fragment(statement.passage))
        step = replace(step, hedged=hedged or bool(self.givens.held(step.left, step.right)))
        if (tail.loose or expression.loose) and not self.continues(tail, step.relation, step.right):
            step = self._up_to_a_constant(step)
        else:
            step = self.link(tail, step, statement)
        if step.status == "ignored":
            self.argument.unread.append(expression)
        elif step.status == "broken":
            self.mistaken.add(value_key(values_of(step.right)))
        self.argument.steps.append(step)
        return replace(tail.extended(expression.sign, expression.formula), loose=expression.loose)

    def _up_to_a_constant(self, step: Step) -> Step:
        givens, variable = self.givens, variable_of(self.givens)
        slopes = [givens.readable(f"diff({x.plain}, {variable})") for x in (step.left, step.right)]
        left, right = slopes
        if left and right and step.relation == "=" and givens.holds(left, "=", right).equal:
            return step
        return replace(step, role="remark", status="ignored", message=UNCHECKED)

    def _anchor(self, first: Expression) -> Tail:
        """The chain that a line beginning with a relation goes on with."""
        main = self.main_tail()
        tails = [tail for tail in (self.chain or main, self.latest, main) if tail]
        if first.formula is None or tails[0].interrupted:
            return tails[0]
        return next((t for t in tails if self.continues(t, first.sign, first.formula)), tails[0])

    def is_mistaken(self, formula: Formula) -> bool:
        return value_key(values_of(formula)) in self.mistaken

    def judged(self, step: Step, verdict: Verdict, passage: Passage, fault: str) -> Step:
        """A step that did not hold: a slip, unless the fault may be the grader's."""
        problems = [formulas.problem(side, side.scope) for side in (step.right, step.left)]
        if verdict.kind != "different" and (step.role != "main" or not any(problems)):
            doubt = "The grader could not decide this step."
        elif passage.guessed:
            doubt = "Is this one expression over two lines? If so, write it on one."
        elif cues.is_half_in_words(passage):
            doubt = "Part of this step is in words, so it could not be checked."
        else:
            # On a graded question, "check the sign" would come near to giving the key.
            hint = verdict.hint * self.givens.question.practice
            found = [problems[0] or problems[1] or verdict.message, verdict.detail, hint]
            # A row that is written as a column is loose notation, if the result is right.
            misshapen = verdict.near_miss == "transpose" or verdict.message.startswith("The shape")
            hedged = step.hedged or any(problems) or misshapen
            message = " ".join(filter(None, [fault, *found]))
            return replace(step, status="broken", message=message, hedged=hedged)
        if step.role == "main":
            return replace(step, status="undecided", message=doubt)
        return replace(step, status="ignored", message=UNCHECKED)

    def beside(self, tail: Tail, step: Step, statement: Statement, verdict: Verdict) -> Step:
        """The verdict on a step that is not part of the main argument."""
        passage, claim = statement.passage, Claim(step.left, step.relation, step.right)
        if step.relation != "=" and self.givens.relation == "=":
            step = replace(step, role="remark")
        if verdict.equal:
            follows = self.is_mistaken(step.left) and proportion(values_of(step.left))
            return replace(step, status="follows", message=FOLLOWS) if follows else step
        if self.is_mistaken(step.left) and self.givens.holds(tail.head, "=", step.right).equal:
            return replace(step, message="Right again.")
        remark = replace(step, role="remark")
        # A remark such as `||v||^2 > 0` is forgiven the one case in which the sides are equal.
        weak = _WEAKENED.get(step.relation)
        if weak and self.is_true(replace(claim, relation=weak)) and not self._never(claim):
            return remark
        if self.holds_as_partial(claim) or self._holds_loosely(claim):
            return step
        if self.holds_as_supposed(claim) or self._holds_of_any_numbers(claim):
            return remark
        if self.supposes(claim, statement):
            return replace(remark, message="Read as a supposition.")
        misshapen = bool(passage.sentence) and self.is_misshapen(claim)
        conditional = cues.is_conditional(passage) and not self.supposed
        limited = conditional and (self.is_finished() or self.givens.held(*claim.sides))
        if statement.unsure or tail.interrupted or misshapen or limited or self.is_unchecked():
            return replace(step, status="ignored", message=UNCHECKED)
        if self._may_be_a_condition(claim):
            step = replace(step, hedged=True)  # it may be a condition that the words explain
        order = "equal" if step.relation == "=" else "always in that order"
        renamed = "let" in passage.sentence or self.uses_own_name(claim)
        step = replace(step, hedged=step.hedged or renamed or conditional)
        return self.judged(step, verdict, passage, f"The two sides are not {order}.")

    def is_elsewhere(self, passage: Passage) -> bool:
        """Whether a remark is made of a case that cannot be set up."""
        return self.is_unchecked() or (cues.is_about_elsewhere(passage) and not self.supposed)

    def is_misshapen(self, claim: Claim) -> bool:
        """Whether the sides differ in shape, which suggests letters that mean something else."""
        left, right = (side.plain for side in claim.sides)
        both = self.givens.readable(f"({left}) - ({right})")
        return bool(both and formulas.problem(both, self.givens.scope))

    def uses_own_name(self, claim: Claim) -> bool:
        return any(side.names - self.givens.base.names for side in claim.sides)

    def _never(self, claim: Claim) -> bool:
        """Whether an inequality is false throughout, or true only where its sides are equal."""
        if claim.relation == "=":
            return False
        if self.is_true(replace(claim, relation=_NEGATED[claim.relation])):
            return True
        return self.is_true(replace(claim, relation=f"{FLIPPED[claim.relation][0]}="))

    def settings(self) -> list[Scope]:
        """The scopes to which a supposition may be added."""
        return [self.givens.scope]

    def _supposing(self, scope: Scope) -> Scope | None:
        """A scope narrowed to the case that is being supposed, if it can be set up."""
        for claim in filter(None, self.supposed):
            if claim.relation == "=":
                narrowed = substituted(scope, claim.left.plain, claim.sides[1])
            else:
                narrowed = _assuming(scope, claim)
            if narrowed is None or not self.holds_under(narrowed, claim):
                return None
            scope = narrowed
        return scope

    def is_unchecked(self) -> bool:
        """Whether a case is being supposed that cannot be set up."""
        return None in self.supposed or not any(map(self._supposing, self.settings()))

    def holds_as_supposed(self, claim: Claim) -> bool:
        scopes = map(self._supposing, self.settings() if any(self.supposed) else ())
        return any(self.holds_under(scope, claim) for scope in scopes)

    def holds_as_partial(self, claim: Claim) -> bool:
        """Whether a derivative of a defined name is right with the other such names held fixed."""
        givens, names = self.givens, claim.left.names
        fixed = [x for x in givens.definitions if x not in names and givens.scope.ranks.get(x) == 0]
        if not (claim.left.has_derivative and fixed and names & givens.definitions.keys()):
            return False
        kept = {name: text for name, text in givens.definitions.items() if name not in fixed}
        try:
            scope = formulas.declare(givens.question.symbols | dict.fromkeys(fixed, "real"), kept)
        except formulas.BadDeclaration:
            return False
        return not claim.sides[1].is_zero and self.holds_under(scope, claim)

    def _holds_loosely(self, claim: Claim) -> bool:
        """Whether it holds of a diagonal Jacobian's diagonal, of a gradient as a row, or with
        `| A` as "given whether A happens"."""
        left, relation, right = claim.equation
        givens, others = self.givens, []
        if left.has_derivative:
            entry = givens.readable(f"({left.plain})[1, 1]")
            is_vector = entry is None or formulas.problem(entry, givens.scope)
            others = [f"({right.plain})^T" if is_vector else f"diag({right.plain})"]
        others += [re.sub(r"\| (\w+)(?=[)\]])", r"| \1 + 0", right.plain)] * ("|" in right.plain)
        readings = filter(None, map(givens.readable, others))
        return any(givens.holds(left, relation, other).equal for other in readings)

    def _holds_of_any_numbers(self, claim: Claim) -> bool:
        """Whether it is a cited fact whose letters mean something else in the question."""
        scope, used = self.givens.scope, frozenset().union(*(s.names for s in claim.sides))
        if not (used and all(side.names == used for side in claim.sides)):
            return False
        if claim.relation == "=" and any(scope.ranks.get(name) for name in used):
            return False
        if claim.relation == "=" and not used & self.givens.definitions.keys():
            return False
        return self.holds_under(formulas.declare(dict.fromkeys(used, "positive")), claim)

    def _may_be_a_condition(self, claim: Claim) -> bool:
        """Whether it is like `r = 0`, `f = m` or `X < t`, which may pick out a case."""
        if claim.relation != "=":
            return not self._never(claim)
        left, right = map(formulas.anatomy, claim.sides)
        named = {left.kind, right.kind} <= {"symbol", "defined"}
        varies = proportion(left.values) or HELD_VARIABLE in self.givens.held(claim.left).values()
        return named or bool(varies and not claim.sides[1].names)

    def supposes(self, claim: Claim, statement: Statement) -> bool:
        """Whether a statement that need not be true picks out a case. If so, that is noted."""
        passage = statement.passage
        if passage.signs[0] or (len(statement.expressions) != 2 and not self.is_finished()):
            return False
        if claim.left.plain in self.givens.held(claim.left):
            return True  # it says which term is meant
        lone = formulas.anatomy(claim.left).kind == "symbol"
        # Nobody claims of a free symbol that it always has one value.
        valued = claim.relation == "=" and not claim.sides[1].has_derivative
        plain = lone and (valued or not claim.sides[1].names) and not self._never(claim)
        chosen = cues.is_chosen(passage) and (lone or claim.relation != "=")
        chosen = chosen and not self._never(claim)
        set_up = cues.is_set(passage) and claim.relation == "="
        granted = cues.is_premise(passage) or self.is_finished()
        granted = granted and self._may_be_a_condition(claim)
        # After the result, "at the optimum p = m / N" says what follows in some case.
        if self.is_finished() and cues.is_premise(passage) and not self.supposed:
            granted = not self._never(claim)
        if not (plain or chosen or set_up or granted or cues.is_supposed(passage)):
            return False
        random = any(side.scope.random_under(side.tree) for side in claim.sides)
        usable = (lone or claim.relation != "=") and not (random or self._never(claim))
        listed = passage.before in ((), ("and",)) and not passage.opens_row
        self.supposed = [*(self.supposed if listed else []), claim if usable else None]
        return True

    def _cite(self, statement: Statement) -> None:
        """Check a fact in letters of its own. It is false only if no reading makes it true."""
        expressions, passage = statement.expressions, statement.passage
        self.latest = None
        for before, after in pairwise(expressions):
            assert before.formula
            assert after.formula
            claim = Claim(before.formula, after.sign, after.formula)
            step = Step(after.line, *claim.equation, role="remark")
            if not any(self.holds_under(scope, claim) for scope in statement.general):
                step = replace(step, status="ignored", message=UNCHECKED)
                verdict = self.verdict_under(statement.general[0], claim)
                if verdict and self._is_plainly_false(claim, statement):
                    hedged = cues.is_hedged(passage) or claim.relation != "="
                    step = replace(step, hedged=hedged or not claim.plain.islower())
                    step = self.judged(step, verdict, passage, "This is not true in general.")
            self.argument.unread += [after] * (step.status == "ignored")
            self.argument.steps.append(step)

    def _is_plainly_false(self, claim: Claim, statement: Statement) -> bool:
        """Whether its letters can only be numbers, and not functions or matrices."""
        letters, kinds = claim.left.names | claim.sides[1].names, statement.general[0].kinds
        text = " ".join(side.text for side in claim.sides)
        marked = any(f"{x}(" in text or f"{x}'" in text or f"{x}_" in text for x in letters)
        if marked or letters & self.givens.scope.names or cues.is_conditional(statement.passage):
            return False
        return all(x.islower() or kinds[x].random for x in letters)

    def holds_under(self, scope: Scope | None, claim: Claim) -> bool:
        verdict = self.verdict_under(scope, claim)
        return verdict is not None and verdict.equal

    def verdict_under(self, scope: Scope | None, claim: Claim) -> Verdict | None:
        """The verdict on a claim that is read afresh in another scope, if it can be."""
        if scope is None:
            return None
        with suppress(formulas.Unreadable, formulas.BadDeclaration):
            left, right = (
                side if self.givens.held(side) else formulas.read(side.text, scope)
                for side in claim.sides
            )
            return self.givens.holds(left, claim.relation, right, scope)
        return None


def _assuming(scope: Scope, claim: Claim) -> Scope | None:
    symbols, definitions, assume = scope.declaration
    with suppress(formulas.BadDeclaration):
        return formulas.declare(symbols, definitions, (*assume, claim.plain))
    return None
