"""Checks that you can run yourself, with `grade check` or `pytest`."""

import math

import numpy as np

from grader.checks import assert_close, check

LESSON_POINTS = np.array([[1.0, 2], [3, -1]])


def polynomial(degree, c):
    def kernel(A, B):
        return (c + np.asarray(A, dtype=float) @ np.asarray(B, dtype=float).T) ** degree

    return kernel


def features_of(student, X, degree, c):
    features = student.polynomial_features(X, degree, c)
    assert features.ndim == 2, "The features must be a matrix."
    assert len(features) == len(X), "The features must have one row for each point."
    most = math.comb(X.shape[1] + degree, degree)
    assert features.shape[1] <= most, f"There are {features.shape[1]} features, but {most} suffice."
    return features


@check("gram_matrix")
def test_inner_product_kernels_by_hand(student):
    """The linear and polynomial kernels are right on the lesson's points."""
    X = LESSON_POINTS
    assert_close(student.gram_matrix(X[:1], X, "linear"), [[5.0, 1]], "the linear kernel")
    assert_close(student.gram_matrix(X, X, "polynomial", c=0.0), [[25.0, 1], [1, 100]])
    assert_close(student.gram_matrix(X, X[:1], "polynomial", degree=3, c=2.0), [[343.0], [27]])


@check("gram_matrix")
def test_distance_kernels_by_hand(student):
    """The Gaussian and Laplace kernels are right at the distances 0 and 5, with $\\sigma = 2$."""
    X, Z = np.array([[1.0, 1]]), np.array([[1.0, 1], [4, 5]])
    for kind, exponent in [("gaussian", -25 / 8), ("laplace", -5 / 2)]:
        actual = student.gram_matrix(X, Z, kind, sigma=2.0)
        assert_close(actual, np.exp([[0, exponent]]), f"the {kind} kernel", atol=1e-6)


@check("is_psd")
def test_lesson_matrices(student):
    """A singular Gram matrix is accepted, and $\\operatorname{diag}(0, -1)$ is not."""
    assert student.is_psd(np.array([[1.0, 2], [2, 4]]), 1e-9), "An eigenvalue may be zero."
    assert not student.is_psd(np.diag([0.0, -1]), 1e-9), "diag(0, -1) has a negative eigenvalue."


@check("is_psd")
def test_symmetry_matters(student):
    """A positive definite matrix is accepted, but not once its symmetry is broken."""
    assert student.is_psd(np.array([[2.0, -1], [-1, 2]]), 1e-9), "The eigenvalues are 1 and 3."
    assert not student.is_psd(np.array([[2.0, 0], [-1, 2]]), 1e-9), "This one is not symmetric."


@check("polynomial_features")
def test_features_of_the_lesson_points(student):
    """The features' inner products are $(c + x^\\top z)^2$, for $c = 0$ and $c = 3$."""
    for c, gram in [(0.0, [[25.0, 1], [1, 100]]), (3.0, [[64.0, 16], [16, 169]])]:
        features = features_of(student, LESSON_POINTS, 2, c)
        assert_close(features @ features.T, gram, "the matrix of inner products")


@check("kernel_decision_function")
def test_scores_by_hand(student):
    """The lesson's classifier gives its two training points and the origin the right scores."""
    X_new, y, alpha = np.vstack([LESSON_POINTS, [0, 0]]), np.array([1, -1]), np.array([0.1, 0.1])
    scores = student.kernel_decision_function(X_new, LESSON_POINTS, y, alpha, 0.5, polynomial(2, 0))
    assert_close(scores, [2.9, -9.4, 0.5])
