"""Kernels. Arrays may hold floats or integers. No function may change its arguments."""

import itertools
import math
from collections.abc import Callable

import numpy as np


def gram_matrix(
    X: np.ndarray, Z: np.ndarray, kind: str, degree: int = 2, c: float = 1.0, sigma: float = 1.0
) -> np.ndarray:
    """The matrix whose entry [i, j] is k(X[i], Z[j]), as floats of shape (n, m).

    X, Z: shapes (n, p) and (m, p), with n, m, p >= 1. They may have points in common.
    kind: one of these, where |.| is the Euclidean norm. Anything else raises ValueError.
        "linear"      x . z
        "polynomial"  (c + x . z) ** degree, with c >= 0 and degree >= 1
        "gaussian"    exp(-|x - z| ** 2 / (2 sigma ** 2)), with sigma > 0
        "laplace"     exp(-|x - z| / sigma), with sigma > 0
    A kernel ignores the parameters that it does not use. Its values may be too large for a 64-bit
    integer. Errors of up to 1e-6 are allowed, as is rounding in large values.

    Example: X = [[1, 2]], Z = [[1, 2], [3, -1]] and "polynomial" with c = 0 give [[25, 1]].
    """
    # TODO: two of the kernels need inner products, and two need distances.
    raise NotImplementedError


def is_psd(K: np.ndarray, tol: float) -> bool:
    """Whether K is symmetric and positive semidefinite, up to the absolute tolerance tol.

    That is, no K[i, j] differs from K[j, i] by more than tol, and no eigenvalue of the symmetric
    part (K + K.T) / 2 is below -tol. A case exactly on either limit may go either way.

    K: shape (n, n), with 1 <= n <= 50.
    tol: positive.

    Example: with tol = 1e-9, [[1, 2], [2, 4]] gives True, and [[0, 0], [0, -1]] gives False.
    """
    # TODO: test the symmetry, then the least eigenvalue.
    raise NotImplementedError


def polynomial_features(X: np.ndarray, degree: int, c: float) -> np.ndarray:
    """The rows phi(X[i]) of a feature map with phi(x) . phi(z) = (c + x . z) ** degree.

    X: shape (n, p), with n >= 1 and 1 <= p <= 5.
    degree: from 1 to 5. c: at least 0.
    Returns shape (n, D), where D is at most the binomial coefficient C(p + degree, degree).
    Any such map will do, but it may depend only on p, degree and c: rows from separate calls must
    have the right inner products too. Features may be too large for a 64-bit integer.

    Example: X = [[1, 2]], degree 2 and c = 0 may give [[1, 2 sqrt(2), 4]].
    """
    # TODO: make one column for each monomial, and weight it.
    raise NotImplementedError


def kernel_decision_function(
    X_new: np.ndarray,
    X_train: np.ndarray,
    y: np.ndarray,
    alpha: np.ndarray,
    b: float,
    kernel: Callable[[np.ndarray, np.ndarray], np.ndarray],
) -> np.ndarray:
    """The score sum_i alpha[i] y[i] k(X_train[i], x) + b of each row x of X_new, shape (m,).

    X_new, X_train: shapes (m, p) and (n, p), with m, n, p >= 1.
    y: shape (n,), each -1 or +1.
    alpha: shape (n,), each at least 0. They may all be 0.
    kernel: kernel(A, B) takes two matrices of points, one point per row, and returns the matrix
        whose entry [i, j] is k(A[i], B[j]).

    Example: X_new = [[4]], X_train = [[1], [3]], y = [-1, 1], alpha = [0.5, 0.5], b = -2 and the
    linear kernel give [2].
    """
    # TODO: weight the kernel's values, and sum over the training points.
    raise NotImplementedError
