import numpy as np
import pytest

from exercises.kernels.test_public import features_of, polynomial
from grader.checks import assert_close, check

# (n, m, p). Equal sizes hide a transpose from numpy, and ones invite a stray squeeze.
SIZES = [(5, 3, 2), (4, 4, 4), (1, 3, 5), (3, 1, 1), (1, 1, 3)]
KINDS = ["linear", "polynomial", "gaussian", "laplace"]


def assert_gram(student, reference, X, Z, kind, **parameters):
    actual = student.gram_matrix(X, Z, kind, **parameters)
    expected = reference.gram_matrix(X, Z, kind, **parameters)
    assert_close(actual, expected, f"the {kind} kernel", atol=1e-6)


def assert_gram_of_any_shape(student, reference, rng, kind):
    settings = [(3, 0.5, 1.7), (1, 2.0, 3.0), (4, 0.0, 2.5), (2, 3.0, 0.6), (5, 1.5, 1.3)]
    for (n, m, p), (degree, c, sigma) in zip(SIZES, settings, strict=True):
        X, Z = rng.normal(size=(n, p)), rng.normal(size=(m, p))
        assert_gram(student, reference, X, Z, kind, degree=degree, c=c, sigma=sigma)


@check("gram_matrix", points=2)
def test_inner_product_kernels(student, reference, rng):
    """The linear and polynomial kernels are right for any shapes and parameters.

    Rows belong to `X` and columns to `Z`. The linear kernel ignores `c` and `degree`.
    """
    assert_gram_of_any_shape(student, reference, rng, "linear")
    assert_gram_of_any_shape(student, reference, rng, "polynomial")


@check("gram_matrix")
def test_gaussian_kernel(student, reference, rng):
    """The Gaussian kernel is right for any shapes and width.

    Divide the squared distance by $2\\sigma^2$.
    """
    assert_gram_of_any_shape(student, reference, rng, "gaussian")


@check("gram_matrix")
def test_laplace_kernel(student, reference, rng):
    """The Laplace kernel is right for any shapes and width.

    Divide the Euclidean distance, not its square, by $\\sigma$.
    """
    assert_gram_of_any_shape(student, reference, rng, "laplace")


@check("gram_matrix")
def test_shared_and_integer_points(student, reference, rng):
    """Shared points, distant points, integers and the default parameters are handled.

    A squared distance that rounds to just below 0 has no square root. A power of an integer array
    can overflow without a warning.
    """
    X = rng.normal(size=(30, 4))
    whole = np.array([[10, -20, 30], [9, -20, 29], [0, 0, 0], [-50, 40, 7]])
    for kind in KINDS:
        assert_gram(student, reference, X, X, kind)
        assert_gram(student, reference, whole, whole[:3], kind)
    assert_gram(student, reference, whole, whole, "polynomial", degree=7, c=1)


@check("gram_matrix")
def test_unknown_kernel(student):
    """An unknown kind of kernel raises `ValueError`.

    Do not let a misspelt name fall through to one of the four kernels.
    """
    with pytest.raises(ValueError):
        student.gram_matrix(np.eye(2), np.eye(2), "triangle")


def with_eigenvalues(rng, eigenvalues):
    Q, _ = np.linalg.qr(rng.normal(size=(len(eigenvalues),) * 2))
    K = Q * eigenvalues @ Q.T
    return (K + K.T) / 2


def assert_verdict(student, K, tol, expected, what):
    verdict = student.is_psd(np.array(K), tol)
    assert verdict == expected, f"{what} was {'accepted' if verdict else 'rejected'}."


@check("is_psd", points=2)
def test_definite_singular_and_indefinite(student, rng):
    """Definite and singular Gram matrices are accepted, and indefinite matrices are not.

    The signs of the entries, the diagonal and the determinant do not settle it. Rounding can push
    a zero eigenvalue just below zero.
    """
    for n in (3, 6, 50):
        X, positive = rng.normal(size=(n, 2)), rng.uniform(1, 3, size=n)
        assert_verdict(student, with_eigenvalues(rng, positive), 1e-8, True, "A definite matrix")
        assert_verdict(student, X @ X.T, 1e-8, True, "A singular Gram matrix")
        positive[:2] = -0.1
        K = with_eigenvalues(rng, positive)
        assert_verdict(student, K, 1e-8, False, "An indefinite matrix")
    assert_verdict(student, [[1, 2], [2, 1]], 1e-8, False, "An indefinite matrix")


@check("is_psd")
def test_degenerate_matrices(student):
    """Matrices with zero minors, or with a single entry, are judged rightly.

    Leading minors that are all at least zero do not make a matrix semidefinite.
    """
    for K in ([[0]], [[3]], np.zeros((3, 3)), np.diag([0, 2, 0])):
        assert_verdict(student, K, 1e-8, True, "A semidefinite matrix")
    for K in ([[-2]], np.diag([1, 0, -1]), [[1, 1, 2], [1, 1, 2], [2, 2, 1]], [[0, 1], [1, 0]]):
        assert_verdict(student, K, 1e-8, False, "A matrix with a negative eigenvalue")


@check("is_psd")
def test_asymmetry_and_its_tolerance(student):
    """Asymmetry is allowed up to `tol` in each entry, and no further.

    The tolerance is absolute, however large the entries are.
    """
    skew = np.triu(np.ones((4, 4)), 1)
    for scale, tol in [(1, 1e-3), (1000, 1e-6), (1, 1e-10)]:
        K = scale * (np.eye(4) + 1)
        for part in (skew, skew.T, np.eye(4, k=3)):
            assert_verdict(student, K + 0.8 * tol * part, tol, True, "Asymmetry within tol")
            assert_verdict(student, K + 1.2 * tol * part, tol, False, "Asymmetry beyond tol")


@check("is_psd")
def test_eigenvalues_and_their_tolerance(student, rng):
    """Eigenvalues of the symmetric part are allowed down to `-tol`, and no further.

    The tolerance is absolute, however large the other eigenvalues are.
    """
    for tol in (0.1, 1e-5, 1e-10):
        K = with_eigenvalues(rng, [-0.8 * tol, 1, 20])
        assert_verdict(student, K, tol, True, "An eigenvalue just above -tol")
        K = with_eigenvalues(rng, [-1.2 * tol, 1, 20])
        assert_verdict(student, K, tol, False, "An eigenvalue just below -tol")
    for upper, lower, expected in [(1.3, 0.5, True), (0.5, 1.3, True), (1.5, 0.6, False)]:
        assert_verdict(
            student, [[0, upper], [lower, 0]], 1.0, expected, "A nearly symmetric matrix"
        )


def assert_feature_map(student, X, Z, degree, c):
    left, right = features_of(student, X, degree, c), features_of(student, Z, degree, c)
    assert left.shape[1] == right.shape[1], "The number of features depends on the points."
    expected = polynomial(degree, c)(X, Z)
    assert_close(left @ right.T, expected, "the matrix of inner products", atol=1e-6)


@check("polynomial_features", points=2)
def test_low_degree_features(student, rng):
    """Features of degree 1 and 2 give the kernel, across separate calls.

    Each feature carries the square root of its term's coefficient, which includes a power of $c$.
    Keep a feature even if it is zero at every point that you were given.
    """
    assert_feature_map(student, np.array([[2.0, 0], [-1, 0]]), np.array([[0, 3.0], [1, 2]]), 2, 0.0)
    for p, degree, c in [(3, 2, 1.0), (2, 2, 0.0), (4, 2, 2.5), (1, 2, 0.3), (3, 1, 2.0)]:
        assert_feature_map(student, rng.normal(size=(4, p)), rng.normal(size=(3, p)), degree, c)


@check("polynomial_features", points=2)
def test_high_degree_features(student, rng):
    """Features of degree up to 5 give the kernel, also for integers and for a single point.

    List each monomial once, and count the orders in which its factors can be multiplied. A
    power of an integer array can overflow without a warning.
    """
    for p, degree, c in [(2, 3, 1.0), (3, 4, 0.0), (5, 5, 0.7), (1, 5, 2.0)]:
        assert_feature_map(student, rng.normal(size=(3, p)), rng.normal(size=(1, p)), degree, c)
    assert_feature_map(student, np.array([[1, -2], [0, 0]]), np.array([[3, 0], [2, 1]]), 3, 2)
    assert_feature_map(student, np.array([[20_000]]), np.array([[9000]]), 5, 1)


def gaussian(A, B):
    return np.exp(-((np.asarray(A)[:, None] - np.asarray(B)[None]) ** 2).sum(axis=2) / 4)


def assert_scores(student, reference, *problem):
    assert_close(
        student.kernel_decision_function(*problem), reference.kernel_decision_function(*problem)
    )


@check("kernel_decision_function", points=2)
def test_scores_with_any_kernel(student, reference, rng):
    """Scores are right for any kernel and any numbers of points.

    Return one real score for each new point, not its sign.
    """
    for n, m, p in SIZES:
        X_new, X_train = rng.normal(size=(m, p)), rng.normal(size=(n, p))
        y, alpha = rng.permutation(np.resize([-1, 1], n)), rng.uniform(0.2, 2, size=n)
        for kernel in (gaussian, polynomial(3, 1.0)):
            assert_scores(student, reference, X_new, X_train, y, alpha, rng.normal(), kernel)


@check("kernel_decision_function")
def test_scores_with_zero_multipliers(student, reference):
    """Scores are right for integer inputs, and when some or all multipliers are zero.

    With no support vectors, every new point still gets a score. A tiny multiplier is not zero: the
    kernel's values may be huge.
    """
    X_new, X_train = np.array([[0, 1], [2, 2]]), np.array([[1, 0], [2, 1], [-1, 3]])
    y = np.array([1, 1, -1])
    for alpha in (np.array([2, 0, 1]), np.zeros(3)):
        assert_scores(student, reference, X_new, X_train, y, alpha, -1, gaussian)
    tiny = np.array([2e-10, 0, 1e-10])
    assert_scores(student, reference, 20 * X_new, 20 * X_train, y, tiny, -1, polynomial(3, 1.0))
