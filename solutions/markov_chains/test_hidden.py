import numpy as np

from exercises.markov_chains.test_public import assert_stationary
from grader.checks import assert_close, check

SWAP = np.array([[0, 1], [1, 0]])
SINGLE = np.array([[1]])
# The eigenvalue 1/2 is repeated, and has only one eigenvector.
DEFECTIVE = np.array([[0.5, 0.5, 0], [0, 0.5, 0.5], [0, 0, 1]])
SLOW = np.array([[0.999, 0.001, 0], [0, 0.998, 0.002], [0.001, 0.003, 0.996]])


def normalised(weights):
    return weights / weights.sum(axis=1, keepdims=True)


def dense(rng, n):
    return normalised(rng.uniform(0.1, 1, size=(n, n)) ** 1.5)


def along(*walks):
    """The chain that chooses evenly among the moves that these walks make."""
    n = max(map(max, walks)) + 1
    moves = np.zeros((n, n))
    for walk in walks:
        moves[walk[:-1], walk[1:]] = 1
    return normalised(moves)


def ring(n):
    return [*range(n), 0]


def sparse(rng, n):
    """One or two moves from each state, which gives many kinds of class and period."""
    moves = np.eye(n)[rng.integers(n, size=n)]
    return normalised(moves + np.eye(n)[rng.permutation(n)] * (rng.random((n, 1)) < 0.6))


def faint_ring(n):
    return np.eye(n) + 1e-200 * along(ring(n))


@check("propagate", points=2)
def test_propagate_any_chain(student, reference, rng):
    """Any start is carried forward by any number of steps, from 0 to 10000.

    The distribution is a row, so it multiplies `Q` from the left.
    """
    for Q, steps in [(dense(rng, 5), 1), (dense(rng, 3), 0), (dense(rng, 30), 2), (SLOW, 700)]:
        pi = rng.dirichlet(np.ones(len(Q)))
        assert_close(student.propagate(pi, Q, steps), reference.propagate(pi, Q, steps))
    assert_close(student.propagate(np.array([1, 0, 0]), along(ring(3)), 10_000), [0, 1, 0])


@check("propagate", points=2)
def test_propagate_awkward_chains(student):
    """Periodic chains, integer arrays and matrices that cannot be diagonalised are handled.

    Multiply matrices. An eigendecomposition may not exist, and a limit may not either.
    """
    assert_close(student.propagate(np.array([1, 0, 0]), DEFECTIVE, 4), np.array([1, 4, 11]) / 16)
    assert_close(student.propagate(np.array([0.2, 0.8]), SWAP, 101), [0.8, 0.2])
    assert_close(student.propagate(np.array([1]), SINGLE, 3), [1.0])


@check("stationary_distribution", points=2)
def test_stationary_for_irreducible_chains(student, rng):
    """The result is stationary for chains of any size, even those that move rarely.

    You need a left eigenvector, scaled so that its entries sum to 1.
    """
    for Q in [*(dense(rng, n) for n in (2, 5, 30)), SINGLE, SLOW]:
        assert_stationary(student.stationary_distribution(Q), Q)


@check("stationary_distribution")
def test_stationary_for_periodic_chains(student):
    """The result is stationary for chains that never converge.

    The powers of `Q` have no limit here, and 1 is not the only eigenvalue of size 1.
    """
    for Q in [SWAP, along([0, 1, 2, 0], [0, 3, 2]), along(ring(6), [3, 4, 3]), along(ring(30))]:
        assert_stationary(student.stationary_distribution(Q), Q)


@check("stationary_distribution", points=2)
def test_stationary_for_reducible_chains(student, rng):
    """Some stationary distribution is found when there are many, or when some states die out.

    The equations can be singular, and not every solution of them is free of negative entries.
    """
    blocks = np.zeros((7, 7))
    blocks[:2, :2], blocks[2:5, 2:5], blocks[5:] = dense(rng, 2), dense(rng, 3), dense(rng, 7)[5:]
    order = [5, 0, 2, 3, 6, 1, 4]
    ruin = along([0, 0], [3, 2, 1, 0], [1, 2, 3, 4, 4])
    for Q in [DEFECTIVE, np.eye(3, dtype=int), ruin, blocks[np.ix_(order, order)]]:
        assert_stationary(student.stationary_distribution(Q), Q)


@check("is_irreducible", points=2)
def test_irreducible_follows_the_arrows(student, reference, rng):
    """Every state must reach every other, by routes of any length.

    Reaching all states from one is not enough, and the routes need not all be equally long.
    """
    for Q, expected in [
        (along([0, 0], [1, 2, 1, 0]), False),
        (along(ring(30)), True),
        (along([*range(30), 1]), False),
        (along([0, 1, 0], [2, 3, 2]), False),
        (along([0, 1, 0, 2, 3, 2]), False),
        (SWAP, True),
        (SINGLE, True),
        (np.eye(2, dtype=int), False),
        (dense(rng, 30), True),
    ]:
        assert_close(student.is_irreducible(Q), expected)
    for Q in (sparse(rng, n) for n in [3, 4, 6] * 6):
        assert_close(student.is_irreducible(Q), reference.is_irreducible(Q))


@check("is_irreducible")
def test_irreducible_with_rare_moves(student):
    """A move counts however small its probability is.

    Products of tiny probabilities round to zero. Decide first which moves are possible.
    """
    assert_close(student.is_irreducible(faint_ring(5)), True)
    broken = faint_ring(5)
    broken[4, 0] = 0
    assert_close(student.is_irreducible(broken), False)


@check("period", points=2)
def test_period_is_a_common_divisor(student):
    """The period divides the length of every return walk, and need not be one of those lengths.

    A return walk can be longer than the number of states, when it takes in a distant loop.
    """
    for Q, state, expected in [
        (along(ring(4), [0, 4, 5, 6, 7, 8, 0]), 0, 2),
        (along(ring(6), [0, 6, 7, 8, 9, 10, 11, 12, 13, 0]), 8, 3),
        (along(ring(30)), 17, 30),
        (along(ring(30), [15, 15]), 0, 1),
        (along([*range(12), *range(10, -1, -1)], [11, 11]), 0, 1),
        (SWAP, 1, 2),
        (SINGLE, 0, 1),
    ]:
        assert_close(student.period(Q, state), expected)


@check("period", points=2)
def test_period_in_reducible_chains(student, reference, rng):
    """Each state of a reducible chain has its own period, which is 0 if there is no return.

    Loops that a return walk cannot use must not count, whether they lie before the state or after.
    """
    Q = along([0, 0, 1, 2, 3, 4, 2], [4, 5, 6, 5])
    for state, expected in enumerate([1, 0, 3, 3, 3, 2, 2]):
        assert_close(student.period(Q, state), expected)
    for Q in (sparse(rng, n) for n in [4, 7, 10] * 6):
        state = int(rng.integers(len(Q)))
        assert_close(student.period(Q, state), reference.period(Q, state))


@check("period")
def test_period_with_rare_moves(student):
    """A return counts however unlikely it is.

    Products of tiny probabilities round to zero. Decide first which moves are possible.
    """
    Q = along([0, 1, 0], [2, 3, 3])
    Q[1, 2] = Q[3, 0] = 1e-200
    assert_close(student.period(Q, 0), 1)


@check("satisfies_detailed_balance", points=2)
def test_balance_of_any_chain(student, rng):
    """Every pair of states is compared, and a stationary distribution alone is not enough.

    The flow from $x$ to $y$ is weighted by the state that it leaves.
    """
    for n in (3, 7):
        flows = rng.uniform(1, 2, size=(n, n))
        flows = flows + flows.T
        pi = flows.sum(axis=1) / flows.sum()
        assert_close(student.satisfies_detailed_balance(pi, normalised(flows), 1e-9), True)
        # A current round three states keeps each state's total inflow and outflow equal.
        corners = np.array([0, n // 2, n - 1])
        flows[corners, np.roll(corners, 1)] += 1
        pi = flows.sum(axis=1) / flows.sum()
        assert_close(student.satisfies_detailed_balance(pi, normalised(flows), 1e-9), False)
    for pi, Q, expected in [
        ([0, 0, 1], DEFECTIVE, True),
        ([0, 1, 0], DEFECTIVE, False),
        ([0.25, 0.75], SWAP, False),
        ([1], SINGLE, True),
    ]:
        assert_close(student.satisfies_detailed_balance(np.array(pi), Q, 1e-9), expected)


@check("satisfies_detailed_balance")
def test_balance_within_the_tolerance(student):
    """The tolerance is absolute, applies to each pair, and includes equality.

    `np.allclose` has a relative tolerance of its own, unless you turn it off.
    """
    for pi, Q, tol, expected in [
        ([0.5, 0.5], SWAP, 0.0, True),
        ([0.625, 0.375], SWAP, 0.25, True),
        ([0.625, 0.375], SWAP, 0.24, False),
        ([0.5 + 1e-10, 0.5 - 1e-10], SWAP, 1e-12, False),
        ([0.25] * 4, along(ring(4)), 0.3, True),
    ]:
        assert_close(student.satisfies_detailed_balance(np.array(pi), Q, tol), expected)
