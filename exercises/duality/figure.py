import numpy as np


def draw(student, ax):
    """Your dual function for the lesson's example. Each fixed $x$ makes your Lagrangian a line in
    $\\lambda$, and $g$ runs along the lowest of them. Your dual ascent climbs it, up to $p^*$.
    """
    none = np.zeros(0)
    qp = np.array([[2.0]]), np.zeros(1), -np.ones((1, 1)), -np.ones(1), np.zeros((0, 1)), none
    prices = np.linspace(0, 4, 41)[:, None]
    for x in np.linspace(0, 2, 9)[:, None]:
        ends = [student.qp_lagrangian(*qp, x, lam, none) for lam in prices[[0, -1]]]
        (line,) = ax.plot([0, 4], ends, color="lightgrey", linewidth=1)
    line.set_label("L for a fixed x")

    def g(multipliers):
        return [student.qp_dual_function(*qp, lam, none)[0] for lam in multipliers]

    climb = [student.projected_dual_ascent(*qp, np.zeros(1), none, 0.6, t)[0] for t in range(9)]
    ax.axhline(1, color="black", linestyle="--", linewidth=1, label="p*")
    ax.plot(prices, g(prices), label="g")
    ax.plot(climb, g(climb), "o", label="dual ascent")
    ax.set(xlabel="λ", ylabel="value", ylim=(-0.2, 1.6))
    ax.legend(loc="lower center")
