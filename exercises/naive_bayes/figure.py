import numpy as np


def draw(student, ax):
    """Your posterior for class 1, on synthetic data with one feature, and with that feature listed
    3 and 10 times. The copies hold no news, but naive Bayes counts each as fresh evidence: the
    boundary stays put, and the confidence grows.
    """
    y = np.repeat([0, 1], 200)
    noise = np.random.default_rng(0).normal(size=200)
    X = np.concatenate([noise - 0.5, 0.5 - noise])[:, None]
    grid = np.linspace(-3, 3, 121)[:, None]
    for copies, label in [(1, "one feature"), (3, "3 copies"), (10, "10 copies")]:
        model = student.fit_gaussian_nb(np.tile(X, copies), y)
        scores = np.asarray(student.log_joint(np.tile(grid, copies), model))
        ax.plot(grid, np.asarray(student.predict_proba(scores))[:, 1], label=label)
    ax.plot(grid, 1 / (1 + np.exp(-grid)), "k:", label="true posterior")
    ax.set(xlabel="feature", ylabel="probability of class 1")
    ax.legend()
