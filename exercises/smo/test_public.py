"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_at_least, assert_at_most, assert_close, assert_shape, check

LESSON = np.array([[1.0, 3], [3, 9]]), np.array([-1, 1])


def assert_solves_the_dual(solution, K, y, C, tol):
    alpha, b = solution
    assert_shape(alpha, y.shape, "alpha")
    assert_shape(b, (), "b")
    assert_at_least(alpha, -1e-9, "alpha")
    assert_at_most(alpha, C + 1e-9, "alpha")
    assert_close(alpha @ y, 0, "sum(alpha * y)", atol=1e-6 * C)
    margins = y * (K @ (alpha * y) + b)
    violations = np.maximum((1 - margins) * (alpha < C - 1e-8), (margins - 1) * (alpha > 1e-8))
    assert_at_most(violations.max(), tol + 1e-9, "the largest KKT violation")


def two_clouds(rng, n, gap):
    y = np.resize([1, -1, -1, 1, -1], n)
    return rng.normal(size=(n, 2)) + gap / 2 * y[:, None] + [1, 0], y


@check("box_bounds")
def test_bounds_by_hand(student):
    """The bounds are right for different labels and for equal ones."""
    assert_close(student.box_bounds(1.0, 3.5, -1, 1, 4.0), (2.5, 4), "(L, H)")
    assert_close(student.box_bounds(1.0, 2.0, 1, 1, 4.0), (0, 3), "(L, H)")
    assert_close(student.box_bounds(3.0, 2.5, -1, -1, 4.0), (1.5, 4), "(L, H)")


@check("smo_step")
def test_lesson_step(student):
    """The lesson's step gives $\\alpha = (1/2, 1/2)$ and $b = -2$."""
    alpha, b = student.smo_step(*LESSON, np.zeros(2), 0.0, 0, 1, 10.0)
    assert_close(alpha, [0.5, 0.5], "alpha")
    assert_close(b, -2, "b")


@check("smo_step")
def test_clips_to_the_box(student):
    """A step stops when either multiplier reaches 0 or $C$."""
    alpha, _ = student.smo_step(*LESSON, np.zeros(2), 0.0, 0, 1, 0.25)
    assert_close(alpha, [0.25, 0.25], "alpha")
    K, y = np.outer([1.0, 3, 4], [1, 3, 4]), np.array([-1, 1, 1])
    alpha, _ = student.smo_step(K, y, np.array([0.5, 0, 0.5]), 0.0, 2, 1, 2.0)
    assert_close(alpha, [0.5, 0.5, 0], "alpha")


@check("smo_step")
def test_step_with_equal_labels(student):
    """When the labels agree, one multiplier gains what the other loses."""
    y = np.array([1, -1, -1])
    alpha, b = student.smo_step(np.eye(3), y, np.array([1.0, 1, 0]), 0.3, 1, 2, 2.0)
    assert_close(alpha, [1, 0.5, 0.5], "alpha")
    assert_close(b, -0.5, "b")


@check("max_kkt_violation")
def test_violation_by_hand(student):
    """The lesson's problem has violation 1.5 at $\\alpha = 0$, $b = 1/2$, and 0 at its solution."""
    assert_close(student.max_kkt_violation(*LESSON, np.zeros(2), 0.5, 10.0), 1.5)
    assert_close(student.max_kkt_violation(*LESSON, np.array([0.5, 0.5]), -2.0, 10.0), 0)


@check("max_kkt_violation")
def test_violation_at_the_upper_bound(student):
    """A point whose multiplier is $C$, up to rounding, may lie inside the margin but not beyond."""
    assert_close(student.max_kkt_violation(*LESSON, np.array([0.25, 0.25]), -1.0, 0.25), 0)
    assert_close(student.max_kkt_violation(*LESSON, np.array([2.0, 2.0]), -8.0, 2.0), 3)
    rounded = np.full(2, 0.25 - 1e-12)
    violation = student.max_kkt_violation(*LESSON, rounded, -1.0, 0.25)
    assert_close(violation, 0, "the violation with multipliers 1e-12 below C")


@check("smo_train")
def test_trains_on_two_clouds(student, rng):
    """Training on two overlapping clouds gives a feasible solution within the tolerance."""
    X, y = two_clouds(rng, 10, gap=1.5)
    assert_solves_the_dual(student.smo_train(X @ X.T, y, 1.0), X @ X.T, y, 1.0, tol=1e-3)
