"""Entropy and decision trees. No function may change its arguments.

A tree is a dict of one of two kinds:

    a leaf:  {"label": k}
    a split: {"feature": j, "threshold": t, "left": tree, "right": tree}

k and j are integers. A sample x goes left if x[j] <= t, and right otherwise.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def entropy(p: np.ndarray) -> float:
    """The entropy -sum_k p_k ln(p_k), in nats, with 0 ln(0) = 0.

    p: probabilities of shape (K,), with K >= 1, that sum to 1; floats or integers.

    Example: [1/2, 0, 1/2] gives ln 2.
    """
    # BEGIN SOLUTION: leave out the zeros before you take logarithms.
    possible = p[p != 0]
    return -(possible * np.log(possible)).sum()
    # END SOLUTION


# BEGIN SOLUTION
def _label_entropy(y: np.ndarray) -> float:
    return entropy(np.bincount(y) / len(y))


# END SOLUTION


def information_gain(x: np.ndarray, y: np.ndarray) -> float:
    """H(Y) - sum_v P(X = v) H(Y | X = v), in nats, where probabilities are shares of the samples.

    x: each sample's answer, shape (n,), with n >= 1; booleans, or any integers. Each different
        value makes a group.
    y: integer labels >= 0, of shape (n,). Some labels may never occur.

    Example: x = [7, 7, -1, 3] and y = [0, 1, 0, 1] give ln 2 - (2/4) ln 2.
    """
    # BEGIN SOLUTION: weight the entropy of each group's labels by the group's share.
    groups = [y[x == value] for value in np.unique(x)]
    remaining = sum(len(group) / len(y) * _label_entropy(group) for group in groups)
    return _label_entropy(y) - remaining
    # END SOLUTION


def best_split(X: np.ndarray, y: np.ndarray) -> tuple[int, float, float] | None:
    """The question X[:, feature] <= threshold that has the largest information gain.

    X: shape (n, p), with n >= 1 and p >= 1; floats or integers, in any order, perhaps with repeats.
        Different values are far enough apart for their midpoint to lie strictly between them.
    y: integer labels >= 0, of shape (n,). Some labels may never occur.
    Returns (feature, threshold, gain), even if the gain is 0. Each side must get at least one
    sample. Any split of largest gain will do, and any threshold that makes it.
    Returns None if there is no split, because all the rows of X are equal.

    Example: X = [[5, 1], [5, 4], [5, 2]] and y = [0, 1, 0] may give (1, 3.0, 0.6365...).
    """
    # BEGIN SOLUTION: try one threshold in each gap between a feature's different values.
    splits = []
    for feature, column in enumerate(X.T):
        values = np.unique(column)
        for threshold in (values[:-1] + values[1:]) / 2:
            splits.append((feature, threshold, information_gain(column <= threshold, y)))
    return max(splits, key=lambda split: split[2], default=None)
    # END SOLUTION


def fit_tree(X: np.ndarray, y: np.ndarray, max_depth: int | None) -> dict[str, Any]:
    """A tree, in the form described at the top of this file, grown greedily by information gain.

    X, y: as for best_split.
    max_depth: the most splits on any path from the root to a leaf, at least 0; None for no limit.
    A node is a leaf just when its samples all have one label, or their rows are all equal, or it
    lies at the depth limit. A leaf holds its samples' commonest label; in a tie, any of the
    commonest. Every other node holds a best split of its own samples, even if the gain is 0.

    Example: X = [[1], [4], [2]], y = [0, 1, 0] and max_depth = 1 may give
    {"feature": 0, "threshold": 3.0, "left": {"label": 0}, "right": {"label": 1}}.
    """
    # BEGIN SOLUTION: return a leaf if growth must stop; otherwise split, and grow each side.
    may_grow = max_depth != 0 and len(np.unique(y)) > 1
    split = best_split(X, y) if may_grow else None
    if split is None:
        return {"label": int(np.bincount(y).argmax())}
    feature, threshold, _ = split
    left = X[:, feature] <= threshold
    depth_left = None if max_depth is None else max_depth - 1
    return {
        "feature": feature,
        "threshold": float(threshold),
        "left": fit_tree(X[left], y[left], depth_left),
        "right": fit_tree(X[~left], y[~left], depth_left),
    }
    # END SOLUTION


def predict_tree(tree: dict[str, Any], X: np.ndarray) -> NDArray[np.int_]:
    """The label of the leaf that each row of X reaches.

    tree: in the form described at the top of this file, with no other keys. It may be one leaf.
    X: shape (m, p), with m >= 0; floats or integers. A value equal to a threshold goes left.
    Returns integers of shape (m,).

    Example: the tree in fit_tree's example and X = [[9], [3]] give [1, 0].
    """
    # BEGIN SOLUTION: walk each row down from the root until it meets a leaf.
    labels = []
    for x in X:
        node = tree
        while "label" not in node:
            node = node["left"] if x[node["feature"]] <= node["threshold"] else node["right"]
        labels.append(node["label"])
    return np.array(labels, dtype=int)
    # END SOLUTION
