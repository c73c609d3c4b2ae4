"""Principal component analysis. No function may change its arguments.

X always has shape (n, p), one sample per row, with n >= 1 and p >= 1. It is not centred, and it
may hold floats or integers.
"""

import numpy as np


def covariance(X: np.ndarray) -> np.ndarray:
    """The mean, over the rows x of X, of the outer product of x - mean with itself.

    Divide by n, not n - 1, so that a single row gives zeros. The result must keep four digits
    even for values such as 1e8 + noise of size 1, so centre the data before you multiply.
    Returns shape (p, p), even if p is 1.

    Example: [[3, 1], [1, -1]] gives [[1, 1], [1, 1]].
    """
    # TODO: subtract each column's mean. One matrix product then sums the outer products.
    raise NotImplementedError


def fit_pca(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean of X, its k directions of greatest variance, and the variances along them.

    k: from 1 to p. It may exceed n, or the rank of the data: the extra directions then have
        variance 0, up to rounding, and must still be orthonormal.
    Returns (mean, U, variances).
        mean: shape (p,).
        U: shape (p, k). Its COLUMNS are orthonormal eigenvectors of covariance(X). Any signs will
            do, and so will any orthonormal choice where eigenvalues are equal.
        variances: shape (k,), the k largest eigenvalues, largest first. Entry j goes with U[:, j].
    Do not rescale the features. You may use numpy's eigenvalue or singular value routines.

    Example: [[1, 1], [-1, -1]] and k = 1 give ([0, 0], [[0.7071], [0.7071]], [2]).
    """
    # TODO: decompose the covariance, and keep the largest eigenvalues with their vectors.
    raise NotImplementedError


def project_and_reconstruct(
    X: np.ndarray, mean: np.ndarray, U: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's scores z = U^T (x - mean), and the point mean + U z that they stand for.

    mean: shape (p,). It comes from the training data, and need not be the mean of X.
    U: shape (p, k), with orthonormal columns and 1 <= k <= p.
    Returns (scores, reconstruction), of shapes (n, k) and (n, p).

    Example: X = [[4, 7]], mean = [1, 2] and U = [[1], [0]] give ([[3]], [[4, 2]]).
    """
    # TODO: centre and project. Then go back by the same two steps.
    raise NotImplementedError


def components_for_variance(variances: np.ndarray, fraction: float, tol: float = 1e-9) -> int:
    """The smallest k >= 0 for which the first k variances sum to at least (fraction - tol) * total.

    variances: shape (p,), with p >= 1: all the eigenvalues, largest first, none negative. They may
        be floats of any scale, or integers. `total` is their sum. If it is 0, the result is 0.
    fraction: in [0, 1].
    tol: at least 0. It keeps rounding from demanding an extra component, above all at fraction 1.

    Example: [6, 3, 1, 0] gives 0 for the fraction 0, 2 for 0.7 or 0.9, and 3 for 1.
    """
    # TODO: find what 0, 1, 2, ... components keep, and stop at the first that will do.
    raise NotImplementedError


def linear_autoencoder_loss(X: np.ndarray, encoder: np.ndarray, decoder: np.ndarray) -> float:
    """The mean, over the centred rows v = x - (mean of X), of |v - decoder @ encoder @ v|^2.

    The norm is Euclidean: sum over the p features, and average over the n rows only.

    encoder: shape (k, p), with k >= 1.
    decoder: shape (p, k). The two are any matrices: not orthonormal, nor each other's transposes.

    Example: X = [[3, 1], [1, -1]], encoder = [[2, 0]] and decoder = [[0.5], [0]] give 1.
    """
    # TODO: centre, encode and decode the rows, then average the squared distances.
    raise NotImplementedError
