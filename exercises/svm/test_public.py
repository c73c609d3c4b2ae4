"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_at_least, assert_at_most, assert_close, check

X, Y = np.array([[1.0], [3]]), np.array([-1, 1])
# At w = (1, -1) and b = 1/2, the functional margins of these points are 5/2, 1/2 and -3/2.
THREE = np.array([1.0, -1]), 0.5, np.array([[2.0, 0], [1, 1], [3, 2]]), np.array([1, 1, -1])


def assert_not_feasible(value):
    assert value == -np.inf, f"the result is {value:g} for infeasible multipliers, not -inf."


def assert_classifier(actual, w, lowest_b, highest_b):
    assert_close(actual[0], w, "w", atol=1e-6)
    if lowest_b == highest_b:
        assert_close(actual[1], float(lowest_b), "b", atol=1e-6)
    else:
        assert_at_least(actual[1], lowest_b - 1e-6, "b")
        assert_at_most(actual[1], highest_b + 1e-6, "b")


@check("primal_objective")
def test_lesson_objectives(student):
    """The lesson's two solutions have the values $1/2$ and $3/8$."""
    assert_close(student.primal_objective(np.array([1.0]), -2.0, X, Y, 10.0), 1 / 2)
    assert_close(student.primal_objective(np.array([0.5]), -1.0, X, Y, 0.25), 3 / 8)


@check("primal_objective")
def test_three_kinds_of_point(student):
    """A point outside the margin pays nothing, and one on the wrong side pays more than 1."""
    assert_close(student.primal_objective(*THREE, 2.0), 1 + 2 * (0 + 0.5 + 2.5))


@check("hinge_subgradient")
def test_subgradient_by_hand(student):
    """Points inside the margin pull, whether they are classified rightly or not."""
    g_w, g_b = student.hinge_subgradient(*THREE, 2.0)
    assert_close(g_w, [5.0, 1], "the part for w")
    assert_close(g_b, 0.0, "the part for b")


@check("hinge_subgradient")
def test_subgradient_of_one_point(student):
    """One positive point with too low a score pulls the intercept up."""
    g_w, g_b = student.hinge_subgradient(np.array([0.25]), 0.0, X[1:], Y[1:], 2.0)
    assert_close(g_w, [0.25 - 6], "the part for w")
    assert_close(g_b, -2.0, "the part for b")


@check("dual_objective")
def test_lesson_dual_values(student):
    """The lesson's multipliers give the same values as the primal, $1/2$ and $3/8$."""
    assert_close(student.dual_objective(np.full(2, 0.5), X @ X.T, Y, 10.0, 1e-9), 1 / 2)
    assert_close(student.dual_objective(np.full(2, 0.25), X @ X.T, Y, 0.25, 1e-9), 3 / 8)


@check("dual_objective")
def test_infeasible_multipliers(student):
    """Multipliers that break the equality, or exceed $C$, give $-\\infty$."""
    assert_not_feasible(student.dual_objective(np.array([3.0, 1]), X @ X.T, Y, 10.0, 1e-9))
    assert_not_feasible(student.dual_objective(np.full(2, 0.5), X @ X.T, Y, 0.25, 1e-9))


@check("recover_primal")
def test_lesson_classifiers(student):
    """The lesson's multipliers give its classifiers, for both values of $C$.

    With $C = 1/4$, no multiplier is strictly between its bounds.
    """
    assert_classifier(student.recover_primal(np.full(2, 0.5), X, Y, 10.0), [1.0], -2, -2)
    assert_classifier(student.recover_primal(np.full(2, 0.25), X, Y, 0.25), [0.5], -1.5, -0.5)
