import numpy as np

DEPTH, WIDTH = 12, 30


def draw(student, ax):
    """The size of your gradient for each layer's bias, in three networks with the same random
    weights. Read from right to left, as the gradient travels. Each sigmoid multiplies it by at most
    1/4, so the first layers of that network hardly learn.
    """
    rng = np.random.default_rng(0)
    weights = rng.normal(size=(DEPTH, WIDTH, WIDTH)) * np.sqrt(2 / WIDTH)
    X, G = rng.normal(size=(2, 20, WIDTH))
    for kind in ("relu", "tanh", "sigmoid"):
        _, grads = student.mlp_backward(G, X, [(W, np.zeros(WIDTH), kind) for W in weights])
        sizes = [np.linalg.norm(db) for _, db in grads]
        ax.semilogy(range(1, len(sizes) + 1), sizes, "o-", label=kind)
    ax.set(xlabel="layer, counted from the input", ylabel="norm of the bias's gradient")
    ax.legend()
