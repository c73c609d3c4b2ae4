import pytest

from grader.grading import confinement_problem
from tests.workflow.staff import make_course


@pytest.fixture
def here(tmp_path):
    """A course's folder, to work in."""
    if problem := confinement_problem():
        pytest.skip(f"`grade run` needs confinement, and {problem}")
    return make_course(tmp_path / "course")
