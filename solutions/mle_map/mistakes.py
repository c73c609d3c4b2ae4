from grader.checks import Mistake

OUTER_PRODUCTS = "centred.T @ centred / len(X)"
MODE = "(k + a - 1) / (n + a + b - 2)"

MISTAKES = [
    Mistake(
        "divides_by_n_minus_one",
        "gaussian_mle",
        title="The covariance divides by $n - 1$",
        hint="That is the unbiased estimate. The likelihood is highest when you divide by $n$.",
        edits={"/ len(X)": "/ (len(X) - 1)"},
    ),
    Mistake(
        "not_centred",
        "gaussian_mle",
        title="The mean is not subtracted",
        hint="A covariance measures spread about the mean. Centre the rows before you multiply.",
        edits={"X - mean": "X"},
    ),
    Mistake(
        "variances_only",
        "gaussian_mle",
        title="Only the covariance's diagonal is filled in",
        hint="Entry `[j, k]` is the mean product of the centred features $j$ and $k$, also for $j \\ne k$.",
        edits={OUTER_PRODUCTS: "np.diag(X.var(axis=0))"},
    ),
    Mistake(
        "squares_cancel",
        "gaussian_mle",
        title="The squared mean is subtracted from the mean square",
        hint="That is right on paper, but far from the origin rounding swamps the difference. Centre first.",
        edits={OUTER_PRODUCTS: "X.T @ X / len(X) - np.outer(mean, mean)"},
    ),
    Mistake(
        "product_underflows",
        "gaussian_log_likelihood",
        title="The densities are multiplied before the logarithm is taken",
        hint="A product of many small numbers rounds to 0. Add up the log-densities instead.",
        edits={"log_densities.sum()": "np.log(np.exp(log_densities).prod())"},
    ),
    Mistake(
        "density_underflows",
        "gaussian_log_likelihood",
        title="Each density is computed, and then its logarithm",
        hint="An outlier's density rounds to 0. The logarithm and the exponential cancel on paper, so write neither.",
        edits={"log_densities.sum()": "np.log(np.exp(log_densities)).sum()"},
    ),
    Mistake(
        "determinant_underflows",
        "gaussian_log_likelihood",
        title="The determinant is computed, and then its logarithm",
        hint="With many features the determinant rounds to 0 or overflows. Use `np.linalg.slogdet`.",
        edits={"_, log_det = np.linalg.slogdet(cov)": "log_det = np.log(np.linalg.det(cov))"},
    ),
    Mistake(
        "mean_for_sum",
        "gaussian_log_likelihood",
        title="The log-densities are averaged",
        hint="The likelihood is a product over the samples, so its logarithm is their sum.",
        edits={"log_densities.sum()": "log_densities.mean()"},
    ),
    Mistake(
        "constant_for_one_feature",
        "gaussian_log_likelihood",
        title="The constant lacks its factor $p$",
        hint="Each of the $p$ features contributes a $\\ln(2\\pi)$.",
        edits={"p * np.log": "np.log"},
    ),
    Mistake(
        "covariance_not_inverted",
        "gaussian_log_likelihood",
        title="The covariance stands in for its inverse",
        hint="In one dimension you *divide* by the variance. With a matrix, that becomes $\\Sigma^{-1}$.",
        edits={"np.linalg.solve(cov, centred.T)": "(cov @ centred.T)"},
    ),
    Mistake(
        "mean_for_mode",
        "beta_bernoulli_map",
        title="The posterior mean is returned",
        hint="MAP asks where the posterior is *highest*. The prior's exponents are $a - 1$ and $b - 1$.",
        edits={MODE: "(k + a) / (n + a + b)"},
    ),
    Mistake(
        "prior_counts_swapped",
        "beta_bernoulli_map",
        title="`a` and `b` have changed places",
        hint="`a` belongs to the exponent of $\\theta$, so it counts with the successes.",
        edits={"k + a": "k + b"},
    ),
    Mistake(
        "data_count_once",
        "gaussian_mean_map",
        title="The whole sample has the weight of one observation",
        hint="The mean of $n$ samples has the variance $\\sigma^2/n$, so its weight is $n/\\sigma^2$.",
        edits={"len(x) / noise_var": "1 / noise_var", "x.sum()": "x.sum() / len(x)"},
    ),
    Mistake(
        "variances_squared",
        "gaussian_mean_map",
        title="The variances are squared",
        hint="`noise_var` is $\\sigma^2$ and `prior_var` is $\\tau^2$ already.",
        edits={
            "total_weight =": "noise_var, prior_var = noise_var**2, prior_var**2\n    total_weight ="
        },
    ),
    Mistake(
        "weighted_by_variance",
        "gaussian_mean_map",
        title="The two variances have changed places",
        hint="The less a source varies, the more it should count. Weight each by one over its *own* variance.",
        edits={"total_weight =": "noise_var, prior_var = prior_var, noise_var\n    total_weight ="},
    ),
    Mistake(
        "mean_of_no_samples",
        "gaussian_mean_map",
        title="The mean of no samples is taken",
        hint="The mean of an empty array is NaN, and so is 0 times NaN. Use the sum.",
        edits={"x.sum()": "len(x) * (x.sum() / len(x))"},
    ),
]
