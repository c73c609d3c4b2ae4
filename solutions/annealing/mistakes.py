import numpy as np

from grader.checks import Mistake

CHANCE = "np.exp(-max(delta, 0) / T)"
DECISION = "rng.random() < acceptance_probability(new_cost - cost, T0 * gamma**k)"
RUN = "anneal(f, neighbour, start, T0, gamma, steps, rng)"


def certain_part(result):
    """The results of short walks along a row, which do not depend on the generator.

    Long runs, and those through fractional states, differ by chance, and so tell nothing.
    """
    best, _, costs = result
    return result if len(best) == 1 and len(costs) < 8 and best == np.round(best) else 0


MISTAKES = [
    Mistake(
        "exponent_sign_flipped",
        "acceptance_probability",
        title="The exponent has the wrong sign",
        hint="That favours moves which *raise* the cost. An increase must make the exponent negative.",
        edits={CHANCE: "np.exp(min(delta, 0) / T)"},
    ),
    Mistake(
        "probability_not_capped",
        "acceptance_probability",
        title="A downhill move gets a probability above 1",
        hint="$e^{-\\Delta/T}$ exceeds 1 when $\\Delta < 0$. Such a move is accepted with probability 1.",
        edits={"max(delta, 0)": "delta"},
    ),
    Mistake(
        "temperature_multiplies",
        "acceptance_probability",
        title="The increase is multiplied by the temperature",
        hint="Heat should make uphill moves easier. Divide by $T$.",
        edits={" / T": " * T"},
    ),
    Mistake(
        "temperature_capped_at_one",
        "acceptance_probability",
        title="The temperature is kept below 1",
        hint="A temperature is in the units of the cost, and can be any positive number.",
        edits={" / T": " / min(T, 1)"},
    ),
    Mistake(
        "never_uphill",
        "anneal",
        title="Uphill moves are never accepted",
        hint="That search stops in the first dip. Accept an increase if a uniform number is below its probability.",
        edits={DECISION: "new_cost <= cost"},
        summary=certain_part,
    ),
    Mistake(
        "difference_reversed",
        "anneal",
        title="The change in cost is taken the wrong way round",
        hint="`delta` is the new cost minus the old. Reversed, the run climbs to a maximum.",
        edits={"new_cost - cost": "cost - new_cost"},
        summary=certain_part,
    ),
    Mistake(
        "last_for_best",
        "anneal",
        title="The last state is returned instead of the best",
        hint="A run can leave its best state, and never come back. Keep that state in a variable of its own.",
        edits={"return best, best_cost,": "return x, cost,"},
        summary=certain_part,
    ),
    Mistake(
        "trace_of_best_costs",
        "anneal",
        title="The trace holds the best cost so far",
        hint="The trace follows the *current* state, so it rises when an uphill move is accepted.",
        edits={"trace.append(cost)": "trace.append(best_cost)"},
        summary=certain_part,
    ),
    Mistake(
        "last_run_wins",
        "anneal_with_restarts",
        title="The last run's result is returned",
        hint="Compare the runs' best costs, and return the state that goes with the least.",
        edits={"runs[costs.argmin()]": "runs[-1]"},
        summary=certain_part,
    ),
    Mistake(
        "steps_shared_out",
        "anneal_with_restarts",
        title="The steps are shared among the runs",
        hint="`steps` is the length of each run, not a budget for all of them.",
        edits={RUN: "anneal(f, neighbour, start, T0, gamma, steps // len(starts), rng)"},
        summary=certain_part,
    ),
]
