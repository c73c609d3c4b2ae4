import numpy as np

from exercises.pca.test_public import assert_orthonormal
from grader.checks import assert_close, check

# Square shapes hide a wrong axis from numpy, and single rows and columns invite a stray squeeze.
SHAPES = [(7, 3), (3, 5), (4, 4), (6, 1), (1, 3)]
INTEGERS = np.array([[1, 4, 2], [0, -3, 0], [5, 1, 1], [1, 0, 2]])


def cloud(rng, n, p):
    return rng.normal(size=(n, p)) * rng.uniform(0.5, 2, size=p) + 3 * rng.normal(size=p)


def orthonormal(rng, p, k):
    return np.linalg.qr(rng.normal(size=(p, k)))[0]


def with_variances(rng, n, p, variances):
    """Points whose covariance has exactly these eigenvalues, and otherwise zeros."""
    noise = rng.normal(size=(n, len(variances)))
    scores = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(n * np.array(variances))
    return scores @ orthonormal(rng, p, len(variances)).T + 3 * rng.normal(size=p)


def distinct_problems(rng):
    yield with_variances(rng, 12, 4, [9, 4, 1.5, 0.3]), 2
    yield with_variances(rng, 9, 3, [5, 2, 0.5]), 3
    yield with_variances(rng, 5, 5, [7, 3, 1, 0.2]), 1
    yield with_variances(rng, 4, 6, [6, 2, 0.4]), 3
    yield with_variances(rng, 5, 1, [2]), 1
    yield INTEGERS, 2


def assert_principal_directions(U, X, k, reference):
    """Any orthonormal eigenvectors will do, if they go with the largest eigenvalues in order."""
    S, (_, _, variances) = reference.covariance(X), reference.fit_pca(X, k)
    unit = variances[0] or 1.0
    assert_orthonormal(U, (X.shape[1], k))
    assert_close(S @ U / unit, U * variances / unit, "`S @ U`, over the top variance", atol=1e-5)


def assert_fit(student, reference, X, k):
    mean, U, variances = student.fit_pca(X, k)
    right_mean, _, right_variances = reference.fit_pca(X, k)
    assert_close(mean, right_mean, "the mean")
    assert_close(variances, right_variances, "`variances`", atol=1e-6 * right_variances[0] or 1e-9)
    assert_principal_directions(U, X, k, reference)


@check("covariance", points=3)
def test_covariance_of_any_shape(student, reference, rng):
    """The covariance is right for every shape, and for integers.

    Try a square matrix, a single row and a single column. The result is always $p$ by $p$.
    """
    for X in [*(cloud(rng, *shape) for shape in SHAPES), INTEGERS]:
        assert_close(student.covariance(X), reference.covariance(X))


@check("covariance")
def test_covariance_far_from_the_origin(student, reference, rng):
    """The covariance keeps four digits when the mean dwarfs the spread.

    Both factors of the product must be centred already.
    """
    X = cloud(rng, 9, 3) + np.array([1e8, -1e8, 0])
    assert_close(student.covariance(X), reference.covariance(X), rtol=1e-4, atol=1e-4)


@check("fit_pca", points=2)
def test_mean_and_variances(student, reference, rng):
    """The mean and the variances are right for every shape.

    Return the $k$ largest eigenvalues of the covariance, largest first.
    """
    for X, k in distinct_problems(rng):
        mean, _, variances = student.fit_pca(X, k)
        right_mean, _, right_variances = reference.fit_pca(X, k)
        assert_close(mean, right_mean, "the mean")
        assert_close(variances, right_variances, "`variances`", atol=1e-5)


@check("fit_pca", points=3)
def test_directions(student, reference, rng):
    """The columns of `U` are orthonormal eigenvectors, in the order of their variances.

    When you reorder the eigenvalues, reorder the eigenvectors' *columns* in the same way.
    """
    for X, k in distinct_problems(rng):
        _, U, _ = student.fit_pca(X, k)
        assert_principal_directions(U, X, k, reference)


@check("fit_pca")
def test_equal_variances(student, reference, rng):
    """Directions with equal variances are orthogonal too.

    Unit length is not enough. Use a routine that is made for symmetric matrices.
    """
    for variances, k in [([4, 4, 4, 1], 4), ([3, 1, 1, 1], 3), ([2, 2, 2, 2], 2)]:
        assert_fit(student, reference, with_variances(rng, 10, 4, variances), k)


@check("fit_pca", points=2)
def test_more_components_than_rank(student, reference, rng):
    """All $k$ directions are returned when the data have fewer dimensions than that.

    Try fewer rows than $k$, a constant feature and a single point. The extra variances are 0.
    """
    constant_feature = np.insert(with_variances(rng, 6, 2, [3, 1]), 1, 5.0, axis=1)
    for X, k in [(with_variances(rng, 3, 7, [5, 2]), 6), (constant_feature, 3), (INTEGERS[:1], 2)]:
        assert_fit(student, reference, X, k)


@check("fit_pca")
def test_any_units(student, reference, rng):
    """The fit is right for data in very small or very large units.

    A tiny variance is still a variance. Do not round it away, or add anything to it.
    """
    for unit in (1e-7, 1e5):
        assert_fit(student, reference, unit * with_variances(rng, 8, 3, [6, 2, 0.5]), 2)


def projections(rng):
    for (n, p), k in zip(SHAPES, [2, 1, 4, 1, 2], strict=True):
        yield cloud(rng, n, p), rng.normal(size=p), orthonormal(rng, p, k)
    yield INTEGERS, rng.normal(size=3), orthonormal(rng, 3, 2)


@check("project_and_reconstruct", points=2)
def test_scores_of_new_points(student, reference, rng):
    """The scores of new points are right for every shape.

    Centre with the mean that you are given.
    """
    for problem in projections(rng):
        scores, _ = student.project_and_reconstruct(*problem)
        assert_close(scores, reference.project_and_reconstruct(*problem)[0], "the matrix of scores")


@check("project_and_reconstruct", points=2)
def test_reconstructions_of_new_points(student, reference, rng):
    """The reconstructions of new points are right for every shape.

    With $k = p$, every point should come back as it was.
    """
    for problem in projections(rng):
        _, rebuilt = student.project_and_reconstruct(*problem)
        assert_close(rebuilt, reference.project_and_reconstruct(*problem)[1], "the reconstruction")


@check("components_for_variance", points=2)
def test_components_in_general(student, reference, rng):
    """The count is right for variances of any scale.

    The variances need not sum to 1, and `tol` is a share of their total.
    """
    for scale in (1.0, 1e-14, 1e12):
        variances = scale * np.sort(rng.uniform(0.1, 1, size=7))[::-1]
        shares = np.cumsum(variances) / variances.sum()
        for fraction in (shares[0] / 2, shares[2] - 1e-6, shares[2] + 1e-6, 0.999):
            expected = reference.components_for_variance(variances, fraction)
            assert_close(student.components_for_variance(variances, fraction), expected)


@check("components_for_variance")
def test_components_at_the_ends(student):
    """The count is right for the fractions 0 and 1, and when there is no variance at all.

    Sometimes no component is needed. Trailing zeros never are.
    """
    for variances, fraction, expected in [
        ([0.1] * 10, 1.0, 10),
        ([0.7, 0.2, 0.1, 0, 0], 1.0, 3),
        ([5], 0.3, 1),
        ([3, 2], 0.0, 0),
        ([0.0, 0, 0], 0.9, 0),
    ]:
        assert_close(student.components_for_variance(np.array(variances), fraction), expected)


@check("components_for_variance")
def test_components_with_a_tolerance(student):
    """Reaching `fraction - tol` exactly is enough.

    Use the `tol` that you are given, and no other allowance.
    """
    # Halves, quarters and eighths keep the arithmetic exact.
    for fraction, tol, expected in [
        (0.75, 0.0, 2),
        (0.75 + 2**-20, 0.0, 3),
        (1.0, 0.25, 2),
        (1.0, 0.0625, 4),
        (0.125, 0.25, 0),
    ]:
        k = student.components_for_variance(np.array([4, 2, 1, 1]), fraction, tol)
        assert_close(k, expected)
    assert_close(student.components_for_variance(np.array([2, 1, 1e-12]), 1.0), 2)


@check("linear_autoencoder_loss", points=3)
def test_loss_of_any_autoencoder(student, reference, rng):
    """The loss is right for any encoder and decoder, and every shape.

    Centre the data, use both matrices as they are, and divide by $n$ only.
    """
    for X, k in zip([*(cloud(rng, *s) for s in SHAPES), INTEGERS], [2, 1, 4, 2, 1, 3], strict=True):
        p = X.shape[1]
        problem = X, rng.normal(size=(k, p)), rng.normal(size=(p, k))
        assert_close(
            student.linear_autoencoder_loss(*problem), reference.linear_autoencoder_loss(*problem)
        )
