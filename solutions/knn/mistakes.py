from grader.checks import Mistake

FARTHEST = {"np.argsort(squared_distances": "np.argsort(-squared_distances"}
MANHATTAN = {"((X_new[:, None] - X) ** 2)": "np.abs(X_new[:, None] - X)"}
OTHER_FOLDS = "X[~held], y[~held]"
RADII = "rng.random((trials, n)) ** (1 / p)"

# Two simulations from different draws differ by chance, so they match only roughly.
NOISE = 0.03

FARTHEST_TITLE = "The farthest points are selected"
FARTHEST_HINT = (
    "`np.argsort` puts the smallest distances first. Take the first $k$, and not the last."
)
MANHATTAN_TITLE = "The distance adds absolute differences"
MANHATTAN_HINT = "Euclidean distance adds the *squares* of the differences between the features."
SKIPPED_TITLE = "The nearest point is skipped"
SKIPPED_HINT = "All of `X` may be used here. Keeping a point from predicting itself is the job of cross-validation."

MISTAKES = [
    Mistake("farthest_points_vote", "knn_classify", FARTHEST_TITLE, FARTHEST_HINT, FARTHEST),
    Mistake("manhattan_vote", "knn_classify", MANHATTAN_TITLE, MANHATTAN_HINT, MANHATTAN),
    Mistake(
        "classes_averaged",
        "knn_classify",
        title="The class numbers are averaged",
        hint="Class numbers are only names: votes for 0 and 2 are no support for 1. Count each class.",
        edits={"np.bincount(votes).argmax()": "round(votes.mean())"},
    ),
    Mistake("farthest_points", "knn_regress", FARTHEST_TITLE, FARTHEST_HINT, FARTHEST),
    Mistake("manhattan_distance", "knn_regress", MANHATTAN_TITLE, MANHATTAN_HINT, MANHATTAN),
    Mistake(
        "nearest_skipped",
        "knn_regress",
        SKIPPED_TITLE,
        SKIPPED_HINT,
        {
            "y[_nearest(X, X_new, k)].mean(axis=1)": "y[_nearest(X, X_new, k + 1)[:, 1:]].sum(axis=1) / min(k, len(X) - 1)"
        },
    ),
    Mistake(
        "mean_cut_to_integer",
        "knn_regress",
        title="The means of integer labels lose their fractions",
        hint="An array made like `y` holds integers if `y` does. Collect the predictions as floats.",
        edits={".mean(axis=1)": ".mean(axis=1).astype(y.dtype)"},
    ),
    Mistake(
        "training_error",
        "choose_k_by_cv",
        title="$k$ is chosen by training error, with each point as its own neighbour",
        hint="With the held-out fold still among the neighbours, $k = 1$ reads the labels back. Predict each fold from the *other* folds.",
        edits={OTHER_FOLDS: "X, y"},
    ),
    Mistake(
        "place_for_k",
        "choose_k_by_cv",
        title="The place in `ks` is returned",
        hint="`np.argmin` gives an index. Return the candidate at that index.",
        edits={"ks[np.argmin(errors)]": "np.argmin(errors)"},
    ),
    Mistake(
        "folds_weighted_equally",
        "choose_k_by_cv",
        title="Every fold counts equally, whatever its size",
        hint="Add up the squared errors of all the samples, without averaging within each fold first.",
        edits={"((predicted - y) ** 2)": "((predicted - y) ** 2 / np.bincount(folds)[folds])"},
    ),
    Mistake(
        "absolute_errors",
        "choose_k_by_cv",
        title="The errors are not squared",
        hint="Absolute errors can favour another $k$. This exercise adds up their squares.",
        edits={"((predicted - y) ** 2)": "np.abs(predicted - y)"},
    ),
    Mistake(
        "uniform_radius",
        "median_nearest_distance",
        title="The distances from the centre are uniform",
        hint="That crowds the centre. A point lies within $d$ with probability $d^p$, and not $d$.",
        edits={" ** (1 / p)": ""},
        tolerance=NOISE,
    ),
    Mistake(
        "cube_for_ball",
        "median_nearest_distance",
        title="The points fill a cube",
        hint="Uniform coordinates fill a cube, whose corners lie far outside the unit ball.",
        edits={RADII: "np.linalg.norm(rng.random((trials, n, p)), axis=2)"},
        tolerance=NOISE,
    ),
    Mistake(
        "mean_for_median",
        "median_nearest_distance",
        title="The trials are averaged",
        hint="The nearest distance has a lopsided distribution, so its mean is not its median.",
        edits={"np.median": "np.mean"},
        tolerance=NOISE / 5,
    ),
    Mistake(
        "formula_for_simulation",
        "median_nearest_distance",
        title="The formula stands in for the simulation",
        hint="The formula is what the simulation should come close to. Draw the points from `rng`.",
        edits={"np.median(distances.min(axis=1))": "(1 - 2 ** (-1 / n)) ** (1 / p)"},
    ),
]
