"""What `grade list` says. It runs no checks: it compares the files with those last checked."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from grader.course import Topic
from grader.workspace.feedback import lesson_of
from grader.workspace.location import Workspace
from grader.workspace.plain_text import plain
from grader.workspace.progress import Stage, TopicProgress, remembered, state_of
from grader.workspace.rows import TextRow, Tone, counted
from grader.workspace.work import read_work, unknown_topics


class TopicStatus(Struct, frozen=True):
    topic: Topic
    state: Stage
    last: TopicProgress | None


def topic_statuses(workspace: Workspace) -> list[TopicStatus]:
    has_work = workspace.managed and workspace.present()
    works = {work.topic.id: work for work in read_work(workspace).works} if has_work else {}
    last = remembered(workspace)
    return [
        TopicStatus(topic, state_of(works.get(topic.id), last.get(topic.id)), last.get(topic.id))
        for topic in workspace.course.topics
    ]


def listing(workspace: Workspace, found: Sequence[TopicStatus]) -> Iterator[TextRow]:
    yield TextRow(workspace.course.title, "strong")
    width = max((len(one.topic.id) for one in found), default=0)
    for unit, members in groupby(found, key=lambda one: one.topic.unit):
        yield from (TextRow(), TextRow(unit, "strong"))
        for one in members:
            mark, tone, words = _described(one) if workspace.managed else ("", "plain", "")
            title = plain(one.topic.title) + (f" ({words})" if words else "")
            yield TextRow(title, tone, 2, f"{mark} {one.topic.id:{width}} ".lstrip())
    yield TextRow()
    if not workspace.managed:
        yield TextRow(
            "`grade init DIR` makes a workspace for these topics.", "strong", label="Next:"
        )
        return
    for warning in unknown_topics(workspace):
        yield TextRow(warning, "warning", label="Warning:")
    own = [one for one in found if one.state != "absent"]
    yield TextRow(
        f"{sum(one.state == 'done' for one in own)} of {counted(len(own), 'topic')} done."
    )
    yield TextRow(_next(workspace, own), "strong", label="Next:")


def _described(one: TopicStatus) -> tuple[str, Tone, str]:
    match one.state:
        case "done":
            return "✓", "good", "done"
        case "in_progress" if one.last and one.last.to_fix:
            return "✗", "bad", str(one.last)
        case "in_progress":
            return "○", "advice", str(one.last)
        case "unchecked":
            return "○", "advice", "changed since its last check" if one.last else "not checked yet"
        case "not_started":
            return "·", "plain", ""
    return "-", "quiet", "not in this workspace"


def _next(workspace: Workspace, own: Sequence[TopicStatus]) -> str:
    if begun := [one.topic for one in own if one.state in ("in_progress", "unchecked")]:
        return f"carry on with {begun[0].id}: `grade check --topic {begun[0].id}`"
    if fresh := [one.topic for one in own if one.state == "not_started"]:
        return f"start {fresh[0].id}: read {lesson_of(workspace, fresh[0])}."
    return "`grade submit` writes the zip to hand in." if own else "`grade init .` adds the topics."
