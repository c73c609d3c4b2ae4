"""Shattered sets grown depth first, and the sample size by a fixed-point iteration."""

import math


def count_labelings(predictions):
    return len({"".join("+" if entry > 0 else "-" for entry in row) for row in predictions})


def vc_dimension(predictions):
    def deepest(chosen, start):
        best = len(chosen)
        for column in range(start, predictions.shape[1]):
            wider = [*chosen, column]
            if count_labelings(predictions[:, wider]) == 2 ** len(wider):
                best = max(best, deepest(wider, column + 1))
        return best

    return deepest([], 0)


def sauer_bound(n, d):
    total = term = 1
    for i in range(d):
        term = term * (n - i) // (i + 1)
        total += term
    return total


def vc_bound(n, d, delta):
    log_term, logs = 0.0, [0.0]
    for i in range(min(d, 2 * n)):
        log_term += math.log((2 * n - i) / (i + 1))
        logs.append(log_term)
    top = max(logs)
    log_sauer = top + math.log(sum(math.exp(entry - top) for entry in logs))
    return (8 * (math.log(4) + log_sauer - math.log(delta)) / n) ** 0.5


def vc_sample_size(eps, d, delta):
    n = 1
    while (deviation := vc_bound(n, d, delta)) > eps:
        n = max(n + 1, int(n * (deviation / eps) ** 2))
    return n
