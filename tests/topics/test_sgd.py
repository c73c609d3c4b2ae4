import itertools

import numpy as np
import pytest
from sklearn.linear_model import SGDRegressor

from solutions.sgd import sgd


@pytest.mark.parametrize("replace", [True, False])
@pytest.mark.parametrize("size", [1, 2, 3, 5])
def test_variance_is_that_of_all_batches(size, replace):
    gradients = np.random.default_rng(0).normal(size=(5, 3))
    batches = (
        itertools.product(range(5), repeat=size)
        if replace
        else itertools.combinations(range(5), size)
    )
    means = gradients[np.array(list(batches))].mean(axis=1)
    np.testing.assert_allclose(means.mean(axis=0), gradients.mean(axis=0))
    covariance = sgd.minibatch_gradient_variance(gradients, size, replace)
    np.testing.assert_allclose(
        covariance, np.cov(means, rowvar=False, bias=True) if len(means) > 1 else 0, atol=1e-12
    )


def test_lesson_variances():
    gradients = np.arange(4)[:, None]
    assert sgd.minibatch_gradient_variance(gradients, 2, False).item() == pytest.approx(5 / 12)
    assert sgd.minibatch_gradient_variance(gradients, 2, True).item() == pytest.approx(5 / 8)


def test_minibatches_reach_every_order_and_nothing_else():
    rng = np.random.default_rng(0)
    epochs = [sgd.minibatches(4, 3, rng) for _ in range(500)]
    assert {tuple(map(len, epoch)) for epoch in epochs} == {(3, 1)}
    assert {tuple(np.concatenate(e)) for e in epochs} == set(itertools.permutations(range(4)))


def test_one_batch_reproduces_gradient_descent():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(9, 3)), rng.normal(size=9)

    def grad(w, batch):
        return (X[batch] @ w - y[batch])[:, None] * X[batch]

    path = sgd.sgd(grad, np.zeros(3), 9, 9, 15, lambda t: 0.2, rng)
    best, contraction = np.linalg.lstsq(X, y, rcond=None)[0], np.eye(3) - 0.2 * X.T @ X / 9
    exact = [best - np.linalg.matrix_power(contraction, t) @ best for t in range(16)]
    np.testing.assert_allclose(path, exact, atol=1e-12)


def test_online_least_squares_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 3)), rng.normal(size=30)
    model = SGDRegressor(penalty=None, fit_intercept=False, shuffle=False, eta0=0.1, power_t=0.5)
    last_prediction = model.partial_fit(X[:-1], y[:-1]).predict(X[-1:])[0]
    w, predictions = sgd.online_least_squares(X, y, np.zeros(3), lambda t: 0.1 / np.sqrt(t + 1))
    np.testing.assert_allclose(w, model.partial_fit(X[-1:], y[-1:]).coef_)
    assert predictions[-1] == pytest.approx(last_prediction)
