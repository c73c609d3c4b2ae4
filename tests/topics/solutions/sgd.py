"""Shuffling by random keys, and all epochs drawn before the first update."""

import numpy as np


def minibatches(n, batch_size, rng):
    order = np.argsort(rng.random(n))
    return [np.sort(batch) for batch in np.split(order, range(batch_size, n, batch_size))]


def sgd(grad, w0, n, batch_size, epochs, step, rng):
    batches = [batch for _ in range(epochs) for batch in minibatches(n, batch_size, rng)]
    path = np.zeros((len(batches) + 1, len(w0)))
    path[0] = w0
    for t, batch in enumerate(batches):
        rows = [grad(path[t], np.array([i]))[0] for i in batch]
        path[t + 1] = path[t] - step(t) / len(batch) * sum(rows)
    return path


def online_least_squares(X, y, w0, step):
    w, predictions = list(w0), []
    for t, x in enumerate(X):
        predictions.append(sum(a * b for a, b in zip(x, w, strict=True)))
        w = [w[k] + step(t) * (y[t] - predictions[t]) * x[k] for k in range(len(w))]
    return w, predictions


def minibatch_gradient_variance(gradients, batch_size, replace):
    n = len(gradients)
    mean = sum(gradients) / n
    scatter = sum(np.outer(row - mean, row - mean) for row in gradients)
    if replace:
        return scatter / (n * batch_size)
    return (1 / batch_size - 1 / n) * scatter / max(n - 1, 1)
