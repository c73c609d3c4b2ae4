import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from solutions.decision_tree import decision_tree


@pytest.mark.parametrize("p", [[1], [0.2, 0, 0.8], [0.25] * 4, [1e-200, 0.3, 0.7]])
def test_entropy_matches_scipy(p):
    assert decision_tree.entropy(np.array(p)) == pytest.approx(stats.entropy(p))


@pytest.mark.parametrize("seed", range(5))
def test_gain_is_mutual_information(seed):
    x, y = np.random.default_rng(seed).integers(4, size=(2, 25))
    assert decision_tree.information_gain(x - 2, y) == pytest.approx(mutual_info_score(x, y))


@pytest.mark.parametrize("seed", range(3))
def test_best_split_matches_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(6, size=(20, 3)), rng.integers(3, size=20)
    best = max(mutual_info_score(column <= t, y) for column in X.T for t in range(5))
    feature, threshold, gain = decision_tree.best_split(X, y)
    assert gain == pytest.approx(best)
    assert mutual_info_score(X[:, feature] <= threshold, y) == pytest.approx(best)


@pytest.mark.parametrize("depth", [1, 2, 3, None])
def test_trees_predict_as_sklearns_do(depth):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 3))
    y = np.digitize(X[:, 0] * X[:, 1] + X[:, 2], [-0.5, 0.5])
    oracle = DecisionTreeClassifier(criterion="entropy", max_depth=depth, random_state=0).fit(X, y)
    tree = decision_tree.fit_tree(X, y, depth)
    assert decision_tree.predict_tree(tree, X).tolist() == oracle.predict(X).tolist()


def test_xor_gains_nothing_at_first_and_fits_at_depth_two():
    X, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    assert decision_tree.best_split(X, y)[2] == pytest.approx(0)
    assert decision_tree.predict_tree(decision_tree.fit_tree(X, y, 2), X).tolist() == y.tolist()


def test_lesson_gains():
    x, y = np.arange(1, 7), np.array([0, 0, 1, 1, 1, 0])
    answers = [*(x <= t for t in range(1, 6)), np.array([0, 1, 0, 1, 1, 0])]
    gains = [decision_tree.information_gain(answer, y) for answer in answers]
    assert gains == pytest.approx([0.132, 0.318, 0.057, 0, 0.132, 0.057], abs=5e-4)
