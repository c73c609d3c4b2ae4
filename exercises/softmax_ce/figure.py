import numpy as np

from grader.checks import numerical_gradient


def draw(student, ax):
    """The gap between your gradient and finite differences of your loss. For a right gradient it
    falls with the square of the step, until rounding takes over. For a wrong one it stays flat.
    """
    logits, targets = np.random.default_rng(0).normal(size=(4, 3)), np.array([0, 2, 1, 2])

    def loss(z):
        return student.cross_entropy_and_grad(z, targets)[0]

    _, grad = student.cross_entropy_and_grad(logits, targets)
    steps = np.logspace(-10, 0, 21)
    gaps = [np.abs(numerical_gradient(loss, logits, step) - grad).max() for step in steps]
    ax.loglog(steps, gaps, "o-", label="your gradient")
    ax.loglog(steps[10:], steps[10:] ** 2 / 50, "--", label="proportional to step²")
    ax.set(xlabel="finite-difference step", ylabel="largest error in an entry")
    ax.legend()
