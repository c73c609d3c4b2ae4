"""Lists for paths, backtracking by fifths, and L as a spectral norm."""

import math

import numpy as np


def gradient_descent(grad, x0, step, max_steps, tol):
    path = [[float(entry) for entry in x0]]
    while math.hypot(*(g := grad(np.array(path[-1])))) > tol and len(path) <= max_steps:
        path.append([entry - step * slope for entry, slope in zip(path[-1], g, strict=True)])
    return path


def backtracking_step(f, x, g, initial, c):
    s = initial / 3
    while f(x) - f(x - s * g) < c * s * sum(g * g):
        s /= 5
    return s


def quadratic_constants(A):
    hessian = 0.5 * A + 0.5 * A.T
    return max(0, min(np.linalg.eigvals(hessian).real)), np.linalg.norm(hessian, 2)


def estimate_order_and_rate(errors):
    a, b, c = [math.log10(error) for error in errors if error > 0][-3:]
    order = (c - b) / (b - a)
    return order, 10 ** (b - order * a)
