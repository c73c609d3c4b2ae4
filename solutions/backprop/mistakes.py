from grader.checks import Mistake


def output_only(result):
    """The cache's layout is free, so it says nothing about a mistake."""
    return result[0]


MISTAKES = [
    Mistake(
        "input_gradient_transposed",
        "affine_backward",
        title="The backward pass uses $W$ the same way round as the forward pass",
        hint="Forward, $W^\\top$ takes $p$ columns to $m$. The gradient must go from $m$ columns back to $p$.",
        edits={"G @ W": "G @ W.T"},
    ),
    Mistake(
        "transpose_missing",
        "affine_backward",
        title="The weights' gradient lacks its transpose",
        hint="`dW` sums over the samples, so the two axes of length $n$ must meet in the middle of the product.",
        edits={"G.T @ X": "G @ X"},
    ),
    Mistake(
        "weight_gradient_transposed",
        "affine_backward",
        title="The weights' gradient is transposed",
        hint="Here `W` has one row for each *output*, and `dW` must have the same shape.",
        edits={"G.T @ X": "X.T @ G"},
    ),
    Mistake(
        "bias_gradient_unsummed",
        "affine_backward",
        title="The bias's gradient is not summed over the batch",
        hint="$db = g$ is for one sample. All the rows share one bias, so their gradients add up.",
        edits={"G.sum(axis=0)": "G"},
    ),
    Mistake(
        "averaged_over_batch",
        "affine_backward",
        title="The gradients are averaged over the batch",
        hint="If the loss is a mean, `G` holds the factor $1/n$ already. This step only adds up.",
        edits={"G.T @ X, G.sum(axis=0)": "G.T @ X / len(X), G.mean(axis=0)"},
    ),
    Mistake(
        "activation_applied_twice",
        "activation_backward",
        title="The activation is applied to its own output",
        hint="`A` is $\\sigma(Z)$ or $\\tanh Z$ already. Put it straight into the slope's formula.",
        edits={
            "(1 - A**2)": "(1 - np.tanh(A) ** 2)",
            "G * A * (1 - A)": "G * activate(A, kind) * (1 - activate(A, kind))",
        },
    ),
    Mistake(
        "softmax_as_elementwise",
        "activation_backward",
        title="Softmax is treated as if it acted on each entry alone",
        hint="$a(1 - a)$ is only the Jacobian's diagonal. Each input also lowers the other outputs of its row.",
        edits={"A * (G - (G * A).sum(axis=1, keepdims=True))": "G * A * (1 - A)"},
    ),
    Mistake(
        "relu_never_blocks",
        "activation_backward",
        title="The gradient passes through relu units that are off",
        hint="The output of relu is never negative, so `A >= 0` holds everywhere. A unit is on only if its output is positive.",
        edits={"(A > 0)": "(A >= 0)"},
    ),
    Mistake(
        "last_activation_skipped",
        "mlp_forward",
        title="The last layer's activation is skipped",
        hint='Every layer applies its own `kind`. A network that wants none at the end says `"identity"`.',
        edits={"+ b, kind)": '+ b, kind if len(cache) < len(layers) else "identity")'},
        summary=output_only,
    ),
    Mistake(
        "forward_transpose_missing",
        "mlp_forward",
        title="The forward pass lacks its transpose",
        hint="`W` has one row for each output, and `X` one row for each sample, so a layer computes $XW^\\top + b$.",
        edits={"@ W.T": "@ W"},
        summary=output_only,
    ),
    Mistake(
        "gradients_in_reverse",
        "mlp_backward",
        title="The layers' gradients are listed from last to first",
        hint="You compute them in reverse, but `grads[i]` must belong to `layers[i]`.",
        edits={"grads[::-1]": "grads"},
    ),
    Mistake(
        "slope_at_preactivation",
        "mlp_backward",
        title="The activation's input is passed where its output is needed",
        hint="`activation_backward` reads the slope from the output $A$, not from $Z = XW^\\top + b$.",
        edits={"cache[i + 1]": "cache[i] @ W.T + layers[i][1]"},
    ),
    Mistake(
        "one_sided_difference",
        "numerical_gradient",
        title="The differences are one-sided",
        hint="Step both up and down from `x`. The errors from the curvature then cancel.",
        edits={"f(x - nudge)) / (2 * step)": "f(x)) / step"},
    ),
    Mistake(
        "divided_by_one_step",
        "numerical_gradient",
        title="The difference is divided by one step",
        hint="The two points are two steps apart.",
        edits={"(2 * step)": "step"},
    ),
    Mistake(
        "integer_nudges",
        "numerical_gradient",
        title="The nudges are stored as integers",
        hint="`x.copy()` and `np.zeros_like(x)` hold integers if `x` does. Convert to floats first.",
        edits={
            "slopes = np.zeros(x.shape)": "slopes = np.zeros_like(x)",
            "nudge = np.zeros(x.shape)": "nudge = np.zeros_like(x)",
        },
    ),
]
