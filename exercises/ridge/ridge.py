"""Ridge regression. Arrays may hold floats or integers. No function may change its arguments."""

import numpy as np


def fit_ridge(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[float, np.ndarray]:
    """The minimiser of ||y - intercept - X @ beta||^2 + lam * ||beta||^2.

    X: shape (n, p), one sample per row, with n >= 1 and p >= 1. It need not be centred. Columns
        may be constant or linearly dependent, and p may exceed n. Do not rescale them.
    y: shape (n,). It need not be centred.
    lam: at least 0. It is 0 only if the centred columns of X are linearly independent.
    Returns (intercept, beta), with beta of shape (p,).

    Example: X = [[1], [3]], y = [4, 6] and lam = 2 give (4, [1/2]).
    """
    # TODO: centre, solve for beta, then recover the intercept.
    raise NotImplementedError


def ridge_path_svd(
    X: np.ndarray, y: np.ndarray, lams: np.ndarray, rcond: float = 1e-10
) -> tuple[np.ndarray, np.ndarray]:
    """The ridge solution for each penalty in lams, from the SVD of the centred X.

    X, y: as for fit_ridge.
    lams: shape (m,), with m >= 1; each at least 0, in any order, perhaps with repeats. Here 0 is
        allowed at any rank, and gives the least-squares beta of smallest norm.
    rcond: in (0, 1). A singular value that is at most rcond times the largest counts as zero, and
        its direction is left out for every penalty. If all are zero, so is beta.
    Returns (intercepts, betas), of shapes (m,) and (m, p). Row i belongs to lams[i].

    Example: X = [[1], [3]], y = [4, 6] and lams = [2, 0] give ([4, 3], [[1/2], [1]]).
    """
    # TODO: decompose once, drop the empty directions, and shrink the others.
    raise NotImplementedError


def penalty_for_budget(X: np.ndarray, y: np.ndarray, t: float) -> float:
    """The penalty whose ridge solution is the best fit with sum(beta ** 2) <= t.

    X, y: as for fit_ridge, of any rank. The intercept is not part of the budget.
    t: greater than 0.
    Returns exactly 0 if the least-squares beta of smallest norm (as ridge_path_svd gives it by
    default) is within the budget. Otherwise returns a lam > 0 whose solution has sum(beta ** 2)
    within 0.01% of t, on either side. That lam may be anywhere from 1e-7 to 1e10.

    Example: X = [[1], [3]] and y = [4, 6] give 2 for t = 1/4, and 0 for t = 5.
    """

    # TODO: see whether the budget binds, then bracket the penalty and bisect.
    raise NotImplementedError
