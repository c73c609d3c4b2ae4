"""Duality for the problem: minimise x @ P @ x / 2 + q @ x subject to G @ x <= h and A @ x = b.

Every function takes the problem first, as these six arrays:
    P, q: shapes (p, p) and (p,). P is symmetric and positive definite.
    G, h: shapes (m, p) and (m,). Their multipliers lam have shape (m,).
    A, b: shapes (k, p) and (k,). Their multipliers nu have shape (k,).
Either of m and k may be 0, and constraints may be redundant. Any array may hold floats or integers.
No function may change its arguments.

The examples minimise x^2 subject to 1 - x <= 0. That is P = [[2]], q = [0], G = [[-1]], h = [-1],
and k = 0.
"""

import numpy as np


def qp_lagrangian(
    P: np.ndarray,
    q: np.ndarray,
    G: np.ndarray,
    h: np.ndarray,
    A: np.ndarray,
    b: np.ndarray,
    x: np.ndarray,
    lam: np.ndarray,
    nu: np.ndarray,
) -> float:
    """The objective at x, plus lam times the values G @ x - h, plus nu times A @ x - b.

    x: any point, of shape (p,), feasible or not.
    lam, nu: any multipliers, of either sign. Use them as they are.

    Example: x = [3], lam = [2] and nu = [] give 9 + 2 * (1 - 3) = 5.
    """
    # TODO: add each constraint's value, at its price, to the objective.
    raise NotImplementedError


def qp_dual_function(
    P: np.ndarray,
    q: np.ndarray,
    G: np.ndarray,
    h: np.ndarray,
    A: np.ndarray,
    b: np.ndarray,
    lam: np.ndarray,
    nu: np.ndarray,
) -> tuple[float, np.ndarray]:
    """The smallest value of the Lagrangian over all x, and the x that attains it.

    lam, nu: any multipliers, of either sign. Use them as they are.
    Returns (value, x), with x of shape (p,). It need not be feasible.

    Example: lam = [1] and nu = [] give (3/4, [1/2]).
    """
    # TODO: set the Lagrangian's gradient in x to zero, and solve.
    raise NotImplementedError


def projected_dual_ascent(
    P: np.ndarray,
    q: np.ndarray,
    G: np.ndarray,
    h: np.ndarray,
    A: np.ndarray,
    b: np.ndarray,
    lam: np.ndarray,
    nu: np.ndarray,
    step: float,
    steps: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The multipliers after exactly `steps` steps of projected gradient ascent on the dual.

    One step adds `step` times the gradient at the current (lam, nu) to both of them together, and
    then moves to the nearest multipliers that the dual problem allows.
    lam, nu: where to start, with lam >= 0.
    step, steps: step > 0 and steps >= 0.
    Returns (lam, nu), of shapes (m,) and (k,).

    Example: lam = [0], nu = [], step = 1 and steps = 2 give ([3/2], []).
    """
    # TODO: minimise over x, move the prices along the constraints' values, and project.
    raise NotImplementedError


def duality_gap(
    P: np.ndarray,
    q: np.ndarray,
    G: np.ndarray,
    h: np.ndarray,
    A: np.ndarray,
    b: np.ndarray,
    x: np.ndarray,
    lam: np.ndarray,
    nu: np.ndarray,
    tol: float,
) -> float:
    """The objective at x minus the dual function at (lam, nu), or inf if that certifies nothing.

    x: shape (p,). It need not minimise the Lagrangian.
    tol: at least 0. Return inf if any single one of G @ x <= h, A @ x = b and lam >= 0 is broken
        by more than tol in some entry. Otherwise return the difference as it is, even if the
        tolerance has let it become negative.

    Example: lam = [1], nu = [] and tol = 0 give 1/4 for x = [1], and inf for x = [1/2].
    """
    # TODO: test that both sides are feasible, then subtract the bounds.
    raise NotImplementedError
