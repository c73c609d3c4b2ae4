"""Maps the grading of one topic of one submission over a class, here or on a cluster."""

from grader.grading.classes import Graded, confinement_problem, grade_class

__all__ = ["Graded", "confinement_problem", "grade_class"]
