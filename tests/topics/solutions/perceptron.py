"""The perceptron on plain lists."""

import math


def dot(u, v):
    return sum(a * b for a, b in zip(u, v, strict=True))


def train_perceptron(X, y, max_epochs):
    w = [0] * X.shape[1]
    counts = [0] * len(X)
    for _ in range(max_epochs):
        before = sum(counts)
        for i, (row, label) in enumerate(zip(X.tolist(), y.tolist(), strict=True)):
            if (dot(w, row) >= 0) != (label > 0):
                w = [a + label * b for a, b in zip(w, row, strict=True)]
                counts[i] += 1
        if sum(counts) == before:
            break
    return w, counts


def geometric_margin(w, X, y):
    if not any(w):
        raise ValueError("w has no boundary")
    return min(label * dot(w, row) for row, label in zip(X, y, strict=True)) / math.hypot(*w)


def mistake_bound(w, X, y):
    try:
        margin = geometric_margin(w, X, y)
    except ValueError:
        return math.inf
    return max(dot(row, row) for row in X) / margin**2 if margin > 0 else math.inf
