"""Importance sampling with exact fractions and residual resampling."""

import math
from fractions import Fraction

import numpy as np


def importance_estimate(values, log_p, log_q):
    terms = [f * math.exp(a - b) for f, a, b in zip(values, log_p, log_q, strict=True)]
    return math.fsum(terms) / len(terms)


def self_normalised_estimate(values, log_p, log_q):
    log_weights = (log_p - log_q).astype(float)
    log_total = np.logaddexp.reduce(log_weights)
    if log_total == -math.inf:
        raise ValueError("every weight is zero")
    return np.exp(log_weights - log_total) @ values


def effective_sample_size(weights):
    exact = [Fraction(w) for w in weights.tolist()]
    return float(sum(exact) ** 2 / sum(w * w for w in exact)) if any(exact) else 0


def importance_resample(weights, m, rng):
    expected = m * (weights / weights.sum())
    copies = np.floor(expected).astype(int)
    if copies.sum() < m:
        rest = expected - copies
        copies += rng.multinomial(m - copies.sum(), rest / rest.sum())
    return [i for i, count in enumerate(copies) for _ in range(count)][::-1]
