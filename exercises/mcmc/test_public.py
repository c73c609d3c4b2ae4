"""Checks that you can run yourself, with `grade check` or `pytest`."""

import numpy as np

from grader.checks import assert_close, assert_estimate, assert_frequencies, assert_shape, check


def assert_bivariate_normal(run, rho):
    """The run's moments must be right, to within errors that allow for its autocorrelation."""
    # In either order, a sweep scales correlations by at most |rho|, and those of squares by rho^2.
    error_of_mean = np.sqrt((1 + abs(rho)) / (1 - abs(rho)) / len(run))
    error_of_square = np.sqrt(2 * (1 + rho**2) / (1 - rho**2) / len(run))
    x, y = run.T
    assert_estimate(run.mean(axis=0), [0, 0], error_of_mean, "the mean of the run")
    for name, values, variance in [
        ("x", x, 1),
        ("y", y, 1),
        ("(x + y)", x + y, 2 + 2 * rho),
        ("(x - y)", x - y, 2 - 2 * rho),
    ]:
        error = variance * error_of_square
        assert_estimate(np.mean(values**2), variance, error, f"the mean of {name}²")


@check("mh_transition_matrix")
def test_matrix_of_the_lesson(student):
    """The lesson's example has the rows $(2/3, 1/3)$ and $(1, 0)$."""
    P = student.mh_transition_matrix(np.array([0.75, 0.25]), np.array([[0.0, 1], [1, 0]]))
    assert_close(P, [[2 / 3, 1 / 3], [1, 0]])


@check("mh_transition_matrix")
def test_matrix_with_a_lopsided_proposal(student):
    """A proposal that favours one state is corrected for.

    The target is uniform, so the two moves must end up equally likely.
    """
    P = student.mh_transition_matrix(np.array([0.5, 0.5]), np.array([[0.2, 0.8], [0.4, 0.6]]))
    assert_close(P, [[0.6, 0.4], [0.4, 0.6]])


@check("metropolis_hastings")
def test_run_up_to_a_wall(student, rng):
    """A chain that climbs towards a wall gets there, and then repeats its state."""
    run = student.metropolis_hastings(
        lambda x: float(x[0]) if x[0] < 2.5 else -np.inf,
        lambda x, _: (np.add(x, 1), 0.0, 0.0),
        np.zeros(1),
        4,
        rng,
    )
    assert_close(run, [[1], [2], [2], [2]])


@check("metropolis_hastings", after="test_run_up_to_a_wall")
def test_run_of_the_lesson(student, rng):
    """The lesson's chain leaves state 0 one time in three, and state 1 at once."""
    run = student.metropolis_hastings(
        lambda x: np.log(3 - 2 * x[0]),
        lambda x, _: (np.subtract(1, x), 0.0, 0.0),
        np.zeros(1),
        200,
        rng,
    )
    assert_shape(run, (200, 1))
    before, after = np.append(0, run[:-1]), run[:, 0]
    assert not after[before == 1].any(), "A move to the likelier state was rejected."
    assert_frequencies(after[before == 0][:100], [2 / 3, 1 / 3], "the steps from state 0")


@check("gibbs_bivariate_normal")
def test_gibbs_moments(student, rng):
    """With $\\rho = 0.8$, a long run has the target's means, variances and correlation."""
    run = student.gibbs_bivariate_normal(0.8, np.zeros(2), 3000, rng)
    assert_shape(run, (3000, 2))
    assert_bivariate_normal(run, 0.8)


@check("autocorrelation")
def test_autocorrelation_of_the_lesson(student):
    """The lesson's run gives $1$, $-5/12$ and $-1/6$."""
    assert_close(student.autocorrelation(np.array([0.0, 0, 1, 0]), 2), [1, -5 / 12, -1 / 6])
