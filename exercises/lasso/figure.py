import numpy as np


def draw(student, ax):
    """Your lasso path on synthetic data, in which three of eight features matter. Each coefficient
    should reach exactly zero as the penalty grows, and the last should do so at your `lambda_max`.
    """
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 8))
    y = X[:, :3] @ [3, -2, 1] + 2 * rng.normal(size=40)
    X, y = X - X.mean(axis=0), y - y.mean()
    largest = student.lambda_max(X, y)
    lams = largest * np.geomspace(0.01, 1.5, 60)
    betas = np.array([student.lasso_coordinate_descent(X, y, lam, 1e-4, 50) for lam in lams])
    ax.semilogx(lams, betas[:, 3:], color="grey", linewidth=1)[0].set_label("irrelevant features")
    for j in range(3):
        ax.semilogx(lams, betas[:, j], label=f"feature {j + 1}")
    ax.axvline(largest, color="grey", linestyle="--", label="your lambda_max")
    ax.set(xlabel="penalty λ", ylabel="coefficient")
    ax.legend(loc="lower right", fontsize="small")
