import numpy as np

from exercises.duality.test_public import arrays, assert_multipliers, assert_no_certificate
from grader.checks import assert_close, check

# (p, m, k). Square matrices hide a missing transpose from numpy.
SHAPES = [(4, 3, 2), (3, 3, 3), (2, 5, 1), (1, 1, 1)]
EMPTY = [(3, 2, 0), (3, 0, 2), (2, 0, 0)]
# x = (1, 1) is feasible, and the second inequality repeats the first.
INTEGERS = tuple(
    map(np.array, ([[2, 1], [1, 4]], [-9, 2], [[1, 2], [1, 2]], [4, 4], [[1, -2]], [-1]))
)
INTEGER_X, INTEGER_PRICES = np.array([1, 1]), (np.array([1, 2]), np.array([-1]))
# x1 <= 1, x2 <= 1, x3 = 1 and x4 = 1, so that each entry of x meets one constraint.
SEPARATE = arrays(np.eye(4), [-3] * 4, np.eye(4)[:2], [1, 1], np.eye(4)[2:], [1, 1])


def problems(rng, shapes):
    """Each problem comes with a feasible point, and multipliers that the dual allows."""
    for p, m, k in shapes:
        B, G, A = rng.normal(size=(p, p)), rng.normal(size=(m, p)), rng.normal(size=(k, p))
        x = rng.normal(size=p)
        qp = B @ B.T + np.eye(p), rng.normal(size=p), G, G @ x + rng.uniform(0.1, 1, m), A, A @ x
        yield qp, x, rng.uniform(0.2, 2, m), rng.uniform(0.2, 2, k) * (-1) ** np.arange(1, k + 1)


def safe_step(qp):
    P, _, G, _, A, _ = qp
    M = np.vstack([G, A])
    return 1 / (1 + np.trace(M @ np.linalg.solve(P, M.T)))


def assert_same_dual(student, reference, *arguments):
    value, x = student.qp_dual_function(*arguments)
    expected = reference.qp_dual_function(*arguments)
    assert_close(value, expected[0], "the value")
    assert_close(x, expected[1], "the point")


def assert_same_ascent(student, reference, *arguments):
    expected = reference.projected_dual_ascent(*arguments)
    assert_multipliers(student.projected_dual_ascent(*arguments), expected)


def assert_same_gap(student, reference, *arguments):
    assert_close(student.duality_gap(*arguments), reference.duality_gap(*arguments), "the gap")


def nudged(index, amount):
    """The optimal x and nu of SEPARATE with lam = 0, and then entries of (x, lam) moved."""
    values = np.array([1.0, 1, 1, 1, 0, 0])
    values[index] += amount
    return *SEPARATE, values[:4], values[4:], np.array([2.0, 2])


@check("qp_lagrangian", points=2)
def test_lagrangian_anywhere(student, reference, rng):
    """The Lagrangian is right at any point, for multipliers of either sign.

    A constraint with room to spare contributes too. Clip nothing.
    """
    for qp, x, lam, nu in problems(rng, SHAPES):
        for rest in [(x, lam, nu), (3 * rng.normal(size=len(x)), lam, nu), (x + 1, -lam, -nu)]:
            assert_close(student.qp_lagrangian(*qp, *rest), reference.qp_lagrangian(*qp, *rest))


@check("qp_lagrangian")
def test_lagrangian_of_unusual_problems(student, reference, rng):
    """The Lagrangian is right for integers, and with either family of constraints empty.

    An empty family adds zero.
    """
    cases = [(*qp, x + 1, lam, nu) for qp, x, lam, nu in problems(rng, EMPTY)]
    for case in [*cases, (*INTEGERS, np.array([2, -1]), *INTEGER_PRICES)]:
        assert_close(student.qp_lagrangian(*case), reference.qp_lagrangian(*case))


@check("qp_dual_function", points=3)
def test_dual_function_at_any_prices(student, reference, rng):
    """The dual function and its point are right, for multipliers of either sign.

    Minimise over all $x$, feasible or not. The value includes the terms that do not contain $x$.
    """
    for qp, _, lam, nu in problems(rng, SHAPES):
        for sign in (1, -1, 0):
            assert_same_dual(student, reference, *qp, sign * lam, sign * nu)


@check("qp_dual_function")
def test_dual_function_of_unusual_problems(student, reference, rng):
    """The dual function is right for integers, and with either family of constraints empty.

    With no constraints at all, it is the unconstrained minimum.
    """
    for qp, _, lam, nu in problems(rng, EMPTY):
        assert_same_dual(student, reference, *qp, lam, nu)
    assert_same_dual(student, reference, *INTEGERS, *INTEGER_PRICES)


@check("projected_dual_ascent", points=2)
def test_first_steps(student, reference, rng):
    """The first few steps are right, from any start.

    Update both multipliers from the same point $x$. Zero steps return the start.
    """
    for qp, _, lam, nu in problems(rng, SHAPES):
        for steps in (0, 1, 4):
            assert_same_ascent(student, reference, *qp, lam, nu, safe_step(qp), steps)


@check("projected_dual_ascent", points=2)
def test_projection_in_every_step(student, reference):
    """An inequality's price stops at zero, can rise again, and an equality's can go below it.

    Project after every step, not only at the end, and treat each entry by itself.
    """
    qp = arrays(np.eye(2), [0, 0], [[1, 0], [0, 1]], [1, 9], [[1, 1]], [4])
    for steps in (1, 3, 8, 60):
        assert_same_ascent(student, reference, *qp, *arrays([0.25, 5], [1]), 0.3, steps)


@check("projected_dual_ascent")
def test_ascent_on_unusual_problems(student, reference, rng):
    """The ascent is right for integers, repeated constraints and empty families.

    Do not keep fractions in an integer array. An empty family has an empty array of multipliers.
    """
    for qp, _, lam, nu in problems(rng, EMPTY):
        assert_same_ascent(student, reference, *qp, lam, nu, safe_step(qp), 5)
    assert_same_ascent(student, reference, *INTEGERS, *INTEGER_PRICES, 0.1, 5)


@check("duality_gap", points=2)
def test_gap_of_feasible_pairs(student, reference, rng):
    """The gap is right for any feasible pair, with or without each family of constraints.

    The dual function has its own minimising point, which is not the given $x$. A negative $\\nu$ is
    allowed.
    """
    for qp, x, lam, nu in problems(rng, SHAPES + EMPTY):
        assert_same_gap(student, reference, *qp, x, lam, nu, 1e-8)
    assert_same_gap(student, reference, *INTEGERS, INTEGER_X, *INTEGER_PRICES, 1e-8)


@check("duality_gap", points=2)
def test_each_kind_of_infeasibility(student):
    """One broken inequality, equality or sign makes the gap infinite.

    An equality can be broken in either direction. Compare with `tol`, however small it is.
    """
    for index, direction in [(0, 1), (1, 1), (2, 1), (3, -1), (4, -1), (5, -1)]:
        for tol in (0.25, 1e-11):
            assert_no_certificate(student.duality_gap(*nudged(index, 1.5 * tol * direction), tol))


@check("duality_gap")
def test_violations_within_the_tolerance(student, reference):
    """Violations of up to `tol` are let through, and the gap may then be negative.

    Compare each entry with `tol` by itself. A violation of exactly `tol` is allowed.
    """
    for index, amount in [([0, 1], 0.25), ([2, 3], 0.25), ([2, 3], -0.25), ([4, 5], -0.25)]:
        assert_same_gap(student, reference, *nudged(index, amount), 0.25)
    assert_same_gap(student, reference, *nudged(0, 0), 0.0)
    beyond = arrays([1.125, 1, 1, 1], [2, 2], [2, 2])
    assert_same_gap(student, reference, *SEPARATE, *beyond, 0.25)
