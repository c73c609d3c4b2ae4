import numpy as np


def soft_threshold(z, lam):
    return z - np.clip(z, -lam, lam)


def lambda_max(X, y):
    return max(abs(float(column @ y)) for column in X.T)


def subgradient_violation(X, y, beta, lam):
    worst = 0
    for pull, b in zip((y - X @ beta) @ X, beta, strict=True):
        low = lam if b > 0 else -lam
        high = -lam if b < 0 else lam
        worst = max(worst, low - pull, pull - high)
    return worst


def lasso_coordinate_descent(X, y, lam, tol=1e-8, max_sweeps=1000, start=None):
    # Works on the Gram matrix, and visits the columns from last to first.
    p = X.shape[1]
    gram, pulls = X.T @ X, X.T @ y
    beta = np.zeros(p) if start is None else np.array(start, dtype=float)
    for _ in range(max_sweeps):
        for j in reversed(range(p)):
            beta[j] = 0
            if gram[j, j] > 0:
                beta[j] = soft_threshold(pulls[j] - gram[j] @ beta, lam) / gram[j, j]
        if subgradient_violation(X, y, beta, lam) <= tol:
            break
    return beta.tolist()
