import numpy as np
import pytest
from scipy import linalg, optimize

from solutions.gradient_descent import gradient_descent as gd


@pytest.fixture
def bowl():
    rng = np.random.default_rng(0)
    B = rng.normal(size=(6, 4))
    return B.T @ B, rng.normal(size=4)


def test_iterates_on_a_quadratic_are_matrix_powers(bowl):
    A, x0 = bowl
    path = gd.gradient_descent(lambda x: A @ x, x0, 0.05, 20, 0)
    exact = [np.linalg.matrix_power(np.eye(4) - 0.05 * A, t) @ x0 for t in range(21)]
    np.testing.assert_allclose(path, exact)


def test_finds_the_minimiser_that_scipy_finds(bowl):
    A, c = bowl
    best = optimize.minimize(lambda x: np.logaddexp(0, A @ x).sum() + (x - c) @ (x - c) / 2, c).x
    step = 1 / (1 + linalg.norm(A, 2) ** 2 / 4)
    path = gd.gradient_descent(
        lambda x: A @ (1 / (1 + np.exp(-A @ x))) + x - c, c, step, 9999, 1e-8
    )
    assert len(path) < 9999
    np.testing.assert_allclose(path[-1], best, atol=1e-4)


def test_the_lessons_guarantees_hold(bowl):
    A, x0 = bowl
    mu, L = gd.quadratic_constants(A)
    assert (mu, L) == pytest.approx(linalg.svdvals(A)[[-1, 0]])
    path = gd.gradient_descent(lambda x: A @ x, x0, 1 / L, 40, 0)
    gaps, slopes = (path @ A * path).sum(axis=1) / 2, ((path @ A) ** 2).sum(axis=1)[:-1]
    t = np.arange(1, 41)
    assert np.all(-np.diff(gaps) >= slopes / (2 * L))
    assert np.all(np.minimum.accumulate(slopes) <= 2 * L * gaps[0] / t)
    assert np.all(gaps[1:] <= L * (x0 @ x0) / (2 * t))
    assert np.all(gaps[1:] <= (1 - mu / L) ** t * gaps[0])


@pytest.mark.parametrize("c", [0.01, 0.5, 0.9])
def test_backtracking_ends_within_half_of_the_exact_limit(bowl, c):
    A, x = bowl
    g = A @ x
    longest = 2 * (1 - c) * (g @ g) / (g @ A @ g)
    assert longest / 2 < gd.backtracking_step(lambda z: z @ A @ z / 2, x, g, 10, c) <= longest


def test_newtons_method_has_order_two():
    points = [2.0]
    for _ in range(4):
        points.append(points[-1] / 2 + 1 / points[-1])
    speed = gd.estimate_order_and_rate(np.array(points) - np.sqrt(2))
    assert speed == pytest.approx((2, 1 / np.sqrt(8)), rel=0.1)


def test_a_hill_is_smooth_and_harmonic_errors_are_sublinear():
    assert gd.quadratic_constants(np.array([[-10]])) == (0, 10)
    assert gd.estimate_order_and_rate(1 / np.arange(1, 10**5)) == pytest.approx((1, 1), rel=1e-3)
