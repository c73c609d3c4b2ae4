"""A third of the slope at each kink, and the intercept by a search of the primal objective."""

import math

import numpy as np


def primal_objective(w, b, X, y, C):
    losses = [max(0, 1 - label * (np.dot(x, w) + b)) for x, label in zip(X, y, strict=True)]
    return math.hypot(*w) ** 2 / 2 + C * math.fsum(losses)


def hinge_subgradient(w, b, X, y, C):
    for_w, for_b = np.array(w, dtype=float), 0.0
    for x, label in zip(X, y, strict=True):
        pull = C * label * np.heaviside(1 - label * (np.dot(x, w) + b), 1 / 3)
        for_w -= pull * x
        for_b -= pull
    return for_w.tolist(), for_b


def dual_objective(alpha, K, y, C, tol):
    signed = [a * label for a, label in zip(alpha, y, strict=True)]
    if max(-min(alpha), max(alpha) - C, abs(math.fsum(signed))) > tol:
        return -math.inf
    return sum(alpha) - (np.outer(signed, signed) * K).sum() / 2


def recover_primal(alpha, X, y, C):
    w = sum(a * label * x for a, label, x in zip(alpha, y, X, strict=True))
    # The summed hinge loss is piecewise linear in b, so it is least at one of its kinks.
    return w, min(y - X @ w, key=lambda b: primal_objective(w, b, X, y, 1))
