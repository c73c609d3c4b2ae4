import itertools

import numpy as np

from exercises.erm.test_public import COIN, TRIALS, assert_decomposition, assert_share
from grader.checks import assert_close, assert_frequencies, check

# Square shapes hide a wrong axis from numpy, and single rows and columns invite a stray squeeze.
SHAPES = [(4, 9), (12, 5), (6, 6), (1, 4), (3, 1), (1, 1)]


def assert_minimiser(student, predictions, y):
    index, error = student.erm_finite(predictions, y)
    errors = (predictions != y).mean(axis=1)
    assert 0 <= index < len(errors), "The index is not that of a row."
    assert errors[index] == errors.min(), "Another row has a lower training error."
    assert_close(error, errors.min(), "the training error")


@check("erm_finite", points=2)
def test_erm_for_any_class(student, rng):
    """ERM finds a best row, and its error, for classes of any shape.

    Rows are functions. The error is the share of the points that are wrong.
    """
    for m, n in SHAPES * 2:
        assert_minimiser(student, rng.choice([-1, 1], (m, n)), rng.choice([-1, 1], n))


@check("erm_finite")
def test_erm_at_the_extremes(student):
    """ERM copes with ties, a perfect row in any place, and rows that are all wrong.

    A running minimum that starts at 1 never moves if every error is 1.
    """
    y = np.array([1.0, -1, -1])
    for rows in ([-y, -y], [-y, y, y], [y, -y], [-y, np.ones(3), y], [-y, np.ones(3)]):
        assert_minimiser(student, np.array(rows), y)


@check("risk_decomposition", points=3)
def test_decomposition_for_any_distribution(student, reference, rng):
    """All three terms are right for any class, distribution and chosen row.

    Weight each value by its probability. The Bayes classifier need not be in the class.
    """
    for m, s in SHAPES:
        problem = rng.choice([-1, 1], (m, s)), rng.dirichlet(np.ones(s)), rng.random(s)
        for chosen in sorted({0, m // 2, m - 1}):
            assert_decomposition(
                student.risk_decomposition(*problem, chosen),
                reference.risk_decomposition(*problem, chosen),
            )


@check("risk_decomposition")
def test_degenerate_distributions(student):
    """Certain labels, fair coins and values that never occur are handled.

    A class that holds the Bayes classifier has no approximation error, however small it is.
    """
    rows, px = np.array([[1.0, -1, 1], [-1, -1, -1]]), np.array([0.25, 0.75, 0])
    for eta, expected in [
        ([1, 0, 0], (0.25, 0, 0)),
        ([0, 1, 1], (0, 0.75, 0)),
        ([0.5, 0.5, 1], (0, 0, 0.5)),
    ]:
        assert_decomposition(student.risk_decomposition(rows, px, np.array(eta), 1), expected)


@check("finite_class_bound", points=2)
def test_bound_in_general(student, reference):
    """The bound is right from one function to $10^{100}$, and is not clipped.

    Use the two-sided version, with the natural logarithm. numpy's integers stop near $10^{19}$.
    """
    for problem in [(7, 50, 0.1), (1, 300, 0.9), (40, 1, 0.01), (10**100, 10**9, 1e-12)]:
        assert_close(student.finite_class_bound(*problem), reference.finite_class_bound(*problem))


@check("finite_sample_size", points=2)
def test_sample_size_is_least(student, reference):
    """The sample size is the least that is enough, from 1 up to billions.

    Round up, even when the fraction is small.
    """
    for m, n, delta in [(7, 90, 0.1), (1, 1, 0.9), (500, 2, 0.01), (10**100, 3 * 10**9, 1e-6)]:
        for short in (0.2, 0.8):
            eps = reference.finite_class_bound(m, n - short, delta)
            assert_close(student.finite_sample_size(m, eps, delta), n)


def exact_chance(predictions, px, eta, n, eps):
    """Adds up the probabilities of all the samples on which some row strays."""
    chances = np.concatenate([px * eta, px * (1 - eta)])
    losses = np.hstack([predictions != 1, predictions != -1])
    samples = np.array(list(itertools.product(range(len(chances)), repeat=n)))
    gaps = np.abs(losses[:, samples].mean(axis=2) - (losses @ chances)[:, None])
    return chances[samples].prod(axis=1) @ (gaps.max(axis=0) > eps)


def assert_simulation(student, rng, predictions, px, eta, n, eps):
    problem = np.array(predictions), np.array(px), np.array(eta), n, eps
    estimate = student.uniform_deviation_probability(*problem, TRIALS, rng)
    assert_share(estimate, exact_chance(*problem))


@check("uniform_deviation_probability", points=2, cpu_seconds=20)
def test_any_function_may_stray(student, rng):
    """The estimate is within chance of the exact probability, for classes of several functions.

    A trial counts if any function strays, in either direction. Draw the values with the
    probabilities `px`, and each point's label afresh.
    """
    rows = [[1, -1, 1], [1, 1, -1], [-1, 1, 1]]
    assert_simulation(student, rng, rows, [0.5, 0.3, 0.2], [0.9, 0.2, 0.6], 5, 0.32)
    rows = [[1, 1], [-1, 1], [1, -1]]
    assert_simulation(student, rng, rows, [0.85, 0.15], [0.8, 0.1], 4, 0.29)
    assert_simulation(student, rng, [[1, -1, -1, 1]], [0.1, 0, 0.6, 0.3], [1, 1, 0, 0], 3, 0.33)


@check("uniform_deviation_probability", cpu_seconds=20)
def test_functions_share_the_sample(student, rng):
    """Listing a function many times does not change the probability.

    Draw one sample in each trial, and score every function on it.
    """
    assert_simulation(student, rng, [[1, -1]] * 6, [0.5, 0.5], [0.7, 0.7], 4, 0.3)


@check("uniform_deviation_probability")
def test_certain_outcomes(student, rng):
    """A deviation that is certain gives 1, and one that is impossible gives 0.

    Return the share of the trials as it is, and not a bound on it.
    """
    assert_close(student.uniform_deviation_probability(*COIN, 1, 0.4, 20, rng), 1)
    assert_close(student.uniform_deviation_probability(*COIN, 3, 0.6, 20, rng), 0)
    noiseless = np.array([[1, -1], [-1, 1]]), np.array([0.4, 0.6]), np.array([1, 0])
    assert_close(student.uniform_deviation_probability(*noiseless, 200, 0.001, 5, rng), 0)


@check("uniform_deviation_probability")
def test_share_of_exactly_the_trials(student, rng):
    """The estimate is the share of exactly `trials` independent samples.

    With one trial, it is 0 or 1.
    """
    for trials, chances in [(1, [1 / 2, 1 / 2]), (3, [1 / 8, 3 / 8, 3 / 8, 1 / 8])]:
        shares = [
            student.uniform_deviation_probability(*COIN, 2, 0.3, trials, rng) for _ in range(100)
        ]
        counts = trials * np.array(shares)
        assert_close(counts, np.round(counts), f"{trials} times the share of {trials} trials")
        assert_frequencies(np.round(counts), chances, "the numbers of trials that count")
