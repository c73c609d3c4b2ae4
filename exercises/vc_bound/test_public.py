"""Checks that you can run yourself, with `grade check` or `pytest`."""

import math

import numpy as np

from grader.checks import assert_close, check


def thresholds(n):
    return np.where(np.arange(n) >= np.arange(n + 1)[:, None], 1, -1)


def intervals(n):
    """Every interval of n points on a line. The empty one comes up several times."""
    points = np.arange(n)
    ends = [(left, right) for left in range(n + 1) for right in range(left, n + 1)]
    return np.array([np.where((left <= points) & (points < right), 1, -1) for left, right in ends])


@check("count_labelings")
def test_labelings_on_a_line(student):
    """On five points, thresholds give 6 labelings and intervals give 16."""
    assert_close(student.count_labelings(thresholds(5)), 6)
    assert_close(student.count_labelings(intervals(5)), 16)


@check("vc_dimension")
def test_dimensions_on_a_line(student):
    """Thresholds have dimension 1, and intervals have dimension 2."""
    assert_close(student.vc_dimension(thresholds(5)), 1)
    assert_close(student.vc_dimension(intervals(5)), 2)


@check("vc_dimension")
def test_one_shattered_set_is_enough(student):
    """A point that always gets the same label does not stop the others being shattered."""
    predictions = np.array([[1, 1, 1], [1, 1, -1], [-1, 1, 1], [-1, 1, -1]])
    assert_close(student.vc_dimension(predictions), 2)


@check("sauer_bound")
def test_sauer_by_hand(student):
    """Sauer(10, 3) is 1 + 10 + 45 + 120, and Sauer(3, 3) is 8."""
    assert_close(student.sauer_bound(10, 3), 176)
    assert_close(student.sauer_bound(3, 3), 8)


@check("vc_bound")
def test_lesson_example(student):
    """The lesson's example gives 0.4507."""
    assert_close(student.vc_bound(1000, 3, 0.05), math.sqrt(0.008 * math.log(80 * 1_333_335_001)))


@check("vc_bound")
def test_bound_does_not_overflow(student):
    """The bound is right where Sauer's sum is $2^{1000}$ and dividing by $\\delta$ would overflow.

    Turn the logarithm of a product into a sum of logarithms.
    """
    expected = math.sqrt(8 / 500 * (1002 * math.log(2) + 9 * math.log(10)))
    assert_close(student.vc_bound(500, 1000, 1e-9), expected)


@check("vc_sample_size")
def test_sample_size_by_hand(student):
    """The lesson's example needs 1000 points, and 999 are too few."""
    assert_close(student.vc_sample_size(0.4508, 3, 0.05), 1000)
