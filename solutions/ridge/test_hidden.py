import numpy as np

from grader.checks import assert_close, check

# Four rows and small integers make centring exact, so the ranks below are beyond doubt.
INTEGERS = np.array([[1, 4], [0, -3], [2, 2], [5, 1]])
TARGETS = np.array([3, -1, 4, 9])
A, B = INTEGERS.T
DEPENDENT = [
    (np.column_stack([A, B, A + B]), TARGETS),
    (np.column_stack([A, np.full(4, 3.0)]), TARGETS),
    (INTEGERS.T, TARGETS[:2]),
]
# In these, no choice of beta improves on the mean.
NOTHING_TO_FIT = [
    (np.full((4, 2), 3.0), TARGETS),
    (INTEGERS[:1], TARGETS[:1]),
    (INTEGERS, np.full(4, 7)),
]


def random_data(rng, n, p):
    return rng.normal(2, 1, size=(n, p)) * rng.uniform(0.5, 3, size=p), rng.normal(-5, 2, size=n)


def assert_fit(student, reference, *problem):
    actual, expected = student.fit_ridge(*problem), reference.fit_ridge(*problem)
    assert_close(actual[1], expected[1], "beta", rtol=1e-6, atol=1e-7)
    assert_close(actual[0], expected[0], "the intercept", rtol=1e-6, atol=1e-6)


def assert_path(student, reference, *problem):
    actual, expected = student.ridge_path_svd(*problem), reference.ridge_path_svd(*problem)
    assert_close(actual[1], expected[1], "betas", rtol=1e-6, atol=1e-7)
    assert_close(actual[0], expected[0], "intercepts", rtol=1e-6, atol=1e-6)


def squared_norm(reference, X, y, lam):
    return (reference.ridge_path_svd(X, y, np.array([lam]))[1] ** 2).sum()


def assert_budget_spent(student, reference, X, y, t):
    lam = student.penalty_for_budget(X, y, t)
    assert 0 < lam < np.inf, f"The budget binds, so the penalty must be positive. It is {lam}."
    spent = squared_norm(reference, X, y, lam)
    assert_close(spent, float(t), "the squared norm at your penalty", rtol=1.01e-4, atol=0)


@check("fit_ridge", points=3)
def test_fit_of_uncentred_data(student, reference, rng):
    """The intercept and coefficients are right for uncentred data, and for integers.

    Centre each column but do not rescale it. The intercept is not penalised, and $\\lambda$ is not
    multiplied by $n$.
    """
    for n, p, lam in [(12, 3, 0.7), (6, 1, 5.0), (40, 6, 30.0)]:
        assert_fit(student, reference, *random_data(rng, n, p), lam)
    for lam in (3, 0.5):
        assert_fit(student, reference, INTEGERS, TARGETS, lam)


@check("fit_ridge", points=2)
def test_fit_at_any_rank(student, reference, rng):
    """The fit is right with dependent or constant columns, and with few samples.

    A positive penalty makes the solution unique, even for a single sample.
    """
    for X, y in [random_data(rng, 4, 4), random_data(rng, 3, 7), *DEPENDENT, *NOTHING_TO_FIT]:
        assert_fit(student, reference, X, y, 0.8)


@check("fit_ridge")
def test_extreme_penalties(student, reference):
    """No penalty gives least squares, and a huge one leaves little but the mean of $y$."""
    for lam in (0.0, 1e-3, 1e6):
        assert_fit(student, reference, INTEGERS, TARGETS, lam)


@check("ridge_path_svd", points=3)
def test_path_of_any_shape(student, reference, rng):
    """The path is right for tall, square and wide data, and for integers.

    Return one row for each penalty, in the order given, even if there is only one.
    """
    for n, p in [(12, 3), (4, 4), (3, 7), (6, 1)]:
        X, y = random_data(rng, n, p)
        for lams in ([5.0, 0.1, 300.0, 5.0], [0.7]):
            assert_path(student, reference, X, y, np.array(lams))
    assert_path(student, reference, INTEGERS, TARGETS, np.array([3, 0, 1]))


@check("ridge_path_svd", points=2)
def test_path_down_to_zero(student, reference):
    """At $\\lambda = 0$ the path gives the solution of smallest norm, at any rank.

    Drop the zero singular values before dividing. It may be that none is left.
    """
    for X, y in [*DEPENDENT, *NOTHING_TO_FIT]:
        assert_path(student, reference, X, y, np.array([2.0, 0.0]))


@check("ridge_path_svd")
def test_cutoff_is_relative(student, reference, rng):
    """Singular values are dropped by comparing them with `rcond` times the largest.

    This holds in any units and for every penalty. Compare the values, not their squares.
    """
    left = np.linalg.qr(np.column_stack([np.ones(6), rng.normal(size=(6, 3))]))[0][:, 1:]
    X = left * [1, 0.2, 0.03] @ np.linalg.qr(rng.normal(size=(3, 3)))[0] + 1
    y = left @ [1, -2, 3] + 4
    for scale in (1e-3, 50.0):
        for rcond in (0.01, 0.1, 0.5):
            assert_path(student, reference, scale * X, y, scale**2 * np.array([0, 0.3]), rcond)


@check("penalty_for_budget", points=3)
def test_binding_budgets(student, reference, rng):
    """A budget that binds is spent, at any rank.

    The budget limits the sum of the squared coefficients, without the intercept.
    """
    assert_budget_spent(student, reference, INTEGERS, -TARGETS, 2)
    for X, y in [(INTEGERS, TARGETS), *DEPENDENT]:
        assert_budget_spent(student, reference, X, y, 0.95 * squared_norm(reference, X, y, 0.0))
    for n, p in [(12, 3), (3, 7)]:
        X, y = random_data(rng, n, p)
        assert_budget_spent(student, reference, X, y, squared_norm(reference, X, y, 7.3))


@check("penalty_for_budget", points=2)
def test_tiny_and_huge_penalties(student, reference):
    """The budget is spent to within 0.01%, whether that takes a tiny penalty or a huge one.

    Neither a fixed small bracket nor a coarse absolute tolerance on $\\lambda$ covers the range.
    """
    for X, lam in [(INTEGERS / 1e4, 2.3e-7), (INTEGERS, 7.7e9)]:
        assert_budget_spent(
            student, reference, X, TARGETS, squared_norm(reference, X, TARGETS, lam)
        )


@check("penalty_for_budget")
def test_slack_budgets(student, reference):
    """A budget that does not bind gives exactly 0, at any rank.

    Compare it with the least-squares solution of smallest norm.
    """
    for X, y in [(INTEGERS, TARGETS), *DEPENDENT, *NOTHING_TO_FIT]:
        t = 1.02 * squared_norm(reference, X, y, 0.0) + 1e-3
        assert_close(student.penalty_for_budget(X, y, t), 0.0, atol=0)
