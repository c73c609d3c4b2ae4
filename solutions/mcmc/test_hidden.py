import numpy as np

from exercises.mcmc.test_public import assert_bivariate_normal
from grader.checks import (
    assert_close,
    assert_distribution,
    assert_frequencies,
    assert_shape,
    assert_uses_rng,
    check,
)


def march(student, log_gain, log_forward, log_back, steps, rng):
    """The increments of a run that always proposes x + 1, so that all its steps are alike."""
    run = student.metropolis_hastings(
        lambda x: log_gain * float(x[0]) - 3000,
        lambda x, _: (np.add(x, 1), log_forward, log_back),
        np.zeros(1),
        steps,
        rng,
    )
    assert_shape(run, (steps, 1))
    return np.diff(run[:, 0], prepend=0)


@check("mh_transition_matrix", points=3)
def test_matrix_for_any_proposal(student, reference, rng):
    """The matrix is right for an unnormalised target and a proposal that is not symmetric.

    The way back goes on top of the ratio. The diagonal holds both rejections and proposals to stay.
    """
    for n, scale in [(2, 1), (3, 40), (7, 0.01)]:
        p, Q = scale * rng.uniform(0.1, 1, size=n), rng.dirichlet(np.ones(n), size=n)
        assert_close(student.mh_transition_matrix(p, Q), reference.mh_transition_matrix(p, Q))


@check("mh_transition_matrix", points=2)
def test_matrix_with_zeros(student, reference):
    """One-way proposals, zeros, integers, a tiny target and a single state are handled.

    Do not divide by a zero of `Q`, or add a small number to avoid that. The result holds floats.
    """
    sparse = np.array([[0, 0.7, 0.3, 0], [0.5, 0, 0.5, 0], [0, 0.2, 0.2, 0.6], [0, 0, 1, 0]])
    for p, Q in [
        (np.array([4, 1, 2, 3]), sparse),
        (1e-100 * np.array([1, 5, 2, 3]), sparse),
        (np.array([2, 5]), np.array([[0, 1], [1, 0]])),
        (np.array([1.0, 2, 3]), np.roll(np.eye(3), 1, axis=1)),
        (np.array([0.3]), np.array([[1.0]])),
    ]:
        assert_close(student.mh_transition_matrix(p, Q), reference.mh_transition_matrix(p, Q))


@check("metropolis_hastings", points=2)
def test_certain_decisions(student, rng):
    """A ratio of at least 1 is always accepted, and a vanishing one never is.

    Target and proposal both count, even for a move to a likelier state. Stay in logarithms.
    """
    for log_gain, log_forward, log_back, accepted in [
        (-100, -10.0, -150.0, 0),
        (0, -2.0, -2.0, 1),
        (-100, -150.0, -10.0, 1),
        (100, -10.0, -150.0, 0),
        (900, 0.0, 0.0, 1),
        (-100, -900.0, -900.0, 0),
        (5, 0.0, -np.inf, 0),
    ]:
        moves = march(student, log_gain, log_forward, log_back, 8, rng)
        assert_close(moves, np.full(8, accepted), "the distance moved in each step")


@check("metropolis_hastings", points=2)
def test_each_step_is_recorded(student, rng):
    """Each step proposes from the current state, compares with it, and adds one row.

    States may have several coordinates, and `start` may hold integers. A rejected proposal must
    leave no trace, and the start has no row of its own.
    """

    def log_p(x):
        # Terraces: a step down is as good as impossible, and any other step is certain.
        return -np.inf if x[-1] < -1 else 50 * np.floor(x[0]) - 5000

    calls = []

    def propose(x, generator):
        y = x + generator.uniform(-1.2, 1.2, size=len(x))
        calls.append((np.array(x), y))
        return y, -0.5, -0.5

    for start, steps in [(np.array([2, 0, -1]), 40), (np.array([0.5, 1]), 2), (np.ones(1), 1)]:
        calls.clear()
        run = student.metropolis_hastings(log_p, propose, start, steps, rng)
        assert_shape(run, (steps, len(start)))
        assert_close(len(calls), steps, "the number of proposals")
        state = start
        for row, (x, y) in zip(run, calls, strict=True):
            assert_close(x, state, "the state that a proposal starts from")
            state = y if log_p(y) >= log_p(state) else state
            assert_close(row, state, "a row of the run")


@check("metropolis_hastings", points=3)
def test_chance_of_acceptance(student, rng):
    """A move is accepted with the right probability, independently in each step.

    Compare a fresh uniform number with the ratio, or its logarithm with the ratio's logarithm.
    """
    for gain, forward, back, steps in [(0.05, 0.1, 0.6, 300), (4, 0.5, 0.1, 150)]:
        chance = gain * back / forward
        moves = march(student, np.log(gain), np.log(forward), np.log(back), steps, rng)
        assert_frequencies(moves, [1 - chance, chance], "the decisions (1 means accepted)")


@check("metropolis_hastings")
def test_run_uses_rng(student):
    """Both the proposals and the decisions take their randomness from `rng`.

    Pass `rng` on to `propose`, and make no generator of your own.
    """

    def propose(x, generator):
        return x + generator.random(), 0.0, np.log(0.5)

    assert_uses_rng(
        lambda generator: student.metropolis_hastings(
            lambda _: 0.0, propose, np.zeros(1), 12, generator
        )
    )


@check("gibbs_bivariate_normal", points=2)
def test_gibbs_for_negative_correlation(student, rng):
    """A long run has the right moments when $\\rho$ is negative.

    The conditional's variance is $1 - \\rho^2$, and each draw must see the other's latest value.
    """
    run = student.gibbs_bivariate_normal(-0.7, np.array([1, -1]), 4000, rng)
    assert_shape(run, (4000, 2))
    assert_bivariate_normal(run, -0.7)


@check("gibbs_bivariate_normal", points=2)
def test_each_row_is_one_sweep(student, rng):
    """From a distant start, each row follows from the one before by exactly one sweep.

    Begin at `start`, give it no row, and record the state after both coordinates have moved.
    """
    for rho, start, sweeps in [
        (0.5, [4e5, -9e5], 5),
        (-0.9, [3000, 1000], 2),
        (0.2, [-7e4, 5e4], 1),
        (0.9999, [5, -5], 30),
    ]:
        run = student.gibbs_bivariate_normal(rho, np.array(start), sweeps, rng)
        assert_shape(run, (sweeps, 2))
        for (x, y), (new_x, new_y) in zip([start, *run[:-1]], run, strict=True):
            x_first = max(abs(new_x - rho * y), abs(new_y - rho * new_x))
            y_first = max(abs(new_y - rho * x), abs(new_x - rho * new_y))
            assert min(x_first, y_first) < 7.5 * np.sqrt(1 - rho**2), (
                "A row is not one sweep on from the state before it, in either order."
            )


@check("gibbs_bivariate_normal")
def test_gibbs_noise(student, rng):
    """With $\\rho = 0$ the draws are independent standard normals, all taken from `rng`.

    Each coordinate needs noise of its own, and an integer `start` must not make the draws whole.
    """
    assert_uses_rng(lambda generator: student.gibbs_bivariate_normal(0.5, np.ones(2), 3, generator))
    run = student.gibbs_bivariate_normal(0.0, np.array([0, 0]), 2000, rng)
    assert_shape(run, (2000, 2))
    assert_distribution(
        np.exp(-(run**2).sum(axis=1) / 2), lambda u: u, "the rows' relative densities"
    )
    assert_frequencies((run > 0) @ np.array([2, 1]), [1 / 4] * 4, "the rows' quadrants")


@check("autocorrelation", points=3)
def test_autocorrelation_of_any_series(student, reference, rng):
    """Every lag from 0 to `max_lag` is right, for series on any scale.

    Use one mean for the whole series, and divide by $n$ at every lag.
    """
    walk = rng.normal(size=60).cumsum()
    for x, max_lag in [
        (walk + 1000, 7),
        (np.array([3, 1, 4, 1, 5, 3]), 5),
        (1e-12 * walk, 3),
        (10**11 * np.array([2, 7, 1, 8]), 2),
        (np.array([1.0, 2]), 1),
        (walk, 0),
    ]:
        assert_close(student.autocorrelation(x, max_lag), reference.autocorrelation(x, max_lag))


@check("autocorrelation")
def test_autocorrelation_of_a_stuck_chain(student):
    """A series that never changes gives 1 at every lag.

    Its computed mean can be off by a rounding error, so compare the entries themselves.
    """
    for x, max_lag in [(np.full(5, 2), 3), (np.full(3, 0.1), 2), (np.array([-4.0]), 0)]:
        assert_close(student.autocorrelation(x, max_lag), np.ones(max_lag + 1))
