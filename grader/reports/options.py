"""The texts of a topic's options, which results name only by their letters."""

from functools import lru_cache
from pathlib import Path

from grader.course import Topic
from grader.errors import InputError
from grader.questions import COPY_NAME, QuestionView, load_questions, views

Options = tuple[tuple[str, str], ...]  # each one's label and authored text


def choice_questions(topic: Topic, *, staff: bool) -> dict[str, QuestionView]:
    """The questions that have options, by id. Only with `staff` do they hold a key."""
    try:
        return {view.id: view for view in views(load_questions(topic), staff=staff) if view.options}
    except InputError:  # Grading reports a damaged file. Pages then show the letters alone.
        return {}


def lettered_options(topic: Topic) -> dict[str, Options]:
    """By question id, as on the worksheet."""
    source = _source(topic)
    try:
        # A notebook, or a `grade check` that watches, outlives edits to the questions.
        return _lettered_options(topic, source.stat().st_mtime_ns) if source else {}
    except OSError:
        return {}


@lru_cache(maxsize=256)
def _source(topic: Topic) -> Path | None:
    return next((p for p in (topic.questions, topic.exercise / COPY_NAME) if p.is_file()), None)


@lru_cache(maxsize=256)
def _lettered_options(topic: Topic, _modified: int) -> dict[str, Options]:
    return {
        name: tuple((option.label, option.text) for option in view.options)
        for name, view in choice_questions(topic, staff=False).items()
        if view.type != "true_false"
    }
