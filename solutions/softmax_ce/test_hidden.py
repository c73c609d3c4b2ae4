import numpy as np

from grader.checks import assert_close, check

# Square shapes hide a wrong axis from numpy, and single rows and columns invite a stray squeeze.
SHAPES = [(5, 3), (2, 7), (4, 4), (1, 3), (3, 1), (1, 1)]
EXTREME = np.array([[1e4, -1e4, 0], [-1e4, -1e4 + 1, -1e4], [2, 1, -800], [1e4, 1e4 - 2, 9e3]])
INTEGERS = np.array([[1, 4, 2], [0, -3, 0]])


def both_kinds_of_target(rng, n, classes):
    return rng.integers(classes, size=n), rng.dirichlet(np.ones(classes), size=n)


def assert_loss_and_gradient(actual, expected):
    assert_close(actual[0], expected[0], "the loss")
    assert_close(actual[1], expected[1], "the gradient")


@check("log_softmax", points=2)
def test_log_softmax_of_any_shape(student, reference, rng):
    """Log-probabilities are right for every shape, and for integer logits.

    Try a square matrix, a single row, a single column and an array of integers.
    """
    for logits in [INTEGERS, *(3 * rng.normal(size=shape) for shape in SHAPES)]:
        assert_close(student.log_softmax(logits), reference.log_softmax(logits))


@check("log_softmax", points=2)
def test_log_softmax_at_the_extremes(student, reference):
    """Log-probabilities stay accurate for logits up to $\\pm 10^4$.

    Rows may be on very different scales, and a probability may be too small for a float. Clipping,
    or adding a small number inside the logarithm, gives a finite answer but a wrong one.
    """
    assert_close(student.log_softmax(EXTREME), reference.log_softmax(EXTREME))


@check("softmax_jacobian", points=2)
def test_jacobian_of_any_size(student, reference, rng):
    """The Jacobian is right for any number of classes, and for integer logits.

    Every row should sum to zero. With one class the result is still a matrix.
    """
    for z in [INTEGERS[0], *(2 * rng.normal(size=classes) for classes in (6, 2, 1))]:
        assert_close(student.softmax_jacobian(z), reference.softmax_jacobian(z))


@check("softmax_jacobian")
def test_jacobian_at_the_extremes(student, reference):
    """The Jacobian stays accurate for logits up to $\\pm 10^4$.

    The softmax inside needs the same care as `log_softmax`.
    """
    for z in EXTREME:
        assert_close(student.softmax_jacobian(z), reference.softmax_jacobian(z))


@check("cross_entropy_and_grad", points=2)
def test_loss_of_any_batch(student, reference, rng):
    """The loss is right for both kinds of target and every shape.

    Take the mean over the rows only. Tell the two kinds of target apart by `ndim`.
    """
    for shape in SHAPES:
        logits = 2 * rng.normal(size=shape)
        for targets in both_kinds_of_target(rng, *shape):
            loss, _ = student.cross_entropy_and_grad(logits, targets)
            assert_close(loss, reference.cross_entropy_and_grad(logits, targets)[0], "the loss")


@check("cross_entropy_and_grad", points=2)
def test_gradient_of_any_batch(student, reference, rng):
    """The gradient is right for both kinds of target and every shape.

    Compare it with finite differences of your loss, on a batch of several rows.
    """
    for shape in SHAPES:
        logits = 2 * rng.normal(size=shape)
        for targets in both_kinds_of_target(rng, *shape):
            _, grad = student.cross_entropy_and_grad(logits, targets)
            assert_close(grad, reference.cross_entropy_and_grad(logits, targets)[1], "the gradient")


@check("cross_entropy_and_grad")
def test_unusual_targets(student, reference):
    """Absent classes, integer logits and integer one-hot rows are handled.

    Take the number of classes from the logits, and do not keep fractions in an integer array.
    """
    for targets in (np.array([1, 0]), np.array([0, 0]), np.array([[0, 0, 1], [1, 0, 0]])):
        assert_loss_and_gradient(
            student.cross_entropy_and_grad(INTEGERS, targets),
            reference.cross_entropy_and_grad(INTEGERS, targets),
        )


@check("cross_entropy_and_grad", points=2)
def test_confidently_wrong_predictions(student, reference, rng):
    """The loss and gradient stay accurate when the true class has almost no probability.

    The loss can be in the thousands. Use log-probabilities, not the logarithm of probabilities.
    """
    for targets in (np.array([1, 0, 2, 0]), rng.dirichlet(np.ones(3), size=4), np.eye(3)[[0] * 4]):
        assert_loss_and_gradient(
            student.cross_entropy_and_grad(EXTREME, targets),
            reference.cross_entropy_and_grad(EXTREME, targets),
        )


def linear_problems(rng):
    for n, p, classes, reg in [(6, 4, 3, 0.7), (3, 3, 3, 2.0), (1, 2, 4, 0.1), (5, 1, 2, 0.0)]:
        W, X = rng.normal(size=(p, classes)), rng.normal(size=(n, p))
        for targets in both_kinds_of_target(rng, n, classes):
            yield W, X, targets, reg


@check("linear_softmax_loss", points=2)
def test_linear_loss(student, reference, rng):
    """The linear model's loss is right, with and without a penalty.

    The penalty is half of `reg` times the sum of all squared weights.
    """
    for problem in linear_problems(rng):
        loss, _ = student.linear_softmax_loss(*problem)
        assert_close(loss, reference.linear_softmax_loss(*problem)[0], "the loss")


@check("linear_softmax_loss", points=2)
def test_linear_gradient(student, reference, rng):
    """The linear model's gradient is right, with and without a penalty.

    The data's part is divided by $n$ exactly once, and the penalty's part not at all.
    """
    for problem in linear_problems(rng):
        _, grad = student.linear_softmax_loss(*problem)
        assert_close(grad, reference.linear_softmax_loss(*problem)[1], "the gradient")


@check("linear_softmax_loss")
def test_linear_model_at_the_extremes(student, reference):
    """The linear model stays accurate when its logits are huge.

    Reuse your stable cross-entropy.
    """
    problem = EXTREME, np.eye(4)[[0, 1, 2, 3, 1]], np.array([1, 0, 2, 1, 2]), 1e-8
    assert_loss_and_gradient(
        student.linear_softmax_loss(*problem), reference.linear_softmax_loss(*problem)
    )
