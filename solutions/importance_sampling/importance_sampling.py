"""Importance sampling. No function may change its array arguments."""

import numpy as np
from numpy.typing import NDArray


def importance_estimate(values: np.ndarray, log_p: np.ndarray, log_q: np.ndarray) -> float:
    """The mean of w_i f(x_i) over n draws x_i from q, where w_i = p(x_i) / q(x_i).

    values: f at each draw; finite floats or integers of shape (n,), with n >= 1.
    log_p, log_q: the logarithms of the normalised densities at each draw, each of shape (n,). They
        may be as large as 1e4 in size, but log_p - log_q is at most 500. log_q is finite. log_p is
        -inf where p is 0: such a draw has weight 0, and still counts towards n.

    Example: values [2, 4, 9] with the weights [1, 1, 2] give 24 / 3 = 8.
    """
    # BEGIN SOLUTION: form the weights from the logarithms, and average the weighted values.
    weights = np.exp(log_p - log_q)
    return weights @ values / len(values)
    # END SOLUTION


def self_normalised_estimate(values: np.ndarray, log_p: np.ndarray, log_q: np.ndarray) -> float:
    """The sum of w_i f(x_i) divided by the sum of the w_i, where w_i = p(x_i) / q(x_i).

    The arguments are as for importance_estimate, except that each density may lack a constant
    factor, so that log_p - log_q may be anywhere in [-2e4, 2e4], or -inf. The result must be
    accurate over that whole range.
    Raises ValueError if every entry of log_p is -inf, since there is no weight to share out.

    Example: values [2, 4, 9] with the weights [1, 1, 2], or [10, 10, 20], give 24 / 4 = 6.
    """
    # BEGIN SOLUTION: shift the log-weights so that nothing overflows, then take a weighted mean.
    log_weights = log_p - log_q
    largest = log_weights.max()
    if largest == -np.inf:
        raise ValueError("every draw has weight zero")
    weights = np.exp(log_weights - largest)
    return weights @ values / weights.sum()
    # END SOLUTION


def effective_sample_size(weights: np.ndarray) -> float:
    """(sum of the weights) ** 2 / (sum of the squared weights), or 0 if every weight is 0.

    weights: shape (n,), with n >= 1; floats or integers. They are not logarithms, and need not sum
        to 1. Each is 0 or lies in [1e-200, 1e200], so its square may not fit in a float. The result
        must be accurate over that whole range.

    Example: [1, 1, 2] gives 8/3.
    """
    # BEGIN SOLUTION: a common factor cancels, so rescale the weights before you square them.
    if not weights.any():
        return 0.0
    scaled = weights / weights.max()
    return scaled.sum() ** 2 / (scaled**2).sum()
    # END SOLUTION


def importance_resample(weights: np.ndarray, m: int, rng: np.random.Generator) -> NDArray[np.int_]:
    """m random indices into `weights`, among which i occurs m * w_i / sum(w) times on average.

    weights: as for effective_sample_size, but at least one is positive. An index whose weight is 0
        never occurs.
    m: at least 1. It may be smaller or larger than the number of weights.
    rng: the only source of randomness.
    Returns integers of shape (m,), in any order. Use any scheme whose counts vary no more than
    those of m independent draws: independent, stratified, systematic and residual all qualify.

    Example: weights [1, 1, 2] and m = 4 may give [0, 1, 2, 2] or [2, 0, 2, 2].
    """
    # BEGIN SOLUTION: lay the normalised weights end to end, and see where m positions fall.
    totals = np.cumsum(weights)
    ends = totals / totals[-1]
    return np.searchsorted(ends, rng.random(m), side="right")
    # END SOLUTION
