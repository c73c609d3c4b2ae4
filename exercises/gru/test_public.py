"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, check

ONE = np.array([1.0])
SHIFT = np.array([[0.0, 1], [0, 0]])  # moves a state's second entry into the first place


def make_params(m, p, fill=np.zeros):
    shapes = {"W": (m, p), "U": (m, m), "b": (m,)}
    return {f"{kind}_{part}": fill(shape) for part in "zrc" for kind, shape in shapes.items()}


def lesson_params():
    return make_params(1, 1) | {"W_z": np.log([[3.0]]), "U_c": np.log([[4.0]])}


@check("rnn_step")
def test_plain_step_by_hand(student):
    """A plain step with three inputs and two units is right."""
    x, h, W = np.array([1.0, 0, -1]), np.array([0.5, -0.25]), np.array([[1.0, 2, 0], [0, 1, 1]])
    assert_close(student.rnn_step(x, h, W, SHIFT, np.array([0, 0.5])), np.tanh([0.75, -0.5]))


@check("gru_step")
def test_lesson_step(student):
    """The lesson's example gives the new state 0.9."""
    assert_close(student.gru_step(ONE, ONE, lesson_params()), [0.9])


@check("gru_step")
def test_reset_acts_before_the_matrix(student):
    """With $r = (1/2, 3/4)$, the candidate reads three quarters of the second entry.

    Multiply the state by $r$ first, and then by $U_c$.
    """
    params = make_params(2, 1) | {"b_r": np.log([1.0, 3]), "U_c": SHIFT}
    assert_close(student.gru_step(ONE, np.array([0.0, 1]), params), [np.tanh(0.75) / 2, 0.5])


@check("gru_sequence")
def test_zero_parameters_halve_the_state(student):
    """With every parameter zero, each step halves the state."""
    states = student.gru_sequence(np.ones((3, 4)), np.array([4.0, -2]), make_params(2, 4))
    assert_close(states, [[2, -1], [1, -0.5], [0.5, -0.25]])


@check("gru_sequence")
def test_inputs_are_read_in_order(student):
    """A pulse in the second input shows from the second state onwards."""
    params = make_params(1, 1) | {"W_c": np.log([[2.0]])}
    states = student.gru_sequence(np.array([[0.0], [1], [0], [0]]), np.zeros(1), params)
    assert_close(states, [[0], [0.3], [0.15], [0.075]])


@check("gru_step_backward")
def test_lesson_gradients(student):
    """The lesson's example gives the gradients in its table."""
    dx, dh, grads = student.gru_step_backward(ONE, ONE, ONE, lesson_params())
    assert_close(dx, [0.075 * np.log(3)], "dx")
    assert_close(dh, [0.75 + 0.16 * np.log(2)], "dh")
    da_r = 0.08 * np.log(2)
    expected = {"W_z": [[0.075]], "U_z": [[0.075]], "b_z": [0.075]}
    expected |= {"W_r": [[da_r]], "U_r": [[da_r]], "b_r": [da_r]}
    expected |= {"W_c": [[0.16]], "U_c": [[0.08]], "b_c": [0.16]}
    assert_close(grads, expected, "`grads`")


@check("gru_step_backward")
def test_paths_through_the_gates(student):
    """The old state also gets a gradient through each gate.

    Here the second entry of the state drives the first entry of both gates. Mind the transposes.
    """
    params = make_params(2, 1) | {"U_z": SHIFT, "U_r": 2 * SHIFT, "U_c": np.eye(2)}
    params["b_c"] = np.array([-2.0, 0])
    # Now z = r = 1/2 and c = 0. The first entries of da_z, ds and da_r are 1, 1/2 and 1/2.
    _, dh, _ = student.gru_step_backward(np.array([1.0, 0]), ONE, np.array([4.0, 0]), params)
    assert_close(dh, [0.75, 2], "dh")
