"""Rademacher complexity. No function may change its array arguments."""

import itertools

import numpy as np


def exact_rademacher(values: np.ndarray) -> float:
    """The mean, over all 2^n sign vectors s, of the largest (1/n) sum_i s_i f(x_i) of any row f.

    values: shape (m, n), one row per function and one column per point, with m >= 1 and
        1 <= n <= 12. The entries are any real numbers. There is no absolute value in the maximum.

    Example: [[1, 1], [-1, -1]] gives 1/2.
    """
    # BEGIN SOLUTION: list every sign vector, find the best function for each, and average.
    signs = np.array(list(itertools.product([-1, 1], repeat=values.shape[1])))
    return _mean_best_correlation(values, signs)
    # END SOLUTION


def estimate_rademacher(values: np.ndarray, draws: int, rng: np.random.Generator) -> float:
    """The same mean as exact_rademacher, but over `draws` independent random sign vectors.

    values: as above, but n may be in the hundreds.
    draws: at least 1. Use exactly this many sign vectors, each sign +1 or -1 with equal chance.
    rng: the only source of randomness. Draw from it in any way you like.

    Example: for [[1, 1], [-1, -1]], one draw gives 0 or 1, and many draws give about 1/2.
    """
    # BEGIN SOLUTION: draw the sign vectors from rng, then proceed as above.
    signs = rng.choice([-1, 1], size=(draws, values.shape[1]))
    return _mean_best_correlation(values, signs)
    # END SOLUTION


def linear_class_rademacher(X: np.ndarray, B: float, draws: int, rng: np.random.Generator) -> float:
    """An estimate of the complexity of the functions x -> w . x with Euclidean norm |w| <= B.

    It is the mean, over `draws` independent random sign vectors s, of (B/n) |sum_i s_i x_i|.

    X: shape (n, p), one point per row, with n >= 1 and p >= 1.
    B: at least 0.
    draws, rng: as for estimate_rademacher.

    Example: X = [[3, 0], [0, 4]] and B = 2 give 5, whatever the signs.
    """
    # BEGIN SOLUTION: take the norm of the signed sum for each draw, then average and scale.
    n = len(X)
    signed_sums = rng.choice([-1, 1], size=(draws, n)) @ X
    return B / n * np.linalg.norm(signed_sums, axis=1).mean()
    # END SOLUTION


def rademacher_bound(train_error: float, complexity: float, n: int, delta: float) -> float:
    """The bound on the true error: train_error + complexity + 3 sqrt(ln(2 / delta) / (2 n)).

    complexity: the empirical Rademacher complexity of a class of functions with values -1 and +1.
    n: the sample size, at least 1.
    delta: the chance that the bound fails, in (0, 1).
    The result is not clipped, so it may exceed 1.

    Example: train_error = 0.1, complexity = 0.2, n = 1000 and delta = 0.05 give 0.4288.
    """
    # BEGIN SOLUTION: add the three terms.
    return train_error + complexity + 3 * np.sqrt(np.log(2 / delta) / (2 * n))
    # END SOLUTION


# BEGIN SOLUTION
def _mean_best_correlation(values, signs):
    correlations = signs @ values.T / values.shape[1]
    return correlations.max(axis=1).mean()


# END SOLUTION
