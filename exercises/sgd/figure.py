import numpy as np


def draw(student, ax):
    """Your `sgd` on a noisy regression, in batches of 5. A constant step stalls at a level of
    noise, which is lower for a smaller step. Shrinking steps start fast and keep improving.
    """
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 8))
    y = X @ np.full(8, 2.0) + rng.normal(size=100)
    best = np.linalg.lstsq(X, y, rcond=None)[0]

    def grad(w, batch):
        return (X[batch] @ w - y[batch])[:, None] * X[batch]

    for label, step in [
        ("step 0.2", lambda t: 0.2),
        ("step 0.04", lambda t: 0.04),
        ("step 2 / (t + 10)", lambda t: 2 / (t + 10)),
    ]:
        path = student.sgd(grad, np.zeros(8), 100, 5, 15, step, rng)
        distances = ((path[1:] - best) ** 2).sum(axis=1)
        ax.loglog(np.arange(1, len(path)), distances, linewidth=1, label=label)
    ax.set(xlabel="updates", ylabel="squared distance from the minimiser")
    ax.legend()
