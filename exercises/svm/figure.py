import numpy as np


def draw(student, ax):
    """An SVM trained by shrinking steps against your `hinge_subgradient`, keeping the point with
    the lowest `primal_objective`. A small $C$ buys a wide margin by letting more points into it.
    """
    y = np.repeat([1, -1], 15)
    X = np.random.default_rng(4).normal(scale=0.7, size=(30, 2)) + y[:, None] * [1.1, 0.7]
    grid = np.stack(np.meshgrid(*[np.linspace(-3, 3, 2)] * 2), axis=-1)
    for C, colour in [(0.03, "tab:green"), (1.0, "black")]:
        w, b, visited = np.zeros(2), 0.0, []
        for t in range(300):
            g_w, g_b = student.hinge_subgradient(w, b, X, y, C)
            w, b = w - g_w / (t + 5), b - g_b / (t + 5)
            visited.append((student.primal_objective(w, b, X, y, C), b, w))
        _, b, w = min(visited, key=lambda entry: entry[0])
        ax.contour(*grid.T, (grid @ w + b).T, [-1, 0, 1], colors=colour, linestyles=[":", "-", ":"])
        ax.plot([], [], color=colour, label=f"C = {C:g}")
    ax.scatter(*X[y == 1].T, marker="^", label="y = +1")
    ax.scatter(*X[y == -1].T, marker="s", label="y = −1")
    ax.set(xlabel="x₁", ylabel="x₂", aspect="equal")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
