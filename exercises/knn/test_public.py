"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, assert_uses_rng, check

LINE = np.array([[0.0], [1], [3], [7]])
CLASSES = np.array([0, 0, 1, 1])
LABELS = np.array([1.0, 5, 0, 4])
NEW = np.array([[2.4], [6]])


@check("knn_classify")
def test_votes_of_the_lesson(student):
    """At 2.4 the nearest point says class 1, and the nearest three say class 0."""
    assert_close(student.knn_classify(LINE, CLASSES, NEW, 1), [1, 1], "the classes")
    assert_close(student.knn_classify(LINE, CLASSES, NEW, 3), [0, 1], "the classes")


@check("knn_classify")
def test_distance_is_euclidean(student):
    """The point $(2, 2)$ is nearer to the origin than $(3, 0)$ is."""
    X = np.array([[3.0, 0], [2, 2], [-4, 1]])
    assert_close(
        student.knn_classify(X, np.array([0, 2, 1]), np.zeros((1, 2)), 1), [2], "the class"
    )


@check("knn_regress")
def test_means_of_the_lesson(student):
    """At 2.4 the nearest label is 0, and the nearest three have the mean 2."""
    assert_close(student.knn_regress(LINE, LABELS, NEW, 1), [0, 4])
    assert_close(student.knn_regress(LINE, LABELS, NEW, 3), [2, 3])


@check("choose_k_by_cv")
def test_leave_one_out_by_hand(student):
    """Leave-one-out chooses 3 for the lesson's noisy labels, and 1 for labels on a line.

    A point must never help to predict itself.
    """
    assert_close(student.choose_k_by_cv(LINE, LABELS, [1, 2, 3], np.arange(4)), 3, "the chosen k")
    chosen = student.choose_k_by_cv(LINE, LINE[:, 0], [3, 2, 1], np.arange(4))
    assert_close(chosen, 1, "the chosen k")


@check("median_nearest_distance")
def test_simulation_nears_the_formula(student, rng):
    """For 10 points in five dimensions, the simulation gives about 0.582."""
    assert_close(student.median_nearest_distance(10, 5, 1001, rng), 0.582, atol=0.04)


@check("median_nearest_distance")
def test_simulation_uses_the_generator(student):
    """Equal generators give equal results, and the result varies as a generator moves on.

    Simulate, and take all randomness from `rng`.
    """
    assert_uses_rng(lambda generator: student.median_nearest_distance(4, 3, 5, generator))
