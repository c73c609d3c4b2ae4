"""The reference against finite differences, sympy and scipy."""

import numpy as np
import pytest
import sympy
from scipy import optimize, special

from grader.checks import numerical_gradient
from solutions.backprop import backprop

ACTIVATIONS = {
    "identity": lambda Z: Z,
    "relu": lambda Z: np.where(Z > 0, Z, 0),
    "tanh": np.tanh,
    "sigmoid": special.expit,
    "softmax": lambda Z: special.softmax(Z, axis=1),
}


@pytest.mark.parametrize(("kind", "slope"), [("sigmoid", 0.25), ("tanh", 1)])
def test_slopes_at_zero(kind, slope):
    A = backprop.activate(np.zeros((1, 1)), kind)
    assert backprop.activation_backward(np.ones((1, 1)), A, kind).item() == pytest.approx(slope)


@pytest.mark.parametrize("kind", ACTIVATIONS)
def test_network_against_central_differences(kind):
    rng = np.random.default_rng(0)
    arrays = [rng.normal(size=shape) for shape in [(5, 3), (4, 3), 4, (2, 4), 2]]
    G, f = rng.normal(size=(5, 2)), ACTIVATIONS[kind]

    def output(X, W, b, V, c):
        return f(f(X @ W.T + b) @ V.T + c)

    X, W, b, V, c = arrays
    layers = [(W, b, kind), (V, c, kind)]
    np.testing.assert_allclose(backprop.mlp_forward(X, layers)[0], output(*arrays))
    dX, (first, second) = backprop.mlp_backward(G, X, layers)
    for i, gradient in enumerate([dX, *first, *second]):
        slopes = numerical_gradient(
            lambda moved, i=i: (G * output(*arrays[:i], moved, *arrays[i + 1 :])).sum(), arrays[i]
        )
        np.testing.assert_allclose(gradient, slopes, atol=1e-7)


def test_tiny_network_against_sympy():
    x, w, b, v, c = symbols = sympy.symbols("x w b v c")
    y = 1 / (1 + sympy.exp(-(v * sympy.tanh(w * x + b) + c)))
    point = dict(zip(symbols, [0.7, -1.2, 0.4, 2.0, 0.3], strict=True))
    layers = [
        (np.array([[point[w]]]), np.array([point[b]]), "tanh"),
        (np.array([[point[v]]]), np.array([point[c]]), "sigmoid"),
    ]
    dX, (first, second) = backprop.mlp_backward(np.ones((1, 1)), np.array([[point[x]]]), layers)
    expected = [float(y.diff(symbol).subs(point)) for symbol in symbols]
    assert [part.item() for part in (dX, *first, *second)] == pytest.approx(expected)


def test_numerical_gradient_against_an_exact_one():
    x = np.array([1, -2, 0, 3])
    slopes = backprop.numerical_gradient(optimize.rosen, x, 1e-5)
    np.testing.assert_allclose(slopes, optimize.rosen_der(x), rtol=1e-7)
