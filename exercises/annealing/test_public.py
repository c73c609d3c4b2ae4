"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, check

# So hot that every finite move is accepted, and so cold that no uphill one is.
HOT, COLD = 1e30, 1e-30


def row_of(*costs):
    """The cost function of the states [0], [1], ... in a row. All other states are forbidden."""
    return lambda x: float(costs[int(x[0])]) if 0 <= x[0] < len(costs) else np.inf


def step_right(x, rng):
    return np.add(x, 1)


def assert_result(actual, best, best_cost, costs, what="the trace"):
    assert_close(actual[2], costs, what)
    assert_close(actual[1], best_cost, "the best cost")
    assert_close(actual[0], best, "the best state")


@check("acceptance_probability")
def test_uphill_by_hand(student):
    """An increase equal to the temperature is accepted with probability $1/e$."""
    assert_close(student.acceptance_probability(100.0, 100.0), np.exp(-1))
    assert_close(student.acceptance_probability(2.0, 4.0), np.exp(-0.5))


@check("acceptance_probability")
def test_downhill_by_hand(student):
    """A move that is downhill or level is always accepted."""
    assert_close(student.acceptance_probability(-3.0, 2.0), 1.0)
    assert_close(student.acceptance_probability(0.0, 2.0), 1.0)


@check("anneal")
def test_hot_run(student, rng):
    """A hot run crosses the lesson's four states, and returns the best of them."""
    result = student.anneal(row_of(2, 4, 1, 3), step_right, np.array([0]), HOT, 0.5, 3, rng)
    assert_result(result, [2], 1.0, [2, 4, 1, 3])


@check("anneal")
def test_cold_run(student, rng):
    """A cold run goes down into the first dip, and stays there."""
    result = student.anneal(row_of(5, 2, 4, 1), step_right, np.array([0]), COLD, 0.5, 3, rng)
    assert_result(result, [1], 2.0, [5, 2, 2, 2])


@check("anneal_with_restarts")
def test_restarts_by_hand(student, rng):
    """Three cold runs end in three dips, and the deepest one wins."""
    f, starts = row_of(5, 2, 4, 1, 6, 3), np.array([[0], [2], [4]])
    result = student.anneal_with_restarts(f, step_right, starts, COLD, 0.5, 2, rng)
    assert_result(result, [3], 1.0, [2, 1, 3], "the array of costs")
