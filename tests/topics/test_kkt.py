import cvxpy as cp
import numpy as np
from scipy.optimize import linprog

from solutions.kkt import kkt


def test_the_solver_and_the_residuals_agree_with_cvxpy(rng):
    for _ in range(5):
        root, q, inside = rng.normal(size=(4, 4)), 5 * rng.normal(size=4), rng.normal(size=4)
        P, G, A = root @ root.T + np.eye(4), rng.normal(size=(5, 4)), rng.normal(size=(1, 4))
        h, b = G @ inside + 0.3, A @ inside
        x = cp.Variable(4)
        constraints = [G @ x <= h, A @ x == b]
        cp.Problem(cp.Minimize(cp.quad_form(x, P) / 2 + q @ x), constraints).solve(cp.CLARABEL)
        theirs = x.value, *(constraint.dual_value for constraint in constraints)
        for our, their in zip(kkt.solve_qp_by_active_sets(P, q, G, h, A, b), theirs, strict=True):
            np.testing.assert_allclose(our, their, atol=1e-3)
        point = P @ x.value + q, G @ x.value - h, G, A @ x.value - b, A
        assert kkt.check_kkt(*point, *theirs[1:], tol=1e-4) == set()
        assert kkt.check_kkt(*point, theirs[1], theirs[2] + 1, tol=1e-4) == {"stationarity"}


def test_multipliers_exist_exactly_when_a_linear_programme_finds_them(rng):
    found = []
    for _ in range(60):
        gradient, walls, rail = (rng.integers(-2, 3, s).astype(float) for s in (3, (3, 3), (1, 3)))
        bounds = [(0, None)] * 3 + [(None, None)]
        oracle = linprog(
            np.zeros(4), A_eq=np.vstack([walls, rail]).T, b_eq=-gradient, bounds=bounds
        )
        found.append(kkt.recover_multipliers(gradient, np.zeros(3), walls, rail) is not None)
        assert found[-1] == oracle.success
    assert set(found) == {True, False}
