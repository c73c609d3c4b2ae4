"""Derivations and quizzes: written in TOML, handed out as worksheets, and marked.

Importing this package does not import `grader.formulas`; the first formula to be read does.
"""

from grader.questions.boxes import fill_worksheet, read_answers
from grader.questions.loading import load_questions
from grader.questions.marking import mark
from grader.questions.model import Questions
from grader.questions.publishing import COPY_NAME, student_copy
from grader.questions.samples import model_answers, wrong_answers
from grader.questions.verifying import verify_questions
from grader.questions.worksheet import OptionView, QuestionView, render_worksheet, views

__all__ = [
    "COPY_NAME",
    "OptionView",
    "QuestionView",
    "Questions",
    "fill_worksheet",
    "load_questions",
    "mark",
    "model_answers",
    "read_answers",
    "render_worksheet",
    "student_copy",
    "verify_questions",
    "views",
    "wrong_answers",
]
