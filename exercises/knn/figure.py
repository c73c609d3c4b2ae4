import numpy as np


def draw(student, ax):
    """Your simulated distances from the centre of the unit ball to the nearest point (dots), and
    the lesson's formula (lines). In many dimensions, a hundred times the data hardly helps.
    """
    rng, dimensions = np.random.default_rng(0), [1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 50]
    grid = np.linspace(1, 50, 200)
    for n in (10, 100, 1000):
        medians = [student.median_nearest_distance(n, p, 15, rng) for p in dimensions]
        (dots,) = ax.plot(dimensions, medians, "o", label=f"{n} points")
        ax.plot(grid, (1 - 2 ** (-1 / n)) ** (1 / grid), color=dots.get_color())
    ax.set(xlabel="dimension p", ylabel="median distance to the nearest point")
    ax.legend()
