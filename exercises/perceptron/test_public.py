"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, check

LESSON = np.array([[1.0, 2], [2, 1], [0, 1]]), np.array([1, -1, 1])
AXES = 10 * np.eye(4), np.full(4, -1)


def assert_run(actual, w, counts):
    assert_close(actual[0], w, "the vector of weights")
    assert_close(actual[1], counts, "the vector of counts")


@check("train_perceptron")
def test_lesson_run(student):
    """The lesson's example ends at $w = (-2, 3)$, with the counts $(2, 2, 1)$."""
    assert_run(student.train_perceptron(*LESSON, 10), [-2, 3], [2, 2, 1])


@check("train_perceptron")
def test_one_epoch(student):
    """One epoch of the lesson's example ends at $w = (-2, 0)$.

    The first score is 0. That predicts $+1$, which is right, so nothing is updated.
    """
    assert_run(student.train_perceptron(*LESSON, 1), [-2, 0], [0, 1, 1])


@check("geometric_margin")
def test_lesson_margin(student):
    """The lesson's final weights have the margin $1/\\sqrt{13}$."""
    assert_close(student.geometric_margin(np.array([-2.0, 3]), *LESSON), 1 / np.sqrt(13))


@check("geometric_margin")
def test_margin_of_a_wrong_boundary(student):
    """The weights $(3, 4)$ misclassify one of the lesson's points, and have the margin $-2$."""
    assert_close(student.geometric_margin(np.array([3.0, 4]), *LESSON), -2.0)


@check("mistake_bound")
def test_lesson_bounds(student):
    """The lesson's two separators prove the bounds 65 and 10, and its points on the axes give 4."""
    assert_close(student.mistake_bound(np.array([-2.0, 3]), *LESSON), 65.0)
    assert_close(student.mistake_bound(np.array([-1.0, 1]), *LESSON), 10.0)
    assert_close(student.mistake_bound(-np.ones(4), *AXES), 4.0)


@check("mistake_bound")
def test_wrong_boundary_proves_nothing(student):
    """Weights that misclassify a point give an infinite bound."""
    assert_close(student.mistake_bound(np.array([3.0, 4]), *LESSON), np.inf)
