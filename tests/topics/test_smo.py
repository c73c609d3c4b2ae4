import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from solutions.smo import smo


def dual(K, y, alpha):
    return alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2


def test_a_step_is_the_maximum_along_the_feasible_segment(rng):
    for _ in range(30):
        X, y, alpha = rng.normal(size=(5, 2)), rng.choice([-1, 1], 5), rng.uniform(0, 1, 5)
        K, direction = X @ X.T, np.array([-y[0] * y[1], 1, 0, 0, 0])
        moves = np.linspace(-1, 1, 20001)
        points = alpha + moves[:, None] * direction
        feasible = moves[((points >= 0) & (points <= 1)).all(axis=1)]
        ends = feasible[0], feasible[-1]
        bounds = smo.box_bounds(alpha[0], alpha[1], y[0], y[1], 1.0)
        np.testing.assert_allclose(bounds, alpha[1] + np.array(ends), atol=2e-4)
        best = minimize_scalar(
            lambda t, K, y, start, step: -dual(K, y, start + t * step),
            bounds=ends,
            args=(K, y, alpha, direction),
        )
        new, _ = smo.smo_step(K, y, alpha, rng.normal(), 0, 1, 1.0)
        np.testing.assert_allclose(new, alpha + best.x * direction, atol=3e-4)


def test_training_agrees_with_libsvm(rng):
    X = rng.normal(size=(30, 2))
    y = np.where(X[:, 0] + rng.normal(size=30) > 0, 1, -1)
    K = rbf_kernel(X)
    model = SVC(C=2.0, kernel="precomputed", tol=1e-9).fit(K, y)
    theirs = np.zeros(30)
    theirs[model.support_] = np.abs(model.dual_coef_[0])
    alpha, b = smo.smo_train(K, y, 2.0, tol=1e-6)
    np.testing.assert_allclose(K @ (alpha * y) + b, model.decision_function(K), atol=1e-4)
    assert smo.max_kkt_violation(K, y, theirs, model.intercept_[0], 2.0) < 1e-5
    shifted = smo.max_kkt_violation(K, y, theirs, model.intercept_[0] + 0.25, 2.0)
    np.testing.assert_allclose(shifted, 0.25, atol=1e-5)
