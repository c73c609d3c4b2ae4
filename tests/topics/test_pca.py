"""The reference against the SVD, scikit-learn and a trained autoencoder."""

import numpy as np
import pytest
from scipy import optimize
from sklearn.decomposition import PCA

from solutions.pca import pca


@pytest.fixture
def X():
    return np.random.default_rng(0).normal(size=(30, 4)) * [3, 0.5, 2, 1] + [5, -1, 0, 2]


def test_two_points():
    _, U, variances = pca.fit_pca(np.array([[1, 1], [-1, -1]]), 2)
    np.testing.assert_allclose(variances, [2, 0], atol=1e-12)
    np.testing.assert_allclose(np.outer(U[:, 0], U[:, 0]), np.full((2, 2), 0.5))


def test_covariance_against_numpy(X):
    np.testing.assert_allclose(pca.covariance(X), np.cov(X.T, ddof=0))


@pytest.mark.parametrize("k", [1, 2, 4])
def test_fit_against_sklearn(X, k):
    model, new = PCA(k, svd_solver="full").fit(X), X[:5] + 1
    mean, U, variances = pca.fit_pca(X, k)
    scores, rebuilt = pca.project_and_reconstruct(new, mean, U)
    np.testing.assert_allclose(variances, model.explained_variance_ * (len(X) - 1) / len(X))
    np.testing.assert_allclose(np.abs(scores), np.abs(model.transform(new)))
    np.testing.assert_allclose(rebuilt, model.inverse_transform(model.transform(new)))


@pytest.mark.parametrize("fraction", [0.1, 0.7, 0.95, 0.999])
def test_components_against_sklearn(X, fraction):
    k = pca.components_for_variance(pca.fit_pca(X, 4)[2], fraction)
    assert k == PCA(fraction, svd_solver="full").fit(X).n_components_


def test_rank_many_components_lose_nothing():
    X = np.random.default_rng(1).normal(size=(4, 9))
    mean, U, _ = pca.fit_pca(X, 3)
    np.testing.assert_allclose(pca.project_and_reconstruct(X, mean, U)[1], X)


def test_trained_autoencoder_finds_the_subspace_but_not_the_axes(X):
    def loss(weights):
        return pca.linear_autoencoder_loss(X, weights[:8].reshape(2, 4), weights[8:].reshape(4, 2))

    best = optimize.minimize(loss, np.random.default_rng(2).normal(size=16))
    singular_values = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    assert best.fun == pytest.approx((singular_values[2:] ** 2).sum() / len(X))
    decoder, U = best.x[8:].reshape(4, 2), pca.fit_pca(X, 2)[1]
    np.testing.assert_allclose(decoder @ np.linalg.pinv(decoder), U @ U.T, atol=1e-4)
    cosines = np.abs(U.T @ decoder) / np.linalg.norm(decoder, axis=0)
    assert cosines.max(axis=0).min() < 0.99
