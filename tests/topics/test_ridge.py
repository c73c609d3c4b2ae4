import cvxpy as cp
import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge

from solutions.ridge import ridge


def test_the_slope_of_two_points_shrinks_but_never_vanishes():
    x = np.array([-1, 1])
    for lam in (0, 2, 1e9):
        np.testing.assert_allclose(ridge.fit_ridge(x[:, None], x, lam)[1], [2 / (2 + lam)])


@pytest.mark.parametrize("shape", [(20, 4), (4, 9)])
def test_the_fit_and_the_path_agree_with_scikit_learn(rng, shape):
    X, y = rng.normal(2, size=shape), rng.normal(5, size=shape[0])
    lams = np.array([3, 0.01, 0, 500])
    for lam, intercept, beta in zip(lams, *ridge.ridge_path_svd(X, y, lams), strict=True):
        model = (Ridge(alpha=lam) if lam else LinearRegression()).fit(X, y)
        expected = [model.intercept_, *model.coef_]
        np.testing.assert_allclose([intercept, *beta], expected)
        if lam:
            np.testing.assert_allclose(np.hstack(ridge.fit_ridge(X, y, lam)), expected)


@pytest.mark.parametrize("t", [0.1, 2.0, 100.0])
def test_the_penalty_is_the_multiplier_of_the_budget(rng, t):
    X = rng.normal(2, size=(20, 3))
    y = X @ [2, -1, 1] + rng.normal(5, size=20)
    intercept, beta = cp.Variable(), cp.Variable(3)
    budget = cp.sum_squares(beta) <= t
    cp.Problem(cp.Minimize(cp.sum_squares(y - intercept - X @ beta)), [budget]).solve()
    lam = ridge.penalty_for_budget(X, y, t)
    np.testing.assert_allclose(lam, budget.dual_value, rtol=1e-3, atol=1e-5)
    np.testing.assert_allclose(ridge.fit_ridge(X, y, lam)[1], beta.value, atol=1e-3)
