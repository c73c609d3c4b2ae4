"""The dual function through a Cholesky factor, and ascent on the stacked multipliers."""

import math

import numpy as np


def qp_lagrangian(P, q, G, h, A, b, x, lam, nu):
    total = sum(x[i] * (q[i] + np.dot(P[i], x) / 2) for i in range(len(x)))
    for rows, limits, prices in ((G, h, lam), (A, b, nu)):
        for row, limit, price in zip(rows, limits, prices, strict=True):
            total += price * (np.dot(row, x) - limit)
    return total


def qp_dual_function(P, q, G, h, A, b, lam, nu):
    root = np.linalg.inv(np.linalg.cholesky(P))
    z = root @ (q + lam @ G + nu @ A)
    return -z @ z / 2 - lam @ h - nu @ b, list(-z @ root)


def projected_dual_ascent(P, q, G, h, A, b, lam, nu, step, steps):
    M, m = np.vstack([G, A]), len(h)
    curvature = M @ np.linalg.inv(P) @ M.T
    offset = M @ np.linalg.inv(P) @ q + np.hstack([h, b])
    prices = np.hstack([lam, nu]).astype(float)
    for _ in range(steps):
        prices -= step * (curvature @ prices + offset)
        prices[:m] *= prices[:m] > 0
    return prices[:m], prices[m:]


def duality_gap(P, q, G, h, A, b, x, lam, nu, tol):
    if any(excess > tol for excess in [*(G @ x - h), *(A @ x - b), *(b - A @ x), *(-lam)]):
        return math.inf
    objective = qp_lagrangian(P, q, G, h, A, b, x, 0 * lam, 0 * nu)
    return objective - qp_dual_function(P, q, G, h, A, b, lam, nu)[0]
