"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, check

PRIOR = np.array([0.9, 0.1])
LOSS = np.array([[0.0, 10], [1, 0]])


@check("posterior")
def test_posterior_of_the_lesson(student):
    """The rattling part and the quiet part get the lesson's posteriors."""
    log_lik = np.log([[0.4, 0.9], [0.6, 0.1]])
    assert_close(student.posterior(log_lik, PRIOR), [[0.8, 0.2], [54 / 55, 1 / 55]])


@check("posterior")
def test_posterior_of_tiny_likelihoods(student):
    """Multiplying every likelihood by $e^{-2000}$ changes nothing.

    `np.exp(-2000)` is 0. Subtract the row's largest score before you exponentiate.
    """
    assert_close(student.posterior(np.log([[0.4, 0.9]]) - 2000, PRIOR), [[0.8, 0.2]])


@check("conditional_risk")
def test_risks_of_the_lesson(student):
    """Keeping the rattling part has the risk 2, and replacing it 0.8."""
    assert_close(student.conditional_risk(LOSS, np.array([[0.8, 0.2]])), [[2, 0.8]])


@check("conditional_risk")
def test_risks_with_a_third_action(student):
    """An action that always costs 0.5 gets a third column of risks."""
    loss, post = np.vstack([LOSS, [0.5, 0.5]]), np.array([[0.8, 0.2], [1, 0]])
    assert_close(student.conditional_risk(loss, post), [[2, 0.8, 0.5], [0, 1, 0.5]])


@check("decide_with_reject")
def test_decisions_by_hand(student):
    """At a cost of 0.25, a guess needs a posterior of 0.75."""
    post = np.array([[0.1, 0.8, 0.1], [0.7, 0.2, 0.1], [0.9, 0, 0.1], [0.3, 0.3, 0.4]])
    assert_close(student.decide_with_reject(post, 0.25), [1, -1, 0, -1], "the decisions")


@check("bayes_risk")
def test_bayes_risk_of_the_lesson(student):
    """The lesson's Bayes risk is 0.46 with listening, and 0.9 without."""
    assert_close(student.bayes_risk(np.array([[0.36, 0.09], [0.54, 0.01]]), LOSS), 0.46)
    assert_close(student.bayes_risk(np.array([[0.9, 0.1]]), LOSS), 0.9)
