import numpy as np

from exercises.svm.test_public import assert_classifier, assert_not_feasible
from grader.checks import assert_close, check

# Square shapes hide a missing transpose from numpy.
SHAPES = [(9, 3), (4, 4), (3, 6), (6, 1), (1, 2)]
INTEGERS = (
    np.array([2, -1]),
    2,
    np.array([[1, 0], [0, 2], [1, 1], [-2, 3]]),
    np.array([1, 1, -1, 1]),
)
FOUR_LABELS, FOUR_K = np.array([1, 1, -1, -1]), np.eye(4) + 1


def placed(rng, y, margins, w, b):
    """Random points that have these functional margins under (w, b)."""
    X = rng.normal(size=(len(y), len(w)))
    return X + np.outer(y * margins - b - X @ w, w) / (w @ w)


def smooth_problems(rng):
    """Points of every kind, none of them on a kink. Some are close to one."""
    for n, p in SHAPES:
        w, b = rng.uniform(0.5, 2, p) * rng.choice([-1, 1], p), rng.normal()
        y, margins = rng.choice([-1, 1], n), np.resize([0.4, 1.6, -2.5, 0.9999, 1.0001, -0.3, 5], n)
        yield w, b, placed(rng, y, margins, w, b), y, rng.uniform(1.5, 4)


def unusual_problems():
    X, y = INTEGERS[2:]
    yield *INTEGERS, 0.3
    yield np.zeros(2), 0.0, X, y, 3
    yield np.array([0.5, 0.25]), 9.0, X, np.ones(4), 2.0


def assert_same_subgradient(student, reference, problem):
    g_w, g_b = student.hinge_subgradient(*problem)
    expected = reference.hinge_subgradient(*problem)
    assert_close(g_w, expected[0], "the part for w")
    assert_close(g_b, expected[1], "the part for b")


def assert_same_dual(student, reference, *arguments):
    assert_close(student.dual_objective(*arguments), reference.dual_objective(*arguments))


def solved(rng, points, p):
    """A problem built round its solution, from rows of (label, multiplier, functional margin).

    The rows must meet the dual's constraints and complementary slackness. Stationarity then fixes
    the length of w, and holds once the first point has cancelled the others' sideways pull.
    """
    y, alpha, margins = np.array(points, dtype=float).T
    direction, b = rng.normal(size=p), rng.normal(scale=2)
    w = direction / np.linalg.norm(direction) * np.sqrt(alpha @ margins)
    X = placed(rng, y, margins, w, b)
    X[0] += (w - (alpha * y) @ X) / (alpha[0] * y[0])
    order = rng.permutation(len(y))
    return alpha[order], X[order], y[order].astype(int), w, b


def assert_recovers(student, rng, points, C, below=0.0, above=0.0, rounding=0.0):
    """The optimal intercepts reach `below` and `above` the one that the margins are given for."""
    for p, flip in [(3, 1), (len(points), -1), (1, 1), (2, -1)]:
        alpha, X, y, w, b = solved(rng, points, p)
        alpha = alpha + rounding * ((alpha == 0) * 1.0 - (alpha == C))
        ends = sorted([flip * (b - below), flip * (b + above)])
        assert_classifier(student.recover_primal(alpha, X, flip * y, C), flip * w, *ends)


@check("primal_objective", points=3)
def test_objective_of_any_shape(student, reference, rng):
    """The objective is right for data of any shape, with points of every kind.

    Sum the hinge losses, do not square them, and leave the intercept out of the penalty.
    """
    for problem in smooth_problems(rng):
        assert_close(student.primal_objective(*problem), reference.primal_objective(*problem))


@check("primal_objective")
def test_objective_of_unusual_problems(student, reference):
    """The objective is right for integers, for $w = 0$, and when no point pays anything.

    Labels may be floats or integers, and may all be the same.
    """
    for problem in unusual_problems():
        assert_close(student.primal_objective(*problem), reference.primal_objective(*problem))


@check("hinge_subgradient", points=3)
def test_gradient_away_from_kinks(student, reference, rng):
    """Away from the kinks, the subgradient is the gradient.

    Compare both parts with finite differences of your objective.
    """
    for problem in smooth_problems(rng):
        assert_same_subgradient(student, reference, problem)


@check("hinge_subgradient")
def test_gradient_of_unusual_problems(student, reference):
    """The gradient is right for integers, for $w = 0$, and when no point pulls.

    Do not keep fractions in an integer array. The penalty has a gradient even if the loss has none.
    """
    for problem in unusual_problems():
        assert_same_subgradient(student, reference, problem)


@check("hinge_subgradient", points=2)
def test_subgradient_at_kinks(student):
    """With points exactly on the margin, the result is still a subgradient.

    Such a point may pull with any share of its full strength, but the same share for $w$ and $b$.
    """
    w, b, C = np.array([1.0, -2, 0.5]), 1.0, 2.0
    X = np.array([[2.0, 1, 0], [1, 2, 2], [1, 1, 1], [4, 0, 2]])  # margins 1, 1, 1/2 and 6
    y = np.array([1, -1, 1, 1])
    pulls = C * y[:, None] * np.column_stack([X, np.ones(4)])
    found = student.hinge_subgradient(w, b, X, y, C)
    assert np.shape(found[0]) == (3,), "the part for w must have the shape of w."
    without_kinks = np.append(w, 0) - pulls[2]
    shares = np.linalg.lstsq(pulls[:2].T, without_kinks - np.append(*found), rcond=None)[0]
    valid = without_kinks - shares.clip(0, 1) @ pulls[:2]
    assert np.allclose(np.append(*found), valid), "the result is not a subgradient at a kink."


@check("dual_objective", points=3)
def test_dual_value_when_feasible(student, reference, rng):
    """The dual objective is right for feasible multipliers, with a soft or a hard margin.

    Both labels appear in each term of the double sum, and none in the single sum.
    """
    y = np.array([1, -1, -1, 1, -1, 1])
    for p, C in [(2, 3.0), (8, 3.0), (3, np.inf)]:
        X, share = rng.normal(size=(6, p)), rng.uniform(0.1, 0.9)
        alpha = np.array([3, share, 2.5, 0.5, 1 - share, 0])
        assert_same_dual(student, reference, alpha, X @ X.T, y, C, 1e-9)
    X = INTEGERS[2]
    for alpha in (np.array([1, 2, 3, 0]), np.zeros(4)):
        assert_same_dual(student, reference, alpha, X @ X.T, INTEGERS[3], 3, 0.0)


@check("dual_objective", points=2)
def test_each_dual_constraint(student):
    """Breaking any one constraint gives $-\\infty$.

    There are three: both sides of the box, and the equality, which can be off in either direction.
    """
    for tol in (0.125, 1e-11):
        off = 1.5 * tol
        box = [[-off, 1 + off, 0.5, 0.5], [1, 1.5, 2 + off, 0.5 - off]]
        equality = [[1 + off, 1, 1, 1], [1, 1, 1, 1 + off]]
        for alpha in map(np.array, box + equality):
            assert_not_feasible(student.dual_objective(alpha, FOUR_K, FOUR_LABELS, 2.0, tol))
    for alpha in map(np.array, ([-1.0, 3, 1, 1], [1.0, 3, 1, 1])):
        assert_not_feasible(student.dual_objective(alpha, FOUR_K, FOUR_LABELS, np.inf, 1e-9))


@check("dual_objective")
def test_dual_tolerance(student, reference):
    """Violations of up to `tol` are let through, and the multipliers are used as they are.

    Compare each constraint with `tol` by itself. A violation of exactly `tol` is allowed.
    """
    for alpha in ([-0.25, 2.25, 2.25, -0.25], [1.25, 1, 1, 1], [1, 1, 1, 1.25]):
        assert_same_dual(student, reference, np.array(alpha), FOUR_K, FOUR_LABELS, 2.0, 0.25)


@check("recover_primal", points=3)
def test_recovery_with_points_on_the_margin(student, rng):
    """The classifier is right when some multiplier is strictly between its bounds.

    Not every support vector is on the margin: one with $\\alpha_i = C$ can be inside it.
    """
    mixed = [
        (1, 1.5, 1),
        (-1, 0.5, 1),
        (1, 2, 0.7),
        (-1, 2, -0.2),
        (-1, 1, 1),
        (1, 0, 3),
        (-1, 0, 2),
    ]
    assert_recovers(student, rng, mixed, 2.0)
    one_class_inside = [(1, 0.1, 1), (1, 0.2, 1), (-1, 0.3, 0.4), (-1, 0, 1.5)]
    assert_recovers(student, rng, one_class_inside, 0.3)


@check("recover_primal")
def test_recovery_for_the_hard_margin(student, rng):
    """The classifier is right for $C = \\infty$, and for integer data.

    With no upper bound, every support vector is on the margin.
    """
    points = [(1, 3, 1), (-1, 1, 1), (-1, 2, 1), (1, 0, 1.5), (-1, 0, 4)]
    assert_recovers(student, rng, points, np.inf)
    alpha, X, y = np.array([2, 2, 0]), np.array([[2, 1], [3, 1], [5, 0]]), np.array([-1, 1, 1])
    assert_classifier(student.recover_primal(alpha, X, y, 5), [2.0, 0], -5, -5)


@check("recover_primal", points=3)
def test_recovery_with_every_multiplier_on_a_bound(student, rng):
    """The intercept is optimal when no multiplier is strictly between its bounds.

    Every point then limits $b$ from one side, those with $\\alpha_i = 0$ too. An average over the
    support vectors need not respect the limits.
    """
    inside = [(1, 2, 0.9), (1, 2, -0.8), (-1, 2, 0.8), (-1, 2, 0.7)]
    assert_recovers(student, rng, inside, 2.0, below=0.2, above=0.1)
    for outside in ([(1, 0, 1.05), (-1, 0, 3)], [(1, 0, 1.05), (1, 0, 2), (-1, 0, 1.2)]):
        assert_recovers(student, rng, inside + outside, 2.0, below=0.05, above=0.1)
    pair = [(1, 0.5, 0.2), (-1, 0.5, 0.9), (-1, 0, 1.02)]
    assert_recovers(student, rng, pair, 0.5, below=0.1, above=0.02)
    # Two copies of one point with opposite labels: w is zero, and a third point decides b.
    alpha, X, y = np.array([1.0, 1, 0]), np.array([[2.0], [2], [7]]), np.array([1, -1, -1])
    assert_classifier(student.recover_primal(alpha, X, y, 1.0), [0.0], -1, -1)


@check("recover_primal", points=2)
def test_recovery_near_the_bounds(student, rng):
    """A multiplier within $10^{-8}$ of a bound is on it, and one further away is not.

    Solvers leave rounding errors, so do not compare with 0 or $C$ exactly.
    """
    points = [(1, 1, 0.6), (-1, 1, 0.3), (1, 0.5, 1), (-1, 0.5, 1), (1, 0, 2.5), (-1, 0, 1.2)]
    for rounding in (1e-10, -1e-10):
        assert_recovers(student, rng, points, 1.0, rounding=rounding)
    barely_above = [(1, 1, 0.6), (-1, 1, 0.3), (1, 2e-5, 1), (-1, 2e-5, 1)]
    assert_recovers(student, rng, barely_above, 1.0)
    barely_below = [(1, 50 - 2e-5, 1), (-1, 50 - 2e-5, 1), (1, 50, 0.6), (-1, 50, 0.3), (1, 0, 2)]
    assert_recovers(student, rng, barely_below, 50.0)
