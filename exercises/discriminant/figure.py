import numpy as np
from matplotlib.colors import ListedColormap

COLOURS = ["tab:blue", "tab:orange", "tab:green"]


def draw(student, ax):
    """Three synthetic classes in a row. The shading is your indicator regression's choice, which
    all but masks the middle class. Your LDA finds it with straight boundaries, and your QDA bends
    them round its smaller spread.
    """
    y = np.repeat([0, 1, 2], 80)
    noise = np.random.default_rng(0).normal(size=(240, 2))
    X = np.array([[-4, 0], [0, 0], [4, 0]])[y] + noise * np.array([[1, 1], [0.6, 0.5], [1, 1]])[y]
    across, up = np.meshgrid(np.linspace(-7, 7, 141), np.linspace(-3.5, 3.5, 71))
    grid = np.column_stack([across.ravel(), up.ravel()])

    B = np.asarray(student.fit_indicator_regression(X, y))
    chosen = (B[0] + grid @ B[1:]).argmax(axis=1).reshape(across.shape)
    ax.pcolormesh(across, up, chosen, cmap=ListedColormap(COLOURS), vmin=0, vmax=2, alpha=0.15)
    for name, fit, style in [("LDA", student.fit_lda, "--"), ("QDA", student.fit_qda, "-")]:
        scores = np.asarray(student.discriminant_scores(grid, *fit(X, y)))
        lead = (scores[:, 1] - scores[:, [0, 2]].max(axis=1)).reshape(across.shape)
        ax.contour(across, up, lead, levels=[0], colors="black", linestyles=style)
        ax.plot([], [], style, color="black", label=f"your {name}")
    ax.scatter(*X.T, c=np.array(COLOURS)[y], s=10)
    ax.set(xlabel="feature 0", ylabel="feature 1")
    ax.legend(loc="upper left")
