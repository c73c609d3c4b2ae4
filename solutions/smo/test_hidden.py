import itertools

import numpy as np

from exercises.smo.test_public import assert_solves_the_dual, two_clouds
from grader.checks import assert_at_least, assert_at_most, assert_close, check

C = 2.0


def gaussian_kernel(X):
    return np.exp(-((X[:, None] - X[None]) ** 2).sum(axis=2) / 2)


def steps(rng, reference, inside, count=8):
    """Steps that move, after which (alpha_i, alpha_j) are or are not `inside` the box as asked.

    Multipliers are multiples of C/8, so one that reaches a bound lands on it exactly, and no right
    solution can take another branch through rounding. The label pairs come up in turn.
    """
    for labels in itertools.islice(itertools.cycle([(1, -1), (-1, -1), (-1, 1), (1, 1)]), count):
        while True:
            X, y = 0.7 * rng.normal(size=(6, 3)), rng.choice([-1, 1], size=6)
            i, j = (int(k) for k in rng.choice(6, size=2, replace=False))
            y[[i, j]] = labels
            alpha = C / 8 * rng.integers(9, size=6)
            if not any(inside):  # only a diagonal through two corners ends on both bounds
                alpha[j] = C - alpha[i] if y[i] == y[j] else alpha[i]
            if alpha @ y != 0:
                continue
            problem = X @ X.T, y, alpha, rng.normal(), i, j, C
            new, b = reference.smo_step(*problem)
            room = np.minimum(new, C - new)[[i, j]]
            clear = all(
                r > 0.01 if wanted else r == 0 for r, wanted in zip(room, inside, strict=True)
            )
            if clear and abs(new[j] - alpha[j]) > 0.01:
                yield problem, new, b
                break


@check("box_bounds", points=2)
def test_bounds_everywhere_in_the_box(student, reference):
    """The bounds are right for all four pairs of labels, on edges and corners too.

    The bounds are for the new $\\alpha_j$, not $\\alpha_i$. Each end has two candidates.
    """
    points = [(0.5, 2.0), (2.25, 1.5), (0.75, 0.25), (0.0, 0.0), (2.5, 0.0), (2.5, 2.5)]
    for alphas, labels in itertools.product(points, itertools.product([-1, 1], repeat=2)):
        arguments = *alphas, *labels, 2.5
        assert_close(student.box_bounds(*arguments), reference.box_bounds(*arguments), "(L, H)")


@check("smo_step", points=2)
def test_unclipped_steps(student, reference, rng):
    """From any state, an unclipped step moves both multipliers to the top of the parabola.

    Try non-zero multipliers, both orders of `i` and `j`, and all four pairs of labels. A tiny step
    is still a step.
    """
    for problem, alpha, _ in steps(rng, reference, inside=(True, True)):
        assert_close(student.smo_step(*problem)[0], alpha, "alpha")
    nearly_there = np.eye(2), np.array([1, -1]), np.full(2, 1 - 2e-6), 0.0, 0, 1, C
    assert_close(student.smo_step(*nearly_there)[0], [1.0, 1.0], "alpha")


@check("smo_step", points=2)
def test_clipped_steps(student, reference, rng):
    """A step that would leave the box stops at its edge, whichever multiplier gets there first.

    Clip $\\alpha_j$ to $[L, H]$, not just to $[0, C]$, and move $\\alpha_i$ by the clipped change.
    """
    for inside in [(True, False), (False, True)]:
        for problem, alpha, _ in steps(rng, reference, inside):
            assert_close(student.smo_step(*problem)[0], alpha, "alpha")


@check("smo_step", points=2)
def test_offset_follows_a_multiplier_inside_the_box(student, reference, rng):
    """The new $b$ puts a point whose multiplier is strictly inside the box on its margin.

    Use $b_1$ if the new $\\alpha_i$ is inside, and otherwise $b_2$. Both start from the old $b$ and
    the old errors.
    """
    for inside in [(True, True), (True, False), (False, True)]:
        for problem, _, b in steps(rng, reference, inside):
            assert_close(student.smo_step(*problem)[1], b, "b")


@check("smo_step")
def test_offset_when_both_reach_a_bound(student, reference, rng):
    """When both multipliers end on a bound, the new $b$ lies between $b_1$ and $b_2$.

    Their mean will do.
    """
    for problem, alpha, _ in steps(rng, reference, inside=(False, False), count=4):
        K, y, _, _, i, j, _ = problem
        new, b = student.smo_step(*problem)
        assert_close(new, alpha, "alpha")
        offsets = (y - K @ (alpha * y))[[i, j]]
        assert_at_least(b, offsets.min() - 1e-9, "b")
        assert_at_most(b, offsets.max() + 1e-9, "b")


@check("smo_step")
def test_pair_that_cannot_move(student):
    """A pair that cannot move leaves $\\alpha$ and $b$ as they were.

    That happens when $L = H$, when the step points out of the box, and when the errors are equal.
    """
    y = np.array([1, 1, -1, -1])
    for alpha, i, j, limit in [
        ([0, 0, 0, 0], 0, 1, 2.0),
        ([2, 0, 0, 2], 0, 2, 2.0),
        ([0.25, 0, 0.25, 0], 0, 2, 0.25),
        ([0.5, 0.5, 1, 0], 1, 0, 2.0),
    ]:
        new, b = student.smo_step(np.eye(4), y, np.array(alpha, dtype=float), 0.375, i, j, limit)
        assert_close(new, alpha, "alpha")
        assert_close(b, 0.375, "b")


@check("smo_step")
def test_pair_without_curvature(student):
    """When $\\eta \\le 0$, the pair stays where it is or moves to the better end.

    Do not divide by $\\eta$ unless it is positive.
    """
    y = np.array([1, -1])
    # Each objective rises towards (C, C). In the last, the parabola's bottom is inside the box.
    for K, start in [([[1, 1], [1, 1]], 0.5), ([[1, 2], [2, 1]], 0.5), ([[0, 4], [4, 0]], 1.0)]:
        alpha, b = student.smo_step(np.array(K, dtype=float), y, np.full(2, start), 0.25, 0, 1, C)
        if np.allclose(alpha, start):
            assert_close(b, 0.25, "b")
        else:
            assert_close(alpha, [C, C], "alpha")
            assert_at_most(abs(b), abs(1 + C * (K[0][1] - K[0][0])) + 1e-9, "the size of b")
    twins = np.ones((2, 2)), np.array([1, 1]), np.array([0.5, 0.5]), 0.25, 0, 1, C
    alpha, _ = student.smo_step(*twins)
    assert_close(alpha.sum(), 1, "the sum of two equally labelled multipliers")
    assert_at_least(alpha, 0, "alpha")


def with_margin(multiplier, label, margin):
    """A problem whose first point has this multiplier and margin. The second is satisfied."""
    alpha, y, b = np.array([multiplier, 1.0]), np.array([label, -label]), 0.25
    if multiplier < 0.5:
        link = label * b - margin  # through the second point's kernel value
        return np.array([[0, link], [link, 1 + label * b + multiplier * link]]), y, alpha, b, C
    return np.diag([(margin - label * b) / multiplier, 1 + label * b]), y, alpha, b, C


@check("max_kkt_violation", points=2)
def test_violation_in_each_region(student, reference):
    """Each condition applies to the right points: at 0, strictly inside, and at $C$.

    A multiplier strictly inside the box can be violated in both directions.
    """
    for case in itertools.product([0, 1.5, C], [-1, 1], [0.25, 3.5]):
        problem = with_margin(*case)
        assert_close(student.max_kkt_violation(*problem), reference.max_kkt_violation(*problem))


@check("max_kkt_violation")
def test_violation_near_the_bounds(student, reference):
    """A multiplier within $10^{-8}$ of a bound is on it, and one further away is not.

    Rounding leaves multipliers such as $10^{-17}$, so do not compare with 0 or $C$ exactly.
    """
    for multiplier, margin in [(5e-9, 3.5), (2e-8, 3.5), (C - 5e-9, 0.25), (C - 2e-8, 0.25)]:
        problem = with_margin(multiplier, 1, margin)
        assert_close(student.max_kkt_violation(*problem), reference.max_kkt_violation(*problem))


@check("max_kkt_violation")
def test_violation_is_the_largest_and_never_negative(student, reference, rng):
    """The result is the largest violation of any point, and 0 if every condition has slack.

    Do not add violations up. It can happen that all the multipliers are 0, or all $C$.
    """
    X, y = two_clouds(rng, 9, gap=1)
    for alpha in (C / 2 * rng.integers(3, size=9), np.full(9, C), np.zeros(9)):
        problem = gaussian_kernel(X), y, alpha, rng.normal(), C
        assert_close(student.max_kkt_violation(*problem), reference.max_kkt_violation(*problem))
    assert_close(student.max_kkt_violation(np.eye(2), np.ones(2), np.zeros(2), 3.0, C), 0)
    assert_close(student.max_kkt_violation(np.eye(2), y[:2], np.full(2, 0.25), 0.0, 0.25), 0)


@check("smo_train", points=3, cpu_seconds=15)
def test_trains_with_either_kernel(student, rng):
    """Training reaches the tolerance on separable and overlapping data, with two kernels.

    Stop on the violation itself, not after a fixed number of passes.
    """
    for n, gap, kernel, limit in [
        (20, 6, lambda X: X @ X.T / 10, 50.0),
        (15, 1, lambda X: X @ X.T / 2, 0.7),
        (30, 1, gaussian_kernel, 3.0),
    ]:
        X, y = two_clouds(rng, n, gap)
        assert_solves_the_dual(student.smo_train(kernel(X), y, limit), kernel(X), y, limit, 1e-3)


@check("smo_train", cpu_seconds=15)
def test_trains_to_a_tight_tolerance(student, rng):
    """A smaller `tol` is honoured.

    Do not discard small steps: near the optimum, all steps are small.
    """
    X, y = two_clouds(rng, 12, gap=1)
    K = gaussian_kernel(2 * X) + 0.1 * np.eye(12)
    assert_solves_the_dual(student.smo_train(K, y, 5.0, tol=1e-6), K, y, 5.0, 1e-6)


@check("smo_train", points=2, cpu_seconds=15)
def test_trains_on_degenerate_data(student, rng):
    """Training copes with repeated points, and with every multiplier ending on a bound.

    Repeated points have $\\eta = 0$. With a tiny $C$, choose the final $b$ from all the points'
    conditions, not from the last pair alone or from a mean over the support vectors.
    """
    X, y = two_clouds(rng, 10, gap=1)
    assert_solves_the_dual(student.smo_train(X @ X.T, y, 0.01), X @ X.T, y, 0.01, 1e-3)
    twice = [*range(10), 0, 1, 2]
    K = gaussian_kernel(X[twice])
    assert_solves_the_dual(student.smo_train(K, y[twice], 1.0), K, y[twice], 1.0, 1e-3)
    # No multiplier ends inside the box, and the optimal offsets form a narrow, lopsided interval.
    y = np.array([1, 1, 1, -1, -1, -1])
    for x in ([7.0, 6, 1, -3, 3, 2], [8.0, 7, 9, 4, 0, -3]):
        K = np.outer(x, x)
        assert_solves_the_dual(student.smo_train(K, y, 1 / 64), K, y, 1 / 64, 1e-3)
