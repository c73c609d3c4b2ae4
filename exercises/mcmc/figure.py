import numpy as np


def draw(student, ax):
    """Your random walks on a standard normal target. Tiny steps are accepted but go nowhere, and
    huge ones are rejected. The step size in between forgets its past soonest.
    """
    rng = np.random.default_rng(0)
    for size in (0.3, 2.4, 20):

        def propose(x, generator, size=size):
            return x + size * generator.normal(), 0.0, 0.0

        run = student.metropolis_hastings(lambda x: -x @ x / 2, propose, np.zeros(1), 1000, rng)
        moved = np.mean(np.diff(run[:, 0]) != 0)
        ax.plot(student.autocorrelation(run[:, 0], 30), label=f"step {size}: {moved:.0%} accepted")
    ax.axhline(0, color="black", linewidth=0.8)
    ax.set(xlabel="lag", ylabel="autocorrelation")
    ax.legend()
