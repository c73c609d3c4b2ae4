"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, assert_shape, check

LESSON_X = np.array([[4.0, 4], [0, 0], [3, 1], [1, 3]])
DIAGONAL = np.array([[1.0], [1]]) / np.sqrt(2)


def assert_orthonormal(U, shape):
    assert_shape(U, shape, "`U`")
    assert_close(U.T @ U, np.eye(shape[1]), "`U.T @ U`", atol=1e-6)


@check("covariance")
def test_covariance_by_hand(student):
    """The lesson's four points have the covariance in its table."""
    assert_close(student.covariance(LESSON_X), [[2.5, 1.5], [1.5, 2.5]])


@check("covariance")
def test_covariance_ignores_a_shift(student):
    """Moving all the points by $10^8$ leaves the covariance as it was.

    Subtract the mean before you multiply. Products near $10^{16}$ have no decimal places left.
    """
    moved = LESSON_X + np.array([1e8 + 0.3, -1e8])
    assert_close(student.covariance(moved), [[2.5, 1.5], [1.5, 2.5]], atol=1e-4)


@check("fit_pca")
def test_lesson_example(student):
    """The lesson's points have the variances 4 and 1, along the two diagonals."""
    mean, U, variances = student.fit_pca(LESSON_X, 2)
    assert_close(mean, [2, 2], "the mean")
    assert_close(variances, [4, 1], "`variances`", atol=1e-6)
    assert_orthonormal(U, (2, 2))
    slope = U[1, 0] / U[0, 0] if U[0, 0] else np.inf
    assert_close(slope, 1.0, "the slope of the first direction", atol=1e-6)


@check("fit_pca")
def test_directions_are_columns(student):
    """Points spread along the axes give those axes as the columns of `U`, widest first."""
    X = np.vstack([np.diag([3.0, 9, 6]), -np.diag([3.0, 9, 6])]) + np.array([1, 2, 3])
    _, U, variances = student.fit_pca(X, 2)
    assert_close(variances, [27, 12], "`variances`", atol=1e-6)
    assert_close(np.abs(U), [[0, 0], [1, 0], [0, 1]], "`abs(U)`", atol=1e-6)


@check("fit_pca")
def test_more_directions_than_points(student):
    """Two points in five dimensions still give five orthonormal directions.

    Four of them share the eigenvalue 0. `np.linalg.eig` does not make those orthogonal.
    """
    _, U, variances = student.fit_pca(np.array([[1.0, 2, 3, 4, 5], [-1, -2, -3, -4, -5]]), 5)
    assert_close(variances, [55, 0, 0, 0, 0], "`variances`", atol=1e-6)
    assert_orthonormal(U, (5, 5))


@check("project_and_reconstruct")
def test_projection_by_hand(student):
    """The lesson's points have the scores and reconstructions in its table."""
    scores, rebuilt = student.project_and_reconstruct(LESSON_X, np.array([2.0, 2]), DIAGONAL)
    assert_close(scores, np.sqrt(8) * np.array([[1], [-1], [0], [0]]), "the matrix of scores")
    assert_close(rebuilt, [[4, 4], [0, 0], [2, 2], [2, 2]], "the reconstruction")


@check("components_for_variance")
def test_components_by_hand(student):
    """The variances 6, 3, 1 and 0 need more components as the fraction rises, but never four."""
    for fraction, expected in [(0.5, 1), (0.7, 2), (0.9, 2), (1.0, 3), (0.0, 0)]:
        k = student.components_for_variance(np.array([6.0, 3, 1, 0]), fraction)
        assert_close(k, expected, f"the count for the fraction {fraction}")


@check("linear_autoencoder_loss")
def test_autoencoder_by_hand(student):
    """The first direction loses only the discarded eigenvalue, and the first axis loses more."""
    assert_close(student.linear_autoencoder_loss(LESSON_X, 3 * DIAGONAL.T, DIAGONAL / 3), 1.0)
    axis = np.array([[1.0], [0]])
    assert_close(student.linear_autoencoder_loss(LESSON_X, axis.T, axis), 2.5)
