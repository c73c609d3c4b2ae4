import math

import numpy as np


def posterior(log_lik, prior):
    rows = []
    for sample in log_lik:
        scores = [
            float(value) + math.log(weight) if weight > 0 else -math.inf
            for value, weight in zip(sample, prior, strict=True)
        ]
        evidence = np.logaddexp.reduce(scores)
        rows.append([math.exp(score - evidence) for score in scores])
    return rows


def conditional_risk(loss, post):
    return [[math.fsum(action * belief) for action in loss] for belief in post]


def decide_with_reject(post, cost):
    decisions = []
    for belief in post:
        best, least = -1, cost
        for k in reversed(range(len(belief))):
            risk = math.fsum(q for other, q in enumerate(belief) if other != k)
            if risk < least:
                best, least = k, risk
        decisions.append(best)
    return decisions


def bayes_risk(joint, loss):
    total = 0.0
    for row in joint:
        mass = row.sum()
        if mass > 0:
            total += mass * min(conditional_risk(loss, [row / mass])[0])
    return total
