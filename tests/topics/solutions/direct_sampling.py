"""Direct sampling by mixing the table's segments, and by rejecting one proposal at a time."""

import math
import statistics

import numpy as np


def monte_carlo_mean(f, samples):
    values = [float(value) for value in f(samples)]
    return statistics.fmean(values), statistics.pstdev(values) / math.sqrt(len(values))


def inverse_transform(knots, cdf, n, rng):
    segment = rng.choice(len(knots) - 1, size=n, p=np.diff(cdf))
    return rng.uniform(knots[segment], knots[segment + 1])


def envelope_constant(p, q):
    k = 0
    for target, proposal in zip(p.tolist(), q.tolist(), strict=True):
        if target > 0:
            k = max(k, target / proposal if proposal else math.inf)
    return k


def rejection_sample(p, q, propose, k, n, rng):
    samples, trials = [], 0
    while len(samples) < n:
        x = propose(1, rng)
        trials += 1
        if rng.uniform(0, k * q(x)[0]) < p(x)[0]:
            samples.append(x[0])
    return samples, trials
