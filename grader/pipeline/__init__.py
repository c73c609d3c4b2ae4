"""The staff's workflow: intake, grading, the gradebook, and then reports and exports."""

from grader.pipeline.folder import Assignment, open_assignment
from grader.pipeline.publishing import publish
from grader.pipeline.running import Outcome, run_class

__all__ = ["Assignment", "Outcome", "open_assignment", "publish", "run_class"]
