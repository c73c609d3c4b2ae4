import numpy as np

from exercises.decision_tree.test_public import XOR, is_leaf
from grader.checks import assert_at_least, assert_close, check

# Both sides of the only split have the labels' overall mix, so its gain may round to below zero.
USELESS = [
    (np.repeat([[0.0], [1]], [3 * left, 3 * right], axis=0), np.tile([0, 1, 1], left + right))
    for left, right in [(1, 2), (2, 3), (1, 4), (3, 4)]
]
EQUAL_ROWS = np.tile([2.0, -1], (5, 1)), np.array([3, 0, 3, 1, 3])
ONE_ROW = np.array([[1.0, 2, 3]]), np.array([2])


@check("entropy", points=2)
def test_entropy_of_any_distribution(student, reference, rng):
    """The entropy is right for any number of outcomes.

    The argument holds probabilities, not labels. Use natural logarithms.
    """
    for p in [np.full(8, 1 / 8), *(rng.dirichlet(np.ones(size)) for size in (2, 5, 40))]:
        assert_close(student.entropy(p), reference.entropy(p))


@check("entropy")
def test_entropy_near_certainty(student, reference):
    """Zeros, tiny probabilities and certain outcomes are handled.

    Leave out the terms that are exactly zero, and only those. The array may hold integers.
    """
    for p in ([0, 0.2, 0, 0.8], [1.0], [0, 1, 0], [1e-7, 1 - 1e-7], [1e-300, 1]):
        assert_close(student.entropy(np.array(p)), reference.entropy(np.array(p)))


@check("information_gain", points=2)
def test_gain_of_any_question(student, reference, rng):
    """The gain is right for groups of unequal size, and any number of answers and classes.

    Answers may be booleans, negative or far apart. Weight each group by its share of the samples.
    """
    for answers, labels in [
        ([False, True], [0, 1]),
        ([-3, 0, 8, 9], [0, 1, 2]),
        ([1, 2], [1, 4, 6]),
    ]:
        for n in (11, 31):
            x, y = rng.choice(answers, size=n), rng.choice(labels, size=n)
            assert_close(student.information_gain(x, y), reference.information_gain(x, y))


@check("information_gain")
def test_gain_at_its_limits(student, reference):
    """Useless questions gain nothing, and perfect ones gain all the entropy.

    Try a single answer, a single class, a single sample, and a different answer for each sample.
    """
    y = np.array([0, 2, 2, 0, 2, 2])
    cases = [([5] * 6, y), ([0, 0, 0, 1, 1, 1], y), (range(6), y), (y, [1] * 6), ([4], [0])]
    for case in cases:
        x, labels = map(np.array, case)
        assert_close(student.information_gain(x, labels), reference.information_gain(x, labels))


def continuous(rng, n, p, classes):
    """Different values in each column, on an uneven grid that keeps them apart."""
    X = rng.permuted(rng.uniform(0.1, 1, size=(n, p)).cumsum(axis=0), axis=0)
    return X - X.mean(axis=0), rng.integers(classes, size=n)


def repeating(rng, n, p):
    return rng.integers(-2, 2, size=(n, p)), rng.choice([0, 2, 5], size=n)


def assert_best_question(reference, X, y, feature, threshold):
    """Require a split of largest gain, and return the mask of its left side."""
    assert 0 <= feature < X.shape[1], "The feature is not a column of X."
    left = X[:, feature] <= threshold
    assert left.any() and not left.all(), "A split leaves one side empty."
    best = reference.best_split(X, y)[2]
    assert_at_least(reference.information_gain(left, y), best - 1e-9, "the split's true gain")
    return left


def assert_best_split(student, reference, X, y):
    split, expected = student.best_split(X, y), reference.best_split(X, y)
    if expected is None:
        assert split is None, "All the rows are equal, so the result must be None."
        return
    assert split is not None, "The result is None, but these rows can be split."
    assert_best_question(reference, X, y, *split[:2])
    assert_close(split[2], expected[2], "the gain")


@check("best_split", points=2)
def test_split_has_the_largest_gain(student, reference, rng):
    """The split has the largest gain of all, and that gain is returned.

    Try every feature and every gap, the first and last included. The rows are not sorted, and the
    values may be tiny, far from zero or very unevenly spaced.
    """
    for shape in [(25, 3, 2), (18, 4, 3), (5, 5, 3), (12, 1, 2)]:
        assert_best_split(student, reference, *continuous(rng, *shape))
    X, _ = continuous(rng, 9, 3, 2)
    for y in (X[:, 0] == X[:, 0].min(), X[:, 2] == X[:, 2].max()):
        for moved in (X, X * 1e-9, X + 1e6):
            assert_best_split(student, reference, moved, y.astype(int))
    # With these outliers, evenly spaced thresholds all miss the best gap.
    X = np.array([[4.2], [-1e5], [4.4], [3e5], [4.1], [4.3]])
    assert_best_split(student, reference, X, np.array([0, 0, 1, 1, 0, 1]))


@check("best_split", points=2)
def test_split_with_repeated_values(student, reference, rng):
    """Repeated values, integer features and constant features are handled.

    No threshold can part two equal values, so do not count a split between them.
    """
    for n, p in [(30, 3), (20, 1), (12, 2)]:
        assert_best_split(student, reference, *repeating(rng, n, p))
    X = np.array([[7, 1], [7, 1], [7, 1], [7, 1], [7, 2]])
    assert_best_split(student, reference, X, np.array([0, 0, 1, 1, 1]))


@check("best_split", points=2)
def test_split_with_nothing_to_gain(student, reference):
    """A split of zero gain is still returned, and None only when there is no split.

    Each side needs a sample, even if all the labels agree. Rounding can make a zero gain negative.
    """
    one_label = np.array([[4, 1], [4, 2]]), np.array([1, 1])
    for X, y in [EQUAL_ROWS, ONE_ROW, XOR, *USELESS, one_label]:
        assert_best_split(student, reference, X, y)


def assert_grown(reference, node, X, y, depth):
    """Require the contract at every node, whichever way the student has broken ties."""
    stops = depth == 0 or (y == y[0]).all() or not np.ptp(X, axis=0).any()
    if is_leaf(node):
        assert stops, "A node is a leaf, though it can be split and has mixed labels."
        votes = np.count_nonzero(y == node["label"])
        assert votes == np.bincount(y).max(), "A leaf's label is not the commonest there."
        return
    assert not stops, "A node is split, though it should be a leaf."
    left = assert_best_question(reference, X, y, node["feature"], node["threshold"])
    for side, rows in [("left", left), ("right", ~left)]:
        assert_grown(reference, node[side], X[rows], y[rows], None if depth is None else depth - 1)


def assert_tree(student, reference, X, y, depth):
    assert_grown(reference, student.fit_tree(X, y, depth), X, y, depth)


@check("fit_tree", points=3)
def test_full_trees(student, reference, rng):
    """With no depth limit, every node takes a best split until its labels are pure.

    Search each node's own samples. A feature can be used again further down.
    """
    for shape in [(20, 3, 2), (14, 2, 4)]:
        assert_tree(student, reference, *continuous(rng, *shape), None)
    # Alternating labels are peeled off one at a time, which makes a deep tree.
    assert_tree(student, reference, np.arange(14.0)[:, None], np.arange(14) % 2, None)


@check("fit_tree", points=2)
def test_depth_limits(student, reference, rng):
    """Growth stops exactly at the depth limit, in leaves that hold the commonest label.

    A limit of 0 gives a single leaf, and a limit of 1 allows one split.
    """
    X, y = repeating(rng, 40, 3)
    for depth in (0, 1, 2, 3):
        assert_tree(student, reference, X, y, depth)
    assert_tree(student, reference, *continuous(rng, 6, 2, 2), 50)


@check("fit_tree", points=2)
def test_when_growth_stops(student, reference, rng):
    """Growth stops at pure labels and at equal rows, but not at a gain of zero.

    Equal rows can have different labels. Then no split exists, and the commonest label wins.
    """
    corners = np.indices((2, 2, 2)).reshape(3, -1).T
    parity, pure = (corners, corners.sum(axis=1) % 2), (corners, np.full(8, 4))
    for X, y in [parity, pure, *USELESS, EQUAL_ROWS, ONE_ROW, repeating(rng, 30, 2)]:
        assert_tree(student, reference, X, y, None)


def random_tree(rng, p, depth):
    if depth <= 0:
        return {"label": int(rng.integers(9))}
    left, right = (random_tree(rng, p, depth - step) for step in rng.permutation([1, 2]))
    question = {"feature": int(rng.integers(p)), "threshold": float(rng.normal() / 2)}
    return question | {"left": left, "right": right}


@check("predict_tree", points=2)
def test_predictions_of_any_tree(student, reference, rng):
    """Each row gets the label of its own leaf, in trees of uneven depth.

    Keep the rows in their order. Each split names its own feature.
    """
    for m, p, depth in [(40, 3, 6), (4, 4, 3), (1, 2, 2), (15, 1, 4)]:
        tree, X = random_tree(rng, p, depth), rng.normal(size=(m, p))
        assert_close(student.predict_tree(tree, X), reference.predict_tree(tree, X))


@check("predict_tree")
def test_predictions_on_the_edge(student, reference):
    """A value on a threshold goes left, and a lone leaf or an empty `X` is handled.

    A label, a feature and a threshold can all be 0, so do not test them for truth.
    """
    right = {"feature": 1, "threshold": 2.5, "left": {"label": 7}, "right": {"label": 3}}
    tree = {"feature": 0, "threshold": 0.0, "left": {"label": 0}, "right": right}
    X = np.array([[0, 5], [1, 2.5], [1e-12, 3], [-1, 0]])
    for case in [(tree, X), (tree, X.astype(int)), (tree, X[:0]), ({"label": 0}, X)]:
        assert_close(student.predict_tree(*case), reference.predict_tree(*case))
