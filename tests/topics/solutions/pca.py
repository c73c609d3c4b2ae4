import math

import numpy as np


def covariance(X):
    columns = [column - math.fsum(column) / len(X) for column in X.T]
    return [[math.fsum(a * b) / len(X) for b in columns] for a in columns]


def fit_pca(X, k):
    n, p = X.shape
    mean = X.sum(axis=0) / n
    _, singular, rows = np.linalg.svd(X - mean)
    variances = np.zeros(p)
    variances[: len(singular)] = singular**2 / n
    return mean, -rows[:k].T, variances[:k]


def project_and_reconstruct(X, mean, U):
    scores = [np.linalg.lstsq(U, x - mean, rcond=None)[0] for x in X]
    return scores, [mean + U @ z for z in scores]


def components_for_variance(variances, fraction, tol=1e-9):
    needed = (fraction - tol) * math.fsum(variances)
    k = 0
    while math.fsum(variances[:k]) < needed:
        k += 1
    return k


def linear_autoencoder_loss(X, encoder, decoder):
    residual = np.eye(X.shape[1]) - decoder @ encoder
    return np.trace(residual @ np.array(covariance(X)) @ residual.T)
