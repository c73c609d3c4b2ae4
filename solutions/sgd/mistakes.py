import numpy as np

from grader.checks import Mistake


def lengths(batches):
    return [len(batch) for batch in batches]


MISTAKES = [
    Mistake(
        "short_batch_dropped",
        "minibatches",
        title="The short last batch is dropped",
        hint="There are `n // batch_size` *full* batches. The examples left over make one more.",
        edits={"range(0, n, batch_size)": "range(0, n - batch_size + 1, batch_size)"},
        summary=lengths,
    ),
    Mistake(
        "batches_evened_out",
        "minibatches",
        title="The batches are evened out",
        hint="`np.array_split` shares the shortfall among the batches. Here only the last may be short.",
        edits={
            "[order[start : start + batch_size] for start in range(0, n, batch_size)]": "np.array_split(order, -(-n // batch_size))"
        },
        summary=lengths,
    ),
    Mistake(
        "never_shuffled",
        "minibatches",
        title="The examples are not shuffled",
        hint="If the data are sorted, fixed batches are all lopsided. Draw a random order from `rng`.",
        edits={"rng.permutation(n)": "np.arange(n)"},
    ),
    Mistake(
        "sum_for_mean",
        "sgd",
        title="A batch's gradients are summed, not averaged",
        hint="The sum is $B$ times too large to estimate the gradient of the mean loss.",
        edits={".mean(axis=0))": ".sum(axis=0))"},
    ),
    Mistake(
        "short_batch_underweighted",
        "sgd",
        title="A short batch is divided by `batch_size`",
        hint="A mean divides by the number of examples that are really in the batch.",
        edits={".mean(axis=0))": ".sum(axis=0) / batch_size)"},
    ),
    Mistake(
        "short_batch_skipped",
        "sgd",
        title="The short last batch gets no update",
        hint="Each epoch must use every example, so the batch that is left over needs its update too.",
        edits={
            "minibatches(n, batch_size, rng):": "minibatches(n, batch_size, rng)[: n // batch_size]:"
        },
        summary=np.shape,
    ),
    Mistake(
        "schedule_restarts",
        "sgd",
        title="The step sizes start again in each epoch",
        hint="Steps that keep jumping back up never tend to zero. Let $t$ run on across the epochs.",
        edits={"step(t) * grad": "step(t % -(-n // batch_size)) * grad"},
    ),
    Mistake(
        "schedule_counts_epochs",
        "sgd",
        title="The step size changes only once in each epoch",
        hint="Here $t$ counts updates, not epochs.",
        edits={"step(t) * grad": "step(t // -(-n // batch_size)) * grad"},
    ),
    Mistake(
        "schedule_starts_at_one",
        "sgd",
        title="The updates are counted from 1",
        hint="The first update uses `step(0)`.",
        edits={"len(path) - 1": "len(path)"},
    ),
    Mistake(
        "predicts_after_update",
        "online_least_squares",
        title="Each prediction is made after its own update",
        hint="Those weights have already seen the label. Record the prediction first.",
        edits={"append(prediction)": "append(x @ w)"},
    ),
    Mistake(
        "residual_sign_flipped",
        "online_least_squares",
        title="The update makes the error larger",
        hint="The gradient is $(\\hat y - y)\\,x$, prediction minus label, and it is subtracted.",
        edits={"(prediction - y[t])": "(y[t] - prediction)"},
    ),
    Mistake(
        "loss_not_halved",
        "online_least_squares",
        title="The gradient has a factor of 2",
        hint="This exercise's loss is *half* the squared error, so the 2 cancels.",
        edits={"(prediction - y[t])": "2 * (prediction - y[t])"},
    ),
    Mistake(
        "variance_of_the_sum",
        "minibatch_gradient_variance",
        title="The noise grows with the batch size",
        hint="That is the covariance of the batch's *sum*. Its mean gets quieter as the batch grows.",
        edits={"/ n / batch_size": "/ n * batch_size"},
    ),
    Mistake(
        "divides_by_n_minus_one",
        "minibatch_gradient_variance",
        title="$S$ divides by $n - 1$",
        hint="The rows are the whole population, so $S$ divides by $n$. `np.cov` needs `bias=True` for that.",
        edits={"centred / n /": "centred / (n - 1) /"},
    ),
    Mistake(
        "replacement_ignored",
        "minibatch_gradient_variance",
        title="Draws without replacement are treated as independent",
        hint="A batch of all $n$ examples has no noise at all. You need the factor $(n - B)/(n - 1)$.",
        edits={" * (n - batch_size) / (n - 1)": ""},
    ),
]
