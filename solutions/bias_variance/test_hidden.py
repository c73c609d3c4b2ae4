import numpy as np

from exercises.bias_variance.test_public import X0, assert_parts, fit_slope
from grader.checks import assert_close, assert_distribution, assert_shape, check

# Square shapes hide a wrong axis from numpy, and single rows and columns invite a stray squeeze.
SHAPES = [(7, 3), (4, 4), (2, 6), (5, 1), (1, 3), (1, 1)]
INTEGERS = np.array([[1, 4, 2], [0, -3, 1]])


def fit_by_similarity(X, y):
    """A model whose predictions depend on every input, every label and their pairing."""
    return lambda points: np.cos(points @ X.T) @ y


def assert_one_row_for_each_training_set(student, x0, trials, rng):
    drawn = []

    def sampler(generator):
        n = generator.integers(2, 6)
        X, y = generator.normal(size=(n, x0.shape[1])), generator.normal(size=n)
        drawn.append(fit_by_similarity(X, y)(x0))
        return X, y

    preds = student.simulate_predictions(fit_by_similarity, sampler, x0, trials, rng)
    assert_shape(preds, (trials, len(x0)))
    # Rows may come in any order, and a spare draw, say to learn the shapes, does no harm.
    for row in preds:
        assert any(np.allclose(row, expected, rtol=1e-9, atol=1e-12) for expected in drawn), (
            "A row is not what the model of any training set from `sampler` predicts."
        )
    assert len(np.unique(preds, axis=0)) == trials, "Two trials used the same training set."


@check("simulate_predictions", points=3)
def test_each_row_is_one_trial(student, rng):
    """Each row holds the predictions of a model fitted to a training set of its own.

    Pass each training set to `fit` as it is. One trial or one test point still gives a matrix, and
    integer test points can have fractional predictions.
    """
    for trials, m in SHAPES:
        assert_one_row_for_each_training_set(student, rng.normal(size=(m, 2)), trials, rng)
    assert_one_row_for_each_training_set(student, INTEGERS, 3, rng)


@check("simulate_predictions")
def test_trials_are_independent_draws(student, rng):
    """The predictions have the distribution that fresh training sets give, call after call.

    Do not restart the generator, or replace it by one with a seed of your own.
    """

    def one_uniform_label(generator):
        return np.ones((1, 1)), generator.random(1)

    tables = [
        student.simulate_predictions(fit_slope, one_uniform_label, X0, 40, rng) for _ in range(3)
    ]
    for table in tables:
        assert_shape(table, (40, 3))
    slopes = np.vstack(tables)[:, 0]
    assert len(set(slopes)) > 110, "Training sets repeat, within a call or between calls."
    assert_distribution(slopes, lambda t: np.clip(t, 0, 1), "the predictions")


def tables(rng):
    for (trials, m), noise_var in zip(SHAPES, [0.3, 2.5, 0.0, 4.0, 0.7, 1.5], strict=True):
        yield rng.normal(1, 2, size=(trials, m)), rng.normal(size=m), noise_var
    yield INTEGERS, np.array([2, 0, -1]), 2


@check("decompose", points=2)
def test_squared_bias_of_any_table(student, reference, rng):
    """The squared bias is right for every shape, and for integers.

    Compare each test point's mean prediction with the truth there, and square the gap.
    """
    for table in tables(rng):
        expected = reference.decompose(*table)[0]
        assert_close(student.decompose(*table)[0], expected, "the squared bias")


@check("decompose", points=2)
def test_variance_of_any_table(student, reference, rng):
    """The variance is right for every shape, and for integers.

    It is taken over the training sets, and divides by their number. One trial gives 0.
    """
    for table in tables(rng):
        assert_close(student.decompose(*table)[1], reference.decompose(*table)[1], "the variance")


@check("decompose")
def test_epe_of_any_table(student, rng):
    """The EPE is the mean squared error plus the noise variance.

    `noise_var` is a variance already, and may be 0.
    """
    for preds, truth, noise_var in tables(rng):
        expected = ((preds - truth) ** 2).mean(axis=0) + noise_var
        assert_close(student.decompose(preds, truth, noise_var)[2], expected, "the EPE")


def smoothers(rng):
    for (m, n), noise_var in zip(SHAPES, [0.3, 2.5, 0.0, 4.0, 0.7, 1.5], strict=True):
        yield rng.normal(size=(m, n)), rng.normal(size=n), rng.normal(size=m), noise_var


@check("linear_smoother_error", points=2)
def test_bias_of_any_smoother(student, reference, rng):
    """A smoother's squared bias is right for any weights.

    Use the weights as they are, even if they do not sum to 1. The noise plays no part in the bias.
    """
    for smoother in smoothers(rng):
        expected = reference.linear_smoother_error(*smoother)[0]
        assert_close(student.linear_smoother_error(*smoother)[0], expected, "the squared bias")


@check("linear_smoother_error", points=2)
def test_variance_of_any_smoother(student, reference, rng):
    """A smoother's variance is right for any weights.

    Each test point has its own row of weights. Negative weights add variance too.
    """
    for smoother in smoothers(rng):
        expected = reference.linear_smoother_error(*smoother)[1]
        assert_close(student.linear_smoother_error(*smoother)[1], expected, "the variance")


@check("linear_smoother_error")
def test_epe_of_any_smoother(student, reference, rng):
    """A smoother's EPE is right, also for integer weights and for a row of zeros.

    The test label has noise of its own, apart from the noise in the training labels.
    """
    for smoother in smoothers(rng):
        expected = reference.linear_smoother_error(*smoother)[2]
        assert_close(student.linear_smoother_error(*smoother)[2], expected, "the EPE")
    S = np.array([[2, -1, 0], [0, 0, 0]])
    parts = student.linear_smoother_error(S, np.array([1, 4, 9]), np.array([0, 3]), 0.5)
    assert_parts(parts, ([4, 9], [2.5, 0], [7, 9.5]))
