from grader.checks import Mistake

SOFT = "np.sign(z) * np.maximum(np.abs(z) - lam, 0)"
UPDATE = "soft_threshold(column @ partial, lam) / size"

MISTAKES = [
    Mistake(
        "hard_threshold",
        "soft_threshold",
        title="Large entries are kept as they are",
        hint="That is the *hard* threshold. The soft one also moves the survivors towards zero by $\\lambda$.",
        edits={SOFT: "np.where(np.abs(z) > lam, z, 0)"},
    ),
    Mistake(
        "negative_entries_lost",
        "soft_threshold",
        title="Negative entries all become zero",
        hint="Shrink the absolute value, then put the sign back.",
        edits={SOFT: "np.maximum(z - lam, 0)"},
    ),
    Mistake(
        "signed_maximum",
        "lambda_max",
        title="Negative products are overlooked",
        hint="A feature that falls as $y$ rises enters the model just as readily. Take absolute values.",
        edits={"np.abs(X.T @ y)": "(X.T @ y)"},
    ),
    Mistake(
        "lambda_max_divided_by_n",
        "lambda_max",
        title="$\\lambda_{\\max}$ is divided by $n$",
        hint="That belongs to an objective with $\\frac{1}{2n}$ in front. This one has $\\frac12$.",
        edits={".max()": ".max() / len(y)"},
    ),
    Mistake(
        "corner_has_slope_zero",
        "subgradient_violation",
        title="A zero coefficient is required to have no pull",
        hint="$\\operatorname{sign}(0) = 0$ is only one subgradient. At zero, any $|c_j| \\le \\lambda$ is balanced.",
        edits={"np.maximum(np.abs(pull) - lam, 0)": "np.abs(pull)"},
    ),
    Mistake(
        "only_the_bound_tested",
        "subgradient_violation",
        title="Every coefficient is judged as if it were zero",
        hint="Away from zero $|c_j| \\le \\lambda$ is not enough: $c_j$ must equal $\\lambda \\operatorname{sign}(\\beta_j)$.",
        edits={"np.abs(pull - lam * np.sign(beta))": "np.maximum(np.abs(pull) - lam, 0)"},
    ),
    Mistake(
        "ridge_for_lasso",
        "lasso_coordinate_descent",
        title="The result is ridge's closed form",
        hint="That formula minimises a *squared* penalty, and gives no zeros. The lasso needs the sweeps.",
        edits={
            "residual = y - X @ beta": "return np.linalg.solve(X.T @ X + lam * np.eye(len(beta)), X.T @ y)"
        },
    ),
    Mistake(
        "column_norm_omitted",
        "lasso_coordinate_descent",
        title="The update is not divided by the column's squared norm",
        hint="The columns need not have length 1. Divide the thresholded value by $\\|x_j\\|^2$.",
        edits={UPDATE: "soft_threshold(column @ partial, lam)"},
    ),
    Mistake(
        "divided_before_thresholding",
        "lasso_coordinate_descent",
        title="The division comes before the threshold",
        hint="$S(z/a, \\lambda)$ is not $S(z, \\lambda)/a$. Threshold $x_j^\\top r$ itself, and then divide.",
        edits={UPDATE: "soft_threshold(column @ partial / size, lam)"},
    ),
    Mistake(
        "threshold_halved",
        "lasso_coordinate_descent",
        title="The threshold is $\\lambda/2$",
        hint="That suits a squared error with no $\\frac12$ in front. Here the $\\frac12$ cancels the 2 from the square.",
        edits={"partial, lam)": "partial, lam / 2)", "beta, lam) <=": "beta, lam / 2) <="},
    ),
    Mistake(
        "threshold_doubled",
        "lasso_coordinate_descent",
        title="The threshold is $2\\lambda$",
        hint="The slope of $\\lambda|\\beta_j|$ is $\\pm\\lambda$, and the $\\frac12$ is used up by the square.",
        edits={"partial, lam)": "partial, 2 * lam)", "beta, lam) <=": "beta, 2 * lam) <="},
    ),
    Mistake(
        "full_for_partial_residual",
        "lasso_coordinate_descent",
        title="The update uses the full residual",
        hint="Add feature $j$'s own share, $x_j\\beta_j$, back to the residual before you fit $\\beta_j$ again.",
        edits={"column @ partial": "column @ residual"},
    ),
]
