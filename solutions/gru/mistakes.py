from grader.checks import Mistake

READ_STATE = 'params["U_c"] @ (r * h)'

MISTAKES = [
    Mistake(
        "recurrence_transposed",
        "rnn_step",
        title="The state is multiplied by $U^\\top$",
        hint="`h @ U` is $U^\\top h$. The step needs $Uh$.",
        edits={"U @ h": "h @ U"},
    ),
    Mistake(
        "gate_roles_reversed",
        "gru_step",
        title="The roles of $z$ and $1 - z$ are exchanged",
        hint="Some books write it that way. Here $z$ is the share of the *old* state that is kept.",
        edits={"z * h + (1 - z) * c": "(1 - z) * h + z * c"},
    ),
    Mistake(
        "reset_omitted",
        "gru_step",
        title="The candidate ignores the reset gate",
        hint="The candidate reads $r \\odot h$, not the whole state.",
        edits={READ_STATE: 'params["U_c"] @ h'},
    ),
    Mistake(
        "reset_after_matrix",
        "gru_step",
        title="The reset is applied after the matrix",
        hint="This exercise resets the state first: `U_c @ (r * h)`. Without the brackets, Python multiplies by `U_c` first.",
        edits={READ_STATE: 'r * (params["U_c"] @ h)'},
    ),
    Mistake(
        "reset_state_blended",
        "gru_step",
        title="The blend keeps the reset state",
        hint="The reset limits only what the candidate reads. The blend uses the old state as it came.",
        edits={"z, _, c =": "z, r, c =", "return z * h": "return z * r * h"},
    ),
    Mistake(
        "state_cleared_every_step",
        "gru_sequence",
        title="The state is cleared at every step",
        hint="A step that starts from zeros knows nothing of earlier inputs. Give it the previous step's result.",
        edits={"gru_step(x, h, params)": "gru_step(x, np.zeros(len(h0)), params)"},
    ),
    Mistake(
        "state_not_carried",
        "gru_sequence",
        title="Every step starts from the initial state",
        hint="Only the first step starts from `h0`. Each later one starts from the previous step's result.",
        edits={"gru_step(x, h, params)": "gru_step(x, h0, params)"},
    ),
    Mistake(
        "initial_state_ignored",
        "gru_sequence",
        title="The sequence starts from zeros",
        hint="Start from `h0`. That is how a long sequence is continued from one piece to the next.",
        edits={"h = h0": "h = np.zeros(len(h0))"},
    ),
    Mistake(
        "initial_state_returned",
        "gru_sequence",
        title="The initial state is returned as a row",
        hint="There is one row for each input: the state just after reading it.",
        edits={"return states": "return np.vstack([h0, states])"},
    ),
    Mistake(
        "direct_path_forgotten",
        "gru_step_backward",
        title="The state's gradient lacks the direct path",
        hint="The old state appears in the blend itself, as $z \\odot h$. That is the path that lets a GRU remember.",
        edits={"dh = g * z + ": "dh = "},
    ),
    Mistake(
        "gate_paths_forgotten",
        "gru_step_backward",
        title="The state's gradient treats the gates as constants",
        hint="Both gates are computed from the old state, so each hands a gradient back through its $U$.",
        edits={' + params["U_z"].T @ da_z + params["U_r"].T @ da_r': ""},
    ),
    Mistake(
        "update_gate_used_once",
        "gru_step_backward",
        title="The update gate's gradient leaves out the candidate",
        hint="$z$ appears twice in the blend. Raising it keeps more of $h$, and also takes less of $c$.",
        edits={"g * (h - c)": "g * h"},
    ),
    Mistake(
        "candidate_weights_see_whole_state",
        "gru_step_backward",
        title="The gradient for $U_c$ uses the whole state",
        hint="A matrix's gradient uses the vector that it multiplied. $U_c$ multiplied $r \\odot h$.",
        edits={"da_c, r * h)": "da_c, h)"},
    ),
    Mistake(
        "state_transposes_missing",
        "gru_step_backward",
        title="The gradient goes back through $U$, not $U^\\top$",
        hint="The matrices are square, so numpy does not object. Going back through a matrix always takes its transpose.",
        edits={'"U_c"].T': '"U_c"]', '"U_z"].T': '"U_z"]', '"U_r"].T': '"U_r"]'},
    ),
]
