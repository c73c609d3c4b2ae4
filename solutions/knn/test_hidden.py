import itertools

import numpy as np

from grader.checks import assert_close, assert_distribution, assert_shape, check

# (n, p, m, k). Equal sizes hide a wrong axis, and sizes of 1 invite a stray squeeze.
SIZES = [(25, 3, 20, 5), (20, 6, 20, 1), (6, 6, 6, 3), (12, 1, 9, 4), (7, 2, 1, 7), (1, 2, 3, 1)]
# A repeated row, and many equal distances from any point with integer coordinates.
GRID = np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1], [2, 2], [2, 2], [5, 1]])
GRID_QUERIES = np.array([[0, 0], [2, 2], [1, 1], [5, 1]])


def neighbourhoods(X, x, k):
    """Every choice of k nearest rows that some way of breaking ties allows."""
    distances = ((X - x) ** 2).sum(axis=1)
    edge = np.sort(distances)[k - 1]
    tied = np.abs(distances - edge) <= 1e-11 * edge
    inside = np.flatnonzero((distances < edge) & ~tied)
    choices = itertools.combinations(np.flatnonzero(tied), k - len(inside))
    return [[*inside, *choice] for choice in choices]


def assert_winning_votes(student, X, y, X_new, k):
    classes = student.knn_classify(X, y, X_new, k)
    assert_shape(classes, (len(X_new),), "the classes")
    for x, chosen in zip(X_new, classes, strict=True):
        assert any(
            np.sum(y[rows] == chosen) == np.bincount(y[rows]).max()
            for rows in neighbourhoods(X, x, k)
        ), f"Class {chosen} does not win the vote of the {k} points nearest to {x}."


def assert_neighbours_means(student, X, y, X_new, k):
    predicted = student.knn_regress(X, y, X_new, k)
    assert_shape(predicted, (len(X_new),), "the predictions")
    for x, value in zip(X_new, predicted, strict=True):
        means = np.array([y[rows].mean() for rows in neighbourhoods(X, x, k)])
        assert_close(value, means[np.abs(means - value).argmin()], f"the prediction at {x}")


def points(rng):
    for n, p, m, k in SIZES:
        scales = np.linspace(1, 3, p)
        yield scales * rng.normal(size=(n, p)), scales * rng.normal(size=(m, p)), k


@check("knn_classify", points=3)
def test_votes_in_any_shape(student, rng):
    """The commonest class wins, for any shapes and any $k$ from 1 to $n$.

    There may be more than two classes, with gaps in their numbers. Each neighbour has one vote.
    """
    for X, X_new, k in points(rng):
        assert_winning_votes(student, X, rng.choice([0, 1, 3, 12], size=len(X)), X_new, k)


@check("knn_classify")
def test_votes_with_ties_and_repeats(student, rng):
    """Ties, repeated rows, integer points and new points that are also in `X` are handled.

    A row at distance 0 votes like any other, and a repeated row votes each time it is listed.
    Beware of the square root of a squared distance that rounding has taken just below 0.
    """
    for k in range(1, len(GRID) + 1):
        assert_winning_votes(student, GRID, np.array([2, 0, 0, 1, 0, 1, 1, 3]), GRID_QUERIES, k)
    assert_winning_votes(student, GRID, np.full(len(GRID), 4), GRID_QUERIES + 0.4, 2)
    X = rng.normal(size=(40, 7))
    assert_winning_votes(student, X, np.arange(40), X.copy(), 1)


@check("knn_regress", points=3)
def test_means_in_any_shape(student, rng):
    """The prediction is the neighbours' mean label, for any shapes and any $k$ from 1 to $n$.

    Use Euclidean distance on the features as they are, and give all $k$ labels the same weight.
    """
    for X, X_new, k in points(rng):
        assert_neighbours_means(student, X, rng.normal(size=len(X)), X_new, k)


@check("knn_regress")
def test_means_with_ties_and_repeats(student):
    """Ties, repeated rows, integer data and new points that are also in `X` are handled.

    Average exactly $k$ labels, even if more are equally near. A mean of integers can be a fraction.
    """
    y = 2 ** np.arange(len(GRID))
    for k in range(1, len(GRID) + 1):
        assert_neighbours_means(student, GRID, y, GRID_QUERIES, k)
    assert_neighbours_means(student, GRID, -y, GRID_QUERIES + 0.75, 3)


@check("knn_regress")
def test_each_point_is_nearest_to_itself(student, rng):
    """With $k = 1$, distinct training points get their own labels back.

    If you expand the squared distance, rounding can take it just below 0, where its square root is
    NaN. The squares are in the same order as the distances, so you need no root.
    """
    X, y = rng.normal(size=(40, 7)), rng.normal(size=40)
    assert_close(student.knn_regress(X, y, X.copy(), 1), y)


def assert_least_error(student, reference, X, y, ks, folds):
    """Judge the choice by its error, so that every way of breaking a tie passes."""
    chosen = student.choose_k_by_cv(X, y, ks, folds)
    assert chosen in ks, f"The result {chosen} is not one of the candidates {ks}."
    errors = dict.fromkeys(ks, 0.0)
    for k, fold in itertools.product(ks, set(folds)):
        held = folds == fold
        errors[k] += np.sum((reference.knn_regress(X[~held], y[~held], X[held], k) - y[held]) ** 2)
    best = min(ks, key=errors.get)
    assert errors[chosen] <= errors[best] + 1e-9, (
        f"The chosen k = {chosen} has the error {errors[chosen]:.4g}, but k = {best} has"
        f" {errors[best]:.4g}."
    )


def noisy_slope(rng, n):
    X = rng.normal(size=(n, 2))
    return X, 2 * X[:, 0] + 1.5 * rng.normal(size=n)


@check("choose_k_by_cv", points=2)
def test_choice_with_equal_folds(student, reference, rng):
    """The chosen $k$ has the least cross-validated squared error.

    Use the folds that you are given, and keep a whole fold out while you predict it. The candidates
    need not be sorted, and the error may rise and then fall again.
    """
    for count in [2, 3, 4, 12] * 5:
        ks, folds = rng.permutation([1, 2, 3, 4, 6]).tolist(), rng.permutation(12) % count
        assert_least_error(student, reference, *noisy_slope(rng, 12), ks, folds)


@check("choose_k_by_cv")
def test_choice_with_unequal_folds(student, reference, rng):
    """Every sample counts equally when the folds differ in size.

    A mean of the folds' mean errors gives the samples of a small fold too much weight.
    """
    for _ in range(16):
        folds = rng.permutation(np.repeat([0, 1, 2, 3], [5, 1, 6, 1]))
        assert_least_error(student, reference, *noisy_slope(rng, 13), [5, 1, 7, 2, 3], folds)


@check("choose_k_by_cv")
def test_choice_in_unusual_cases(student, reference, rng):
    """One candidate, tied candidates, huge errors and integer data are handled.

    Predictions of integer labels are still fractions. Do not assume that any error is small.
    """
    X, y = noisy_slope(rng, 8)
    folds = np.arange(8) % 4
    assert_least_error(student, reference, X[:2], y[:2], [1], np.array([1, 0]))
    assert_least_error(student, reference, X, y, [5], folds)
    assert_least_error(student, reference, X, np.ones(8), [4, 2, 6], folds)
    # No two pairs of these points are the same distance apart.
    X = np.array([[0], [1], [4], [9], [15], [22], [32], [34]])
    assert_least_error(student, reference, X, 1e6 * X[:, 0], [6, 1, 5], folds)
    for _ in range(8):
        assert_least_error(student, reference, X, rng.integers(2, size=8), [2, 6, 1, 3], folds)


def true_quantile(share, n, p):
    return (1 - (1 - share) ** (1 / n)) ** (1 / p)


def assert_near_the_median(student, n, p, rng):
    trials = 1201
    # By Hoeffding, the median of a sample leaves these quantiles less than once in 10^9 times.
    reach = np.sqrt(np.log(2e9) / (2 * trials))
    low, high = true_quantile(0.5 - reach, n, p), true_quantile(0.5 + reach, n, p)
    median = student.median_nearest_distance(n, p, trials, rng)
    assert low <= median <= high, (
        f"For n = {n} and p = {p} the result is {median:.5g}, outside {low:.5g} to {high:.5g}."
    )


@check("median_nearest_distance", points=2)
def test_median_in_few_dimensions(student, rng):
    """The simulation is within chance of the true median.

    The points fill the ball evenly, so neither their distances nor their coordinates are uniform.
    Take the median of the trials, and not their mean.
    """
    for n, p in [(4, 3), (2, 2), (12, 1)]:
        assert_near_the_median(student, n, p, rng)


@check("median_nearest_distance")
def test_median_in_many_dimensions(student, rng):
    """The simulation is right, and finishes, in hundreds of dimensions.

    Points drawn from a cube almost never fall in the ball. Draw the distances directly.
    """
    for n, p in [(3, 25), (1, 200)]:
        assert_near_the_median(student, n, p, rng)


@check("median_nearest_distance")
def test_median_of_few_trials(student, rng):
    """The result is the median of exactly `trials` independent trials.

    One trial gives its own nearest distance, and two give the mean of theirs.
    """
    one = [student.median_nearest_distance(2, 3, 1, rng) for _ in range(200)]
    assert_distribution(one, lambda d: 1 - (1 - np.clip(d, 0, 1) ** 3) ** 2, "the single trials")
    two = [student.median_nearest_distance(1, 1, 2, rng) for _ in range(200)]

    def mean_of_two_uniforms(d):
        return np.where(d < 0.5, 2 * d**2, 1 - 2 * (1 - d) ** 2)

    assert_distribution(two, mean_of_two_uniforms, "the medians of two trials")
