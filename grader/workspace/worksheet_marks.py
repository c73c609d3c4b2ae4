"""A student's marked worksheets, which are kept so that work on code never waits for them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from grader.course import Topic
from grader.grading import GradeTask, Task, marking_ahead, topic_digest
from grader.questions import read_answers
from grader.results import UNSETTLED, TopicResult
from grader.workspace.location import Workspace
from grader.workspace.state import fingerprint, load_notes, save_notes
from grader.workspace.work import TopicWork

WorksheetMarks = Callable[[TopicWork, GradeTask], TopicResult]


@contextmanager
def worksheet_marks(workspace: Workspace, first: Sequence[TopicWork]) -> Iterator[WorksheetMarks]:
    """Yield a function that gives a worksheet's marks, and grades it only if it has to.

    Those of `first` are begun at once.
    """
    digest = cache(lambda topic: topic_digest(workspace.course, topic, confine=False))
    student = workspace.settings.student

    def key(work: TopicWork) -> str:
        return fingerprint(digest(work.topic), student or "", _worksheet(work))

    def kept(work: TopicWork) -> TopicResult | None:
        if not workspace.managed:
            return None
        return load_notes(_path(workspace, work.topic), TopicResult).get(key(work))

    def marks(work: TopicWork, grade: GradeTask) -> TopicResult:
        task = _task(work, student)
        if not _is_answered(work):
            return grade(task)
        if result := kept(work):
            return result
        result = collect(task) or grade(task)
        if workspace.managed and not any(item.status in UNSETTLED for item in result.items):
            save_notes(_path(workspace, work.topic), {key(work): result})
        return result

    stale = [_task(work, student) for work in first if _is_answered(work) and not kept(work)]
    with marking_ahead(workspace.course, stale) as collect:
        yield marks


def _task(work: TopicWork, student: str | None) -> Task:
    files = {name: text for name, text in work.files.items() if name == work.topic.worksheet.name}
    return Task(topic=work.topic.id, files=files, part="answers", student=student)


def _worksheet(work: TopicWork) -> str:
    return work.files.get(work.topic.worksheet.name, "")


def _is_answered(work: TopicWork) -> bool:
    return any(read_answers(_worksheet(work)).values())


def _path(workspace: Workspace, topic: Topic) -> Path:
    return workspace.notes / "marked" / f"{topic.id}.json"
