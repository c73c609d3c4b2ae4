"""MCMC with exponential thresholds, sweeps in a random order and the FFT."""

import math

import numpy as np


def mh_transition_matrix(p, Q):
    n = len(p)
    P = [[0.0] * n for _ in range(n)]
    for x in range(n):
        for y in range(n):
            if x != y and Q[x, y] > 0 and Q[y, x] > 0:
                gain = math.log(p[y]) - math.log(p[x]) + math.log(Q[y, x] / Q[x, y])
                P[x][y] = Q[x, y] * math.exp(min(gain, 0))
        P[x][x] = 1 - sum(P[x])
    return P


def metropolis_hastings(log_p, propose, start, steps, rng):
    slack = rng.exponential(size=steps)
    run = [start]
    for allowed in slack:
        x = run[-1]
        y, log_forward, log_back = propose(x, rng)
        run.append(y if log_p(x) + log_forward - log_p(y) - log_back < allowed else x)
    return np.array(run[1:], dtype=float)


def gibbs_bivariate_normal(rho, start, sweeps, rng):
    state = [float(value) for value in start]
    run = []
    for _ in range(sweeps):
        first = int(rng.random() < 0.5)
        for i in (first, 1 - first):
            state[i] = rho * state[1 - i] - math.sqrt(1 - rho * rho) * rng.standard_normal()
        run.append(list(state))
    return run


def autocorrelation(x, max_lag):
    if len(set(x.tolist())) == 1:
        return [1] * (max_lag + 1)
    power = np.abs(np.fft.rfft(x - x.mean(), 2 * len(x))) ** 2
    sums = np.fft.irfft(power)
    return sums[: max_lag + 1] / sums[0]
