import numpy as np

from grader.checks import Mistake

INTERPOLATE = "knots[left] + share * (knots[right] - knots[left])"
LARGEST_RATIO = "np.max(p[needed] / q[needed], initial=0)"
ACCEPTANCE = "p(x) / (k * q(x))"


def outline(draws):
    """What two runs of one sampler share, whichever way each uses the generator."""
    return [np.mean(draws), np.std(draws)] if len(draws) >= 100 else len(draws)


def outline_and_rate(result):
    samples, trials = result
    return outline(samples), len(samples) / trials if len(samples) >= 100 else 0


MISTAKES = [
    Mistake(
        "deviation_for_standard_error",
        "monte_carlo_mean",
        title="The standard deviation is returned as the standard error",
        hint="That is the spread of one value. The mean of $n$ values varies $\\sqrt n$ times less.",
        edits={" / np.sqrt(len(values))": ""},
    ),
    Mistake(
        "error_falls_like_one_over_n",
        "monte_carlo_mean",
        title="The standard deviation is divided by $n$",
        hint="It is the *variance* that falls like $1/n$. Take the square root of $n$ too.",
        edits={"np.sqrt(len(values))": "len(values)"},
    ),
    Mistake(
        "variance_divides_by_n_minus_one",
        "monte_carlo_mean",
        title="The variance divides by $n - 1$",
        hint="Many books do so. This course divides by $n$, which also works for one sample.",
        edits={"values.std()": "np.sqrt(values.var() * len(values) / (len(values) - 1))"},
    ),
    Mistake(
        "coordinates_counted_as_samples",
        "monte_carlo_mean",
        title="The standard error depends on the dimension",
        hint="$n$ is the number of rows. `samples.size` counts every coordinate of every row.",
        edits={"len(values)": "samples.size"},
    ),
    Mistake(
        "cdf_for_inverse",
        "inverse_transform",
        title="The CDF is applied instead of its inverse",
        hint="The uniform number is a probability. Look it up among the heights, and return a position.",
        edits={INTERPOLATE: "np.interp(u, knots, cdf)"},
        tolerance=0.05,
        summary=outline,
    ),
    Mistake(
        "normal_input",
        "inverse_transform",
        title="The inverse CDF is fed normal numbers",
        hint="Only a uniform input on $(0, 1)$ gives each stretch its own probability. Use `rng.random`.",
        edits={INTERPOLATE: "np.interp(rng.normal(size=n), cdf, knots)"},
        tolerance=0.05,
        summary=outline,
    ),
    Mistake(
        "draws_only_knots",
        "inverse_transform",
        title="Every draw is a knot",
        hint="The CDF rises in a straight line between knots, so draws fall between them too. Interpolate.",
        edits={INTERPOLATE: "knots[right]"},
        tolerance=0.05,
        summary=outline,
    ),
    Mistake(
        "ratio_of_peaks",
        "envelope_constant",
        title="The envelope is too low: it compares only the two peaks",
        hint="$kq \\ge p$ must hold at every point. Divide first, and then take the maximum.",
        edits={LARGEST_RATIO: "p.max() / q.max() if needed.any() else 0"},
    ),
    Mistake(
        "envelope_ratio_inverted",
        "envelope_constant",
        title="The ratio is $q/p$",
        hint="Solve $kq \\ge p$ for $k$: the target goes on top.",
        edits={"p[needed] / q[needed]": "q[needed] / p[needed]"},
    ),
    Mistake(
        "uncovered_points_skipped",
        "envelope_constant",
        title="Points where $q = 0$ are skipped",
        hint="If $p > 0$ at such a point, no multiple of $q$ covers it, and the result is infinite.",
        edits={"needed = p > 0": "needed = q > 0"},
    ),
    Mistake(
        "zero_over_zero",
        "envelope_constant",
        title="A point where both densities are zero gives NaN",
        hint="There $k \\cdot 0 \\ge 0$ holds for every $k$. Leave such points out before you divide.",
        edits={"needed = p > 0": "return np.max(p / q)"},
    ),
    Mistake(
        "k_omitted",
        "rejection_sample",
        title="The acceptance probability leaves out $k$",
        hint="$p/q$ can exceed 1, and all such points are then accepted alike. Divide by $kq$.",
        edits={ACCEPTANCE: "p(x) / q(x)"},
        tolerance=0.06,
        summary=outline_and_rate,
    ),
    Mistake(
        "proposal_density_omitted",
        "rejection_sample",
        title="The acceptance probability leaves out $q$",
        hint="That works only where $q = 1$. Dividing by $q(x)$ undoes the proposal's own preferences.",
        edits={ACCEPTANCE: "p(x) / k"},
        tolerance=0.06,
        summary=outline_and_rate,
    ),
    Mistake(
        "n_proposals_for_n_samples",
        "rejection_sample",
        title="The sampler stops after `n` proposals",
        hint="`n` counts the accepted samples. Keep proposing until you have that many.",
        edits={"while len(samples) < n": "while trials < n"},
        summary=lambda result: result[1],
    ),
]
