"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, assert_shape, assert_uses_rng, check


def batch_lengths(n, batch_size):
    return [min(batch_size, n - start) for start in range(0, n, batch_size)]


def assert_one_epoch(batches, n, batch_size):
    lengths = batch_lengths(n, batch_size)
    assert_close(len(batches), len(lengths), "the number of batches")
    for batch, length in zip(batches, lengths, strict=True):
        assert_shape(batch, (length,), "a batch")
    used = sorted(np.concatenate(batches).tolist())
    assert used == list(range(n)), (
        f"one epoch uses the indices {used}, not each of 0..{n - 1} once."
    )


def pulled_towards(targets):
    """The examples' gradients, where example i has the loss ||w - targets[i]||^2 / 2."""
    return lambda w, batch: w - np.array(targets, dtype=float)[batch]


@check("minibatches")
def test_batches_cover_every_index(student, rng):
    """Five examples in batches of two give lengths 2, 2 and 1, and use each index once."""
    assert_one_epoch(student.minibatches(5, 2, rng), 5, 2)


@check("minibatches", after="test_batches_cover_every_index")
def test_batches_are_shuffled_by_the_generator(student):
    """The batches are random, and their randomness comes from `rng`."""
    assert_uses_rng(lambda rng: np.sort(student.minibatches(12, 4, rng)[0]), "the first batch")


@check("sgd")
def test_one_batch_is_gradient_descent(student, rng):
    """With all the examples in one batch, the path is that of gradient descent."""
    path = student.sgd(pulled_towards([[1], [3]]), np.zeros(1), 2, 2, 2, lambda t: 0.5, rng)
    assert_close(path, [[0], [1], [1.5]], "the path")


@check("sgd")
def test_shrinking_steps_give_a_running_mean(student, rng):
    """Steps of $1/(t + 1)$ on $\\frac12 (w - a_i)^2$ end each epoch at the mean of the $a_i$.

    The weight is then the mean of all the $a_i$ seen so far, provided that $t$ starts at 0 and
    never starts again.
    """
    grad = pulled_towards([[0], [1], [3], [8]])
    path = student.sgd(grad, np.array([5.0]), 4, 1, 2, lambda t: 1 / (t + 1), rng)
    assert_shape(path, (9, 1), "the path")
    assert_close(path[[0, 4, 8]], [[5.0], [3], [3]], "the weight after 0, 1 and 2 epochs")


@check("online_least_squares")
def test_lesson_stream(student):
    """The lesson's stream gives its weights and predictions."""
    X, y = np.array([[1.0, 0], [1, 1], [0, 1]]), np.array([2.0, 4, 1])
    w, predictions = student.online_least_squares(X, y, np.zeros(2), lambda t: 0.5)
    assert_close(w, [5 / 2, 5 / 4], "the weights")
    assert_close(predictions, [0, 1, 3 / 2], "the predictions")


@check("minibatch_gradient_variance")
def test_lesson_variances(student):
    """The lesson's gradients give $5/8$ with replacement, and $5/12$ without."""
    gradients = np.array([[0.0], [1], [2], [3]])
    assert_close(student.minibatch_gradient_variance(gradients, 2, True), [[5 / 8]])
    assert_close(student.minibatch_gradient_variance(gradients, 2, False), [[5 / 12]])
