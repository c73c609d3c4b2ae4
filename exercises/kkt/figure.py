import numpy as np


def draw(student, ax):
    """Your solution of a problem with three walls, over the contours of the objective. The pull
    −∇f is cancelled by the pushes −λ∇g of the two walls that the point touches.
    """
    P, q = np.diag([1.0, 1.5]), np.array([-2.2, -3.0])
    G, h = np.array([[1.0, 0.2], [0.2, 1], [-1, -1]]), np.array([1.2, 1.2, 0.5])
    x, lam, _ = student.solve_qp_by_active_sets(P, q, G, h, np.zeros((0, 2)), np.zeros(0))
    grid = np.stack(np.meshgrid(*[np.linspace(-1.2, 3, 300)] * 2), axis=-1)
    u, v = grid[..., 0], grid[..., 1]
    ax.contour(
        u, v, (grid @ P * grid).sum(axis=-1) / 2 + grid @ q, 12, colors="0.8", linestyles="-"
    )
    ax.contourf(u, v, (grid @ G.T - h).max(axis=-1), [-99, 0], colors="tab:blue", alpha=0.15)
    arrows = [("−∇f", -(P @ x + q), "tab:red")]
    arrows += [
        (f"−λ∇g (wall {i + 1})", -lam[i] * G[i], "tab:blue") for i in np.flatnonzero(lam > 1e-6)
    ]
    for label, arrow, colour in arrows:
        ax.annotate("", x + arrow, x, arrowprops={"arrowstyle": "->", "color": colour, "lw": 2})
        ax.text(
            *(x + arrow), label, color=colour, ha="center", va="top" if arrow[1] < 0 else "bottom"
        )
    ax.plot(*x, "ko")
    ax.set(xlabel="x₁", ylabel="x₂", aspect="equal")
