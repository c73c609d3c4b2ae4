import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import nnls
from sklearn.linear_model import Perceptron

from solutions.perceptron import perceptron


@pytest.fixture(params=range(4))
def data(request):
    rng = np.random.default_rng(request.param)
    X = rng.normal(size=(40, 4))
    scores = X @ rng.normal(size=4)
    clear = np.abs(scores) > 0.3
    return X[clear], np.sign(scores[clear]).astype(int)


def best_separator(X, y):
    """The shortest w with every y w.x >= 1, by least-distance programming."""
    system = np.vstack([X.T * y, np.ones(len(y))])
    target = np.eye(len(system))[-1]
    residual = system @ nnls(system, target)[0] - target
    return -residual[:-1] / residual[-1]


@pytest.mark.parametrize(
    ("epochs", "w", "counts"),
    [(1, [-2, 0], [0, 1, 1]), (2, [-3, 1], [1, 2, 1]), (9, [-2, 3], [2, 2, 1])],
)
def test_lesson_trace(epochs, w, counts):
    X, y = np.array([[1, 2], [2, 1], [0, 1]]), np.array([1, -1, 1])
    assert [part.tolist() for part in perceptron.train_perceptron(X, y, epochs)] == [w, counts]


def test_points_on_the_axes_meet_the_bound():
    X, y = 10 * np.eye(4), np.full(4, -1)
    best = best_separator(X, y)
    assert perceptron.geometric_margin(best, X, y) == pytest.approx(5)
    assert perceptron.mistake_bound(best, X, y) == pytest.approx(4)
    assert perceptron.train_perceptron(X, y, 9)[1].sum() == 4


def test_weights_match_sklearn_when_the_only_tie_is_a_mistake(data):
    X, y = data
    y = -y[0] * y
    oracle = Perceptron(fit_intercept=False, shuffle=False, max_iter=5, tol=None).fit(X, y)
    assert_allclose(perceptron.train_perceptron(X, y, 5)[0], oracle.coef_[0])


def test_mistakes_obey_the_bound_of_the_best_margin(data):
    X, y = data
    best = best_separator(X, y)
    gamma, radius = 1 / np.linalg.norm(best), max(map(np.linalg.norm, X))
    assert perceptron.geometric_margin(best, X, y) == pytest.approx(gamma)
    assert perceptron.mistake_bound(best, X, y) == pytest.approx((radius / gamma) ** 2)
    w, counts = perceptron.train_perceptron(X, y, 10**6)
    assert 0 < perceptron.geometric_margin(w, X, y) <= gamma
    assert counts.sum() * gamma <= np.linalg.norm(w) <= radius * np.sqrt(counts.sum())
    assert_allclose(w, (counts * y) @ X)


def test_rescaling_changes_no_mistake(data):
    X, y = data
    counts = perceptron.train_perceptron(X, y, 50)[1]
    assert_array_equal(perceptron.train_perceptron(X / 1024, y, 50)[1], counts)
