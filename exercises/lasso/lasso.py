"""The lasso, which minimises 0.5 * ||y - X @ beta||^2 + lam * sum(|beta_j|).

Throughout, X has shape (n, p) and y has shape (n,), with n >= 1 and p >= 1. Both are centred
already, so there is no intercept. Columns may have any norm, zero included. They may be linearly
dependent, and p may exceed n. Arrays may hold floats or integers. No function may change its
arguments.
"""

import numpy as np


def soft_threshold(z: np.ndarray | float, lam: float) -> np.ndarray:
    """Each entry of z moved towards zero by lam, and exactly 0 where |z| <= lam.

    z: an array of any shape, or a single number.
    lam: at least 0.
    Returns the shape of z: a single number for a single number.

    Example: z = [3, -0.5, -2] and lam = 1 give [2, 0, -1].
    """
    # TODO: shrink the size, and keep the sign.
    raise NotImplementedError


def lambda_max(X: np.ndarray, y: np.ndarray) -> float:
    """The smallest lam >= 0 for which beta = 0 minimises the lasso's objective.

    Example: X = [[-1], [1]] and y = [-1, 1] give 2.
    """
    # TODO: find the strongest pull on a coefficient at zero.
    raise NotImplementedError


def subgradient_violation(X: np.ndarray, y: np.ndarray, beta: np.ndarray, lam: float) -> float:
    """The largest violation of a coefficient's optimality condition; 0 at a minimiser.

    With c = X.T @ (y - X @ beta), coefficient j has the violation
        |c_j - lam * sign(beta_j)|    if beta_j is not 0, however small it is;
        max(|c_j| - lam, 0)           if beta_j is exactly 0.

    beta: shape (p,); any coefficients.
    lam: at least 0.

    Example: X = [[-1], [1]], y = [-1, 1] and lam = 1 give 1 for beta = [0], and 0 for [1/2].
    """
    # TODO: choose each coefficient's case, then take the worst.
    raise NotImplementedError


def lasso_coordinate_descent(
    X: np.ndarray,
    y: np.ndarray,
    lam: float,
    tol: float = 1e-8,
    max_sweeps: int = 1000,
    start: np.ndarray | None = None,
) -> np.ndarray:
    """The lasso's coefficients, by coordinate descent.

    A sweep visits every coefficient once, in any order, and sets it to its best value given the
    newest values of the others. Where that value is 0 it must be exactly 0. A column of zeros
    gets the coefficient 0.

    lam: at least 0.
    tol: greater than 0. Stop once a sweep leaves subgradient_violation at most tol.
    max_sweeps: at least 1. After that many sweeps return beta as it stands, with no error.
    start: the coefficients to begin from, shape (p,); or None for zeros.
    Returns floats of shape (p,). If there are several minimisers, any of them is right.

    Example: X = [[-1], [1]] and y = [-1, 1] give [1/2] for lam = 1, and [0] for lam = 2.
    """
    # TODO: threshold each column's product with its partial residual, sweep by sweep.
    raise NotImplementedError
