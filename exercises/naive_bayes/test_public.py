"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, assert_shape, check

MESSAGES = np.array([[0, 0], [0, 0], [1, 1], [2, 1], [1, 1]]), np.array([0, 0, 0, 1, 1])
PRIORS = np.array([3 / 5, 2 / 5])
TABLES = [
    np.array([[1 / 2, 1 / 3, 1 / 6], [1 / 5, 2 / 5, 2 / 5]]),
    np.array([[3 / 5, 2 / 5], [1 / 4, 3 / 4]]),
]


def assert_tables(tables, expected):
    assert_close(len(tables), len(expected), "the number of tables")
    for j, table in enumerate(tables):
        assert_close(table, expected[j], f"the table of feature {j}")


def assert_same_odds(scores, expected):
    """Compare scores, allowing any one number to be added to a row."""
    assert_shape(np.where(np.isneginf(scores), 0, scores), expected.shape, "the table of scores")
    best = expected.argmax(axis=1)[:, None]
    anchors = np.take_along_axis(scores, best, axis=1)
    assert np.isfinite(anchors).all(), "A class that is possible has the score -inf."
    assert_close(
        scores - anchors,
        expected - expected.max(axis=1, keepdims=True),
        "the table of scores, less that of each row's likeliest class,",
        atol=1e-6,
    )


@check("fit_categorical_nb")
def test_lesson_tables(student):
    """The lesson's messages give its priors and tables, with $\\alpha = 1$."""
    priors, tables = student.fit_categorical_nb(*MESSAGES, 1.0)
    assert_close(priors, PRIORS, "the vector of priors")
    assert_tables(tables, TABLES)


@check("fit_categorical_nb")
def test_no_smoothing(student):
    """With $\\alpha = 0$ the tables hold plain frequencies, zeros included."""
    _, tables = student.fit_categorical_nb(*MESSAGES, 0.0)
    assert_tables(tables, [[[2 / 3, 1 / 3, 0], [0, 1 / 2, 1 / 2]], [[2 / 3, 1 / 3], [0, 1]]])


@check("fit_gaussian_nb")
def test_gaussian_fit_by_hand(student):
    """Each class has its own mean and variance for each feature."""
    X = np.array([[0.0, 1, 5], [1, 0, 2], [4, 7, 6], [4, 3, 2], [7, 0, 2]])
    priors, means, variances = student.fit_gaussian_nb(X, np.array([1, 0, 1, 0, 0]))
    assert_close(priors, [3 / 5, 2 / 5], "the vector of priors")
    assert_close(means, [[4, 1, 2], [2, 4, 5.5]], "the table of means")
    assert_close(variances, [[6, 2, 0], [4, 9, 0.25]], "the table of variances")


@check("log_joint")
def test_lesson_scores(student):
    """The lesson's model gives $(2, 0)$ the joint probabilities 0.06 and 0.04."""
    scores = student.log_joint(np.array([[2, 0], [0, 0], [1, 1]]), (PRIORS, TABLES))
    assert_same_odds(scores, np.log([[0.06, 0.04], [0.18, 0.02], [0.08, 0.12]]))


@check("log_joint")
def test_gaussian_scores_by_hand(student):
    """The classes $N(0, 1)$ and $N(2, 4)$ are scored with their priors and their widths."""
    model = np.array([0.2, 0.8]), np.array([[0.0], [2]]), np.array([[1.0], [4]])
    # Each prior is divided by its class's standard deviation.
    expected = np.log([0.2, 0.4]) - np.array([[0, 0.5], [2, 0], [8, 0.5]])
    assert_same_odds(student.log_joint(np.array([[0.0], [2], [4]]), model), expected)


@check("predict_proba")
def test_posteriors_by_hand(student):
    """Each row's joint probabilities are scaled to sum to one."""
    scores = np.log([[0.06, 0.04], [0.18, 0.02], [0.08, 0.12]])
    assert_close(student.predict_proba(scores), [[0.6, 0.4], [0.9, 0.1], [0.4, 0.6]])


@check("predict_proba")
def test_posteriors_of_tiny_joints(student):
    """Scores near $-1000$ still give a posterior, and $-\\infty$ gets none of it.

    `np.exp` rounds to zero below about $-745$. Subtract the row's largest score first.
    """
    scores = np.array([[-1000, -1000 + np.log(3), -np.inf]])
    assert_close(student.predict_proba(scores), [[1 / 4, 3 / 4, 0]])
