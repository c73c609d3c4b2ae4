from grader.checks import Mistake

POOLED = "residuals.T @ residuals / len(X)"


def log_odds(scores):
    return scores - scores[:, :1]


MISTAKES = [
    Mistake(
        "intercept_comes_last",
        "fit_indicator_regression",
        title="The intercepts are in the last row",
        hint="Row 0 holds the intercepts, so the column of ones goes in front of `X`.",
        edits={"[np.ones(len(X)), X]": "[X, np.ones(len(X))]"},
    ),
    Mistake(
        "intercept_missing",
        "fit_indicator_regression",
        title="There is no intercept",
        hint="Put a column of ones in front of `X`. Without it the fitted values need not sum to one.",
        edits={"np.column_stack([np.ones(len(X)), X])": "X"},
    ),
    Mistake(
        "signs_for_indicators",
        "fit_indicator_regression",
        title="The targets are $\\pm1$",
        hint="An indicator is 1 for the sample's class and 0 for every other.",
        edits={"np.eye(y.max() + 1)[y]": "2 * np.eye(y.max() + 1)[y] - 1"},
    ),
    Mistake(
        "divides_by_class_size_minus_one",
        "fit_qda",
        title="A class's covariance divides by $n_k - 1$",
        hint="That is the default of `np.cov`. Maximum likelihood divides by $n_k$.",
        edits={"/ len(rows)": "/ (len(rows) - 1)"},
    ),
    Mistake(
        "divides_by_all_samples",
        "fit_qda",
        title="A class's covariance divides by $n$",
        hint="Only the class's own $n_k$ samples are in the sum, so divide by $n_k$.",
        edits={"/ len(rows)": "/ len(X)"},
    ),
    Mistake(
        "centred_on_overall_mean",
        "fit_qda",
        title="Each class is centred on the mean of all the data",
        hint="A class's covariance is its spread about its *own* mean.",
        edits={"group - means[k]": "group - X.mean(axis=0)"},
    ),
    Mistake(
        "unweighted_pooling",
        "fit_lda",
        title="The classes' covariances are averaged with equal weights",
        hint="A class with more samples says more about the shared covariance. Weight class $k$ by $n_k / n$.",
        edits={POOLED: "fit_qda(X, y)[2].mean(axis=0)"},
    ),
    Mistake(
        "total_covariance",
        "fit_lda",
        title="The total covariance stands in for the within-class one",
        hint="The spread about the overall mean includes the distances *between* classes. Subtract from each sample the mean of its own class.",
        edits={"X - means[y]": "X - X.mean(axis=0)"},
    ),
    Mistake(
        "divides_by_n_minus_k",
        "fit_lda",
        title="The pooled covariance divides by $n - K$",
        hint="That is the unbiased estimate. This exercise uses maximum likelihood, which divides by $n$.",
        edits={POOLED: "residuals.T @ residuals / (len(X) - len(priors))"},
    ),
    Mistake(
        "log_determinant_dropped",
        "discriminant_scores",
        title="The log-determinant is left out",
        hint="It cancels only when the covariance is shared. Otherwise a wide class must pay $\\frac12\\ln|\\Sigma_k|$ for spreading its density thinly.",
        edits={" - log_det / 2": ""},
        summary=log_odds,
    ),
    Mistake(
        "another_classes_covariance",
        "discriminant_scores",
        title="Every distance uses the first class's covariance",
        hint="The distance to $\\mu_k$ is measured with $\\Sigma_k$, the same matrix as in that class's determinant.",
        edits={
            "solve(covariance,": "solve(covariances if covariances.ndim == 2 else covariances[0],"
        },
        summary=log_odds,
    ),
    Mistake(
        "priors_omitted",
        "discriminant_scores",
        title="The priors are left out",
        hint="That compares likelihoods, as if all classes were equally common. Add $\\ln \\pi_k$.",
        edits={"np.log(prior) - log_det": "-log_det"},
        summary=log_odds,
    ),
    Mistake(
        "covariance_not_inverted",
        "discriminant_scores",
        title="The distance uses $\\Sigma_k$ in place of its inverse",
        hint="A direction of large variance should count for *less*. The distance has $\\Sigma_k^{-1}$ in it.",
        edits={"np.linalg.solve(covariance, offsets.T).T": "(offsets @ covariance)"},
        summary=log_odds,
    ),
    Mistake(
        "determinant_formed_first",
        "discriminant_scores",
        title="The determinant is computed first, and then its logarithm",
        hint="With many features a determinant rounds to 0 or overflows. Use `np.linalg.slogdet`.",
        edits={
            "_, log_det = np.linalg.slogdet(covariance)": "log_det = np.log(np.linalg.det(covariance))"
        },
        summary=log_odds,
    ),
]
