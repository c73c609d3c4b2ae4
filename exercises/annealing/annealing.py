"""Simulated annealing, to minimise a cost. No function may change its array arguments."""

from collections.abc import Callable

import numpy as np


def acceptance_probability(delta: float, T: float) -> float:
    """min(1, exp(-delta / T)): the chance of accepting a move that raises the cost by delta.

    delta: the new cost minus the old; any real number, or inf for a forbidden move.
    T: any positive number. The result must be right even where exp(-delta / T) would overflow.

    Example: delta = 100 and T = 100 give 1/e = 0.3679. A delta of 0 or less gives 1.
    """
    # TODO: only an uphill move needs the exponential.
    raise NotImplementedError


def anneal(
    f: Callable[[np.ndarray], float],
    neighbour: Callable[[np.ndarray, np.random.Generator], np.ndarray],
    start: np.ndarray,
    T0: float,
    gamma: float,
    steps: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, float, np.ndarray]:
    """One run of simulated annealing with geometric cooling.

    Step k = 0, 1, ..., steps - 1 proposes a neighbour of the current state, and moves there with
    the acceptance probability at the temperature T0 * gamma ** k. Never stop early.

    f: f(x) is the cost of one state. It is finite at `start`, and inf at forbidden states.
    neighbour: neighbour(x, rng) returns a proposal, as a new array. Call it once in each step.
    start: the first state, of shape (d,). It may hold integers even if later states do not.
    T0, gamma: T0 > 0 and 0 < gamma <= 1. The temperature may get tiny, but never rounds to 0.
    steps: at least 0.
    rng: the only source of randomness.
    Returns (best, best_cost, trace). `best` is the cheapest state that the run was ever in, the
    start included, and the earliest if several tie. `trace` has shape (steps + 1,): the cost of the
    start, and then the cost of the current state after each step, whether or not it moved.

    Example: a run through the states [0], [1], [2], [2], [3], which cost 2, 4, 1, 1, 3, returns
    ([2], 1, [2, 4, 1, 1, 3]).
    """
    # TODO: keep the current state and the best one apart, and cool in every step.
    raise NotImplementedError


def anneal_with_restarts(
    f: Callable[[np.ndarray], float],
    neighbour: Callable[[np.ndarray, np.random.Generator], np.ndarray],
    starts: np.ndarray,
    T0: float,
    gamma: float,
    steps: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, float, np.ndarray]:
    """The best result of independent runs of `anneal`, one from each row of `starts`.

    starts: shape (runs, d), with runs >= 1.
    The other arguments are as for `anneal`. Every run begins at T0, and takes all `steps` steps.
    Returns (best, best_cost, costs). `costs` has shape (runs,), and holds each run's best cost in
    the order of `starts`. `best` is the best state of the run with the least of these, and of the
    earliest such run if several tie.

    Example: runs whose best states are [0], [2] and [5], at the costs 2, 1 and 1, give
    ([2], 1, [2, 1, 1]).
    """
    # TODO: anneal from each start, and pick the winner.
    raise NotImplementedError
