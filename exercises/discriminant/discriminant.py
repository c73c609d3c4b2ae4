"""Linear and quadratic discriminant analysis. No function may change its arguments."""

import numpy as np


def fit_indicator_regression(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Least-squares coefficients for each class's 0/1 indicator, with an intercept.

    X: shape (n, p), with p >= 1; floats or integers. Its columns and a column of ones are
        linearly independent, so the answer is unique.
    y: integer labels of shape (n,), in any order. Each of 0..K-1 occurs, and K >= 1.
    Returns B of shape (p + 1, K). Column k fits class k, and row 0 holds the intercepts, so the
    fitted values are B[0] + X @ B[1:].

    Example: X = [[0], [2]] and y = [0, 1] give [[1, 0], [-1/2, 1/2]].
    """
    # TODO: build the indicator matrix, add a column of ones to X, and solve.
    raise NotImplementedError


def fit_qda(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each class's share of the samples, its mean, and its covariance, which divides by n_k.

    X: shape (n, p), with p >= 1; floats or integers.
    y: integer labels of shape (n,), in any order. Each of 0..K-1 occurs, and K >= 1.
    Returns (priors, means, covariances), of shapes (K,), (K, p) and (K, p, p). A covariance may be
    singular, and nothing is added to it: that of a class with one sample is all zeros.

    Example: X = [[0], [4], [7]] and y = [0, 0, 1] give ([2/3, 1/3], [[2], [7]], [[[4]], [[0]]]).
    """
    # TODO: split the rows by class, and centre each group on its own mean.
    raise NotImplementedError


def fit_lda(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The classes' shares and means, and their pooled within-class covariance, which divides by n.

    X, y: as for fit_qda.
    Returns (priors, means, covariance), of shapes (K,), (K, p) and (p, p). The covariance may be
    singular, and nothing is added to it.

    Example: X = [[0], [4], [7]] and y = [0, 0, 1] give ([2/3, 1/3], [[2], [7]], [[8/3]]).
    """
    # TODO: measure each sample from the mean of its own class.
    raise NotImplementedError


def discriminant_scores(
    X: np.ndarray, priors: np.ndarray, means: np.ndarray, covariances: np.ndarray
) -> np.ndarray:
    """The score -ln|S_k| / 2 - (x - mu_k)^T S_k^-1 (x - mu_k) / 2 + ln(pi_k) of each row and class.

    X: shape (m, p), with m >= 1 and p >= 1.
    priors: shape (K,), with K >= 1; positive, and summing to 1.
    means: shape (K, p).
    covariances: shape (K, p, p), one for each class, or (p, p), shared by all. Each is symmetric
        and positive definite. X, means and covariances may hold integers.
    Returns shape (m, K). You may add any one number to all the scores in a row: only their
    differences are judged. Scores must be finite and accurate even where a density or a
    determinant is too small or too large for a float.

    Example: X = [[1]], priors [3/4, 1/4], means [[0], [2]] and the shared covariance [[1]] give
    [[ln(3/4) - 1/2, ln(1/4) - 1/2]].
    """
    # TODO: for each class, combine the log-determinant, the distances and the log-prior.
    raise NotImplementedError
