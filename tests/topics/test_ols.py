import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.linear_model import LinearRegression

from solutions.ols import ols


def test_the_lessons_example():
    intercept, beta = ols.fit_ols(np.array([[0], [1], [2]]), np.array([0, 1, 1]))
    np.testing.assert_allclose([intercept, *beta], [1 / 6, 1 / 2])


@pytest.mark.parametrize(("n", "p", "rank"), [(20, 4, 4), (20, 5, 2), (4, 9, 4)])
def test_fitted_values_agree_with_scikit_learn_at_any_rank(rng, n, p, rank):
    X, y = rng.normal(size=(n, rank)) @ rng.normal(size=(rank, p)), rng.normal(3, size=n)
    intercept, beta = ols.fit_ols(X, y)
    np.testing.assert_allclose(intercept + X @ beta, LinearRegression().fit(X, y).predict(X))


def test_the_loss_agrees_with_lstsq_and_the_gradient_with_differences(rng):
    X, y, beta = rng.normal(size=(8, 3)), rng.normal(size=8), rng.normal(size=3)
    best, (smallest,), *_ = np.linalg.lstsq(X, y, rcond=None)
    np.testing.assert_allclose(ols.rss_and_gradient(X, y, best)[0], smallest)
    slopes = approx_fprime(beta, lambda b: np.linalg.norm(y - X @ b) ** 2)
    np.testing.assert_allclose(ols.rss_and_gradient(X, y, beta)[1], slopes, atol=1e-4)


def test_the_variances_agree_with_simulation(rng):
    X, noise = rng.normal(size=(8, 3)), rng.normal(size=(8, 100_000))
    fits = LinearRegression(fit_intercept=False).fit(X, 2 * noise).coef_
    covariance = ols.coefficient_covariance(X, 4)
    np.testing.assert_allclose(covariance, np.cov(fits.T), atol=0.03 * covariance.max())
    C, root = rng.normal(size=(3, 8)), rng.normal(size=(8, 8))
    variances = ols.linear_estimator_variance(C, root @ root.T)
    np.testing.assert_allclose(variances, (C @ root @ noise).var(axis=1), rtol=0.03)


def test_an_unbiased_rival_adds_the_variance_of_its_difference(rng):
    X = rng.normal(size=(8, 3))
    C = np.linalg.pinv(X)
    D = rng.normal(size=(3, 8)) @ (np.eye(8) - X @ C)
    np.testing.assert_allclose(
        ols.linear_estimator_variance(C + D, 2 * np.eye(8)),
        np.diag(ols.coefficient_covariance(X, 2) + 2 * D @ D.T),
    )
