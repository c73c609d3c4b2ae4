"""Maps the grading of one topic of one submission over a class, here or on a cluster."""

from grader.grading.ahead import marking_ahead
from grader.grading.cache import may_change
from grader.grading.cohort import Graded, confinement_problem, grade_class, require_solutions
from grader.grading.helpers import own_code
from grader.grading.keys import topic_digest
from grader.grading.tasks import FirstFailure, GradeTask, Job, Task
from grader.grading.topic import with_grader
from grader.grading.workers import ONE_THREAD, grade_locally, usable_cores

__all__ = [
    "ONE_THREAD",
    "FirstFailure",
    "GradeTask",
    "Graded",
    "Job",
    "Task",
    "confinement_problem",
    "grade_class",
    "grade_locally",
    "marking_ahead",
    "may_change",
    "own_code",
    "require_solutions",
    "topic_digest",
    "usable_cores",
    "with_grader",
]
