"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_at_least, assert_at_most, assert_close, assert_shape, check

LINE = np.array([[0.0], [2], [10], [12]])
RECTANGLE = np.array([[0.0, 0], [0, 2], [6, 0], [6, 2]])


def assert_labels(labels, n, clusters):
    assert_shape(labels, (n,), "`labels`")
    assert_at_least(labels, 0, "a label")
    assert_at_most(labels, clusters - 1, "a label")


def own_centres(result, X, init):
    """The centre that `lloyd` gave each point, which does not depend on the clusters' numbering."""
    centres, labels = result
    assert_shape(centres, init.shape, "`centres`")
    assert_labels(labels, len(X), len(init))
    return centres[labels]


@check("assign")
def test_assign_by_hand(student):
    """Each point gets the centre that is nearest in a straight line."""
    X, centres = np.array([[0.0, 0], [6, 0], [9, 9], [2, 4]]), np.array([[5.0, 0], [3, 3], [8, 7]])
    assert_close(student.assign(X, centres), [1, 0, 2, 1])


@check("update_centres")
def test_update_by_hand(student):
    """The lesson's first update moves the centres to 0 and 8."""
    assert_close(student.update_centres(LINE, np.array([0, 1, 1, 1]), LINE[:2]), [[0], [8]])


@check("update_centres")
def test_empty_cluster_stays_finite(student):
    """A cluster with no points still gets a finite centre.

    The mean of no points is NaN. You can keep the old centre.
    """
    centres = student.update_centres(RECTANGLE, np.array([0, 0, 2, 2]), np.ones((3, 2)))
    assert_shape(centres, (3, 2))
    assert_close(centres[[0, 2]], [[0, 1], [6, 1]], "the pair of centres with points")


@check("distortion")
def test_distortion_by_hand(student):
    """The lesson's table and its rectangle have the distortions that it gives."""
    labels = np.array([0, 1, 1, 1])
    assert_close(student.distortion(LINE, labels, np.array([[0.0], [2]])), 164.0)
    assert_close(student.distortion(LINE, labels, np.array([[0.0], [8]])), 56.0)
    centres = np.array([[3.0, 0], [3, 2]])
    assert_close(student.distortion(RECTANGLE, np.array([0, 1, 0, 1]), centres), 36.0)


@check("lloyd")
def test_lesson_example(student):
    """The lesson's example ends at the centres 1 and 11."""
    found = own_centres(student.lloyd(LINE, LINE[:2]), LINE, LINE[:2])
    assert_close(found, [[1], [1], [11], [11]], "`centres[labels]`")


@check("lloyd")
def test_lesson_example_in_tiny_units(student):
    """The same example, shrunk by $10^{12}$, ends in the same way.

    Stop when the labels stop changing, not when the centres' moves look small.
    """
    X, init = LINE / 1e12, LINE[:2] / 1e12
    found = own_centres(student.lloyd(X, init), X, init)
    assert_close(found * 1e12, [[1], [1], [11], [11]], "`centres[labels] * 1e12`")


@check("lloyd")
def test_poor_fixed_point(student):
    """From a poor start, the rectangle stays split into its bottom and its top.

    Make one run, from the centres that you are given.
    """
    init = np.array([[2.0, 0], [2, 2]])
    found = own_centres(student.lloyd(RECTANGLE, init), RECTANGLE, init)
    assert_close(found, [[3, 0], [3, 2], [3, 0], [3, 2]], "`centres[labels]`")
