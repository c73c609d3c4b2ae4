import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import special, stats

from solutions.annealing import annealing

COSTS = np.array([2.0, 4, 1, 3])


def test_an_increase_of_100():
    assert annealing.acceptance_probability(100, 100) == pytest.approx(1 / np.e)
    assert annealing.acceptance_probability(100, 0.99) < 1e-43


def test_the_lessons_run():
    uniforms = SimpleNamespace(random=iter([0.4, 0.9, 0.6, 0.01]).__next__)
    best, cost, trace = annealing.anneal(
        lambda x: COSTS[x[0]], lambda x, _: x + 1, np.array([0]), 4, 0.5, 4, uniforms
    )
    assert (best.tolist(), cost, trace.tolist()) == ([2], 1, [2, 4, 1, 1, 3])


def test_fixed_temperature_gives_boltzmann_frequencies():
    _, _, trace = annealing.anneal(
        lambda x: COSTS[x[0]],
        lambda _, rng: [rng.integers(4)],
        np.array([0]),
        1.5,
        1,
        20_000,
        np.random.default_rng(0),
    )
    shares = (trace[:, None] == COSTS).mean(axis=0)
    assert shares == pytest.approx(special.softmax(-COSTS / 1.5), abs=0.02)


def test_restarts_match_exhaustive_search():
    rng = np.random.default_rng(1)
    couplings = rng.normal(size=(8, 8))

    def energy(spins):
        return spins @ couplings @ spins

    def flip(spins, generator):
        return np.where(np.arange(8) == generator.integers(8), -spins, spins)

    least = min(map(energy, np.array(list(itertools.product([-1, 1], repeat=8)))))
    best, cost, _ = annealing.anneal_with_restarts(energy, flip, np.ones((8, 8)), 8, 0.99, 300, rng)
    assert [cost, energy(best)] == pytest.approx([least, least])


def test_geometric_cooling_can_stay_trapped():
    _, _, costs = annealing.anneal_with_restarts(
        lambda x: COSTS[x[0]],
        lambda x, _: (x + 1) % 4,
        np.zeros((500, 1), dtype=int),
        2,
        0.5,
        20,
        np.random.default_rng(2),
    )
    never_climbs = np.prod(1 - np.exp(-(2.0 ** np.arange(20))))
    assert stats.binomtest(int((costs == 2).sum()), 500, never_climbs).pvalue > 1e-3
