"""The reference against scikit-learn and the enumeration of partitions."""

import itertools

import numpy as np
import pytest
from sklearn.cluster import KMeans

from solutions.kmeans import kmeans


def final_distortion(X, init):
    centres, labels = kmeans.lloyd(X, init)
    return kmeans.distortion(X, labels, centres)


def test_four_points_on_a_line():
    X = np.array([[0], [2], [10], [12]])
    np.testing.assert_allclose(kmeans.lloyd(X, X[:2])[0], [[1], [11]])
    assert final_distortion(X, X[:2]) == 4


@pytest.mark.parametrize("seed", range(4))
def test_run_against_sklearn(seed):
    X = np.random.default_rng(seed).normal(size=(80, 3))
    model = KMeans(4, init=X[:4], n_init=1, tol=0).fit(X)
    centres, labels = kmeans.lloyd(X, X[:4])
    np.testing.assert_array_equal(labels, model.labels_)
    np.testing.assert_allclose(centres, model.cluster_centers_)
    assert kmeans.distortion(X, labels, centres) == pytest.approx(model.inertia_)


def test_starts_reach_the_best_partition_or_stop_above_it():
    X = np.array([[0, 0], [0, 2], [6, 0], [6, 2]])
    sides = [np.array(side) for side in itertools.product([True, False], repeat=4)][1:-1]
    best = min(sum(len(part) * part.var(axis=0).sum() for part in (X[s], X[~s])) for s in sides)
    ends = {final_distortion(X, np.array(init)) for init in itertools.combinations(X, 2)}
    assert ends == {best, 36}
    assert best == 4


def test_neither_step_raises_the_distortion():
    rng = np.random.default_rng(0)
    X, centres = rng.normal(size=(60, 2)), 3 * rng.normal(size=(6, 2))
    history = []
    for _ in range(10):
        labels = kmeans.assign(X, centres)
        history.append(kmeans.distortion(X, labels, centres))
        centres = kmeans.update_centres(X, labels, centres)
        history.append(kmeans.distortion(X, labels, centres))
    assert history == sorted(history, reverse=True)


def test_a_cluster_that_starts_on_a_point_can_empty():
    X = np.array([[0], [1], [2], [10], [11], [20]])
    centres, labels = kmeans.lloyd(X, X[[0, 1, 5]])
    assert 1 not in labels
    assert centres[1].item() == pytest.approx(13 / 3)
