from grader.checks import Mistake


def error_only(fit):
    """Many sets of intervals are equally good, so a mistake shows in the error."""
    return fit[1]


def class_and_risk(selection):
    return selection[0], selection[2]


MISTAKES = [
    Mistake(
        "equal_values_split",
        "erm_k_intervals",
        title="Points with the same $x$ are treated separately",
        hint="No interval can cover one and miss the other. Add up the labels at each value first.",
        edits={
            "np.unique(x, return_inverse=True)": (
                "np.sort(x), np.argsort(np.argsort(x, kind='stable'))"
            )
        },
        summary=error_only,
    ),
    Mistake(
        "negatives_never_covered",
        "erm_k_intervals",
        title="The intervals are just the best runs of positive points",
        hint="It can pay to cover a few negative points, to join two runs with one interval.",
        edits={"covered += gain": "covered += gain if gain >= 0 else -math.inf"},
        summary=error_only,
    ),
    Mistake(
        "count_for_share",
        "erm_k_intervals",
        title="The errors are counted, not averaged",
        hint="A training error is a share of the sample. Divide by $n$.",
        edits={" / len(y)": ""},
        summary=error_only,
    ),
    Mistake(
        "full_delta_for_each_class",
        "penalised_risks",
        title="Every class gets the whole of $\\delta$",
        hint="The chances of failure add up over the classes. Class $k$ may spend only $\\delta w_k$.",
        edits={"delta * w": "delta"},
    ),
    Mistake(
        "delta_split_evenly",
        "penalised_risks",
        title="$\\delta$ is split evenly",
        hint="That is one valid choice of weights, but here the weights are given.",
        edits={"delta * w": "delta / len(weights)"},
    ),
    Mistake(
        "weights_rescaled",
        "penalised_risks",
        title="The weights are rescaled to sum to 1",
        hint="Use them as they are. What is left over may be meant for further classes.",
        edits={"delta * w": "delta * w / weights.sum()"},
    ),
    Mistake(
        "penalty_subtracted",
        "penalised_risks",
        title="The penalty is subtracted",
        hint="That rewards complexity. We want an *upper* bound on the true risk.",
        edits={"train_errors + ": "train_errors - "},
    ),
    Mistake(
        "selects_by_training_error",
        "select_class",
        title="The class is chosen by its training error",
        hint="A larger class never has a higher training error. Compare the penalised risks.",
        edits={"risks.argmin()": "errors.argmin()"},
        summary=class_and_risk,
    ),
    Mistake(
        "dimension_is_k",
        "select_class",
        title="$k$ intervals are given the dimension $k$",
        hint="One interval already shatters two points, and each further one adds two more.",
        edits={"2 * ks": "ks"},
        summary=class_and_risk,
    ),
    Mistake(
        "index_for_k",
        "select_class",
        title="The class's index is returned",
        hint="Indices count from 0, but the first class has $k = 1$.",
        edits={"int(ks[chosen])": "int(chosen)"},
        summary=class_and_risk,
    ),
]
