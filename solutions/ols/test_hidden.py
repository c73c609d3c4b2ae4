import numpy as np
import pytest

from exercises.ols.test_public import fitted_values
from grader.checks import assert_close, check

# Square shapes hide a missing transpose, and single rows and columns invite a stray squeeze.
SHAPES = [(7, 3), (2, 5), (4, 4), (1, 3), (3, 1), (1, 1)]
INTEGERS = np.array([[1, 4], [0, -3], [2, 2], [5, 1]])
TARGETS = np.array([3, -1, 4, 9])


def independent_columns(rng, n, p):
    """Correlated columns, with singular values between 1 and 4 on every seed."""
    left, right = np.linalg.qr(rng.normal(size=(n, p)))[0], np.linalg.qr(rng.normal(size=(p, p)))[0]
    return left * rng.uniform(1, 4, size=p) @ right


def assert_same_fit(student, reference, X, y):
    fitted, best = fitted_values(student, X, y), fitted_values(reference, X, y)
    assert_close(fitted, best, "the vector of fitted values", atol=1e-6)


@check("fit_ols", points=3)
def test_unique_fits(student, reference, rng):
    """The intercept and coefficients are right where they are unique.

    Neither the features nor the targets are centred, and both may be integers.
    """
    problems = [(INTEGERS, TARGETS), (INTEGERS[:3], TARGETS[:3]), (INTEGERS, np.full(4, 7))]
    problems.append((INTEGERS / 1000, TARGETS))
    for n, p in [(20, 4), (12, 1), (200, 8)]:
        problems.append((rng.normal(2, 1, size=(n, p)), rng.normal(-5, 2, size=n)))
    for X, y in problems:
        intercept, beta = student.fit_ols(X, y)
        best_intercept, best_beta = reference.fit_ols(X, y)
        assert_close(beta, best_beta, "beta", atol=1e-6)
        assert_close(intercept, best_intercept, "the intercept", atol=1e-6)


@check("fit_ols", points=2)
def test_dependent_features(student, reference):
    """The fit is the best possible with constant or dependent columns.

    Try a column of zeros, a constant one, a sum of two others, and indicators that add up to one.
    Rounding can hide the dependence, so `np.linalg.inv` may give nonsense and raise no error.
    """
    a, b = INTEGERS.T
    group = np.array([1, 0, 0, 1])
    for columns in ([a, 0 * a], [np.ones(4), a], [a, b, a + b], [group, 1 - group], [0 * a + 3]):
        assert_same_fit(student, reference, np.column_stack(columns).astype(float), TARGETS)
    # With decimals the dependence is only up to rounding, and elimination meets no exact zero.
    for columns in ([a, b, 0.1 * a + 0.7 * b], [a / 3, 1.8 * a / 3 + 0.2]):
        assert_same_fit(student, reference, np.column_stack(columns), TARGETS)


@check("fit_ols")
def test_too_few_samples(student, reference):
    """The fit is the best possible with no more samples than features, even just one."""
    for X in (INTEGERS.T, INTEGERS[:2], INTEGERS[:1], INTEGERS[:1, :1], INTEGERS.T[[0, 1, 0]]):
        assert_same_fit(student, reference, X, TARGETS[: len(X)])


def loss_problems(rng):
    yield INTEGERS, TARGETS, np.array([2, -1])
    yield INTEGERS, TARGETS, np.array([0.3, -1.2])
    yield INTEGERS / 3, TARGETS, np.array([0, 0])
    yield INTEGERS, INTEGERS.sum(axis=1), np.ones(2)
    for n, p in SHAPES:
        yield rng.normal(size=(n, p)), rng.normal(size=n), rng.normal(size=p)


@check("rss_and_gradient", points=2)
def test_rss_of_any_shape(student, reference, rng):
    """The RSS is right for every shape, and for integers.

    It is a sum of squares, with no other factor. The fitted values are $X\\beta$.
    """
    for problem in loss_problems(rng):
        rss, _ = student.rss_and_gradient(*problem)
        assert_close(rss, reference.rss_and_gradient(*problem)[0], "the RSS")


@check("rss_and_gradient", points=2)
def test_gradient_of_any_shape(student, reference, rng):
    """The gradient is right for every shape, and for integers.

    Compare it with finite differences on a square $X$, where a missing transpose raises no error.
    """
    for problem in loss_problems(rng):
        _, gradient = student.rss_and_gradient(*problem)
        assert_close(gradient, reference.rss_and_gradient(*problem)[1], "the gradient")


@check("coefficient_covariance", points=2)
def test_covariance_of_any_design(student, reference, rng):
    """The covariance is right for tall, square and integer designs, and any noise variance.

    Use the design as it is. With one column the result is still a matrix.
    """
    problems = [(INTEGERS, 3), (INTEGERS, 0.0)]
    for n, p in [(9, 4), (3, 3), (5, 1), (1, 1)]:
        problems.append((independent_columns(rng, n, p), rng.uniform(1.5, 4)))
    for problem in problems:
        expected = reference.coefficient_covariance(*problem)
        assert_close(student.coefficient_covariance(*problem), expected)


@check("coefficient_covariance", points=2)
def test_rank_in_any_units(student, reference, rng):
    """Dependent columns raise `ValueError`, and independent ones do not, in any units.

    More columns than rows are always dependent. The size of a determinant is no test of rank.
    """
    a, b = INTEGERS.T
    mixed, independent = np.column_stack([a, b, 0.1 * a + 0.7 * b]), independent_columns(rng, 8, 4)
    with pytest.raises(ValueError):
        student.coefficient_covariance(mixed, 0.0)
    for scale in (1, 1e-4, 1e4):
        for X in (mixed, mixed[:3], INTEGERS.T / 7, np.zeros((3, 1))):
            with pytest.raises(ValueError):
                student.coefficient_covariance(scale * X, 2.0)
        problem = scale * independent, 2.0 * scale**2
        expected = reference.coefficient_covariance(*problem)
        assert_close(student.coefficient_covariance(*problem), expected)


@check("linear_estimator_variance", points=2)
def test_uncorrelated_noise(student, reference, rng):
    """The variances are right for uncorrelated errors, of equal or unequal variance.

    There is one variance for each row of `C`, even if there is only one row.
    """
    for k, n in SHAPES:
        C = rng.normal(size=(k, n))
        for noise_cov in (np.diag(rng.uniform(0.5, 9, size=n)), 3 * np.eye(n, dtype=int)):
            expected = reference.linear_estimator_variance(C, noise_cov)
            assert_close(student.linear_estimator_variance(C, noise_cov), expected)


@check("linear_estimator_variance", points=2)
def test_correlated_noise(student, reference, rng):
    """The variances are right for correlated errors, a singular covariance and integer weights.

    Every entry of `noise_cov` counts.
    """
    problems = [(INTEGERS, np.array([[0.7, -0.2], [-0.2, 0.3]])), (INTEGERS, np.ones((2, 2)))]
    problems.append((INTEGERS, np.zeros((2, 2))))
    for k, n in SHAPES:
        root = rng.normal(size=(n, n))
        problems.append((rng.normal(size=(k, n)), root @ root.T))
    for problem in problems:
        expected = reference.linear_estimator_variance(*problem)
        assert_close(student.linear_estimator_variance(*problem), expected)
