import numpy as np
import pytest

from grader.checks import assert_close, assert_frequencies, assert_shape, assert_uses_rng, check


def ordinary_draws(rng):
    yield np.array([3, -1, 0, 7]), np.array([-1, 0, -3, 1]), np.array([-2, 1, -1, 0])
    for n in (1, 2, 30):
        yield rng.normal(1, 3, size=n), rng.normal(-1, 1, size=n), rng.normal(-1, 1, size=n)


@check("importance_estimate", points=2)
def test_estimate_of_any_draws(student, reference, rng):
    """The estimate is right for any number of draws, and for negative and integer values.

    The weight is the target over the proposal, and the sum is divided by $n$.
    """
    for draws in ordinary_draws(rng):
        assert_close(student.importance_estimate(*draws), reference.importance_estimate(*draws))


@check("importance_estimate", points=2)
def test_estimate_from_extreme_densities(student):
    """The estimate is accurate when the densities, or the weights, are huge or tiny.

    Subtract the logarithms before you exponentiate, and do not clip the weights.
    """
    values, log_q = np.array([2.0, -4, 9]), np.array([-9000.0, 9000, -800])
    for shift in (0, 450, -450):
        estimate = student.importance_estimate(values, log_q + np.log([1, 3, 2]) + shift, log_q)
        assert_close(estimate, 8 / 3 * np.exp(shift), atol=0)


@check("importance_estimate")
def test_estimate_with_weightless_draws(student):
    """Draws where $p = 0$ count towards $n$, even if there are no others.

    They are what keeps the estimate unbiased when the proposal is wider than the target.
    """
    values, log_q = np.array([5.0, 1, -2, 3]), np.zeros(4)
    log_p = np.array([-np.inf, np.log(2), -np.inf, 0])
    assert_close(student.importance_estimate(values, log_p, log_q), 5 / 4)
    assert_close(student.importance_estimate(values, np.full(4, -np.inf), log_q), 0.0)


@check("self_normalised_estimate", points=2)
def test_self_normalised_estimate_of_any_draws(student, reference, rng):
    """The self-normalised estimate is right for any number of draws.

    Divide by the sum of the weights, and not by $n$ as well. One draw gives its own value.
    """
    for draws in ordinary_draws(rng):
        assert_close(
            student.self_normalised_estimate(*draws), reference.self_normalised_estimate(*draws)
        )


@check("self_normalised_estimate", points=2)
def test_self_normalised_estimate_at_the_extremes(student):
    """Constant factors cancel, however large or small, and one weight may dwarf the rest.

    Shift by the largest log-weight. The draw with the largest `log_p` may have almost no weight.
    """
    values = np.array([2.0, -4, 9])
    for log_q, log_weights, expected in [
        ([-9000, -9000, -9000], 18000 + np.log([1, 3, 2]), 8 / 6),
        ([9000, 9000, 9000], -18000 + np.log([1, 3, 2]), 8 / 6),
        ([-9000, 5000, 0], np.log([1, 3, 2]), 8 / 6),
        ([9000, -9000, -8000], [-5000, 3000, 3000], 2.5),
    ]:
        log_p = np.add(log_q, log_weights, dtype=float)
        estimate = student.self_normalised_estimate(values, log_p, np.array(log_q, dtype=float))
        assert_close(estimate, expected)


@check("self_normalised_estimate")
def test_self_normalised_estimate_with_weightless_draws(student):
    """Draws where $p = 0$ are ignored, and `ValueError` is raised if there are no others.

    One positive weight is enough for an estimate, however small it is.
    """
    values, log_q = np.array([5.0, 1, -2]), np.zeros(3)
    for log_p, expected in [([-np.inf, 0, 0], -0.5), ([-np.inf, -2, -np.inf], 1.0)]:
        assert_close(student.self_normalised_estimate(values, np.array(log_p), log_q), expected)
    with pytest.raises(ValueError):
        student.self_normalised_estimate(values, np.full(3, -np.inf), log_q)


@check("effective_sample_size", points=2)
def test_size_of_any_weights(student, reference, rng):
    """The effective sample size is right for any weights, normalised or not.

    Square the sum on top, and sum the squares below. Do not round the result.
    """
    for weights in [np.array([3, 0, 1, 7]), rng.dirichlet(np.ones(6)), rng.exponential(5, size=50)]:
        assert_close(
            student.effective_sample_size(weights), reference.effective_sample_size(weights)
        )


@check("effective_sample_size", points=2)
def test_size_at_the_extremes(student):
    """Huge, tiny, single and zero weights give the right size.

    Rescale the weights before you square them. If all are zero, the size is 0.
    """
    for weights, size in [
        ([1e199, 3e199], 1.6),
        ([1e-199, 0, 3e-199], 1.6),
        ([10**10, 3 * 10**10], 1.6),
        ([1e200, 1e-200, 1], 1.0),
        ([0, 0.2, 0], 1.0),
        ([4.0], 1.0),
        ([0.0, 0], 0.0),
    ]:
        assert_close(student.effective_sample_size(np.array(weights)), size)


@check("importance_resample", points=2)
def test_large_resamples(student, rng):
    """Each index gets its share of a large resample, and one of weight zero gets none.

    The weights may be integers, or on any scale, and the zeros may come first or last.
    """
    shape = np.array([0, 6, 1, 0, 3, 0])
    for weights in [shape, 1e-199 * shape, 1e199 * shape, np.array([0.3]), rng.exponential(size=9)]:
        indices = student.importance_resample(weights, 2000, rng)
        assert_shape(indices, (2000,))
        assert_frequencies(indices, weights / weights.sum(), "the indices")


@check("importance_resample", points=2)
def test_small_resamples(student, rng):
    """Small resamples have the right counts on average.

    Rounding the expected counts is biased, and so is drawing without replacement.
    """
    for weights, m in [(np.array([0.3, 0.7]), 1), (np.array([1.0, 16, 1, 2]), 3)]:
        resamples = [student.importance_resample(weights, m, rng) for _ in range(200)]
        for indices in resamples:
            assert_shape(indices, (m,))
        # Under every valid scheme, one entry taken at random follows the weights exactly.
        picks = np.array(resamples)[np.arange(200), rng.integers(m, size=200)]
        assert_frequencies(picks, weights / weights.sum(), "indices picked from many resamples")


@check("importance_resample")
def test_resample_uses_rng(student):
    """All randomness comes from `rng`.

    Do not use `np.random.choice`, or make a generator of your own.
    """
    weights = np.sqrt(np.arange(1, 41))
    assert_uses_rng(lambda generator: np.sort(student.importance_resample(weights, 15, generator)))
