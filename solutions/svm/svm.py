"""Support vector machines.

Throughout, X has shape (n, p), with one sample in each row and n >= 1, and y has shape (n,), with
entries -1 and +1. Any array may hold floats or integers. No function may change its arguments.

The examples use X = [[1], [3]] and y = [-1, 1].
"""

import numpy as np


def primal_objective(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, C: float) -> float:
    """||w||^2 / 2, plus C times the sum over the samples of max(0, 1 - y_i (w @ x_i + b)).

    w: shape (p,). The intercept b is not penalised.
    C: positive and finite.

    Example: w = [1/2], b = -1 and C = 1/4 give 3/8.
    """
    # BEGIN SOLUTION: find each sample's functional margin, and charge for what it lacks of 1.
    margins = y * (X @ w + b)
    return w @ w / 2 + C * np.maximum(0, 1 - margins).sum()
    # END SOLUTION


def hinge_subgradient(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, C: float
) -> tuple[np.ndarray, float]:
    """A subgradient of the whole primal_objective at (w, b), its ||w||^2 / 2 included.

    The arguments are as for primal_objective.
    Returns (the part for w, of shape (p,); the part for b). Where a functional margin is exactly 1
    there are many subgradients, and any is accepted, but the two parts must belong to the same one.

    Example: w = [1/2], b = -1 and C = 1 give ([-3/2], 0).
    """
    # BEGIN SOLUTION: only samples whose functional margin is below 1 pull on w and b.
    short = y * (X @ w + b) < 1
    pulls = C * short * y
    return w - pulls @ X, -pulls.sum()
    # END SOLUTION


def dual_objective(alpha: np.ndarray, K: np.ndarray, y: np.ndarray, C: float, tol: float) -> float:
    """sum_i alpha_i - sum_ij alpha_i alpha_j y_i y_j K_ij / 2, or -inf if alpha is not feasible.

    alpha: shape (n,).
    K: the samples' inner products, shape (n, n); symmetric and positive semidefinite.
    C: positive, or inf for the hard margin.
    tol: at least 0. Return -inf if any single one of alpha_i >= 0, alpha_i <= C and
        sum_i alpha_i y_i = 0 is broken by more than tol. Otherwise use alpha as it is.

    Example: K = [[1, 3], [3, 9]], C = 10 and tol = 0 give 1/2 for alpha = [1/2, 1/2], and -inf for
    alpha = [3, 1].
    """
    # BEGIN SOLUTION: test the box and the equality, then evaluate the quadratic.
    signed = alpha * y
    if max(-alpha.min(), alpha.max() - C, abs(signed.sum())) > tol:
        return -np.inf
    return alpha.sum() - signed @ K @ signed / 2
    # END SOLUTION


def recover_primal(
    alpha: np.ndarray, X: np.ndarray, y: np.ndarray, C: float
) -> tuple[np.ndarray, float]:
    """The weights and an intercept that solve the primal problem, from a solution of its dual.

    alpha: shape (n,), optimal for K = X @ X.T up to rounding. An entry closer than 1e-8 to 0 or
        to C counts as being on that bound. Every other entry is at least 1e-5 from both.
    y: holds both labels.
    C: at least 1e-3, or inf for the hard margin.
    Returns (w, b), with w of shape (p,). If every multiplier is on a bound, a whole interval of
    intercepts may be optimal, and any of them is accepted. Both must be right to within 1e-6.

    Example: alpha = [1/2, 1/2] and C = 10 give ([1], -2). With alpha = [1/4, 1/4] and C = 1/4,
    w = [1/2], and b is anything from -3/2 to -1/2.
    """
    # BEGIN SOLUTION: get w from stationarity, and b from complementary slackness.
    w = (alpha * y) @ X
    offsets = y - X @ w
    above_zero, below_c = alpha > 1e-8, alpha < C - 1e-8
    positive = y == 1
    floor = offsets[np.where(positive, below_c, above_zero)].max()
    ceiling = offsets[np.where(positive, above_zero, below_c)].min()
    return w, (floor + ceiling) / 2
    # END SOLUTION
