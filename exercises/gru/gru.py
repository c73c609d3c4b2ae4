"""Gated recurrent units. Arrays may hold floats or integers. No function may change its arguments.

An input x has shape (p,) and a state h has shape (m,), with p >= 1 and m >= 1. There is no batch.
A GRU's `params` is a dict of nine arrays:

    "W_z", "W_r", "W_c"    shape (m, p), which multiply the input
    "U_z", "U_r", "U_c"    shape (m, m), which multiply the state
    "b_z", "b_r", "b_c"    shape (m,)
"""

import numpy as np


def sigmoid(a: np.ndarray) -> np.ndarray:
    """1 / (1 + exp(-a)) in each entry, without overflow."""
    return np.exp(-np.logaddexp(0, -a))


def rnn_step(
    x: np.ndarray, h: np.ndarray, W: np.ndarray, U: np.ndarray, b: np.ndarray
) -> np.ndarray:
    """The next state of a plain recurrent network: tanh(W x + U h + b).

    x: shape (p,). h: shape (m,). W: shape (m, p). U: shape (m, m). b: shape (m,).
    Returns shape (m,).

    Example: x = [1], h = [2], W = [[3]], U = [[-1]] and b = [0] give [tanh(1)].
    """
    # TODO: two matrix-vector products, the bias, and the activation.
    raise NotImplementedError


def gru_step(x: np.ndarray, h: np.ndarray, params: dict[str, np.ndarray]) -> np.ndarray:
    """The next state of a GRU, z * h + (1 - z) * c, where * acts entry by entry and

        z = sigmoid(W_z x + U_z h + b_z)        the share of the OLD state that is kept
        r = sigmoid(W_r x + U_r h + b_r)
        c = tanh(W_c x + U_c (r * h) + b_c)     the reset acts BEFORE the matrix U_c

    x, h, params: as at the top of this file. The entries of h may be any real numbers. The
        arguments of sigmoid and tanh may be in the thousands, so that a gate is exactly 0 or 1.
    Returns shape (m,).

    Example: if every parameter is zero, h = [4, -2] gives [2, -1], whatever x is.
    """
    # TODO: find the two gates and the candidate, then blend.
    raise NotImplementedError


def gru_sequence(X: np.ndarray, h0: np.ndarray, params: dict[str, np.ndarray]) -> np.ndarray:
    """The states that a GRU passes through as it reads the rows of X in order, starting from h0.

    X: shape (T, p), one time step per row. T may be 0, or in the thousands.
    h0: shape (m,).
    Returns floats of shape (T, m). Row t is the state just after reading X[t], so h0 is not a row.

    Example: if every parameter is zero, h0 = [4] and three inputs give [[2], [1], [0.5]].
    """
    # TODO: feed each step the state that the step before it returned.
    raise NotImplementedError


def gru_step_backward(
    g: np.ndarray, x: np.ndarray, h: np.ndarray, params: dict[str, np.ndarray]
) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
    """Turn the gradient of a loss with respect to gru_step(x, h, params) into those for its inputs.

    g: the gradient with respect to the new state, shape (m,).
    x, h, params: as for gru_step, so h is the state BEFORE the step. Recompute the gates from them.
    Returns (dx, dh, grads). dx has shape (p,) and dh has shape (m,). grads has exactly the nine
    keys of params, each with the gradient for that array, in its shape.

    Example: if every parameter is zero, g = [1], x = [3] and h = [4] give dx = [0], dh = [0.5],
    grads["b_z"] = [1], grads["W_c"] = [[1.5]] and grads["U_c"] = [[1]].
    """
    # TODO: go back through the blend, the candidate and the gates. Add up all paths.
    raise NotImplementedError
