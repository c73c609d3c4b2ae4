import numpy as np

STEPS, INPUTS, UNITS = 40, 3, 8


def draw(student, ax):
    """How much of a gradient survives as your backward pass carries it back in time. The three GRUs
    differ only in the update gate's bias. The more of its state a GRU keeps, the further back it
    can learn.
    """
    rng = np.random.default_rng(0)
    shapes = {"W": (UNITS, INPUTS), "U": (UNITS, UNITS), "b": (UNITS,)}
    shared = {f"{k}_{part}": 0.3 * rng.normal(size=s) for k, s in shapes.items() for part in "zrc"}
    X, h0 = rng.normal(size=(STEPS, INPUTS)), np.zeros(UNITS)
    for bias in (4, 1, -4):
        params = shared | {"b_z": np.full(UNITS, float(bias))}
        before = [h0, *student.gru_sequence(X, h0, params)[:-1]]
        g, sizes = np.ones(UNITS) / np.sqrt(UNITS), [1.0]
        for x, h in zip(X[::-1], before[::-1], strict=True):
            _, g, _ = student.gru_step_backward(g, x, h, params)
            sizes.append(np.linalg.norm(g))
        ax.semilogy(sizes, label=f"update gate's bias {bias}")
    ax.set(xlabel="steps back in time", ylabel="norm of the state's gradient")
    ax.legend()
