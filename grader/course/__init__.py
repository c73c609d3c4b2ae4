"""A course on disk: its settings, its topics, and the stubs generated from its references."""

from grader.course.loading import find_course, load_course
from grader.course.model import Course, Limits, Topic, Unit

__all__ = ["Course", "Limits", "Topic", "Unit", "find_course", "load_course"]
