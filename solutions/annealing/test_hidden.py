import numpy as np

from exercises.annealing.test_public import COLD, HOT, assert_result, row_of, step_right
from grader.checks import assert_close, assert_frequencies, assert_shape, assert_uses_rng, check

# Each step is so much colder than the last that an increase of 1 is certain for three steps, and
# then as good as impossible.
QUENCH = 1e34, 1e-12


def height(x):
    return float(x[0])


def jitter(x, rng):
    return x + rng.uniform(-1, 1, size=len(x))


@check("acceptance_probability", points=2)
def test_probability_on_any_scale(student):
    """Only the ratio of the increase to the temperature matters.

    A temperature can be far above 1 or far below it. Do not clip it, or add anything to it.
    """
    for T in (1e-20, 0.3, 7, 1e12):
        for ratio in (0.01, 2, 30):
            assert_close(student.acceptance_probability(ratio * T, T), np.exp(-ratio), atol=0)
        assert_close(student.acceptance_probability(-T / 2, T), 1.0)


@check("acceptance_probability")
def test_probability_at_the_extremes(student):
    """Huge decreases give 1, and huge or infinite increases give 0.

    Do not exponentiate a large positive number.
    """
    for delta, T, chance in [(-1e6, 1e-3, 1), (0, 1e-200, 1), (1e6, 1e-3, 0), (np.inf, 1e30, 0)]:
        assert_close(student.acceptance_probability(delta, T), float(chance))


@check("anneal", points=2)
def test_best_state_is_remembered(student, rng):
    """The result is the earliest of the cheapest states visited, which may be the first or last.

    Costs can be negative, level moves are accepted, and a run may have no steps at all.
    """
    for costs, T0, best in [
        ([4, -1, 3, -1, 2], HOT, 1),
        ([-2, 5, -2, 0], HOT, 0),
        ([3, 8, 2.5], HOT, 2),
        ([7, 7, 7, 6, 6], COLD, 3),
        ([9], 1.0, 0),
    ]:
        steps = len(costs) - 1
        result = student.anneal(row_of(*costs), step_right, np.array([0]), T0, 0.9, steps, rng)
        assert_result(result, [best], float(costs[best]), costs)


@check("anneal", points=2)
def test_each_step_follows_the_schedule(student, rng):
    """Step $k$ proposes from the current state, compares with its cost, and uses $T_0\\gamma^k$.

    The first step uses $T_0$ itself, and a rejection cools too. Set no floor under the temperature.
    The trace holds the current cost.
    """

    def f(x):
        return np.inf if x[1] < -0.2 else float(np.floor(3 * x[0]))

    calls = []

    def neighbour(x, generator):
        calls.append((np.array(x), jitter(x, generator)))
        return calls[-1][1]

    for _ in range(20):
        calls.clear()
        states = [np.array([0, 0])]
        result = student.anneal(f, neighbour, states[0], *QUENCH, 5, rng)
        assert_close(len(calls), 5, "the number of proposals")
        for k, (x, y) in enumerate(calls):
            assert_close(x, states[-1], "the state that a proposal starts from")
            accepted = f(y) < np.inf if k < 3 else f(y) <= f(x)
            states.append(y if accepted else x)
        best = min(states, key=f)
        assert_result(result, best, f(best), [f(x) for x in states])

    # Tiny as these costs are, the barrier is still far above the temperature.
    unit = 1e-20
    tiny = row_of(*unit * np.array([5, 2, 4, 1]))
    best, cost, trace = student.anneal(tiny, step_right, np.array([0]), COLD, 0.5, 3, rng)
    assert_result((best, cost / unit, trace / unit), [1], 2.0, [5, 2, 2, 2])


@check("anneal", points=3)
def test_uphill_moves_have_their_chance(student, rng):
    """At a fixed temperature, each uphill move is accepted with probability $e^{-\\Delta/T}$.

    Draw a fresh uniform number in each step, and measure the increase from the current cost.
    """
    _, _, trace = student.anneal(
        height, lambda x, _: np.add(x, 50), np.array([0]), 40.0, 1.0, 400, rng
    )
    assert_shape(trace, (401,), "the trace")
    chance = np.exp(-50 / 40)
    assert_frequencies(np.diff(trace) / 50, [1 - chance, chance], "the decisions (1 is accepted)")


@check("anneal")
def test_run_uses_rng(student):
    """Both the proposals and the decisions take their randomness from `rng`.

    Pass `rng` on to `neighbour`, and make no generator of your own.
    """

    def neighbour(x, generator):
        return x + 1 + generator.random()

    assert_uses_rng(
        lambda generator: student.anneal(height, neighbour, np.zeros(1), 2.0, 1.0, 12, generator)
    )


@check("anneal_with_restarts", points=2)
def test_best_run_wins(student, rng):
    """Each run's best cost is listed in order, and the earliest of the best runs wins.

    A run's best cost need not be its last. There may be one run, or no steps.
    """
    f = row_of(6, 2.5, 7, 8, -1, 9, 5, -1, 4, 3)
    for starts, steps, best, costs in [
        ([[0, 0], [6, 0], [3, 0]], 2, [7, 1], [2.5, -1, -1]),
        ([[8, 0], [0, 5]], 1, [1, 6], [3, 2.5]),
        ([[1, 3]], 2, [1, 3], [2.5]),
        ([[9], [2], [5]], 0, [9], [3, 7, 9]),
    ]:
        result = student.anneal_with_restarts(f, step_right, np.array(starts), HOT, 0.5, steps, rng)
        assert_result(result, best, float(min(costs)), costs, "the array of costs")


@check("anneal_with_restarts", points=2)
def test_each_run_starts_afresh(student, rng):
    """Every run begins at its own start and at $T_0$, cools, and takes all of its steps.

    Nothing carries over from one run to the next, except the generator.
    """
    f = row_of(10, 11, 12, 13, 4, 3, 4, 0)
    starts = np.array([[0], [4], [0], [0]])
    for steps, best, costs in [(4, [7], [4, 0, 4, 4]), (9, [7], [3, 0, 3, 3])]:
        result = student.anneal_with_restarts(f, step_right, starts, *QUENCH, steps, rng)
        assert_result(result, best, 0.0, costs, "the array of costs")


@check("anneal_with_restarts", points=2)
def test_success_rate(student, rng):
    """Runs from one start succeed independently, at the rate that the barrier allows.

    All runs draw from `rng`. Giving each the same seed, or a copy of `rng`, repeats one run.
    """
    assert_uses_rng(
        lambda generator: student.anneal_with_restarts(
            height, jitter, np.zeros((3, 1)), 1.0, 0.5, 3, generator
        )
    )
    # To reach the cost 0 in two steps, a run must climb the barrier of 3 at the first attempt.
    f, starts = row_of(1, 4, 0), np.zeros((100, 1))
    _, _, costs = student.anneal_with_restarts(f, step_right, starts, 4.0, 0.5, 2, rng)
    assert_shape(costs, (100,), "the array of costs")
    success = np.exp(-3 / 4)
    assert_frequencies(costs, [success, 1 - success], "the runs' best costs")
