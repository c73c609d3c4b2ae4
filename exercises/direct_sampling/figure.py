import numpy as np


def density(x):
    return np.pi / 2 * np.abs(np.sin(2 * np.pi * x))


def draw(student, ax):
    """Your two samplers on one target. Both histograms should follow the curve. The area between
    the curve and your envelope is what rejection sampling throws away.
    """
    rng = np.random.default_rng(0)
    grid = np.linspace(0, 1, 201)
    cdf = np.concatenate([[0], np.cumsum(density((grid[1:] + grid[:-1]) / 2))])
    inverted = student.inverse_transform(grid, cdf / cdf[-1], 2000, rng)
    k = student.envelope_constant(density(grid), np.ones_like(grid))
    accepted, trials = student.rejection_sample(
        density, np.ones_like, lambda m, generator: generator.random(m), k, 2000, rng
    )
    style = {"bins": 24, "range": (0, 1), "density": True}
    ax.hist(inverted, alpha=0.4, label="inverse_transform", **style)
    ax.hist(accepted, histtype="step", lw=2, label=f"rejection_sample, {trials} trials", **style)
    ax.plot(grid, density(grid), color="black", label="target")
    ax.axhline(k, color="grey", linestyle="--", label=f"envelope, k = {k:.2f}")
    ax.set(xlabel="x", ylabel="density", ylim=(0, 2.2))
    ax.legend(ncols=2, loc="upper center")
