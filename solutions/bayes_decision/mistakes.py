from grader.checks import Mistake

ROW_MAXIMUM = "scores.max(axis=1, keepdims=True)"
TRANSPOSED_TITLE = "The loss matrix is transposed"
TRANSPOSED_HINT = (
    "`loss[a, k]` has the action first and the class second. The sum runs over the classes."
)

MISTAKES = [
    Mistake(
        "prior_ignored",
        "posterior",
        title="The prior is ignored",
        hint="Normalised likelihoods are the posterior only if all classes are equally common. Weight each by its prior.",
        edits={"log_lik + np.log(prior)": "log_lik"},
    ),
    Mistake(
        "prior_not_logged",
        "posterior",
        title="The prior itself is added to a logarithm",
        hint="`prior` holds probabilities. The logarithm of $\\pi_k f_k$ is $\\ln \\pi_k + \\ln f_k$.",
        edits={"np.log(prior)": "prior"},
    ),
    Mistake(
        "likelihoods_underflow",
        "posterior",
        title="The log-likelihoods are exponentiated as they are",
        hint="$e^{-746}$ rounds to 0, which leaves 0/0. Subtract each row's largest score first.",
        edits={f" - {ROW_MAXIMUM}": ""},
    ),
    Mistake(
        "one_shift_for_all_rows",
        "posterior",
        title="All rows are shifted by the same maximum",
        hint="A row far below the overall maximum underflows to zeros. Shift each row by its own.",
        edits={ROW_MAXIMUM: "scores.max()"},
    ),
    Mistake(
        "shift_before_prior",
        "posterior",
        title="The shift leaves the prior out",
        hint="The largest likelihood may belong to a class with the prior 0. Add the log-prior, and then take the maximum.",
        edits={ROW_MAXIMUM: "log_lik.max(axis=1, keepdims=True)"},
    ),
    Mistake(
        "loss_transposed", "conditional_risk", TRANSPOSED_TITLE, TRANSPOSED_HINT, {"loss.T": "loss"}
    ),
    Mistake(
        "one_loss_row",
        "conditional_risk",
        title="One row of the loss serves every action",
        hint="All your actions have the same risk. Action $a$ must use row $a$ of `loss`.",
        edits={"loss.T": "loss[[0] * len(loss)].T"},
    ),
    Mistake(
        "posterior_compared_with_cost",
        "decide_with_reject",
        title="The posterior is compared with the cost",
        hint="The risk of guessing is the chance of being *wrong*. Compare the posterior with `1 - cost`.",
        edits={"1 - cost": "cost"},
    ),
    Mistake(
        "rejects_when_sure",
        "decide_with_reject",
        title="The confident cases are rejected",
        hint="Rejecting pays when the largest posterior is *small*.",
        edits={"< 1 - cost": "> 1 - cost"},
    ),
    Mistake(
        "bayes_risk_loss_transposed",
        "bayes_risk",
        TRANSPOSED_TITLE,
        TRANSPOSED_HINT,
        {"loss.T": "loss"},
    ),
    Mistake(
        "one_action_for_every_x",
        "bayes_risk",
        title="One action is chosen for every $x$",
        hint="The rule sees $x$ before it acts. Minimise in each row first, and sum afterwards.",
        edits={".min(axis=1).sum()": ".sum(axis=0).min()"},
    ),
    Mistake(
        "values_weighted_equally",
        "bayes_risk",
        title="Every value of $x$ counts equally",
        hint="Weight the least conditional risk at each $x$ by $P(x)$: a rare $x$ matters less.",
        edits={
            "joint @": "joint / joint.sum(axis=1, keepdims=True) @",
            ".min(axis=1).sum()": ".min(axis=1).mean()",
        },
    ),
    Mistake(
        "divides_by_zero_probability",
        "bayes_risk",
        title="An $x$ that never occurs gives 0/0",
        hint="Dividing by $P(x)$ and multiplying by it again cancel. Use the joint probabilities as they are.",
        edits={
            "joint @": "joint / joint.sum(axis=1, keepdims=True) @",
            ".min(axis=1).sum()": ".min(axis=1) @ joint.sum(axis=1)",
        },
    ),
]
