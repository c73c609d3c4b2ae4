import pytest

from grader.sandbox import Sandbox, confinement_problem


@pytest.fixture(scope="session")
def confined():
    if problem := confinement_problem():
        pytest.skip(f"no confinement: {problem}")
    with Sandbox(confine=True) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def portable():
    with Sandbox(confine=False) as sandbox:
        yield sandbox


@pytest.fixture(scope="session", params=["confined", "portable"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def sandbox(request):
    """The faster kind, for behaviour that does not depend on how the child was started."""
    return request.getfixturevalue("portable" if confinement_problem() else "confined")
