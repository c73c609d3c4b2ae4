import numpy as np
import pytest

from exercises.srm.test_public import assert_fit, assert_intervals, sample_with_gains
from grader.checks import assert_close, check


def assert_best_fit(student, reference, x, y, k):
    assert_fit(student, x, y, k, reference.erm_k_intervals(x, y, k)[1])


@check("erm_k_intervals", points=3)
def test_intervals_on_distinct_points(student, reference, rng):
    """The intervals are optimal, and the error is theirs, on unsorted points with random labels.

    Intervals are closed. The best $k$ need not include the best $k - 1$.
    """
    for n in (6, 11, 20, 25):
        x, y = rng.normal(size=n), rng.choice([-1, 1], n)
        for k in (1, 2, 3):
            assert_best_fit(student, reference, x, y, k)
    x, y = sample_with_gains([4, -2, 3, -1, 5, -7, 1])
    for k in (1, 2, 3, 4):
        assert_best_fit(student, reference, 1e-4 * np.arange(len(x)) - 3, y, k)


@check("erm_k_intervals", points=2)
def test_intervals_on_repeated_values(student, reference, rng):
    """The intervals are optimal when points share a value but not a label.

    Such points are covered together or not at all, and each of them counts.
    """
    for values, n in [(4, 15), (9, 40), (12, 60)]:
        x, y = rng.integers(-2, values - 2, size=n), rng.choice([-1.0, 1.0], n)
        for k in (1, 2, 4):
            assert_best_fit(student, reference, x, y, k)


@check("erm_k_intervals")
def test_degenerate_samples(student, reference):
    """One point, one label, no intervals and more intervals than needed are handled.

    You may use fewer than $k$ intervals, or none. One may reach either end of the data, or hold a
    single point.
    """
    for labels in ([1], [-1], [1, 1, 1], [-1, -1, -1], [1, -1, -1, 1], [-1, 1, -1]):
        for k in (0, 1, 2, 10):
            assert_best_fit(student, reference, np.arange(len(labels)), np.array(labels), k)
    assert_fit(student, np.zeros(3), np.array([1, -1, -1]), 2, 1 / 3)


@check("erm_k_intervals", cpu_seconds=20)
def test_many_points_and_intervals(student, reference, rng):
    """Ten intervals are fitted to 5000 points on 200 values, within the time limit.

    Group equal values first, and use the lesson's recurrence.
    """
    x, y = rng.integers(200, size=5000) / 8, rng.choice([-1, 1], 5000)
    assert_best_fit(student, reference, x, y, 10)


def assert_risks(student, reference, errors, dimensions, weights, n, delta):
    problem = np.array(errors), np.array(dimensions), np.array(weights), n, delta
    assert_close(student.penalised_risks(*problem), reference.penalised_risks(*problem))


@check("penalised_risks", points=2)
def test_risks_for_any_ladder(student, reference, rng):
    """Penalised risks are right for any dimensions and weights, and are not clipped.

    Use the dimensions and weights that you are given, as they are.
    """
    assert_risks(student, reference, rng.random(3), [1, 3, 10], [0.1, 0.4, 0.2], 5000, 0.1)
    assert_risks(student, reference, rng.random(2), [0, 200], [0.6, 1e-9], 10**7, 0.9)
    assert_risks(student, reference, [1, 0], [2, 5], [0.3, 0.3], 1, 0.01)
    assert_risks(student, reference, [0.2], [4], [0.5], 300, 0.05)


@check("penalised_risks")
def test_weights_may_sum_to_one_at_most(student, reference):
    """Weights that sum to more than 1 raise `ValueError`, and rounding above 1 does not.

    The docstring gives the allowance.
    """
    assert_risks(student, reference, [0.3], [2], [1], 500, 0.05)
    assert_risks(student, reference, [0.3, 0.1], [2, 3], [0.5, 0.5 + 8e-10], 500, 0.05)
    for weights in ([0.9, 0.8], [0.5, 0.5 + 1.2e-9]):
        with pytest.raises(ValueError):
            student.penalised_risks(np.zeros(2), np.array([2, 3]), np.array(weights), 500, 0.05)


def assert_selection(student, reference, x, y, max_k, delta):
    k, intervals, risk = student.select_class(x, y, max_k, delta)
    best_k, _, least = reference.select_class(x, y, max_k, delta)
    assert_close(k, best_k, "k")
    assert_close(risk, least, "the penalised risk")
    assert_intervals(intervals, x, y, k, reference.erm_k_intervals(x, y, k)[1])


@check("select_class", points=3)
def test_selection_follows_the_evidence(student, reference, rng):
    """The class, its intervals and its penalised risk are right for small and large samples.

    Class $k$ has dimension $2k$ and weight $2^{-k}$. The penalty's $n$ counts every point.
    """
    for scale, max_k, delta in [(1, 4, 0.05), (10, 5, 0.2), (36, 6, 0.01)]:
        x, y = sample_with_gains(scale * np.array([25, -20, 30, -15, 8, -10, 1, -5]))
        y[rng.choice(len(y), size=scale, replace=False)] *= -1
        order = rng.permutation(len(y))
        assert_selection(student, reference, x[order], y[order], max_k, delta)


@check("select_class")
def test_selection_at_the_ends_of_the_ladder(student, reference):
    """The first and last classes can win, and no class outside the ladder can.

    The ladder starts at $k = 1$, even if no point is positive, and it includes `max_k`. The
    penalised risk can rise and then fall again, so try every class.
    """
    x, y = sample_with_gains([600, -500, 700, -600, 800])
    for max_k in (1, 2, 3):
        assert_selection(student, reference, x, y, max_k, 0.1)
    # The second interval costs more than it saves, but each later one costs less.
    assert_selection(student, reference, *sample_with_gains([250, -270] * 9 + [250]), 10, 0.05)
    assert_selection(student, reference, np.arange(4), np.full(4, -1), 10, 0.5)
    assert_selection(student, reference, np.array([0.5]), np.array([1]), 2, 0.5)
