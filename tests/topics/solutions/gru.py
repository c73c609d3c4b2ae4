import itertools
import math

import numpy as np


def sigmoid(a):
    return (1 + np.tanh(a / 2)) / 2


def rnn_step(x, h, W, U, b):
    return [math.tanh(w @ x + u @ h + bias) for w, u, bias in zip(W, U, b, strict=True)]


def affine(params, gate, x, state):
    matrix = np.column_stack([params[f"{name}_{gate}"] for name in "WUb"])
    return matrix @ np.concatenate([x, state, [1.0]])


def gates(x, h, params):
    z, r = (sigmoid(affine(params, gate, x, h)) for gate in "zr")
    return z, r, np.tanh(affine(params, "c", x, r * h))


def gru_step(x, h, params):
    z, _, c = gates(x, h, params)
    return c + z * (h - c)


def gru_sequence(X, h0, params):
    states = itertools.accumulate(X, lambda h, x: gru_step(x, h, params), initial=h0)
    return np.array(list(states), dtype=float)[1:]


def gru_step_backward(g, x, h, params):
    z, r, c = gates(x, h, params)
    # The Jacobians of the new state in the argument of each activation.
    by_c = np.diag((1 - z) * (1 - c * c))
    by_z = np.diag((h - c) * (z - z * z))
    by_r = by_c @ params["U_c"] @ np.diag(h * (r - r * r))
    by_x = by_z @ params["W_z"] + by_r @ params["W_r"] + by_c @ params["W_c"]
    by_h = np.diag(z) + by_z @ params["U_z"] + by_r @ params["U_r"] + by_c @ params["U_c"] * r
    grads = {}
    for gate, jacobian, state in [("c", by_c, r * h), ("r", by_r, h), ("z", by_z, h)]:
        da = g @ jacobian
        grads[f"b_{gate}"] = da.tolist()
        grads[f"U_{gate}"] = [[d * s for s in state] for d in da]
        grads[f"W_{gate}"] = [[d * v for v in x] for d in da]
    return g @ by_x, g @ by_h, grads
