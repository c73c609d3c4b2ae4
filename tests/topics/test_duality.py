import cvxpy as cp
import numpy as np
import pytest

from solutions.duality import duality


@pytest.fixture(scope="module", params=[0, 1, 2])
def solved(request):
    """A random programme, with cvxpy's value, point and multipliers."""
    rng = np.random.default_rng(request.param)
    B, G, A = rng.normal(size=(5, 5)), rng.normal(size=(3, 5)), rng.normal(size=(1, 5))
    P, q, h, b = B @ B.T + np.eye(5), 3 * rng.normal(size=5), rng.normal(size=3), np.ones(1)
    x = cp.Variable(5)
    constraints = [G @ x <= h, A @ x == b]
    value = cp.Problem(cp.Minimize(cp.quad_form(x, P) / 2 + q @ x), constraints).solve(cp.CLARABEL)
    return (P, q, G, h, A, b), value, x.value, [c.dual_value for c in constraints]


def test_cvxpys_solution_has_no_gap(solved):
    qp, value, x, prices = solved
    assert duality.qp_lagrangian(*qp, x, *prices) == pytest.approx(value, abs=1e-6)
    assert duality.qp_dual_function(*qp, *prices)[0] == pytest.approx(value, abs=1e-6)
    assert duality.duality_gap(*qp, x, *prices, 1e-6) == pytest.approx(0, abs=1e-6)


def test_ascent_reaches_cvxpys_multipliers(solved):
    qp, _, _, prices = solved
    M = np.vstack([qp[2], qp[4]])
    step = 1 / np.linalg.eigvalsh(M @ np.linalg.solve(qp[0], M.T)).max()
    found = duality.projected_dual_ascent(*qp, np.zeros(3), np.zeros(1), step, 4000)
    np.testing.assert_allclose(np.concatenate(found), np.concatenate(prices), atol=1e-4)


def test_dual_function_is_the_unconstrained_minimum_and_a_lower_bound(solved):
    (P, q, G, h, A, b), value, _, _ = solved
    lam, nu, x = np.array([0.5, 0, 2]), np.array([-1.0]), cp.Variable(5)
    lagrangian = cp.quad_form(x, P) / 2 + q @ x + lam @ (G @ x - h) + nu @ (A @ x - b)
    lowest = cp.Problem(cp.Minimize(lagrangian)).solve(cp.CLARABEL)
    bound, point = duality.qp_dual_function(P, q, G, h, A, b, lam, nu)
    assert bound == pytest.approx(lowest)
    assert bound <= value
    np.testing.assert_allclose(point, x.value, atol=1e-6)


@pytest.mark.parametrize("lam", [0, 1, 1.5, 2, 3])
def test_lesson_example(lam):
    none = np.zeros(0)
    qp = np.array([[2]]), np.zeros(1), -np.ones((1, 1)), -np.ones(1), np.zeros((0, 1)), none
    prices = np.array([lam]), none
    assert duality.qp_dual_function(*qp, *prices)[0] == pytest.approx(lam - lam**2 / 4)
    assert duality.duality_gap(*qp, np.ones(1), *prices, 0) == pytest.approx((1 - lam / 2) ** 2)
