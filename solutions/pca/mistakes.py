import numpy as np

from grader.checks import Mistake


def spectrum(fit):
    """What a fit shows whichever eigenvectors it chose."""
    _, U, variances = fit
    return variances, bool(np.allclose(U.T @ U, np.eye(U.shape[1]), atol=1e-6))


def unsigned(fit):
    _, U, variances = fit
    return variances, np.abs(U)


MISTAKES = [
    Mistake(
        "centring_skipped",
        "covariance",
        title="The data are not centred",
        hint="A covariance measures spread about the mean. Subtract each column's mean first.",
        edits={"X - X.mean(axis=0)": "X"},
    ),
    Mistake(
        "one_over_n_lost",
        "covariance",
        title="The outer products are summed, not averaged",
        hint="Without the factor $1/n$, the variances grow with the number of samples.",
        edits={" / len(X)": ""},
    ),
    Mistake(
        "divides_by_n_minus_one",
        "covariance",
        title="The covariance divides by $n - 1$",
        hint="Many libraries do, but this course divides by $n$.",
        edits={"len(X)": "(len(X) - 1)"},
    ),
    Mistake(
        "squared_norms_for_outer_products",
        "covariance",
        title="Squared norms stand in for outer products",
        hint="For a one-dimensional array `.T` does nothing, so `v @ v.T` is one number. Use `np.outer`.",
        edits={"centred.T @ centred": "sum(v @ v.T for v in centred)"},
    ),
    Mistake(
        "squared_norms_fill_the_matrix",
        "covariance",
        title="Each sample adds its squared norm to every entry",
        hint="For a one-dimensional array `v @ v.T` is one number, which numpy adds everywhere. Use `np.outer`.",
        edits={"centred.T @ centred": "np.full((X.shape[1],) * 2, (centred**2).sum())"},
    ),
    Mistake(
        "smallest_eigenvalues_kept",
        "fit_pca",
        title="The smallest eigenvalues come first",
        hint="`np.linalg.eigh` lists them in rising order. The principal directions are at the other end.",
        edits={"np.argsort(-values)": "np.argsort(values)"},
        summary=spectrum,
    ),
    Mistake(
        "fit_without_centring",
        "fit_pca",
        title="The directions are fitted to uncentred data",
        hint="The first direction then leans towards the mean. Decompose the covariance, or the centred data.",
        edits={"covariance(X)": "X.T @ X / len(X)"},
        summary=spectrum,
    ),
    Mistake(
        "unit_length_without_orthogonality",
        "fit_pca",
        title="The directions are not orthogonal where eigenvalues are equal",
        hint="`np.linalg.eig` promises only unit length. `np.linalg.eigh` gives orthonormal vectors for a symmetric matrix.",
        edits={"np.linalg.eigh(covariance(X))": "map(np.real, np.linalg.eig(covariance(X)))"},
        summary=spectrum,
    ),
    Mistake(
        "eigenvectors_from_rows",
        "fit_pca",
        title="The eigenvectors are read from rows",
        hint="`np.linalg.eigh` returns them in columns: eigenvalue `j` goes with `vectors[:, j]`.",
        edits={"vectors[:, kept]": "vectors[kept].T"},
        summary=unsigned,
    ),
    Mistake(
        "mean_not_restored",
        "project_and_reconstruct",
        title="The reconstruction leaves out the mean",
        hint="The scores describe a point's offset from the mean, so add the mean back.",
        edits={"U.T + mean": "U.T"},
    ),
    Mistake(
        "centred_by_own_mean",
        "project_and_reconstruct",
        title="New points are centred on their own mean",
        hint="Use the training mean that you are given. A point's scores must not depend on its company.",
        edits={"    scores = ": "    mean = X.mean(axis=0)\n    scores = "},
    ),
    Mistake(
        "index_for_count",
        "components_for_variance",
        title="The result is an index, not a count",
        hint="Entry 0 of `np.cumsum(variances)` is what *one* component keeps.",
        edits={"[0, *variances]": "variances"},
    ),
    Mistake(
        "averaged_over_features",
        "linear_autoencoder_loss",
        title="The error is averaged over the features too",
        hint="A squared distance sums over the features. Divide by the number of rows only.",
        edits={".sum() / len(X)": ".mean()"},
    ),
    Mistake(
        "autoencoder_without_centring",
        "linear_autoencoder_loss",
        title="The autoencoder is given uncentred data",
        hint="It has no biases, so subtract the mean before you encode.",
        edits={"X - X.mean(axis=0)": "X"},
    ),
]
