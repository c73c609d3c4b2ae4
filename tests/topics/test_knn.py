import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from solutions.knn import knn


def true_median(n, p):
    return (1 - 2 ** (-1 / n)) ** (1 / p)


@pytest.mark.parametrize("k", [1, 4, 30])
def test_predictions_match_scikit_learn(k):
    rng = np.random.default_rng(k)
    X, X_new = rng.normal(size=(30, 3)), rng.normal(size=(20, 3))
    classes, labels = rng.integers(3, size=30), rng.normal(size=30)
    votes = KNeighborsClassifier(k).fit(X, classes).predict_proba(X_new)
    chosen = knn.knn_classify(X, classes, X_new, k)
    assert_array_equal(votes[np.arange(20), chosen], votes.max(axis=1))
    expected = KNeighborsRegressor(k).fit(X, labels).predict(X_new)
    assert_allclose(knn.knn_regress(X, labels, X_new, k), expected)


@pytest.mark.parametrize("noise", [0.05, 0.7, 3])
def test_cross_validation_matches_scikit_learn(noise):
    rng = np.random.default_rng(0)
    X, folds, ks = rng.normal(size=(40, 2)), rng.integers(3, size=40), [8, 1, 16, 3]
    y = X[:, 0] + noise * rng.normal(size=40)

    def error(k):
        predicted = cross_val_predict(KNeighborsRegressor(k), X, y, cv=PredefinedSplit(folds))
        return np.sum((predicted - y) ** 2)

    assert knn.choose_k_by_cv(X, y, ks, folds) == min(ks, key=error)


@pytest.mark.parametrize(("n", "p"), [(1, 1), (20, 3), (500, 10)])
def test_simulation_matches_the_closed_form(n, p):
    median = knn.median_nearest_distance(n, p, 4000, np.random.default_rng(0))
    assert_allclose(median, true_median(n, p), atol=0.02)


def test_simulation_matches_whole_points_in_the_ball():
    rng = np.random.default_rng(0)
    norms = np.linalg.norm(rng.uniform(-1, 1, size=(100_000, 3)), axis=1)
    nearest = norms[norms <= 1][:50_000].reshape(-1, 10).min(axis=1)
    assert_allclose(knn.median_nearest_distance(10, 3, 5000, rng), np.median(nearest), atol=0.015)


def test_the_lessons_numbers():
    X, y, new = np.array([[0], [1], [3], [7]]), np.array([1, 5, 0, 4]), np.array([[2.4]])
    assert [knn.knn_classify(X, np.array([0, 0, 1, 1]), new, k)[0] for k in (1, 3)] == [1, 0]
    assert [knn.knn_regress(X, y, new, k)[0] for k in (1, 3)] == [0, 2]
    assert knn.choose_k_by_cv(X, y, [1, 2, 3], np.arange(4)) == 3
    assert_allclose(true_median(500, 10), 0.518, atol=5e-4)


def test_one_percent_of_a_ten_dimensional_cube():
    points = np.random.default_rng(0).random((200_000, 10))
    assert_allclose(np.quantile(points.max(axis=1), 0.01), 0.631, atol=0.004)
