import itertools

import numpy as np
import pytest
from scipy import integrate, stats

from solutions.importance_sampling import importance_sampling

P, Q, F = np.array([0.7, 0.2, 0.1]), np.array([0.2, 0.3, 0.5]), np.array([4.0, -1, 2])


def expectation(estimator, n, constant=1.0):
    """The estimator's exact mean, over every sequence of n draws from Q."""
    return sum(
        Q[x].prod() * estimator(F[x], np.log(constant * P[x]), np.log(Q[x]))
        for x in map(list, itertools.product(range(3), repeat=n))
    )


@pytest.mark.parametrize("n", [1, 2, 4])
def test_plain_estimate_is_unbiased(n):
    assert expectation(importance_sampling.importance_estimate, n) == pytest.approx(P @ F)


def test_self_normalised_bias_starts_at_the_proposal_and_fades():
    means = [expectation(importance_sampling.self_normalised_estimate, n, 37) for n in (1, 3, 6)]
    assert means[0] == pytest.approx(Q @ F)
    assert means[0] < means[1] < means[2] < P @ F


def test_estimates_match_quadrature():
    x = np.random.default_rng(0).normal(0, 2, size=100_000)
    log_p, log_q = stats.norm.logpdf(x, 1), stats.norm.logpdf(x, 0, 2)
    truth = pytest.approx(
        integrate.quad(lambda t: np.cos(t) * stats.norm.pdf(t, 1), -9, 11)[0], abs=0.01
    )
    assert importance_sampling.importance_estimate(np.cos(x), log_p, log_q) == truth
    assert importance_sampling.self_normalised_estimate(np.cos(x), log_p + 5e3, log_q) == truth


def test_missed_support_gives_a_quarter():
    x = (np.arange(100) + 0.5) / 100
    log_p, log_q = stats.uniform.logpdf(x, 0, 2), stats.uniform.logpdf(x)
    assert importance_sampling.importance_estimate(x, log_p, log_q) == pytest.approx(1 / 4)


def test_size_matches_the_coefficient_of_variation():
    assert importance_sampling.effective_sample_size(np.array([1, 1, 2])) == pytest.approx(8 / 3)
    weights = np.random.default_rng(1).lognormal(size=50)
    expected = 50 / (1 + stats.variation(weights) ** 2)
    assert importance_sampling.effective_sample_size(weights) == pytest.approx(expected)


def test_resample_has_the_expected_counts():
    indices = importance_sampling.importance_resample(9 * P, 50_000, np.random.default_rng(2))
    assert stats.chisquare(np.bincount(indices), 50_000 * P).pvalue > 1e-3
