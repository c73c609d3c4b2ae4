from grader.checks import Mistake

WRONG = "prediction != y[i]"
# Some of these never have a clean epoch, and must still end under a huge limit.
CAPPED = {"range(max_epochs)": "range(min(max_epochs, 1000))"}

MISTAKES = [
    Mistake(
        "updates_on_every_example",
        "train_perceptron",
        title="The weights are updated on correct examples too",
        hint="The perceptron learns only from mistakes. Leave `w` alone when the prediction is right.",
        edits={
            f"if {WRONG}:\n                w += y[i] * X[i]": f"w += y[i] * X[i]\n            if {WRONG}:",
            **CAPPED,
        },
    ),
    Mistake(
        "every_zero_is_a_mistake",
        "train_perceptron",
        title="A score of zero always counts as a mistake",
        hint="Here a score of 0 predicts $+1$, which is right when the label is $+1$. Compare the prediction with the label.",
        edits={WRONG: "y[i] * (w @ X[i]) <= 0"},
    ),
    Mistake(
        "no_zero_is_a_mistake",
        "train_perceptron",
        title="A score of zero never counts as a mistake",
        hint="From $w = 0$ every score is 0, so training never starts. A score of 0 predicts $+1$, which is wrong when the label is $-1$.",
        edits={WRONG: "y[i] * (w @ X[i]) < 0"},
    ),
    Mistake(
        "zero_predicts_minus_one",
        "train_perceptron",
        title="A score of zero predicts $-1$",
        hint="The prediction is $+1$ when $w^\\top x \\ge 0$, equality included.",
        edits={">= 0": "> 0"},
    ),
    Mistake(
        "update_is_doubled",
        "train_perceptron",
        title="The update is label minus prediction",
        hint="With labels $\\pm1$ that difference is $2y$. Add just $yx$.",
        edits={"w += y[i] *": "w += (y[i] - prediction) *"},
    ),
    Mistake(
        "counts_are_flags",
        "train_perceptron",
        title="A row's count never rises above 1",
        hint="A row can be wrong in many epochs. Add 1 to its count each time.",
        edits={"return w, counts": "return w, np.minimum(counts, 1)"},
    ),
    Mistake(
        "stops_when_weights_repeat",
        "train_perceptron",
        title="Training stops when an epoch leaves the weights unchanged",
        hint="Updates can cancel out. Stop only after an epoch with no mistake.",
        edits={
            "before = counts.sum()": "before = w.copy()",
            "counts.sum() == before": "(w == before).all()",
        },
    ),
    Mistake(
        "margin_unnormalised",
        "geometric_margin",
        title="The margin is not divided by $\\|w\\|$",
        hint="Doubling $w$ moves no boundary, so it must not change a distance. Divide by the length of $w$.",
        edits={" / np.linalg.norm(w)": ""},
    ),
    Mistake(
        "divides_by_squared_length",
        "geometric_margin",
        title="The margin is divided by $\\|w\\|^2$",
        hint="`w @ w` is the squared length. Take its root.",
        edits={"np.linalg.norm(w)": "(w @ w)"},
    ),
    Mistake(
        "unsigned_distance",
        "geometric_margin",
        title="The distances have no sign",
        hint="An absolute value hides a point on the wrong side. Multiply each score by its label.",
        edits={"(y * (X @ w))": "np.abs(X @ w)"},
    ),
    Mistake(
        "radius_not_squared",
        "mistake_bound",
        title="The bound is $R / \\gamma^2$",
        hint="Rescaling the data changes no prediction, so it must not change the bound. Square $R$ as well.",
        edits={"(radius / margin) ** 2": "radius / margin**2"},
    ),
    Mistake(
        "ratio_not_squared",
        "mistake_bound",
        title="The bound is $R / \\gamma$",
        hint="That bounds $\\sqrt{M}$. Square it.",
        edits={"(radius / margin) ** 2": "radius / margin"},
    ),
    Mistake(
        "norm_of_whole_matrix",
        "mistake_bound",
        title="$R$ is the norm of the whole matrix",
        hint="$R$ is the length of the longest row. Give `np.linalg.norm` an axis, then take the largest.",
        edits={"np.linalg.norm(X, axis=1).max()": "np.linalg.norm(X)"},
    ),
    Mistake(
        "negative_margin_squared",
        "mistake_bound",
        title="A negative margin gives a finite bound",
        hint="Squaring hides the sign, but the proof needs $\\gamma > 0$. Otherwise return infinity.",
        edits={"margin > 0": "margin != 0"},
    ),
]
