import cvxpy as cp
import numpy as np
import pytest
from sklearn.linear_model import Lasso

from solutions.lasso import lasso


def centred_data(rng, n, p):
    X, y = rng.normal(size=(n, p)) * rng.uniform(0.5, 3, size=p), rng.normal(size=n)
    return X - X.mean(axis=0), y - y.mean()


def scikit_learn(X, y, lam):
    return Lasso(alpha=lam / len(y), tol=1e-13, max_iter=100_000).fit(X, y).coef_


def test_the_slope_of_two_points_reaches_exactly_zero():
    x = np.array([-1, 1])
    assert lasso.lasso_coordinate_descent(x[:, None], x, 1).tolist() == [0.5]
    assert lasso.lasso_coordinate_descent(x[:, None], x, 2).tolist() == [0]


@pytest.mark.parametrize("share", [0.05, 0.4, 0.999, 1.001])
def test_solution_violation_and_lambda_max_agree_with_scikit_learn(rng, share):
    X, y = centred_data(rng, 30, 6)
    lam = share * lasso.lambda_max(X, y)
    expected = scikit_learn(X, y, lam)
    np.testing.assert_allclose(lasso.lasso_coordinate_descent(X, y, lam), expected, atol=1e-8)
    assert expected.any() == (share < 1)
    assert lasso.subgradient_violation(X, y, expected, lam) < 1e-8
    assert lasso.subgradient_violation(X, y, expected + 0.01, lam) > 0.01


def test_the_objective_agrees_with_cvxpy_on_dependent_columns(rng):
    X, y = centred_data(rng, 6, 9)
    X = np.column_stack([X, X[:, 0], np.zeros(6)])
    beta = cp.Variable(11)
    objective = cp.sum_squares(y - X @ beta) / 2 + 0.7 * cp.norm1(beta)
    smallest = cp.Problem(cp.Minimize(objective)).solve(solver=cp.CLARABEL)
    beta.value = lasso.lasso_coordinate_descent(X, y, 0.7)
    np.testing.assert_allclose(objective.value, smallest, rtol=1e-6)


def test_the_soft_threshold_minimises_its_one_dimensional_problem():
    grid, z = np.linspace(-4, 4, 801), np.array([-3, -1, -0.4, 0, 0.9, 2.5])
    costs = (z[:, None] - grid) ** 2 / 2 + np.abs(grid)
    np.testing.assert_allclose(lasso.soft_threshold(z, 1), grid[costs.argmin(axis=1)], atol=1e-12)
