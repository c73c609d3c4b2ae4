import math

import numpy as np


def gaussian_mle(X):
    # Welford's updates, in one pass.
    p = X.shape[1]
    mean, scatter = np.zeros(p), np.zeros((p, p))
    for count, x in enumerate(X, start=1):
        before = x - mean
        mean += before / count
        scatter += np.outer(before, x - mean)
    return mean, scatter / len(X)


def gaussian_log_likelihood(X, mean, cov):
    variances, axes = np.linalg.eigh(cov)
    total = 0.0
    for x in X:
        for score, variance in zip((x - mean) @ axes, variances, strict=True):
            total -= (math.log(2 * math.pi * variance) + score**2 / variance) / 2
    return total


def beta_bernoulli_map(k, n, a, b):
    heads, tails = k + a - 1, n - k + b - 1
    return 1 - tails / (heads + tails)


def gaussian_mean_map(x, noise_var, prior_mean, prior_var):
    mean, variance = prior_mean, prior_var
    for sample in x:
        gain = variance / (variance + noise_var)
        mean += gain * (sample - mean)
        variance = gain * noise_var
    return mean
