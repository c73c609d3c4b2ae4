"""Stabilised by pairwise logaddexp, with no shift by the maximum."""

import math

import numpy as np


def log_softmax(logits):
    z = np.array(logits, dtype=float)
    return z - np.logaddexp.reduce(z, axis=1)[:, None]


def softmax_jacobian(z):
    p = [math.exp(entry) for entry in log_softmax([z])[0]]
    return [[p[i] * ((i == j) - p[j]) for j in range(len(p))] for i in range(len(p))]


def cross_entropy_and_grad(logits, targets):
    logs = log_softmax(logits)
    loss, grad = 0.0, np.exp(logs)
    for row, target in enumerate(targets):
        for k, weight in enumerate(target) if np.ndim(target) else [(target, 1)]:
            loss -= weight * logs[row, k]
            grad[row, k] -= weight
    return loss / len(logs), grad / len(logs)


def linear_softmax_loss(W, X, targets, reg):
    loss, rows = cross_entropy_and_grad(np.dot(X, W), targets)
    grad = sum(np.outer(x, row) for x, row in zip(X, rows, strict=True))
    return loss + reg * np.linalg.norm(W) ** 2 / 2, grad + reg * W
