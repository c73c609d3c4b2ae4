"""Gives a derivation its mark, or passes it to a person with the doubtful step marked."""

from msgspec.structs import replace

from grader import formulas
from grader.questions.derivation.lines import (
    NO_MATHEMATICS,
    lines_as_judged,
    lines_as_read,
    refusal,
    with_doubt,
)
from grader.questions.derivation.quantities import makeup
from grader.questions.derivation.standard import standard_of, written_lines
from grader.questions.derivation.steps import Step
from grader.questions.derivation.work import Work
from grader.questions.givens import Claim
from grader.questions.kinds.derivation import Derivation
from grader.questions.model import Mistake
from grader.questions.outcome import Outcome, Unreadable

KEPT_AFTER_A_SLIP = 0.75
MOST_WITHOUT_KEYS = 0.25
_WORDS_OF_A_REASON = 5  # with this many, the words may do what the formulas leave out
_BY_A_PERSON = "Every step is sound. A person marks this working."
_UNKNOWN_ROUTE = "Every step is sound, but the route is not one that the grader knows."
_MAY_NEED_MORE = "Every step is sound, but this one may need more working."
_NOT_WRONG = "It has not been marked wrong."


def judge_derivation(question: Derivation, text: str) -> Outcome:
    """The mark for an answer. Raises Unreadable where the mark rests on what cannot be read."""
    return _Assessment(question, text).outcome()


class _Assessment:
    def __init__(self, question: Derivation, text: str) -> None:
        self.question, self.work = question, Work(question, text)
        self.standard = standard_of(question)
        self.read = lines_as_read(text, self.work.script)
        self.explains = self.work.script.words >= _WORDS_OF_A_REASON
        broken = [step for step in self.work.steps if step.status == "broken"]
        # Unless the result is wrong, a false statement may be about some other case.
        result = self.work.result
        wrong = result and not (self.work.is_right or (result.hedged and not self._is_foreseen()))
        wrong = wrong or any(not step.hedged for step in broken)
        self.slips = [step for step in broken if wrong and not (step.hedged and self.work.is_right)]
        self.doubts = [step for step in self.work.steps if step.status == "undecided"]
        self.doubts += [step for step in broken if step not in self.slips]
        self.missed = self.work.missed(question.milestones)

    def _is_foreseen(self) -> bool:
        """Whether the result is a mistake that the author named, with no words to qualify it."""
        result = self.work.result
        return bool(result and not self.explains and self.work.givens.known_mistake(result.claim))

    def outcome(self) -> Outcome:
        work, standard = self.work, self.standard
        if not any(line.latex for line in self.read) and not work.steps:
            self._refuse_unread()
            raise Unreadable(NO_MATHEMATICS, self.read)
        if self.slips:
            return self._with_slips()
        if self.doubts:
            self._refuse_unread(only_steps=True)
            step = min(self.doubts, key=lambda step: step.line)
            return self._for_a_person(step, step.message)
        settled = work.is_right and work.result and not work.result.one_of_several
        if settled and work.is_joined_up and standard.is_complete(work):
            if standard.weakness:
                return self._for_a_person(None, _BY_A_PERSON)
            return self._marked(1.0)
        self._refuse_unread()
        return self._incomplete()

    def _refuse_unread(self, *, only_steps: bool = False) -> None:
        for expression in self.work.argument.unread:
            is_step = self.read[expression.line - 1].status == "unreadable"
            if expression.error and (is_step or not only_steps):
                raise refusal(expression, self.read)

    def _with_slips(self) -> Outcome:
        work, standard = self.work, self.standard
        enough = standard.has_enough_lines(work)
        if work.result is None or not enough:
            self._refuse_unread(only_steps=True)
        sound = [line for line in standard.working(work) if line.step.status == "sound"]
        unknown_route = self.question.goal and not standard.is_known(work)
        if unknown_route and work.is_right and enough and len(sound) >= self.question.steps:
            return self._for_a_person(None, f"{self._first_slip()} A person marks the rest.")
        return self._marked(self._credit())

    def _incomplete(self) -> Outcome:
        """Sound work that falls short: a mark where that is certain, and otherwise a person."""
        work, standard = self.work, self.standard
        lines = standard.working(work)
        if unchecked := [step for step in work.steps if step.status == "ignored"]:
            return self._for_a_person(unchecked[0], "This could not be checked.")
        if not work.is_right:
            return self._without_the_result()
        assert work.result
        last = next(s for s in reversed(work.steps) if s.line == work.result.line)
        if work.result.one_of_several:
            return self._for_a_person(last, "It does not say which of these is the result.")
        if self.missed and not self.explains:
            return self._marked(self._credit())
        if not work.is_joined_up and (lines or self.explains):
            gap = f"The steps do not join up to give `{self.question.relation}`."
            return self._for_a_person(last, gap)
        if self.missed:
            return self._for_a_person(last, f"No line does this: {self.missed[0].ask.strip()}")
        if standard.has_enough_lines(work):
            doubt = _UNKNOWN_ROUTE if self.question.goal else _MAY_NEED_MORE
            if standard.weakness:
                return replace(self._for_a_person(None, _BY_A_PERSON), route=work.route)
            return replace(self._for_a_person(self._widest(), doubt), route=work.route)
        written = written_lines(work)
        slight = written and (standard.weakness or not self.question.goal)
        slight = (slight and written >= self.question.steps) or work.respellings > len(lines)
        short = lines and (self.question.goal or standard.is_known(work))
        if self.explains or slight or short or len(work.lines) > len(lines) or self._rewrites():
            return self._for_a_person(self._widest(), _MAY_NEED_MORE)
        return self._marked(self._credit())

    def _rewrites(self) -> bool:
        """Whether a result that had to be found comes after any line but the start."""
        work = self.work
        ends = work.start, work.end
        written = {side.plain for claim in ends for side in claim.sides}
        sides = (side.plain for step in work.steps for side in (step.left, step.right))
        return not self.question.goal and not written.issuperset(sides)

    def _without_the_result(self) -> Outcome:
        work, conclusions = self.work, self.work.argument.conclusions
        last = work.steps[-1] if work.steps else None
        if work.result and work.result.status == "sound":
            return self._for_a_person(last, "The steps are sound, but end in another result.")
        if self.explains or (last and not conclusions and work.lines):
            return self._for_a_person(last, "The steps are sound, but no line states the result.")
        if self.question.goal and conclusions and not self._stops_midway(conclusions[-1].claim):
            return self._for_a_person(last, "The steps are sound. Is this line the goal?")
        return self._marked(self._credit())

    def _stops_midway(self, claim: Claim) -> bool:
        """Whether the last line is the start, or a line of a model's working."""
        if claim.right is not None:
            return True
        earlier = [line.step.right for model in self.standard.models for line in model.lines]
        made = makeup(claim.left)
        return any(made.restates(makeup(x)) for x in [self.work.start.left, *earlier])

    def _widest(self) -> Step | None:
        """The main step that changes the most, where working is likeliest to be missing."""
        main = [step for step in self.work.steps if step.role == "main"]
        before = makeup(*self.work.start.sides).written_out
        widths = []
        for step in main:
            after = makeup(*((step.left, step.right) if step.is_equation else (step.right,)))
            widths.append(len(before ^ after.written_out))
            before = after.written_out
        return main[widths.index(max(widths))] if main else None

    def _credit(self) -> float:
        question, work = self.question, self.work
        lines = [x for x in self.standard.working(work) if self._follows_near_slips(x.step)]
        asked = question.steps + len(question.milestones)
        count = question.steps if self.standard.has_enough_lines(work) and lines else len(lines)
        done = min(count, question.steps) + len(question.milestones) - len(self.missed)
        result = self._result()
        attempted = work.result and work.result.status == "broken" and self._is_near(self.slips[-1])
        share = (done / asked if asked else result) * (1 if result or attempted else 0.5)
        credit = share if question.goal else (share + result) / 2
        credit *= KEPT_AFTER_A_SLIP ** len(self.slips)
        if question.goal and not self.standard.is_known(work):
            return min(credit, MOST_WITHOUT_KEYS)
        return min(credit, KEPT_AFTER_A_SLIP) if credit >= 1 else credit

    def _result(self) -> float:
        """The credit for the result: all if it is right, and half if it follows from a slip."""
        result = self.work.result
        if self.work.is_right:
            return float(bool(self.slips) or self.work.is_joined_up)
        follows = result and result.status == "follows" and all(map(self._is_near, self.slips))
        return 0.5 * bool(follows and not self.question.goal)

    def _is_near(self, slip: Step) -> bool:
        """Whether a slip was an attempt at the step, and not a fresh start."""
        key = self.work.key
        claim = slip.claim
        wanted = makeup(*key.sides).quantities & self.work.symbols
        kept = makeup(*claim.sides).quantities & wanted
        large = 2 * claim.size >= min(slip.left.size, key.size)
        return slip.role != "main" or (large and (2 * len(kept) > len(wanted) or not wanted))

    def _follows_near_slips(self, step: Step) -> bool:
        before = (slip for slip in self.slips if slip.line <= step.line)
        return step.status == "sound" or all(map(self._is_near, before))

    def _marked(self, credit: float) -> Outcome:
        work = self.work
        read = Outcome(status="passed", lines=lines_as_judged(self.read, work.steps))
        identity = self._as_read()
        if work.result and not work.is_right:
            sides = work.result.claim.sides
            identity = " ".join(formulas.fingerprint(side, work.givens.scope) for side in sides)
        if credit >= 1:
            return read.identified(identity).judged(1.0)
        return read.identified(identity).judged(credit, self._message(), self._mistake())

    def _for_a_person(self, step: Step | None, doubt: str) -> Outcome:
        steps = with_doubt(self.work.steps, step, doubt) if step else self.work.steps
        place = f"Line {step.line}: " if step else ""
        return Outcome(
            status="needs_review",
            message=f"{place}{doubt} {_NOT_WRONG * (not self.slips)}".strip(),
            lines=lines_as_judged(self.read, steps),
            identity=self._as_read(),
        )

    def _as_read(self) -> str:
        """One decision covers all answers that share this, so it holds the words too."""
        return (
            "\n".join(
                " ".join(
                    [
                        *s.passage.before,
                        *(x.sign + _spelling(x.formula, x.text) for x in s.expressions),
                    ]
                )
                for s in self.work.script.statements
            )
            + ("\n" + " ".join(" ".join(x.text for x in self.read).split())) * self.explains
        )

    def _mistake(self) -> Mistake | None:
        work = self.work
        wrong = [c.claim for c in reversed(work.argument.conclusions) if c.status != "sound"]
        found = (work.givens.known_mistake(claim) for claim in wrong[:6])
        return next((mistake for mistake in found if mistake), None)

    def _first_slip(self) -> str:
        slip = min(self.slips, key=lambda step: step.line)
        return f"The first wrong step is on line {slip.line}. {slip.message}"

    def _message(self) -> str:
        work, parts = self.work, [self._first_slip()] if self.slips else []
        conclusions = work.argument.conclusions
        if self._result() == 0.5:
            parts.append("Your result follows from it, and earns part of the marks.")
        if work.result is None:
            fault = conclusions and work.unfinished(conclusions[-1].claim)
            fault = fault or "No line goes on from the start."
            parts.append(f"The derivation is not finished. {fault}")
        elif not (self.slips or work.is_joined_up):
            parts.append(f"The steps do not join up to give `{self.question.relation}`.")
        elif not (self.slips or self.standard.has_enough_lines(work)):
            gap, count = self._widest(), len(self.standard.working(work))
            place = f" before line {gap.line}" if gap else ""
            parts.append(
                f"Show more working{place}: this has {count} of the {self.question.steps} lines "
                "asked for. A line that restates the start, the result or another does not count."
            )
        return " ".join(parts + [f"No line does this: {m.ask.strip()}" for m in self.missed])


def _spelling(formula: formulas.Formula | None, text: str) -> str:
    return formula.plain if formula else text
