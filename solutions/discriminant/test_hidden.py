import numpy as np

from exercises.discriminant.test_public import assert_same_odds
from grader.checks import assert_close, check

INTEGERS = (
    np.array([[1, 4], [0, -3], [2, 2], [5, 1], [-1, 0], [3, 3], [4, -2]]),
    np.array([1, 0, 1, 0, 0, 1, 0]),
)
# (samples in each class, features)
ORDINARY = [((9, 5, 14), 2), ((6, 11), 4), ((4, 7, 3), 3), ((3, 2, 5, 4), 1)]
DEGENERATE = [((1, 4, 2), 3), ((2, 1), 5), ((5,), 2), ((1,), 1), ((3, 3), 3)]


def labelled(rng, sizes, p):
    """Shuffled classes, each with its own centre and its own correlations."""
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    mixing, centres = rng.normal(size=(len(sizes), p, p)), 3 * rng.normal(size=(len(sizes), p))
    return centres[y] + np.einsum("ijk,ik->ij", mixing[y], rng.normal(size=(len(y), p))), y


def ordinary(rng):
    return [*(labelled(rng, *shape) for shape in ORDINARY), INTEGERS]


def assert_model(actual, expected, scale=1.0):
    assert_close(actual[0], expected[0], "the vector of priors")
    assert_close(actual[1], expected[1], "the table of means", atol=1e-9 * scale)
    assert_close(actual[2], expected[2], "the covariance", atol=1e-9 * scale**2)


def assert_awkward_fits(fit, right_fit, rng):
    for shape in DEGENERATE:
        X, y = labelled(rng, *shape)
        assert_model(fit(X, y), right_fit(X, y))
    # On this scale, even a tiny ridge is larger than the covariance.
    X, y = labelled(rng, (4, 6), 2)
    assert_model(fit(X * 1e-6, y), right_fit(X * 1e-6, y), scale=1e-6)


def regression_problem(rng, n, p, classes):
    """A design that is well conditioned on every seed, with columns that are not centred."""
    basis, _ = np.linalg.qr(np.column_stack([np.ones(n), rng.normal(size=(n, p))]))
    X = 3 * basis[:, 1:] @ np.triu(np.ones((p, p))) + rng.uniform(0.5, 2, size=p)
    y = np.concatenate([np.arange(classes), rng.integers(classes, size=n - classes)])
    return X, rng.permutation(y)


@check("fit_indicator_regression", points=2)
def test_indicator_regression(student, reference, rng):
    """The coefficients are right for shuffled labels and any number of classes.

    Each class has a column of zeros and ones to fit, even when there are only two classes. The
    intercepts go in row 0.
    """
    for shape in [(20, 4, 3), (15, 3, 2), (12, 2, 3), (14, 1, 5)]:
        X, y = regression_problem(rng, *shape)
        expected = reference.fit_indicator_regression(X, y)
        assert_close(student.fit_indicator_regression(X, y), expected, atol=1e-8)


@check("fit_indicator_regression")
def test_indicator_regression_edge_cases(student, reference, rng):
    """Integer data, a single class and an exact fit are handled.

    The result is always a matrix of floats, with one column for each class.
    """
    for X, y in [INTEGERS, regression_problem(rng, 6, 2, 1), regression_problem(rng, 4, 3, 2)]:
        expected = reference.fit_indicator_regression(X, y)
        assert_close(student.fit_indicator_regression(X, y), expected, atol=1e-8)


@check("fit_qda")
def test_qda_priors_and_means(student, reference, rng):
    """QDA's priors and means are right for classes of unequal size.

    Row $k$ belongs to the label $k$, whichever label comes first. The mean of integers is a float.
    """
    for X, y in ordinary(rng):
        actual, expected = student.fit_qda(X, y), reference.fit_qda(X, y)
        assert_close(actual[0], expected[0], "the vector of priors")
        assert_close(actual[1], expected[1], "the table of means")


@check("fit_qda", points=2)
def test_qda_covariances(student, reference, rng):
    """Each class has its own full covariance.

    Centre a class on its own mean, and divide by its own size. One feature gives 1×1 matrices.
    """
    for X, y in ordinary(rng):
        assert_close(student.fit_qda(X, y)[2], reference.fit_qda(X, y)[2], "the covariance")


@check("fit_qda")
def test_qda_with_little_data(student, reference, rng):
    """QDA fits a lone sample, a lone class, tiny values, and more features than samples.

    Return singular covariances as they are, and add nothing to the diagonal.
    """
    assert_awkward_fits(student.fit_qda, reference.fit_qda, rng)


@check("fit_lda")
def test_lda_priors_and_means(student, reference, rng):
    """LDA's priors and means are right for classes of unequal size.

    They are the same as QDA's.
    """
    for X, y in ordinary(rng):
        actual, expected = student.fit_lda(X, y), reference.fit_lda(X, y)
        assert_close(actual[0], expected[0], "the vector of priors")
        assert_close(actual[1], expected[1], "the table of means")


@check("fit_lda", points=2)
def test_pooled_covariance(student, reference, rng):
    """The pooled covariance is right for classes of unequal size and spread.

    Every sample counts equally, so a large class counts for more. Moving a whole class must not
    change the result.
    """
    for X, y in ordinary(rng):
        assert_close(student.fit_lda(X, y)[2], reference.fit_lda(X, y)[2], "the covariance")


@check("fit_lda")
def test_lda_with_little_data(student, reference, rng):
    """LDA fits a lone sample, a lone class, tiny values, and more features than samples.

    Return a singular covariance as it is, and add nothing to the diagonal.
    """
    assert_awkward_fits(student.fit_lda, reference.fit_lda, rng)


# (points, features, classes). Where sizes coincide, only `ndim` tells the two models apart.
SHAPES = [(6, 4, 3), (5, 2, 4), (3, 3, 3), (1, 3, 2), (4, 1, 2), (2, 2, 1)]


def scoring_problem(rng, m, p, classes):
    roots = rng.normal(size=(classes, p, p))
    covariances = roots @ roots.transpose(0, 2, 1) / p + np.eye(p) / 2
    priors = rng.dirichlet(np.full(classes, 3))
    return 2 * rng.normal(size=(m, p)), priors, rng.normal(size=(classes, p)), covariances


def assert_scores(student, reference, *problem):
    assert_same_odds(student.discriminant_scores(*problem), reference.discriminant_scores(*problem))


@check("discriminant_scores", points=2)
def test_shared_covariance_scores(student, reference, rng):
    """Scores are right when the classes share a covariance.

    The features are correlated and the priors unequal. Tell the two models apart by `ndim`.
    """
    for shape in SHAPES:
        X, priors, means, covariances = scoring_problem(rng, *shape)
        assert_scores(student, reference, X, priors, means, covariances[0])


@check("discriminant_scores", points=2)
def test_separate_covariance_scores(student, reference, rng):
    """Scores are right when each class has its own covariance.

    A class's covariance appears twice in its score: in the determinant and in the distance.
    """
    for shape in SHAPES:
        assert_scores(student, reference, *scoring_problem(rng, *shape))


@check("discriminant_scores")
def test_scores_of_integers(student, reference):
    """Integer points, means and covariances give scores that are floats.

    An array made with `np.zeros_like` from integers drops every fraction that you put in it.
    """
    priors, means = np.array([0.3, 0.7]), np.array([[1, 0], [-1, 2]])
    covariances = np.array([[[2, 1], [1, 3]], [[4, -1], [-1, 1]]])
    for covariance in (covariances, covariances[0]):
        assert_scores(student, reference, INTEGERS[0], priors, means, covariance)


@check("discriminant_scores", points=2)
def test_scores_at_the_extremes(student, reference, rng):
    """Scores stay accurate for distant points, rare classes, and tiny or huge determinants.

    Never form a density or a determinant and then take its logarithm. Add nothing to a covariance
    or inside a logarithm.
    """
    X, _, means, covariances = scoring_problem(rng, 3, 2, 2)
    for covariance in (covariances, covariances[0]):
        assert_scores(student, reference, X + 100, np.array([1e-15, 1 - 1e-15]), means, covariance)
    X, priors, means, covariances = scoring_problem(rng, 3, 50, 2)
    for unit in (1e-5, 1e5):
        for covariance in (covariances, covariances[0]):
            assert_scores(student, reference, X * unit, priors, means * unit, covariance * unit**2)
