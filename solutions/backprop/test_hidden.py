import numpy as np

from exercises.backprop.test_public import assert_layer_gradients
from grader.checks import assert_close, check

# Square shapes hide a missing transpose from numpy, and axes of length 1 invite a stray squeeze.
AFFINE_SIZES = [(5, 3, 2), (2, 3, 3), (1, 2, 4), (3, 1, 2), (3, 2, 1), (1, 1, 1)]
BATCH_SHAPES = [(5, 3), (4, 4), (1, 3), (3, 1)]
NETWORKS = [
    (5, [3, 4, 2], ["tanh", "sigmoid"]),
    (3, [3, 3, 3, 3], ["sigmoid", "tanh", "identity"]),
    (6, [2, 7, 5, 4, 3], ["relu", "identity", "tanh", "softmax"]),
    (4, [2, 3, 5], ["softmax", "relu"]),
    (1, [4, 2], ["tanh"]),
    (2, [1, 1, 1], ["identity", "sigmoid"]),
]
INTEGERS = np.array([[1, -2, 0], [3, 1, -1]])


def affine_problems(rng):
    for n, m, p in AFFINE_SIZES:
        yield rng.normal(size=(n, m)), rng.normal(size=(n, p)), rng.normal(size=(m, p))
    yield INTEGERS, rng.normal(size=(2, 2)), rng.normal(size=(3, 2))
    yield rng.normal(size=(2, 2)), INTEGERS, INTEGERS[::-1].copy()


def networks(rng):
    """Triples (G, X, layers). The last one holds integers only."""
    for n, widths, kinds in NETWORKS:
        layers = [
            (rng.normal(size=(m, p)), rng.normal(size=m), kind)
            for p, m, kind in zip(widths, widths[1:], kinds, strict=False)
        ]
        yield rng.normal(size=(n, widths[-1])), rng.normal(size=(n, widths[0])), layers
    layers = [
        (INTEGERS, np.array([-4, 1]), "tanh"),
        (np.array([[2, -1]]), np.array([1]), "sigmoid"),
    ]
    yield np.array([[3], [-2]]), INTEGERS.copy(), layers


def assert_backward_through(kind, student, reference, rng):
    for shape in BATCH_SHAPES:
        A = reference.activate(2 * rng.normal(size=shape), kind)
        for G in (rng.normal(size=shape), rng.integers(-5, 6, size=shape)):
            assert_close(
                student.activation_backward(G, A, kind),
                reference.activation_backward(G, A, kind),
                f"the gradient through {kind}",
            )


@check("affine_backward")
def test_affine_input_gradient(student, reference, rng):
    """The gradient for the input is right for every shape.

    `dX` has the shape of `X`, even for one sample or one input.
    """
    for problem in affine_problems(rng):
        dX, _, _ = student.affine_backward(*problem)
        assert_close(dX, reference.affine_backward(*problem)[0], "dX")


@check("affine_backward", points=2)
def test_affine_parameter_gradients(student, reference, rng):
    """The gradients for the weights and the bias are right for every shape.

    Both add up the samples' contributions. `db` has one axis, even for one sample or one output.
    """
    for problem in affine_problems(rng):
        _, dW, db = student.affine_backward(*problem)
        assert_close(dW, reference.affine_backward(*problem)[1], "dW")
        assert_close(db, reference.affine_backward(*problem)[2], "db")


@check("affine_backward")
def test_affine_with_square_matrices(student, reference, rng):
    """The gradients are right when every matrix is square.

    Here numpy accepts a wrong transpose. Work out each product for three different sizes.
    """
    problem = [rng.normal(size=(4, 4)) for _ in range(3)]
    actual, expected = student.affine_backward(*problem), reference.affine_backward(*problem)
    for name, got, wanted in zip(["dX", "dW", "db"], actual, expected, strict=True):
        assert_close(got, wanted, name)


@check("activation_backward", points=2)
def test_smooth_activations(student, reference, rng):
    """The gradients through tanh and the sigmoid are right for every shape.

    Write each slope in terms of the output `A`. `G` may hold integers.
    """
    for kind in ("tanh", "sigmoid"):
        assert_backward_through(kind, student, reference, rng)


@check("activation_backward")
def test_piecewise_linear_activations(student, reference, rng):
    """The gradients through relu and the identity are right.

    For relu, the sign of `G` plays no part, and any positive output has slope 1, however small.
    """
    for kind in ("relu", "identity"):
        assert_backward_through(kind, student, reference, rng)
    G, A = np.array([[-2.0, 3, 5]]), np.array([[1e-12, 0, 40]])
    assert_close(student.activation_backward(G, A, "relu"), [[-2, 0, 5]])


@check("activation_backward", points=2)
def test_softmax_activation(student, reference, rng):
    """The gradient through a softmax is right for every shape.

    The entries of a row are coupled, and different rows are not. Each row of the result sums to 0.
    """
    assert_backward_through("softmax", student, reference, rng)


@check("activation_backward")
def test_saturated_activations(student):
    """No gradient passes through a saturated activation.

    An output can be exactly 0, 1 or $-1$, even as an integer. Do not try to recover the input.
    """
    G, A = np.array([[0.5, -2], [3, 1.5]]), np.array([[1, 0], [0, 1]])
    for kind, output in [("sigmoid", A), ("softmax", A), ("tanh", 2.0 * A - 1), ("relu", 0 * A)]:
        dZ = student.activation_backward(G, output, kind)
        assert_close(dZ, np.zeros((2, 2)), f"the gradient through {kind}")


@check("mlp_forward", points=3)
def test_output_of_any_network(student, reference, rng):
    """The output is right for any depth, widths and activations.

    Try one layer, square weights, one sample and integers. The last layer has an activation too.
    """
    for _, X, layers in networks(rng):
        output, _ = student.mlp_forward(X, layers)
        assert_close(output, reference.mlp_forward(X, layers)[0], "the output")


@check("mlp_backward", points=3)
def test_parameter_gradients_of_any_network(student, reference, rng):
    """Every layer's gradients are right, for any depth, widths and activations.

    List them in the order of `layers`. A softmax may stand anywhere, and gets no shortcut.
    """
    for problem in networks(rng):
        _, grads = student.mlp_backward(*problem)
        assert_layer_gradients(grads, reference.mlp_backward(*problem)[1])


@check("mlp_backward", points=2)
def test_input_gradient_of_any_network(student, reference, rng):
    """The gradient for the network's input is right.

    It is what the first layer's affine step hands on.
    """
    for problem in networks(rng):
        dX, _ = student.mlp_backward(*problem)
        assert_close(dX, reference.mlp_backward(*problem)[0], "dX")


def coupled(x):
    """Each slope depends on every entry, so a nudge that is left behind shows."""
    return float(np.sin(np.linspace(0.5, 1.5, np.size(x)) @ np.ravel(x)) + np.sum(np.square(x)))


def on_shape(shape):
    def f(x):
        return coupled(x) if np.shape(x) == shape else np.nan

    return f


@check("numerical_gradient", points=2)
def test_differences_of_any_shape(student, reference, rng):
    """Central differences are right for any shape and step.

    Give `f` an array in the shape of `x`, with one entry moved. Use the step that you are given.
    """
    for shape, step in [((4,), 0.3), ((2, 3), 1e-5), ((3, 3), 2.0), ((2, 1, 2), 0.1), ((1,), 0.5)]:
        problem = on_shape(shape), 2 * rng.normal(size=shape), step
        expected = reference.numerical_gradient(*problem)
        assert_close(student.numerical_gradient(*problem), expected, atol=1e-7)


@check("numerical_gradient")
def test_differences_at_integers(student, reference):
    """Central differences are right where `x` holds integers.

    An array of integers can hold neither a small nudge nor a fractional slope.
    """
    for x in (INTEGERS, INTEGERS[1].copy()):
        problem = coupled, x, 0.25
        assert_close(student.numerical_gradient(*problem), reference.numerical_gradient(*problem))
