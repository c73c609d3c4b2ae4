"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np
import pytest

from grader.checks import assert_close, assert_shape, check, numerical_gradient

LESSON_X = np.array([[0.0], [1], [2]])
LESSON_Y = np.array([0.0, 1, 1])
LESSON_DESIGN = np.array([[1.0, 0], [1, 1], [1, 2]])


def fitted_values(student, X, y):
    intercept, beta = student.fit_ols(X, y)
    assert_shape(beta, (X.shape[1],), "beta")
    return intercept + X @ beta


@check("fit_ols")
def test_lesson_line(student):
    """The lesson's points give the intercept $1/6$ and the slope $1/2$."""
    intercept, beta = student.fit_ols(LESSON_X, LESSON_Y)
    assert_close(beta, [1 / 2], "beta")
    assert_close(intercept, 1 / 6, "the intercept")


@check("fit_ols")
def test_repeated_feature(student):
    """Listing a feature twice leaves the fitted values as they were.

    $X^\\top X$ now has no inverse, but the projection of $y$ is the same.
    """
    fitted = fitted_values(student, np.hstack([LESSON_X, LESSON_X]), LESSON_Y)
    assert_close(fitted, [1 / 6, 2 / 3, 7 / 6], "the vector of fitted values", atol=1e-6)


@check("rss_and_gradient")
def test_rss_by_hand(student):
    """On the lesson's data, the line $1 + x$ has the RSS 6 and the gradient $(8, 10)$."""
    rss, gradient = student.rss_and_gradient(LESSON_DESIGN, LESSON_Y, np.ones(2))
    assert_close(rss, 6.0, "the RSS")
    assert_close(gradient, [8.0, 10.0], "the gradient")


@check("rss_and_gradient", after="test_rss_by_hand")
def test_gradient_matches_the_loss(student, rng):
    """The gradient agrees with finite differences of your own RSS."""
    X, y, beta = rng.normal(size=(3, 3)), rng.normal(size=3), rng.normal(size=3)
    slopes = numerical_gradient(lambda b: student.rss_and_gradient(X, y, b)[0], beta)
    assert_close(student.rss_and_gradient(X, y, beta)[1], slopes, "the gradient", atol=1e-6)


@check("coefficient_covariance")
def test_lesson_covariance(student):
    """The covariance is right for the lesson's design, with $\\sigma^2 = 6$."""
    assert_close(student.coefficient_covariance(LESSON_DESIGN, 6.0), [[5.0, -3.0], [-3.0, 3.0]])


@check("coefficient_covariance")
def test_dependent_columns_are_refused(student):
    """A column that is a multiple of another raises `ValueError`.

    Rounding can hide this from `np.linalg.inv`. Test the rank.
    """
    x = np.array([1.0, 2, 4])
    with pytest.raises(ValueError):
        student.coefficient_covariance(np.column_stack([x, 0.1 * x]), 1.0)


@check("linear_estimator_variance")
def test_lesson_rivals(student):
    """The lesson's two slopes have the variances $17/4$ and 2 when the last point is noisy."""
    C = np.array([[-0.5, 0, 0.5], [-1, 1, 0]])
    assert_close(student.linear_estimator_variance(C, np.diag([1.0, 1, 16])), [17 / 4, 2.0])


@check("linear_estimator_variance")
def test_errors_that_move_together(student):
    """Positive correlation raises the variance of a sum, and lowers that of a difference."""
    C, noise_cov = np.array([[1.0, 1], [1, -1]]), np.array([[2.0, 1], [1, 2]])
    assert_close(student.linear_estimator_variance(C, noise_cov), [6.0, 2.0])
