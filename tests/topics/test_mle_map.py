import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

from solutions.mle_map import mle_map


def argmax(f, low, high):
    return optimize.minimize_scalar(lambda t: -f(t), bounds=(low, high), options={"xatol": 1e-9}).x


def test_three_successes_in_four_trials():
    assert_allclose(mle_map.beta_bernoulli_map(3, 4, 1, 1), 3 / 4)
    assert_allclose(mle_map.beta_bernoulli_map(3, 4, 2, 2), 2 / 3)
    assert_allclose(stats.beta(3 + 2, 1 + 2).mean(), 5 / 8)


@pytest.mark.parametrize("p", [1, 3])
def test_gaussian_matches_numpy_and_scipy(p):
    rng = np.random.default_rng(p)
    X, others = rng.normal(size=(20, p)) @ rng.normal(size=(p, p)), rng.normal(size=(5, p))
    mean, cov = mle_map.gaussian_mle(X)
    assert_allclose(mean, np.average(X, axis=0))
    assert_allclose(cov, np.atleast_2d(np.cov(X.T, ddof=0)))
    expected = stats.multivariate_normal(mean, cov).logpdf(others).sum()
    assert_allclose(mle_map.gaussian_log_likelihood(others, mean, cov), expected)


def test_the_mle_is_where_an_optimiser_ends():
    X = np.random.default_rng(0).normal(size=(15, 2)) @ np.array([[1, 0.5], [0, 2]])

    def unpack(t):
        factor = np.array([[np.exp(t[2]), 0], [t[3], np.exp(t[4])]])
        return t[:2], factor @ factor.T

    found = optimize.minimize(
        lambda t: -stats.multivariate_normal(*unpack(t)).logpdf(X).sum(), np.zeros(5)
    )
    for ours, theirs in zip(mle_map.gaussian_mle(X), unpack(found.x), strict=True):
        assert_allclose(ours, theirs, atol=1e-4)


@pytest.mark.parametrize(("k", "n", "a", "b"), [(2, 9, 5, 2), (0, 0, 1.5, 3), (0, 4, 1, 2)])
def test_coin_map_maximises_the_posterior(k, n, a, b):
    best = argmax(lambda t: stats.binom.logpmf(k, n, t) + stats.beta.logpdf(t, a, b), 0, 1)
    assert_allclose(mle_map.beta_bernoulli_map(k, n, a, b), best, atol=1e-6)


@pytest.mark.parametrize("n", [0, 1, 8])
def test_mean_map_maximises_the_posterior(n):
    x = np.random.default_rng(n).normal(3, 2, size=n)
    best = argmax(lambda t: stats.norm.logpdf(x, t, 2).sum() + stats.norm.logpdf(t, -1, 3), -9, 9)
    assert_allclose(mle_map.gaussian_mean_map(x, 4, -1, 9), best, atol=1e-6)


def test_the_lessons_measurements():
    x = np.array([1, 2, 6])
    fitted = mle_map.gaussian_mle(x[:, None])
    assert_allclose(mle_map.gaussian_log_likelihood(x[:, None], *fitted), -6.567, atol=5e-4)
    assert_allclose(mle_map.gaussian_mean_map(x, 4, 1, 2), 2.2)
