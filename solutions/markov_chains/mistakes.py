from grader.checks import Mistake

POWER = "pi @ np.linalg.matrix_power(Q, steps)"
ALL_REACH_ALL = "all(len(_distances(moves, state)) == len(Q) for state in range(len(Q)))"
COMMON_DIVISOR = "int(np.gcd.reduce(np.array(excesses, dtype=int)))"
RETURNS = "[t for t in range(1, len(Q) + 1) if np.linalg.matrix_power(moves, t)[state, state]]"
BALANCED = "(np.abs(flows - flows.T) <= tol).all()"

MISTAKES = [
    Mistake(
        "distribution_as_column",
        "propagate",
        title="The distribution multiplies `Q` from the right",
        hint="Here each *row* of $Q$ sums to one, so a step is $\\pi Q$, not $Q\\pi$.",
        edits={POWER: "np.linalg.matrix_power(Q, steps) @ pi"},
    ),
    Mistake(
        "entrywise_power",
        "propagate",
        title="Each entry of `Q` is raised to the power",
        hint="`Q ** steps` works entry by entry. Several steps are a product of matrices.",
        edits={POWER: "pi @ Q**steps"},
    ),
    Mistake(
        "assumes_diagonalisable",
        "propagate",
        title="The power is taken by diagonalising `Q`",
        hint="Some transition matrices have too few eigenvectors for that. Multiply the matrices.",
        edits={
            f"return {POWER}": "values, A = np.linalg.eig(Q)\n"
            "    return (pi @ A @ np.diag(values**steps) @ np.linalg.inv(A)).real"
        },
    ),
    Mistake(
        "right_eigenvector",
        "stationary_distribution",
        title="The right eigenvector is used",
        hint="$Qv = v$ holds for the constant vector in every chain. For $\\pi Q = \\pi$, transpose $Q$.",
        edits={"Q.T - np.eye(n)": "Q - np.eye(n)"},
    ),
    Mistake(
        "scaled_to_unit_length",
        "stationary_distribution",
        title="The eigenvector has length 1, not sum 1",
        hint="An eigenvector's scale and sign are arbitrary. Divide it by the sum of its entries.",
        edits={"return solution": "return solution / np.linalg.norm(solution)"},
        summary=abs,
    ),
    Mistake(
        "stationary_as_limit",
        "stationary_distribution",
        title="The chain is run in the hope that it converges",
        hint="A periodic chain never settles, and a slow one takes long. Solve $\\pi Q = \\pi$ instead.",
        edits={"return solution": "return np.full(n, 1 / n) @ np.linalg.matrix_power(Q, 1000)"},
    ),
    Mistake(
        "reached_from_one_state",
        "is_irreducible",
        title="Only the routes from state 0 are searched",
        hint="State 0 may reach a state from which there is no way back. Check the other direction too.",
        edits={ALL_REACH_ALL: "len(_distances(moves, 0)) == len(Q)"},
    ),
    Mistake(
        "single_steps_only",
        "is_irreducible",
        title="Every state must be reached in one step",
        hint="A route may pass through other states. A ring is irreducible, though most of its entries are 0.",
        edits={ALL_REACH_ALL: "moves.all()"},
    ),
    Mistake(
        "arrows_without_direction",
        "is_irreducible",
        title="Moves are followed in both directions",
        hint="A move from $x$ to $y$ gives no way from $y$ to $x$. A connected graph is not enough.",
        edits={"moves = Q > 0": "moves = Q + Q.T > 0"},
    ),
    Mistake(
        "shortest_return",
        "period",
        title="The shortest return time is taken for the period",
        hint="The period divides *all* return times. Returns in 2 and in 3 steps give the period 1.",
        edits={COMMON_DIVISOR: f"min({RETURNS}, default=0)"},
    ),
    Mistake(
        "returns_cut_off",
        "period",
        title="Only returns of up to $n$ steps are considered",
        hint="A walk out to a distant loop, round it and back can be longer. Up to $3n$ steps is enough.",
        edits={"np.array(excesses, dtype=int)": f"np.array({RETURNS}, dtype=int)"},
    ),
    Mistake(
        "loops_beyond_return",
        "period",
        title="Loops count even where there is no way back",
        hint="A return walk uses only states that can reach `state` again. Leave the others out.",
        edits={" & _distances(moves.T, state).keys()": ""},
    ),
    Mistake(
        "stationarity_for_balance",
        "satisfies_detailed_balance",
        title="Stationarity is tested instead of detailed balance",
        hint="Probability can circulate round a ring with $\\pi Q = \\pi$. Compare the flows pair by pair.",
        edits={BALANCED: "(np.abs(pi @ Q - pi) <= tol).all()"},
    ),
    Mistake(
        "flows_weighted_by_destination",
        "satisfies_detailed_balance",
        title="Each move is weighted by the state that it enters",
        hint="The flow is $\\pi_x Q_{xy}$, so $\\pi$ scales the rows. `pi * Q` scales the columns.",
        edits={"pi[:, None] * Q": "pi * Q"},
    ),
]
