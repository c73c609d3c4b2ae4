"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, assert_estimate, assert_uses_rng, check


def constant_functions(n):
    return np.array([np.ones(n), -np.ones(n)])


@check("exact_rademacher")
def test_constant_functions(student):
    """The two constant functions have complexity 1/2 on two points and 3/8 on four."""
    assert_close(student.exact_rademacher(constant_functions(2)), 1 / 2)
    assert_close(student.exact_rademacher(constant_functions(4)), 3 / 8)


@check("exact_rademacher")
def test_one_function_cannot_fit_noise(student):
    """A class of one function has complexity 0.

    Its best correlation is negative as often as it is positive.
    """
    assert_close(student.exact_rademacher(np.array([[1.0, -1, 1]])), 0)


@check("estimate_rademacher")
def test_estimate_is_near_the_exact_value(student, rng):
    """Many draws give about 3/8 for the constant functions on four points."""
    estimate = student.estimate_rademacher(constant_functions(4), 4000, rng)
    assert_estimate(estimate, 3 / 8, standard_error=0.34 / np.sqrt(4000))


@check("estimate_rademacher")
def test_estimate_uses_the_generator(student, rng):
    """The estimate's randomness comes from `rng`.

    Do not call `np.random` directly, and do not make or seed a generator of your own.
    """
    values = rng.normal(size=(3, 6))
    assert_uses_rng(lambda generator: student.estimate_rademacher(values, 5, generator))


@check("linear_class_rademacher")
def test_perpendicular_points(student, rng):
    """Perpendicular points give the same norm for all signs, so the estimate is exact."""
    X = np.array([[3.0, 0, 0], [0, 4, 0]])
    assert_close(student.linear_class_rademacher(X, 3.0, 7, rng), 7.5)


@check("linear_class_rademacher")
def test_equal_points(student, rng):
    """Four equal points of norm 1, with $B = 1$, give about 3/8 like the constant functions."""
    estimate = student.linear_class_rademacher(np.tile([0.6, 0.8], (4, 1)), 1.0, 4000, rng)
    assert_estimate(estimate, 3 / 8, standard_error=0.34 / np.sqrt(4000))


@check("rademacher_bound")
def test_bound_by_hand(student):
    """With $\\delta = 2/e^4$ and $n = 200$, the last term is 0.3."""
    assert_close(student.rademacher_bound(0.1, 0.25, 200, 2 / np.e**4), 0.65)
