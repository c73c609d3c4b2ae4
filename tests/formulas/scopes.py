"""Scopes from the course, and a reader for tables of cases."""

from grader.formulas import declare

SCALARS = declare(
    dict.fromkeys(["x", "y", "z", "mu", "mu_1", "mu_2", "x_bar", "beta_hat"], "real")
    | dict.fromkeys(["a", "b", "sigma", "lambda", "epsilon", "T"], "positive")
    | dict.fromkeys(["n", "k", "d"], "positive integer")
    | {"p": "probability", "delta": "probability"}
)
ARRAYS = declare(
    {"X": "matrix n p", "A": "matrix n n", "B": "matrix n n", "S": "spd p", "K": "symmetric n"}
    | dict.fromkeys(["y", "z", "r", "alpha"], "vector n")
    | dict.fromkeys(["w", "v", "beta"], "vector p")
    | {"lambda": "positive", "b": "real", "i": "index n", "j": "index n", "s": "sign vector n"}
)
SOFTMAX = declare(
    {"z": "vector n", "t": "probability vector n", "i": "index n", "j": "index n", "c": "real"},
    {"p_i": "exp(z_i)/sum(exp(z_k), (k, 1, n))", "L": "-sum_k t_k ln(p_k)"},
)


def table(text):
    """(reference, answer) pairs: each indented line answers the last line that is not."""
    pairs, reference = [], None
    for line in filter(str.strip, text.split("\n")):
        if line.startswith(" "):
            pairs.append((reference, line.strip()))
        else:
            reference = line
    return pairs
