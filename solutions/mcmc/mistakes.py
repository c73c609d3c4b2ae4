import numpy as np

from grader.checks import Mistake

ACCEPTED = "np.minimum(flows, flows.T) / p[:, None]"
CORRECTION = " + log_back - log_forward"
SWEEP = "x = rng.normal(rho * y, spread)\n        y = rng.normal(rho * x, spread)"

OMITTED_TITLE = "The proposal's ratio is left out"
OMITTED_HINT = (
    "$p(y)/p(x)$ alone is right only for a symmetric proposal. Multiply by $Q(y, x)/Q(x, y)$."
)
INVERTED_TITLE = "The proposal's ratio is upside down"
INVERTED_HINT = "The way *back*, $Q(y, x)$, goes on top with $p(y)$. A move that is hard to undo is accepted less."


def share_of_moves(run):
    """What two runs share whichever way each uses the generator. Short random runs share nothing."""
    if len(run) < 100 and (run != np.round(run)).any():
        return 0
    return np.diff(run, axis=0, prepend=0).any(axis=1).mean()


def has_repeats(run):
    return len(run) > 0 and not np.diff(run, axis=0, prepend=0).any(axis=1).all()


def moments(run):
    return np.cov(run.T) if len(run) >= 1000 else 0


MISTAKES = [
    Mistake(
        "matrix_proposal_ratio_omitted",
        "mh_transition_matrix",
        OMITTED_TITLE,
        OMITTED_HINT,
        edits={ACCEPTED: "Q * np.minimum(1, p / p[:, None])"},
    ),
    Mistake(
        "matrix_proposal_ratio_inverted",
        "mh_transition_matrix",
        INVERTED_TITLE,
        INVERTED_HINT,
        edits={ACCEPTED: "Q * np.fmin(1, p * Q / (p[:, None] * Q.T))"},
    ),
    Mistake(
        "rejected_mass_lost",
        "mh_transition_matrix",
        title="Rejected moves are missing from the diagonal",
        hint="A rejected move stays where it is. Each row must sum to one.",
        edits={" + np.diag(1 - accepted.sum(axis=1))": ""},
    ),
    Mistake(
        "rows_rescaled",
        "mh_transition_matrix",
        title="The rows are rescaled to sum to one",
        hint="That hands the rejected probability to the other moves, and breaks the balance. It belongs on the diagonal.",
        edits={" + np.diag(1 - accepted.sum(axis=1))": " / accepted.sum(axis=1, keepdims=True)"},
    ),
    Mistake(
        "proposal_ratio_omitted",
        "metropolis_hastings",
        OMITTED_TITLE,
        OMITTED_HINT,
        edits={CORRECTION: ""},
        tolerance=0.08,
        summary=share_of_moves,
    ),
    Mistake(
        "proposal_ratio_inverted",
        "metropolis_hastings",
        INVERTED_TITLE,
        INVERTED_HINT,
        edits={CORRECTION: " + log_forward - log_back"},
        tolerance=0.08,
        summary=share_of_moves,
    ),
    Mistake(
        "repeats_discarded",
        "metropolis_hastings",
        title="Only accepted states are recorded",
        hint="After a rejection, record the old state again. Lingering is how likely states get their share.",
        edits={"chain.append(x)": "    chain.append(x)"},
        summary=has_repeats,
    ),
    Mistake(
        "simultaneous_update",
        "gibbs_bivariate_normal",
        title="Both coordinates are drawn from the old state",
        hint="The second draw must see the first one's *new* value, or the two end up uncorrelated.",
        edits={SWEEP: "x, y = rng.normal(rho * y, spread), rng.normal(rho * x, spread)"},
        tolerance=0.13,
        summary=moments,
    ),
    Mistake(
        "variance_as_deviation",
        "gibbs_bivariate_normal",
        title="The conditional variance is used as a standard deviation",
        hint="$1 - \\rho^2$ is a variance. `rng.normal` needs its square root.",
        edits={"np.sqrt(1 - rho**2)": "1 - rho**2"},
        tolerance=0.13,
        summary=moments,
    ),
    Mistake(
        "mean_not_removed",
        "autocorrelation",
        title="The series is not centred",
        hint="Subtract the mean first, or any series far from zero looks perfectly correlated.",
        edits={"x - x.mean()": "x"},
    ),
    Mistake(
        "divides_by_number_of_pairs",
        "autocorrelation",
        title="Lag $k$ divides by $n - k$",
        hint="This estimate divides by $n$ at every lag. Add up the products, and do not average them.",
        edits={"@ centred[k:]": "@ centred[k:] / (n - k)"},
    ),
    Mistake(
        "autocovariance",
        "autocorrelation",
        title="The covariances are not divided by $c_0$",
        hint="A correlation has no units, and lag 0 gives 1.",
        edits={"sums / sums[0]": "sums / n"},
    ),
]
