"""One sign vector at a time, with signs taken from normal and uniform draws."""

import math

import numpy as np


def exact_rademacher(values):
    def average(sums, column):
        if column == values.shape[1]:
            return max(sums)
        return sum(average(sums + s * values[:, column], column + 1) for s in (1.0, -1.0)) / 2

    return average(np.zeros(len(values)), 0) / values.shape[1]


def estimate_rademacher(values, draws, rng):
    n = values.shape[1]
    total = 0.0
    for _ in range(draws):
        total += (values * np.sign(rng.standard_normal(n))).mean(axis=1).max()
    return total / draws


def linear_class_rademacher(X, B, draws, rng):
    heads = rng.random((len(X), draws)) < 0.5
    lengths = [math.hypot(*(X[up].sum(axis=0) - X[~up].sum(axis=0))) for up in heads.T]
    return B * math.fsum(lengths) / (draws * len(X))


def rademacher_bound(train_error, complexity, n, delta):
    return train_error + complexity + math.sqrt(4.5 * (math.log(2) - math.log(delta)) / n)
