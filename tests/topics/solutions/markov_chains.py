"""Markov chains by repeated squaring and by sets of reachable states."""

import itertools
import math

import numpy as np


def propagate(pi, Q, steps):
    while steps:
        steps, odd = divmod(steps, 2)
        if odd:
            pi = Q.T @ pi
        Q = Q @ Q
    return list(pi)


def stationary_distribution(Q):
    lazy = (Q + np.eye(len(Q))) / 2
    for _ in range(400):
        lazy = lazy @ lazy
        lazy /= lazy.sum(axis=1, keepdims=True)
    return lazy[-1]


def is_irreducible(Q):
    reach = (Q > 0) | np.eye(len(Q), dtype=bool)
    for via in range(len(Q)):
        reach = reach | np.outer(reach[:, via], reach[via])
    return reach.all()


def period(Q, state):
    # A detour round any cycle, and back to the state, takes at most 3n steps.
    here, divisor = {state}, 0
    for t in range(1, 3 * len(Q) + 1):
        here = {y for x in here for y in range(len(Q)) if Q[x, y] > 0}
        if state in here:
            divisor = math.gcd(divisor, t)
    return divisor


def satisfies_detailed_balance(pi, Q, tol):
    pairs = itertools.combinations(range(len(pi)), 2)
    return all(abs(pi[x] * Q[x, y] - pi[y] * Q[y, x]) <= tol for x, y in pairs)
