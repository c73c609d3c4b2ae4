"""Least squares. Arrays may hold floats or integers. No function may change its arguments."""

import numpy as np


def fit_ols(X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    """The intercept and the coefficients that minimise ||y - intercept - X @ beta||^2.

    X: shape (n, p), one sample per row, with n >= 1 and p >= 1. Add the intercept yourself.
    y: shape (n,).
    Returns (intercept, beta), with beta of shape (p,).

    Columns may be constant or linearly dependent, and p may exceed n. There are then many
    minimisers, and any of them is right.

    Example: X = [[0], [1], [2]] and y = [0, 1, 1] give (1/6, [1/2]).
    """
    # TODO: add a column of ones, and solve in a way that needs no inverse.
    raise NotImplementedError


def rss_and_gradient(X: np.ndarray, y: np.ndarray, beta: np.ndarray) -> tuple[float, np.ndarray]:
    """The residual sum of squares ||y - X @ beta||^2, and its gradient with respect to beta.

    X: shape (n, p), with n >= 1 and p >= 1, of any rank. No intercept is added.
    y: shape (n,).
    beta: shape (p,); any coefficients, not only the best.
    Returns (rss, gradient), the gradient of shape (p,).

    Example: X = [[1], [2]], y = [3, 3] and beta = [1] give (5, [-8]).
    """
    # TODO: both come from the residual.
    raise NotImplementedError


def coefficient_covariance(X: np.ndarray, noise_variance: float) -> np.ndarray:
    """The covariance matrix of the least-squares coefficients for the design X.

    X: shape (n, p), with n >= 1 and p >= 1. No intercept is added.
    noise_variance: the variance of each error, at least 0. The errors are uncorrelated.
    Returns shape (p, p).

    Raises ValueError if the columns of X are linearly dependent, up to rounding. They are either
    that or clearly independent, and multiplying X by 1e-4 or 1e4 does not change which.

    Example: X = [[1, 0], [1, 1], [1, 2]] and noise_variance = 6 give [[5, -3], [-3, 3]].
    """
    # TODO: test the rank before you invert.
    raise NotImplementedError


def linear_estimator_variance(C: np.ndarray, noise_cov: np.ndarray) -> np.ndarray:
    """The variance of each entry of C @ y, where y has the covariance matrix noise_cov.

    C: shape (k, n), with k >= 1 and n >= 1. The estimator need not be unbiased.
    noise_cov: shape (n, n), symmetric and positive semidefinite, so perhaps singular. The errors
        may be correlated, and their variances may differ.
    Returns shape (k,).

    Example: C = [[-1/2, 0, 1/2], [-1, 1, 0]] and noise_cov = diag(1, 1, 16) give [17/4, 2].
    """
    # TODO: carry the covariance through C, and keep the variances.
    raise NotImplementedError
