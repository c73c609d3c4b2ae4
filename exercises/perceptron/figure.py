import numpy as np


def draw(student, ax):
    """Your perceptron's mistakes on synthetic data in the unit disc, as the gap between the classes
    narrows. They tend to grow as the margin shrinks, but must stay under your bound, which allows
    for the worst data in the worst order.
    """
    rng = np.random.default_rng(0)
    separator = np.array([0.6, 0.8])
    margins, mistakes, bounds = [], [], []
    for gap in np.geomspace(0.02, 0.7, 25):
        y = rng.choice([-1, 1], size=30)
        along = rng.uniform(-1, 1, size=30) * np.sqrt(1 - gap**2)
        X = np.outer(gap * y, separator) + np.outer(along, [-0.8, 0.6])
        margins.append(student.geometric_margin(separator, X, y))
        mistakes.append(np.sum(student.train_perceptron(X, y, 3000)[1]))
        bounds.append(student.mistake_bound(separator, X, y))
    ax.loglog(margins, bounds, label="your bound")
    ax.loglog(margins, mistakes, "o", label="your mistakes")
    ax.set(xlabel="margin", ylabel="mistakes")
    ax.set_xticks([0.02, 0.05, 0.1, 0.2, 0.5], ["0.02", "0.05", "0.1", "0.2", "0.5"])
    ax.minorticks_off()
    ax.legend()
