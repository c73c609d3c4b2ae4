import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax

from solutions.bayes_decision import bayes_decision


def risk_of_rule(rule, joint, loss):
    return sum(joint[x, k] * loss[rule[x], k] for x, k in np.ndindex(joint.shape))


def least_risk_of_any_rule(joint, loss):
    rules = itertools.product(range(len(loss)), repeat=len(joint))
    return min(risk_of_rule(rule, joint, loss) for rule in rules)


def random_joint(rng):
    return rng.dirichlet(np.full(12, 0.5)).reshape(4, 3)


def test_the_likelier_class_can_lose():
    post = bayes_decision.posterior(np.log([[0.4, 0.9]]), np.array([0.9, 0.1]))
    assert_allclose(post, [[0.8, 0.2]])
    assert_allclose(bayes_decision.conditional_risk(np.array([[0, 10], [1, 0]]), post), [[2, 0.8]])


def test_posterior_matches_scipy_at_any_scale():
    rng = np.random.default_rng(0)
    log_lik = rng.normal(size=(3, 4)) + np.array([[-9000], [0], [9000]])
    prior = rng.dirichlet(np.ones(4))
    expected = softmax(log_lik + np.log(prior), axis=1)
    assert_allclose(bayes_decision.posterior(log_lik, prior), expected)


@pytest.mark.parametrize("seed", range(5))
def test_no_rule_beats_the_least_conditional_risk(seed):
    rng = np.random.default_rng(seed)
    joint, loss = random_joint(rng), rng.normal(size=(4, 3))
    prior = joint.sum(axis=0)
    post = bayes_decision.posterior(np.log(joint / prior), prior)
    rule = bayes_decision.conditional_risk(loss, post).argmin(axis=1)
    best = least_risk_of_any_rule(joint, loss)
    assert_allclose(risk_of_rule(rule, joint, loss), best)
    assert_allclose(bayes_decision.bayes_risk(joint, loss), best)


@pytest.mark.parametrize("cost", [0, 0.1, 0.3, 0.5, 2])
def test_no_rule_beats_the_reject_rule(cost):
    joint = random_joint(np.random.default_rng(1))
    loss = np.vstack([1 - np.eye(3), np.full(3, cost)])  # the decision -1 indexes the last row
    rule = bayes_decision.decide_with_reject(joint / joint.sum(axis=1, keepdims=True), cost)
    assert_allclose(risk_of_rule(rule, joint, loss), least_risk_of_any_rule(joint, loss))


def test_rejection_stops_at_one_minus_one_over_k():
    uniform = np.full((1, 4), 0.25)
    assert bayes_decision.decide_with_reject(uniform, 0.75)[0] != -1
    assert bayes_decision.decide_with_reject(uniform, 0.7499)[0] == -1
