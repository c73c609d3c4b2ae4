"""Finite differences, the oracle for any gradient."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def numerical_gradient(
    f: Callable[[Any], ArrayLike], x: ArrayLike, step: float = 1e-5
) -> NDArray[np.float64]:
    """The gradient or Jacobian by central differences, of shape `f(x).shape + x.shape`."""
    point = np.array(x, dtype=float)
    moves = step * np.eye(point.size).reshape(point.size, *point.shape)
    slopes = [np.subtract(f(point + move), f(point - move)) / (2 * step) for move in moves]
    stacked: NDArray[np.float64] = np.stack(slopes, axis=-1)
    return stacked.reshape(stacked.shape[:-1] + point.shape)
