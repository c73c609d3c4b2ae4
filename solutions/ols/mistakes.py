from grader.checks import Mistake

SOLVE = "np.linalg.lstsq(design, y, rcond=None)[0]"

MISTAKES = [
    Mistake(
        "intercept_forgotten",
        "fit_ols",
        title="The fit has no intercept",
        hint="Your fit passes through the origin. Give the design a column of ones.",
        edits={"np.ones(len(X))": "np.zeros(len(X))"},
    ),
    Mistake(
        "mean_as_intercept",
        "fit_ols",
        title="The intercept is the mean of $y$",
        hint="That holds only for centred features. The fit passes through $(\\bar x, \\bar y)$, not $(0, \\bar y)$.",
        edits={"return solution[0],": "return y.mean(),"},
    ),
    Mistake(
        "gram_always_invertible",
        "fit_ols",
        title="$X^\\top X$ is taken to be invertible",
        hint="With dependent columns it is singular, though a best fit exists. Use the pseudoinverse.",
        edits={SOLVE: "np.linalg.inv(design.T @ design) @ design.T @ y"},
    ),
    Mistake(
        "beta_on_the_left",
        "rss_and_gradient",
        title="The fitted values are $\\beta^\\top X$",
        hint="Samples are rows, so each *row* of $X$ meets $\\beta$. That product is $X\\beta$.",
        edits={"y - X @ beta": "y - beta @ X"},
    ),
    Mistake(
        "inner_sign_lost",
        "rss_and_gradient",
        title="The gradient has the wrong sign",
        hint="The residual is $y - X\\beta$, so the chain rule brings out $-X^\\top$.",
        edits={"-2 * X.T": "2 * X.T"},
    ),
    Mistake(
        "factor_two_lost",
        "rss_and_gradient",
        title="The gradient lacks its factor of 2",
        hint="This loss has no $\\frac12$ in front to cancel the 2 from the square.",
        edits={"-2 * X.T": "-X.T"},
    ),
    Mistake(
        "mean_for_sum",
        "rss_and_gradient",
        title="The squared residuals are averaged",
        hint="The RSS is a sum. Divide neither it nor its gradient by $n$.",
        edits={
            "residual @ residual": "residual @ residual / len(y)",
            "X.T @ residual": "X.T @ residual / len(y)",
        },
    ),
    Mistake(
        "variance_squared",
        "coefficient_covariance",
        title="The noise variance is squared",
        hint="The argument is $\\sigma^2$ already, not $\\sigma$.",
        edits={"noise_variance *": "noise_variance**2 *"},
    ),
    Mistake(
        "rank_not_tested",
        "coefficient_covariance",
        title="Dependent columns are left for the inverse to find",
        hint="After rounding, a singular $X^\\top X$ often inverts without complaint. Test the rank of $X$ first.",
        edits={"np.linalg.matrix_rank(X) < X.shape[1]": "False"},
    ),
    Mistake(
        "wide_design_accepted",
        "coefficient_covariance",
        title="Full row rank is taken for full column rank",
        hint="The rank must equal the number of *columns*, which it cannot if there are fewer rows.",
        edits={"X.shape[1]": "min(X.shape)"},
    ),
    Mistake(
        "correlations_ignored",
        "linear_estimator_variance",
        title="The errors are treated as uncorrelated",
        hint="The variance of a sum includes the covariance of each pair of terms. Use all of $\\Sigma$.",
        edits={"C @ noise_cov": "C @ np.diag(np.diag(noise_cov))"},
    ),
    Mistake(
        "one_variance_for_all",
        "linear_estimator_variance",
        title="All errors are given the same variance",
        hint="$\\sigma^2 CC^\\top$ holds only if $\\Sigma = \\sigma^2 I$. Keep $\\Sigma$ between the two factors.",
        edits={"C @ noise_cov": "noise_cov[0, 0] * C"},
    ),
    Mistake(
        "whole_covariance_returned",
        "linear_estimator_variance",
        title="The whole covariance matrix is returned",
        hint="The variances are its diagonal.",
        edits={"np.diag(C @ noise_cov @ C.T)": "C @ noise_cov @ C.T"},
    ),
]
