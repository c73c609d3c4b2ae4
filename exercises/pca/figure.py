import numpy as np


def draw(student, ax):
    """Synthetic points, and your reconstructions of them from one component. Each arrow is one of
    your directions, two standard deviations long. The grey errors should meet the line at right
    angles, unlike the vertical errors of a regression.
    """
    X = np.random.default_rng(3).normal(size=(40, 2)) @ [[1.6, 0.9], [-0.3, 0.5]] + [4, 3]
    mean, U, variances = student.fit_pca(X, 2)
    _, rebuilt = student.project_and_reconstruct(X, mean, U[:, :1])
    ax.plot(*np.stack([X.T, rebuilt.T], axis=1), color="0.75", linewidth=1)
    ax.plot(*X.T, "o", markersize=4, label="data")
    ax.plot(*rebuilt.T, ".", label="your reconstructions")
    for arrow in (2 * U * np.sqrt(np.abs(variances))).T:
        ax.arrow(*mean, *arrow, width=0.02, head_width=0.14, color="black", zorder=3)
    ax.set(xlabel="first feature", ylabel="second feature", aspect="equal")
    ax.legend(loc="upper left")
