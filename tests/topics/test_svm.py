import cvxpy as cp
import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.svm import SVC

from solutions.svm import svm

Y = np.repeat([1, -1], 12)
X = np.random.default_rng(0).normal(size=(24, 3)) + 0.6 * Y[:, None] + 1


@pytest.mark.parametrize("C", [0.002, 0.3, 5.0])
def test_agrees_with_scikit_learn_and_cvxpy(C):
    model = SVC(kernel="linear", C=C, tol=1e-10).fit(X, Y)
    alpha = np.zeros(len(Y))
    alpha[model.support_] = model.dual_coef_[0] * Y[model.support_]
    w, b = svm.recover_primal(alpha, X, Y, C)
    np.testing.assert_allclose(w, model.coef_[0])
    assert b == pytest.approx(model.intercept_[0], abs=1e-4)

    v, c = cp.Variable(3), cp.Variable()
    objective = cp.sum_squares(v) / 2 + C * cp.sum(cp.pos(1 - cp.multiply(Y, X @ v + c)))
    best = cp.Problem(cp.Minimize(objective)).solve(cp.CLARABEL)
    assert svm.primal_objective(w, b, X, Y, C) == pytest.approx(best, rel=1e-5)
    assert svm.dual_objective(alpha, X @ X.T, Y, C, 1e-9) == pytest.approx(best, rel=1e-5)


def test_subgradient_matches_finite_differences():
    point = np.array([0.4, -0.2, 0.7, -0.5])
    slopes = approx_fprime(point, lambda z: svm.primal_objective(z[:3], z[3], X, Y, 2.0))
    found = np.append(*svm.hinge_subgradient(point[:3], point[3], X, Y, 2.0))
    np.testing.assert_allclose(found, slopes, atol=1e-5)


def test_subgradient_at_a_kink_supports_the_objective():
    data = np.array([[1], [3]]), np.array([-1, 1]), 10
    g_w, g_b = svm.hinge_subgradient(np.ones(1), -2, *data)
    for dw, db in np.random.default_rng(0).normal(scale=0.1, size=(50, 2)):
        assert (
            svm.primal_objective(np.array([1 + dw]), db - 2, *data) >= 0.5 + g_w[0] * dw + g_b * db
        )


def test_lesson_example():
    points, y, alpha = np.array([[1], [3]]), np.array([-1, 1]), np.full(2, 0.5)
    w, b = svm.recover_primal(alpha, points, y, 10)
    assert (w.item(), b) == (1, -2)
    assert svm.dual_objective(alpha, points @ points.T, y, 10, 0) == 0.5
    assert svm.primal_objective(w, b, points, y, 10) == 0.5
    # An infinite tolerance drops the equality, and the hard-margin dual is then unbounded.
    for t in (1, 1000):
        assert (
            svm.dual_objective(np.array([3 * t, t]), points @ points.T, y, np.inf, np.inf) == 4 * t
        )
