"""Nearest neighbours. Arrays may hold floats or integers. No function may change its data."""

import numpy as np
from numpy.typing import NDArray


def knn_classify(X: np.ndarray, y: np.ndarray, X_new: np.ndarray, k: int) -> NDArray[np.int_]:
    """For each row of X_new, the commonest class among the k nearest rows of X.

    X: the training points, shape (n, p), with n >= 1 and p >= 1. Rows may repeat.
    y: their classes, shape (n,), integers from 0 up. Some classes may never occur.
    X_new: the points to classify, shape (m, p), with m >= 1.
    k: 1 <= k <= n. Exactly k rows of X vote, with equal weight.
    Distance is Euclidean, with no rescaling of the features. A row of X at distance 0 counts like
    any other. Break ties between distances, and between votes, in any way.
    Returns integers of shape (m,).

    Example: X = [[0], [1], [3], [7]], y = [0, 0, 1, 1], X_new = [[2.4]] and k = 3 give [0].
    """
    # BEGIN SOLUTION: find each new point's k nearest training points, and count their votes.
    return np.array([np.bincount(votes).argmax() for votes in y[_nearest(X, X_new, k)]])
    # END SOLUTION


def knn_regress(X: np.ndarray, y: np.ndarray, X_new: np.ndarray, k: int) -> np.ndarray:
    """For each row of X_new, the mean label of the k nearest rows of X.

    X, X_new, k, distances and ties: as for knn_classify. Exactly k labels are averaged.
    y: shape (n,), any real numbers.
    Returns shape (m,).

    Example: X = [[0], [1], [3], [7]], y = [1, 5, 0, 4], X_new = [[2.4]] and k = 3 give [2].
    """
    # BEGIN SOLUTION: find the same neighbours, and average their labels.
    return y[_nearest(X, X_new, k)].mean(axis=1)
    # END SOLUTION


def choose_k_by_cv(X: np.ndarray, y: np.ndarray, ks: list[int], folds: np.ndarray) -> int:
    """The k in ks for which knn_regress has the least cross-validated squared error.

    Each sample is predicted from the samples of all the other folds. The error of a k is the sum of
    the n squared errors, so every sample counts equally, whatever the size of its fold.

    X, y: as for knn_regress, with n >= 2.
    ks: one or more candidates, in any order. None exceeds the number of samples outside any fold.
    folds: integers of shape (n,). Sample i is in fold folds[i]. The folds are numbered 0..F-1, with
        F >= 2, and none is empty.
    Returns the k itself, not its place in ks. If several tie, any of them will do.

    Example: X = [[0], [1], [3], [7]], y = [1, 5, 0, 4], ks = [1, 2, 3] and folds = [0, 1, 2, 3]
    give 3.
    """
    # BEGIN SOLUTION: for each k, hold out each fold in turn and add up its squared errors.
    errors = []
    for k in ks:
        predicted = np.empty(len(y))
        for fold in np.unique(folds):
            held = folds == fold
            predicted[held] = knn_regress(X[~held], y[~held], X[held], k)
        errors.append(((predicted - y) ** 2).sum())
    return ks[np.argmin(errors)]
    # END SOLUTION


def median_nearest_distance(n: int, p: int, trials: int, rng: np.random.Generator) -> float:
    """The median, over simulated trials, of the distance from the origin to the nearest point.

    Each trial has n new independent points, uniform in the p-dimensional unit ball about the
    origin. It is enough to draw their distances from the origin.

    n, p: at least 1, and p may be in the hundreds.
    trials: at least 1. Run exactly this many; the formula for the true median is not a simulation.
        The median of an even number of values is the mean of the middle two.
    rng: the only source of randomness. Draw from it in any way you like.

    Example: n = 500 and p = 10 give about 0.518, if there are many trials.
    """
    # BEGIN SOLUTION: draw n distances for each trial, keep the least, and take the median.
    distances = rng.random((trials, n)) ** (1 / p)
    return np.median(distances.min(axis=1))
    # END SOLUTION


# BEGIN SOLUTION
def _nearest(X: np.ndarray, X_new: np.ndarray, k: int) -> NDArray[np.int_]:
    """Row j holds the indices of the k rows of X that are nearest to X_new[j]."""
    squared_distances = ((X_new[:, None] - X) ** 2).sum(axis=2)
    return np.argsort(squared_distances, axis=1)[:, :k]


# END SOLUTION
