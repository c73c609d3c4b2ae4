"""Sequential minimal optimisation for the support vector machine.

Throughout, K is a symmetric kernel matrix of shape (n, n), y holds n labels that are -1 or +1,
alpha holds n floats in [0, C], and C > 0. Point k has the score
f_k = sum_l alpha_l y_l K[l, k] + b and the error E_k = f_k - y_k.

No function may change its arguments.
"""

import numpy as np

# A multiplier within this distance of 0 or of C counts as being on that bound.
ON_BOUND = 1e-8


def box_bounds(alpha_i: float, alpha_j: float, y_i: int, y_j: int, C: float) -> tuple[float, float]:
    """The least and greatest values (L, H) that the new alpha_j can take.

    Both multipliers must stay in [0, C], and y_i * alpha_i + y_j * alpha_j must not change.

    Example: box_bounds(1, 3, -1, +1, 4) is (2, 4), and box_bounds(1, 2, +1, +1, 4) is (0, 3).
    """
    # BEGIN SOLUTION: treat different labels and equal labels separately.
    if y_i != y_j:
        return max(0, alpha_j - alpha_i), min(C, C + alpha_j - alpha_i)
    return max(0, alpha_i + alpha_j - C), min(C, alpha_i + alpha_j)
    # END SOLUTION


def smo_step(
    K: np.ndarray, y: np.ndarray, alpha: np.ndarray, b: float, i: int, j: int, C: float
) -> tuple[np.ndarray, float]:
    """Maximise the dual over alpha[i] and alpha[j], for i != j, and return the new (alpha, b).

    With eta = K[i, i] + K[j, j] - 2 K[i, j], the new alpha[j] is alpha[j] + y[j] (E_i - E_j) / eta,
    clipped to the box bounds. Take this step however small it is. alpha[i] moves so that
    sum(alpha * y) does not change.

    The new b makes the new E_i zero if the new alpha[i] is strictly between 0 and C; otherwise it
    makes the new E_j zero if the new alpha[j] is. If neither is, it is anywhere between those two
    values, and their mean is usual.

    If alpha[j] does not move, return alpha and b as they were. If eta <= 0, either return them as
    they were, or move to whichever end of the box has the higher dual objective.

    Example: K = [[1, 3], [3, 9]], y = [-1, 1], alpha = [0, 0], b = 0, i = 0, j = 1 and C = 10 give
    ([0.5, 0.5], -2).
    """
    # BEGIN SOLUTION: step alpha[j], clip it, move alpha[i] to match, then choose b.
    errors = K @ (alpha * y) + b - y
    eta = K[i, i] + K[j, j] - 2 * K[i, j]
    if eta <= 0:
        return alpha, b
    low, high = box_bounds(alpha[i], alpha[j], y[i], y[j], C)
    unclipped = alpha[j] + y[j] * (errors[i] - errors[j]) / eta
    change_j = min(max(unclipped, low), high) - alpha[j]
    if change_j == 0:
        return alpha, b
    change_i = -y[i] * y[j] * change_j
    new = alpha.copy()
    new[i] += change_i
    new[j] += change_j
    b_i = b - errors[i] - y[i] * change_i * K[i, i] - y[j] * change_j * K[i, j]
    b_j = b - errors[j] - y[i] * change_i * K[i, j] - y[j] * change_j * K[j, j]
    above_zero, below_c = _off_the_bounds(new, C)
    inside = above_zero & below_c
    if inside[i]:
        return new, b_i
    if inside[j]:
        return new, b_j
    return new, (b_i + b_j) / 2
    # END SOLUTION


def max_kkt_violation(K: np.ndarray, y: np.ndarray, alpha: np.ndarray, b: float, C: float) -> float:
    """The most by which any point breaks its optimality condition, or 0 if none does.

    A point whose multiplier is below C needs y_k f_k >= 1, and falls short by 1 - y_k f_k.
    A point whose multiplier is above 0 needs y_k f_k <= 1, and overshoots by y_k f_k - 1.
    A multiplier within ON_BOUND of 0 or of C is on that bound, and so not above or below it.

    Example: K = [[1, 3], [3, 9]], y = [-1, 1], alpha = [0, 0], b = 0.5 and C = 10 give 1.5.
    """
    # BEGIN SOLUTION: find the margins, and apply each condition only where it holds.
    margins = y * (K @ (alpha * y) + b)
    above_zero, below_c = _off_the_bounds(alpha, C)
    return max([0, *(1 - margins[below_c]), *(margins[above_zero] - 1)])
    # END SOLUTION


def smo_train(
    K: np.ndarray, y: np.ndarray, C: float, tol: float = 1e-3
) -> tuple[np.ndarray, float]:
    """Solve the dual, and return (alpha, b) with max_kkt_violation at most tol.

    alpha must be feasible, up to rounding: in [0, C], with sum(alpha * y) = 0. Choose the pairs in
    any way you like. K is positive semidefinite, n is at most 40, both labels occur, and tol is at
    least 1e-6. A point may be repeated, but only with the same label. C is at least 1e-3, which may
    be so small that every multiplier ends on a bound.

    Example: K = [[1, 3], [3, 9]], y = [-1, 1] and C = 10 give about ([0.5, 0.5], -2).
    """
    # BEGIN SOLUTION: start from zero, and step on violating pairs until none is left.
    alpha = np.zeros(len(y))
    while True:
        offsets = y - K @ (alpha * y)
        above_zero, below_c = _off_the_bounds(alpha, C)
        floors = np.where(np.where(y == 1, below_c, above_zero), offsets, -np.inf)
        ceilings = np.where(np.where(y == 1, above_zero, below_c), offsets, np.inf)
        i, j = floors.argmax(), ceilings.argmin()
        b = (floors[i] + ceilings[j]) / 2
        if max_kkt_violation(K, y, alpha, b, C) <= tol:
            return alpha, b
        alpha, _ = smo_step(K, y, alpha, b, i, j, C)
    # END SOLUTION


# BEGIN SOLUTION
def _off_the_bounds(alpha, C):
    return alpha > ON_BOUND, alpha < C - ON_BOUND


# END SOLUTION
