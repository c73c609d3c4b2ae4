import shutil
from pathlib import Path

import pytest

from grader.course import load_course

SAMPLE_COURSE = Path(__file__).parent / "sample_course"

collect_ignore = ["sample_course"]


@pytest.fixture
def tiny_course(tmp_path):
    """A copy of the sample course that the test may change: topics `moments` and `words`."""
    root = tmp_path / "course"
    shutil.copytree(SAMPLE_COURSE, root, ignore=shutil.ignore_patterns("__pycache__"))
    return load_course(root)
