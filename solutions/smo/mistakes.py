from grader.checks import Mistake

CLIP = "min(max(unclipped, low), high)"
SWAPPED_TITLE = "The cases for equal and different labels are swapped"
SWAPPED_HINT = (
    "Different labels keep $\\alpha_j - \\alpha_i$ fixed. Equal labels keep their sum fixed."
)

MISTAKES = [
    Mistake("label_cases_swapped", "box_bounds", SWAPPED_TITLE, SWAPPED_HINT, {"!=": "=="}),
    Mistake(
        "bounds_for_the_wrong_multiplier",
        "box_bounds",
        title="The bounds are those of $\\alpha_i$",
        hint="$L$ and $H$ limit the new $\\alpha_j$, so the difference is $\\alpha_j - \\alpha_i$.",
        edits={
            "0, alpha_j - alpha_i": "0, alpha_i - alpha_j",
            "C + alpha_j - alpha_i": "C + alpha_i - alpha_j",
        },
    ),
    Mistake(
        "clipping_omitted",
        "smo_step",
        title="The new $\\alpha_j$ is not clipped",
        hint="The top of the parabola may lie outside the box. Clip to $[L, H]$.",
        edits={CLIP: "unclipped"},
    ),
    Mistake(
        "clipped_to_zero_and_c",
        "smo_step",
        title="The new $\\alpha_j$ is clipped to $[0, C]$ only",
        hint="Its partner moves too, and may leave the box first. That is what $L$ and $H$ are for.",
        edits={CLIP: "min(max(unclipped, 0), C)"},
    ),
    Mistake(
        "eta_sign_reversed",
        "smo_step",
        title="The step goes downhill",
        hint="Some texts negate $\\eta$ and subtract the step. With $\\eta = K_{ii} + K_{jj} -"
        " 2K_{ij}$, *add* $y_j(E_i - E_j)/\\eta$.",
        edits={"/ eta": "/ -eta"},
    ),
    Mistake(
        "partner_unchanged",
        "smo_step",
        title="$\\alpha_i$ does not move",
        hint="Moving one multiplier alone breaks $\\sum_k \\alpha_k y_k = 0$. Its partner must compensate.",
        edits={"-y[i] * y[j] * change_j": "0.0"},
        summary=lambda result: result[0],
    ),
    Mistake(
        "label_product_omitted",
        "smo_step",
        title="$\\alpha_i$ moves the same way whatever the labels",
        hint="It changes by $-y_i y_j \\Delta_j$: with $\\alpha_j$ if the labels differ, against it if not.",
        edits={"-y[i] * y[j] * change_j": "-change_j"},
        summary=lambda result: result[0],
    ),
    Mistake(
        "offset_always_averaged",
        "smo_step",
        title="The new $b$ is always the mean of $b_1$ and $b_2$",
        hint="A multiplier strictly inside the box fixes $b$ by itself. Average only if neither is.",
        edits={"inside = above_zero & below_c": "inside = np.zeros(len(y), dtype=bool)"},
    ),
    Mistake(
        "updates_in_place",
        "smo_step",
        title="The caller's `alpha` is overwritten",
        hint="`new = alpha` gives the same array a second name. Use `alpha.copy()`.",
        edits={"alpha.copy()": "alpha"},
    ),
    Mistake(
        "every_point_on_the_margin",
        "max_kkt_violation",
        title="Every point is required to lie on its margin",
        hint="Only a multiplier strictly inside the box needs $y f = 1$. On a bound, one side is allowed.",
        edits={"margins[below_c]": "margins", "margins[above_zero]": "margins"},
    ),
    Mistake(
        "bounds_compared_exactly",
        "max_kkt_violation",
        title="Multipliers are compared with 0 and $C$ exactly",
        hint="Rounding leaves multipliers a hair off their bound. Allow `ON_BOUND` at both ends.",
        edits={"_off_the_bounds(alpha, C)": "alpha > 0, alpha < C"},
    ),
]
