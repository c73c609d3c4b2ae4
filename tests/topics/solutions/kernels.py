import itertools
import math
from collections import Counter

import numpy as np


def gram_matrix(X, Z, kind, degree=2, c=1.0, sigma=1.0):
    def dot(x, z):
        return math.fsum(a * b for a, b in zip(x, z, strict=True))

    kernels = {
        "linear": dot,
        "polynomial": lambda x, z: (c + dot(x, z)) ** degree,
        "gaussian": lambda x, z: math.exp(-0.5 * (math.dist(x, z) / sigma) ** 2),
        "laplace": lambda x, z: math.exp(-math.dist(x, z) / sigma),
    }
    if kind not in kernels:
        raise ValueError(kind)
    return [[kernels[kind](x, z) for z in Z.tolist()] for x in X.tolist()]


def is_psd(K, tol):
    if (tol < K - K.T).any():
        return False
    try:
        np.linalg.cholesky((K + K.T) / 2 + tol * np.eye(len(K)))
    except np.linalg.LinAlgError:
        return False
    return True


def polynomial_features(X, degree, c):
    # Counts the orderings of each monomial, then reflects the features.
    choices = itertools.product(range(X.shape[1] + 1), repeat=degree)
    counts = Counter(tuple(sorted(choice)) for choice in choices)
    rows = []
    for point in X.tolist():
        x = [*point, math.sqrt(c)]
        phi = [math.sqrt(count) * math.prod(x[i] for i in m) for m, count in counts.items()]
        shift = 2 * sum(phi) / len(phi)
        rows.append([value - shift for value in phi])
    return np.array(rows)


def kernel_decision_function(X_new, X_train, y, alpha, b, kernel):
    scores = np.full(len(X_new), float(b))
    for i in np.flatnonzero(alpha):
        scores += alpha[i] * y[i] * kernel(X_train[i : i + 1], X_new)[0]
    return scores
