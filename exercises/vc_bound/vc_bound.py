"""The VC dimension and the VC bound. No function may change its arguments."""

import itertools
import math

import numpy as np


def count_labelings(predictions: np.ndarray) -> int:
    """How many different labelings the functions give to the points.

    predictions: shape (m, n), one row per function and one column per point, with m >= 1 and
        n >= 1. Entries are -1 or +1, as integers or floats. n may be in the hundreds.

    Example: [[1, -1], [1, 1], [1, -1]] gives 2.
    """
    # TODO: count the distinct rows.
    raise NotImplementedError


def vc_dimension(predictions: np.ndarray) -> int:
    """The size of the largest set of columns on which the rows give every possible labeling.

    predictions: as for count_labelings, but with n <= 10 and m <= 200. The set may be any of the
        columns, adjacent or not. If no single column has both labels, the result is 0.

    Example: [[1, 1, 1], [-1, 1, 1], [-1, -1, 1], [-1, -1, -1]] gives 1.
    """
    # TODO: for each size, look for some set of columns that is shattered.
    raise NotImplementedError


def sauer_bound(n: int, d: int) -> int:
    """The sum of the binomial coefficients C(n, i) for i = 0, 1, ..., d, as an exact integer.

    n: from 0 to 2 * 10**9. d: from 0 to 1000, and possibly more than n.

    Example: sauer_bound(10, 3) is 176, and sauer_bound(3, 5) is 8.
    """
    # TODO: add up the d + 1 terms in integer arithmetic.
    raise NotImplementedError


def vc_bound(n: int, d: int, delta: float) -> float:
    """The deviation sqrt((8 / n) * ln(4 * sauer_bound(2 * n, d) / delta)).

    n: from 1 to 10**9. d: from 0 to 1000. delta: in (0, 1).
    The result must be accurate over that whole range. It is not clipped, so it may exceed 1.

    Example: vc_bound(1000, 3, 0.05) is 0.4507.
    """
    # TODO: take the logarithm of Sauer's bound before any float touches it.
    raise NotImplementedError


def vc_sample_size(eps: float, d: int, delta: float) -> int:
    """The least n >= 1 for which vc_bound(n, d, delta) <= eps.

    eps: positive, and possibly more than 1. d and delta: as for vc_bound, which falls as n grows.
    The answer is at most 10**9, which is too many to try one by one.

    Example: vc_sample_size(0.4508, 3, 0.05) is 1000.
    """
    # TODO: find an n that is large enough, then bisect.
    raise NotImplementedError
