from grader.checks import Mistake

BEST = "return _mean_best_correlation(values, signs)"
ABSOLUTE = {BEST: "return np.abs(signs @ values.T).max(axis=1).mean() / values.shape[1]"}
EXCHANGED = {BEST: "return (signs @ values.T).mean(axis=0).max() / values.shape[1]"}
UNSCALED = {BEST: "return (signs @ values.T).max(axis=1).mean()"}
ZERO_ONE = {"[-1, 1]": "[0, 1]"}

# Two estimates from different draws differ by chance, so they match only roughly.
NOISE = 0.04

ABSOLUTE_TITLE = "The correlation is inside an absolute value"
ABSOLUTE_HINT = "Some books define it so. Here there is none, and a single function scores 0."
EXCHANGED_TITLE = "The maximum is taken after the average"
EXCHANGED_HINT = "Each sign vector gets its own best function: maximise first, and average last."
UNSCALED_TITLE = "The sum is not divided by $n$"
UNSCALED_HINT = "A correlation is a mean over the $n$ points."
ZERO_ONE_TITLE = "The signs are 0 and 1"
ZERO_ONE_HINT = "Rademacher signs are $-1$ and $+1$, so that their mean is zero."

MISTAKES = [
    Mistake("absolute_value", "exact_rademacher", ABSOLUTE_TITLE, ABSOLUTE_HINT, ABSOLUTE),
    Mistake("maximum_outside", "exact_rademacher", EXCHANGED_TITLE, EXCHANGED_HINT, EXCHANGED),
    Mistake("one_over_n_omitted", "exact_rademacher", UNSCALED_TITLE, UNSCALED_HINT, UNSCALED),
    Mistake("zero_one_signs", "exact_rademacher", ZERO_ONE_TITLE, ZERO_ONE_HINT, ZERO_ONE),
    Mistake(
        "estimate_absolute_value",
        "estimate_rademacher",
        ABSOLUTE_TITLE,
        ABSOLUTE_HINT,
        ABSOLUTE,
        tolerance=NOISE,
    ),
    Mistake(
        "estimate_maximum_outside",
        "estimate_rademacher",
        EXCHANGED_TITLE,
        EXCHANGED_HINT,
        EXCHANGED,
        tolerance=NOISE,
    ),
    Mistake(
        "estimate_one_over_n_omitted",
        "estimate_rademacher",
        UNSCALED_TITLE,
        UNSCALED_HINT,
        UNSCALED,
        tolerance=NOISE,
    ),
    Mistake(
        "estimate_zero_one_signs",
        "estimate_rademacher",
        ZERO_ONE_TITLE,
        ZERO_ONE_HINT,
        ZERO_ONE,
        tolerance=NOISE,
    ),
    Mistake(
        "norm_squared",
        "linear_class_rademacher",
        title="The norm is squared",
        hint="Cauchy–Schwarz gives $B\\|v\\|$ as the largest $w^\\top v$. Take the square root.",
        edits={"np.linalg.norm(signed_sums, axis=1)": "(signed_sums**2).sum(axis=1)"},
        tolerance=NOISE,
    ),
    Mistake(
        "norm_bound_ignored",
        "linear_class_rademacher",
        title="The factor $B$ is missing",
        hint="The best $w$ has length $B$, so the complexity is proportional to $B$.",
        edits={"B / n": "1 / n"},
        tolerance=NOISE,
    ),
    Mistake(
        "expected_versions_constants",
        "rademacher_bound",
        title="The empirical complexity is paired with the other bound's constants",
        hint="One sample's $\\hat R$ is itself random. That costs the factor 3 and $\\ln(2/\\delta)$.",
        edits={"3 * np.sqrt(np.log(2 / delta)": "np.sqrt(np.log(1 / delta)"},
    ),
    Mistake(
        "complexity_doubled",
        "rademacher_bound",
        title="The complexity is doubled",
        hint="That bound is valid, but looser than the one asked for. For the 0-1 loss, the loss"
        " class has half the complexity of $F$, which cancels the 2.",
        edits={"+ complexity": "+ 2 * complexity"},
    ),
]
