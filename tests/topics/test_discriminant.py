import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LinearRegression

from solutions.discriminant import discriminant


@pytest.fixture(params=range(3))
def data(request):
    rng = np.random.default_rng(request.param)
    y = rng.permutation(np.repeat([0, 1, 2], [12, 30, 19]))
    return rng.normal(size=(61, 4)) * (1 + y[:, None]) + rng.normal(size=(3, 4))[y], y


def test_indicator_regression_matches_sklearn_and_sums_to_one(data):
    X, y = data
    B = discriminant.fit_indicator_regression(X, y)
    oracle = LinearRegression().fit(X, y[:, None] == np.arange(3))
    assert_allclose(B, np.vstack([oracle.intercept_, oracle.coef_.T]), atol=1e-12)
    assert_allclose(B.sum(axis=1), [1, 0, 0, 0, 0], atol=1e-12)


@pytest.mark.parametrize(
    ("fit", "oracle"),
    [
        (discriminant.fit_lda, LinearDiscriminantAnalysis(solver="lsqr")),
        (discriminant.fit_qda, QuadraticDiscriminantAnalysis(store_covariance=True)),
    ],
)
def test_models_and_posteriors_match_sklearn(data, fit, oracle):
    X, y = data
    model = fit(X, y)
    oracle.fit(X, y)
    for ours, theirs in zip(
        model, (oracle.priors_, oracle.means_, oracle.covariance_), strict=True
    ):
        assert_allclose(ours, theirs, atol=1e-12)
    posterior = softmax(discriminant.discriminant_scores(X, *model), axis=1)
    assert_allclose(posterior, oracle.predict_proba(X), atol=1e-10)


def test_scores_are_log_joint_densities_less_a_constant(data):
    X, y = data
    model = discriminant.fit_qda(X, y)
    joint = [
        np.log(q) + multivariate_normal(m, S).logpdf(X) for q, m, S in zip(*model, strict=True)
    ]
    scores = discriminant.discriminant_scores(X, *model)
    assert_allclose(scores - 2 * np.log(2 * np.pi), np.transpose(joint))


def test_lesson_classes_meet_past_the_midpoint():
    X, y = np.array([[-1], [1]] * 3 + [[1], [3]]), np.array([0] * 6 + [1] * 2)
    boundary = np.array([[1 + np.log(3) / 2]])
    [[first, second]] = discriminant.discriminant_scores(boundary, *discriminant.fit_lda(X, y))
    assert first == pytest.approx(second)


def test_lda_finds_the_class_that_regression_masks():
    X, y = np.array([[-5], [-3], [-1], [1], [3], [5]]), np.repeat([0, 1, 2], 2)
    B = discriminant.fit_indicator_regression(X, y)
    fitted = B[0] + X @ B[1:]
    assert 1 not in fitted.argmax(axis=1)
    assert fitted.min() < 0
    scores = discriminant.discriminant_scores(X, *discriminant.fit_lda(X, y))
    assert scores.argmax(axis=1).tolist() == y.tolist()
