import pytest

from tests.questions.kit import Desk


@pytest.fixture(scope="session")
def desk(tmp_path_factory):
    """The examples of the author's reference."""
    return Desk(tmp_path_factory.mktemp("course"))
