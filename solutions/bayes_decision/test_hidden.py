import numpy as np

from grader.checks import assert_close, assert_shape, check

# (samples, classes, actions). Equal sizes hide a wrong axis, and sizes of 1 invite a stray squeeze.
SIZES = [(4, 4, 4), (6, 3, 3), (5, 3, 4), (2, 5, 3), (1, 3, 2), (3, 1, 2), (4, 2, 1), (1, 1, 1)]
CERTAIN = np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0], [0, 1, 0]])


def posteriors(rng, n, classes):
    return rng.dirichlet(np.ones(classes), size=n)


def assert_least_risk(student, post, cost):
    """Judge decisions by their risk, so that every way of breaking a tie passes."""
    decisions = student.decide_with_reject(post, cost)
    assert_shape(decisions, (len(post),), "the decisions")
    for row, decision in zip(post, decisions, strict=True):
        risks = {-1: cost, **dict(enumerate(1 - row))}
        assert decision in risks, f"The decision {decision} is neither a class nor -1."
        assert risks[decision] <= min(risks.values()) + 1e-9, (
            f"For the posterior {row} and the cost {cost}, the decision {decision} is not the best."
        )


@check("posterior", points=2)
def test_posterior_of_any_shape(student, reference, rng):
    """Posteriors are right for every shape, and for integer log-likelihoods.

    Each row is one sample, and is normalised by itself. Try a square table and a single column.
    """
    for n, classes, _ in SIZES:
        arguments = 2 * rng.normal(size=(n, classes)), posteriors(rng, 1, classes)[0]
        assert_close(student.posterior(*arguments), reference.posterior(*arguments))
    arguments = np.array([[-1, 0, 2], [-3, -3, -4]]), np.array([0.5, 0.3, 0.2])
    assert_close(student.posterior(*arguments), reference.posterior(*arguments))


@check("posterior", points=2)
def test_posterior_at_the_extremes(student, reference):
    """Posteriors stay accurate for huge and tiny likelihoods, and for tiny priors.

    Rows may be on very different scales. Do not clip, and do not add a small number to anything.
    """
    log_lik = np.array([[-1e4, -9999, -9998], [1e4, 9998, -1e4], [0, 1, -800], [-900, -901, -855]])
    for prior in (np.array([0.2, 0.5, 0.3]), np.array([0.25, 0.75, 1e-20])):
        assert_close(student.posterior(log_lik, prior), reference.posterior(log_lik, prior))


@check("posterior")
def test_impossible_classes(student):
    """A class with a prior of 0, or a likelihood of 0, gets the posterior 0.

    That holds even if its likelihood is by far the largest. Add the log-prior before you shift.
    """
    log_lik = np.array([[0, 0, 0], [-1, -np.inf, 0], [-5000, -5000, 5000], [-np.inf, -2, -np.inf]])
    expected = [[0.25, 0.75, 0], [1, 0, 0], [0.25, 0.75, 0], [0, 1, 0]]
    assert_close(student.posterior(log_lik, np.array([0.25, 0.75, 0])), expected)
    assert_close(student.posterior(np.array([[3, -2]]), np.array([0, 1])), [[0, 1]])


@check("conditional_risk", points=2)
def test_risks_of_any_shape(student, reference, rng):
    """Risks are right for any numbers of samples, classes and actions.

    Each action has its own row of `loss`, whose entries may be negative.
    """
    for n, classes, actions in SIZES:
        arguments = rng.normal(1, 3, size=(actions, classes)), posteriors(rng, n, classes)
        assert_close(student.conditional_risk(*arguments), reference.conditional_risk(*arguments))


@check("conditional_risk")
def test_risks_from_integers(student, reference, rng):
    """Integer losses and certain posteriors are handled.

    An array of integers cannot hold a fraction, so do not build the result in one.
    """
    loss = np.array([[0, 7, 2], [1, 0, 5], [3, -4, 0]])
    for arguments in [(loss, posteriors(rng, 3, 3)), (loss / 8, CERTAIN)]:
        assert_close(student.conditional_risk(*arguments), reference.conditional_risk(*arguments))


@check("decide_with_reject", points=2)
def test_decisions_have_least_risk(student, rng):
    """Every decision has the least risk, for any number of classes.

    Compare the cost with the chance that the best guess is wrong, row by row.
    """
    for n, classes, cost in [(40, 2, 0.2), (40, 3, 0.4), (8, 8, 0.65), (40, 5, 0.6), (1, 3, 0.3)]:
        assert_least_risk(student, posteriors(rng, n, classes), cost)
    assert_least_risk(student, np.array([[0.7 + 1e-7, 0.3 - 1e-7], [0.7 - 1e-7, 0.3 + 1e-7]]), 0.3)


@check("decide_with_reject", points=2)
def test_decisions_at_ties_and_extreme_costs(student):
    """Ties, certain posteriors, free rejection and very dear rejection are handled.

    A tie between classes is no reason to reject: only the risks count.
    """
    tied = np.array([[0, 0.5, 0.5], [1 / 3, 1 / 3, 1 / 3], [0.125, 0.125, 0.75], [0.4, 0.2, 0.4]])
    for cost in (0.0, 0.25, 0.55, 0.7, 1.0, 3.0):
        assert_least_risk(student, tied, cost)
        assert_least_risk(student, CERTAIN, cost)
    assert_least_risk(student, np.ones((2, 1)), 0.1)


@check("bayes_risk", points=2)
def test_bayes_risk_of_any_table(student, reference, rng):
    """The Bayes risk is right for any table and any loss.

    Choose the action for each $x$ separately. The rows of `joint` already carry the weight $P(x)$.
    """
    for m, classes, actions in SIZES:
        joint = posteriors(rng, 1, m * classes).reshape(m, classes)
        loss = rng.normal(1, 3, size=(actions, classes))
        assert_close(student.bayes_risk(joint, loss), reference.bayes_risk(joint, loss))


@check("bayes_risk")
def test_bayes_risk_with_zeros(student):
    """Values of $x$ and classes that never occur add nothing.

    The posterior at such an $x$ is 0/0. You can do without it.
    """
    joint = np.array([[0.3, 0.1, 0], [0, 0, 0], [0.2, 0.4, 0]])
    assert_close(student.bayes_risk(joint, 1 - np.eye(3, dtype=int)), 0.3)
    assert_close(student.bayes_risk(np.diag([0.2, 0.5, 0.3]), 1 - np.eye(3)), 0)
    loss = np.array([[0, 2.5], [4, -0.5]])
    assert_close(student.bayes_risk(np.array([[0, 0], [0, 1]]), loss), -0.5)
