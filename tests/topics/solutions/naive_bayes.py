"""Naive Bayes with counters, plain loops and normalised scores."""

import math
import statistics
from collections import Counter

import numpy as np


def fit_categorical_nb(X, y, alpha):
    sizes = Counter(y.tolist())
    classes = range(len(sizes))
    tables = []
    for column in X.T.tolist():
        seen = Counter(zip(y.tolist(), column, strict=True))
        V = max(column) + 1
        tables.append(
            [[(seen[k, v] + alpha) / (sizes[k] + alpha * V) for v in range(V)] for k in classes]
        )
    return [sizes[k] / len(y) for k in classes], [np.array(table) for table in tables]


def fit_gaussian_nb(X, y):
    groups = [X[y == k].T.tolist() for k in range(max(y) + 1)]
    return (
        [len(group[0]) / len(y) for group in groups],
        [[statistics.fmean(column) for column in group] for group in groups],
        [[statistics.pvariance(column) for column in group] for group in groups],
    )


def log_joint(X, model):
    def log_factor(k, j, value):
        if len(model) == 2:
            chance = model[1][j][k][value]
            return math.log(chance) if chance else -math.inf
        deviation = math.sqrt(model[2][k][j])
        return -math.log(deviation) - ((value - model[1][k][j]) / deviation) ** 2 / 2

    scores = []
    for row in X.tolist():
        joint = [
            math.log(prior) + sum(log_factor(k, j, value) for j, value in enumerate(row))
            for k, prior in enumerate(model[0])
        ]
        scores.append([score - max(joint) for score in joint])
    return np.array(scores)


def predict_proba(scores):
    scores = np.asarray(scores, dtype=float)
    return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
