"""The reference against scalar loops and finite differences."""

import math

import numpy as np
import pytest

from exercises.gru.test_public import make_params
from grader.checks import numerical_gradient
from solutions.gru import gru


@pytest.fixture
def step():
    rng = np.random.default_rng(0)
    params = make_params(3, 2, lambda shape: rng.normal(size=shape))
    return rng.normal(size=2), rng.normal(size=3), params


def scalar_step(x, h, params):
    def affine(part, i, state):
        total = params[f"b_{part}"][i]
        total += sum(params[f"W_{part}"][i, j] * x[j] for j in range(len(x)))
        return total + sum(params[f"U_{part}"][i, j] * state[j] for j in range(len(h)))

    units = range(len(h))
    z = [1 / (1 + math.exp(-affine("z", i, h))) for i in units]
    reset = [h[i] / (1 + math.exp(-affine("r", i, h))) for i in units]
    return [z[i] * h[i] + (1 - z[i]) * math.tanh(affine("c", i, reset)) for i in units]


def test_zero_parameters_halve_the_state():
    states = gru.gru_sequence(np.ones((3, 2)), np.array([4]), make_params(1, 2))
    np.testing.assert_allclose(states, [[2], [1], [0.5]])


def test_sequence_against_scalar_loops(step):
    _, h, params = step
    X = np.random.default_rng(1).normal(size=(6, 2))
    for x, state in zip(X, gru.gru_sequence(X, h, params), strict=True):
        h = scalar_step(x, h, params)
        np.testing.assert_allclose(state, h)


def test_backward_against_finite_differences(step):
    x, h, params = step
    g = np.array([0.5, -2, 1])
    dx, dh, grads = gru.gru_step_backward(g, x, h, params)
    arrays = params | {"x": x, "h": h}

    def loss(values):
        return g @ scalar_step(values["x"], values["h"], values)

    assert grads.keys() == params.keys()
    for name, gradient in (grads | {"x": dx, "h": dh}).items():
        slopes = numerical_gradient(lambda a, name=name: loss(arrays | {name: a}), arrays[name])
        np.testing.assert_allclose(gradient, slopes, atol=1e-8)


def test_saturated_update_gate_has_the_identity_as_jacobian(step):
    x, h, params = step
    params["b_z"] = np.full(3, 50.0)
    rows = [gru.gru_step_backward(g, x, h, params)[1] for g in np.eye(3)]
    np.testing.assert_allclose(rows, np.eye(3), atol=1e-12)


def test_extreme_gates_give_the_plain_network(step):
    x, h, params = step
    params |= {"b_z": np.full(3, -50.0), "b_r": np.full(3, 50.0)}
    plain = gru.rnn_step(x, h, params["W_c"], params["U_c"], params["b_c"])
    np.testing.assert_allclose(plain, scalar_step(x, h, params))
