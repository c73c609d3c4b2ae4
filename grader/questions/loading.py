"""Reads a topic's questions: the author's questions.toml, or else the students' copy."""

import hmac
import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import TypeVar, get_args

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.course import Topic
from grader.errors import InputError, did_you_mean
from grader.questions.choices import is_valid_order
from grader.questions.model import (
    FORMAT,
    Option,
    Order,
    Question,
    Questions,
    Selection,
    Step,
    Symbolic,
)
from grader.questions.publishing import COPY_NAME, StudentCopy
from grader.questions.validation import control_characters, faults
from grader.text import read_text
from grader.tomlfile import line_of, load_toml

Lettered = TypeVar("Lettered", Option, Step)
_TYPES = [kind.__struct_config__.tag for kind in get_args(Question)]


class QuestionsFile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: int
    secret: str = ""
    questions: tuple[Question, ...] = ()


class _Untyped(Struct):
    """Enough of the file to give better messages about its format and types than the model can."""

    format: int
    questions: list[dict[str, object]] = []


class _Versioned(Struct):
    format: int


def load_questions(topic: Topic) -> Questions:
    """The topic's questions, with keys on the staff side. A topic may have none."""
    if topic.questions.is_file():
        return _load_authored(topic)
    if (topic.exercise / COPY_NAME).is_file():
        return _load_copy(topic.id, topic.exercise / COPY_NAME)
    return Questions(topic=topic.id)


def _load_authored(topic: Topic) -> Questions:
    path = topic.questions
    for where, message in _first_faults(load_toml(path, _Untyped)):
        raise InputError(message, path, line_of(read_text(path), where))
    authored = load_toml(path, QuestionsFile)
    for where, message in faults(authored.questions):
        raise InputError(message, path, line_of(read_text(path), where))
    return Questions(
        topic=topic.id,
        questions=tuple(_prepared(question, authored.secret) for question in authored.questions),
        path=path,
        staff=True,
        secret=authored.secret,
        reference=topic.reference,
    )


def _first_faults(file: _Untyped) -> Iterator[tuple[str, str]]:
    if file.format != FORMAT:
        yield "format", f"this mlgrade reads format {FORMAT}, not {file.format}. Upgrade it."
    for number, question in enumerate(file.questions):
        where = f"questions[{number}]"
        if question.get("type") not in _TYPES:
            guess = did_you_mean(str(question.get("type", "")), _TYPES)
            yield f"{where}.type", f"`type` must be one of {', '.join(_TYPES)}.{guess}"
        yield from control_characters(question, where)


def _load_copy(topic_id: str, path: Path) -> Questions:
    text = read_text(path)
    try:
        version = msgspec.json.decode(text, type=_Versioned).format
        if version != FORMAT:
            message = f"this mlgrade reads format {FORMAT}, not {version}. Upgrade it."
            raise InputError(message, path)
        copy = msgspec.json.decode(text, type=StudentCopy)
    except msgspec.DecodeError as error:
        byte = re.search(r"\(byte (\d+)\)", str(error))
        line = text.encode()[: int(byte[1])].count(b"\n") + 1 if byte else None
        fix = "It is generated: restore it from the course's bundle."
        raise InputError(f"this file is damaged ({error}). {fix}", path, line) from error
    values = {
        (name, variant): row
        for name, rows in copy.values.items()
        for variant, row in enumerate(rows)
    }
    return Questions(topic=topic_id, questions=copy.questions, path=path, values=values)


def _prepared(question: Question, secret: str) -> Question:
    """The question with its defaults filled in, and its options in the order shown."""
    seed = f"{secret}/{question.id}"
    if isinstance(question, Selection):
        numbers = count(1)
        options = [o if o.id else replace(o, id=f"right-{next(numbers)}") for o in question.options]
        return replace(
            question, options=_shuffled(options, seed) if question.shuffle else tuple(options)
        )
    if isinstance(question, Order):
        steps = _linked(question.steps)
        orders = (_shuffled(steps, f"{seed}/{attempt}") for attempt in range(200))
        shown = next(
            (o for o in orders if not is_valid_order(steps, [s for s in o if s.right])), steps
        )
        return replace(question, steps=shown, extras=question.extras or not _all_right(steps))
    if isinstance(question, Symbolic):
        return replace(question, start=question.start.strip(), answer=question.answer.strip())
    return question


def _all_right(steps: Sequence[Step]) -> bool:
    return all(step.right for step in steps)


def _linked(steps: Sequence[Step]) -> tuple[Step, ...]:
    linked = []
    previous: tuple[str, ...] = ()
    for number, step in enumerate(steps, start=1):
        name = step.id or f"step-{number}"
        after = previous if step.after is None else step.after
        linked.append(replace(step, id=name, after=after if step.right else ()))
        previous = (name,) if step.right else previous
    return tuple(linked)


def _shuffled(entries: Sequence[Lettered], seed: str) -> tuple[Lettered, ...]:
    # By id, so that editing a text moves nothing; keyed, so that guessing the ids undoes nothing.
    return tuple(sorted(entries, key=lambda e: hmac.digest(seed.encode(), e.id.encode(), "sha256")))
