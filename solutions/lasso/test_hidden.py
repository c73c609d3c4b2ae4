from itertools import permutations, product

import numpy as np

from grader.checks import assert_at_least, assert_at_most, assert_close, assert_shape, check

INTEGERS = np.array([[2, 1, -1], [-1, 2, 3], [0, -2, 1], [3, 1, -2], [-4, -2, -1]])
TARGETS = np.array([5, -3, -4, 7, -5])
A, B, C = INTEGERS.T
SHAPES = [(9, 4), (4, 4), (3, 6), (5, 1), (1, 2)]
# Two columns with correlation 0.92, on which each sweep gains little.
SLOW_X = np.column_stack([A, A + B]) * 10.0
# Over twice what any order of updates needs below, yet few enough for a wrong solver to end soon.
SWEEPS = 200


def centred_data(rng, n, p):
    X, y = rng.normal(size=(n, p)) * rng.uniform(0.5, 3, size=p), 3 * rng.normal(size=n)
    return X - X.mean(axis=0), y - y.mean()


def solve(student, reference, X, y, lam, tol=1e-7, start=None):
    """The student's coefficients, once the optimality conditions have vouched for them."""
    beta = student.lasso_coordinate_descent(X, y, lam, tol, SWEEPS, start)
    assert_shape(beta, (X.shape[1],))
    violation = reference.subgradient_violation(X, y, beta, lam)
    assert_at_most(violation, tol + 1e-11, "the violation at your coefficients")
    return beta


@check("soft_threshold", points=2)
def test_threshold_of_any_shape(student, reference, rng):
    """Vectors, matrices, integers and single numbers are thresholded.

    Keep the shape, and do not store fractions in an integer array.
    """
    for z in (
        rng.normal(size=9),
        rng.normal(size=(3, 4)),
        INTEGERS,
        np.array([-3.0]),
        2.5,
        -4,
        0.1,
    ):
        for lam in (0.5, 2):
            assert_close(student.soft_threshold(z, lam), reference.soft_threshold(z, lam))


@check("soft_threshold")
def test_threshold_at_the_edges(student):
    """Entries up to `lam` in size become exactly 0, and `lam = 0` changes nothing."""
    assert_close(student.soft_threshold(np.array([-2, -1.9, 0, 1e-9, 2]), 2.0), [0.0] * 5, atol=0)
    z = np.array([-1e9, -1e-3, 0, 3])
    assert_close(student.soft_threshold(z, 0.0), z)


@check("lambda_max", points=2)
def test_lambda_max_of_any_shape(student, reference, rng):
    """$\\lambda_{\\max}$ is right for every shape and either sign, and for columns of zeros.

    Nothing is divided by $n$ or by a column's norm.
    """
    problems = [(INTEGERS, TARGETS), (INTEGERS, 0 * TARGETS), (INTEGERS * [0, 1, 1], TARGETS)]
    for X, y in problems + [centred_data(rng, *shape) for shape in SHAPES]:
        for sign in (1, -1):
            assert_close(student.lambda_max(X, sign * y), reference.lambda_max(X, y))


def assert_violation(student, reference, *problem):
    expected = reference.subgradient_violation(*problem)
    assert_close(student.subgradient_violation(*problem), expected)


@check("subgradient_violation", points=2)
def test_violation_away_from_zero(student, reference, rng):
    """The violation is right for nonzero coefficients of either sign, however small.

    The pull must equal $\\lambda$ times the sign of the *coefficient*. Too little counts too.
    """
    for n, p in SHAPES:
        X, y = centred_data(rng, n, p)
        beta = rng.normal(size=p)
        for lam, scale in product((0.0, 1.5, 200.0), (1, -1e-15)):
            assert_violation(student, reference, X, y, scale * beta, lam)
    assert_violation(student, reference, INTEGERS, TARGETS, np.array([1, -2, 1]), 0.5)


@check("subgradient_violation", points=2)
def test_violation_at_zero(student, reference):
    """The violation is right when some or all of the coefficients are zero.

    At zero, any pull from $-\\lambda$ to $\\lambda$ is balanced. The result is never negative.
    """
    for beta in ([0, 0, 0], [1, 0, 0], [0, 0.5, -1], [1.5, 0, -0.5]):
        for lam, sign in product((0.0, 2.5, 23.0, 100.0), (1, -1)):
            assert_violation(
                student, reference, INTEGERS, sign * TARGETS, sign * np.array(beta), lam
            )


@check("lasso_coordinate_descent", points=3)
def test_solutions_along_the_path(student, reference, rng):
    """The solution is optimal for every penalty from 0 to beyond $\\lambda_{\\max}$.

    The data may be integers, and zeros must be exact. The columns do not have norm 1, and a very
    short one is not a column of zeros.
    """
    solve(student, reference, INTEGERS, TARGETS, 3)
    solve(student, reference, 1e-5 * INTEGERS, TARGETS, 3e-5, 1e-9)
    X, y = centred_data(rng, 60, 5)
    for share in (0.5, 0.1, 0.0, 0.95, 1.01):
        solve(student, reference, X, y, share * reference.lambda_max(X, y))


@check("lasso_coordinate_descent", points=2)
def test_degenerate_designs(student, reference):
    """Repeated columns, columns of zeros and more features than samples are handled.

    Any minimiser will do, but a column of zeros gets the coefficient 0 wherever it starts.
    """
    solve(student, reference, np.column_stack([A, C, A, -C]), TARGETS, 2.0)
    solve(student, reference, np.column_stack([A, B, C, -2 * A, 3 * C, B - C]), TARGETS, 12.0)
    solve(student, reference, np.zeros((1, 2)), np.zeros(1), 1.0)
    solve(student, reference, INTEGERS, 0 * TARGETS, 1.0)
    for lam, start in [(1.5, None), (1.5, np.ones(3)), (0.0, np.ones(3))]:
        beta = solve(student, reference, INTEGERS * [1, 0, 1], TARGETS, lam, start=start)
        assert_close(beta[1], 0.0, "the coefficient of the column of zeros", atol=0)


def after_updates(reference, start, order, lam):
    beta = np.zeros(3) if start is None else start.astype(float)
    for j in order:
        beta[j] = 0
        column = INTEGERS[:, j]
        pull = column @ (TARGETS - INTEGERS @ beta)
        beta[j] = reference.soft_threshold(pull, lam) / (column @ column)
    return beta


@check("lasso_coordinate_descent", points=2)
def test_sweeps_from_any_start(student, reference):
    """With `max_sweeps` of 1 or 2, the result is that many sweeps on from `start`.

    Any order will do, but each update must use the newest values. `start` may hold integers, and
    must be left as it was.
    """
    for start, sweeps in product((None, np.array([-2.5, 4, 1]), np.array([3, -1, 0])), (1, 2)):
        beta = student.lasso_coordinate_descent(INTEGERS, TARGETS, 0.5, 1e-9, sweeps, start)
        assert_shape(beta, (3,))
        orders = product(permutations(range(3)), repeat=sweeps)
        allowed = [after_updates(reference, start, np.ravel(order), 0.5) for order in orders]
        nearest = min(allowed, key=lambda other: np.abs(other - beta).max())
        assert_close(beta, nearest, f"beta after {sweeps} sweep(s)")


@check("lasso_coordinate_descent", points=2)
def test_stopping_rule(student, reference):
    """The solver stops once the violation is within `tol`, and not long after.

    With long, correlated columns the coefficients can barely move while the violation is large.
    """
    for tol in (5.0, 0.05):
        beta = solve(student, reference, SLOW_X, TARGETS, 1.0, tol)
        violation = reference.subgradient_violation(SLOW_X, TARGETS, beta, 1.0)
        assert_at_least(violation, tol / 10, "the violation when you stop")
    solve(student, reference, INTEGERS, TARGETS, 1.0, 1e-10)
