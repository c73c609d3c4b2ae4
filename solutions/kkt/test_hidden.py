import numpy as np

from exercises.kkt.test_public import NONE, lesson_point
from grader.checks import assert_at_least, assert_at_most, assert_close, assert_shape, check

# Variables, inequalities and equalities. A square Jacobian hides a missing transpose from numpy.
SIZES = [(4, 3, 2), (3, 3, 3), (2, 5, 1), (3, 0, 2), (3, 2, 0), (2, 0, 0)]


def random_points(rng):
    for p, m, k in SIZES:
        point = [rng.normal(size=shape) for shape in (p, m, (m, p), k, (k, p), m, k)]
        yield point
        yield [-part if part.ndim == 1 else part for part in point]


def kkt_point(rng, p, active, inactive, k):
    """(grad_f, g, jac_g, h, jac_h, lam, nu) that satisfy every condition."""
    order = rng.permutation(active + inactive)
    g = np.r_[np.zeros(active), -rng.uniform(0.5, 2, inactive)][order]
    lam = np.r_[rng.uniform(0.5, 2, active), np.zeros(inactive)][order]
    nu = np.resize([-1, 1], k) * rng.uniform(0.5, 2, k)
    # Nearly orthogonal rows keep the multipliers well determined.
    rows = np.vstack([np.linalg.qr(rng.normal(size=(p, p)))[0], rng.normal(size=(8, p))])
    rows += 0.1 * rng.normal(size=rows.shape)
    jac_h, jac_g = rows[:k], rows[k : k + active + inactive][order]
    return -jac_g.T @ lam - jac_h.T @ nu, g, jac_g, np.zeros(k), jac_h, lam, nu


def assert_residual(student, reference, points, name):
    for point in points:
        found, expected = student.kkt_residuals(*point), reference.kkt_residuals(*point)
        assert_close(set(found), set(expected), "the set of keys")
        assert_close(found[name], expected[name], f"the {name} residual")


@check("kkt_residuals", points=2)
def test_stationarity_residual(student, reference, rng):
    """The stationarity residual is right for any numbers of constraints, including none.

    Add both families' terms, and take the largest absolute entry.
    """
    assert_residual(student, reference, random_points(rng), "stationarity")


@check("kkt_residuals")
def test_primal_residual(student, reference, rng):
    """The primal residual counts broken inequalities, and equalities broken on either side.

    An inequality with room to spare counts as 0.
    """
    points = [*random_points(rng), kkt_point(rng, 3, 0, 2, 0)]
    assert_residual(student, reference, points, "primal")


@check("kkt_residuals")
def test_dual_residual(student, reference, rng):
    """The dual residual counts negative $\\lambda$ only.

    It is 0 when every $\\lambda_i$ is positive, whatever the signs of $\\nu$.
    """
    points = [*random_points(rng), kkt_point(rng, 4, 2, 0, 2)]
    assert_residual(student, reference, points, "dual")


@check("kkt_residuals")
def test_complementarity_residual(student, reference, rng):
    """The complementarity residual looks at each product by itself.

    In the sum $\\lambda^\\top g$, products of opposite sign can cancel.
    """
    assert_residual(student, reference, random_points(rng), "complementarity")


@check("check_kkt", points=2)
def test_each_condition_fails_alone(student, reference, rng):
    """Each condition is reported when it alone fails, and when several do.

    A negative $\\nu$ is no failure.
    """
    gradient, g, jac_g, h, jac_h, lam, nu = kkt_point(rng, 5, 2, 1, 2)
    for point, failed in [
        ((gradient, g, jac_g, h, jac_h, lam, nu), set()),
        ((gradient - 0.1, g, jac_g, h, jac_h, lam, nu), {"stationarity"}),
        ((gradient, g, jac_g, h - 0.1, jac_h, lam, nu), {"primal"}),
        ((gradient, -g, jac_g, h, jac_h, lam, nu), {"primal"}),
        ((gradient, g, -jac_g, h, jac_h, -lam, nu), {"dual"}),
        ((gradient, g - 0.1, jac_g, h, jac_h, lam, nu), {"complementarity"}),
    ]:
        assert_close(student.check_kkt(*point), failed)
    for point in random_points(rng):
        assert_close(student.check_kkt(*point), reference.check_kkt(*point))


@check("check_kkt")
def test_tolerance_is_honoured(student):
    """A condition fails only if its residual is strictly greater than `tol`.

    Use the `tol` that you are given, for all four conditions, and keep its default.
    """
    assert_close(student.check_kkt(*lesson_point(1, 2 + 5e-7)), set())
    assert_close(student.check_kkt(*lesson_point(1, 2 + 2e-6)), {"stationarity"})
    assert_close(student.check_kkt(*lesson_point(1, 2), tol=0.0), set())
    point = lesson_point(0, -0.5)  # its residuals are 0.5, 1, 0.5 and 0.5
    assert_close(student.check_kkt(*point, tol=0.5), {"primal"})
    assert_close(student.check_kkt(*point, tol=1.0), set())


def assert_recovers(student, gradient, g, jac_g, jac_h, **options):
    tol = options.get("tol", 1e-6)
    found = student.recover_multipliers(gradient, g, jac_g, jac_h, **options)
    assert found is not None, "The result is None, although suitable multipliers exist."
    lam, nu = found
    assert_shape(lam, g.shape, "lam")
    assert_shape(nu, (len(jac_h),), "nu")
    assert_at_least(lam, -tol, "lam")
    assert_close(lam * (g < -tol), 0 * g, "lam on the inactive constraints")
    assert_at_most(abs(gradient + jac_g.T @ lam + jac_h.T @ nu), tol, "the stationarity residual")


@check("recover_multipliers", points=2)
def test_recovers_multipliers(student, rng):
    """Multipliers are found for any mix of active, inactive and equality constraints.

    `lam` has one entry per inequality, in order. `nu` may be negative, and either may be empty.
    """
    for sizes in [
        (5, 2, 2, 2),
        (3, 3, 1, 0),
        (3, 0, 0, 2),
        (3, 0, 2, 1),
        (2, 0, 2, 0),
        (2, 0, 0, 0),
    ]:
        gradient, g, jac_g, _, jac_h, _, _ = kkt_point(rng, *sizes)
        assert_recovers(student, gradient, g, jac_g, jac_h)


@check("recover_multipliers", points=2)
def test_no_multipliers(student):
    """The result is None when no allowed multipliers give stationarity.

    Least squares always returns something, so test what it returns.
    """
    walls, rail = np.eye(4)[:2], np.eye(4)[2:3]
    for gradient, g in [
        ([-1, 0.5, 2, 0], [0, 0]),
        ([-1, -1, 2, 0], [0, -1]),
        ([-1, -1, 2, -0.1], [0, 0]),
    ]:
        found = student.recover_multipliers(
            np.array(gradient, float), np.array(g, float), walls, rail
        )
        assert_close(found, None)
    assert_close(student.recover_multipliers(np.ones(4), NONE, walls[:0], rail[:0]), None)
    assert_close(
        student.recover_multipliers(np.ones(1), np.zeros(1), np.zeros((1, 1)), np.zeros((0, 1))),
        None,
    )


@check("recover_multipliers", points=2)
def test_dependent_gradients(student):
    """Multipliers are found when the active gradients are linearly dependent.

    The least-squares solution can be negative although a non-negative one exists, and dropping its
    negative entries need not lead there.
    """
    for gradient, jac_g, jac_h in [
        ([1, 0], [[1, 0], [-1, 0]], []),
        ([-1, -0.1], [[1, 0], [0, 1], [1, -1]], []),
        ([-2, -2], [[1, 1], [1, 1]], []),
        ([1, 1], [[1, 0]], [[1, 0], [0, 1], [0, 2]]),
        ([2, 2, -1], [[1, 0, 1], [1, 2, 0], [1, -2, -1], [-2, 0, -1]], []),
        ([-2, 1, 3], [[2, -2, 2], [-2, 0, 2], [2, 2, 1], [-2, 0, -2]], []),
    ]:
        walls, rails = np.array(jac_g, float), np.array(jac_h, float).reshape(-1, len(gradient))
        assert_recovers(student, np.array(gradient, float), np.zeros(len(walls)), walls, rails)


@check("recover_multipliers")
def test_recovery_honours_the_tolerance(student):
    """`tol` decides which constraints are active, and how nearly stationarity must hold.

    A constraint is active when $g_i \\ge -\\text{tol}$, not only when it is exactly 0. The
    stationarity residual is the largest absolute entry, not the Euclidean norm.
    """
    wall, no_rails = np.array([[1.0, 0]]), np.zeros((0, 2))
    assert_recovers(student, np.array([-1.0, 1e-8]), np.array([-1e-8]), wall, no_rails)
    assert_recovers(student, np.array([-1.0, 0]), np.array([-0.25]), wall, no_rails, tol=0.25)
    for gradient, g in [([-1, 0], [-1e-4]), ([-1, 1e-4], [0.0]), ([1e-4, 0], [0.0])]:
        problem = np.array(gradient, float), np.array(g), wall, no_rails
        assert_close(student.recover_multipliers(*problem), None)
        assert_recovers(student, *problem, tol=1e-3)
    assert_recovers(student, np.array([-1, 8e-7, -8e-7]), np.zeros(1), np.eye(1, 3), np.eye(0, 3))


def assert_solves(student, reference, P, q, G, h, A, b):
    x, lam, nu = student.solve_qp_by_active_sets(P, q, G, h, A, b)
    for found, like, name in [(x, q, "x"), (lam, h, "lam"), (nu, b, "nu")]:
        assert_shape(found, like.shape, name)
    for name, size in reference.kkt_residuals(
        P @ x + q, G @ x - h, G, A @ x - b, A, lam, nu
    ).items():
        assert_at_most(size, 1e-6, f"the {name} residual")


def programme(rng, p, active, inactive, k):
    gradient, g, G, _, A, _, _ = kkt_point(rng, p, active, inactive, k)
    root, x = rng.normal(size=(p, p)), rng.normal(size=p)
    P = root @ root.T + np.eye(p)
    return P, gradient - P @ x, G, G @ x - g, A, A @ x


@check("solve_qp_by_active_sets", points=3)
def test_solves_general_programmes(student, reference, rng):
    """Programmes with a mix of active, inactive and equality constraints are solved.

    Accept a guess only if it is feasible *and* its multipliers are not negative.
    """
    for sizes in [
        (4, 2, 2, 1),
        (3, 1, 4, 0),
        (5, 2, 3, 2),
        (3, 3, 3, 0),
        (2, 1, 4, 1),
        (6, 4, 4, 1),
    ]:
        assert_solves(student, reference, *programme(rng, *sizes))
    # Here the first feasible guess, wall 0 alone, needs a negative multiplier.
    walls = np.array([[1.0], [-1.0]]), np.array([3.0, -1.0])
    assert_solves(student, reference, np.eye(1), np.zeros(1), *walls, np.zeros((0, 1)), NONE)
    # Here the wall that the unconstrained minimum breaks most is not active at the solution.
    walls = np.array([[1.0, 1, 1], [-1, 1, 2], [2, -1, -1]]), np.array([-3.0, -2, -2])
    assert_solves(student, reference, np.eye(3), np.zeros(3), *walls, np.zeros((0, 3)), NONE)


@check("solve_qp_by_active_sets")
def test_solves_extreme_active_sets(student, reference, rng):
    """Programmes are solved when no constraint is active, when all are, and when a family is empty.

    The empty set and the full set are both guesses to try.
    """
    for sizes in [(3, 0, 0, 0), (3, 0, 3, 0), (3, 0, 0, 2), (3, 3, 0, 0), (2, 0, 1, 2)]:
        assert_solves(student, reference, *programme(rng, *sizes))


@check("solve_qp_by_active_sets")
def test_solves_with_redundant_constraints(student, reference, rng):
    """Repeated and redundant inequalities do no harm.

    Some guesses give a singular system. Skip them, or use least squares.
    """
    P, q, G, h, A, b = programme(rng, 4, 2, 0, 1)
    rows = [0, 0, 1, 1]
    assert_solves(student, reference, P, q, G[rows], h[rows], A, b)
    box = np.array([[1.0, 0], [-1, 0], [0, 1], [0, -1], [1, 1]]), np.array([1.0, 1, 1, 1, 2])
    assert_solves(student, reference, np.eye(2), np.array([-3.0, -2]), *box, np.zeros((0, 2)), NONE)
