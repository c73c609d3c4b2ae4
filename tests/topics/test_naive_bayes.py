import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from solutions.naive_bayes import naive_bayes

LABELS = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [8, 20, 12]))


def assert_same_predictions(X, model, oracle):
    scores = naive_bayes.log_joint(X, model)
    assert_allclose(scores, oracle.predict_joint_log_proba(X))
    assert_allclose(naive_bayes.predict_proba(scores), oracle.predict_proba(X))


@pytest.mark.parametrize("alpha", [0.1, 1, 7])
def test_categorical_model_matches_sklearn(alpha):
    # Doubling leaves the odd categories unseen.
    X = np.random.default_rng(1).integers([2, 5, 3, 4], size=(40, 4)) * [1, 1, 2, 2]
    model = naive_bayes.fit_categorical_nb(X, LABELS, alpha)
    oracle = CategoricalNB(alpha=alpha, min_categories=[2, 5, 5, 7]).fit(X, LABELS)
    assert_allclose(np.log(model[0]), oracle.class_log_prior_)
    for ours, theirs in zip(model[1], oracle.feature_log_prob_, strict=True):
        assert_allclose(np.log(ours), theirs)
    assert_same_predictions(X, model, oracle)


@pytest.mark.parametrize("p", [1, 4, 1000])
def test_gaussian_model_matches_sklearn(p):
    X = np.random.default_rng(p).normal(size=(40, p)) * (1 + LABELS[:, None]) + LABELS[:, None]
    model = naive_bayes.fit_gaussian_nb(X, LABELS)
    oracle = GaussianNB(var_smoothing=0).fit(X, LABELS)
    for ours, theirs in zip(model, (oracle.class_prior_, oracle.theta_, oracle.var_), strict=True):
        assert_allclose(ours, theirs)
    assert_same_predictions(X, model, oracle)


def test_lesson_example():
    X, y = np.array([[0, 0], [0, 0], [1, 1], [2, 1], [1, 1]]), np.array([0, 0, 0, 1, 1])
    model = naive_bayes.fit_categorical_nb(X, y, 1)
    assert_allclose(model[1][0][0], [1 / 2, 1 / 3, 1 / 6])
    scores = naive_bayes.log_joint(np.array([[2, 0]]), model)
    assert_allclose(np.exp(scores), [[0.06, 0.04]])
    assert_allclose(naive_bayes.predict_proba(scores), [[0.6, 0.4]])
