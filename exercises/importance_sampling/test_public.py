"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, assert_frequencies, assert_shape, check

VALUES = np.array([2.0, 4, 9])
LOG_P = np.log([0.2, 0.5, 0.6])
LOG_Q = np.log([0.2, 0.5, 0.3])


@check("importance_estimate")
def test_estimate_of_the_lesson(student):
    """The lesson's three draws give 8."""
    assert_close(student.importance_estimate(VALUES, LOG_P, LOG_Q), 8.0)


@check("importance_estimate")
def test_draw_outside_the_target(student):
    """A draw where $p = 0$ adds nothing to the sum, and still counts towards $n$."""
    log_p = np.array([-np.inf, *LOG_P[1:]])
    assert_close(student.importance_estimate(VALUES, log_p, LOG_Q), 22 / 3)


@check("self_normalised_estimate")
def test_self_normalised_estimate_of_the_lesson(student):
    """The lesson's three draws give 6."""
    assert_close(student.self_normalised_estimate(VALUES, LOG_P, LOG_Q), 6.0)


@check("self_normalised_estimate")
def test_constant_cancels(student):
    """Multiplying the target by $e^{1000}$ changes nothing.

    `np.exp` overflows above about 709. Subtract the largest log-weight first.
    """
    assert_close(student.self_normalised_estimate(VALUES, LOG_P + 1000, LOG_Q), 6.0)


@check("effective_sample_size")
def test_size_by_hand(student):
    """The weights $(1, 1, 2)$ are worth $8/3$ draws, and five equal weights are worth five."""
    assert_close(student.effective_sample_size(np.array([1.0, 1, 2])), 8 / 3)
    assert_close(student.effective_sample_size(np.full(5, 0.3)), 5.0)


@check("importance_resample")
def test_resample_of_the_lesson(student, rng):
    """With the weights $(1, 1, 2)$, half of the indices are 2."""
    indices = student.importance_resample(np.array([1.0, 1, 2]), 2000, rng)
    assert_shape(indices, (2000,))
    assert_frequencies(indices, [1 / 4, 1 / 4, 1 / 2], "the indices")
