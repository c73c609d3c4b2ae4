"""Checks that you can run yourself, with `grade check` or `pytest`."""

from pathlib import Path

import numpy as np

from grader.checks import assert_at_least, assert_close, assert_shape, check

HIDDEN_KINDS = {
    "relu": lambda Z: np.maximum(Z, 0),
    "tanh": np.tanh,
    "sigmoid": lambda Z: (1 + np.tanh(Z / 2)) / 2,
}
EXAMPLE = [(np.ones((2, 1)), np.zeros(2), "identity")], np.array([[2.0]]), np.array([0])


def read_digits(path):
    table = np.loadtxt(path, delimiter=",", skiprows=1, dtype=int)
    return table[:, :-1] / 16, table[:, -1]


PIXELS, DIGITS = read_digits(Path(__file__).with_name("digits.csv"))


def accuracy_of(layers, X, y):
    """Run a network without the student's code, and see that it is of the kind asked for."""
    kinds = [kind for _, _, kind in layers]
    assert len(kinds) >= 2, "The network has no hidden layer."
    assert set(kinds[:-1]) <= set(HIDDEN_KINDS), "A hidden layer must be relu, tanh or sigmoid."
    assert kinds[-1] == "identity", "The last layer must be an identity layer."
    for number, (W, b, kind) in enumerate(layers, 1):
        width = 10 if number == len(layers) else b.size
        assert_shape(b, (width,), f"b of layer {number}")
        assert_shape(W, (width, X.shape[1]), f"W of layer {number}")
        X = X @ W.T + b
        if kind != "identity":
            X = HIDDEN_KINDS[kind](X)
    return np.mean(X.argmax(axis=1) == y)


@check("objective")
def test_objective_of_the_lesson(student):
    r"""The lesson's example, once or repeated, has $F = \ln 2 + 1/2$ and the gradients shown."""
    layers, X, y = EXAMPLE
    for copies in (1, 3):
        value, grads = student.objective(layers, X.repeat(copies, axis=0), y.repeat(copies), 0.5)
        assert_close(value, np.log(2) + 0.5, "the objective")
        assert_close(grads, [(np.array([[-0.5], [1.5]]), np.array([-0.5, 0.5]))], "the gradients")


@check("train")
def test_step_of_the_lesson(student):
    """One step on the lesson's example gives the last row of its table."""
    layers = student.train(*EXAMPLE, [np.array([0])], 0.5, 0.5)
    expected = [(np.array([[1.25], [0.25]]), np.array([0.25, -0.25]), "identity")]
    assert_close(layers, expected, "the layers")


@check("fit_network")
def test_reads_most_digits(student, rng):
    """Trained on 700 images, your network reads at least 85% of the other 300.

    If its accuracy on the training images is low too, change the step or train for longer.
    """
    layers = student.fit_network(PIXELS[:700], DIGITS[:700], rng)
    assert_at_least(accuracy_of(layers, PIXELS[700:], DIGITS[700:]), 0.85, "the accuracy")
