import math

import numpy as np


def fit_ridge(X, y, lam):
    # Least squares with one extra row for each penalised coefficient.
    n, p = X.shape
    design = np.block([[np.ones((n, 1)), X], [np.zeros((p, 1)), math.sqrt(lam) * np.eye(p)]])
    Q, R = np.linalg.qr(design)
    theta = np.linalg.solve(R, Q[:n].T @ y)
    return theta[0], theta[1:]


def ridge_path_svd(X, y, lams, rcond=1e-10):
    means = X.sum(axis=0) / len(X)
    V, s, Ut = np.linalg.svd((X - means).T)
    intercepts, betas = [], []
    for lam in lams:
        beta = np.zeros(X.shape[1])
        for k, size in enumerate(s):
            if size > rcond * s[0]:
                beta += V[:, k] * (Ut[k] @ (y - y.mean())) / (size + lam / size)
        intercepts.append(np.mean(y - X @ beta))
        betas.append(beta.tolist())
    return intercepts, betas


def penalty_for_budget(X, y, t):
    def spent(lam):
        return sum(b * b for b in ridge_path_svd(X, y, [lam])[1][0])

    if spent(0) <= t:
        return 0
    low, high = 1e-8, 1e11
    while True:
        lam = math.sqrt(low * high)
        ratio = spent(lam) / t
        if abs(ratio - 1) < 9e-5:
            return lam
        low, high = (lam, high) if ratio > 1 else (low, lam)
