import numpy as np


def draw(student, ax):
    """For 16 threshold classifiers, your simulated chance that some training error is more than
    0.1 from its risk. Similar functions stray together, so it lies far below the union bound.
    """
    rng, eps = np.random.default_rng(0), 0.1
    predictions = np.where(np.arange(15) >= np.arange(16)[:, None], 1, -1)
    px, eta = np.full(15, 1 / 15), np.linspace(0.35, 0.65, 15)
    sizes = np.array([25, 50, 75, 100, 150, 200, 250])
    chances = [
        student.uniform_deviation_probability(predictions, px, eta, int(n), eps, 600, rng)
        for n in sizes
    ]
    n = np.arange(10, 301)
    ax.plot(n, np.minimum(1, 32 * np.exp(-2 * n * eps**2)), "--", label="union bound")
    ax.plot(sizes, chances, "o-", label="your simulation")
    ax.set(xlabel="sample size $n$", ylabel="chance of a deviation above 0.1")
    ax.legend(loc="lower left")
