import numpy as np

from grader.checks import Mistake

EIGENVALUES = "np.linalg.eigvalsh((K + K.T) / 2).min() >= -tol"
WEIGHT = "math.sqrt(math.factorial(degree) / repeats)"


def inner_products(features):
    """What a feature map shows, in whichever order its features come."""
    return np.inner(features, features)


MISTAKES = [
    Mistake(
        "gaussian_lacks_two",
        "gram_matrix",
        title="The Gaussian kernel divides by $\\sigma^2$ alone",
        hint="The denominator is $2\\sigma^2$, as in the normal density.",
        edits={"(2 * sigma**2)": "sigma**2"},
    ),
    Mistake(
        "sigma_not_squared",
        "gram_matrix",
        title="The Gaussian kernel does not square $\\sigma$",
        hint="$\\sigma$ is a length, so a squared distance is divided by $2\\sigma^2$.",
        edits={"(2 * sigma**2)": "(2 * sigma)"},
    ),
    Mistake(
        "laplace_uses_l1",
        "gram_matrix",
        title="The Laplace kernel sums absolute differences",
        hint="Some libraries do. This exercise uses the Euclidean distance.",
        edits={"-distances / sigma": "-np.abs(X[:, None] - Z[None]).sum(axis=2) / sigma"},
    ),
    Mistake(
        "constant_outside_power",
        "gram_matrix",
        title="The constant is added after the power",
        hint="It belongs inside: $(c + x^\\top z)^d$. That is what brings in the lower degrees.",
        edits={"(c + products) ** degree": "c + products**degree"},
    ),
    Mistake(
        "integer_overflow",
        "gram_matrix",
        title="The power is taken in integers",
        hint="numpy's integers wrap round past about $9 \\times 10^{18}$. Convert to floats first.",
        edits={"X.astype(float)": "X"},
    ),
    Mistake(
        "singular_rejected",
        "is_psd",
        title="Singular matrices are rejected",
        hint="That tests for a *definite* matrix. A Gram matrix may have zero eigenvalues.",
        edits={">= -tol": "> tol"},
    ),
    Mistake(
        "leading_minors",
        "is_psd",
        title="Only the leading minors are tested",
        hint="One zero minor can hide a negative eigenvalue behind it. Test the eigenvalues.",
        edits={EIGENVALUES: "all(np.linalg.det(K[:i, :i]) >= -tol for i in range(1, len(K) + 1))"},
    ),
    Mistake(
        "symmetry_unchecked",
        "is_psd",
        title="Symmetry is not tested",
        hint="Good eigenvalues do not make a matrix symmetric. Compare `K` with `K.T` first.",
        edits={"np.abs(K - K.T).max() > tol": "False"},
    ),
    Mistake(
        "entries_for_eigenvalues",
        "is_psd",
        title="The entries are tested, not the eigenvalues",
        hint="An inner product can be negative, and positive entries can hide a negative eigenvalue.",
        edits={EIGENVALUES: "K.min() >= -tol"},
    ),
    Mistake(
        "cross_features_unweighted",
        "polynomial_features",
        title="The cross features lack their $\\sqrt2$",
        hint="$(a + b)^2$ holds $ab$ twice. Weight each monomial by the root of its coefficient.",
        edits={WEIGHT: "1"},
        summary=inner_products,
    ),
    Mistake(
        "coefficient_not_rooted",
        "polynomial_features",
        title="Each feature carries its whole coefficient",
        hint="An inner product multiplies two features, so each needs only the square root.",
        edits={WEIGHT: "math.factorial(degree) / repeats"},
        summary=inner_products,
    ),
    Mistake(
        "constant_not_rooted",
        "polynomial_features",
        title="The extra coordinate is $c$",
        hint="It is multiplied by itself in $x^\\top z$, so it must be $\\sqrt c$.",
        edits={"math.sqrt(c)": "float(c)"},
        summary=inner_products,
    ),
    Mistake(
        "labels_left_out",
        "kernel_decision_function",
        title="The labels are left out",
        hint="The multipliers are never negative. Each point's sign comes from $y_i$.",
        edits={"(alpha * y)": "alpha"},
    ),
    Mistake(
        "offset_subtracted",
        "kernel_decision_function",
        title="The offset is subtracted",
        hint="Some texts subtract $b$. This course adds it.",
        edits={"y) + b": "y) - b"},
    ),
    Mistake(
        "sign_for_score",
        "kernel_decision_function",
        title="The predicted label is returned",
        hint="Return the score itself. Its size says how far the point is from the boundary.",
        edits={
            "kernel(X_new, X_train) @ (alpha * y) + b": (
                "np.sign(kernel(X_new, X_train) @ (alpha * y) + b)"
            )
        },
    ),
]
