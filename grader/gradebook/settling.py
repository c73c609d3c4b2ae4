"""The staff's changes to marks, checked against the record before they join it."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from grader.errors import InputError, did_you_mean
from grader.gradebook.book import Book
from grader.gradebook.configuring import read_moment
from grader.gradebook.marking import WITHHELD, answer_key
from grader.gradebook.model import Adjustment, Decision
from grader.gradebook.people import Student, identify
from grader.gradebook.standing import Standings, standings
from grader.gradebook.wording import figure
from grader.results import Item, total


class Change(Struct, frozen=True, kw_only=True):
    """One adjustment as it was typed."""

    kind: Literal["item", "add", "total", "due", "submitted", "attempt", "omit"]
    reason: str
    text: str = ""  # the item, or the time
    value: float = 0.0


class Query(Struct, frozen=True):
    """An answer that waits for a decision, and all who gave it."""

    item: Item
    students: list[str]


def adjust(book: Book, who: str, change: Change) -> tuple[Student, Adjustment]:
    with book.changing():
        current = standings(book.ledger())
        student = current.people.find(who)
        attempt = student.attempt.number if student.attempt else 0
        topic = item = ""
        value, time = change.value, None
        if change.kind == "item":
            topic, _, item = change.text.partition("/")
            value = _share(change.value, _items(current, student, change.text))
        elif change.kind in ("due", "submitted"):
            time = read_moment(change.text, current.settings)
            if change.kind == "submitted" and not attempt:
                raise InputError(f"`{student.id}` has no submission to give a time to.")
        elif change.kind == "attempt":
            attempt, value = int(change.value), 0.0
            if attempt not in (numbers := [each.number for each in student.attempts]):
                held = ", ".join(map(str, numbers)) or "none"
                raise InputError(f"`{student.id}` has no attempt {attempt}. They have: {held}.")
        made = Adjustment(
            student=student.id,
            kind=change.kind,
            reason=change.reason,
            topic=topic,
            item=item,
            value=value,
            time=time,
            attempt=attempt,
        )
        return student, book.adjust(made)


def undo(book: Book, who: str, number: int) -> None:
    with book.changing():
        ledger = book.ledger()
        # By the id that it was made under too, since that student may have left the roster.
        own = [made for made in ledger.adjustments if made.student == who]
        if number not in (made.number for made in own):
            own = identify(ledger).find(who).adjustments
        if number not in (numbers := [made.number for made in own]):
            held = ", ".join(map(str, numbers)) or "none"
            raise InputError(f"`{who}` has no adjustment {number}. They have: {held}.")
        book.undo(number)


def queries(current: Standings) -> list[Query]:
    """What waits for a decision, by item and then commonest first."""
    found: dict[object, Query] = {}
    for result in current.results:
        for item in result.items:
            if item.status == "needs_review" and item.max_score and item.message != WITHHELD:
                key = answer_key(item) or (result.id, item.topic, item.id)
                found.setdefault(key, Query(item, [])).students.append(result.id)
    return sorted(found.values(), key=lambda q: (q.item.topic, q.item.id, -len(q.students)))


def decide(book: Book, who: str, where: str, score: float, reason: str) -> list[str]:
    """Mark this student's answer, and return everyone who gave the same one."""
    with book.changing():
        ledger = book.ledger()
        current = standings(ledger)
        items = _items(current, current.people.find(who), where)
        key = answer_key(items[0]) if "/" in where else None
        decided = {decision.key for decision in ledger.decisions}
        if key is None or (items[0].status != "needs_review" and key not in decided):
            raise InputError(
                f"{where} of `{who}` is not an answer that waits for a decision. "
                "`grade adjust --item` sets any one student's mark."
            )
        book.decide(Decision(key=key, share=_share(score, items), reason=reason))
    results = current.results
    return [r.id for r in results if any(i.answer and answer_key(i) == key for i in r.items)]


def _items(current: Standings, student: Student, where: str) -> list[Item]:
    result = next((row.result for row in current.rows if row.student is student), None)
    if result is None:
        raise InputError(f"`{student.id}` has no marks. `grade adjust --total` gives a grade.")
    names = {f"{item.topic}/{item.id}": item for item in result.items}
    if items := [item for name, item in names.items() if where in (name, item.topic)]:
        return items
    hint = did_you_mean(where, [*names, *current.topics])
    raise InputError(f"there is no item `{where}`.{hint} `grade adjust DIR STUDENT` lists them.")


def _share(score: float, items: Sequence[Item]) -> float:
    full = total(item.max_score for item in items)
    if not full:
        raise InputError("this is a practice question, which carries no marks.")
    if not 0 <= score <= full:
        raise InputError(f"the score must be from 0 to {figure(full)}, not {score:g}.")
    return score / full
