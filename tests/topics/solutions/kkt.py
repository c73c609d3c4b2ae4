"""Multipliers by non-negative least squares, and each guess solved through the dual."""

import numpy as np


def kkt_residuals(grad_f, g, jac_g, h, jac_h, lam, nu):
    force = [float(entry) for entry in grad_f]
    for weight, row in [*zip(lam, jac_g, strict=True), *zip(nu, jac_h, strict=True)]:
        force = [total + weight * entry for total, entry in zip(force, row, strict=True)]
    return {
        "complementarity": max([0] + [abs(a * b) for a, b in zip(lam, g, strict=True)]),
        "dual": -min([0, *lam]),
        "primal": max([0, *g, *map(abs, h)]),
        "stationarity": max(map(abs, force)),
    }


def check_kkt(grad_f, g, jac_g, h, jac_h, lam, nu, tol=1e-6):
    residuals = kkt_residuals(grad_f, g, jac_g, h, jac_h, lam, nu)
    return set(residuals) - {name for name in residuals if residuals[name] <= tol}


def nonnegative_fit(M, target):
    """Lawson and Hanson's method for the least |M z - target| with z >= 0."""
    z = np.zeros(M.shape[1])
    free = np.zeros(len(z), dtype=bool)
    for _ in range(10 * len(z)):
        pull = np.where(free, 0, M.T @ (target - M @ z))
        if pull.max() <= 1e-12:
            break
        free[pull.argmax()] = True
        while True:
            trial = np.zeros(len(z))
            trial[free] = np.linalg.pinv(M[:, free]) @ target
            if trial.min() >= 0:
                break
            share, first = min((z[i] / (z[i] - trial[i]), i) for i in np.flatnonzero(trial < 0))
            z = z + share * (trial - z)
            z[first], free[first] = 0, False
        z = trial
    return z


def recover_multipliers(grad_f, g, jac_g, jac_h, tol=1e-6):
    active = [i for i in range(len(g)) if g[i] >= -tol]
    M = np.vstack([jac_g[active], jac_h, -jac_h]).T
    z = nonnegative_fit(M, -grad_f)
    if np.abs(M @ z + grad_f).max() > tol:
        return None
    lam = np.zeros(len(g))
    lam[active] = z[: len(active)]
    up, down = z[len(active) :].reshape(2, len(jac_h))
    return lam, up - down


def solve_qp_by_active_sets(P, q, G, h, A, b):
    p, m = len(q), len(h)
    for mask in reversed(range(2**m)):
        rows = [i for i in range(m) if mask >> i & 1]
        M, limits = np.vstack([G[rows], A]), np.concatenate([h[rows], b])
        if len(M) > p:
            continue
        spread = np.linalg.solve(P, M.T)
        free = np.linalg.solve(P, -q)
        prices = np.linalg.pinv(M @ spread) @ (M @ free - limits)
        x = free - spread @ prices
        lam, nu = np.zeros(m), prices[len(rows) :]
        lam[rows] = prices[: len(rows)]
        if not check_kkt(P @ x + q, G @ x - h, G, A @ x - b, A, lam, nu):
            return x, lam, nu
    raise ValueError("no feasible point")
