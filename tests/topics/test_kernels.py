import itertools

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise_kernels
from sklearn.svm import SVC

from solutions.kernels import kernels


def test_gram_matrices_agree_with_scikit_learn_and_scipy(rng):
    X, Z = rng.normal(size=(5, 3)), rng.normal(size=(4, 3))
    oracles = {
        "linear": pairwise_kernels(X, Z, "linear"),
        "polynomial": pairwise_kernels(X, Z, "poly", degree=3, coef0=0.5, gamma=1),
        "gaussian": pairwise_kernels(X, Z, "rbf", gamma=1 / (2 * 1.5**2)),
        "laplace": np.exp(-cdist(X, Z) / 1.5),
    }
    for kind, expected in oracles.items():
        np.testing.assert_allclose(kernels.gram_matrix(X, Z, kind, 3, 0.5, 1.5), expected)
        assert kernels.is_psd(kernels.gram_matrix(X, X, kind, 3, 0.5, 1.5), 1e-9)


def test_semidefinite_means_that_no_principal_minor_is_negative():
    subsets = [s for size in (1, 2, 3) for s in itertools.combinations(range(3), size)]
    for a, b, c, d, e, f in itertools.product([-1, 0, 1], repeat=6):
        K = np.array([[a, d, e], [d, b, f], [e, f, c]])
        expected = all(round(np.linalg.det(K[np.ix_(s, s)])) >= 0 for s in subsets)
        assert kernels.is_psd(K, 1e-9) == expected
    assert not kernels.is_psd(np.diag([0, -1]), 1e-9)
    assert kernels.is_psd(np.outer([1, 2], [1, 2]), 1e-9)


def test_features_reproduce_scikit_learns_polynomial_kernel(rng):
    X = rng.normal(size=(6, 3))
    for degree, c in itertools.product(range(1, 6), (0, 2.5)):
        features = kernels.polynomial_features(X, degree, c)
        expected = pairwise_kernels(X, metric="poly", degree=degree, coef0=c, gamma=1)
        np.testing.assert_allclose(features @ features.T, expected, atol=1e-9)


def test_scores_agree_with_a_trained_svc(rng):
    X, X_new, y = rng.normal(size=(30, 2)), rng.normal(size=(5, 2)), np.resize([-1, 1], 30)
    model = SVC(gamma=0.5).fit(X, y)
    alpha = np.zeros(30)
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    scores = kernels.kernel_decision_function(
        X_new, X, y, alpha, model.intercept_[0], lambda A, B: kernels.gram_matrix(A, B, "gaussian")
    )
    np.testing.assert_allclose(scores, model.decision_function(X_new), atol=1e-9)
