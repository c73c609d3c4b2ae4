"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, check

MEASUREMENTS = np.array([1.0, 2, 6])


@check("gaussian_mle")
def test_mle_of_the_lesson(student):
    """The measurements 1, 2 and 6 have the mean 3 and the variance 14/3."""
    mean, cov = student.gaussian_mle(MEASUREMENTS[:, None])
    assert_close(mean, [3], "the mean")
    assert_close(cov, [[14 / 3]], "the covariance")


@check("gaussian_mle")
def test_mle_with_two_features(student):
    """Two features that rise together have a positive covariance."""
    mean, cov = student.gaussian_mle(np.array([[0.0, 0], [2, 4], [0, 2], [2, 6]]))
    assert_close(mean, [1, 3], "the mean")
    assert_close(cov, [[1, 2], [2, 5]], "the covariance")


@check("gaussian_log_likelihood")
def test_log_likelihood_by_hand(student):
    """The log-likelihood is right for the lesson's example, and for two correlated features."""
    value = student.gaussian_log_likelihood(
        MEASUREMENTS[:, None], np.array([3.0]), np.array([[14 / 3]])
    )
    assert_close(value, -1.5 * (np.log(2 * np.pi * 14 / 3) + 1))
    X, cov = np.array([[2.0, 1], [1, 0], [2, -1]]), np.array([[2.0, 1], [1, 2]])
    value = student.gaussian_log_likelihood(X, np.array([1.0, 0]), cov)
    assert_close(value, -3 * np.log(2 * np.pi) - 1.5 * np.log(3) - (2 / 3 + 0 + 2) / 2)


@check("gaussian_log_likelihood")
def test_log_likelihood_of_many_samples(student):
    """A thousand samples have a finite log-likelihood.

    The product of their densities rounds to 0. Add logarithms instead.
    """
    value = student.gaussian_log_likelihood(np.ones((1000, 1)), np.zeros(1), np.eye(1))
    assert_close(value, -500 * (np.log(2 * np.pi) + 1))


@check("beta_bernoulli_map")
def test_coin_of_the_lesson(student):
    """Three heads in four tosses give 2/3 under Beta(2, 2), and 3/4 under a flat prior."""
    assert_close(student.beta_bernoulli_map(3, 4, 2, 2), 2 / 3)
    assert_close(student.beta_bernoulli_map(3, 4, 1, 1), 3 / 4)


@check("gaussian_mean_map")
def test_mean_map_of_the_lesson(student):
    """The prior $N(1, 2)$ pulls the lesson's mean from 3 to 2.2."""
    assert_close(student.gaussian_mean_map(MEASUREMENTS, 4.0, 1.0, 2.0), 2.2)
