import numpy as np

from grader.checks import Mistake

BIAS = "(preds.mean(axis=0) - truth) ** 2"
SQUARED_WEIGHTS = "(S**2).sum(axis=1)"
NO_NOISE = {"variance + noise_var": "variance"}

UNSQUARED_TITLE = "The bias is not squared"
UNSQUARED_HINT = "Errors here are squared, so the bias enters as its square, whatever its sign."
NOISE_TITLE = "The EPE leaves out the noise"
NOISE_HINT = "Squared bias plus variance is the error against the true function. A test label adds noise of its own."

MISTAKES = [
    Mistake(
        "one_training_set",
        "simulate_predictions",
        title="Every trial uses the same training set",
        hint="The variance comes from training sets that differ. Call `sampler` inside the loop, and let the generator move on.",
        edits={
            "for _ in range(trials):\n        X, y = sampler(rng)": "X, y = sampler(rng)\n    for _ in range(trials):"
        },
        summary=lambda preds: (preds.shape, len(np.unique(preds, axis=0))),
    ),
    Mistake(
        "trials_in_columns",
        "simulate_predictions",
        title="The trials are in the columns",
        hint="The table has one row for each trial, and one column for each test point.",
        edits={"np.array(rows)": "np.array(rows).T"},
    ),
    Mistake(
        "bias_unsquared",
        "decompose",
        UNSQUARED_TITLE,
        UNSQUARED_HINT,
        {BIAS: "preds.mean(axis=0) - truth"},
    ),
    Mistake(
        "squared_before_averaging",
        "decompose",
        title="The errors are squared before they are averaged",
        hint="That is the whole mean squared error. The bias is the error of the *mean* prediction.",
        edits={BIAS: "((preds - truth) ** 2).mean(axis=0)"},
    ),
    Mistake(
        "bias_against_noisy_labels",
        "decompose",
        title="The noise is counted as bias",
        hint="Your squared bias is the mean squared gap to a noisy label. Measure it against `truth` alone.",
        edits={BIAS: BIAS + " + noise_var", **NO_NOISE},
    ),
    Mistake(
        "variance_across_test_points",
        "decompose",
        title="The variance is taken across the test points",
        hint="Hold the test point still, and let the training set vary: go down a column, with `axis=0`.",
        edits={"preds.var(axis=0)": "preds.var(axis=1)"},
    ),
    Mistake(
        "variance_of_whole_table",
        "decompose",
        title="One variance is taken over the whole table",
        hint="That mixes in how the function varies between test points. Each column has its own variance.",
        edits={"preds.var(axis=0)": "np.full(len(truth), preds.var())"},
    ),
    Mistake(
        "divides_by_trials_minus_one",
        "decompose",
        title="The variance divides by one less than the number of trials",
        hint="Divide by `trials`. Only then do the parts add up to the mean squared error exactly.",
        edits={"preds.var(axis=0)": "preds.var(axis=0) * len(preds) / (len(preds) - 1)"},
    ),
    Mistake("noise_omitted", "decompose", NOISE_TITLE, NOISE_HINT, NO_NOISE),
    Mistake(
        "smoother_bias_unsquared",
        "linear_smoother_error",
        UNSQUARED_TITLE,
        UNSQUARED_HINT,
        {"(S @ f_train - truth) ** 2": "S @ f_train - truth"},
    ),
    Mistake(
        "weights_summed_before_squaring",
        "linear_smoother_error",
        title="The weights are summed, and then squared",
        hint="That would hold if all labels shared one noise. For independent noise, add the squares $s_i^2$.",
        edits={SQUARED_WEIGHTS: "S.sum(axis=1) ** 2"},
    ),
    Mistake(
        "norm_unsquared",
        "linear_smoother_error",
        title="The norm of the weights is not squared",
        hint="The variance is $\\sigma^2\\|s\\|^2$, with no square root left in it.",
        edits={SQUARED_WEIGHTS: "np.linalg.norm(S, axis=1)"},
    ),
    Mistake(
        "noise_variance_squared",
        "linear_smoother_error",
        title="The noise variance is squared",
        hint="`noise_var` is $\\sigma^2$ already.",
        edits={"noise_var * ": "noise_var**2 * "},
    ),
    Mistake("smoother_noise_omitted", "linear_smoother_error", NOISE_TITLE, NOISE_HINT, NO_NOISE),
]
