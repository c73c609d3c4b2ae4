import numpy as np

from grader.checks import Mistake

SEARCH = 'np.searchsorted(ends, rng.random(m), side="right")'
INVERTED_TITLE = "The weights are $q/p$"
INVERTED_HINT = (
    "A point that the proposal offers too often must count for less. The target goes on top."
)


def shares(indices):
    """What two runs of one scheme share, whichever way each uses the generator."""
    return np.bincount(indices, minlength=10) / len(indices) if len(indices) >= 100 else 0


MISTAKES = [
    Mistake(
        "weights_inverted",
        "importance_estimate",
        INVERTED_TITLE,
        INVERTED_HINT,
        edits={"log_p - log_q": "log_q - log_p"},
    ),
    Mistake(
        "normalised_needlessly",
        "importance_estimate",
        title="The sum is divided by the total weight",
        hint="That is the self-normalised estimate, which is biased. This one divides by $n$.",
        edits={"len(values)": "weights.sum()"},
    ),
    Mistake(
        "weightless_draws_dropped",
        "importance_estimate",
        title="Draws outside the target's support are not counted",
        hint="The other weights are larger to make up for them. Divide by the number of *all* draws.",
        edits={"len(values)": "np.isfinite(log_p).sum()"},
    ),
    Mistake(
        "densities_exponentiated",
        "importance_estimate",
        title="Each density is exponentiated before the division",
        hint="Both can round to 0 though their ratio is ordinary. Subtract the logarithms first.",
        edits={"np.exp(log_p - log_q)": "np.exp(log_p) / np.exp(log_q)"},
    ),
    Mistake(
        "self_normalised_weights_inverted",
        "self_normalised_estimate",
        INVERTED_TITLE,
        INVERTED_HINT,
        edits={"log_p - log_q": "log_q - log_p"},
    ),
    Mistake(
        "unnormalised_averaged_over_n",
        "self_normalised_estimate",
        title="Unnormalised weights are averaged over $n$",
        hint="The target's unknown constant then stays in the result. Divide by the sum of the weights.",
        edits={"log_weights - largest": "log_weights", "weights.sum()": "len(values)"},
    ),
    Mistake(
        "normalised_twice",
        "self_normalised_estimate",
        title="The result is divided by $n$ as well",
        hint="Normalised weights already sum to one. Add up the weighted values, and do not average them.",
        edits={"weights.sum()": "weights.sum() / len(values)"},
    ),
    Mistake(
        "log_weights_unshifted",
        "self_normalised_estimate",
        title="The log-weights are exponentiated as they are",
        hint="They can all overflow, or all round to 0. Subtract the largest first: it cancels.",
        edits={"log_weights - largest": "log_weights"},
    ),
    Mistake(
        "weights_assumed_normalised",
        "effective_sample_size",
        title="The weights are assumed to sum to one",
        hint="$1 / \\sum_i w_i^2$ holds only for normalised weights. In general the top is $(\\sum_i w_i)^2$.",
        edits={"scaled.sum() ** 2 / (scaled**2).sum()": "1 / (weights**2).sum()"},
    ),
    Mistake(
        "squares_overflow",
        "effective_sample_size",
        title="The weights are squared as they are",
        hint="Their squares can overflow or round to 0. Divide by the largest weight first: it cancels.",
        edits={"weights / weights.max()": "weights"},
    ),
    Mistake(
        "without_replacement",
        "importance_resample",
        title="The resample is drawn without replacement",
        hint="A heavy draw must be able to appear many times, or its weight is lost.",
        edits={SEARCH: "rng.choice(len(weights), m, replace=False, p=weights / totals[-1])"},
        summary=lambda indices: len(set(indices)) == len(indices),
    ),
    Mistake(
        "weights_ignored",
        "importance_resample",
        title="Every index is equally likely",
        hint="That resamples the proposal. Choose each index in proportion to its weight.",
        edits={SEARCH: "rng.integers(len(weights), size=m)"},
        tolerance=0.05,
        summary=shares,
    ),
]
