"""Bias and variance. Arrays may hold floats or integers, and must not be changed."""

from collections.abc import Callable

import numpy as np


def simulate_predictions(
    fit: Callable[[np.ndarray, np.ndarray], Callable[[np.ndarray], np.ndarray]],
    sampler: Callable[[np.random.Generator], tuple[np.ndarray, np.ndarray]],
    x0: np.ndarray,
    trials: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """The predictions at x0 of models fitted to `trials` independent training sets.

    fit: `predict = fit(X, y)` trains a model, and `predict(x0)` is an array of shape (m,).
    sampler: `X, y = sampler(rng)` draws one training set, of shapes (n, p) and (n,). Each trial
        needs a new one, whose n may differ.
    x0: the test points, shape (m, p), with m >= 1 and p >= 1.
    trials: at least 1.
    rng: the only source of randomness. Give `sampler` this generator, or ones drawn from it.
    Returns shape (trials, m). Each row holds the predictions of one trial's model.

    Example: if every model predicts its mean label, and the two training sets drawn have the labels
    [0, 2] and [3, 3], then two trials at three test points give [[1, 1, 1], [3, 3, 3]].
    """
    # TODO: in each trial draw a training set, fit a model, and record its predictions.
    raise NotImplementedError


def decompose(
    preds: np.ndarray, truth: np.ndarray, noise_var: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The squared bias, the variance and the expected prediction error at each test point.

    preds: shape (trials, m), one row per training set, with trials >= 1 and m >= 1.
    truth: shape (m,), the true function at the test points, free of noise.
    noise_var: the variance of a test label's noise, at least 0.
    Returns (squared bias, variance, EPE), each of shape (m,). The variance divides by `trials`.

    Example: preds = [[1], [3]], truth = [1] and noise_var = 0.5 give ([1], [1], [2.5]).
    """
    # TODO: take each test point's mean and variance over the training sets.
    raise NotImplementedError


def linear_smoother_error(
    S: np.ndarray, f_train: np.ndarray, truth: np.ndarray, noise_var: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The exact squared bias, variance and expected prediction error of the predictions S @ y.

    The training inputs are fixed, and y is f_train plus independent noise with mean zero.

    S: shape (m, n), with m >= 1 and n >= 1. Row j holds the weights for test point j. They may be
        negative, and need not sum to 1.
    f_train: shape (n,), the true function at the training inputs.
    truth: shape (m,), the true function at the test points.
    noise_var: the variance of the noise in each training label and each test label, at least 0.
    Returns (squared bias, variance, EPE), each of shape (m,).

    Example: S = [[0.5, 0.5]], f_train = [0, 6], truth = [1] and noise_var = 3 give
    ([4], [1.5], [8.5]).
    """
    # TODO: the mean prediction comes from f_train, and the variance from the weights.
    raise NotImplementedError
