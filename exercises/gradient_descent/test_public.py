"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_at_most, assert_close, assert_shape, check

CURVATURES, START = np.array([1.0, 4]), np.array([4.0, 1])


def valley(x):
    return CURVATURES @ x**2 / 2


def valley_gradient(x):
    return CURVATURES * x


def assert_good_step(student, f, x, g, initial, c):
    """The step is in range, meets the Armijo condition, and is not needlessly short."""
    step = student.backtracking_step(f, x, g, initial, c)
    assert_shape(step, (), "the step")
    assert 0 < step <= initial * (1 + 1e-12), f"the step {step:g} is not in (0, {initial:g}]."
    ceiling = f(x) + 1e-12 * (1 + abs(f(x)))  # with room for rounding

    def limit(s):
        return ceiling - c * s * (g @ g)

    assert_at_most(f(x - step * g), limit(step), "the value of f after the step")
    tenfold = 10.01 * step
    longer = np.linspace(tenfold, 0, 200, endpoint=False)
    assert tenfold >= initial or any(f(x - s * g) > limit(s) for s in longer), (
        f"the step {step:g} is needlessly short: all steps up to ten times as long would do."
    )


@check("gradient_descent")
def test_lesson_path(student):
    """Three steps of size $1/4$ follow the lesson's path."""
    path = student.gradient_descent(valley_gradient, START, 0.25, 3, 0.0)
    assert_close(path, [[4, 1], [3, 0], [9 / 4, 0], [27 / 16, 0]], "the path")


@check("gradient_descent")
def test_stops_at_a_small_gradient(student):
    """The path ends at the first point whose gradient is small enough.

    Test the gradient itself, before you step.
    """
    path = student.gradient_descent(lambda x: x, np.array([8.0]), 0.5, 10, 2.5)
    assert_close(path, [[8.0], [4], [2]], "the path")


@check("backtracking_step")
def test_lesson_backtracking(student):
    """The step for the lesson's example meets the Armijo condition.

    Going downhill is not enough: $f$ must fall by $c\\,s\\,\\|g\\|^2$.
    """
    assert_good_step(student, valley, START, valley_gradient(START), 1.0, 0.5)


@check("quadratic_constants")
def test_constants_of_a_bowl(student):
    """A symmetric matrix with eigenvalues 1 and 5 gives $(1, 5)$."""
    assert_close(student.quadratic_constants(np.array([[3.0, 2], [2, 3]])), (1.0, 5.0))


@check("quadratic_constants")
def test_constants_of_a_hill(student):
    """$f(x) = -5x^2$ is not strongly convex, and has smoothness constant 10."""
    assert_close(student.quadratic_constants(np.array([[-10.0]])), (0.0, 10.0))


@check("estimate_order_and_rate")
def test_linear_and_quadratic_convergence(student):
    """The lesson's errors have order 1, and errors that are squared and halved have order 2."""
    assert_close(student.estimate_order_and_rate(np.array([3, 9 / 4, 27 / 16])), (1.0, 0.75))
    assert_close(student.estimate_order_and_rate(np.array([5, 1 / 2, 1 / 8, 1 / 128])), (2.0, 0.5))
