import numpy as np

from exercises.gradient_descent.test_public import assert_good_step, valley, valley_gradient
from grader.checks import assert_close, check


def assert_same_path(student, reference, *problem):
    expected = reference.gradient_descent(*problem)
    assert_close(student.gradient_descent(*problem), expected, "the path")


def with_eigenvalues(rng, eigenvalues):
    Q, _ = np.linalg.qr(rng.normal(size=(len(eigenvalues),) * 2))
    A = Q * eigenvalues @ Q.T
    return (A + A.T) / 2


def assert_pair(actual, expected, names):
    for got, wanted, name in zip(actual, expected, names, strict=True):
        assert_close(got, float(wanted), name, rtol=1e-6)


def assert_constants(student, A, mu, L):
    assert_pair(student.quadratic_constants(A), (mu, L), ("mu", "L"))


def assert_speed(student, errors, order, rate):
    assert_pair(student.estimate_order_and_rate(errors), (order, rate), ("the order", "the rate"))


@check("gradient_descent", points=2)
def test_path_in_any_dimension(student, reference, rng):
    """The path is right in any dimension, for a function that is not convex.

    Each row is one point, and `max_steps` steps give `max_steps + 1` rows.
    """
    for p, steps in [(3, 7), (1, 4), (4, 3), (5, 1)]:
        x0 = rng.normal(size=p)
        assert_same_path(student, reference, lambda x: np.sin(x + x.sum()), x0, 0.1, steps, 0.0)


@check("gradient_descent", points=2)
def test_stopping_rule(student, reference):
    """The descent stops exactly when the gradient's Euclidean norm is at most `tol`.

    Use the norm itself: not its square, its largest entry, or the length of the step.
    """
    for tol in (4.5, 3.0, 0.14, 1e-11):
        assert_same_path(student, reference, lambda x: x, np.array([-12.0, 16]), 0.5, 60, tol)
    assert_same_path(student, reference, lambda x: x, np.array([8.0]), 0.5, 10, 2.0)
    assert_same_path(student, reference, lambda x: 2 * x, np.array([8.0, -1]), 0.5, 10, 0.0)


@check("gradient_descent")
def test_no_steps_at_all(student, reference):
    """With no steps allowed, or none needed, the path is the start alone.

    The result is still a matrix, with one row.
    """
    for x0, steps, tol in [([4.0, 1], 0, 0.0), ([0.0, 0], 5, 0.0), ([0.1, 0.1], 5, 1.0)]:
        assert_same_path(student, reference, valley_gradient, np.array(x0), 0.1, steps, tol)


@check("gradient_descent")
def test_integer_start_and_long_steps(student, reference):
    """An integer start works, and a step that is too long is taken all the same.

    Do not keep fractions in an integer array, and do not stop or shorten the step when things get
    worse.
    """
    for step in (0.1, 1.3):
        assert_same_path(student, reference, valley_gradient, np.array([4, 1]), step, 20, 1e-6)


@check("backtracking_step", points=3)
def test_step_for_any_share(student, rng):
    """The step meets the Armijo condition for steep and gentle slopes, and any `c`.

    The decrease required is `c` times the step times the *squared* norm of the gradient.
    """
    for c in (1e-4, 0.3, 0.6, 0.95):
        for p, distance, height in [(1, 0.01, 0), (3, 1, -50), (5, 100, 7)]:
            A, x = with_eigenvalues(rng, rng.uniform(2, 30, p)), rng.normal(size=p)
            x *= distance / np.linalg.norm(x)

            def bowl(z, A=A, height=height):
                return z @ A @ z / 2 + height

            assert_good_step(student, bowl, x, A @ x, rng.uniform(1, 4), c)


@check("backtracking_step", points=2)
def test_step_on_any_scale(student):
    """The step is right when `initial` is short already, and when it is far too long.

    Start from `initial`, and put no limit on how often, or how far, you shorten it.
    """
    x = np.array([4.0, 1])
    for initial in (1e-3, 0.2, 1e8):
        assert_good_step(student, valley, x, valley_gradient(x), initial, 0.5)
    for scale, initial in [(1e9, 0.25), (1e-4, 1e5)]:
        g = scale * valley_gradient(x)
        assert_good_step(student, lambda z, scale=scale: scale * valley(z), x, g, initial, 0.5)


@check("backtracking_step")
def test_step_on_awkward_functions(student):
    """A zero gradient, a double well and a function that is infinite far away are handled.

    The condition holds when its two sides are equal.
    """

    def double_well(z):
        return (z[0] ** 2 - 1) ** 2

    def barrier(z):
        return 5 * z[0] - np.log(z[0]) if z[0] > 0 else np.inf

    assert_good_step(student, valley, np.zeros(2), np.zeros(2), 2.0, 0.5)
    assert_good_step(student, double_well, np.array([0.25]), np.array([-0.9375]), 5.0, 0.4)
    assert_good_step(student, barrier, np.array([1]), np.array([4]), 3.0, 0.1)


@check("quadratic_constants", points=2)
def test_constants_of_convex_quadratics(student, rng):
    """The constants are right for convex quadratics, flat directions included.

    They come from the Hessian's eigenvalues, and $f$ has a factor of one half.
    """
    for eigenvalues in ([0.3, 2, 7], [4.5], [1e-4, 1, 2, 30], [0, 1, 3], [0, 0]):
        A = with_eigenvalues(rng, eigenvalues)
        assert_constants(student, A, eigenvalues[0], eigenvalues[-1])


@check("quadratic_constants", points=2)
def test_constants_with_negative_curvature(student, rng):
    """The constants are right for saddles and hills.

    Neither constant is ever negative, and smoothness limits the curvature in both directions.
    """
    for eigenvalues, L in [([-6, 1, 2], 6), ([-1, 2, 5], 5), ([-3, -0.5], 3)]:
        assert_constants(student, with_eigenvalues(rng, eigenvalues), 0, L)


@check("quadratic_constants")
def test_constants_without_symmetry(student, rng):
    """The constants are right when `A` is not symmetric.

    The Hessian is always symmetric, so it cannot be `A` itself.
    """
    assert_constants(student, np.array([[2, 3], [0, 2]]), 0.5, 3.5)
    B = rng.normal(size=(3, 3))
    assert_constants(student, with_eigenvalues(rng, [1, 2, 4]) + B - B.T, 1, 4)


@check("estimate_order_and_rate", points=2)
def test_any_order(student, rng):
    """Orders and rates are recovered, whole or not.

    The rate divides the last error by the one before it, raised to the order.
    """
    for order, rate in [(1, 0.9), (2, 3), (1.618, 0.7), (3, 0.2)]:
        errors = [rng.uniform(0.1, 0.2)]
        for _ in range(4):
            errors.append(rate * errors[-1] ** order)
        assert_speed(student, np.array(errors), order, rate)
    assert_speed(student, np.array([27, 9, 3]), 1, 1 / 3)


@check("estimate_order_and_rate", points=2)
def test_only_the_last_three_count(student, reference):
    """Only the last three positive errors count, however small they are.

    Early errors may do anything. Drop exact zeros, but not errors that are merely tiny.
    """
    assert_speed(student, np.array([0.3, 2, 2, 0.5, 0.1, 0.02, 0, 0]), 1, 0.2)
    assert_speed(student, np.array([1, 0.5, 0.2, 1e-25, 1e-50, 1e-100, 0]), 2, 1)
    slow = 1 / np.arange(1, 51)
    assert_speed(student, slow, *reference.estimate_order_and_rate(slow))
