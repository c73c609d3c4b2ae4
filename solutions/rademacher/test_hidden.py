import itertools

import numpy as np

from grader.checks import assert_close, assert_estimate, assert_frequencies, assert_uses_rng, check

DRAWS = 4000


def all_signs(n):
    return np.array(list(itertools.product([-1.0, 1.0], repeat=n)))


def assert_mean_of(estimate, outcomes):
    """`outcomes` lists what one draw gives for each equally likely sign vector."""
    assert_estimate(estimate, outcomes.mean(), outcomes.std() / np.sqrt(DRAWS))


def assert_averages_fair_coins(estimate_with):
    """`estimate_with(draws)` must be the mean of that many independent values, each 0 or 1."""
    for draws, chances in [(1, [1 / 2, 1 / 2]), (3, [1 / 8, 3 / 8, 3 / 8, 1 / 8])]:
        totals = draws * np.array([estimate_with(draws) for _ in range(150)])
        assert_close(totals, np.round(totals), f"{draws} times the mean of {draws} zeros and ones")
        assert_frequencies(np.round(totals), chances, "the totals over the draws")


@check("exact_rademacher", points=2)
def test_exact_for_real_values(student, reference, rng):
    """The exact complexity is right for real-valued functions, in any shape.

    Rows are functions and columns are points. Every sign vector counts, including its opposite.
    """
    for shape in [(3, 5), (7, 2), (4, 4), (5, 1), (2, 12)]:
        values = rng.normal(0.5, 2, size=shape)
        assert_close(student.exact_rademacher(values), reference.exact_rademacher(values))


@check("exact_rademacher", points=2)
def test_exact_for_degenerate_classes(student):
    """All labelings give 1, and one function gives 0 even when it is listed twice.

    The best correlation can be negative, so a running maximum must not start at 0.
    """
    assert_close(student.exact_rademacher(all_signs(3).astype(int)), 1)
    assert_close(student.exact_rademacher(np.array([[2.0, -1, 0.5]] * 2)), 0)
    assert_close(student.exact_rademacher(np.array([[-3]])), 0)
    assert_close(student.exact_rademacher(np.array([[1, 0, 0], [0, 0, 0]])), 1 / 6)


@check("estimate_rademacher", points=2)
def test_estimate_is_unbiased(student, rng):
    """The estimate is within chance of the exact value, for classes of any shape.

    Draw each sign separately, as -1 or +1, and let the best correlation be negative when it is.
    """
    for shape in [(3, 6), (5, 5), (6, 1), (1, 4)]:
        values = rng.normal(1, 1, size=shape)
        outcomes = (all_signs(shape[1]) @ values.T).max(axis=1) / shape[1]
        assert_mean_of(student.estimate_rademacher(values, DRAWS, rng), outcomes)


@check("estimate_rademacher")
def test_estimate_for_many_points(student, rng):
    """The estimate works on hundreds of points.

    There are too many sign vectors to list, or to number with one machine integer.
    """
    n = 200
    # The best of the two constant functions has correlation |2k - n| / n, with k binomial.
    mean = np.prod(1 - 1 / (2 * np.arange(1, n // 2 + 1)))
    estimate = student.estimate_rademacher(np.array([[1] * n, [-1] * n]), 1000, rng)
    assert_estimate(estimate, mean, np.sqrt((1 / n - mean**2) / 1000))


@check("estimate_rademacher")
def test_estimate_averages_its_draws(student, rng):
    """The estimate is the mean of exactly `draws` independent draws.

    With one draw, the result is the best correlation for one sign vector.
    """
    values = np.array([[1.0, 1], [-1, -1]])
    assert_averages_fair_coins(lambda draws: student.estimate_rademacher(values, draws, rng))


@check("linear_class_rademacher", points=2)
def test_linear_estimate_is_unbiased(student, rng):
    """The linear class's estimate is within chance of the exact value.

    Take the Euclidean norm of each draw's signed sum, not its square, and average afterwards.
    """
    for shape, B in [((6, 3), 2.5), ((4, 4), 0.4), ((7, 1), 1.0), ((2, 5), 3.0)]:
        X = rng.normal(1, 1, size=shape)
        outcomes = B / len(X) * np.linalg.norm(all_signs(len(X)) @ X, axis=1)
        assert_mean_of(student.linear_class_rademacher(X, B, DRAWS, rng), outcomes)


@check("linear_class_rademacher")
def test_linear_degenerate_cases(student, rng):
    """One point, $B = 0$, points at the origin and many perpendicular points give exact values.

    Do not divide by a norm that may be zero.
    """
    assert_close(student.linear_class_rademacher(np.array([[3, -4]]), 0.5, 3, rng), 2.5)
    assert_close(student.linear_class_rademacher(np.ones((3, 2)), 0.0, 3, rng), 0)
    assert_close(student.linear_class_rademacher(np.zeros((3, 2)), 2.0, 3, rng), 0)
    assert_close(student.linear_class_rademacher(np.eye(100), 2.0, 3, rng), 0.2)


@check("linear_class_rademacher")
def test_linear_estimate_averages_its_draws(student, rng):
    """The linear estimate is the mean of exactly `draws` draws, all taken from `rng`.

    With one draw, the result is the scaled norm for one sign vector. A point has one sign, which
    all of its coordinates share.
    """
    X = rng.normal(size=(6, 2))
    assert_uses_rng(lambda generator: student.linear_class_rademacher(X, 1.0, 5, generator))
    twins = np.array([[0.6, 0.8]] * 2)
    assert_averages_fair_coins(
        lambda draws: student.linear_class_rademacher(twins, 1.0, draws, rng)
    )


@check("rademacher_bound", points=2)
def test_bound_in_general(student, reference, rng):
    """The bound is right for any sample size and confidence.

    Use the empirical version, with the natural logarithm.
    """
    for n, delta in [(500, 0.05), (10**9, 1e-12), (3000, 0.9)]:
        arguments = rng.uniform(0, 0.3), rng.uniform(0.1, 0.3), n, delta
        assert_close(student.rademacher_bound(*arguments), reference.rademacher_bound(*arguments))


@check("rademacher_bound")
def test_bound_is_not_clipped(student, reference):
    """A bound above 1 is returned as it is.

    Such a bound says nothing about an error rate, but its size shows how far off a guarantee is.
    """
    for arguments in [(0.0, 0.0, 1, 0.5), (0.4, 1.0, 10, 0.01)]:
        assert_close(student.rademacher_bound(*arguments), reference.rademacher_bound(*arguments))
