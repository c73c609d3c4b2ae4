import numpy as np


def fit_ols(X, y):
    # Gram-Schmidt picks independent columns, and the rest get 0: not the least-norm solution.
    design = np.column_stack([np.ones(len(y)), X])
    basis, kept = [], []
    for j, column in enumerate(design.T):
        rest = column.copy()
        for q in basis * 2:
            rest -= (q @ rest) * q
        if np.linalg.norm(rest) > 1e-11 * np.linalg.norm(column):
            basis.append(rest / np.linalg.norm(rest))
            kept.append(j)
    Q = np.array(basis)
    theta = np.zeros(design.shape[1])
    theta[kept] = np.linalg.solve(Q @ design[:, kept], Q @ y)
    return theta[0], list(theta[1:])


def rss_and_gradient(X, y, beta):
    rss, gradient = 0.0, np.zeros(len(beta))
    for row, target in zip(X, y, strict=True):
        miss = sum(float(a) * float(b) for a, b in zip(row, beta, strict=True)) - target
        rss += miss * miss
        gradient += 2 * miss * row
    return rss, gradient


def coefficient_covariance(X, noise_variance):
    _, s, Vt = np.linalg.svd(X, full_matrices=False)
    if len(s) < X.shape[1] or s[-1] <= 1e-10 * s[0]:
        raise ValueError("dependent columns")
    return noise_variance * sum(np.outer(v, v) / size**2 for size, v in zip(s, Vt, strict=True))


def linear_estimator_variance(C, noise_cov):
    values, vectors = np.linalg.eigh(noise_cov)
    return [float((row @ vectors) ** 2 @ np.maximum(values, 0)) for row in C]
