"""Annealing with exponential thresholds, and a generator of its own for each restart."""

import math

import numpy as np


def acceptance_probability(delta, T):
    return math.exp(-max(float(delta), 0) / float(T))


def anneal(f, neighbour, start, T0, gamma, steps, rng):
    states, trace = [start], [f(start)]
    T = T0
    for _ in range(steps):
        proposal = neighbour(states[-1], rng)
        cost = f(proposal)
        moves = cost - trace[-1] <= T * rng.exponential()
        states.append(proposal if moves else states[-1])
        trace.append(cost if moves else trace[-1])
        T *= gamma
    return list(states[trace.index(min(trace))]), min(trace), trace


def anneal_with_restarts(f, neighbour, starts, T0, gamma, steps, rng):
    seeds = rng.integers(2**62, size=len(starts))
    runs = [
        anneal(f, neighbour, start, T0, gamma, steps, np.random.default_rng(seed))
        for start, seed in zip(starts, seeds, strict=True)
    ]
    best, cost, _ = min(runs, key=lambda run: run[1])
    return best, cost, [run[1] for run in runs]
