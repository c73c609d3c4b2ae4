"""Marks one topic's worksheet, which needs neither pytest nor a sandbox."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.course import Topic
from grader.grading.tasks import GradeTask, Task
from grader.results import TopicResult
from grader.timer import Overrun, cpu_limit

WORKSHEET_SECONDS = 20
WORKSHEET_OVERRAN = f"Marking this worksheet took more than {WORKSHEET_SECONDS} s, and was stopped."


def answer_marker(topics: Sequence[Topic], *, staff: bool) -> GradeTask:
    """A function that marks the worksheet of a task on any of `topics`."""
    from grader.questions import load_questions, mark

    asked = {topic.id: (topic, load_questions(topic)) for topic in topics}

    def mark_answers(task: Task) -> TopicResult:
        topic, questions = asked[task.topic]

        def marked(worksheet: str | None) -> TopicResult:
            items, warnings = mark(topic, questions, worksheet, student=task.student, graded=staff)
            return TopicResult(topic=topic.id, items=items, warnings=warnings)

        try:
            with cpu_limit(WORKSHEET_SECONDS):
                return marked(task.files.get(topic.worksheet.name))
        except Overrun:
            return held(marked(None), WORKSHEET_OVERRAN)

    return mark_answers


def held(result: TopicResult, message: str) -> TopicResult:
    """The result with every item a grader error."""
    changes = {"status": "grader_error", "score": 0.0, "fault": "", "message": message}
    return replace(result, items=tuple(replace(item, **changes) for item in result.items))
