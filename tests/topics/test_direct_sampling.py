import numpy as np
import pytest
from scipy import integrate, optimize, stats

from solutions.direct_sampling import direct_sampling


def test_mean_and_error_match_scipy_and_quadrature():
    x = np.random.default_rng(0).random(5000)
    mean, error = direct_sampling.monte_carlo_mean(np.exp, x)
    assert error == pytest.approx(stats.sem(np.exp(x), ddof=0))
    assert abs(mean - integrate.quad(np.exp, 0, 1)[0]) < 4 * error


@pytest.mark.parametrize("d", [1, 50])
def test_error_predicts_the_spread_in_any_dimension(d):
    runs = [
        direct_sampling.monte_carlo_mean(lambda x: x.sum(axis=1) / np.sqrt(d), samples)
        for samples in np.random.default_rng(d).normal(size=(400, 100, d))
    ]
    means, errors = np.transpose(runs)
    assert [means.std(), errors.mean()] == pytest.approx([0.1, 0.1], rel=0.15)


@pytest.mark.parametrize("target", [stats.beta(2, 1), stats.beta(2, 5), stats.truncnorm(-1, 3)])
def test_inverse_transform_gives_scipys_quantiles(target):
    knots = np.linspace(*target.support(), 2001)
    draws = direct_sampling.inverse_transform(
        knots, target.cdf(knots), 500, np.random.default_rng(1)
    )
    assert draws == pytest.approx(target.ppf(np.random.default_rng(1).random(500)), abs=1e-4)


def test_envelope_matches_an_optimiser():
    p, q, grid = stats.norm.pdf, stats.cauchy.pdf, np.linspace(-6, 6, 1201)
    peak = optimize.minimize_scalar(lambda x: -p(x) / q(x), bounds=(0, 6))
    assert direct_sampling.envelope_constant(p(grid), q(grid)) == pytest.approx(-peak.fun)


def test_envelope_grows_exponentially_with_dimension():
    points = np.vstack([np.zeros(20), np.random.default_rng(2).normal(size=(100, 20))])
    p, q = (stats.norm.pdf(points, scale=s).prod(axis=1) for s in (1, 1.2))
    assert direct_sampling.envelope_constant(p, q) == pytest.approx(1.2**20)


def test_rejection_passes_kolmogorov_smirnov():
    k, n = np.sqrt(2 * np.pi / np.e), 20_000
    samples, trials = direct_sampling.rejection_sample(
        stats.norm.pdf,
        stats.cauchy.pdf,
        lambda m, rng: rng.standard_cauchy(m),
        k,
        n,
        np.random.default_rng(3),
    )
    assert stats.kstest(samples, "norm").pvalue > 1e-3
    assert n / trials == pytest.approx(1 / k, rel=0.02)


def test_density_2x_needs_k_2_and_accepts_half():
    grid = np.linspace(0, 1, 11)
    assert direct_sampling.envelope_constant(2 * grid, np.ones(11)) == 2
    samples, trials = direct_sampling.rejection_sample(
        lambda x: 2 * x, np.ones_like, lambda m, r: r.random(m), 2, 20_000, np.random.default_rng(4)
    )
    assert stats.kstest(samples, np.square).pvalue > 1e-3
    assert trials == pytest.approx(40_000, rel=0.02)
