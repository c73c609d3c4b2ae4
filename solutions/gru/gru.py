"""Gated recurrent units. Arrays may hold floats or integers. No function may change its arguments.

An input x has shape (p,) and a state h has shape (m,), with p >= 1 and m >= 1. There is no batch.
A GRU's `params` is a dict of nine arrays:

    "W_z", "W_r", "W_c"    shape (m, p), which multiply the input
    "U_z", "U_r", "U_c"    shape (m, m), which multiply the state
    "b_z", "b_r", "b_c"    shape (m,)
"""

import numpy as np


# GIVEN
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
    # BEGIN SOLUTION: two matrix-vector products, the bias, and the activation.
    return np.tanh(W @ x + U @ h + b)
    # END SOLUTION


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
    # BEGIN SOLUTION: find the two gates and the candidate, then blend.
    z, _, c = _gates(x, h, params)
    return z * h + (1 - z) * c
    # END SOLUTION


def gru_sequence(X: np.ndarray, h0: np.ndarray, params: dict[str, np.ndarray]) -> np.ndarray:
    """The states that a GRU passes through as it reads the rows of X in order, starting from h0.

    X: shape (T, p), one time step per row. T may be 0, or in the thousands.
    h0: shape (m,).
    Returns floats of shape (T, m). Row t is the state just after reading X[t], so h0 is not a row.

    Example: if every parameter is zero, h0 = [4] and three inputs give [[2], [1], [0.5]].
    """
    # BEGIN SOLUTION: feed each step the state that the step before it returned.
    states = np.zeros((len(X), len(h0)))
    h = h0
    for t, x in enumerate(X):
        h = gru_step(x, h, params)
        states[t] = h
    return states
    # END SOLUTION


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
    # BEGIN SOLUTION: go back through the blend, the candidate and the gates. Add up all paths.
    z, r, c = _gates(x, h, params)
    da_z = g * (h - c) * z * (1 - z)
    da_c = g * (1 - z) * (1 - c**2)
    ds = params["U_c"].T @ da_c
    da_r = ds * h * r * (1 - r)

    dx = params["W_z"].T @ da_z + params["W_r"].T @ da_r + params["W_c"].T @ da_c
    dh = g * z + ds * r + params["U_z"].T @ da_z + params["U_r"].T @ da_r
    grads = {}
    for part, da, state in [("z", da_z, h), ("r", da_r, h), ("c", da_c, r * h)]:
        grads[f"W_{part}"] = np.outer(da, x)
        grads[f"U_{part}"] = np.outer(da, state)
        grads[f"b_{part}"] = da
    return dx, dh, grads
    # END SOLUTION


# BEGIN SOLUTION
def _gates(x, h, params):
    z = sigmoid(params["W_z"] @ x + params["U_z"] @ h + params["b_z"])
    r = sigmoid(params["W_r"] @ x + params["U_r"] @ h + params["b_r"])
    c = np.tanh(params["W_c"] @ x + params["U_c"] @ (r * h) + params["b_c"])
    return z, r, c


# END SOLUTION
