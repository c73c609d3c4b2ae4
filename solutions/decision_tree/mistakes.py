from grader.checks import Mistake


def gain(split):
    return None if split is None else split[2]


def depth(node):
    """All that trees with other thresholds and other tie-breaks are likely to share."""
    return 1 + max(depth(node["left"]), depth(node["right"])) if "left" in node else 0


MISTAKES = [
    Mistake(
        "zero_gives_nan",
        "entropy",
        title="A probability of zero gives NaN",
        hint="numpy makes $0 \\cdot \\ln 0$ into NaN, where we define it as 0. Leave the zeros out first.",
        edits={"p[p != 0]": "p"},
    ),
    Mistake(
        "bits_for_nats",
        "entropy",
        title="The entropy is in bits",
        hint="This course uses natural logarithms: `np.log`, not `np.log2`.",
        edits={"np.log(": "np.log2("},
    ),
    Mistake(
        "minus_sign_lost",
        "entropy",
        title="The entropy is negative",
        hint="The logarithm of a probability is at most 0. The surprise is $-\\ln p$.",
        edits={"-(possible": "(possible"},
    ),
    Mistake(
        "children_unweighted",
        "information_gain",
        title="The groups' entropies are averaged with equal weights",
        hint="You land in a large group more often than in a small one. Weight each by its share of the samples.",
        edits={
            "len(group) / len(y) * _label_entropy(group)": "_label_entropy(group) / len(groups)"
        },
    ),
    Mistake(
        "children_summed",
        "information_gain",
        title="The groups' entropies are added with no weights",
        hint="What is left is an *expected* entropy. Multiply each group's by its share of the samples.",
        edits={"len(group) / len(y) * ": ""},
    ),
    Mistake(
        "remainder_for_gain",
        "information_gain",
        title="The result is the entropy that is left",
        hint="That is $H(Y \\mid X)$. The gain is how much smaller it is than $H(Y)$.",
        edits={"_label_entropy(y) - remaining": "remaining"},
    ),
    Mistake(
        "gain_in_bits",
        "information_gain",
        title="The gain is in bits",
        hint="This course uses natural logarithms: `np.log`, not `np.log2`.",
        edits={"_label_entropy(y) - remaining": "(_label_entropy(y) - remaining) / np.log(2)"},
    ),
    Mistake(
        "gain_minimised",
        "best_split",
        title="The split of smallest gain is chosen",
        hint="You want the least entropy left over, which is the *largest* gain.",
        edits={"max(splits": "min(splits"},
        summary=gain,
    ),
    Mistake(
        "zero_gain_is_no_split",
        "best_split",
        title="A split of zero gain is thrown away",
        hint="None means that no threshold parts the rows. Start the search from no split, not from a gain of 0.",
        edits={"max(splits": "max((split for split in splits if split[2] > 1e-12)"},
        summary=gain,
    ),
    Mistake(
        "one_side_may_be_empty",
        "best_split",
        title="A threshold with every sample on one side counts as a split",
        hint="Nothing lies to the right of a feature's largest value. Use only the gaps between different values.",
        edits={"(values[:-1] + values[1:]) / 2": "values"},
        summary=gain,
    ),
    Mistake(
        "zero_gain_stops_growth",
        "fit_tree",
        title="Growth stops when the best gain is zero",
        hint="On XOR the first split gains nothing, and the second gains everything. Keep splitting while the labels are mixed.",
        edits={"if split is None:": "if split is None or split[2] < 1e-12:"},
        summary=depth,
    ),
    Mistake(
        "one_level_too_deep",
        "fit_tree",
        title="The tree grows one level past its limit",
        hint="`max_depth` counts splits, so a limit of 0 is already a leaf.",
        edits={"max_depth != 0": "max_depth != -1"},
        summary=depth,
    ),
    Mistake(
        "pure_nodes_are_split",
        "fit_tree",
        title="Nodes with a single label are split further",
        hint="`best_split` returns a split even when there is nothing to gain. Test for pure labels first.",
        edits={" and len(np.unique(y)) > 1": ""},
        summary=depth,
    ),
    Mistake(
        "ties_go_right",
        "predict_tree",
        title="A value equal to the threshold goes right",
        hint="The question is $x_j \\le t$, and yes means left.",
        edits={'<= node["threshold"]': '< node["threshold"]'},
    ),
    Mistake(
        "sides_swapped",
        "predict_tree",
        title="Left and right are swapped",
        hint="Values up to the threshold go left, and larger ones go right.",
        edits={'<= node["threshold"]': '> node["threshold"]'},
    ),
]
