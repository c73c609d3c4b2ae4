import itertools

import numpy as np

from exercises.sgd.test_public import assert_one_epoch, batch_lengths, pulled_towards
from grader.checks import assert_close, assert_frequencies, assert_shape, assert_uses_rng, check

EPOCHS = 200


def shrinking(t):
    return 0.3 / (t + 2)


def regression(rng, n, p):
    X, y = rng.normal(size=(n, p)), rng.normal(size=n)
    return lambda w, batch: (X[batch] @ w - y[batch])[:, None] * X[batch]


def epochs_behind(student, grad, w0, n, batch_size, epochs, step, rng):
    """Run `sgd`, and work out from its path alone which batches each epoch used."""
    lengths = batch_lengths(n, batch_size)
    path = student.sgd(grad, w0, n, batch_size, epochs, step, rng)
    assert_shape(path, (epochs * len(lengths) + 1, len(w0)), "the path")
    assert_close(path[0], w0.astype(float), "the first row of the path")
    batches = []
    for t, length in enumerate(lengths * epochs):
        subsets = np.array(list(itertools.combinations(range(n), length)))
        landings = path[t] - step(t) * grad(path[t], np.arange(n))[subsets].mean(axis=1)
        nearest = np.abs(landings - path[t + 1]).max(axis=1).argmin()
        assert_close(path[t + 1], landings[nearest], f"the result of update {t}")
        batches.append(subsets[nearest])
    found = [
        batches[start : start + len(lengths)] for start in range(0, len(batches), len(lengths))
    ]
    for epoch in found:
        assert_one_epoch(epoch, n, batch_size)
    return found


def assert_uniformly_shuffled(epochs, n, batch_size):
    """Every way of dealing the examples into the batches must be equally likely."""
    ways = sorted(set(itertools.permutations(np.arange(n) // batch_size)))
    dealt = [ways.index(tuple(np.argsort(np.concatenate(epoch)) // batch_size)) for epoch in epochs]
    assert_frequencies(dealt, np.full(len(ways), 1 / len(ways)), "the shuffles")


def assert_same_pass(student, reference, *problem):
    w, predictions = student.online_least_squares(*problem)
    expected = reference.online_least_squares(*problem)
    assert_close(w, expected[0], "the weights")
    assert_close(predictions, expected[1], "the predictions")


def assert_same_variance(student, reference, *problem):
    expected = reference.minibatch_gradient_variance(*problem)
    assert_close(student.minibatch_gradient_variance(*problem), expected, "the covariance")


@check("minibatches", points=2)
def test_batches_of_any_size(student, rng):
    """Every index is used once, and only the last batch can be short.

    Try a batch size that divides $n$, one that does not, and one that exceeds it.
    """
    for n, batch_size in [(12, 4), (10, 4), (10, 3), (7, 1), (6, 6), (3, 8), (1, 1), (101, 20)]:
        assert_one_epoch(student.minibatches(n, batch_size, rng), n, batch_size)


@check("minibatches", points=2, after="test_batches_of_any_size")
def test_every_shuffle_is_equally_likely(student, rng):
    """Every way of dealing the examples into batches is equally likely.

    Shuffle the examples themselves, not the order of fixed batches.
    """
    for n, batch_size in [(4, 2), (3, 1), (3, 2)]:
        epochs = [student.minibatches(n, batch_size, rng) for _ in range(EPOCHS)]
        assert_uniformly_shuffled(epochs, n, batch_size)


@check("sgd", points=2)
def test_full_batches_follow_the_schedule(student, reference, rng):
    """With one batch in each epoch, the path is gradient descent with the given step sizes.

    Average over the examples that are really in the batch. The first update uses `step(0)`.
    """
    for n, p, batch_size in [(5, 3, 5), (3, 3, 3), (4, 1, 9), (1, 2, 1)]:
        problem = regression(rng, n, p), rng.normal(size=p), n, batch_size, 4, shrinking
        path = student.sgd(*problem, rng)
        assert_close(path, reference.sgd(*problem, rng), "the path")


@check("sgd", points=3)
def test_each_update_uses_one_batch(student, rng):
    """Each update steps against one batch's mean gradient, and each epoch uses every example once.

    A short last batch counts, and divides by its own length. Take each gradient at the latest
    weights, and count $t$ in updates, not in epochs.
    """
    for n, p, batch_size in [(6, 4, 2), (7, 3, 3), (5, 3, 3), (4, 2, 1)]:
        grad, w0 = pulled_towards(rng.normal(size=(n, p))), rng.normal(size=p)
        epochs_behind(student, grad, w0, n, batch_size, 3, shrinking, rng)


@check("sgd", points=2, after="test_each_update_uses_one_batch")
def test_each_epoch_is_shuffled_afresh(student, rng):
    """Each epoch has a fresh, uniform shuffle, which comes from `rng`.

    Draw the batches inside the loop over the epochs.
    """
    grad, w0 = pulled_towards(np.eye(4)), np.zeros(4)
    epochs = epochs_behind(student, grad, w0, 4, 2, EPOCHS, lambda t: 0.5, rng)
    assert_uniformly_shuffled(epochs, 4, 2)
    assert_uses_rng(lambda rng: student.sgd(grad, w0, 4, 1, 2, shrinking, rng), "the path")


@check("sgd")
def test_integer_start_and_no_epochs(student, rng):
    """An integer start works, and zero epochs give the start alone.

    Do not keep fractions in an integer array. The result is always a matrix.
    """
    grad = pulled_towards(rng.normal(size=(3, 2)))
    for epochs in (0, 2):
        epochs_behind(student, grad, np.array([2, -1]), 3, 2, epochs, shrinking, rng)


@check("online_least_squares", points=3)
def test_stream_of_any_shape(student, reference, rng):
    """The weights and predictions are right from any start, with changing step sizes.

    Predict before you update, and give example $t$ the step `step(t)`, counting from 0.
    """
    for n, p in [(9, 3), (4, 4), (2, 5), (6, 1), (1, 2)]:
        X, y, w0 = rng.normal(size=(n, p)), rng.normal(size=n), rng.normal(size=p)
        assert_same_pass(student, reference, X, y, w0, shrinking)


@check("online_least_squares")
def test_integer_and_empty_streams(student, reference):
    """Integer data, a row of zeros and an empty stream are handled.

    Predictions and weights are fractions even when all the data are integers.
    """
    X, y, w0 = (
        np.array([[1, 2], [0, 0], [3, -1], [1, 1]]),
        np.array([2, 1, 0, -3]),
        np.array([1, 1]),
    )
    assert_same_pass(student, reference, X, y, w0, shrinking)
    assert_same_pass(student, reference, X[:0], y[:0], w0, shrinking)


@check("minibatch_gradient_variance", points=2)
def test_variance_with_replacement(student, reference, rng):
    """The whole covariance matrix is right for draws with replacement.

    Centre each column by its own mean. A batch may be larger than the data set.
    """
    for n, p, batch_size in [(7, 3, 3), (4, 4, 1), (3, 5, 3), (5, 1, 12)]:
        assert_same_variance(student, reference, rng.normal(2, 1, (n, p)), batch_size, True)


@check("minibatch_gradient_variance", points=2)
def test_variance_without_replacement(student, reference, rng):
    """The whole covariance matrix is right for draws without replacement.

    Use the formula: there can be far too many batches to list.
    """
    for n, p, batch_size in [(7, 3, 3), (4, 4, 1), (2, 5, 1), (6, 1, 5), (2000, 2, 64)]:
        assert_same_variance(student, reference, rng.normal(2, 1, (n, p)), batch_size, False)
    assert_same_variance(student, reference, np.array([[1, 0], [0, 3], [4, 4]]), 2, False)


@check("minibatch_gradient_variance")
def test_batches_that_cannot_vary(student, rng):
    """The covariance is zero when the batch cannot vary.

    That includes a data set of one example, where the formula reads $0/0$.
    """
    for n, batch_size, replace in [(5, 5, False), (1, 1, False), (1, 3, True)]:
        result = student.minibatch_gradient_variance(rng.normal(size=(n, 2)), batch_size, replace)
        assert_close(result, np.zeros((2, 2)), "the covariance")
