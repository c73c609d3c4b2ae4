import numpy as np

from grader.checks import assert_close, check

# Square shapes hide a wrong axis from numpy, and single rows and columns invite a stray squeeze.
SHAPES = [(9, 3), (4, 4), (2, 5), (6, 1), (1, 3), (1, 1)]
INTEGERS = np.array([[1, 4], [0, -3], [4, 1]])


def data_sets(rng):
    return [*(rng.normal(1, 2, size=shape) for shape in SHAPES), INTEGERS]


def covariance(rng, p):
    factor = rng.normal(size=(p, p))
    return factor @ factor.T / p + np.eye(p)


def assert_log_likelihood(student, reference, *arguments):
    assert_close(
        student.gaussian_log_likelihood(*arguments), reference.gaussian_log_likelihood(*arguments)
    )


@check("gaussian_mle")
def test_mean_of_any_shape(student, rng):
    """The mean is right for every shape, and for integer data.

    It has one entry for each column, even when there is a single row or a single column.
    """
    for X in data_sets(rng):
        assert_close(student.gaussian_mle(X)[0], X.mean(axis=0), "the mean")


@check("gaussian_mle", points=2)
def test_covariance_of_any_shape(student, reference, rng):
    """The covariance is right for every shape, and for integer data.

    It is a full $p \\times p$ matrix that divides by $n$, with nothing added when it is singular.
    """
    for X in data_sets(rng):
        assert_close(student.gaussian_mle(X)[1], reference.gaussian_mle(X)[1], "the covariance")


@check("gaussian_mle")
def test_covariance_far_from_the_origin(student, reference, rng):
    """Moving the data far from the origin leaves the covariance as it is.

    Subtract the mean before you multiply. The difference of two huge squares is mostly rounding.
    """
    X = rng.normal(size=(12, 2))
    _, cov = student.gaussian_mle(X + np.array([6e7, -7e7]))
    assert_close(cov, reference.gaussian_mle(X)[1], "the covariance", atol=1e-5)


@check("gaussian_log_likelihood", points=2)
def test_log_likelihood_of_any_shape(student, reference, rng):
    """The log-likelihood is right for every shape, for correlated features, and for integers.

    Use the mean and covariance that you are given. Each sample has its own copy of every constant.
    """
    for X in data_sets(rng):
        p = X.shape[1]
        assert_log_likelihood(student, reference, X, rng.normal(size=p), covariance(rng, p))
    cov = np.array([[3, -1], [-1, 2]])
    assert_log_likelihood(student, reference, INTEGERS, np.array([1, -1]), cov)


@check("gaussian_log_likelihood")
def test_log_likelihood_of_outliers(student, reference, rng):
    """A sample far from the mean gives a very negative, finite log-likelihood.

    Its density rounds to 0, so never compute the density itself.
    """
    X = np.array([[0.5, 1], [300, -400], [-1, 0]])
    assert_log_likelihood(student, reference, X, np.zeros(2), covariance(rng, 2))


@check("gaussian_log_likelihood")
def test_log_likelihood_at_extreme_scales(student, reference, rng):
    """The log-likelihood is accurate for many features with tiny or huge variances.

    The determinant may not fit in a float, though its logarithm does. Add nothing to `cov`,
    and avoid `pinv`, which drops a feature whose variance is far below another's.
    """
    X, cov = rng.normal(size=(3, 60)), covariance(rng, 60)
    for scale in (1e-7, 1e7):
        assert_log_likelihood(student, reference, scale * X, np.zeros(60), scale**2 * cov)
    units = np.array([1e-5, 1, 1e5])
    assert_log_likelihood(student, reference, units * X[:, :3], np.zeros(3), np.diag(units**2))


@check("beta_bernoulli_map", points=2)
def test_coin_under_any_prior(student, reference):
    """The estimate is right for lopsided and fractional priors.

    `a` goes with the successes and `b` with the failures. The estimate is the posterior's mode.
    """
    for arguments in [(2, 9, 5, 2), (7, 10, 1.5, 6.25), (1, 1, 3, 8), (123456, 10**6, 40.5, 2)]:
        assert_close(
            student.beta_bernoulli_map(*arguments), reference.beta_bernoulli_map(*arguments)
        )


@check("beta_bernoulli_map")
def test_coin_at_the_edges(student):
    """No trials give the prior's mode, and the estimate can be exactly 0 or 1.

    The same formula covers all of these. Do not clip it, or add a small number.
    """
    assert_close(student.beta_bernoulli_map(0, 0, 4, 2), 3 / 4)
    assert_close(student.beta_bernoulli_map(0, 0, 1.125, 1.375), 1 / 4)
    assert_close(student.beta_bernoulli_map(0, 5, 3, 2), 1 / 4)
    assert_close(student.beta_bernoulli_map(0, 5, 1, 3), 0)
    assert_close(student.beta_bernoulli_map(2, 2, 1, 1), 1)


@check("gaussian_mean_map", points=2)
def test_mean_map_in_general(student, reference, rng):
    """The estimate is right for any sample size, and for strong and weak priors.

    Both spreads are given as variances. Every sample has a weight of its own.
    """
    samples = [rng.normal(2, 1, size=7), rng.normal(size=1), INTEGERS[:, 0], rng.normal(size=200)]
    priors = [(0.3, -1.5, 2.5), (2.0, 4.0, 1e6), (3, 2, 5), (7.0, -3.0, 1e-6)]
    for x, prior in zip(samples, priors, strict=True):
        assert_close(student.gaussian_mean_map(x, *prior), reference.gaussian_mean_map(x, *prior))


@check("gaussian_mean_map")
def test_mean_map_without_data(student):
    """With no samples the estimate is the prior mean.

    An empty array has a sum, but no mean. Samples that equal 0 are still samples.
    """
    assert_close(student.gaussian_mean_map(np.array([]), 2.0, -1.5, 0.25), -1.5)
    assert_close(student.gaussian_mean_map(np.zeros(8), 2.0, -1.5, 0.25), -0.75)
