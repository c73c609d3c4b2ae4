from grader.checks import Mistake

NORMALISE = "shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))"

MISTAKES = [
    Mistake(
        "denominator_repeats_index",
        "log_softmax",
        title="The denominator repeats the numerator's logit",
        hint="The sum runs over *every* class $j$. Adding up $e^{z_i}$ each time gives $1/K$.",
        edits={NORMALISE: "shifted - np.log(logits.shape[1] * np.exp(shifted))"},
    ),
    Mistake(
        "unshifted_exponentials",
        "log_softmax",
        title="The logits are exponentiated as they are",
        hint="$e^{710}$ overflows. Subtract each row's largest logit first: the softmax is the same.",
        edits={"logits - logits.max(axis=1, keepdims=True)": "logits"},
    ),
    Mistake(
        "formula_as_it_stands",
        "log_softmax",
        title="The softmax is computed as it is written, and then its logarithm",
        hint="Large logits give inf / inf. Subtract each row's largest logit, and stay in logarithms.",
        edits={NORMALISE: "np.log(np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True))"},
    ),
    Mistake(
        "one_shift_for_all_rows",
        "log_softmax",
        title="All rows are shifted by the same maximum",
        hint="A row far below the overall maximum underflows to zeros. Shift each row by its own.",
        edits={"logits.max(axis=1, keepdims=True)": "logits.max()"},
    ),
    Mistake(
        "log_of_probabilities",
        "log_softmax",
        title="The probabilities are computed first, and then their logarithms",
        hint="A tiny probability rounds to 0, whose logarithm is $-\\infty$. Subtract logarithms.",
        edits={NORMALISE: "np.log(np.exp(shifted) / np.exp(shifted).sum(axis=1, keepdims=True))"},
    ),
    Mistake(
        "outer_product_missing",
        "softmax_jacobian",
        title="The Jacobian lacks its outer product",
        hint="Every $p_i$ depends on every logit through the denominator. That gives $-pp^\\top$.",
        edits={" - np.outer(p, p)": ""},
    ),
    Mistake(
        "inner_for_outer_product",
        "softmax_jacobian",
        title="The inner product $p^\\top p$ stands in for $pp^\\top$",
        hint="For a one-dimensional array `.T` does nothing, so `p @ p.T` is one number. Use `np.outer`.",
        edits={"np.outer(p, p)": "p @ p.T"},
    ),
    Mistake(
        "softmax_as_elementwise",
        "softmax_jacobian",
        title="Only the Jacobian's diagonal is filled in",
        hint="$p_i(1 - p_i)$ is right on the diagonal, but raising $z_j$ also lowers each other $p_i$.",
        edits={"np.diag(p) - np.outer(p, p)": "np.diag(p * (1 - p))"},
    ),
    Mistake(
        "target_and_prediction_swapped",
        "cross_entropy_and_grad",
        title="Target and prediction are swapped in the loss",
        hint="The target weights the terms, and the prediction goes inside the logarithm.",
        edits={"(rows * log_p)": "(np.exp(log_p) * np.log(rows))"},
    ),
    Mistake(
        "target_minus_prediction",
        "cross_entropy_and_grad",
        title="The gradient is target minus prediction",
        hint="That is the direction in which the loss *falls*. The gradient is $p - t$.",
        edits={"np.exp(log_p) - rows": "rows - np.exp(log_p)"},
    ),
    Mistake(
        "gradient_lacks_one_over_n",
        "cross_entropy_and_grad",
        title="The gradient is not divided by $n$",
        hint="The loss is a mean over the rows, so its gradient has the factor $1/n$ too.",
        edits={"(np.exp(log_p) - rows) / n": "np.exp(log_p) - rows"},
    ),
    Mistake(
        "sum_for_mean",
        "cross_entropy_and_grad",
        title="The rows' losses are summed, not averaged",
        hint="This exercise takes the mean over the rows, in the loss and in the gradient.",
        edits={".sum() / n": ".sum()", "(np.exp(log_p) - rows) / n": "np.exp(log_p) - rows"},
    ),
    Mistake(
        "penalty_not_halved",
        "linear_softmax_loss",
        title="The penalty lacks its factor of one half",
        hint="The loss adds $\\frac{\\text{reg}}{2}\\|W\\|^2$, whose gradient is $\\text{reg}\\cdot W$.",
        edits={"reg / 2 *": "reg *"},
    ),
    Mistake(
        "penalty_missing_from_gradient",
        "linear_softmax_loss",
        title="The gradient leaves out the penalty",
        hint="Whatever is added to the loss must be differentiated too: add $\\text{reg}\\cdot W$.",
        edits={" + reg * W": ""},
    ),
]
