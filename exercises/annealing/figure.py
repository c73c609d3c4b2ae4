import numpy as np


def cost(x):
    return float(x[0] ** 2 / 10 + 2 * (1 - np.cos(np.pi * x[0])))


def neighbour(x, rng):
    return x + rng.uniform(-0.8, 0.8)


def draw(student, ax):
    """Your traces on a bowl full of dips, whose least cost is 0. The cold run sticks in the first
    dip, and the hot one never settles. The cooled run climbs out early, and comes to rest low.
    """
    rng = np.random.default_rng(0)
    for name, T0, gamma in [("always hot", 4, 1), ("always cold", 0.01, 1), ("cooled", 4, 0.995)]:
        _, best, trace = student.anneal(cost, neighbour, np.array([8.5]), T0, gamma, 800, rng)
        alpha = 0.35 if name == "always hot" else 1
        ax.plot(trace, linewidth=1, alpha=alpha, label=f"{name}: best {best:.2f}")
    ax.set(xlabel="step", ylabel="current cost")
    ax.legend()
