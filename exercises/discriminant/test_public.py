"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, assert_shape, check

LESSON = np.array([[-1.0], [1], [-1], [1], [-1], [1], [1], [3]]), np.array([0] * 6 + [1] * 2)
# Class 0 has the mean (1, 1), class 1 has (6, 2), and class 2 has (-2, 3).
PLANE = (
    np.array([[0.0, 0], [5, 3], [2, 2], [7, 1], [0, 1], [2, 1], [-2, 1], [-2, 5]]),
    np.array([0, 1, 0, 1, 0, 0, 2, 2]),
)


def assert_same_odds(scores, expected):
    """Compare scores, allowing any one number to be added to a row."""
    expected = np.asarray(expected)
    assert_shape(scores, expected.shape, "the table of scores")
    assert_close(
        scores - scores[:, :1],
        expected - expected[:, :1],
        "the table of scores, less its first column,",
        atol=1e-6,
    )


@check("fit_indicator_regression")
def test_indicator_regression_by_hand(student):
    """The lesson's data give the lines $6/7 - 3x/14$ and $1/7 + 3x/14$."""
    assert_close(student.fit_indicator_regression(*LESSON), [[6 / 7, 1 / 7], [-3 / 14, 3 / 14]])


@check("fit_indicator_regression")
def test_middle_class_is_masked(student):
    """The middle one of three evenly spaced classes gets a flat line at $1/3$."""
    X, y = np.array([[-1.0], [0], [1]]), np.array([0, 1, 2])
    assert_close(student.fit_indicator_regression(X, y), [[1 / 3] * 3, [-1 / 2, 0, 1 / 2]])


@check("fit_qda")
def test_qda_by_hand(student):
    """Three classes in the plane each get a prior, a mean and a covariance."""
    priors, means, covariances = student.fit_qda(*PLANE)
    assert_close(priors, [1 / 2, 1 / 4, 1 / 4], "the vector of priors")
    assert_close(means, [[1, 1], [6, 2], [-2, 3]], "the table of means")
    expected = [[[1, 0.5], [0.5, 0.5]], [[1, -1], [-1, 1]], [[0, 0], [0, 4]]]
    assert_close(covariances, expected, "the stack of covariances")


@check("fit_lda")
def test_lda_by_hand(student):
    """Three classes of unequal size share one pooled covariance."""
    priors, means, covariance = student.fit_lda(*PLANE)
    assert_close(priors, [1 / 2, 1 / 4, 1 / 4], "the vector of priors")
    assert_close(means, [[1, 1], [6, 2], [-2, 3]], "the table of means")
    assert_close(covariance, [[0.75, 0], [0, 1.5]], "the covariance")


@check("discriminant_scores")
def test_lesson_log_odds(student):
    """The lesson's model has the log-odds $2x - 2 - \\ln 3$."""
    x = np.array([0, 1 + np.log(3) / 2, 3])
    model = np.array([0.75, 0.25]), np.array([[0.0], [2]]), np.array([[1.0]])
    expected = np.column_stack([np.zeros(3), 2 * x - 2 - np.log(3)])
    assert_same_odds(student.discriminant_scores(x[:, None], *model), expected)


@check("discriminant_scores")
def test_wide_class_against_narrow(student):
    """Of two classes with one mean, the narrow one wins near it and the wide one far away.

    With the covariances $I$ and $4I$ in the plane, the log-odds are $\\frac38\\|x\\|^2 - \\ln 4$.
    """
    X = np.array([[0.0, 0], [2, 0], [2, -2]])
    model = np.array([0.5, 0.5]), np.zeros((2, 2)), np.array([np.eye(2), 4 * np.eye(2)])
    expected = [[0, -np.log(4)], [0, 1.5 - np.log(4)], [0, 3 - np.log(4)]]
    assert_same_odds(student.discriminant_scores(X, *model), expected)
