import numpy as np
import pytest
from scipy import signal, stats

from solutions.mcmc import mcmc


def test_the_lessons_example():
    P = mcmc.mh_transition_matrix(np.array([0.75, 0.25]), np.array([[0, 1], [1, 0]]))
    np.testing.assert_allclose(P, [[2 / 3, 1 / 3], [1, 0]])
    assert mcmc.autocorrelation(np.array([0, 0, 1, 0]), 2) == pytest.approx([1, -5 / 12, -1 / 6])


def test_matrix_follows_the_definition_and_balances():
    rng = np.random.default_rng(0)
    p, Q = rng.uniform(1, 9, size=5), rng.dirichlet(np.ones(5), size=5)
    expected = np.zeros((5, 5))
    for x, y in np.ndindex(5, 5):
        chance = min(1, p[y] * Q[y, x] / (p[x] * Q[x, y]))
        expected[x, y] += Q[x, y] * chance
        expected[x, x] += Q[x, y] * (1 - chance)
    P = mcmc.mh_transition_matrix(p, Q)
    np.testing.assert_allclose(P, expected)
    np.testing.assert_allclose(p[:, None] * P, (p[:, None] * P).T)


def test_run_has_the_moments_of_a_gamma_target():
    def propose(x, rng):
        y = x * np.exp(rng.normal())
        return y, -np.log(y[0]), -np.log(x[0])

    run = mcmc.metropolis_hastings(
        lambda x: 2 * np.log(x[0]) - x[0], propose, np.ones(1), 20_000, np.random.default_rng(1)
    )
    batches = run.reshape(40, -1)
    for power in (1, 2):
        means = (batches**power).mean(axis=1)
        assert abs(means.mean() - stats.gamma(3).moment(power)) < 4 * stats.sem(means)


def test_gibbs_has_the_right_moments_and_is_not_reversible():
    rho = 0.7
    run = mcmc.gibbs_bivariate_normal(rho, np.zeros(2), 50_000, np.random.default_rng(2))
    np.testing.assert_allclose(np.cov(run.T), [[1, rho], [rho, 1]], atol=0.03)
    lagged = run[1:].T @ run[:-1] / len(run)
    np.testing.assert_allclose(lagged, [[rho**2, rho], [rho**3, rho**2]], atol=0.03)


def test_autocorrelation_matches_scipy():
    x = np.random.default_rng(3).normal(size=50).cumsum()
    expected = signal.correlate(stats.zscore(x), stats.zscore(x))[49:] / 50
    assert mcmc.autocorrelation(x, 49) == pytest.approx(expected)


def test_autocorrelations_give_the_variance_of_the_mean():
    x = signal.lfilter([0.8], [1, -0.6], np.random.default_rng(4).normal(size=400_000))
    tau = 1 + 2 * mcmc.autocorrelation(x, 20)[1:].sum()
    assert [tau, 200 * x.reshape(-1, 200).mean(axis=1).var()] == pytest.approx([4, 4], rel=0.1)
