"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, assert_shape, assert_uses_rng, check

X0 = np.array([[1.0], [2], [3]])


def fit_slope(X, y):
    """The least-squares line through the origin."""
    slope = X[:, 0] @ y / (X[:, 0] @ X[:, 0])
    return lambda points: slope * points[:, 0]


def noisy_line(rng):
    X = rng.uniform(1, 2, size=(4, 1))
    return X, 2 * X[:, 0] + rng.normal(size=4)


def assert_parts(actual, expected):
    names = "the squared bias", "the variance", "the EPE"
    for got, wanted, what in zip(actual, expected, names, strict=True):
        assert_close(got, wanted, what)


@check("simulate_predictions")
def test_simulation_without_noise(student, rng):
    """Without noise, every row holds the true line at the test points."""
    X = np.array([[1.0], [4]])
    preds = student.simulate_predictions(fit_slope, lambda _: (X, 2 * X[:, 0]), X0, 2, rng)
    assert_close(preds, [[2, 4, 6], [2, 4, 6]])


@check("simulate_predictions")
def test_simulation_with_noise(student, rng):
    """With noise the rows differ, and equal generators give equal tables.

    Draw a new training set in each trial, with the `rng` that you are given.
    """
    assert_uses_rng(lambda g: student.simulate_predictions(fit_slope, noisy_line, X0, 2, g))
    preds = student.simulate_predictions(fit_slope, noisy_line, X0, 5, rng)
    assert_shape(preds, (5, 3))
    assert len(set(preds[:, 0])) == 5, "Two trials gave the same predictions."


@check("decompose")
def test_decomposition_of_the_lesson(student):
    """The predictions 1 and 3 give the lesson's squared bias 1, variance 1 and EPE 2.5."""
    assert_parts(student.decompose(np.array([[1.0], [3]]), np.array([1.0]), 0.5), ([1], [1], [2.5]))


@check("decompose")
def test_each_test_point_has_its_own_parts(student):
    """One test point has only bias, and the other only variance."""
    parts = student.decompose(np.array([[3.0, 2], [3, 5], [3, 8]]), np.array([5.0, 5]), 0.25)
    assert_parts(parts, ([4, 0], [0, 6], [4.25, 6.25]))


@check("linear_smoother_error")
def test_smoothers_of_the_lesson(student):
    """Copying the middle label and averaging all three give the lesson's table."""
    S = np.array([[0, 1, 0], [1 / 3, 1 / 3, 1 / 3]])
    parts = student.linear_smoother_error(S, np.array([1.0, 0, 1]), np.zeros(2), 3.0)
    assert_parts(parts, ([0, 4 / 9], [3, 1], [6, 40 / 9]))
