from pathlib import Path

import pytest

from grader.course.stubs import make_stub, unfinished
from grader.errors import InputError

PATH = Path("topic.py")
REFERENCE = '''\
NOTE = """
# BEGIN SOLUTION
"""


def double(x):
    """Twice x."""
    # BEGIN SOLUTION: add.
    # The solution begins here.
    return _add(x, x)
    # END SOLUTION


# GIVEN
def one():
    return 1


# BEGIN SOLUTION
def _add(a, b):
    return a + b
# END SOLUTION
'''


def test_the_stub_keeps_contracts_and_given_code_only():
    stub = make_stub(REFERENCE, PATH)
    assert stub.endswith(
        'def double(x):\n    """Twice x."""\n    # TODO: add.\n    raise NotImplementedError\n\n\n'
        "def one():\n    return 1\n"
    )
    assert unfinished(REFERENCE, PATH) == ["double"]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("# BEGIN SOLUTION: add.", "# BEGIN SOLUTON: add.", 8, "misspelt"),
        ("# BEGIN SOLUTION: add.", "### begin solution", 8, "misspelt"),
        ("    # END SOLUTION\n", "    #END SOLUTION\n", 11, "misspelt"),
        ("    # BEGIN SOLUTION: add.\n", "\n", 11, "no region is open"),
        ("    # END SOLUTION\n", "\n", 19, "still open"),
        ("b\n# END SOLUTION\n", "b\n", 19, "never ends"),
        ("# GIVEN\n", "\n", 15, "students would get the end of `one`"),
        ("    # END SOLUTION\n", "    # END SOLUTION\n    return 2 * x\n", 6, "end of `double`"),
        ("x, x)\n    # END SOLUTION", "x, x)  # END SOLUTION\n", 10, "line of its own"),
        ("return 1", "return (1", 16, "not valid Python"),
    ],
)
def test_a_bad_marker_is_an_error_and_never_a_leak(old, new, line, words):
    with pytest.raises(InputError, match=f"topic.py:{line}: .*{words}"):
        make_stub(REFERENCE.replace(old, new, 1), PATH)


def test_each_method_of_a_class_needs_a_marker():
    source = (
        "class Model:\n    def fit(self):\n        # BEGIN SOLUTION\n        return 1\n"
        "        # END SOLUTION\n\n    def predict(self):\n        return 2\n"
    )
    with pytest.raises(InputError, match="`predict`"):
        make_stub(source, PATH)
