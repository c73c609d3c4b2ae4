"""Gradient descent. Norms are Euclidean. No function may change its arguments."""

from collections.abc import Callable

import numpy as np


def gradient_descent(
    grad: Callable[[np.ndarray], np.ndarray],
    x0: np.ndarray,
    step: float,
    max_steps: int,
    tol: float,
) -> np.ndarray:
    """The points visited by x <- x - step * grad(x), starting from x0.

    grad: takes a point of shape (p,), and returns the gradient there, of shape (p,).
    x0: shape (p,), floats or integers.
    step: positive. Use it as it is, even if the points then move away from the minimum.
    max_steps, tol: both at least 0. Stop at the first point, x0 included, where the norm of the
        gradient is at most tol, or after max_steps steps, whichever comes first.
    Returns shape (T + 1, p), where T steps were taken: x0 first, and the final point last.

    Example: grad(x) = x, x0 = [8], step = 0.5, max_steps = 10 and tol = 2 give [[8], [4], [2]].
    """
    # BEGIN SOLUTION: test the gradient before each step, and keep every point.
    path = [x0]
    for _ in range(max_steps):
        g = grad(path[-1])
        if np.linalg.norm(g) <= tol:
            break
        path.append(path[-1] - step * g)
    return np.array(path, dtype=float)
    # END SOLUTION


def backtracking_step(
    f: Callable[[np.ndarray], float], x: np.ndarray, g: np.ndarray, initial: float, c: float
) -> float:
    """A step size s in (0, initial] with f(x - s * g) <= f(x) - c * s * ||g||^2.

    f: takes a point of shape (p,), and returns a number. It is smooth near x, need not be convex,
        and may be inf far from x.
    x, g: a point and the gradient of f there, both of shape (p,). The gradient may be zero.
    initial: the longest step allowed. It may be a billion times too long.
    c: in (0, 1).
    Any such s is accepted unless it is needlessly short: if every step up to some r <= initial
    meets the condition, s must be at least r / 10. Halving from `initial` achieves this.

    Example: f(x) = x[0] ** 2, x = [1], g = [2], initial = 3 and c = 0.5 give 0.375 by halving.
    Anything from 0.05 to 0.5 is accepted.
    """
    # BEGIN SOLUTION: shorten the step until it gives enough decrease.
    value, slope = f(x), g @ g
    step = initial
    while f(x - step * g) > value - c * step * slope:
        step /= 2
    return step
    # END SOLUTION


def quadratic_constants(A: np.ndarray) -> tuple[float, float]:
    """The strong convexity and smoothness constants (mu, L) of f(x) = x @ A @ x / 2.

    A: shape (p, p), with p >= 1; floats or integers. It need not be symmetric or definite.
    mu is the largest number for which f is mu-strongly convex, or 0 if f is not strongly convex.
    L is the smallest number, at least 0, for which f is L-smooth.

    Example: [[1, 0], [0, 4]] gives (1, 4), and [[-10]] gives (0, 10).
    """
    # BEGIN SOLUTION: find the Hessian, and read both constants from its eigenvalues.
    eigenvalues = np.linalg.eigvalsh((A + A.T) / 2)
    return max(eigenvalues.min(), 0.0), np.abs(eigenvalues).max()
    # END SOLUTION


def estimate_order_and_rate(errors: np.ndarray) -> tuple[float, float]:
    """The (q, r) for which e[t + 1] = r * e[t] ** q fits the last three positive errors exactly.

    errors: one-dimensional, floats or integers. It holds three or more positive errors, which may
        be as small as 1e-100, and then any number of zeros, from a method that hit its target.
        The last three positive errors strictly decrease. Ignore all the others.
    Do not round q: it need not be a whole number.

    Example: [5, 1/2, 1/8, 1/128, 0] gives (2, 1/2).
    """
    # BEGIN SOLUTION: get the order from two successive ratios, and then the rate.
    older, old, new = errors[errors > 0][-3:]
    order = np.log(new / old) / np.log(old / older)
    return order, new / old**order
    # END SOLUTION
