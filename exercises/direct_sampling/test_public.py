"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, assert_distribution, assert_estimate, assert_shape, check


def flat(x):
    return np.ones(np.shape(x))


def uniform(m, rng):
    assert np.prod(m) <= 10**6, "`propose` gives at most a million draws at a time."
    return rng.random(m)


def assert_rejection(result, n, cdf, rate):
    """`rate` is the chance that a proposal is accepted."""
    samples, trials = result
    assert_shape(samples, (n,), "the array of samples")
    assert_distribution(samples, cdf)
    assert_estimate(trials, n / rate, np.sqrt(n * (1 - rate)) / rate, "the number of trials")


@check("monte_carlo_mean")
def test_mean_of_the_lesson(student):
    """The lesson's four draws give the mean 0.6 and the standard error 0.137."""
    mean, error = student.monte_carlo_mean(np.sqrt, np.array([0.04, 0.25, 0.64, 0.81]))
    assert_close(mean, 0.6, "the mean")
    assert_close(error, np.sqrt(0.075 / 4), "the standard error")


@check("inverse_transform")
def test_draws_from_the_lessons_table(student, rng):
    """Half of the draws are spread evenly over $(0, 1)$, and half over $(1, 3)$."""
    draws = student.inverse_transform(np.array([0.0, 1, 3]), np.array([0, 0.5, 1]), 3000, rng)
    assert_shape(draws, (3000,))
    assert_distribution(draws, lambda x: np.minimum(x / 2, (x + 1) / 4), "the draws")


@check("envelope_constant")
def test_envelope_by_hand(student):
    """The density $2x$ needs $k = 2$ under a uniform proposal, and more under a falling one."""
    x = np.linspace(0, 1, 5)
    assert_close(student.envelope_constant(2 * x, flat(x)), 2.0)
    assert_close(student.envelope_constant(2 * x, 1.5 - x), 4.0)


@check("envelope_constant")
def test_envelope_with_zeros(student):
    """A zero of $q$ is harmless where $p$ is zero too, and fatal where it is not."""
    p = np.array([0.0, 1, 2])
    assert_close(student.envelope_constant(p, np.array([0, 1, 0.5])), 4.0)
    assert_close(student.envelope_constant(p, np.array([1.0, 1, 0])), np.inf)


@check("rejection_sample")
def test_rejection_of_the_lesson(student, rng):
    """Samples follow the density $2x$, and take two trials each on average."""
    result = student.rejection_sample(lambda x: 2 * np.asarray(x), flat, uniform, 2.0, 400, rng)
    assert_rejection(result, 400, np.square, 1 / 2)


@check("rejection_sample")
def test_perfect_envelope(student, rng):
    """If $p = kq$, nothing is rejected.

    Count only the proposals up to the last sample, even if you drew more.
    """
    samples, trials = student.rejection_sample(flat, flat, uniform, 1.0, 7, rng)
    assert_shape(samples, (7,), "the array of samples")
    assert_close(trials, 7, "the number of trials")
