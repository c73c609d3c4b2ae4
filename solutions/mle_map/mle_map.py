"""Maximum likelihood and MAP. Arrays may hold floats or integers, and must not be changed."""

import numpy as np


def gaussian_mle(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The maximum likelihood estimates of a Gaussian's mean and covariance.

    X: shape (n, p), one sample per row, with n >= 1 and p >= 1. The samples may lie close together
        and as far as 1e8 from the origin.
    Returns (mean, cov), of shapes (p,) and (p, p). The covariance divides by n. Return it as it is
    even if it is singular: one sample gives a matrix of zeros.

    Example: [[1], [2], [6]] gives ([3], [[14/3]]).
    """
    # BEGIN SOLUTION: subtract the mean from every row, then average the outer products.
    mean = X.mean(axis=0)
    centred = X - mean
    return mean, centred.T @ centred / len(X)
    # END SOLUTION


def gaussian_log_likelihood(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> float:
    """The sum, over the rows x of X, of the natural logarithm of the density of N(mean, cov) at x.

    X: shape (n, p), with n >= 1 and p >= 1.
    mean: shape (p,).
    cov: shape (p, p), symmetric and positive definite, so it has an inverse. The features may be
        on very different scales.
    The result includes every constant. It must be accurate even where a density, or the determinant
    of cov, is too small or too large for a float.

    Example: X = [[1], [3]], mean = [1] and cov = [[4]] give -ln(8 pi) - 1/2 = -3.7242.
    """
    # BEGIN SOLUTION: add up the three terms of the log-density, without leaving logarithms.
    p = X.shape[1]
    centred = X - mean
    _, log_det = np.linalg.slogdet(cov)
    squared_distances = (centred.T * np.linalg.solve(cov, centred.T)).sum(axis=0)
    log_densities = -(p * np.log(2 * np.pi) + log_det + squared_distances) / 2
    return log_densities.sum()
    # END SOLUTION


def beta_bernoulli_map(k: int, n: int, a: float, b: float) -> float:
    """The MAP estimate of the success probability after k successes in n trials.

    k, n: 0 <= k <= n. There may be no trials at all.
    a, b: the prior is Beta(a, b), with a >= 1 and b >= 1. Also n + a + b > 2, so the posterior has
        a single highest point, which may be 0 or 1.

    Example: k = 3, n = 4 and a = b = 2 give 2/3.
    """
    # BEGIN SOLUTION: find the mode of the posterior.
    return (k + a - 1) / (n + a + b - 2)
    # END SOLUTION


def gaussian_mean_map(
    x: np.ndarray, noise_var: float, prior_mean: float, prior_var: float
) -> float:
    """The MAP estimate of mu, from samples of N(mu, noise_var) and a Gaussian prior on mu.

    x: the samples, shape (n,). With n = 0 the estimate is prior_mean.
    noise_var: the variance of one sample, above 0.
    prior_mean, prior_var: the prior's mean, and its variance, above 0.

    Example: x = [1, 2, 6], noise_var = 4, prior_mean = 1 and prior_var = 2 give 2.2.
    """
    # BEGIN SOLUTION: average the samples and the prior mean, each weighted by 1 / variance.
    total_weight = len(x) / noise_var + 1 / prior_var
    return (x.sum() / noise_var + prior_mean / prior_var) / total_weight
    # END SOLUTION
