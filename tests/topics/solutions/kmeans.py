import math

import numpy as np


def assign(X, centres):
    rows = np.asarray(centres).tolist()
    return [-min((math.dist(x, row), -k) for k, row in enumerate(rows))[1] for x in X.tolist()]


def update_centres(X, labels, centres):
    moved = []
    for k in range(len(centres)):
        members = [x for x, label in zip(X, labels, strict=True) if label == k]
        # An empty cluster starts again from the last point.
        members = members or [X[-1]]
        moved.append([math.fsum(column) / len(members) for column in zip(*members, strict=True)])
    return moved


def distortion(X, labels, centres):
    return math.fsum(math.dist(x, centres[k]) ** 2 for x, k in zip(X, labels, strict=True))


def lloyd(X, init):
    centres, previous = init, None
    while (labels := assign(X, centres)) != previous:
        centres, previous = update_centres(X, labels, centres), labels
    return centres[::-1], [len(centres) - 1 - label for label in labels]
