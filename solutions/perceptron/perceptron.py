"""The perceptron and its mistake bound. No function may change its arguments."""

import numpy as np
from numpy.typing import NDArray


def train_perceptron(
    X: np.ndarray, y: np.ndarray, max_epochs: int
) -> tuple[np.ndarray, NDArray[np.int_]]:
    """Run the perceptron from w = 0, with no intercept, through the rows in their given order.

    The prediction is +1 when w @ x >= 0, with no tolerance, and -1 otherwise. After each wrong
    prediction, add y * x to w at once, and move on to the next row.

    X: shape (n, p), with n >= 1 and p >= 1; floats or integers. It need not be separable.
    y: labels +1 and -1, of shape (n,).
    max_epochs: the most passes through the rows, at least 0. It may be huge, so stop after a pass
        that has no mistake.
    Returns (w, counts): the last weights, of shape (p,), and the number of mistakes made on each
    row over all passes, as integers of shape (n,).

    Example: X = [[1, 0], [0, 2]], y = [1, -1] and max_epochs = 5 give ([0, -2], [0, 1]).
    """
    # BEGIN SOLUTION: compare each prediction with its label, and update only when they differ.
    n, p = X.shape
    w, counts = np.zeros(p), np.zeros(n, dtype=int)
    for _ in range(max_epochs):
        before = counts.sum()
        for i in range(n):
            prediction = 1 if w @ X[i] >= 0 else -1
            if prediction != y[i]:
                w += y[i] * X[i]
                counts[i] += 1
        if counts.sum() == before:
            break
    return w, counts
    # END SOLUTION


def geometric_margin(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """The smallest y_i * (w @ x_i) / ||w||, which is negative if a row is on the wrong side.

    w: shape (p,); floats or integers. Its length is Euclidean, and may be tiny.
    X, y: as for train_perceptron.
    Raises ValueError if w is all zeros, since that has no boundary.

    Example: w = [3, 4], X = [[1, 1], [0, -1]] and y = [1, -1] give 4/5.
    """
    # BEGIN SOLUTION: find each row's signed distance from the boundary, and take the worst.
    if not w.any():
        raise ValueError("w is zero, so it has no boundary")
    return (y * (X @ w)).min() / np.linalg.norm(w)
    # END SOLUTION


def mistake_bound(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """The bound (R / gamma) ** 2 that the separator w proves on the perceptron's mistakes.

    R is the largest Euclidean length of a row of X, and gamma is the geometric margin of w.
    w, X, y: as for geometric_margin.
    Returns the bound, not rounded. If w is all zeros, or its margin is 0 or less, it proves
    nothing: return infinity.

    Example: w = [3, 4], X = [[1, 1], [0, -1]] and y = [1, -1] give 2 / (4/5) ** 2 = 3.125.
    """
    # BEGIN SOLUTION: deal with weights that prove nothing, then compare the radius with the margin.
    if not w.any():
        return np.inf
    margin = geometric_margin(w, X, y)
    radius = np.linalg.norm(X, axis=1).max()
    return (radius / margin) ** 2 if margin > 0 else np.inf
    # END SOLUTION
