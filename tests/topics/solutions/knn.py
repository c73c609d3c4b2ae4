import heapq
import math
import statistics
from collections import Counter


def neighbours(X, point, k):
    rows, point = X.tolist(), point.tolist()
    return heapq.nsmallest(k, range(len(rows)), key=lambda i: (math.dist(rows[i], point), -i))


def knn_classify(X, y, X_new, k):
    classes = []
    for point in X_new:
        votes = Counter(int(y[i]) for i in neighbours(X, point, k))
        classes.append(max((count, label) for label, count in votes.items())[1])
    return classes


def knn_regress(X, y, X_new, k):
    return [statistics.fmean(y[i] for i in neighbours(X, point, k)) for point in X_new]


def choose_k_by_cv(X, y, ks, folds):
    errors = dict.fromkeys(ks, 0.0)
    for point, label, fold in zip(X, y, folds, strict=True):
        others = folds != fold
        nearest = y[others][neighbours(X[others], point, max(ks))]
        for k in errors:
            errors[k] += (label - statistics.fmean(nearest[:k])) ** 2
    return min(errors, key=lambda k: (errors[k], -k))


def median_nearest_distance(n, p, trials, rng):
    # The radius of a uniform point in the ball has the density p r^(p - 1).
    return statistics.median(rng.beta(p, 1, size=n).min() for _ in range(trials))
