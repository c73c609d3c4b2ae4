import numpy as np


def draw(student, ax):
    """Your bound against the sample size, at δ = 0.05. Above the dotted line it says nothing. Ten
    times the dimension needs about ten times the data.
    """
    sizes = np.logspace(1, 7, 25).astype(int)
    for d, style in [(1, "-"), (10, "--"), (100, "-.")]:
        ax.loglog(
            sizes, [student.vc_bound(int(n), d, 0.05) for n in sizes], style, label=f"d = {d}"
        )
    ax.axhline(1, color="grey", linestyle=":")
    ax.set(xlabel="sample size n", ylabel="bound on |R − Rₙ|")
    ax.legend()
