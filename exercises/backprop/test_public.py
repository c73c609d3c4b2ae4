"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, check, numerical_gradient

LESSON_X = np.array([[1.0, 2]])
LESSON_LAYERS = [
    (np.array([[1.0, -1], [0, 1], [2, -1]]), np.array([0.0, 0, 1]), "relu"),
    (np.array([[1.0, 2, -1]]), np.array([0.0]), "identity"),
]


def assert_layer_gradients(actual, expected):
    assert_close(len(actual), len(expected), "the length of `grads`")
    # A fault spreads towards the input, so report the layer in which it begins.
    for i in reversed(range(len(expected))):
        assert_close(actual[i][0], expected[i][0], f"the dW of `layers[{i}]`")
        assert_close(actual[i][1], expected[i][1], f"the db of `layers[{i}]`")


@check("affine_backward")
def test_affine_by_hand(student):
    """A batch of four samples, with two inputs and three outputs, gives the right gradients."""
    G = np.array([[0.0, 4, -2], [1, 0, 0], [0, 1, 0], [1, 1, 1]])
    X = np.array([[1.0, 2], [3, 0], [0, 1], [1, 1]])
    dX, dW, db = student.affine_backward(G, X, LESSON_LAYERS[0][0])
    assert_close(dX, [[-4, 6], [1, -1], [0, 1], [3, -1]], "dX")
    assert_close(dW, [[4, 1], [5, 10], [-1, -3]], "dW")
    assert_close(db, [2, 6, -1], "db")


@check("activation_backward")
def test_elementwise_slopes_by_hand(student):
    """Each elementwise activation multiplies the gradient by its slope.

    You are given the activation's output, not its input.
    """
    G = np.array([[8.0, -16]])
    for kind, A, expected in [
        ("identity", [3.0, -2], [8, -16]),
        ("relu", [0.0, 3], [0, -16]),
        ("tanh", [0.0, -0.5], [8, -12]),
        ("sigmoid", [0.5, 0.75], [2, -3]),
    ]:
        dZ = student.activation_backward(G, np.array([A]), kind)
        assert_close(dZ, [expected], f"the gradient through {kind}")


@check("activation_backward")
def test_softmax_by_hand(student):
    """A gradient on one output of a softmax reaches every input of that row."""
    G, A = np.array([[8.0, 0, 0], [1, 1, 1]]), np.array([[0.5, 0.25, 0.25], [0.1, 0.2, 0.7]])
    assert_close(student.activation_backward(G, A, "softmax"), [[2, -1, -1], [0, 0, 0]])


@check("mlp_forward")
def test_forward_by_hand(student):
    """The lesson's network maps $(1, 2)$ to 3, and $(2, 0)$ to $-3$, or 0 after a last ReLU."""
    output, _ = student.mlp_forward(np.array([[1.0, 2], [2, 0]]), LESSON_LAYERS)
    assert_close(output, [[3], [-3]], "the output")
    first, (W, b, _) = LESSON_LAYERS
    output, _ = student.mlp_forward(np.array([[1.0, 2], [2, 0]]), [first, (W, b, "relu")])
    assert_close(output, [[3], [0]], 'the output when the last layer is "relu"')


@check("mlp_backward")
def test_lesson_example(student):
    """The lesson's network gives the gradients in its table."""
    dX, grads = student.mlp_backward(np.array([[2.0]]), LESSON_X, LESSON_LAYERS)
    assert_layer_gradients(grads, [([[0, 0], [4, 8], [-2, -4]], [0, 4, -2]), ([[0, 4, 2]], [2])])
    assert_close(dX, [[-4, 6]], "dX")


@check("mlp_backward")
def test_backward_matches_differences(student, rng):
    """The gradients of a network with two tanh layers agree with finite differences."""
    X, W, b, V, c, G = (rng.normal(size=s) for s in [(5, 2), (3, 2), 3, (4, 3), 4, (5, 4)])

    def loss(X, W):
        return (G * np.tanh(np.tanh(X @ W.T + b) @ V.T + c)).sum()

    dX, grads = student.mlp_backward(G, X, [(W, b, "tanh"), (V, c, "tanh")])
    assert_close(len(grads), 2, "the length of `grads`")
    slopes = numerical_gradient(lambda moved: loss(X, moved), W)
    assert_close(grads[0][0], slopes, "the dW of `layers[0]`", atol=1e-5)
    assert_close(dX, numerical_gradient(lambda moved: loss(moved, W), X), "dX", atol=1e-5)


@check("numerical_gradient")
def test_differences_of_a_cubic(student):
    """For $\\sum_j x_j^3$, central differences give $3x_j^2 + h^2$, in a vector or a matrix."""
    for x in (np.array([1.0, 2]), np.array([[1.0, 0, -2], [3, 0.5, 1]])):
        assert_close(student.numerical_gradient(lambda v: np.sum(v**3), x, 0.5), 3 * x**2 + 0.25)
