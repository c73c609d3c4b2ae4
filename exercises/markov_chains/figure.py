import numpy as np


def draw(student, ax):
    """Two walks on a ring of six states have the same stationary distribution. The one that
    sometimes rests converges to it. The one that always moves has period 2, and never does.
    """
    restless = (np.roll(np.eye(6), 1, axis=1) + np.roll(np.eye(6), -1, axis=1)) / 2
    resting = 0.8 * restless + 0.2 * np.eye(6)
    for name, Q in [("always moves", restless), ("sometimes rests", resting)]:
        chances = [student.propagate(np.eye(6)[0], Q, steps)[0] for steps in range(17)]
        ax.plot(chances, "o-", label=f"{name}: period {student.period(Q, 0)}")
    level = student.stationary_distribution(restless)[0]
    ax.axhline(level, color="black", linestyle="--", label="stationary_distribution")
    ax.set(xlabel="steps", ylabel="chance of being at the start")
    ax.legend()
