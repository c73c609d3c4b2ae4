from grader.checks import Mistake

SPENT = "(betas**2).sum()"

MISTAKES = [
    Mistake(
        "intercept_penalised",
        "fit_ridge",
        title="The intercept is penalised",
        hint="With a column of ones, $\\lambda I$ shrinks the intercept too. Centre the data, and find the intercept afterwards.",
        edits={
            "centred = X - means": "centred = np.column_stack([np.ones(len(X)), X])",
            "X.shape[1]": "X.shape[1] + 1",
            "(y - y.mean())": "y",
            "y.mean() - means @ beta, beta": "beta[0], beta[1:]",
        },
    ),
    Mistake(
        "centring_skipped",
        "fit_ridge",
        title="The data are not centred",
        hint="The formula for $\\beta$ holds for centred data. Subtract each column's mean first.",
        edits={"centred = X - means": "centred = X", "(y - y.mean())": "y"},
    ),
    Mistake(
        "mean_as_intercept",
        "fit_ridge",
        title="The intercept is the mean of $y$",
        hint="That is the intercept for the centred features. Move it back to the original ones.",
        edits={" - means @ beta": ""},
    ),
    Mistake(
        "penalty_scaled_by_n",
        "fit_ridge",
        title="The penalty is multiplied by $n$",
        hint="That solves the problem with a *mean* squared error. This objective has a sum.",
        edits={"lam * np.eye": "len(X) * lam * np.eye"},
    ),
    Mistake(
        "penalty_added_everywhere",
        "fit_ridge",
        title="The penalty is added to every entry of the matrix",
        hint="Adding a number to an array adds it everywhere. $\\lambda I$ touches the diagonal only.",
        edits={"lam * np.eye(X.shape[1])": "lam"},
    ),
    Mistake(
        "path_not_centred",
        "ridge_path_svd",
        title="The SVD is of the uncentred matrix",
        hint="Subtract each column's mean before you decompose.",
        edits={"svd(X - means,": "svd(X,"},
    ),
    Mistake(
        "shrinkage_for_coefficient",
        "ridge_path_svd",
        title="The coefficients use $s^2/(s^2 + \\lambda)$",
        hint="That factor belongs to the fitted values. At $\\lambda = 0$ the coefficients need $1/s$.",
        edits={"s / (s**2": "s**2 / (s**2"},
    ),
    Mistake(
        "rounding_kept_as_signal",
        "ridge_path_svd",
        title="Negligible singular values are kept",
        hint="At $\\lambda = 0$, dividing by a rounding error gives nonsense. Apply `rcond` first.",
        edits={"s > rcond * s.max()": "s >= 0"},
    ),
    Mistake(
        "absolute_cutoff",
        "ridge_path_svd",
        title="Singular values are compared with `rcond` itself",
        hint="The cutoff is `rcond` times the largest singular value, so that units do not matter.",
        edits={"rcond * s.max()": "rcond"},
    ),
    Mistake(
        "norm_for_squared_norm",
        "penalty_for_budget",
        title="The budget limits the norm, not its square",
        hint="The constraint is $\\sum_j \\beta_j^2 \\le t$. `np.linalg.norm` takes a square root.",
        edits={SPENT: "np.linalg.norm(betas)"},
        tolerance=1e-3,
    ),
    Mistake(
        "budget_on_plain_sum",
        "penalty_for_budget",
        title="The budget limits the sum of the coefficients",
        hint="In $\\sum_j \\beta_j$, large coefficients of opposite signs cancel. Square them.",
        edits={SPENT: "betas.sum()"},
        tolerance=1e-3,
    ),
    Mistake(
        "intercept_in_budget",
        "penalty_for_budget",
        title="The intercept is charged to the budget",
        hint="Only the features' coefficients count. The intercept tends to $\\bar y$, not to 0.",
        edits={
            "_, betas = ridge": "intercepts, betas = ridge",
            SPENT: f"lam < 1e12 and intercepts[0] ** 2 + {SPENT}",
        },
        tolerance=1e-3,
    ),
]
