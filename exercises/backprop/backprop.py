"""Backpropagation. Arrays may hold floats or integers. No function may change its arguments."""

from collections.abc import Callable

import numpy as np

# A layer is (W, b, kind). It maps a batch X to activate(X @ W.T + b, kind).
Layer = tuple[np.ndarray, np.ndarray, str]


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
    # TODO: two matrix products and a sum. Let the shapes guide you.
    raise NotImplementedError


def activation_backward(G: np.ndarray, A: np.ndarray, kind: str) -> np.ndarray:
    """Turn the gradient with respect to A = activate(Z, kind) into the one with respect to Z.

    G: the gradient with respect to A, shape (n, m), with n >= 1 and m >= 1.
    A: the activation's OUTPUT, shape (n, m). It may have saturated at exactly 0, 1 or -1.
    kind: "identity", "relu", "tanh", "sigmoid" or "softmax". At its corner, relu has slope 0.
    Returns shape (n, m).

    Example: G = [[8]], A = [[0.5]] and "sigmoid" give [[2]].
    """
    # TODO: write each slope in terms of A. Softmax couples the entries of a row.
    raise NotImplementedError


def mlp_forward(X: np.ndarray, layers: list[Layer]) -> tuple[np.ndarray, object]:
    """Pass a batch through the layers in order, and keep what the backward pass will need.

    X: shape (n, p), one sample per row, with n >= 1.
    layers: one or more tuples (W, b, kind). A layer of width m has W of shape (m, width of its
        input) and b of shape (m,). Every layer, the last too, applies its own kind of activation.
    Returns (output, cache). The output has shape (n, width of the last layer). The cache is for
    your own mlp_backward: lay it out as you like, since no check looks inside.

    Example: X = [[1, 2]] and one layer ([[3, -1]], [4], "relu") give the output [[5]].
    """
    # TODO: apply each layer in turn, and remember its input and its output.
    raise NotImplementedError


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
    # TODO: run forward once, then visit the layers from last to first.
    raise NotImplementedError


def numerical_gradient(f: Callable[[np.ndarray], float], x: np.ndarray, step: float) -> np.ndarray:
    """Central differences: each entry is (f(x + step * e) - f(x - step * e)) / (2 * step).

    Here e has a 1 in that entry and zeros elsewhere.

    f: maps an array in the shape of x to a number.
    x: an array with one or more axes. It may hold integers, but the nudged copies must not.
    step: positive. Use it as it is, however large.
    Returns floats in the shape of x.

    Example: f(x) = sum(x ** 3), x = [1, 2] and step = 0.5 give [3.25, 12.25].
    """
    # TODO: nudge one entry at a time, up and down, always starting from x.
    raise NotImplementedError
