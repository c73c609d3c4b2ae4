"""Bayes decisions. Arrays may hold floats or integers. No function may change its arguments."""

import numpy as np
from numpy.typing import NDArray


def posterior(log_lik: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """The probability of each class for each sample, by Bayes' rule.

    log_lik: shape (n, K), with n >= 1 and K >= 1. Entry [i, k] is ln f_k(x_i). It lies in
        [-1e4, 1e4], or is -inf where class k cannot produce sample i.
    prior: shape (K,). Probabilities, not logarithms, that sum to 1. Some may be 0.
    Every sample has at least one class with a positive prior and a finite log-likelihood.
    Returns shape (n, K), each row summing to 1, and accurate over that whole range.

    Example: log_lik = [[ln 0.4, ln 0.9]] and prior = [0.9, 0.1] give [[0.8, 0.2]].
    """
    # BEGIN SOLUTION: add the log-prior, subtract each row's largest score, then normalise.
    with np.errstate(divide="ignore"):
        scores = log_lik + np.log(prior)
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)
    # END SOLUTION


def conditional_risk(loss: np.ndarray, post: np.ndarray) -> np.ndarray:
    """The expected loss of each action for each sample.

    loss: shape (A, K), with A >= 1 and K >= 1. Entry [a, k] is the loss of action a when the
        class is k. It is any finite number: a negative loss is a reward.
    post: shape (n, K), with n >= 1. Row i is the posterior of sample i.
    Returns shape (n, A). Entry [i, a] is R(a | x_i).

    Example: loss = [[0, 10], [1, 0]] and post = [[0.8, 0.2]] give [[2, 0.8]].
    """
    # BEGIN SOLUTION: weight each action's row of losses by each sample's posterior.
    return post @ loss.T
    # END SOLUTION


def decide_with_reject(post: np.ndarray, cost: float) -> NDArray[np.int_]:
    """The decision of least risk for each sample: a class in 0..K-1, or -1 to reject.

    A right guess costs 0, a wrong guess costs 1, and rejecting costs `cost`.

    post: shape (n, K), with n >= 1 and K >= 1. Row i is the posterior of sample i.
    cost: at least 0, and possibly above 1.
    Returns integers of shape (n,). Where two decisions have equal risk, either will do.

    Example: post = [[0.1, 0.9], [0.6, 0.4]] and cost = 0.25 give [1, -1].
    """
    # BEGIN SOLUTION: find each row's likeliest class, and compare its risk with the cost.
    unsure = post.max(axis=1) < 1 - cost
    return np.where(unsure, -1, post.argmax(axis=1))
    # END SOLUTION


def bayes_risk(joint: np.ndarray, loss: np.ndarray) -> float:
    """The expected loss of the best decision rule, where x has m possible values.

    joint: shape (m, K), with m >= 1 and K >= 1. Entry [x, k] is P(x, k), so the whole table sums
        to 1. A value of x, or a class, may have probability 0.
    loss: shape (A, K), as for conditional_risk.

    Example: joint = [[0.36, 0.09], [0.54, 0.01]] and loss = [[0, 10], [1, 0]] give 0.46.
    """
    # BEGIN SOLUTION: find the best action for each x, and add up what each x contributes.
    weighted_risks = joint @ loss.T
    return weighted_risks.min(axis=1).sum()
    # END SOLUTION
