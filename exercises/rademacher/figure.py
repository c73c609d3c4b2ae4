import numpy as np


def draw(student, ax):
    """Your estimates for the threshold functions on ten points close in on your exact value as
    the draws increase. A hundred times the draws buys one more correct digit.
    """
    values = np.where(np.arange(11)[:, None] > np.arange(10), 1.0, -1.0)
    rng = np.random.default_rng(0)
    draws = np.repeat(np.logspace(0, 3.5, 15).astype(int), 5)
    estimates = [student.estimate_rademacher(values, int(count), rng) for count in draws]
    ax.semilogx(draws, estimates, "o", alpha=0.5, label="estimate_rademacher")
    ax.axhline(student.exact_rademacher(values), color="black", label="exact_rademacher")
    ax.set(xlabel="draws", ylabel="complexity")
    ax.legend()
