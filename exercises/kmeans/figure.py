import numpy as np


def draw(student, ax):
    """Synthetic points, coloured by the labels from your `lloyd`. The lines follow your `assign`
    and `update_centres` from a poor start. Each should end on a cross, which marks a centre from
    your `lloyd`.
    """
    rng = np.random.default_rng(1)
    X = np.repeat([[0, 0], [5, 1], [2, 4]], 40, axis=0) + 0.8 * rng.normal(size=(120, 2))
    path = [np.array([[-2, -1], [-0.5, -1.5], [-1.5, 1]])]
    centres, labels = student.lloyd(X, path[0])
    for _ in range(15):
        path.append(student.update_centres(X, student.assign(X, path[-1]), path[-1]))
    ax.scatter(*X.T, c=[f"C{label % 10}" for label in labels], s=14, alpha=0.6)
    ax.plot(*np.transpose(path, (2, 0, 1)), ".-", color="0.3", linewidth=1)
    ax.plot(*path[0].T, "s", color="0.3", label="start")
    ax.plot(*centres.T, "X", color="black", markersize=11, label="your final centres")
    ax.set(xlabel="first feature", ylabel="second feature", aspect="equal")
    ax.legend()
