import numpy as np


def draw(student, ax):
    """Your training errors and penalised risks, on synthetic data from three intervals with a tenth
    of the labels flipped. The training error never rises, but the guarantee is best at $k = 3$.
    """
    rng, n = np.random.default_rng(0), 4000
    x = rng.integers(140, size=n)
    y = np.where(x // 20 % 2 == 1, 1, -1) * rng.choice([1, -1], size=n, p=[0.9, 0.1])
    ks = np.arange(1, 9)
    errors = np.array([student.erm_k_intervals(x, y, int(k))[1] for k in ks])
    risks = student.penalised_risks(errors, 2 * ks, 0.5**ks, n, 0.05)
    ax.plot(ks, risks, "o-", label="penalised risk")
    ax.plot(ks, risks - errors, "^:", label="penalty")
    ax.plot(ks, errors, "s--", label="training error")
    ax.set(xlabel="number of intervals $k$", ylabel="error rate", ylim=(0, None))
    ax.legend()
