import numpy as np
import pytest

from exercises.perceptron.test_public import AXES, LESSON, assert_run
from grader.checks import assert_close, check

SHAPES = [(12, 3), (4, 7), (5, 5), (6, 1), (1, 3)]
# The second point lies on the boundary of the weights (1, -1).
TOUCHING = np.array([[3, 1], [2, 2], [0, 4]])


def eighths(rng, shape):
    """Sums and products of these are exact, so every right program meets the same ties."""
    return rng.integers(-24, 25, size=shape) / 8


def separable(rng, n, p):
    """A separator, and data whose scores under it are at least 1 in size."""
    w = rng.choice([-3, -2, -1, 1, 2, 3], size=p) / 2
    pool = eighths(rng, (50 * n + 100, p))
    X = pool[np.abs(pool @ w) >= 1][:n]
    return w, X, np.where(X @ w > 0, 1, -1)


def runs(rng):
    for n, p in SHAPES:
        yield *separable(rng, n, p)[1:], 60
        yield eighths(rng, (n, p)), rng.choice([-1, 1], size=n), 7


def assert_training(student, reference, X, y, epochs):
    assert_run(student.train_perceptron(X, y, epochs), *reference.train_perceptron(X, y, epochs))


@check("train_perceptron", points=2)
def test_final_weights(student, reference, rng):
    """The weights are right for every shape, whether or not the data are separable.

    Keep the rows in order, update at once, and return the last weights, not the best or the mean.
    """
    for run in runs(rng):
        w, _ = student.train_perceptron(*run)
        assert_close(w, reference.train_perceptron(*run)[0], "the vector of weights")


@check("train_perceptron", points=2)
def test_mistake_counts(student, reference, rng):
    """Each row's mistakes are counted over all epochs.

    A row can be wrong many times. The counts should satisfy $w = \\sum_i c_i y_i x_i$.
    """
    for run in runs(rng):
        _, counts = student.train_perceptron(*run)
        assert_close(counts, reference.train_perceptron(*run)[1], "the vector of counts")


@check("train_perceptron", points=2)
def test_scores_of_zero(student, reference):
    """A score of exactly zero predicts $+1$, and a tiny negative one predicts $-1$.

    Try labels that are all $+1$, a row of zeros, integer features and very small ones.
    """
    X = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 0], [1, 0, 1], [0, 1, -1]])
    for y in ([1, 1, 1, 1, 1], [-1, 1, 1, -1, 1], [1, -1, -1, 1, -1]):
        assert_training(student, reference, X, np.array(y), 4)
    assert_training(student, reference, *AXES, 4)
    unit = 2.0**-40
    w, counts = student.train_perceptron(LESSON[0] * unit, LESSON[1], 10)
    assert_run((w / unit, counts), [-2, 3], [2, 2, 1])


@check("train_perceptron", points=2)
def test_epoch_limit(student, reference):
    """Data that cannot be separated get exactly `max_epochs` passes.

    The limit may be 0. An epoch whose updates cancel out still had mistakes, so carry on.
    """
    X, y = np.array([[1.0, 2], [1, 2], [0, 0]]), np.array([-1, 1, 1])
    for epochs in (0, 1, 2, 5, 300):
        assert_training(student, reference, X, y, epochs)


@check("train_perceptron", after="test_final_weights")
def test_stops_after_a_clean_epoch(student, reference):
    """Training stops after the first epoch with no mistake, however large the limit.

    Start each epoch's record of mistakes afresh. A narrow margin can take many epochs.
    """
    X, y = np.array([[9.0, 1], [10, 1]]), np.array([1, -1])
    assert_training(student, reference, X, y, 10**12)


@check("geometric_margin", points=2)
def test_margin_of_any_weights(student, reference, rng):
    """The margin is right for every shape, for separators and for other weights.

    Take the smallest *signed* distance: the point furthest on the wrong side, if there is one.
    """
    for n, p in SHAPES:
        w, X, y = separable(rng, n, p)
        for weights in (w, -w, rng.normal(size=p)):
            expected = reference.geometric_margin(weights, X, y)
            assert_close(student.geometric_margin(weights, X, y), expected)


@check("geometric_margin")
def test_margin_ignores_the_length_of_w(student, reference, rng):
    """Tiny, huge and integer weights are handled, and a point on the boundary gives 0.

    Divide by the length of `w`, and add nothing to it. Some entries of `w` may be zero.
    """
    w, X, y = separable(rng, 6, 3)
    labels = np.array([1, 1, -1])
    cases = [(w * 1e-20, X, y), (w * 1e20, X, y)]
    cases += [(np.array(weights), TOUCHING, labels) for weights in ([1, -1], [0, -2], [3, -2])]
    for case in cases:
        assert_close(student.geometric_margin(*case), reference.geometric_margin(*case))


@check("geometric_margin")
def test_zero_weights_have_no_margin(student):
    """Weights that are all zero raise `ValueError`.

    numpy divides by zero with only a warning, so test for it yourself.
    """
    with pytest.raises(ValueError):
        student.geometric_margin(np.zeros(2), *LESSON)


@check("mistake_bound", points=2)
def test_bound_of_any_separator(student, reference, rng):
    """The bound is right for every shape, and on every scale.

    $R$ is the length of the longest row. Rescaling `X` or `w` must not change the bound.
    """
    cases = [separable(rng, n, p) for n, p in SHAPES]
    w, X, y = cases[0]
    cases += [(w * 1e-20, X, y), (w, X * 1e-15, y), (w, X * 1e6, y)]
    cases += [(np.array([0, 2]), np.array([[3, 2], [-5, -3]]), np.array([1, -1]))]
    for case in cases:
        assert_close(student.mistake_bound(*case), reference.mistake_bound(*case))


@check("mistake_bound")
def test_weights_that_prove_nothing(student, rng):
    """A negative margin, a zero margin and zero weights each give infinity.

    None of them raises an error. A point on the boundary has no margin, whatever its label.
    """
    w, X, y = separable(rng, 6, 3)
    cases = [(-w, X, y), (np.zeros(3), X, y), (w, np.zeros((1, 3)), np.array([1]))]
    cases += [(np.array([1, -1]), TOUCHING, np.array([1, label, -1])) for label in (1, -1)]
    for case in cases:
        assert_close(student.mistake_bound(*case), np.inf)
