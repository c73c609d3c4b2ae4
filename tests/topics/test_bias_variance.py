import itertools

import numpy as np
from numpy.testing import assert_allclose

from solutions.bias_variance import bias_variance

INPUTS, X0 = np.array([[-1.0], [0], [0.5], [2]]), np.array([[0.25], [3]])
F_TRAIN, TRUTH = INPUTS[:, 0] ** 2, X0[:, 0] ** 2
# Equally likely values of a lopsided noise, with mean 0 and variance 2.
NOISE = [-1, -1, 2]
# The weights of a least-squares line.
S = np.vander(X0[:, 0], 2) @ np.linalg.pinv(np.vander(INPUTS[:, 0], 2))


def fit_line(X, y):
    line = np.polyfit(X[:, 0], y, 1)
    return lambda points: np.polyval(line, points[:, 0])


def test_two_predictions():
    assert_allclose(
        bias_variance.decompose(np.array([[1], [3]]), np.array([1]), 0.5), [[1], [1], [2.5]]
    )


def test_every_training_set_and_test_label():
    noises = itertools.product(NOISE, repeat=len(INPUTS))
    preds = np.array([fit_line(INPUTS, F_TRAIN + noise)(X0) for noise in noises])
    parts = bias_variance.decompose(preds, TRUTH, 2)
    assert_allclose(parts[0], (fit_line(INPUTS, F_TRAIN)(X0) - TRUTH) ** 2)
    assert_allclose(parts[2], np.mean([(TRUTH + e - preds) ** 2 for e in NOISE], axis=(0, 1)))
    assert_allclose(bias_variance.linear_smoother_error(S, F_TRAIN, TRUTH, 2), parts)


def test_simulation_approaches_the_closed_form():
    def sampler(rng):
        return INPUTS, F_TRAIN + rng.choice(NOISE, size=len(INPUTS))

    preds = bias_variance.simulate_predictions(
        fit_line, sampler, X0, 3000, np.random.default_rng(0)
    )
    exact = bias_variance.linear_smoother_error(S, F_TRAIN, TRUTH, 2)
    assert_allclose(bias_variance.decompose(preds, TRUTH, 2), exact, rtol=0.1)


def test_the_lessons_smoothers():
    weights, f_train = np.array([[0, 1, 0], [1 / 3] * 3]), np.array([1, 0, 1])
    for noise_var, epe in [(1 / 3, [2 / 3, 8 / 9]), (3, [6, 40 / 9])]:
        parts = bias_variance.linear_smoother_error(weights, f_train, np.zeros(2), noise_var)
        assert_allclose(parts[2], epe)
