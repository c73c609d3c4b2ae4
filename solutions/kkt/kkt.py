"""The KKT conditions for: minimise f(x) subject to g(x) <= 0 and h(x) = 0.

With p variables, m inequalities and k equalities, all evaluated at one point:

    grad_f  (p,)    the gradient of f
    g       (m,)    the inequalities' values     jac_g  (m, p)  their gradients, one in each row
    h       (k,)    the equalities' values       jac_h  (k, p)  their gradients, one in each row
    lam     (m,)    the multipliers of g         nu     (k,)    the multipliers of h

m, k or both may be 0. No function may change its arguments.
"""

import itertools

import numpy as np


def kkt_residuals(
    grad_f: np.ndarray,
    g: np.ndarray,
    jac_g: np.ndarray,
    h: np.ndarray,
    jac_h: np.ndarray,
    lam: np.ndarray,
    nu: np.ndarray,
) -> dict[str, float]:
    """How badly each condition fails, as a dict with exactly these four keys.

    "stationarity": the largest absolute entry of grad_f + jac_g.T @ lam + jac_h.T @ nu.
    "primal": the largest of every g_i and every |h_j|.
    "dual": the largest of every -lam_i.
    "complementarity": the largest of every |lam_i * g_i|.
    Each is at least 0, and is 0 if there is nothing to take the largest of.

    Example: for min x^2 with 1 - x <= 0, at x = 2 and lam = 4, "complementarity" is 4 and the
    others are 0.
    """
    # BEGIN SOLUTION: take each maximum so that it survives an empty family.
    return {
        "stationarity": np.abs(grad_f + jac_g.T @ lam + jac_h.T @ nu).max(),
        "primal": max([0, *g, *np.abs(h)]),
        "dual": max([0, *-lam]),
        "complementarity": max([0, *np.abs(lam * g)]),
    }
    # END SOLUTION


def check_kkt(
    grad_f: np.ndarray,
    g: np.ndarray,
    jac_g: np.ndarray,
    h: np.ndarray,
    jac_h: np.ndarray,
    lam: np.ndarray,
    nu: np.ndarray,
    tol: float = 1e-6,
) -> set[str]:
    """The keys of kkt_residuals whose residual is strictly greater than tol, where tol >= 0.

    Example: the point above gives {"complementarity"}, and x = 1 with lam = 2 gives set().
    """
    # BEGIN SOLUTION: compare each residual with tol.
    residuals = kkt_residuals(grad_f, g, jac_g, h, jac_h, lam, nu)
    return {name for name, residual in residuals.items() if residual > tol}
    # END SOLUTION


def recover_multipliers(
    grad_f: np.ndarray, g: np.ndarray, jac_g: np.ndarray, jac_h: np.ndarray, tol: float = 1e-6
) -> tuple[np.ndarray, np.ndarray] | None:
    """Multipliers (lam, nu) that make a feasible point stationary, or None if there are none.

    Inequality i is active if g_i >= -tol, and there are at most 8 inequalities. lam has shape (m,),
    and is 0 wherever the inequality is not active. No entry of lam may be below -tol, and the
    stationarity residual must be at most tol.

    The active gradients may be linearly dependent. Then any multipliers that work will do, and
    None is right only if none work. You need not look for a closer fit than least squares gives.

    Example: for min x^2 with 1 - x <= 0, x = 1 gives ([2], []), and x = 2 gives None.
    """
    # BEGIN SOLUTION: solve for the multipliers of each subset of the active constraints.
    for rows in _subsets(np.flatnonzero(g >= -tol)):
        gradients = np.vstack([jac_g[rows], jac_h]).T
        solution = np.linalg.lstsq(gradients, -grad_f)[0]
        lam, nu = _split(solution, rows, len(g))
        stationary = np.abs(grad_f + gradients @ solution).max() <= tol
        if stationary and np.all(lam >= -tol):
            return lam, nu
    return None
    # END SOLUTION


def solve_qp_by_active_sets(
    P: np.ndarray, q: np.ndarray, G: np.ndarray, h: np.ndarray, A: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Minimise x @ P @ x / 2 + q @ x subject to G @ x <= h and A @ x = b.

    P: shape (p, p), symmetric and positive definite.
    G, h: shapes (m, p) and (m,), with m <= 8. Rows may be redundant or repeated.
    A, b: shapes (k, p) and (k,). The rows of A are linearly independent.
    A feasible point exists. Returns (x, lam, nu), of shapes (p,), (m,) and (k,), whose four KKT
    residuals are at most 1e-6, for the constraints G @ x - h <= 0 and A @ x - b = 0.

    Example: P = [[2]], q = [0], G = [[-1]], h = [-1] and no equalities give ([1], [2], []).
    """
    # BEGIN SOLUTION: for each guess at the active set, solve the linear system and test the result.
    for rows in _subsets(range(len(h))):
        tight = np.vstack([G[rows], A])
        system = np.block([[P, tight.T], [tight, np.zeros((len(tight), len(tight)))]])
        solution = np.linalg.lstsq(system, np.concatenate([-q, h[rows], b]))[0]
        x = solution[: len(q)]
        lam, nu = _split(solution[len(q) :], rows, len(h))
        if not check_kkt(P @ x + q, G @ x - h, G, A @ x - b, A, lam, nu):
            break
    return x, lam, nu
    # END SOLUTION


# BEGIN SOLUTION
def _subsets(indices):
    for size in range(len(indices) + 1):
        yield from map(list, itertools.combinations(indices, size))


def _split(multipliers, rows, m):
    lam = np.zeros(m)
    lam[rows] = multipliers[: len(rows)]
    return lam, multipliers[len(rows) :]


# END SOLUTION
