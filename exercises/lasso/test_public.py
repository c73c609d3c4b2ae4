"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, assert_shape, check

LESSON_X = np.array([[1.0, 1], [0, -1], [-1, 0]])
LESSON_Y = np.array([3.0, -1, -2])


@check("soft_threshold")
def test_threshold_by_hand(student):
    """Large entries move towards zero by `lam`, and small ones become zero."""
    assert_close(student.soft_threshold(np.array([3, -0.5, -2, 1]), 1.0), [2.0, 0.0, -1.0, 0.0])


@check("lambda_max")
def test_lesson_lambda_max(student):
    """The lesson's two features give $\\lambda_{\\max} = 5$, whatever the sign of $y$."""
    for y in (LESSON_Y, -LESSON_Y):
        assert_close(student.lambda_max(LESSON_X, y), 5.0)


@check("subgradient_violation")
def test_lesson_violations(student):
    """The violations are those of the lesson's table, and 0 at its solution for $\\lambda = 4$."""
    for beta, lam, expected in [
        ([0.0, 0.0], 1.0, 4.0),
        ([2.0, 0.5], 1.0, 0.5),
        ([7 / 4, 5 / 8], 1.0, 1 / 8),
        ([0.5, 0.0], 4.0, 0.0),
    ]:
        violation = student.subgradient_violation(LESSON_X, LESSON_Y, np.array(beta), lam)
        assert_close(violation, expected, f"the violation at {beta}")


@check("lasso_coordinate_descent")
def test_one_feature(student):
    """For $x = y = (-1, 1)$ the slope is $1/2$ at $\\lambda = 1$, and 0 at $\\lambda = 2$."""
    x = np.array([-1.0, 1])
    assert_close(student.lasso_coordinate_descent(x[:, None], x, 1.0), [0.5])
    assert_close(student.lasso_coordinate_descent(x[:, None], x, 2.0), [0.0])


@check("lasso_coordinate_descent")
def test_lesson_solutions(student):
    """The lesson's two features give $(5/3, 2/3)$ at $\\lambda = 1$, and $(1/2, 0)$ at 4."""
    for lam, expected in [(1.0, [5 / 3, 2 / 3]), (4.0, [0.5, 0.0])]:
        assert_close(student.lasso_coordinate_descent(LESSON_X, LESSON_Y, lam), expected, atol=1e-6)


@check("lasso_coordinate_descent")
def test_one_more_sweep(student):
    """One sweep from $(2, 1/2)$ gives the next row of the lesson's table.

    Each update must see the one before it. If you visit the second coefficient first, you should
    get $(7/4, 1/2)$, which is right too.
    """
    start = np.array([2, 0.5])
    beta = student.lasso_coordinate_descent(LESSON_X, LESSON_Y, 1.0, 1e-8, 1, start)
    assert_shape(beta, (2,))
    assert_close(beta, [7 / 4, 1 / 2] if np.isclose(beta[1], 1 / 2) else [7 / 4, 5 / 8])
