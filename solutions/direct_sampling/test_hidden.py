import numpy as np

from exercises.direct_sampling.test_public import assert_rejection, flat, uniform
from grader.checks import (
    assert_at_least,
    assert_at_most,
    assert_close,
    assert_distribution,
    assert_frequencies,
    assert_shape,
    assert_uses_rng,
    check,
)

DRAWS = 4000


def squared_length(x):
    return np.square(x).sum(axis=-1)


def averaging_problems(rng):
    yield np.exp, rng.normal(size=9)
    yield np.square, np.array([3, -1, 4, 0])
    yield (lambda x: np.greater(x, 0)), np.array([0.3, -1, 2, 5, -0.1])
    for shape in [(7, 3), (2, 6), (4, 4), (5, 1)]:
        yield squared_length, rng.normal(size=shape)


def assert_independent(below_median):
    """Neighbours must fall on either side of the median like tosses of a fair coin."""
    pairs = 2 * below_median[::2] + below_median[1::2]
    assert_frequencies(pairs, [1 / 4] * 4, "pairs of neighbouring draws, split at the median,")


@check("monte_carlo_mean")
def test_mean_of_any_function(student, reference, rng):
    """The mean is right for samples of any shape, and for integer and truth values.

    Average the values of `f`, of which there is one for each row.
    """
    for problem in averaging_problems(rng):
        mean, _ = student.monte_carlo_mean(*problem)
        assert_close(mean, reference.monte_carlo_mean(*problem)[0], "the mean")


@check("monte_carlo_mean", points=2)
def test_standard_error_in_any_dimension(student, reference, rng):
    """The standard error is right in any dimension.

    It depends only on the $n$ values of `f`, and their variance divides by $n$.
    """
    for problem in averaging_problems(rng):
        _, error = student.monte_carlo_mean(*problem)
        assert_close(error, reference.monte_carlo_mean(*problem)[1], "the standard error")


@check("monte_carlo_mean")
def test_values_with_little_spread(student):
    """One sample, equal values and values far from zero are handled.

    The mean of the squares less the square of the mean loses a small variance to rounding.
    """
    assert_close(student.monte_carlo_mean(squared_length, np.array([[1.0, 2]])), (5.0, 0.0))
    assert_close(student.monte_carlo_mean(np.negative, np.full(3, 0.5)), (-0.5, 0.0))
    far = 1e8 + np.array([-1.0, 1, 1, -1])
    assert_close(student.monte_carlo_mean(np.abs, far), (1e8, 0.5), rtol=1e-6)


@check("inverse_transform", points=3)
def test_draws_follow_any_table(student, rng):
    """Draws follow the table, whatever the number, spacing and type of its knots.

    The uniform number is a height of the CDF. Interpolate between the knots on either side.
    """
    grid = np.linspace(0, 1, 41)
    tables = [
        (grid, grid**3),
        (np.array([-7, -4]), np.array([0, 1])),
        (np.array([-3, -2, 2, 3, 9]), np.array([0, 0.35, 0.45, 0.7, 1])),
    ]
    for knots, cdf in tables:
        draws = student.inverse_transform(knots, cdf, DRAWS, rng)
        assert_shape(draws, (DRAWS,))
        assert_at_least(draws, knots[0] - 1e-9, "a draw")
        assert_at_most(draws, knots[-1] + 1e-9, "a draw")
        assert_distribution(np.interp(draws, knots, cdf), lambda u: u, "the draws' CDF values")


@check("inverse_transform", points=2)
def test_flat_stretches_and_jumps(student, rng):
    """No draw falls where the CDF is flat, and a jump gives one point its whole probability.

    The table may begin or end with either. Do not drop or merge repeated entries.
    """
    knots, cdf = np.array([-1.0, 0, 1, 2, 3, 4]), np.array([0, 0, 0.3, 0.3, 1, 1])
    draws = student.inverse_transform(knots, cdf, DRAWS, rng)
    stretches = np.digitize(draws, [0, 1, 2, 3])
    assert_frequencies(stretches, [0, 0.3, 0, 0.7, 0], "the stretches that the draws fall in")

    knots, cdf = np.array([0.0, 0, 1, 1, 2, 2]), np.array([0, 0.2, 0.3, 0.7, 0.7, 1])
    draws = student.inverse_transform(knots, cdf, DRAWS, rng)
    places = np.digitize(draws, np.add.outer([0, 1, 2], [-1e-9, 1e-9]).ravel())
    assert_frequencies(places, [0, 0.2, 0.1, 0.4, 0, 0.3, 0], "the places that the draws fall in")


@check("inverse_transform")
def test_draws_are_independent(student, rng):
    """Any number of draws comes from `rng`, each independent of the others.

    Do not sort the draws, space them evenly, or make a generator of your own.
    """
    table = np.array([0.0, 1, 3]), np.array([0, 0.5, 1])
    for n in (0, 1):
        assert_shape(student.inverse_transform(*table, n, rng), (n,))
    assert_uses_rng(lambda generator: np.sort(student.inverse_transform(*table, 4, generator)))
    draws = student.inverse_transform(*table, DRAWS, rng)
    assert_shape(draws, (DRAWS,))
    assert_independent(draws < 1)


@check("envelope_constant", points=2)
def test_envelope_of_any_densities(student, reference, rng):
    """The constant is the smallest that works, even when it is below 1.

    The point that decides need not be where $p$ is largest, or where $q$ is smallest.
    """
    problems = [(np.array([9, 7, 1]), np.array([12, 2, 1]))]
    for m, scale in [(1, 1), (6, 0.01), (40, 50)]:
        problems.append((scale * rng.uniform(0.1, 1, m), rng.uniform(0.1, 1, m)))
    for p, q in problems:
        assert_close(student.envelope_constant(p, q), reference.envelope_constant(p, q))


@check("envelope_constant", points=2)
def test_envelope_in_the_tails(student):
    """Zeros and tiny densities are told apart.

    A point where $p = 0$ asks nothing of $k$. Do not add a small number to $q$, or round it to 0.
    """
    for p, q, k in [
        ([0, 3, 0], [0, 2, 5], 1.5),
        ([0, 0], [1, 0], 0.0),
        ([0], [0], 0.0),
        ([1, 1e-100], [1, 1e-102], 100.0),
        ([0.5, 1e-100, 0], [1, 0, 0], np.inf),
        ([2], [0], np.inf),
    ]:
        assert_close(student.envelope_constant(np.array(p), np.array(q)), k)


@check("rejection_sample", points=2)
def test_rejection_with_an_uneven_proposal(student, rng):
    """Samples follow an unnormalised target when the proposal is not uniform.

    The chance of acceptance involves all three of $p(x)$, $q(x)$ and $k$.
    """
    # Both are exponential on the negative half-line, and the target decays twice as fast.
    for scale in (30.0, 0.2):
        result = student.rejection_sample(
            lambda x, scale=scale: scale * np.exp(-20 * np.abs(x)),
            lambda x: 10 * np.exp(-10 * np.abs(x)),
            lambda m, generator: np.log1p(-uniform(m, generator)) / 10,
            scale / 10,
            250,
            rng,
        )
        assert_rejection(result, 250, lambda x: np.exp(20 * x), 1 / 2)


@check("rejection_sample", points=2)
def test_rejection_with_a_loose_envelope(student, rng):
    """A loose envelope costs more trials, and no sample falls where $p$ is zero.

    Use the $k$ that you are given, and keep going until you have `n` samples.
    """
    result = student.rejection_sample(
        lambda x: np.greater(x, 0.5) * 2.0, flat, uniform, 5.0, 200, rng
    )
    assert_at_least(result[0], 0.5, "a sample")
    assert_rejection(result, 200, lambda x: 2 * x - 1, 1 / 5)


@check("rejection_sample")
def test_rejection_counts_exactly(student, rng):
    """Exactly `n` samples come back, and spare proposals are not counted as trials.

    Try `n = 0` and `n = 1`, with an envelope that equals the target. Rejected proposals do count,
    and a sample may take any number of them.
    """
    for n in (0, 1, 2, 37):
        samples, trials = student.rejection_sample(
            lambda x: 4 * flat(x), flat, uniform, 4.0, n, rng
        )
        assert_shape(samples, (n,), "the array of samples")
        assert_close(trials, n, "the number of trials")

    proposals = []

    def propose(m, generator):
        x = uniform(m, generator)
        proposals.append(np.ravel(x))
        return x

    # Every decision is certain here, so the proposals alone fix the result.
    for cut, n in [(0.5, 9), (0.7, 6), (0.98, 3)]:
        proposals.clear()
        samples, trials = student.rejection_sample(
            lambda x, cut=cut: np.greater(x, cut) * 1.0, flat, propose, 1.0, n, rng
        )
        assert_shape(samples, (n,), "the array of samples")
        assert proposals, "The proposals must come from `propose`."
        seen = np.concatenate(proposals)
        first = np.flatnonzero(seen > cut)[:n]
        assert_close(np.sort(samples), np.sort(seen[first]), "the sorted array of samples")
        assert_close(trials, int(first[-1]) + 1, "the number of trials")


@check("rejection_sample")
def test_rejection_draws_afresh(student, rng):
    """Each proposal gets a fresh uniform number, and all randomness comes from `rng`.

    One uniform number for a whole batch makes the samples depend on each other.
    """

    def sample(n, generator):
        return student.rejection_sample(flat, flat, uniform, 2.0, n, generator)

    assert_uses_rng(lambda generator: sample(10, generator))
    result = sample(300, rng)
    assert_rejection(result, 300, lambda x: x, 1 / 2)
    assert_independent(result[0] < 0.5)
    assert len(np.unique(result[0].round(14))) > 295, "Proposals are returned more than once."
