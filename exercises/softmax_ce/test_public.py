"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, check, numerical_gradient

LESSON_LOGITS = np.array([[0, np.log(3)]])


@check("log_softmax")
def test_log_softmax_by_hand(student):
    """Each row is normalised by itself."""
    logits = np.log([[1.0, 3, 4], [2, 2, 1]])
    assert_close(student.log_softmax(logits), np.log([[1 / 8, 3 / 8, 1 / 2], [0.4, 0.4, 0.2]]))


@check("log_softmax")
def test_log_softmax_ignores_a_shift(student):
    """Adding 1000 to the logits changes nothing.

    `np.exp` overflows above about 709. Subtract the row's largest logit first.
    """
    assert_close(student.log_softmax(LESSON_LOGITS + 1000), np.log([[1 / 4, 3 / 4]]))


@check("softmax_jacobian")
def test_jacobian_by_hand(student):
    """The Jacobian is right where $p = (1/8, 3/8, 1/2)$."""
    expected = np.array([[7, -3, -4], [-3, 15, -12], [-4, -12, 16]]) / 64
    assert_close(student.softmax_jacobian(np.log([1.0, 3, 4])), expected)


@check("cross_entropy_and_grad")
def test_lesson_example(student):
    """The lesson's example gives the loss $\\ln 4$ and the gradient $(-3/4, 3/4)$."""
    loss, grad = student.cross_entropy_and_grad(LESSON_LOGITS, np.array([0]))
    assert_close(loss, np.log(4), "the loss")
    assert_close(grad, [[-3 / 4, 3 / 4]], "the gradient")


@check("cross_entropy_and_grad")
def test_batch_of_probability_rows(student):
    """Three rows of probabilities give their mean loss and its gradient."""
    targets = np.array([[0.5, 0.5], [1, 0], [0.25, 0.75]])
    loss, grad = student.cross_entropy_and_grad(np.repeat(LESSON_LOGITS, 3, axis=0), targets)
    assert_close(loss, (1.75 * np.log(4) + 1.25 * np.log(4 / 3)) / 3, "the loss")
    assert_close(grad, np.array([[-1, 1], [-3, 3], [0, 0]]) / 12, "the gradient")


@check("linear_softmax_loss")
def test_linear_loss_by_hand(student):
    """Equal columns of `W` give uniform predictions, and the loss $\\ln K$ plus the penalty."""
    X = np.array([[1.0, 0], [0, 1], [1, 1], [2, -1]])
    loss, _ = student.linear_softmax_loss(np.full((2, 3), 2.0), X, np.array([0, 1, 2, 0]), 0.5)
    assert_close(loss, np.log(3) + 6, "the loss")


@check("linear_softmax_loss", after="test_linear_loss_by_hand")
def test_linear_gradient_matches_the_loss(student, rng):
    """The gradient agrees with finite differences of your own loss."""
    W, X, targets = rng.normal(size=(2, 3)), rng.normal(size=(5, 2)), np.array([0, 2, 1, 2, 0])
    slopes = numerical_gradient(lambda V: student.linear_softmax_loss(V, X, targets, 0.3)[0], W)
    _, grad = student.linear_softmax_loss(W, X, targets, 0.3)
    assert_close(grad, slopes, "the gradient", atol=1e-6)
