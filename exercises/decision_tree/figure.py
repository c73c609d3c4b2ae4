import numpy as np


def noisy_disc(rng, n):
    X = np.round(rng.uniform(-1, 1, size=(n, 2)), 1)
    inside = (X**2).sum(axis=1) < 0.6
    return X, (inside ^ (rng.random(n) < 0.15)).astype(int)


def draw(student, ax):
    """Your trees' errors on synthetic data: a disc in a square, with 15% of the labels flipped.
    Depth keeps lowering the training error, but once the disc is found, the tree is fitting noise.
    """
    rng = np.random.default_rng(0)
    training, fresh = noisy_disc(rng, 150), noisy_disc(rng, 2000)
    depths = [0, 1, 2, 3, 4, 5, 6, 8, 10, 12]
    trees = [student.fit_tree(*training, depth) for depth in depths]
    for (X, y), label in [(training, "training data"), (fresh, "fresh data")]:
        errors = [np.mean(student.predict_tree(tree, X) != y) for tree in trees]
        ax.plot(depths, errors, "o-", label=label)
    ax.axhline(0.15, color="black", linestyle=":", label="Bayes error")
    ax.set(xlabel="depth limit", ylabel="share misclassified")
    ax.legend()
