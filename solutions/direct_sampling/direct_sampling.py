"""Monte Carlo and direct sampling. No function may change its array arguments."""

from collections.abc import Callable

import numpy as np


def monte_carlo_mean(
    f: Callable[[np.ndarray], np.ndarray], samples: np.ndarray
) -> tuple[float, float]:
    """The mean of f over the samples, and the standard error of that mean.

    f: takes the whole array of samples, and returns one value for each, in shape (n,). The values
        may be floats, integers or truth values, and their mean may be 1e8 times their spread.
    samples: shape (n,), or (n, d) with one sample per row; n >= 1.
    Returns (mean, sqrt(variance / n)). The variance divides by n, so one sample has error 0.

    Example: f(x) = x and samples [0.2, 0.5, 0.8, 0.9] give (0.6, 0.1369).
    """
    # BEGIN SOLUTION: evaluate f, then find the mean and the spread of its values.
    values = f(samples)
    return values.mean(), values.std() / np.sqrt(len(values))
    # END SOLUTION


def inverse_transform(
    knots: np.ndarray, cdf: np.ndarray, n: int, rng: np.random.Generator
) -> np.ndarray:
    """n independent draws whose CDF joins the points (knots[i], cdf[i]) by straight lines.

    knots: shape (m,), with m >= 2; floats or integers that never decrease. A knot that is listed
        twice is a jump of the CDF: that one point has the whole jump as its probability.
    cdf: shape (m,). It never decreases, and runs from exactly 0 to exactly 1. No draw falls inside
        a stretch where it is flat.
    n: at least 0.
    rng: the only source of randomness. Draw from it in any way you like.
    Returns floats of shape (n,), not sorted.

    Example: knots [0, 1, 3] and cdf [0, 0.5, 1] spread half of the draws evenly over (0, 1), and
    half over (1, 3).
    """
    # BEGIN SOLUTION: draw uniform heights, and find where the CDF reaches each.
    u = rng.random(n)
    right = np.searchsorted(cdf, u, side="right")
    left = right - 1
    share = (u - cdf[left]) / (cdf[right] - cdf[left])
    return knots[left] + share * (knots[right] - knots[left])
    # END SOLUTION


def envelope_constant(p: np.ndarray, q: np.ndarray) -> float:
    """The smallest k >= 0 with k * q[i] >= p[i] for every i, or infinity if there is none.

    p, q: the target's and the proposal's densities at the same m >= 1 points, each of shape (m,);
        floats or integers, at least 0. Either may hold zeros, or tiny numbers such as 1e-100 that
        are not zero. Use them as they are: do not normalise them, and add no margin.

    Example: p = [0, 1, 2] and q = [0, 1, 0.5] give 4. With q = [1, 1, 0] the result is infinity.
    """
    # BEGIN SOLUTION: only points where p is positive ask anything of k.
    needed = p > 0
    if (q[needed] == 0).any():
        return np.inf
    return np.max(p[needed] / q[needed], initial=0)
    # END SOLUTION


def rejection_sample(
    p: Callable[[np.ndarray], np.ndarray],
    q: Callable[[np.ndarray], np.ndarray],
    propose: Callable[[int, np.random.Generator], np.ndarray],
    k: float,
    n: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, int]:
    """n independent draws from p, by accepting each proposal x with probability p(x) / (k q(x)).

    p, q: the target's and the proposal's densities on the real line. Each takes an array of points
        and returns an array of the same shape. p need not integrate to 1, and may be 0 in places.
    propose: propose(m, rng) returns m draws from q, in shape (m,), for any m up to a million.
    k: positive, with k q(x) >= p(x) everywhere.
    n: at least 0.
    rng: the only source of randomness. Work one proposal at a time or in batches, as you like.
    Returns (samples, trials): the first n accepted proposals, in shape (n,), and the number of
    proposals up to and including the last of them. Spare proposals in a batch do not count.

    Example: for p(x) = 2x on [0, 1], a uniform q and k = 2, trials is about 2n. If p = k q, it is
    exactly n.
    """
    # BEGIN SOLUTION: propose, test and count until n proposals have been accepted.
    samples, trials = np.empty(0), 0
    while len(samples) < n:
        missing = n - len(samples)  # a batch of this size has no spare proposals
        x = propose(missing, rng)
        accepted = rng.random(missing) < p(x) / (k * q(x))
        samples = np.concatenate([samples, x[accepted]])
        trials += missing
    return samples, trials
    # END SOLUTION
