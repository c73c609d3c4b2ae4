"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, check


def sample_with_gains(gains):
    """abs(gain) points at each of x = 1, 2, ..., labelled with the gain's sign."""
    counts = np.abs(gains)
    return np.repeat(np.arange(1.0, len(gains) + 1), counts), np.repeat(np.sign(gains), counts)


LESSON_SAMPLE = sample_with_gains([300, -200, 350, -100, 50])


def assert_intervals(intervals, x, y, k, least):
    """There must be at most k intervals, and their training error must be `least`."""
    if intervals.size == 0:
        intervals = np.empty((0, 2))
    assert intervals.shape[1:] == (2,), "The intervals must be rows of two numbers, low and high."
    assert len(intervals) <= k, f"There are {len(intervals)} intervals, but the limit is {k}."
    low, high = intervals.T
    assert (low <= high).all(), "Every interval must have low <= high."
    inside = ((low <= x[:, None]) & (x[:, None] <= high)).any(axis=1)
    assert_close(np.mean(inside != (y == 1)), least, "the share that your intervals get wrong")


def assert_fit(student, x, y, k, least):
    intervals, error = student.erm_k_intervals(x, y, k)
    assert_close(error, least, "the training error")
    assert_intervals(intervals, x, y, k, least)


@check("erm_k_intervals")
def test_lesson_intervals(student):
    """On the lesson's sample, 0 to 3 intervals give the errors 0.7, 0.25, 0.05 and 0.

    The best interval may cover negative points, and need not be one of the best two.
    """
    for k, least in enumerate([0.7, 0.25, 0.05, 0.0]):
        assert_fit(student, *LESSON_SAMPLE, k, least)


@check("erm_k_intervals")
def test_equal_values_stay_together(student):
    """Unsorted points are handled, and no interval separates two points with the same $x$."""
    assert_fit(student, np.array([2.0, 1, 2, 3, 2]), np.array([1, 1, -1, -1, 1]), 2, 0.2)


@check("penalised_risks")
def test_lesson_penalties(student):
    """The penalised risks are those in the lesson's table."""
    ladder = np.array([0.25, 0.05, 0]), np.array([2, 4, 6]), np.array([0.5, 0.25, 0.125])
    assert_close(student.penalised_risks(*ladder, 1000, 0.05), [0.6458, 0.5638, 0.6032], atol=1e-4)


@check("select_class")
def test_lesson_selection(student):
    """On the lesson's sample, SRM chooses two intervals."""
    k, intervals, risk = student.select_class(*LESSON_SAMPLE, 3, 0.05)
    assert_close(k, 2, "k")
    assert_close(risk, 0.5638, "the penalised risk", atol=1e-4)
    assert_intervals(intervals, *LESSON_SAMPLE, 2, 0.05)
