"""Backpropagation. Arrays may hold floats or integers. No function may change its arguments."""

from collections.abc import Callable

import numpy as np

# A layer is (W, b, kind). It maps a batch X to activate(X @ W.T + b, kind).
Layer = tuple[np.ndarray, np.ndarray, str]


# GIVEN
def activate(Z: np.ndarray, kind: str) -> np.ndarray:
    """Apply an activation to a batch Z. Softmax acts on each row, and the others on each entry."""
    if kind == "identity":
        return Z
    if kind == "relu":
        return np.maximum(Z, 0)
    if kind == "tanh":
        return np.tanh(Z)
    if kind == "sigmoid":
        return np.exp(-np.logaddexp(0, -Z))
    if kind == "softmax":
        powers = np.exp(Z - Z.max(axis=1, keepdims=True))
        return powers / powers.sum(axis=1, keepdims=True)
    raise ValueError(f"unknown activation {kind!r}")


def affine_backward(
    G: np.ndarray, X: np.ndarray, W: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Turn the gradient of a loss with respect to Y = X @ W.T + b into those for X, W and b.

    G: the gradient with respect to Y, shape (n, m). If the loss is a mean, G already holds its
        factor 1/n, so do not divide again.
    X: shape (n, p), one sample per row.
    W: shape (m, p), one output per row. Each of n, m and p is at least 1.
    Returns (dX, dW, db), of shapes (n, p), (m, p) and (m,).

    Example: G = [[2]], X = [[1, 3]] and W = [[4, 5]] give ([[8, 10]], [[2, 6]], [2]).
    """
    # BEGIN SOLUTION: two matrix products and a sum. Let the shapes guide you.
    return G @ W, G.T @ X, G.sum(axis=0)
    # END SOLUTION


def activation_backward(G: np.ndarray, A: np.ndarray, kind: str) -> np.ndarray:
    """Turn the gradient with respect to A = activate(Z, kind) into the one with respect to Z.

    G: the gradient with respect to A, shape (n, m), with n >= 1 and m >= 1.
    A: the activation's OUTPUT, shape (n, m). It may have saturated at exactly 0, 1 or -1.
    kind: "identity", "relu", "tanh", "sigmoid" or "softmax". At its corner, relu has slope 0.
    Returns shape (n, m).

    Example: G = [[8]], A = [[0.5]] and "sigmoid" give [[2]].
    """
    # BEGIN SOLUTION: write each slope in terms of A. Softmax couples the entries of a row.
    if kind == "relu":
        return G * (A > 0)
    if kind == "tanh":
        return G * (1 - A**2)
    if kind == "sigmoid":
        return G * A * (1 - A)
    if kind == "softmax":
        return A * (G - (G * A).sum(axis=1, keepdims=True))
    return G
    # END SOLUTION


def mlp_forward(X: np.ndarray, layers: list[Layer]) -> tuple[np.ndarray, object]:
    """Pass a batch through the layers in order, and keep what the backward pass will need.

    X: shape (n, p), one sample per row, with n >= 1.
    layers: one or more tuples (W, b, kind). A layer of width m has W of shape (m, width of its
        input) and b of shape (m,). Every layer, the last too, applies its own kind of activation.
    Returns (output, cache). The output has shape (n, width of the last layer). The cache is for
    your own mlp_backward: lay it out as you like, since no check looks inside.

    Example: X = [[1, 2]] and one layer ([[3, -1]], [4], "relu") give the output [[5]].
    """
    # BEGIN SOLUTION: apply each layer in turn, and remember its input and its output.
    cache = [X]
    for W, b, kind in layers:
        cache.append(activate(cache[-1] @ W.T + b, kind))
    return cache[-1], cache
    # END SOLUTION


def mlp_backward(
    G: np.ndarray, X: np.ndarray, layers: list[Layer]
) -> tuple[np.ndarray, list[tuple[np.ndarray, np.ndarray]]]:
    """The gradients of a loss with respect to a network's input and all its parameters.

    G: the gradient with respect to the output of mlp_forward(X, layers), in that output's shape.
        The output is taken after the last activation, even if that is a softmax.
    X, layers: as for mlp_forward. Call it once, to get your cache.
    Returns (dX, grads). dX has the shape of X. grads[i] is the pair (dW, db) for layers[i], in
    the shapes of its W and b. As in affine_backward, nothing is divided by n.

    Example: G = [[2]] and the example above give ([[6, -2]], [([[2, 4]], [2])]).
    """
    # BEGIN SOLUTION: run forward once, then visit the layers from last to first.
    _, cache = mlp_forward(X, layers)
    grads = []
    for i, (W, _, kind) in reversed(list(enumerate(layers))):
        G = activation_backward(G, cache[i + 1], kind)
        G, dW, db = affine_backward(G, cache[i], W)
        grads.append((dW, db))
    return G, grads[::-1]
    # END SOLUTION


def numerical_gradient(f: Callable[[np.ndarray], float], x: np.ndarray, step: float) -> np.ndarray:
    """Central differences: each entry is (f(x + step * e) - f(x - step * e)) / (2 * step).

    Here e has a 1 in that entry and zeros elsewhere.

    f: maps an array in the shape of x to a number.
    x: an array with one or more axes. It may hold integers, but the nudged copies must not.
    step: positive. Use it as it is, however large.
    Returns floats in the shape of x.

    Example: f(x) = sum(x ** 3), x = [1, 2] and step = 0.5 give [3.25, 12.25].
    """
    # BEGIN SOLUTION: nudge one entry at a time, up and down, always starting from x.
    slopes = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        nudge = np.zeros(x.shape)
        nudge[index] = step
        slopes[index] = (f(x + nudge) - f(x - nudge)) / (2 * step)
    return slopes
    # END SOLUTION
