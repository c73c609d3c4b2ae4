import numpy as np


def gaussian_kernel(A, B):
    return np.exp(-((A[:, None] - B[None]) ** 2).sum(axis=2) / 2)


def draw(student, ax):
    """The boundary that your `smo_train` finds with a Gaussian kernel, and its margins (dashed).
    Only the circled points, the support vectors, have multipliers above zero.
    """
    X = np.random.default_rng(3).uniform(-2, 2, size=(40, 2))
    y = np.where(X[:, 1] > np.sin(1.5 * X[:, 0]), 1, -1)
    alpha, b = student.smo_train(gaussian_kernel(X, X), y, 10.0)
    grid = np.stack(np.meshgrid(*[np.linspace(-2.3, 2.3, 80)] * 2), axis=-1)
    scores = (gaussian_kernel(grid.reshape(-1, 2), X) @ (alpha * y) + b).reshape(80, 80)
    ax.contour(*grid.T, scores.T, [-1, 0, 1], colors="black", linestyles=["--", "-", "--"])
    ax.scatter(*X[y == 1].T, marker="^", label="y = +1")
    ax.scatter(*X[y == -1].T, marker="s", label="y = −1")
    ax.scatter(*X[alpha > 1e-8].T, s=180, facecolors="none", edgecolors="black", label="α > 0")
    ax.set(xlabel="x₁", ylabel="x₂")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
