"""Steps taken along alpha_i, and a trainer that sweeps over all violating pairs."""

import numpy as np

ON_BOUND = 1e-8


def box_bounds(alpha_i, alpha_j, y_i, y_j, C):
    ends = sorted(alpha_j + y_i * y_j * (alpha_i - end) for end in (0, C))
    return max(ends[0], 0), min(ends[1], C)


def offsets(K, y, alpha):
    return y - np.dot(alpha * y, K)


def smo_step(K, y, alpha, b, i, j, C):
    F = offsets(K, y, alpha)
    eta = K[i][i] - K[i][j] - K[j][i] + K[j][j]
    slope = y[i] * (F[i] - F[j])
    low, high = box_bounds(alpha[j], alpha[i], y[j], y[i], C)
    moves = [low - alpha[i], high - alpha[i]]
    if eta > 0:
        move = sorted([*moves, slope / eta])[1]
    else:
        move = max(moves, key=lambda t: slope * t - eta * t * t / 2)
    new = np.array(alpha, dtype=float)
    if abs(move) < 1e-14:
        return new, b
    new[i] += move
    new[j] -= y[i] * y[j] * move
    F = offsets(K, y, new)
    for k in (i, j):
        if ON_BOUND < new[k] < C - ON_BOUND:
            return new, F[k]
    return new, 0.75 * F[i] + 0.25 * F[j]


def max_kkt_violation(K, y, alpha, b, C):
    worst = 0
    for k in range(len(y)):
        margin = y[k] * (sum(alpha[m] * y[m] * K[m][k] for m in range(len(y))) + b)
        if C - alpha[k] > ON_BOUND:
            worst = max(worst, 1 - margin)
        if alpha[k] > ON_BOUND:
            worst = max(worst, margin - 1)
    return worst


def smo_train(K, y, C, tol=1e-3):
    alpha = np.zeros(len(y))
    while True:
        for i in range(len(y)):
            F = offsets(K, y, alpha)
            below, above = alpha < C - ON_BOUND, alpha > ON_BOUND
            floors = np.where(np.where(y > 0, below, above), F, -np.inf)
            ceilings = np.where(np.where(y > 0, above, below), F, np.inf)
            if floors.max() - ceilings.min() < 0.99 * tol:
                return alpha.tolist(), floors.max()
            if floors[i] > ceilings.min():
                alpha, _ = smo_step(K, y, alpha, 0, i, ceilings.argmin(), C)
