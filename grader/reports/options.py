"""The texts of a topic's options, which results name only by their letters."""

from functools import lru_cache

from grader.course import Topic
from grader.errors import InputError
from grader.questions import COPY_NAME, QuestionView, load_questions, views


def choice_questions(topic: Topic, *, staff: bool = False) -> dict[str, QuestionView]:
    """The questions that have options, by id. Only with `staff` do they hold a key."""
    return _loaded(topic, staff, _version(topic))


def _version(topic: Topic) -> int:
    """A notebook or a watching `grade check` outlives edits to the questions."""
    for path in (topic.questions, topic.exercise / COPY_NAME):
        try:
            return path.stat().st_mtime_ns
        except OSError:
            continue
    return 0


@lru_cache(maxsize=256)
def _loaded(topic: Topic, staff: bool, _: int) -> dict[str, QuestionView]:
    try:
        return {view.id: view for view in views(load_questions(topic), staff=staff) if view.options}
    except InputError:  # Grading reports a damaged file. Pages then show the letters alone.
        return {}
