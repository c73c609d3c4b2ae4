"""Empirical risk minimisation with 0-1 loss. No function may change its array arguments.

Labels and predictions are -1 or +1. Any array may hold integers or floats.
"""

import math

import numpy as np


def erm_finite(predictions: np.ndarray, y: np.ndarray) -> tuple[int, float]:
    """A function with the least training error, and that error as a share of the sample.

    predictions: shape (m, n), one row per function and one column per sample point, with m, n >= 1.
    y: the labels, shape (n,).
    Returns (row index, counting from 0; training error). If rows tie, any of them will do.

    Example: predictions [[1, 1, 1], [1, -1, -1]] and y = [-1, -1, -1] give (1, 1/3).
    """
    # BEGIN SOLUTION: find each row's share of errors, and take the least.
    errors = (predictions != y).mean(axis=1)
    best = int(errors.argmin())
    return best, errors[best]
    # END SOLUTION


def risk_decomposition(
    predictions: np.ndarray, px: np.ndarray, eta: np.ndarray, chosen: int
) -> tuple[float, float, float]:
    """(estimation error, approximation error, Bayes risk), which sum to the chosen row's risk.

    predictions: shape (m, s), one row per function and one column per value that x can take, with
        m, s >= 1.
    px: shape (s,), the probability of each value. They sum to 1, and some may be 0.
    eta: shape (s,), the probability that the label is +1 at each value, in [0, 1].
    chosen: the index of the row that the learner picked.

    Example: predictions [[1, 1], [-1, -1]], px = [0.5, 0.5], eta = [1, 0.2] and chosen = 1 give
    (0.2, 0.3, 0.1).
    """
    # BEGIN SOLUTION: find the true risk of every row, and of the Bayes classifier.
    risks = _true_risks(predictions, px, eta)
    best = risks.min()
    bayes = px @ np.minimum(eta, 1 - eta)
    return risks[chosen] - best, best - bayes, bayes
    # END SOLUTION


def finite_class_bound(m: int, n: int, delta: float) -> float:
    """The uniform deviation sqrt(ln(2 m / delta) / (2 n)). It is not clipped, so it may exceed 1.

    m: the number of functions, from 1 to 10**100.
    n: the sample size, at least 1.
    delta: the chance that the bound fails, in (0, 1).

    Example: finite_class_bound(100, 415, 0.05) is 0.09996.
    """
    # BEGIN SOLUTION: Hoeffding's inequality, with a union over the m functions.
    return math.sqrt(math.log(2 * m / delta) / (2 * n))
    # END SOLUTION


def finite_sample_size(m: int, eps: float, delta: float) -> int:
    """The least n >= 1 for which finite_class_bound(m, n, delta) <= eps.

    m, delta: as for finite_class_bound.
    eps: positive, and possibly more than 1.
    The answer is at most 10**10, which is too many to try one by one. A bound within rounding of
    eps may go either way.

    Example: finite_sample_size(100, 0.1, 0.05) is 415.
    """
    # BEGIN SOLUTION: solve the bound for n, and round to the safe side.
    return math.ceil(math.log(2 * m / delta) / (2 * eps**2))
    # END SOLUTION


def uniform_deviation_probability(
    predictions: np.ndarray,
    px: np.ndarray,
    eta: np.ndarray,
    n: int,
    eps: float,
    trials: int,
    rng: np.random.Generator,
) -> float:
    """The share of `trials` random samples on which some row has |risk - training error| > eps.

    predictions, px, eta: the class and the distribution, as for risk_decomposition.
    n: the size of each sample, at least 1. Its points (x, y) are independent draws from the
        distribution. Within a trial, every row is scored on the same sample.
    eps: positive. A gap of exactly eps may go either way.
    trials: at least 1. Use exactly this many independent samples.
    rng: the only source of randomness. Draw from it in any way you like.

    Example: predictions [[1]], px = [1], eta = [0.5], n = 2 and eps = 0.3 give about 1/2, the
    chance that the two labels agree.
    """
    # BEGIN SOLUTION: draw each sample, and find the largest gap of any row on it.
    risks = _true_risks(predictions, px, eta)
    x = rng.choice(len(px), size=(trials, n), p=px)
    y = np.where(rng.random(x.shape) < eta[x], 1, -1)
    errors = (predictions[:, x] != y).mean(axis=2)
    gaps = np.abs(risks[:, None] - errors)
    return (gaps.max(axis=0) > eps).mean()
    # END SOLUTION


# BEGIN SOLUTION
def _true_risks(predictions, px, eta):
    return np.where(predictions == 1, 1 - eta, eta) @ px


# END SOLUTION
