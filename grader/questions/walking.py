"""Checks each step of a derivation against the one before it. No key is involved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader import formulas
from grader.formulas import Formula, Verdict
from grader.questions.setting import Claim, Setting
from grader.questions.working import Row
from grader.results import LineStatus

_ASIDE = "A side calculation."
_FOLLOWS = "This follows, but from a line with a slip."


@dataclass(frozen=True)
class Move:
    """One step: what it arrives at, and from where."""

    row: int
    source: Claim
    claim: Claim
    status: LineStatus
    message: str = ""
    relation: str = "="
    aside: bool = False  # a calculation beside the main line of argument
    abandoned: bool = False  # the argument later went on from an earlier line


def walk(rows: Sequence[Row], setting: Setting, start: Claim, relation: str) -> list[Move]:
    walker = _Equations(setting, start) if start.right else _Chain(setting, start, relation)
    for number, row in enumerate(rows):
        if row.line:
            walker.take(number, row.line)
    return walker.moves


class _Walker:
    def __init__(self, setting: Setting, start: Claim) -> None:
        self.setting = setting
        self.start = self.current = self.trusted = start  # `trusted`: the last line before any slip
        self.moves: list[Move] = []
        self.beside: Formula | None = None  # where a side calculation stands

    @property
    def slipped(self) -> bool:
        return self.current is not self.trusted

    def advance(self, move: Move) -> None:
        if move.status == "sound":
            if self.slipped:
                self.abandon(self.trusted)
            self.trusted = move.claim
        self.moves.append(move)
        self.current = move.claim
        self.beside = None

    def abandon(self, since: Claim) -> None:
        for place, move in reversed(list(enumerate(self.moves))):
            if move.claim is since:
                return
            self.moves[place] = replace(move, abandoned=not move.aside)

    def judged(self, row: int, claim: Claim, verdict: Verdict, relation: str, fault: str) -> Move:
        """The step from the current line, given the verdict on it."""
        move = Move(row, self.current, claim, "sound", relation=relation)
        if verdict.equal:
            return replace(move, status="follows", message=_FOLLOWS) if self.slipped else move
        return _unsound(move, verdict, fault, self.setting)

    def step_aside(self, row: int, left: Formula, relation: str, right: Formula) -> None:
        move = Move(row, Claim(left), Claim(right), "sound", _ASIDE, relation, aside=True)
        verdict = self.setting.holds(left, relation, right)
        if not verdict.equal:
            fault = (
                f"The two sides are not {'equal' if relation == '=' else 'always in that order'}."
            )
            move = _unsound(move, verdict, fault, self.setting)
        self.moves.append(move)
        self.beside = right


class _Chain(_Walker):
    """Expressions joined by `=`, or by `=` and inequalities that all point one way."""

    def __init__(self, setting: Setting, start: Claim, relation: str) -> None:
        super().__init__(setting, start)
        self.overall = relation if relation == "=" else f"{relation[0]}="

    def take(self, row: int, line: formulas.Line) -> None:
        links = list(_links(line))
        head = line.terms[0]
        if line.leading or not links:
            relation = line.leading or "="
            links.insert(0, (relation, head))
            if self.beside and not self.holds(Claim(self.beside), relation, head):
                rejoins = not line.leading or self.holds(self.current, relation, head)
                self.beside = None if rejoins else self.beside
        else:
            self.begin(row, head, *links[0])
        for relation, term in links:
            if self.beside:
                self.step_aside(row, self.beside, relation, term)
            else:
                self.step(row, relation, term)

    def begin(self, row: int, head: Formula, relation: str, following: Formula) -> None:
        """Place a line that has its own left-hand side: on the chain, or beside it."""
        if self.holds(self.current, "=", head):
            self.step(row, "=", head)
        elif not self.holds(self.start, "=", head):
            self.beside = head
        elif self.holds(self.current, relation, following) or self.overall == "=":
            self.beside = None  # the start, repeated down the left of the page
        else:
            self.abandon(self.start)
            self.current = self.trusted = self.start
            self.beside = None

    def step(self, row: int, relation: str, term: Formula) -> None:
        claim = Claim(term)
        verdict = self.setting.holds(self.current.left, relation, term)
        fault = "This is not equal to the line before it."
        if relation != "=":
            fault = f"The line before it is not always {relation} this."
        move = self.judged(row, claim, verdict, relation, fault)
        if relation != "=" and relation[0] != self.overall[0]:
            fault = f"`{relation}` has no place in a chain that is to show `{self.overall}`."
            move = replace(move, status="broken", message=fault)
        elif self.slipped and not verdict.equal and self.holds(self.trusted, self.overall, term):
            move = replace(move, source=self.trusted, status="sound", message="Right again.")
        self.advance(move)

    def holds(self, claim: Claim, relation: str, term: Formula) -> bool:
        return self.setting.holds(claim.left, relation, term).equal


class _Equations(_Walker):
    """Equations or inequalities that all have the same solutions."""

    def __init__(self, setting: Setting, start: Claim) -> None:
        super().__init__(setting, start)
        self.open: Claim | None = None  # the statement whose right side a further `=` rewrites
        self.differentiating = False  # the side calculation works out the start's left side

    def take(self, row: int, line: formulas.Line) -> None:
        links, left = list(_links(line)), line.terms[0]
        if line.leading:
            links.insert(0, (line.leading, left))
            left = self.beside or (self.open.sides[-1] if self.open else self.start.left)
        elif links:
            self.open = None
            self.differentiating = (
                left.has_derivative and self.setting.holds(self.start.left, "=", left).equal
            )
        elif self.setting.mentions_unknown(left):
            self.open, self.beside = None, left
        else:
            links, left, self.open = [(self.setting.relation, left)], self.setting.unknown, None
        for relation, right in links:
            self.link(row, left, relation, right)
            left = right

    def link(self, row: int, left: Formula, relation: str, right: Formula) -> None:
        if self.open:
            combined = self.open.relation if relation == "=" else relation
            self.step(row, Claim(self.open.left, combined, right))
            return
        claim = Claim(left, relation, right)
        about_unknown = any(map(self.setting.mentions_unknown, claim.sides))
        if self.differentiating and relation == "=" and not self.ends_the_start(right):
            self.step_aside(row, left, relation, right)
            if self.moves[-1].status == "broken":
                # The student goes on from their own derivative, so the next lines may follow.
                self.current = replace(self.start, left=right)
        elif not about_unknown or self.setting.holds(left, relation, right).equal:
            self.step_aside(row, left, relation, right)
        else:
            self.step(row, claim)

    def ends_the_start(self, right: Formula) -> bool:
        end = self.start.sides[1]
        return right.key == end.key or (right.is_zero and end.is_zero)

    def step(self, row: int, claim: Claim) -> None:
        verdict = self.setting.agree(self.current, claim)
        fault = "This does not have the same solutions as the line before it."
        move = self.judged(row, claim, verdict, "=", fault)
        if self.slipped and not verdict.equal and self.setting.agree(self.trusted, claim).equal:
            move = replace(move, source=self.trusted, status="sound", message="Right again.")
        self.advance(move)
        self.open, self.differentiating = claim, False


def _links(line: formulas.Line) -> Iterator[tuple[str, Formula]]:
    return zip(line.relations, line.terms[1:], strict=True)


def _unsound(move: Move, verdict: Verdict, fault: str, setting: Setting) -> Move:
    for side in move.claim.sides:
        if problem := formulas.problem(side, setting.scope):
            return replace(move, status="broken", message=problem)
    if any(formulas.problem(side, setting.scope) for side in move.source.sides):
        return replace(move, status="broken", message="The line before this one has no value.")
    if verdict.kind != "different":
        return replace(move, status="undecided", message="The grader could not decide this step.")
    # On a graded question, a near miss or a counterexample could spell out the key.
    more = [verdict.hint, verdict.detail] if setting.question.practice else []
    return replace(move, status="broken", message=" ".join(filter(None, [fault, *more])))
