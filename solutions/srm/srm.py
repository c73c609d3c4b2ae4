"""Structural risk minimisation. No function may change its arguments."""

import math

import numpy as np


# GIVEN
def vc_bound(n: int, d: int, delta: float) -> float:
    """The VC bound on the uniform deviation: sqrt((8 / n) ln(4 Sauer(2 n, d) / delta))."""
    labelings = sum(math.comb(2 * int(n), i) for i in range(int(d) + 1))
    return math.sqrt(8 / n * (math.log(labelings) + math.log(4 / delta)))


def erm_k_intervals(x: np.ndarray, y: np.ndarray, k: int) -> tuple[np.ndarray, float]:
    """A union of at most k closed intervals with the least training error, and that error.

    The classifier says +1 where low <= x <= high for some interval, and -1 elsewhere.

    x: shape (n,), floats or integers in any order, with 1 <= n <= 5000 and at most 200 distinct
        values. Equal values may have different labels.
    y: shape (n,), each -1 or +1, as floats or integers.
    k: from 0 to 10. There can be far too many sets of intervals to try them all.
    Returns (intervals, error). intervals has one row (low, high) with low <= high for each
    interval, in any order; an empty array or list means none. Any best union will do, and its ends
    need not be data points. error is the share of the n points that it gets wrong.

    Example: x = [1, 2, 3, 4, 5], y = [1, 1, -1, 1, 1] and k = 1 may give ([[1, 5]], 0.2).
    """
    # BEGIN SOLUTION: find each distinct value's gain, then allow one more interval at a time.
    values, places = np.unique(x, return_inverse=True)
    gains = np.bincount(places, weights=y)
    # best[i] holds the greatest gain on the first i values, and the intervals that earn it.
    nothing: tuple[float, list[tuple[float, float]]] = (0.0, [])
    best = [nothing] * len(values)
    winner = nothing
    for _ in range(k):
        winner, covered, improved = nothing, -math.inf, []
        for value, gain, (gain_before, intervals_before) in zip(values, gains, best, strict=True):
            improved.append(winner)
            if gain_before > covered:
                covered, earlier, low = gain_before, intervals_before, value
            covered += gain
            if covered > winner[0]:
                winner = covered, [*earlier, (low, value)]
        best = improved
    total, intervals = winner
    return np.array(intervals), ((y == 1).sum() - total) / len(y)
    # END SOLUTION


def penalised_risks(
    train_errors: np.ndarray, dimensions: np.ndarray, weights: np.ndarray, n: int, delta: float
) -> np.ndarray:
    """Each class's training error plus vc_bound at its dimension and its share of delta.

    train_errors: shape (K,), with K >= 1; floats or integers in [0, 1].
    dimensions: shape (K,), the VC dimensions, integers from 0 to 200.
    weights: shape (K,), positive. A class's share is delta times its weight, even if the weights
        sum to less than 1. If they sum to more than 1 + 1e-9, raise ValueError. A sum within
        rounding of that limit may go either way.
    n: the sample size, at least 1. delta: the chance that any bound fails, in (0, 1).
    Returns floats of shape (K,). They are not clipped, so they may exceed 1.

    Example: [0.25, 0.05], [2, 4], [0.5, 0.25], n = 1000 and delta = 0.05 give [0.6458, 0.5638].
    """
    # BEGIN SOLUTION: check the weights, then give each class its share of delta.
    if weights.sum() > 1 + 1e-9:
        raise ValueError("the weights sum to more than 1")
    penalties = [vc_bound(n, d, delta * w) for d, w in zip(dimensions, weights, strict=True)]
    return train_errors + np.array(penalties)
    # END SOLUTION


def select_class(
    x: np.ndarray, y: np.ndarray, max_k: int, delta: float
) -> tuple[int, np.ndarray, float]:
    """SRM over the unions of at most k intervals, for k = 1, ..., max_k, with weights 2 ** -k.

    x, y: as for erm_k_intervals.
    max_k: from 1 to 10. delta: in (0, 1).
    Returns (k, intervals, risk): the k with the least penalised risk, a best union of at most k
    intervals in the form that erm_k_intervals gives, and that penalised risk, which is not clipped.
    If classes tie, any of them will do.

    Example: the lesson's 1000 points, max_k = 3 and delta = 0.05 may give
    (2, [[1, 1], [3, 3]], 0.5638).
    """
    # BEGIN SOLUTION: run ERM in each class, add the penalties, and take the least.
    ks = np.arange(1, max_k + 1)
    fits = [erm_k_intervals(x, y, k) for k in ks]
    errors = np.array([error for _, error in fits])
    risks = penalised_risks(errors, 2 * ks, 0.5**ks, len(x), delta)
    chosen = risks.argmin()
    return int(ks[chosen]), fits[chosen][0], risks[chosen]
    # END SOLUTION
