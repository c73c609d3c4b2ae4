"""The steps that the course's derivations are made of."""

import pytest

from grader.formulas import (
    compare,
    compare_order,
    declare,
    differentiate,
    read,
    read_line,
    same_solutions,
    solve,
)
from tests.formulas.scopes import ARRAYS, SCALARS, SOFTMAX, table

FUNCTIONS = declare(
    {"x": "vector n", "y": "vector n", "A": "symmetric n", "t": "real", "g": "function"},
    {"f(x)": "x^T A x / 2", "sigma(u)": "1/(1+exp(-u))", "h": "sigma(t)", "J": "ln(h)"},
)
LAYER = declare(
    {"X": "matrix n p", "W": "matrix m p", "b": "vector m", "G": "matrix n m"},
    {"Y": "X W^T + b", "L": "sum(G ⊙ Y)"},
)
DERIVATIVES = [
    (scope, *pair)
    for scope, text in [
        (
            SCALARS,
            r"""
3x^2 y
    d/dx (x^3 y)
    d/dx x^3 y
    \frac{d}{dx}\left[x^3\right] y
    \frac{\mathrm{d}}{\mathrm{d}x} x^3y
    ∂(x³y)/∂x
    \partial_x (x^3 y)
    diff(x^4 y/4, x, 2)
    \frac{\partial^2}{\partial x\partial y} (x^3y^2/2)
    d^2/dx^2 (x^4 y/4)
    y (d/dx (x) x^2 + x d/dx (x^2))
sign(x)
    diff(|x|, x)
exp(-x)/(1+exp(-x))^2
    sigmoid'(x)
0
    diff(x^3 - x x x + y, x)
1/a
    diff(ln(a), a)
""",
        ),
        (
            ARRAYS,
            r"""
-2 X^T (y - X beta)
    grad(||y - X beta||^2, beta)
    \nabla_\beta (y-X\beta)^T(y-X\beta)
    ∇_β ‖y − Xβ‖²
    \frac{\partial}{\partial\beta}\sum_i (y_i - X_i^T\beta)^2
2 X^T X
    hessian(||y - X beta||^2, beta)
inv(S)
    grad(ln|S|, S)
X
    jacobian(X w, w)
B^T
    ∂tr(AB)/∂A
""",
        ),
        (
            SOFTMAX,
            r"""
p - t
    grad(L, z)
    \nabla_z L
    dL/dz
    jacobian(p, z)^T grad(L, p)
p_i - t_i
    \frac{\partial L}{\partial z_i}
    \sum_k \frac{\partial L}{\partial p_k}\frac{\partial p_k}{\partial z_i}
diag(p) - p p^T
    jacobian(p, z)
    jacobian(softmax(z + c), z)
p_i (delta_ij - p_j)
    ∂p_i/∂z_j
""",
        ),
        (
            FUNCTIONS,
            r"""
y^T A (x - y)
    ∇f(y)ᵀ(x−y)
A x
    grad(f, x)
    \nabla f
A
    \nabla^2 f(y)
h (1 - h)
    \sigma'(t)
    dh/dt
1 - h
    dJ/dh * dh/dt
    d/dt J(t)
2 t g'(t^2)
    d/dt g(t^2)
""",
        ),
        (LAYER, "G W\n grad(L, X)\nG^T X\n grad(L, W)\nsum(G, axis=0)\n grad(L, b)\nG\n dL/dY"),
    ]
    for pair in table(text)
]


@pytest.mark.parametrize("scope, key, premise", DERIVATIVES, ids=[c[2] for c in DERIVATIVES])
def test_derivatives(scope, key, premise):
    formula = read(premise, scope)
    assert formula.has_derivative
    assert read(formula.plain, scope) == formula, formula.plain
    verdict = compare(formula, key, scope)
    assert verdict.equal, verdict.explanation
    assert compare(f"({key}) + 0.001", formula, scope).kind == "different"


def test_power_of_a_declared_function():
    assert compare("h (1 - h)", "σ(t) − σ²(t)", FUNCTIONS).equal


def test_lines():
    line = read_line(r"&= x + y \le 2|x| ≥ z < 1 \\", SCALARS)
    assert (line.leading, line.relations, line.implies) == ("=", ("<=", ">=", "<"), False)
    assert line.plain == "= x + y <= 2 * abs(x) >= z < 1"
    line = read_line(r"\implies n! = \sum_{i=1}^n i", SCALARS)
    assert (line.leading, line.relations, line.implies) == (None, ("=",), True)
    assert read_line("n!=k", SCALARS).relations == ("=",)


@pytest.mark.parametrize(
    "scope, text, holds",
    [
        (SCALARS, "1 + x <= exp(x)", True),
        (SCALARS, "1 + x < exp(x)", False),
        (SCALARS, "0 < sigmoid(x)", True),
        (SCALARS, "sigmoid(x) < 1", True),
        (SCALARS, "2 x y <= x^2 + y^2", True),
        (SCALARS, "2.0001 x y <= x^2 + y^2", False),
        (SCALARS, "(x - 3 pi)^2 + (y - e)^2 >= 1e-6", False),
        (SCALARS, "p (1 - p) <= 1/4", True),
        (SCALARS, "p^2 (1 - p) <= 0.14814", False),
        (SCALARS, "ln(a) <= a - 1", True),
        (SCALARS, "ln(a) <= 30", False),
        (SCALARS, "(x <= 0) <= max(0, 1 - x)", True),
        (SCALARS, "n^2 <= 2^n", False),
        (SCALARS, "cosh(x) <= exp(x^2/2)", True),
        (SCALARS, "cosh(x) <= exp(x^2/2.001)", False),
        (ARRAYS, "w^T v <= ||w|| ||v||", True),
        (ARRAYS, "w^T v <= 0.999 ||w|| ||v||", False),
        (ARRAYS, "w^T (X^T X + lambda I) w >= lambda ||w||^2", True),
        (ARRAYS, "y^T K y >= 0", False),
        (SOFTMAX, "-sum(t ln(t)) <= ln(n)", True),
        (SOFTMAX, "L >= -sum(t ln(t))", True),
        (SOFTMAX, "p <= 1", True),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_inequalities(scope, text, holds):
    line = read_line(text, scope)
    verdict = compare_order(line.terms[0], line.relations[0], line.terms[1], scope)
    assert verdict.kind == ("equal" if holds else "different"), verdict.explanation


def test_sauers_bound_needs_its_assumption():
    symbols = {"n": "positive integer", "d": "positive integer"}
    step = "sum(C(n, i), (i, 0, d))", "<=", "(e n/d)^d"
    assert compare_order(*step, declare(symbols, assume=["d <= n"])).equal
    assert compare_order(*step, declare(symbols)).kind == "different"


EIGEN = declare({"S": "symmetric p", "u": "vector p", "lambda": "real"})
NORMAL = "grad(||y - X beta||^2, beta) = 0"
TAIL = "2 exp(-2 n epsilon^2) = delta"
BOUND = "2 exp(-2 n epsilon^2) <= delta"
LIKELIHOOD = "k/p - n/(1 - p) = 0"


@pytest.mark.parametrize(
    "scope, unknown, first, second, same",
    [
        (ARRAYS, "beta", NORMAL, "X^T X beta = X^T y", True),
        (ARRAYS, "beta", NORMAL, "beta = (X^T X)^-1 X^T y", True),
        (ARRAYS, "beta", NORMAL, "beta^T X^T X = y^T X", True),
        (ARRAYS, "beta", NORMAL, "X beta = y", False),
        (ARRAYS, "beta", NORMAL, "beta = X^T (X X^T)^-1 y", False),
        (ARRAYS, "beta", NORMAL, "X^T X beta = 2 X^T y", False),
        (ARRAYS, "beta", NORMAL, "beta = X^-1 y", False),
        (ARRAYS, "beta", NORMAL, "0 = 0", False),
        (ARRAYS, "beta", NORMAL, "beta = beta", False),
        (ARRAYS, "beta", NORMAL, "beta^T X^T X beta = beta^T X^T y", False),
        (ARRAYS, "w", "X'(X w - y) + lambda w = 0", "w = X'(X X' + lambda I)^-1 y", True),
        (ARRAYS, "w", "grad(||w||^2/2 - alpha' X w, w) = 0", "w = sum_i alpha_i X_i", True),
        (ARRAYS, "b", "sum_i (y_i - b) = 0", "b = mean(y)", True),
        (ARRAYS, "y_i", "lambda y_i = z_i", "y_i = z_i/lambda", True),
        (EIGEN, "u", "2 S u - 2 lambda u = 0", "S u = lambda u", True),
        (EIGEN, "u", "2 S u - 2 lambda u = 0", "S u = 2 lambda u", False),
        (EIGEN, "u", "2 S u - 2 lambda u = 0", "u = 0", False),
        (SCALARS, "epsilon", TAIL, "-2 n epsilon^2 = ln(delta/2)", True),
        (SCALARS, "epsilon", TAIL, "epsilon = sqrt(ln(2/delta)/(2n))", True),
        (SCALARS, "epsilon", TAIL, "epsilon = sqrt(ln(1/delta)/(2n))", False),
        (SCALARS, "epsilon", TAIL, "epsilon = sqrt(ln(delta/2)/(2n))", False),
        (SCALARS, "epsilon", TAIL, "0 = 0", False),
        (SCALARS, "epsilon", TAIL, "1 = 0", False),
        (SCALARS, "n", TAIL, "n = ln(2/delta)/(2 epsilon^2)", True),
        (SCALARS, "p", LIKELIHOOD, "k (1 - p) = n p", True),
        (SCALARS, "p", LIKELIHOOD, "p = k/(n + k)", True),
        (SCALARS, "p", LIKELIHOOD, "p = k/n", False),
        (SCALARS, "x", "x^2 = a", "x = sqrt(a)", False),
        (SCALARS, "b", "b^2 = a", "b = sqrt(a)", True),
        (SCALARS, "x", "(x - y)^2 = 0", "x = y", True),
        (SCALARS, "x", "x^2 = x y", "x = y", False),
        (SCALARS, "x", "(n - 1) x = (n - 1) y", "x = y", True),
        (SCALARS, "x", "sigmoid(x) = p", "x = ln(p/(1 - p))", True),
        (SCALARS, "x", "x = y", "x = |y|", False),
        (SCALARS, "x", "x = y", "x = y + 1e-20", False),
        (SCALARS, "x", "x = y", "x = min(y, 5000)", False),
        (SCALARS, "n", BOUND, "n >= ln(2/delta)/(2 epsilon^2)", True),
        (SCALARS, "n", BOUND, "n <= ln(2/delta)/(2 epsilon^2)", False),
        (SCALARS, "n", BOUND, "n > ln(2/delta)/(2 epsilon^2)", False),
        (SCALARS, "n", BOUND, "n >= ln(2/delta)/epsilon^2", False),
        (SCALARS, "b", "b lambda <= a sqrt(b)", "b <= (a/lambda)^2", True),
        (SCALARS, "x", "x y <= 1", "x <= 1/y", False),
        (SCALARS, "x", "x <= 1", "0 <= 0", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_rearranging(scope, unknown, first, second, same):
    verdict = same_solutions(first, second, unknown, scope)
    assert verdict.kind == ("equal" if same else "different"), verdict.explanation


@pytest.mark.parametrize(
    "scope, formula, variable, key",
    [
        (SCALARS, "k ln(p) + n ln(1 - p)", "p", "k/p - n/(1 - p)"),
        (ARRAYS, "||y - X w||^2 + lambda w'w", "w", "2 X'(X w - y) + 2 lambda w"),
        (ARRAYS, "sum_k (y_k - b)^2", "b", "2 n (b - mean(y))"),
        (ARRAYS, "sum_k y_k^2", "y_i", "2 y_i"),
        (ARRAYS, "tr(A B)", "A", "B^T"),
    ],
)
def test_differentiate(scope, formula, variable, key):
    found = differentiate(formula, variable, scope)
    assert not found.has_derivative
    assert compare(key, found, scope).equal


def test_solve():
    assert compare("sqrt(ln(2/delta)/(2n))", solve(TAIL, "epsilon", SCALARS), SCALARS).equal
    assert solve("x^2 = a", "x", SCALARS) is None
    assert differentiate("rank(A)", "A", ARRAYS) is None


def test_restating_keeps_the_key_and_a_step_changes_it():
    def same(a, b):
        return read(a, ARRAYS) == read(b, ARRAYS)

    assert same("2 lambda A y + z", r"(z) + \lambda \cdot 2 * A y")
    assert same("sum_k y_k z_k", "sum(z[m] y[m], (m, 1, n))")
    assert not same("A B", "B A")
    assert not same("2 (y + z)", "2 y + 2 z")
