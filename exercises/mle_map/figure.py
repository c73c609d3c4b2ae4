import numpy as np


def draw(student, ax):
    """Your estimates for a simulated coin whose chance of heads is 0.7. The MLE swings widely at
    first, and a prior steadies it. Even a strong and wrong prior gives way to enough data.
    """
    heads = np.cumsum(np.random.default_rng(3).random(2000) < 0.7)
    tosses = np.unique(np.geomspace(1, 2000, 60).astype(int)).tolist()
    for a, b, label in [(1, 1, "MLE"), (3, 3, "MAP, Beta(3, 3)"), (10, 40, "MAP, Beta(10, 40)")]:
        estimates = [student.beta_bernoulli_map(int(heads[n - 1]), n, a, b) for n in tosses]
        ax.semilogx(tosses, estimates, label=label)
    ax.axhline(0.7, color="black", linestyle="--", label="truth")
    ax.set(xlabel="tosses", ylabel="estimated chance of heads")
    ax.legend()
