"""Reads a topic's hints, and remembers how many of each function's have been shown."""

import re
from collections.abc import Iterator, Sequence
from textwrap import dedent

from msgspec.structs import replace

from grader.course import Topic
from grader.errors import InputError, did_you_mean
from grader.reports import TO_FIX
from grader.text import read_text
from grader.workspace.checker import Checker, with_checker, worth_running
from grader.workspace.location import Workspace
from grader.workspace.plain_text import plain
from grader.workspace.progress import first_step
from grader.workspace.rows import TextRow, block, listed
from grader.workspace.state import load_notes, save_notes
from grader.workspace.work import read_work

_FILE = "hints.json"


def next_hint(workspace: Workspace, names: Sequence[str]) -> Iterator[TextRow]:
    """The hints shown so far, and one more. `names` may hold a topic, a function, or both."""
    topic, function = _subject(workspace, names)
    hints = read_hints(topic)
    if not hints:
        yield TextRow(f"{topic.id} has no hints. Its lesson and its docstrings say what is needed.")
        return
    offer = f"`grade hint {topic.id} FUNCTION` has hints for {listed(hints, 20)}."
    if function is None:
        yield TextRow(f"The code for {topic.id} passes its public checks. {offer}")
        return
    if function not in hints:
        if function in names:
            fix = did_you_mean(function, hints) or f" {offer}"
            raise InputError(f"{topic.id} has no hints for `{function}`.{fix}")
        yield TextRow(f"There are no hints for `{function}`. {offer}")
        return
    total = len(hints[function])
    number = _one_more(workspace, f"{topic.id}/{function}", total)
    yield TextRow(f"Hint {number} of {total} for `{function}` in {topic.id}", "strong")
    for place, hint in enumerate(hints[function][:number], start=1):
        yield from block(plain(hint), "advice" if place == number else "quiet", 2, f"{place}.")
    more = "Ask again for the next." if number < total else "That is the last."
    yield TextRow(more, "quiet")


def read_hints(topic: Topic) -> dict[str, list[str]]:
    """The hints in the topic's hints.md, by function, with the gentlest first."""
    hints: dict[str, list[list[str]]] = {}
    current: list[list[str]] = []
    fenced = False
    for line in (read_text(topic.hints) if topic.hints.is_file() else "").split("\n"):
        fenced ^= line.lstrip().startswith("```")
        if not fenced and (heading := re.match(r"## +`?(\w+)", line)):
            current = hints.setdefault(heading[1], [])
        elif not fenced and (number := re.match(r"(\d+[.)]|[-*]) +", line)):
            current.append([" " * number.end() + line[number.end() :]])
        elif current:
            current[-1].append(line)
    return {name: list(map(_unwrapped, found)) for name, found in hints.items() if found}


def _subject(workspace: Workspace, names: Sequence[str]) -> tuple[Topic, str | None]:
    """The topic, and the function that is named or else needs help first."""
    here = workspace.here
    is_topic = bool(names) and any(t.id == names[0].rstrip("/\\") for t in workspace.course.topics)
    if here and len(names) == 1 and not is_topic:
        return here, names[0]
    topics = workspace.chosen(names[:1])
    if len(names) == 2:
        return topics[0], names[1]
    works = worth_running(read_work(workspace, topics).works)

    def search(check: Checker) -> tuple[Topic, str | None]:
        steps = []
        for work in works:
            # Without the worksheet, which has no hints and may be slow to mark.
            code = {name: text for name, text in work.files.items() if name.endswith(".py")}
            items = check(replace(work, files=code)).items
            if step := first_step([item for item in items if item.function]):
                steps.append((work.topic, step))
        if not steps:
            return works[-1].topic, None
        topic, step = min(steps, key=lambda found: found[1].status not in TO_FIX)
        return topic, step.function

    return with_checker(workspace, [work.topic for work in works], search)


def _one_more(workspace: Workspace, key: str, most: int) -> int:
    path = workspace.notes / _FILE
    seen = load_notes(path, int)
    number = min(max(seen.get(key, 0), 0) + 1, most)
    save_notes(path, seen | {key: number})
    return number


def _unwrapped(lines: list[str]) -> str:
    """Paragraphs on one line each, and fenced code indented."""
    pieces = re.split(r"^ *```.*\n?", dedent("\n".join(lines)), flags=re.MULTILINE)
    paragraphs = []
    for number, piece in enumerate(pieces):
        if number % 2:
            paragraphs += [f"  {line}" for line in piece.splitlines()]
        else:
            paragraphs += [" ".join(part.split()) for part in piece.split("\n\n") if part.strip()]
    return "\n".join(paragraphs)
