"""Trees that take the last best split, its lowest threshold and the largest tied label."""

import math
from collections import Counter

import numpy as np


def entropy(p):
    return math.log(2) * sum(-share * math.log2(share) for share in p if share > 0)


def information_gain(x, y):
    x, y, n = x.tolist(), y.tolist(), len(y)
    answers, labels = Counter(x), Counter(y)
    pairs = Counter(zip(x, y, strict=True))
    return sum(c / n * math.log(c * n / (answers[v] * labels[k])) for (v, k), c in pairs.items())


def best_split(X, y):
    splits = [
        (information_gain(column <= value, y), j, value)
        for j, column in enumerate(X.T)
        for value in sorted(set(column))[:-1]
    ]
    if not splits:
        return None
    gain, feature, threshold = max(splits)
    return feature, threshold, gain


def fit_tree(X, y, max_depth):
    root = {}
    waiting = [(root, np.arange(len(y)), 0)]
    while waiting:
        node, rows, depth = waiting.pop()
        votes = Counter(y[rows])
        split = None if len(votes) == 1 or depth == max_depth else best_split(X[rows], y[rows])
        if split is None:
            node["label"] = max(votes, key=lambda k: (votes[k], k))
            continue
        node.update(feature=np.int64(split[0]), threshold=split[1], left={}, right={})
        left = X[rows, split[0]] <= split[1]
        waiting += [(node["left"], rows[left], depth + 1), (node["right"], rows[~left], depth + 1)]
    return root


def predict_tree(tree, X):
    if "label" in tree:
        return np.full(len(X), tree["label"])
    left = X[:, tree["feature"]] <= tree["threshold"]
    return np.where(left, predict_tree(tree["left"], X), predict_tree(tree["right"], X))
