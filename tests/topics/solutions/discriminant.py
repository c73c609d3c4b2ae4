"""Discriminant analysis by QR, outer products and Cholesky factors."""

import math

import numpy as np


def fit_indicator_regression(X, y):
    X = np.array(X, dtype=float)
    centre = X.mean(axis=0)
    Q, R = np.linalg.qr(X - centre)
    columns = []
    for k in range(max(y) + 1):
        target = np.where(y == k, 1.0, 0.0)
        slopes = np.linalg.solve(R, Q.T @ (target - target.mean()))
        columns.append([target.mean() - centre @ slopes, *slopes])
    return np.array(columns).T


def fit_qda(X, y):
    priors, means, covariances = [], [], []
    for k in sorted(set(y.tolist())):
        rows = [row.astype(float) for row, label in zip(X, y, strict=True) if label == k]
        mean = sum(rows) / len(rows)
        priors.append(len(rows) / len(y))
        means.append(mean)
        covariances.append(sum(np.outer(row - mean, row - mean) for row in rows) / len(rows))
    return priors, means, covariances


def fit_lda(X, y):
    priors, means, covariances = fit_qda(X, y)
    return priors, means, sum(q * S for q, S in zip(priors, covariances, strict=True))


def discriminant_scores(X, priors, means, covariances):
    scores = np.zeros((len(X), len(priors)))
    for k, prior in enumerate(priors):
        L = np.linalg.cholesky(covariances if np.ndim(covariances) == 2 else covariances[k])
        white = np.linalg.solve(L, (X.astype(float) - means[k]).T)
        scores[:, k] = math.log(prior) - np.log(np.diag(L)).sum() - (white**2).sum(axis=0) / 2
    return scores - scores[:, :1]
