import math

import numpy as np


def erm_finite(predictions, y):
    # Of tied rows, this takes the last.
    agreement, row = max((float(f @ y), i) for i, f in enumerate(predictions))
    return row, (1 - agreement / len(y)) / 2


def _risk(f, px, eta):
    return sum(p * (1 - sign * (2 * e - 1)) / 2 for sign, p, e in zip(f, px, eta, strict=True))


def risk_decomposition(predictions, px, eta, chosen):
    risks = [_risk(f, px, eta) for f in predictions]
    bayes = _risk([1 if e > 0.5 else -1 for e in eta], px, eta)
    return [risks[chosen] - min(risks), min(risks) - bayes, bayes]


def finite_class_bound(m, n, delta):
    return ((math.log(2) + math.log(m) - math.log(delta)) / 2 / n) ** 0.5


def finite_sample_size(m, eps, delta):
    low, high = 0, 10**10
    while high - low > 1:
        middle = (low + high) // 2
        if finite_class_bound(m, middle, delta) <= eps:
            high = middle
        else:
            low = middle
    return high


def uniform_deviation_probability(predictions, px, eta, n, eps, trials, rng):
    risks = np.array([_risk(f, px, eta) for f in predictions])
    edges = np.cumsum(px)[:-1]
    strays = 0
    for _ in range(trials):
        u, v = rng.random((2, n))
        x = np.searchsorted(edges, u, side="right")
        y = np.where(v >= eta[x], -1, 1)
        errors = (predictions[:, x] != y).sum(axis=1) / n
        strays += bool(np.any(abs(errors - risks) >= eps))
    return strays / trials
