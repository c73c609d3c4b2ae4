import statistics

import numpy as np


def simulate_predictions(fit, sampler, x0, trials, rng):
    seeds = rng.integers(2**62, size=trials)
    training_sets = [sampler(np.random.default_rng(seed)) for seed in seeds]
    models = [fit(X, y) for X, y in training_sets]
    return [list(model(x0)) for model in reversed(models)]


def decompose(preds, truth, noise_var):
    squared_bias, variance, epe = [], [], []
    for column, target in zip(preds.T.tolist(), truth.tolist(), strict=True):
        squared_bias.append((statistics.fmean(column) - target) ** 2)
        variance.append(statistics.pvariance(column))
        epe.append(statistics.fmean((g - target) ** 2 for g in column) + noise_var)
    return squared_bias, variance, epe


def linear_smoother_error(S, f_train, truth, noise_var):
    noise = noise_var * np.eye(len(f_train))
    variance = np.diag(S @ noise @ S.T)
    squared_bias = np.array([(t - s @ f_train) ** 2 for s, t in zip(S, truth, strict=True)])
    return [squared_bias, variance, noise_var + variance + squared_bias]
