import numpy as np


def draw(student, ax):
    """Your scores with the Gaussian kernel, on a synthetic ring round a cluster. Each training
    point adds a bump or a dip. The black boundary is a hyperplane in feature space.
    """
    rng = np.random.default_rng(0)
    y = np.repeat([1, -1], 30)
    angles = np.tile(np.linspace(0, 2 * np.pi, 30, endpoint=False), 2)
    radii = np.where(y > 0, 0.6, 2) + 0.2 * rng.normal(size=60)
    X = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    u, v = np.meshgrid(np.linspace(-3, 3, 50), np.linspace(-3, 3, 50))
    grid = np.column_stack([u.ravel(), v.ravel()])

    def gaussian(A, B):
        return np.exp(-((A[:, None] - B[None]) ** 2).sum(axis=2))

    scores = student.kernel_decision_function(grid, X, y, np.full(60, 0.1), -0.1, gaussian)
    scores = scores.reshape(u.shape)
    ax.contourf(u, v, np.clip(scores, -1, 1), np.linspace(-1, 1, 11), cmap="RdBu", alpha=0.6)
    ax.contour(u, v, scores, [0], colors="black")
    ax.plot(*X[y > 0].T, "o", color="navy", markersize=4, label="$y = +1$")
    ax.plot(*X[y < 0].T, "x", color="darkred", label="$y = -1$")
    ax.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
    ax.legend(loc="upper right")
