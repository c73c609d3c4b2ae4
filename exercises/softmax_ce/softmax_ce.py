"""Softmax and cross-entropy. No function may change its arguments."""

import numpy as np


def log_softmax(logits: np.ndarray) -> np.ndarray:
    """The logarithm of the softmax of each row: z_i - ln(sum_j exp(z_j)).

    logits: shape (n, K), with n >= 1 and K >= 1; floats or integers, anywhere in [-1e4, 1e4].
    Returns floats of shape (n, K), finite and accurate over that whole range, even where the
    probability itself would round to zero.

    Example: [[0, ln 3]] gives [[ln(1/4), ln(3/4)]].
    """
    # TODO: shift each row so that nothing overflows, and stay in logarithms.
    raise NotImplementedError


def softmax_jacobian(z: np.ndarray) -> np.ndarray:
    """The matrix whose entry [i, j] is the derivative of p_i by z_j, where p = softmax(z).

    z: one vector of logits, shape (K,), with K >= 1; floats or integers in [-1e4, 1e4].
    Returns shape (K, K), finite and accurate over that whole range.

    Example: [0, ln 3] gives [[3/16, -3/16], [-3/16, 3/16]].
    """
    # TODO: find p stably, then build the diagonal and outer-product terms.
    raise NotImplementedError


def cross_entropy_and_grad(logits: np.ndarray, targets: np.ndarray) -> tuple[float, np.ndarray]:
    """The mean over the rows of -sum_k t_k ln p_k, and its gradient with respect to the logits.

    logits: shape (n, K), as for log_softmax. The results must be accurate over the same range.
    targets: either integer class indices in 0..K-1, of shape (n,), in which some classes may never
        occur; or rows of probabilities that each sum to 1, of shape (n, K).
    Returns (loss, gradient), the gradient of shape (n, K).

    Example: logits [[0, ln 3]] and targets [0] give (ln 4, [[-3/4, 3/4]]).
    """
    # TODO: turn class indices into rows, then average the loss and its gradient.
    raise NotImplementedError


def linear_softmax_loss(
    W: np.ndarray, X: np.ndarray, targets: np.ndarray, reg: float
) -> tuple[float, np.ndarray]:
    """The mean cross-entropy of the logits X @ W, plus (reg / 2) * (sum of all W[j, k] ** 2).

    W: shape (p, K). There is no intercept, so every entry is penalised.
    X: shape (n, p), one sample per row. The logits lie in [-1e4, 1e4].
    targets: as for cross_entropy_and_grad.
    reg: at least 0. The penalty is not divided by n.
    Returns (loss, gradient with respect to W), the gradient of shape (p, K).

    Example: W = [[0, 0]], X = [[2]], targets [0] and reg = 1 give (ln 2, [[-1, 1]]).
    """
    # TODO: apply the chain rule to the logits' gradient, and add the penalty to both.
    raise NotImplementedError
