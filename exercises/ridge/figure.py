import numpy as np


def draw(student, ax):
    """Your ridge path on synthetic data, in which features 1 and 2 are near copies and both have
    the true coefficient 1. The penalty should pull those two together before it shrinks the rest.
    """
    rng = np.random.default_rng(3)
    X = rng.normal(size=(30, 4))
    X[:, 1] = X[:, 0] + 0.05 * X[:, 1]
    y = X @ [1, 1, -1.5, 0] + rng.normal(size=30)
    lams = np.logspace(-4, 4, 80)
    _, betas = student.ridge_path_svd(X, y, lams)
    for j, path in enumerate(betas.T, start=1):
        ax.semilogx(lams, path, label=f"feature {j}")
    ax.axhline(0, color="grey", linewidth=0.5)
    ax.set(xlabel="penalty λ", ylabel="coefficient")
    ax.legend()
