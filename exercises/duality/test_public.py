"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, check


def arrays(*values):
    return tuple(np.array(value, dtype=float) for value in values)


# Minimise x^2 subject to 1 - x <= 0.
LESSON = arrays([[2]], [0], [[-1]], [-1], np.zeros((0, 1)), [])
# Minimise (x1^2 + x2^2) / 2 subject to x1 <= 1 and x1 + x2 = 4.
# The solution is x = (1, 3), of value 5, with lam = 2 and nu = -3.
MIXED = arrays(np.eye(2), [0, 0], [[1, 0]], [1], [[1, 1]], [4])


def assert_multipliers(actual, expected):
    assert_close(actual[0], expected[0], "lam")
    assert_close(actual[1], expected[1], "nu")


def assert_no_certificate(gap):
    assert gap == np.inf, (
        f"the gap is {gap:g} for a pair that is not feasible, where inf is expected."
    )


@check("qp_lagrangian")
def test_lagrangian_by_hand(student):
    """The Lagrangian is right with an inequality, and with both kinds of constraint."""
    assert_close(student.qp_lagrangian(*LESSON, *arrays([3], [2], [])), 9.0 - 4)
    assert_close(student.qp_lagrangian(*MIXED, *arrays([4, 2], [2], [-1])), 10.0 + 6 - 2)


@check("qp_dual_function")
def test_lesson_dual_function(student):
    """The example has $g(\\lambda) = \\lambda - \\lambda^2/4$, attained at $\\lambda/2$."""
    for lam in (1.0, 2.0, 6.0):
        value, x = student.qp_dual_function(*LESSON, *arrays([lam], []))
        assert_close(value, lam - lam**2 / 4, "the value")
        assert_close(x, [lam / 2], "the point")


@check("projected_dual_ascent")
def test_lesson_ascent(student):
    """Two steps on the lesson's example reach $\\lambda = 3/2$."""
    result = student.projected_dual_ascent(*LESSON, *arrays([0], []), 1.0, 2)
    assert_multipliers(result, arrays([1.5], []))


@check("projected_dual_ascent")
def test_ascent_finds_a_negative_price(student):
    """Many steps solve a problem whose equality has a negative multiplier.

    Only the inequalities' multipliers are kept at or above zero.
    """
    result = student.projected_dual_ascent(*MIXED, *arrays([0], [0]), 0.35, 200)
    assert_multipliers(result, arrays([2], [-3]))


@check("duality_gap")
def test_gap_by_hand(student):
    """The gap is positive for a feasible pair, and zero for an optimal one."""
    assert_close(student.duality_gap(*LESSON, *arrays([2], [1], []), 1e-9), 4 - 3 / 4)
    assert_close(student.duality_gap(*MIXED, *arrays([1, 3], [2], [-3]), 1e-9), 0.0)


@check("duality_gap")
def test_infeasible_point_certifies_nothing(student):
    """A point that breaks the constraint has an infinite gap."""
    assert_no_certificate(student.duality_gap(*LESSON, *arrays([0.5], [1], []), 1e-9))
