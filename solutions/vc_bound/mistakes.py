from grader.checks import Mistake

MISTAKES = [
    Mistake(
        "functions_counted",
        "count_labelings",
        title="Functions are counted, not labelings",
        hint="Functions that agree on every point give one labeling. Count *distinct* rows.",
        edits={"{tuple(row) for row in predictions.tolist()}": "predictions"},
    ),
    Mistake(
        "quantifiers_exchanged",
        "vc_dimension",
        title="All sets of a size are required to be shattered, where one is enough",
        hint="The dimension is at least $k$ as soon as *some* set of $k$ points is shattered.",
        edits={"not any(": "not all("},
    ),
    Mistake(
        "logarithm_of_the_count",
        "vc_dimension",
        title="The dimension is taken to be $\\log_2$ of the number of labelings",
        hint="That is only an upper bound. Thresholds have $n + 1$ labelings and dimension 1.",
        edits={"n = predictions.shape[1]": "return int(math.log2(count_labelings(predictions)))"},
    ),
    Mistake(
        "summand_ignores_i",
        "sauer_bound",
        title="Every term is $\\binom{n}{d}$",
        hint="Term $i$ is $\\binom{n}{i}$: the lower number runs from 0 to $d$.",
        edits={"return total": "return sum(math.comb(n, d) for i in range(d + 1))"},
    ),
    Mistake(
        "last_term_missing",
        "sauer_bound",
        title="The sum stops before $i = d$",
        hint="`range(d)` ends at $d - 1$. The sum has $d + 1$ terms.",
        edits={"return total": "return total - term"},
    ),
    Mistake(
        "first_term_missing",
        "sauer_bound",
        title="The sum starts at $i = 1$",
        hint="The term $\\binom{n}{0} = 1$ counts too: a class of dimension 0 has one labeling.",
        edits={"total = term = 1": "total, term = 0, 1"},
    ),
    Mistake(
        "growth_at_n",
        "vc_bound",
        title="The growth function is evaluated at $n$",
        hint="The proof counts labelings of the sample and its ghost together: $2n$ points.",
        edits={"sauer_bound(2 * n, d)": "sauer_bound(n, d)"},
    ),
    Mistake(
        "polynomial_form",
        "vc_bound",
        title="$(en/d)^d$ stands in for Sauer's sum",
        hint="That form is looser, and is no bound at all when there are fewer than $d$ points."
        " This exercise uses the exact sum.",
        edits={"math.log(sauer_bound(2 * n, d))": "d * math.log(math.e * 2 * n / d) if d else 0"},
    ),
    Mistake(
        "growth_overflows",
        "vc_bound",
        title="Sauer's sum is turned into a float",
        hint="Dividing by `delta` converts it. Use $\\ln(ab) = \\ln a + \\ln b$, with `math.log`.",
        edits={"log_growth + math.log(4 / delta)": "math.log(4 * sauer_bound(2 * n, d) / delta)"},
    ),
    Mistake(
        "sample_size_not_least",
        "vc_sample_size",
        title="The search stops at a power of two",
        hint="Doubling finds a size that is enough. Bisect below it to find the least one.",
        edits={"while enough - too_few > 1:": "while False:"},
    ),
    Mistake(
        "sample_size_one_short",
        "vc_sample_size",
        title="The result is the last size that is too small",
        hint="When the bisection ends, return the end at which the bound *holds*.",
        edits={"return enough": "return too_few"},
    ),
]
