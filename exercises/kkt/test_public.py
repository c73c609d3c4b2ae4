"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, check

NONE = np.zeros(0)


def lesson_point(x, lam):
    """The arguments for min x^2 subject to 1 - x <= 0."""
    gradient, g, jac_g = np.array([2.0 * x]), np.array([1.0 - x]), np.array([[-1.0]])
    return gradient, g, jac_g, NONE, np.zeros((0, 1)), np.array([float(lam)]), NONE


def residuals(stationarity=0, primal=0, dual=0, complementarity=0):
    return dict(locals())


@check("kkt_residuals")
def test_lesson_residuals(student):
    """The lesson's three failing pairs, and a negative multiplier, have the right residuals."""
    assert_close(student.kkt_residuals(*lesson_point(1, 0)), residuals(stationarity=2))
    assert_close(student.kkt_residuals(*lesson_point(0, 0)), residuals(primal=1))
    assert_close(student.kkt_residuals(*lesson_point(2, 4)), residuals(complementarity=4))
    assert_close(student.kkt_residuals(*lesson_point(1, -1)), residuals(stationarity=3, dual=1))


@check("kkt_residuals")
def test_equality_without_inequalities(student):
    """An equality can fail on either side, and its multiplier may be negative."""
    gradient, h, jac_h = np.array([3.0, 6]), np.array([-0.5]), np.array([[1.0, 2]])
    found = student.kkt_residuals(
        gradient, NONE, np.zeros((0, 2)), h, jac_h, NONE, np.array([-3.0])
    )
    assert_close(found, residuals(primal=0.5))


@check("check_kkt")
def test_lesson_verdicts(student):
    """The lesson's solution passes, and each other pair fails the conditions that it should."""
    assert_close(student.check_kkt(*lesson_point(1, 2)), set())
    assert_close(student.check_kkt(*lesson_point(2, 4)), {"complementarity"})
    assert_close(student.check_kkt(*lesson_point(1, -1)), {"stationarity", "dual"})


@check("recover_multipliers")
def test_lesson_multiplier(student):
    """In the lesson's problem, $x = 1$ has the multiplier 2, and $x = 2$ has none."""
    for x, expected in [(1, (np.array([2.0]), NONE)), (2, None)]:
        gradient, g, jac_g, _, jac_h, _, _ = lesson_point(x, 0)
        assert_close(student.recover_multipliers(gradient, g, jac_g, jac_h), expected, atol=1e-6)


@check("recover_multipliers")
def test_a_wall_cannot_pull(student):
    """A point that is stationary only with a negative $\\lambda$ has no multipliers."""
    found = student.recover_multipliers(np.ones(1), np.zeros(1), np.ones((1, 1)), np.zeros((0, 1)))
    assert_close(found, None)


@check("solve_qp_by_active_sets")
def test_nearest_point_by_hand(student):
    """The shortest $x$ with $x_1 + x_2 = 2$, $x_1 \\ge 1.5$ and $x_2 \\le 5$ is found."""
    G, h = np.array([[-1.0, 0], [0, 1]]), np.array([-1.5, 5])
    A, b = np.array([[1.0, 1]]), np.array([2.0])
    x, lam, nu = student.solve_qp_by_active_sets(np.eye(2), np.zeros(2), G, h, A, b)
    assert_close(x, [1.5, 0.5], "x", atol=1e-5)
    assert_close(lam, [1, 0], "lam", atol=1e-5)
    assert_close(nu, [-0.5], "nu", atol=1e-5)
