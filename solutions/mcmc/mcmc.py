"""Markov chain Monte Carlo. No function may change its array arguments."""

from collections.abc import Callable

import numpy as np


def mh_transition_matrix(p: np.ndarray, Q: np.ndarray) -> np.ndarray:
    """The transition matrix of the Metropolis-Hastings chain with target p and proposal Q.

    p: shape (n,), with n >= 1; floats or integers, all positive, though they may be as small as
        1e-100. They need not sum to 1.
    Q: shape (n, n); floats or integers. Q[x, y] is the probability of proposing y from x, so each
        row sums to 1. It need not be symmetric, may propose to stay, and may hold zeros. A move
        whose reverse is never proposed is never accepted.
    Returns floats of shape (n, n), whose rows sum to 1. Rejected moves stay where they are.

    Example: p = [3, 1] and Q = [[0, 1], [1, 0]] give [[2/3, 1/3], [1, 0]].
    """
    # BEGIN SOLUTION: find the accepted part of each move, and put the rest on the diagonal.
    flows = p[:, None] * Q
    # Q times the acceptance probability, in a form that never divides by an entry of Q.
    accepted = np.minimum(flows, flows.T) / p[:, None]
    return accepted + np.diag(1 - accepted.sum(axis=1))
    # END SOLUTION


def metropolis_hastings(
    log_p: Callable[[np.ndarray], float],
    propose: Callable[[np.ndarray, np.random.Generator], tuple[np.ndarray, float, float]],
    start: np.ndarray,
    steps: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """A run of the Metropolis-Hastings chain.

    log_p: log_p(x) is the logarithm of the target's density at one state, up to a constant. It lies
        in [-1e4, 1e4], or is -inf outside the target's support, where the chain never goes.
    propose: propose(x, rng) returns (y, log_forward, log_back): a new array y, then ln Q(x, y),
        which is finite, and ln Q(y, x), which may be -inf. Call it once in each step.
    start: the first state, of shape (d,), where log_p is finite. It may hold integers even if later
        states do not.
    steps: at least 1.
    rng: the only source of randomness.
    Returns floats of shape (steps, d). Row t is the state after step t + 1, so `start` has no row
    of its own, and a rejection repeats the state before it. Drop nothing as burn-in.

    Example: from [0], with the proposals [1], [2], [3], of which only [2] is accepted, the result
    is [[0], [2], [2]].
    """
    # BEGIN SOLUTION: in each step propose, accept or reject, and record where you are.
    x, log_here = start, log_p(start)
    chain = []
    for _ in range(steps):
        y, log_forward, log_back = propose(x, rng)
        log_there = log_p(y)
        log_ratio = log_there - log_here + log_back - log_forward
        if rng.random() < np.exp(min(log_ratio, 0)):
            x, log_here = y, log_there
        chain.append(x)
    return np.array(chain, dtype=float)
    # END SOLUTION


def gibbs_bivariate_normal(
    rho: float, start: np.ndarray, sweeps: int, rng: np.random.Generator
) -> np.ndarray:
    """A run of Gibbs sweeps for two standard normal variables with correlation rho.

    A sweep redraws each of the two coordinates once, given the latest value of the other. Either
    may go first, and the order may change between sweeps.

    rho: in (-1, 1).
    start: the first state (x, y), of shape (2,); floats or integers, perhaps far from the origin.
    sweeps: at least 1.
    rng: the only source of randomness.
    Returns floats of shape (sweeps, 2). Row t is (x, y) after sweep t + 1, so `start` has no row of
    its own. Drop nothing as burn-in.

    Example: for rho = 0.5 and start = [400, 1600], the first row is near [800, 400] if x goes
    first, and near [100, 200] if y does.
    """
    # BEGIN SOLUTION: draw each coordinate from its conditional in turn, and record each sweep.
    x, y = start
    spread = np.sqrt(1 - rho**2)
    chain = []
    for _ in range(sweeps):
        x = rng.normal(rho * y, spread)
        y = rng.normal(rho * x, spread)
        chain.append((x, y))
    return np.array(chain)
    # END SOLUTION


def autocorrelation(x: np.ndarray, max_lag: int) -> np.ndarray:
    """The estimates c_k / c_0 for the lags k = 0, 1, ..., max_lag.

    c_k = (1/n) sum_t (x[t] - mean) (x[t + k] - mean). The sum has n - k terms, and the mean is that
    of the whole series.

    x: shape (n,), with n >= 1; floats or integers, on any scale from 1e-12 to 1e12.
    max_lag: from 0 to n - 1.
    Returns shape (max_lag + 1,). If all entries of x are equal, the chain is stuck, and every lag
    gives 1. Compare the entries to find that out: rounding can leave c_0 slightly above 0.

    Example: [0, 0, 1, 0] and max_lag = 2 give [1, -5/12, -1/6].
    """
    # BEGIN SOLUTION: centre the series, and multiply it by shifted copies of itself.
    if x.min() == x.max():
        return np.ones(max_lag + 1)
    n = len(x)
    centred = x - x.mean()
    sums = np.array([centred[: n - k] @ centred[k:] for k in range(max_lag + 1)])
    return sums / sums[0]
    # END SOLUTION
