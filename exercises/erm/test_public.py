"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, assert_estimate, assert_uses_rng, check

CLASS = np.array([[1, 1, 1], [1, -1, -1], [-1, -1, -1]])
PX, ETA = np.array([0.5, 0.3, 0.2]), np.array([0.9, 0.2, 0.6])
# One function, one value of x, and labels that are fair coins.
COIN = np.array([[1]]), np.array([1.0]), np.array([0.5])
TRIALS = 2000


def assert_share(estimate, chance):
    assert_estimate(estimate, chance, np.sqrt(chance * (1 - chance) / TRIALS))


def assert_decomposition(actual, expected):
    names = "the estimation error", "the approximation error", "the Bayes risk"
    for value, wanted, name in zip(actual, expected, names, strict=True):
        assert_close(value, float(wanted), name)


@check("erm_finite")
def test_erm_on_the_lesson_sample(student):
    """On the lesson's sample, ERM picks function 0, with the training error $1/5$."""
    index, error = student.erm_finite(CLASS[:, [0, 0, 1, 1, 2]], np.array([1, 1, 1, -1, 1]))
    assert_close(index, 0, "the index")
    assert_close(error, 0.2, "the training error")


@check("risk_decomposition")
def test_lesson_decomposition(student):
    """The lesson's example splits as $0.14 + 0.04 + 0.19$, and function 1 is the best."""
    assert_decomposition(student.risk_decomposition(CLASS, PX, ETA, 0), (0.14, 0.04, 0.19))
    assert_decomposition(student.risk_decomposition(CLASS, PX, ETA, 1), (0, 0.04, 0.19))


@check("finite_class_bound")
def test_bound_by_hand(student):
    """A hundred functions, 415 points and $\\delta = 0.05$ give just under $0.1$."""
    assert_close(student.finite_class_bound(100, 415, 0.05), 0.0999641, atol=1e-6)


@check("finite_sample_size")
def test_lesson_sample_sizes(student):
    """A hundred functions need 415 points, and a million need 876."""
    assert_close(student.finite_sample_size(100, 0.1, 0.05), 415)
    assert_close(student.finite_sample_size(10**6, 0.1, 0.05), 876)


@check("uniform_deviation_probability", cpu_seconds=20)
def test_four_coins(student, rng):
    """On four fair coins, the training error is over $0.2$ from $1/2$ with chance $10/16$.

    That is every outcome but two errors out of four. Gaps count in both directions.
    """
    assert_share(student.uniform_deviation_probability(*COIN, 4, 0.2, TRIALS, rng), 10 / 16)


@check("uniform_deviation_probability", cpu_seconds=20)
def test_simulation_uses_rng(student):
    """Equal generators give equal results, and a generator that has moved on gives new ones."""
    assert_uses_rng(lambda rng: student.uniform_deviation_probability(*COIN, 2, 0.3, 200, rng))
