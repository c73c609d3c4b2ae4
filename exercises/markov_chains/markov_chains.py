"""Finite Markov chains. No function may change its arguments.

Throughout, Q has shape (n, n), with 1 <= n <= 30, and holds floats or integers. Q[x, y] is the
probability of moving from state x to state y, so each row sums to 1. A distribution has shape (n,).
"""

import numpy as np


def propagate(pi: np.ndarray, Q: np.ndarray, steps: int) -> np.ndarray:
    """The distribution of the chain after `steps` steps, if it starts with the distribution pi.

    pi: shape (n,); floats or integers that sum to 1.
    Q: any transition matrix. It may be periodic, or impossible to diagonalise.
    steps: from 0 to 10000. After 0 steps the distribution is pi.
    Returns shape (n,).

    Example: pi = [1, 0], Q = [[0.9, 0.1], [0.3, 0.7]] and steps = 2 give [0.84, 0.16].
    """
    # TODO: the distribution is a row, and each step is one multiplication by Q.
    raise NotImplementedError


def stationary_distribution(Q: np.ndarray) -> np.ndarray:
    """A distribution pi with pi Q = pi. If there are several, any one will do.

    Q: any transition matrix. It may be periodic or reducible, and its positive entries may be as
        small as 0.001.
    Returns real numbers of shape (n,). To within 1e-7, no entry is negative, the entries sum to 1,
    and each entry of pi Q equals that of pi.

    Example: [[0.9, 0.1], [0.3, 0.7]] gives [0.75, 0.25].
    """
    # TODO: solve the balance equations together with the condition on the sum.
    raise NotImplementedError


def is_irreducible(Q: np.ndarray) -> bool:
    """Whether every state can reach every other state, in some number of steps.

    A move is possible if its probability is positive, however small: even 1e-200 counts.
    A chain with one state is irreducible.

    Example: [[0, 1], [1, 0]] gives True, and [[0.5, 0.5], [0, 1]] gives False.
    """
    # TODO: search the graph of possible moves.
    raise NotImplementedError


def period(Q: np.ndarray, state: int) -> int:
    """The greatest common divisor of all t >= 1 for which `state` can return to itself in t steps.

    Q: any transition matrix, so other states may have other periods. As in is_irreducible, every
        positive probability counts.
    state: from 0 to n - 1.
    Returns 0 if the chain can never return to `state`.

    Example: Q = [[0, 1, 0], [0, 0, 1], [0, 1, 0]] gives 0 for state 0, and 2 for states 1 and 2.
    """
    # TODO: keep the states that a return walk can use, and combine the moves among them.
    raise NotImplementedError


def satisfies_detailed_balance(pi: np.ndarray, Q: np.ndarray, tol: float) -> bool:
    """Whether |pi[x] Q[x, y] - pi[y] Q[y, x]| <= tol for every pair of states x and y.

    pi: any distribution, of shape (n,). It may have zeros, and need not be stationary.
    tol: at least 0. It is an absolute tolerance for each pair, with no relative part.

    Example: with Q = [[0.9, 0.1], [0.3, 0.7]] and tol = 1e-9, pi = [0.75, 0.25] gives True, and
    pi = [0.5, 0.5] gives False.
    """
    # TODO: build the matrix of flows, and compare each with the opposite one.
    raise NotImplementedError
