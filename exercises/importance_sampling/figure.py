import numpy as np


def draw(student, ax):
    """Draws from one wide proposal, resampled with your code, take the shape of a two-peaked
    target. The legend shows how many of the draws really count, and your estimate of the mean.
    """

    def log_target(x):
        left, right = np.log(0.3) - 2 * (x + 2) ** 2, np.log(0.7) - 2 * (x - 2) ** 2
        return np.logaddexp(left, right) - np.log(np.pi / 2) / 2

    rng = np.random.default_rng(0)
    x = rng.normal(0, 3, size=4000)
    log_p, log_q = log_target(x), -(x**2) / 18
    weights = np.exp(log_p - log_q)
    size = student.effective_sample_size(weights)
    mean = student.self_normalised_estimate(x, log_p, log_q)
    chosen = x[student.importance_resample(weights, 4000, rng)]

    grid = np.linspace(-8, 8, 400)
    style = {"bins": 64, "range": (-8, 8), "density": True, "alpha": 0.5}
    ax.hist(x, label=f"4000 proposals, ESS {size:.0f}", **style)
    ax.hist(chosen, label=f"resampled, estimate {mean:.2f}", **style)
    ax.plot(grid, np.exp(log_target(grid)), color="black", label="target, mean 0.80")
    ax.set(xlabel="x", ylabel="density")
    ax.legend(loc="upper left")
