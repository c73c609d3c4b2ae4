import numpy as np


def draw(student, ax):
    """Your `gradient_descent` in a valley with $L = 4$. A step of $1/L$ settles on the floor at
    once, a step just under $2/L$ zigzags down, and a step just over $2/L$ climbs out.
    """
    curvatures = np.array([1.0, 4])
    x1, x2 = np.meshgrid(np.linspace(-1, 4.5, 80), np.linspace(-2, 2, 80))
    ax.contour(x1, x2, (x1**2 + 4 * x2**2) / 2, [0.25, 1, 2.5, 5, 10], colors="lightgrey")
    for step, style in [(0.25, "o-"), (0.45, "s--"), (0.52, "^:")]:
        path = student.gradient_descent(lambda x: curvatures * x, np.array([4.0, 1]), step, 8, 0.0)
        ax.plot(*path.T, style, markersize=4, label=f"step {step}")
    ax.set(xlabel="x₁", ylabel="x₂", aspect="equal")
    ax.legend(loc="lower right")
