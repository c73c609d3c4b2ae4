import numpy as np

from exercises.naive_bayes.test_public import assert_same_odds, assert_tables
from grader.checks import assert_close, check

INTEGERS = np.array([[1, 4], [0, -3], [2, 2], [5, 1], [-1, 0]]), np.array([1, 0, 1, 0, 0])


def shuffled_labels(rng, sizes):
    return rng.permutation(np.repeat(np.arange(len(sizes)), sizes))


def categorical_data(rng):
    # (samples in each class, categories of each feature)
    for sizes, widths in [((9, 4, 15), (2, 5, 3, 4)), ((7, 12), (2, 2)), ((3, 8, 5, 6), (3,))]:
        yield rng.integers(widths, size=(sum(sizes), len(widths))), shuffled_labels(rng, sizes)


@check("fit_categorical_nb")
def test_categorical_priors(student, reference, rng):
    """The priors are the classes' shares, whatever $\\alpha$ is.

    Entry $k$ belongs to the label $k$, whichever label comes first.
    """
    for X, y in categorical_data(rng):
        priors, _ = student.fit_categorical_nb(X, y, 2.5)
        assert_close(priors, reference.fit_categorical_nb(X, y, 2.5)[0], "the vector of priors")


@check("fit_categorical_nb", points=2)
def test_smoothed_tables(student, reference, rng):
    """The tables are right for any $\\alpha$, and features with different numbers of categories.

    Every row of every table should sum to one. Try $\\alpha = 0$, and $\\alpha = 0.3$.
    """
    for X, y in categorical_data(rng):
        for alpha in (0.3, 1, 40.0, 0):
            _, tables = student.fit_categorical_nb(X, y, alpha)
            assert_tables(tables, reference.fit_categorical_nb(X, y, alpha)[1])


@check("fit_categorical_nb", points=2)
def test_categories_that_never_occur(student, reference):
    """Unseen categories, constant features, a lone sample and a lone class are handled.

    $V_j$ is one more than the column's largest entry, however many different entries it has.
    """
    X = np.array([[4, 0, 2], [0, 0, 2], [1, 0, 2], [4, 0, 2]])
    for rows, y in [(X, [1, 0, 0, 1]), (X, [2, 0, 1, 0]), (X, [0, 0, 0, 0]), (X[:1], [0])]:
        priors, tables = student.fit_categorical_nb(rows, np.array(y), 0.5)
        expected = reference.fit_categorical_nb(rows, np.array(y), 0.5)
        assert_close(priors, expected[0], "the vector of priors")
        assert_tables(tables, expected[1])


def gaussian_data(rng, sizes, p):
    y = shuffled_labels(rng, sizes)
    centres, spreads = rng.normal(size=(len(sizes), p)), rng.uniform(0.3, 3, size=(len(sizes), p))
    return centres[y] + spreads[y] * rng.normal(size=(len(y), p)), y


def ordinary(rng):
    shapes = [((9, 5, 14), 2), ((6, 11), 4), ((3, 7, 4), 3), ((3, 2, 5, 4), 1)]
    return [*(gaussian_data(rng, *shape) for shape in shapes), INTEGERS]


@check("fit_gaussian_nb")
def test_gaussian_priors_and_means(student, reference, rng):
    """The Gaussian model's priors and means are right for classes of unequal size.

    Row $k$ belongs to the label $k$. The mean of integers is a float.
    """
    for X, y in ordinary(rng):
        actual, expected = student.fit_gaussian_nb(X, y), reference.fit_gaussian_nb(X, y)
        assert_close(actual[0], expected[0], "the vector of priors")
        assert_close(actual[1], expected[1], "the table of means")


@check("fit_gaussian_nb", points=2)
def test_gaussian_variances(student, reference, rng):
    """Each class and feature has its own variance.

    A variance is the mean squared distance from the class's own mean, with no square root.
    """
    for X, y in ordinary(rng):
        _, _, variances = student.fit_gaussian_nb(X, y)
        assert_close(variances, reference.fit_gaussian_nb(X, y)[2], "the table of variances")


@check("fit_gaussian_nb")
def test_gaussian_fit_with_little_spread(student, reference, rng):
    """A lone sample, a lone class and tiny values are handled.

    Return a variance of zero as it is: add nothing to it, and set no floor.
    """
    for sizes, p, unit in [((1, 4), 3, 1), ((5,), 2, 1), ((1,), 1, 1), ((4, 3), 2, 1e-6)]:
        X, y = gaussian_data(rng, sizes, p)
        priors, means, variances = student.fit_gaussian_nb(X * unit, y)
        expected = reference.fit_gaussian_nb(X * unit, y)
        assert_close(priors, expected[0], "the vector of priors")
        assert_close(means, expected[1], "the table of means", atol=1e-9 * unit)
        assert_close(variances, expected[2], "the table of variances", atol=1e-9 * unit**2)


def categorical_problem(rng, m, widths, classes):
    tables = [rng.dirichlet(np.ones(width), size=classes) for width in widths]
    return rng.integers(widths, size=(m, len(widths))), (rng.dirichlet([3] * classes), tables)


def gaussian_problem(rng, m, p, classes):
    means, variances = rng.normal(size=(classes, p)), rng.uniform(0.2, 5, size=(classes, p))
    return 2 * rng.normal(size=(m, p)), (rng.dirichlet([3] * classes), means, variances)


def assert_scores(student, reference, X, model):
    assert_same_odds(student.log_joint(X, model), reference.log_joint(X, model))


@check("log_joint", points=2)
def test_categorical_scores(student, reference, rng):
    """Categorical scores are right for every shape.

    The prior counts once, however many features there are. Try one row, one feature and one class.
    """
    shapes = [(6, (2, 5, 3, 4), 3), (3, (3, 3, 3), 3), (1, (4, 1), 2), (5, (3,), 4), (2, (2, 3), 1)]
    for shape in shapes:
        assert_scores(student, reference, *categorical_problem(rng, *shape))


@check("log_joint", points=2)
def test_gaussian_scores(student, reference, rng):
    """Gaussian scores are right for every shape, and for integer features.

    Tell the models apart by `len(model)`. The variances differ between classes, so the logarithm
    of the variance matters.
    """
    for shape in [(6, 4, 3), (3, 3, 3), (1, 2, 4), (5, 1, 2), (2, 3, 1)]:
        assert_scores(student, reference, *gaussian_problem(rng, *shape))
    assert_scores(student, reference, INTEGERS[0], gaussian_problem(rng, 5, 2, 2)[1])


@check("log_joint")
def test_zeros_in_the_tables(student, reference):
    """A factor of zero gives $-\\infty$, and harms only the rows and classes that use it.

    Add nothing inside the logarithm. Look each factor up: multiplying $\\ln 0$ by 0 gives NaN.
    """
    tables = [
        np.array([[0.5, 0.5, 0], [0, 0.3, 0.7], [0.2, 1e-30, 0.8]]),
        np.array([[1.0, 0], [0.4, 0.6], [0.9, 0.1]]),
    ]
    X = np.array([[0, 0], [1, 0], [2, 1], [0, 1], [1, 1]])
    assert_scores(student, reference, X, (np.array([0.5, 0.2, 0.3]), tables))


@check("log_joint", points=2)
def test_scores_do_not_underflow(student, reference, rng):
    """Scores stay accurate with hundreds of features, distant points and tiny variances.

    Add logarithms, and never multiply probabilities. Write out the logarithm of the Gaussian
    density, since even one density can round to zero.
    """
    tables = list(rng.dirichlet(np.full(20, 5), size=(300, 2)))
    assert_scores(
        student, reference, rng.integers(20, size=(2, 300)), (np.array([0.3, 0.7]), tables)
    )
    assert_scores(student, reference, *gaussian_problem(rng, 2, 1500, 3))
    X, (priors, means, variances) = gaussian_problem(rng, 3, 2, 2)
    assert_scores(student, reference, X + 150, (priors, means, variances))
    assert_scores(student, reference, X * 1e-6, (priors, means * 1e-6, variances * 1e-12))


@check("predict_proba", points=2)
def test_posteriors_of_any_shape(student, reference, rng):
    """Posteriors are right for every shape, and for integer scores.

    Normalise each row by itself. Try a square matrix, a single row and a single column.
    """
    tables = [3 * rng.normal(size=shape) - 5 for shape in [(5, 3), (4, 4), (1, 3), (3, 1)]]
    for scores in [*tables, INTEGERS[0]]:
        assert_close(student.predict_proba(scores), reference.predict_proba(scores))


@check("predict_proba", points=2)
def test_posteriors_at_the_extremes(student, reference):
    """Posteriors stay accurate for huge, tiny and infinite scores.

    Rows may be on very different scales, so each needs its own shift.
    """
    scores = np.array(
        [
            [-1e6, -1e6 + 1, -1e6 + 2],
            [1e6, 1e6 - 2, -1e6],
            [-np.inf, -900, -901],
            [-np.inf, -np.inf, -1e6],
            [0, -1, -2000],
        ]
    )
    assert_close(student.predict_proba(scores), reference.predict_proba(scores))
