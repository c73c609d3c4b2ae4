"""k-means clustering. No function may change its arguments.

X has shape (n, p), one point per row, and centres have shape (K, p), with n, p and K at least 1.
Both may hold floats or integers. Labels are integers in 0..K-1, of shape (n,). Distances are
Euclidean.
"""

import numpy as np
from numpy.typing import NDArray


def assign(X: np.ndarray, centres: np.ndarray) -> NDArray[np.int_]:
    """For each point, the row number of its nearest centre.

    Where several centres are equally near, any of them will do.
    Returns integers of shape (n,).

    Example: X = [[0], [2], [10]] and centres = [[9], [0]] give [1, 1, 0].
    """
    # TODO: find the squared distance from every point to every centre.
    raise NotImplementedError


def update_centres(X: np.ndarray, labels: NDArray[np.int_], centres: np.ndarray) -> np.ndarray:
    """New centres, in which row k is the mean of the points with the label k.

    labels: use them as they are, even if they do not name the nearest centres.
    centres: the old centres. A cluster with no points has no mean, so it may keep its old centre
        or move to any other finite place. Its row must stay.
    Returns floats of shape (K, p).

    Example: X = [[0], [2], [10]], labels = [1, 1, 0] and centres = [[9], [0]] give [[10], [1]].
    """
    # TODO: average each cluster's points, and take care of the empty ones.
    raise NotImplementedError


def distortion(X: np.ndarray, labels: NDArray[np.int_], centres: np.ndarray) -> float:
    """The sum, over the points, of the squared distance from X[i] to centres[labels[i]].

    It is a sum, not a mean. Use the labels and the centres as they are: a label need not name the
    nearest centre, a centre need not be a mean, and a cluster may be empty.

    Example: X = [[0], [2], [10]], labels = [1, 1, 0] and centres = [[9], [0]] give 5.
    """
    # TODO: subtract from each point its own centre.
    raise NotImplementedError


def lloyd(X: np.ndarray, init: np.ndarray) -> tuple[np.ndarray, NDArray[np.int_]]:
    """Starting from the centres `init`, assign and update in turn until nothing changes.

    Make one run, from `init`. Go on until the labels stop changing, however many rounds that takes
    and however small the moves are: the data may be on any scale.

    init: shape (K, p). Its rows may coincide or lie far from the data, and K may exceed n. Ties and
        empty clusters may be handled in any way that the functions above allow, if the run ends.
    Returns (centres, labels), of shapes (K, p) and (n,). Each label names a nearest centre, each
    cluster with points has its centre at their mean, and every centre is finite. The clusters may
    be numbered in any order.

    Example: X = [[0], [2], [10], [12]] and init = [[0], [2]] give ([[1], [11]], [0, 0, 1, 1]).
    """
    # TODO: repeat the two steps, and compare each round's labels with the last.
    raise NotImplementedError
