from grader.checks import Mistake

# Two estimates from different draws differ by chance, so they match only roughly.
NOISE = 0.05

MISTAKES = [
    Mistake(
        "count_for_share",
        "erm_finite",
        title="The errors are counted, not averaged",
        hint="A training error is a share of the sample, between 0 and 1.",
        edits={".mean(axis=1)": ".sum(axis=1)"},
    ),
    Mistake(
        "agreements_minimised",
        "erm_finite",
        title="Right predictions are counted as errors",
        hint="The loss is 1 where the prediction *differs* from the label.",
        edits={"predictions != y": "predictions == y"},
    ),
    Mistake(
        "estimation_from_bayes",
        "risk_decomposition",
        title="The estimation error is measured from the Bayes risk",
        hint="That is the whole excess risk. Estimation error compares with the best row.",
        edits={"risks[chosen] - best": "risks[chosen] - bayes"},
    ),
    Mistake(
        "approximation_includes_noise",
        "risk_decomposition",
        title="The approximation error is the best row's whole risk",
        hint="Even the Bayes classifier errs on noisy labels. The class is to blame only for the rest.",
        edits={"best - bayes": "best"},
    ),
    Mistake(
        "eta_as_error_chance",
        "risk_decomposition",
        title="The chances of being right and wrong are swapped",
        hint="`eta` is the chance of the label $+1$, so predicting $+1$ errs with chance `1 - eta`.",
        edits={"_true_risks(predictions, px, eta)": "_true_risks(-predictions, px, eta)"},
    ),
    Mistake(
        "no_union_bound",
        "finite_class_bound",
        title="The bound is the one for a single fixed function",
        hint="ERM chooses after seeing the sample, so all $m$ functions must be close at once.",
        edits={"2 * m / delta": "2 / delta"},
    ),
    Mistake(
        "one_sided_bound",
        "finite_class_bound",
        title="The bound covers only one direction",
        hint="That is a valid one-sided bound. An absolute gap has two tails, which gives $2m$.",
        edits={"2 * m / delta": "m / delta"},
    ),
    Mistake(
        "rounded_down",
        "finite_sample_size",
        title="The sample size is rounded down",
        hint="With fewer points than the formula asks for, the bound is still above `eps`.",
        edits={"math.ceil": "math.floor"},
    ),
    Mistake(
        "eps_not_squared",
        "finite_sample_size",
        title="$\\varepsilon$ is not squared",
        hint="The bound is a square root, so halving it takes four times the data.",
        edits={"eps**2": "eps"},
    ),
    Mistake(
        "one_sided_gap",
        "uniform_deviation_probability",
        title="Only training errors that are too low count",
        hint="Take the absolute value: a function can also look worse than it is.",
        edits={"np.abs(risks[:, None] - errors)": "risks[:, None] - errors"},
        tolerance=NOISE,
    ),
    Mistake(
        "functions_averaged",
        "uniform_deviation_probability",
        title="The result is the chance for a typical fixed function",
        hint="A trial counts as soon as *one* function strays. Take the largest gap in each trial.",
        edits={"gaps.max(axis=0)": "gaps"},
        tolerance=NOISE,
    ),
    Mistake(
        "values_drawn_uniformly",
        "uniform_deviation_probability",
        title="The values of $x$ are drawn uniformly",
        hint="The sample must come from the distribution that defines the risks. Use `px`.",
        edits={", p=px": ""},
        tolerance=NOISE,
    ),
]
