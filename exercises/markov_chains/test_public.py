"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_at_least, assert_close, assert_shape, check

LESSON = np.array([[0.9, 0.1], [0.3, 0.7]])
RING = np.array([[0.0, 1, 0], [0, 0, 1], [1, 0, 0]])


def assert_stationary(pi, Q):
    assert_shape(pi, (len(Q),))
    assert_at_least(pi, -1e-7, "a probability")
    assert_close(pi.sum(), 1.0, "the sum of the probabilities", rtol=0, atol=1e-7)
    assert_close(pi @ Q, pi, "your distribution after one more step", rtol=0, atol=1e-7)


@check("propagate")
def test_steps_of_the_lesson(student):
    """The first steps of the lesson's chain are right."""
    for steps, expected in enumerate([[1, 0], [0.9, 0.1], [0.84, 0.16], [0.804, 0.196]]):
        assert_close(student.propagate(np.array([1.0, 0]), LESSON, steps), expected)


@check("stationary_distribution")
def test_stationary_distribution_of_the_lesson(student):
    """The lesson's chain has the stationary distribution $(3/4, 1/4)$."""
    assert_close(student.stationary_distribution(LESSON), [0.75, 0.25], atol=1e-6)


@check("stationary_distribution")
def test_stationary_without_a_limit(student):
    """A chain that oscillates has a stationary distribution too.

    Running this chain will not find it, and two of its eigenvalues have size 1.
    """
    Q = np.array([[0, 1, 0], [0.25, 0, 0.75], [0, 1, 0]])
    assert_stationary(student.stationary_distribution(Q), Q)


@check("is_irreducible")
def test_ring_and_trap(student):
    """A ring is irreducible, and a chain with a state that it cannot leave is not."""
    assert_close(student.is_irreducible(RING), True)
    assert_close(student.is_irreducible(np.array([[0.5, 0.5], [0, 1]])), False)


@check("period")
def test_periods_by_hand(student):
    """A ring of three has period 3, and a shortcut brings that down to 1."""
    assert_close(student.period(RING, 0), 3)
    assert_close(student.period(np.array([[0, 1, 0], [0.5, 0, 0.5], [1, 0, 0]]), 0), 1)


@check("period")
def test_state_without_a_return(student):
    """A state that the chain leaves for good has period 0."""
    Q = np.array([[0.0, 1, 0], [0, 0, 1], [0, 1, 0]])
    assert_close(student.period(Q, 0), 0)
    assert_close(student.period(Q, 2), 2)


@check("satisfies_detailed_balance")
def test_balance_by_hand(student):
    """The lesson's chain balances $(3/4, 1/4)$ and not $(1/2, 1/2)$. A one-way ring never does."""
    assert_close(student.satisfies_detailed_balance(np.array([0.75, 0.25]), LESSON, 1e-9), True)
    assert_close(student.satisfies_detailed_balance(np.array([0.5, 0.5]), LESSON, 1e-9), False)
    assert_close(student.satisfies_detailed_balance(np.full(3, 1 / 3), RING, 1e-9), False)
