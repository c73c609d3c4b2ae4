import itertools
import math

import numpy as np
import pytest
import sympy
from scipy.sparse.csgraph import connected_components

from solutions.markov_chains import markov_chains


def random_counts(count, largest):
    """Sparse matrices of whole numbers with no empty row, from which chains are made."""
    rng = np.random.default_rng(0)
    for n in rng.integers(1, largest + 1, size=count):
        extra = rng.integers(1, 4, size=(n, n)) * (rng.random((n, n)) < rng.uniform(0, 0.3))
        yield np.eye(n, dtype=int)[rng.integers(n, size=n)] + extra


def chain(counts):
    return counts / counts.sum(axis=1, keepdims=True)


def test_the_lessons_chain():
    Q = np.array([[0.9, 0.1], [0.3, 0.7]])
    assert markov_chains.stationary_distribution(Q) == pytest.approx([0.75, 0.25])
    for t in range(6):
        assert markov_chains.propagate(np.array([1, 0]), Q, t)[0] == pytest.approx(
            0.75 + 0.6**t / 4
        )


def test_propagate_sums_over_all_paths():
    rng = np.random.default_rng(1)
    pi, Q = rng.dirichlet(np.ones(3)), rng.dirichlet(np.ones(3), size=3)
    expected = np.zeros(3)
    for path in itertools.product(range(3), repeat=5):
        expected[path[-1]] += pi[path[0]] * Q[path[:-1], path[1:]].prod()
    assert markov_chains.propagate(pi, Q, 4) == pytest.approx(expected)


def test_stationary_distribution_mixes_the_exact_null_space():
    for counts in random_counts(30, 5):
        exact = sympy.Matrix(
            [[sympy.Rational(c, sum(row)) for c in row] for row in counts.tolist()]
        )
        null = (exact.T - sympy.eye(len(counts))).nullspace()
        basis = np.array(sympy.Matrix.hstack(*null), dtype=float)
        pi = markov_chains.stationary_distribution(chain(counts))
        assert basis @ np.linalg.pinv(basis) @ pi == pytest.approx(pi)
        assert pi.sum() == pytest.approx(1)
        assert pi.min() > -1e-12


def test_irreducibility_and_period_match_graph_search_and_powers():
    for counts in random_counts(200, 8):
        Q = chain(counts)
        classes, _ = connected_components(counts, connection="strong")
        assert markov_chains.is_irreducible(Q) == (classes == 1)
        returns = np.array([np.linalg.matrix_power(counts > 0, t).diagonal() for t in range(30)])
        for state in range(len(Q)):
            assert markov_chains.period(Q, state) == math.gcd(*np.flatnonzero(returns[:, state]))


def test_detailed_balance_is_sufficient_and_not_necessary():
    for counts in random_counts(20, 6):
        flows = counts + counts.T
        pi, Q = flows.sum(axis=1) / flows.sum(), chain(flows)
        assert markov_chains.satisfies_detailed_balance(pi, Q, 1e-12)
        assert pi @ Q == pytest.approx(pi)
    ring, uniform = np.roll(np.eye(3), 1, axis=1), np.full(3, 1 / 3)
    assert markov_chains.stationary_distribution(ring) == pytest.approx(uniform)
    assert not markov_chains.satisfies_detailed_balance(uniform, ring, 1e-12)
