"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, assert_shape, check

LESSON_X = np.array([[1.0], [3]])
LESSON_Y = np.array([4.0, 6])


@check("fit_ridge")
def test_lesson_fit(student):
    """The lesson's example with $\\lambda = 2$ gives the intercept 4 and the slope $1/2$."""
    intercept, beta = student.fit_ridge(LESSON_X, LESSON_Y, 2.0)
    assert_close(beta, [1 / 2], "beta", atol=1e-6)
    assert_close(intercept, 4.0, "the intercept", atol=1e-6)


@check("fit_ridge")
def test_gradient_vanishes(student, rng):
    """With several features, the objective's gradient is zero at your solution.

    The residuals should sum to zero, and $X^\\top r$ should equal $\\lambda\\beta$.
    """
    X, y = rng.normal(2, 1, size=(8, 3)), rng.normal(5, 1, size=8)
    intercept, beta = student.fit_ridge(X, y, 1.5)
    assert_shape(beta, (3,), "beta")
    residual = y - intercept - X @ beta
    assert_close(residual.sum(), 0.0, "the sum of the residuals", atol=1e-5)
    assert_close(1.5 * beta, X.T @ residual, "lam * beta", atol=1e-5)


@check("ridge_path_svd")
def test_lesson_path(student):
    """The path gives the lesson's table."""
    intercepts, betas = student.ridge_path_svd(LESSON_X, LESSON_Y, np.array([0.0, 2, 18]))
    assert_close(betas, [[1.0], [0.5], [0.1]], "betas")
    assert_close(intercepts, [3.0, 4.0, 4.8], "intercepts")


@check("ridge_path_svd")
def test_copies_share_the_slope(student):
    """Two copies of a feature get equal coefficients, even at $\\lambda = 0$.

    One singular value is zero, up to rounding. Leave its direction out.
    """
    _, betas = student.ridge_path_svd(np.hstack([LESSON_X, LESSON_X]), LESSON_Y, np.array([4.0, 0]))
    assert_close(betas, [[0.25, 0.25], [0.5, 0.5]], "betas")


@check("penalty_for_budget")
def test_lesson_budgets(student):
    """On the lesson's data, your penalty spends the budgets $1/4$ and $10^{-6}$.

    The budget limits the *squared* norm, so the sign of $y$ does not matter. The penalty may have
    to be large.
    """
    for y, t in [(-LESSON_Y, 1 / 4), (LESSON_Y, 1e-6)]:
        lam = student.penalty_for_budget(LESSON_X, y, t)
        assert lam > 0, f"The budget {t} binds, so the penalty must be positive. It is {lam}."
        assert_close((2 / (2 + lam)) ** 2, t, "the squared slope", rtol=1.01e-4, atol=0)


@check("penalty_for_budget")
def test_generous_budget(student):
    """A budget that least squares meets needs no penalty."""
    assert_close(student.penalty_for_budget(LESSON_X, LESSON_Y, 5.0), 0.0, atol=0)
