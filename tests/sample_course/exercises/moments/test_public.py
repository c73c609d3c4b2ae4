import numpy as np

from grader.checks import assert_close, check


@check("column_means")
def test_means_by_hand(student):
    """Three rows of two columns give two means."""
    assert_close(student.column_means(np.array([[1.0, 2], [3, 4], [5, 9]])), [3, 5])


@check("variance")
def test_variance_by_hand(student):
    """The variance of 1, 2 and 6 is 14/3."""
    assert_close(student.variance(np.array([1.0, 2, 6])), 14 / 3)
