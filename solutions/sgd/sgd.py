"""Stochastic gradient descent. No function may change its array arguments."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray


def minibatches(n: int, batch_size: int, rng: np.random.Generator) -> list[NDArray[np.int_]]:
    """One epoch: the indices 0..n-1 in a uniformly random order, cut into batches.

    n, batch_size: both at least 1. batch_size may exceed n.
    rng: the only source of randomness. Use it in any way you like.
    Returns a list of one-dimensional integer arrays, which together hold each index once. Each has
    batch_size entries, except that the last holds what is left, and is never empty. The order
    within a batch does not matter.

    Example: n = 5 and batch_size = 2 might give [[3, 0], [4, 1], [2]].
    """
    # BEGIN SOLUTION: shuffle once, then cut.
    order = rng.permutation(n)
    return [order[start : start + batch_size] for start in range(0, n, batch_size)]
    # END SOLUTION


def sgd(
    grad: Callable[[np.ndarray, NDArray[np.int_]], np.ndarray],
    w0: np.ndarray,
    n: int,
    batch_size: int,
    epochs: int,
    step: Callable[[int], float],
    rng: np.random.Generator,
) -> np.ndarray:
    """The weights visited by w <- w - step(t) * (the mean gradient of a batch), starting from w0.

    grad: grad(w, batch) takes weights of shape (p,) and an array of indices. It returns those
        examples' own gradients, one in each row: shape (len(batch), p).
    w0: shape (p,), floats or integers.
    n, batch_size, rng: as for minibatches. Each epoch draws fresh batches, one for each update.
    epochs: at least 0.
    step: step(t) is the size of update t, where t = 0, 1, 2, ... runs on across the epochs.
    Returns shape (T + 1, p), where T updates were made: w0, then the weights after each update.

    Example: if the gradients are w - 1 and w - 3, then w0 = [0], n = 2, batch_size = 2, epochs = 2
    and step(t) = 0.5 give [[0], [1], [1.5]].
    """
    # BEGIN SOLUTION: shuffle for each epoch, and step against each batch's mean gradient.
    path = [w0]
    for _ in range(epochs):
        for batch in minibatches(n, batch_size, rng):
            t, w = len(path) - 1, path[-1]
            path.append(w - step(t) * grad(w, batch).mean(axis=0))
    return np.array(path, dtype=float)
    # END SOLUTION


def online_least_squares(
    X: np.ndarray, y: np.ndarray, w0: np.ndarray, step: Callable[[int], float]
) -> tuple[np.ndarray, np.ndarray]:
    """One pass over the examples in their given order, with one gradient step on each.

    Example t = 0, 1, ... has the loss (X[t] @ w - y[t]) ** 2 / 2, and the step size step(t).
    X, y, w0: shapes (n, p), (n,) and (p,), with n >= 0; floats or integers. There is no intercept.
    Returns (final weights, predictions), of shapes (p,) and (n,). Prediction t is X[t] @ w, with
    the weights from just before example t's update.

    Example: X = [[1], [1]], y = [4, 4], w0 = [0] and step(t) = 0.5 give ([3], [0, 2]).
    """
    # BEGIN SOLUTION: predict, then correct the weights, one example at a time.
    w, predictions = w0, []
    for t, x in enumerate(X):
        prediction = x @ w
        w = w - step(t) * (prediction - y[t]) * x
        predictions.append(prediction)
    return np.array(w, dtype=float), np.array(predictions, dtype=float)
    # END SOLUTION


def minibatch_gradient_variance(
    gradients: np.ndarray, batch_size: int, replace: bool
) -> np.ndarray:
    """The exact covariance matrix of the mean of batch_size uniformly drawn rows of `gradients`.

    gradients: shape (n, p), one example's gradient in each row; floats or integers. n is at least
        1, and may be in the thousands.
    batch_size: at least 1. Without replacement it is at most n.
    replace: whether the rows are drawn with replacement.
    Returns shape (p, p), even for p = 1. It is zero if the batch cannot vary, as for n = 1.

    Example: [[0], [1], [2], [3]] and batch_size = 2 give [[5/8]] with replacement, and [[5/12]]
    without.
    """
    # BEGIN SOLUTION: find the covariance of one draw, and scale it.
    n = len(gradients)
    centred = gradients - gradients.mean(axis=0)
    covariance = centred.T @ centred / n / batch_size
    if replace or n == 1:
        return covariance
    return covariance * (n - batch_size) / (n - 1)
    # END SOLUTION
