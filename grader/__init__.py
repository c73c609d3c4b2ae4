"""Auto-graded exercises, derivations and quizzes."""

__version__ = "0.1.0"
