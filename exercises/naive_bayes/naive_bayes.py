"""Naive Bayes. No function may change its arguments."""

import numpy as np

CategoricalModel = tuple[np.ndarray, list[np.ndarray]]
GaussianModel = tuple[np.ndarray, np.ndarray, np.ndarray]


def fit_categorical_nb(
    X: np.ndarray, y: np.ndarray, alpha: float
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The classes' shares, and each feature's frequencies (count + alpha) / (n_k + alpha * V_j).

    X: integers >= 0 of shape (n, p), with p >= 1. Feature j has the categories 0..V_j-1, where V_j
        is one more than the largest entry of column j. Some of them may never occur.
    y: integer labels of shape (n,), in any order. Each of 0..K-1 occurs, and K >= 1.
    alpha: at least 0. It smooths the tables, and not the priors.
    Returns (priors, tables). priors has shape (K,). tables is a list of p arrays: tables[j] has
    shape (K, V_j), and tables[j][k, v] is P(x_j = v | class k) itself, not its logarithm.

    Example: X = [[0], [0], [2]], y = [0, 0, 1] and alpha = 1 give the priors [2/3, 1/3] and the
    one table [[3/5, 1/5, 1/5], [1/4, 1/4, 2/4]].
    """
    # TODO: for each feature, count every pair of class and category, then smooth.
    raise NotImplementedError


def fit_gaussian_nb(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The classes' shares, and the mean and variance of each feature within each class.

    X: shape (n, p), with p >= 1; floats or integers.
    y: integer labels of shape (n,), in any order. Each of 0..K-1 occurs, and K >= 1.
    Returns (priors, means, variances), of shapes (K,), (K, p) and (K, p). A variance divides by
    n_k, and nothing is added to it: it is 0 where a feature is constant within a class.

    Example: X = [[0], [4], [7]] and y = [0, 0, 1] give ([2/3, 1/3], [[2], [7]], [[4], [0]]).
    """
    # TODO: split the rows by class, and summarise each column of each group.
    raise NotImplementedError


def log_joint(X: np.ndarray, model: CategoricalModel | GaussianModel) -> np.ndarray:
    """The score ln(prior_k) + sum_j ln P(x_j | class k), for each row x and each class k.

    X: shape (m, p), with m >= 1. For a categorical model it holds integers that the tables cover;
        for a Gaussian model, floats or integers.
    model: either (priors, tables) or (priors, means, variances), laid out as the two functions
        above return them. Priors and variances are positive. A table may hold zeros, but each row
        of X is possible in at least one class.
    Returns shape (m, K). A score is -inf where one of its factors is exactly 0. All others must be
    finite and accurate, even where the product or a density is too small for a float. You may add
    any one number to all the scores in a row: only their differences are judged.

    Example: X = [[1]], the priors [1/2, 1/2] and the one table [[1/4, 3/4], [1, 0]] give
    [[ln(3/8), -inf]].
    """
    # TODO: find the logarithm of every factor, then add them up with the log-prior.
    raise NotImplementedError


def predict_proba(scores: np.ndarray) -> np.ndarray:
    """The posterior probability of each class, from scores such as log_joint returns.

    scores: shape (m, K), with m >= 1 and K >= 1; floats or integers in [-1e6, 1e6], or -inf. Each
        row has at least one finite score.
    Returns shape (m, K), with rows that sum to 1. A score of -inf gets the probability 0.

    Example: [[ln 0.06, ln 0.04, -inf]] gives [[0.6, 0.4, 0]].
    """
    # TODO: shift each row so that its largest term is 1, then normalise.
    raise NotImplementedError
