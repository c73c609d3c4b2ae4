import numpy as np

from exercises.kmeans.test_public import assert_labels, own_centres
from grader.checks import assert_at_most, assert_close, assert_shape, check

# (n, p, K). Equal sizes hide a wrong axis from numpy, and sizes of 1 invite a stray squeeze.
SIZES = [(40, 3, 5), (4, 4, 4), (9, 1, 3), (6, 2, 1), (1, 3, 1)]
INTEGERS = np.array([[0, 1], [1, 3], [3, 0], [9, 8], [10, 11]])


def squared_distances(X, centres):
    return ((X[:, None] - centres) ** 2).sum(axis=2)


def assert_nearest(X, labels, centres):
    assert_labels(labels, len(X), len(centres))
    distances = squared_distances(X, centres)
    chosen = distances[np.arange(len(X)), labels]
    assert_at_most(chosen, distances.min(axis=1) + 1e-9, "a point's squared distance to its centre")


def assert_means(X, labels, centres):
    for k in np.unique(labels):
        assert_close(centres[k], X[labels == k].mean(axis=0), f"centre {k}")


def labelled(rng):
    """Triples (X, labels, centres) in which every cluster has a point."""
    for n, p, clusters in SIZES:
        labels = rng.permutation(np.arange(n) % clusters)
        yield 3 * rng.normal(size=(n, p)), labels, rng.normal(size=(clusters, p))


def with_empty_clusters(rng):
    for labels in ([1, 3, 1, 2, 3], [0, 0, 3, 3, 0], [1, 0, 0, 2, 1], [2, 2]):
        yield rng.normal(size=(len(labels), 3)), np.array(labels), rng.normal(size=(4, 3))


def has_one_outcome(X, centres, reference):
    """Whether the run avoids empty clusters and near ties, where the contract leaves a choice."""
    while True:
        labels = reference.assign(X, centres)
        margins = np.diff(np.sort(squared_distances(X, centres))[:, :2])
        if len(set(labels)) < len(centres) or (margins < 1e-7).any():
            return False
        centres, previous = reference.update_centres(X, labels, centres), centres
        if np.array_equal(centres, previous):
            return True


def clear_problem(draw, reference):
    """The first (X, init) from `draw` on which all right solutions agree."""
    while not has_one_outcome(*(problem := draw()), reference):
        pass
    return problem


def scattered(rng, reference, n, p, clusters):
    def draw():
        X = rng.normal(size=(n, p))
        return X, X[:clusters] + 0.1 * rng.normal(size=(clusters, p))

    return clear_problem(draw, reference)


def creeping(rounds):
    """(X, init) on a line, such that each round moves just one point to the left cluster."""
    # The points are 0, then the unknowns x, then 1. With j of the x in the left cluster, the border
    # is weights[j] @ x + offsets[j]. Put x[j] halfway between that border and the one before it.
    j = np.arange(rounds)[:, None]
    offsets = 0.5 / (rounds - j + 1)
    weights = np.where(j > j.T, 0.5 / (j + 1), offsets)
    halfway = (np.eye(rounds) + np.eye(rounds, k=-1)) / 2
    x = np.linalg.solve(np.eye(rounds) - halfway @ weights, halfway @ offsets)
    X = np.vstack([0, x, 1])
    return X, np.array([[0], [X[1:].mean()]])


def assert_same_run(student, reference, X, init, unit=1.0):
    found = own_centres(student.lloyd(X * unit, init * unit), X, init)
    centres, labels = reference.lloyd(X, init)
    assert_close(found / unit, centres[labels], "`centres[labels]`")


@check("assign", points=3)
def test_assign_for_any_shape(student, reference, rng):
    """Every point gets its nearest centre, for every shape.

    Try one point, one feature, one centre, and more centres than points. Use Euclidean distance.
    """
    for n, p, clusters in [(150, 4, 6), *SIZES, (2, 3, 7), (1, 2, 4)]:
        X, centres = rng.normal(size=(n, p)), rng.normal(size=(clusters, p))
        assert_close(student.assign(X, centres), reference.assign(X, centres))


@check("assign")
def test_assign_with_ties_and_extremes(student, reference, rng):
    """Ties, integers, and very large or small distances are handled.

    A tied point gets exactly one of its nearest centres. No distance is too large to be the least.
    """
    X, centres = (
        np.array([[1, 0], [0, 0], [2, 0], [1, 5]]),
        np.array([[9, 9], [0, 0], [2, 0], [2, 0]]),
    )
    assert_nearest(X, student.assign(X, centres), centres)
    centres = np.array([[0.9], [0.2], [1.6]])
    assert_close(student.assign(np.array([[0], [1], [2]]), centres), [1, 0, 2])
    for unit in (1e12, 1e-12):
        X, centres = unit * rng.normal(size=(12, 2)), unit * rng.normal(size=(3, 2))
        assert_close(student.assign(X, centres), reference.assign(X, centres))


@check("update_centres", points=2)
def test_update_for_any_shape(student, reference, rng):
    """Each centre moves to the mean of its points, for every shape.

    Use the labels that you are given, and average each feature by itself.
    """
    for problem in labelled(rng):
        assert_close(student.update_centres(*problem), reference.update_centres(*problem))


@check("update_centres")
def test_update_with_integers(student, reference):
    """Integer points and centres give fractional means.

    A copy of an integer array drops fractions without a warning.
    """
    problem = INTEGERS, np.array([0, 0, 0, 1, 1]), np.array([[0, 0], [5, 5]])
    assert_close(student.update_centres(*problem), reference.update_centres(*problem))


@check("update_centres", points=2)
def test_update_with_empty_clusters(student, rng):
    """Empty clusters get finite centres, and the others their means.

    Any cluster may be empty: the first, the last, or most of them. Every row keeps its place.
    A cluster whose points lie at the origin is not empty.
    """
    at_origin = np.array([[3.0, 1], [0, 0]]), np.array([2, 1]), np.ones((3, 2))
    for X, labels, centres in [*with_empty_clusters(rng), at_origin]:
        moved = student.update_centres(X, labels, centres)
        assert_shape(moved, centres.shape)
        assert_means(X, labels, moved)


@check("distortion", points=3)
def test_distortion_of_any_labelling(student, reference, rng):
    """The distortion is right for any labels and centres.

    Sum the squared distances to the centres that the labels name. Some clusters may be empty.
    """
    integers = INTEGERS, np.array([1, 0, 0, 1, 1]), np.array([[0, 0], [5, 5]])
    for problem in [*labelled(rng), *with_empty_clusters(rng), integers]:
        assert_close(student.distortion(*problem), reference.distortion(*problem))


@check("lloyd", points=3)
def test_run_for_any_shape(student, reference, rng):
    """The run ends at the fixed point that its start leads to, for every shape.

    Return centres and labels that belong together. A single cluster needs its update too.
    """
    for sizes in [(50, 2, 4), *SIZES]:
        assert_same_run(student, reference, *scattered(rng, reference, *sizes))
    assert_same_run(student, reference, INTEGERS, np.array([[0, 0], [2, 4]]), unit=1)


@check("lloyd", cpu_seconds=20)
def test_slow_run(student, reference, rng):
    """A run that needs hundreds of rounds is taken to its end.

    Stop only when no label changes, even if few do and the distortion hardly falls. Put no limit on
    the number of rounds.
    """

    def draw():
        # All the centres start at one end of a line, and creep along it.
        X = (np.arange(90) + rng.uniform(-0.3, 0.3, size=90))[:, None]
        return X, X[:6].copy()

    assert_same_run(student, reference, *clear_problem(draw, reference))
    assert_same_run(student, reference, *creeping(320))


@check("lloyd")
def test_run_in_any_units(student, reference, rng):
    """The clusters are the same in very small or very large units.

    A fixed tolerance on the centres or on the distortion suits only one scale.
    """
    X, init = scattered(rng, reference, 40, 2, 3)
    for unit in (1e-12, 1e9):
        assert_same_run(student, reference, X, init, unit)


@check("lloyd", points=2)
def test_run_with_ties_and_empty_clusters(student):
    """Awkward starts still end at a fixed point with finite centres.

    Centres may coincide, lie far from all the points, or outnumber them.
    """
    X = INTEGERS.astype(float)
    for points, init in [
        (X, [[0, 0], [900, 900], [2, 3]]),
        (X, [[1, 1], [1, 1], [1, 1]]),
        (X[:2], [[0, 0], [4, 4], [7, 0]]),
        (np.full((4, 2), 3.0), [[0, 0], [8, 8]]),
    ]:
        start = np.array(init, dtype=float)
        centres, labels = student.lloyd(points, start)
        assert_shape(centres, start.shape, "`centres`")
        assert_nearest(points, labels, centres)
        assert_means(points, labels, centres)
        before = squared_distances(points, start).min(axis=1).sum()
        assert_at_most(((points - centres[labels]) ** 2).sum(), before, "the final distortion")
