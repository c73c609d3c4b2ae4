from grader.checks import Mistake


def log_odds(scores):
    return scores - scores.max(axis=1, keepdims=True)


MISTAKES = [
    Mistake(
        "only_numerator_smoothed",
        "fit_categorical_nb",
        title="Only the numerator is smoothed",
        hint="The rows now sum to more than one. Adding $\\alpha$ to each of $V_j$ counts adds $\\alpha V_j$ to their total.",
        edits={" + alpha * categories": ""},
    ),
    Mistake(
        "alpha_added_once",
        "fit_categorical_nb",
        title="The denominator gains $\\alpha$ only once",
        hint="Every one of the $V_j$ categories gains $\\alpha$, so the total gains $\\alpha V_j$.",
        edits={"alpha * categories": "alpha"},
    ),
    Mistake(
        "only_seen_categories_counted",
        "fit_categorical_nb",
        title="$V_j$ counts only the categories that occur",
        hint="A category that never occurs still has a column and gains $\\alpha$. Take $V_j$ from the largest entry.",
        edits={"alpha * categories": "alpha * len(np.unique(column))"},
    ),
    Mistake(
        "repeats_counted_once",
        "fit_categorical_nb",
        title="No count rises above 1",
        hint="`counts[y, column] += 1` adds 1 only once to a cell that is listed many times. Use a loop, `np.bincount` or `np.add.at`.",
        edits={"np.add.at(counts, (y, column), 1)": "counts[y, column] += 1"},
    ),
    Mistake(
        "priors_smoothed",
        "fit_categorical_nb",
        title="The priors are smoothed too",
        hint="In this exercise a prior is the class's plain share, $n_k / n$.",
        edits={"sizes / len(y)": "(sizes + alpha) / (len(y) + alpha * len(sizes))"},
    ),
    Mistake(
        "deviation_for_variance",
        "fit_gaussian_nb",
        title="Standard deviations are returned for variances",
        hint="The model holds $\\sigma^2$. Take no square root.",
        edits={"group.var(": "group.std("},
    ),
    Mistake(
        "divides_by_class_size_minus_one",
        "fit_gaussian_nb",
        title="The variances divide by $n_k - 1$",
        hint="Maximum likelihood divides by $n_k$.",
        edits={
            "group.var(axis=0)": "((group - group.mean(axis=0)) ** 2).sum(axis=0) / (len(group) - 1)"
        },
    ),
    Mistake(
        "variance_of_all_classes",
        "fit_gaussian_nb",
        title="Every class gets the variance of the whole column",
        hint="Like its mean, a class's variance comes from its own rows alone.",
        edits={"group.var(": "X.var("},
    ),
    Mistake(
        "product_underflows",
        "log_joint",
        title="The factors are multiplied before the logarithm is taken",
        hint="A product of hundreds of probabilities rounds to 0. Take each factor's logarithm, and add.",
        edits={"np.log(factors).sum(axis=0).T": "np.log(factors.prod(axis=0)).T"},
        summary=log_odds,
    ),
    Mistake(
        "variance_read_as_deviation",
        "log_joint",
        title="The variances are used as standard deviations",
        hint="The model already holds $\\sigma^2$. Do not square it, or pass it where $\\sigma$ is expected.",
        edits={"np.pi * variances": "np.pi * variances**2", "/ variances": "/ variances**2"},
        summary=log_odds,
    ),
    Mistake(
        "normaliser_dropped",
        "log_joint",
        title="The Gaussian's normalising factor is left out",
        hint="$-\\frac12\\ln(2\\pi\\sigma^2)$ is not a constant: the variance differs between classes.",
        edits={"np.log(2 * np.pi * variances) + ": ""},
        summary=log_odds,
    ),
    Mistake(
        "priors_omitted",
        "log_joint",
        title="The priors are left out",
        hint="That is the log-likelihood. The log joint adds $\\ln \\pi_k$ to it.",
        edits={"np.log(priors) + ": ""},
        summary=log_odds,
    ),
    Mistake(
        "prior_not_logged",
        "log_joint",
        title="The prior is added without its logarithm",
        hint="The model holds probabilities, and the score is a sum of logarithms. Add $\\ln \\pi_k$.",
        edits={"np.log(priors)": "priors"},
        summary=log_odds,
    ),
    Mistake(
        "unshifted_exponentials",
        "predict_proba",
        title="The scores are exponentiated as they are",
        hint="$e^{-1000}$ rounds to 0, which leaves $0/0$. Subtract each row's largest score first.",
        edits={" - scores.max(axis=1, keepdims=True)": ""},
    ),
    Mistake(
        "one_shift_for_all_rows",
        "predict_proba",
        title="All rows are shifted by the same maximum",
        hint="A row far below the overall maximum still rounds to zeros. Shift each row by its own.",
        edits={"scores.max(axis=1, keepdims=True)": "scores.max()"},
    ),
    Mistake(
        "logarithms_normalised",
        "predict_proba",
        title="The scores themselves are scaled to sum to one",
        hint="Scores are logarithms. Turn them back into probabilities before you normalise.",
        edits={"np.exp(scores - scores.max(axis=1, keepdims=True))": "scores"},
    ),
]
