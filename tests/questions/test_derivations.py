import pytest

from tests.questions.kit import Desk, question

START = "grad(L, beta)"
EXPANDED = "grad(y'y - 2 y'X beta + beta'X'X beta, beta)"
RIGHT = "-2 X^T (y - X beta)"
NORMAL = "(X'X + lambda I) beta = X'y"
RIDGE = "inv(X'X + lambda I) X'y"
STATIONARY = "-2X'(y - X beta) + 2 lambda beta = 0"


def share(item):
    return item.score / item.max_score


@pytest.mark.parametrize(
    "text",
    [
        f"{START}\n= {EXPANDED}\n= {RIGHT}",
        f"{EXPANDED}\n{RIGHT}",
        f"{START} = {EXPANDED} = {RIGHT}",
        f"{START} = {EXPANDED}\n{START} = {RIGHT}",
        f"{START} =\n{EXPANDED} =\n{RIGHT}.",
        f"L = y'y - 2 y'X beta + beta'X'X beta\nso {START} = {RIGHT}",
        f"# my plan\n= {EXPANDED}  # expand\nNow differentiate:\n= {RIGHT} (by the rules)",
        f"1. {START}\n2. = {EXPANDED}\n3. = {RIGHT}  QED",
        f"g = {EXPANDED}\ng = {RIGHT}",
        "let r = y - X beta\n= 2 jacobian(r, beta)^T r\n= -2 X^T r",
        f"{START} = {EXPANDED}\n= -2X'y\n  + 2X'X beta",
        f"{START} = {EXPANDED}\n= 2X'X beta\n    - 2X'y",
        "∇_β L = ∇_β (yᵀy − 2yᵀXβ + βᵀXᵀXβ)\n= 2Xᵀ(Xβ − y)",
        "= 2 * X.T @ X @ beta - 2 * X.T @ y\n= 2 * X.T @ (X @ beta - y)",
        r"""\begin{align*}
        \nabla_\beta L &= \nabla_\beta (y - X\beta)^\top (y - X\beta) \\
        &= -2 X^\top (y - X\beta) \quad \text{chain rule}
        \end{align*}""",
    ],
)
def test_any_route_and_spelling_earns_full_marks(desk, text):
    item = desk.answer("rss_gradient", text)
    assert (item.status, item.score) == ("passed", 3), item.message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (START, 0),
        (f"{START} = {START}\n= grad(||y - X beta||^2, beta)", 0),
        (f"= {START} + 0\n= 1 * {START}\n0 = 0\n1 + 1 = 2", 0),
        (f"let g = {START}\n= g", 0),
        (f"= {EXPANDED}", 0.25),
        (RIGHT, 0.5),
        (f"{START}\n= {RIGHT}\n= {RIGHT}\n= {RIGHT} + 0\n0 = 0", 0.5),
        (f"= {START} + beta - beta\n= -2 X^T (-X beta + y)\n= {RIGHT}", 0.5),
        (f"= {EXPANDED}\n= 2 X^T (y - X beta)", 0.375),
        (f"= {EXPANDED}\n= -2X'y + X'X beta\n= X'(X beta - 2y)", 0.5625),
        (f"= {EXPANDED}\n= -2X'y + X'X beta\n= {RIGHT}", 0.75),
        (f"= {EXPANDED}\n= beta", 0.1875),
        ("= beta\n= 2 beta - beta\n= 3 beta - 2 beta", 0),
    ],
)
def test_marks_for_a_gradient(desk, text, expected):
    item = desk.answer("rss_gradient", text)
    assert item.status in ("failed", "partial")
    assert share(item) == expected, item.message


def test_the_first_broken_step_is_shown_and_later_steps_follow(desk):
    text = f"{START}\n# expand\n= {EXPANDED}\n= 2X'y - 2X'X beta\n= 2X'(y - X beta)"
    item = desk.answer("rss_gradient", text)
    assert [x.status for x in item.lines] == ["sound", "ignored", "sound", "broken", "follows"]
    assert "line 4" in item.message
    assert item.mistake == "inner_sign_lost"
    assert "sign" not in item.message
    assert (
        item.signature == desk.answer("rss_gradient", f"= {EXPANDED}\n= 2X'(y - X beta)").signature
    )


def test_an_unreadable_line_is_pointed_at_and_never_a_zero(desk):
    text = f"= {EXPANDED}\n= -2 X^T (y - X gamma)"
    checked = desk.answer("rss_gradient", text, graded=False)
    assert checked.status == "failed"
    assert [line.status for line in checked.lines] == ["read", "unreadable"]
    assert "Line 2" in checked.message
    assert "^\n" in checked.message + "\n"
    assert desk.answer("rss_gradient", text).status == "needs_review"


def test_one_decision_never_covers_different_derivations(desk):
    texts = [f"{START} = {EXPANDED}\n= 2X'X beta\n- {n}X'y" for n in (2, 3)]
    items = [desk.answer("rss_gradient", text) for text in texts]
    assert {item.status for item in items} == {"needs_review"}
    assert items[0].signature != items[1].signature


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{STATIONARY}\n{NORMAL}\nbeta = {RIDGE}", 1),
        (f"grad(J, beta) = {STATIONARY}\n=> {NORMAL} => \\hat\\beta = {RIDGE}", 1),
        (f"X'X beta + lambda beta = X'y\n{NORMAL}\n{RIDGE} = beta", 1),
        (f"{STATIONARY}\n{NORMAL}\nbeta = {RIDGE}\n= X' inv(X X' + lambda I) y", 1),
        (f"beta = {RIDGE}", 0.5),
        (f"grad(J, beta) = 0\n0 = grad(J, beta)\n2 grad(J, beta) = 0\n0 = 0\nbeta = {RIDGE}", 0.5),
        (f"{NORMAL}\n{NORMAL}\n2 (X'X + lambda I) beta = 2 X'y\nbeta = {RIDGE}", 0.75),
        (f"{STATIONARY}\n{NORMAL}", 0.25),
        (f"{STATIONARY}\nbeta = X'(y - X beta) / lambda", 0.25),
        (
            f"{STATIONARY}\nX'X beta + 2 lambda beta = X'y\n(X'X + 2 lambda I) beta = X'y\n"
            "beta = inv(X'X + 2 lambda I) X'y",
            0.5625,
        ),
        (
            "grad(J, beta) = -2X'(y - X beta) + lambda beta\n-2X'(y - X beta) + lambda beta = 0\n"
            "(2X'X + lambda I) beta = 2X'y\nbeta = inv(2X'X + lambda I) 2X'y",
            0.375,
        ),
        ("grad(J, beta) = 0\nbeta = beta\n0 = 0", 0),
    ],
)
def test_marks_for_solving(desk, text, expected):
    item = desk.answer("ridge_solution", text)
    assert item.status != "needs_review"
    assert share(item) == expected, item.message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(1 - epsilon)^n = exp(n ln(1 - epsilon)) <= exp(-n epsilon)", 1),
        ("exp(-n epsilon)\n>= exp(n ln(1 - epsilon))\n= (1 - epsilon)^n", 1),
        ("1 - epsilon <= exp(-epsilon)\n(1 - epsilon)^n <= exp(-n epsilon)", 1),
        ("(1 - epsilon)^n <= exp(-n epsilon)", 0),
        ("(1 - epsilon)^n <= (1 - epsilon)^n + 0 <= exp(-epsilon n) <= exp(-n epsilon)", 0),
        ("(1 - epsilon)^n <= 1 <= exp(-n epsilon)", 0),
        ("(1 - epsilon)^n <= 1 - n epsilon <= exp(-n epsilon)", 0),
        ("(1 - epsilon)^n <= 1 >= exp(-n epsilon)", 0),
        ("(1 - epsilon)^n <= 2\n(1 - epsilon)^n <= exp(-n epsilon)", 0),
        ("(1 - epsilon)^n = exp(n ln(1 - epsilon))", 0.5),
    ],
)
def test_marks_for_an_inequality(desk, text, expected):
    item = desk.answer("miss_probability", text)
    assert item.status != "needs_review"
    assert share(item) == expected, item.message


def test_a_milestone_must_be_passed(desk):
    other_route = (
        "= -sum(t_k / p_k * diff(p_k, z_i), (k, 1, K))\n"
        "= p_i sum(t_k, (k, 1, K)) - t_i\n= p_i - t_i"
    )
    item = desk.answer("softmax_gradient", other_route)
    assert item.status == "partial"
    assert "in terms of the logits" in item.message
    assert desk.answer("softmax_gradient", "diff(L, z_i) = p_i - t_i").status == "failed"


def test_sound_work_that_cannot_be_placed_goes_to_a_person(desk):
    text = f"grad(beta'X'X beta, beta) = 2X'X beta\n{START} = {RIGHT}"
    assert desk.answer("rss_gradient", text).status == "needs_review"


def test_solving_an_inequality_keeps_its_direction(tmp_path):
    body = """type = "derivation"
symbols = { n = "positive", epsilon = "probability", delta = "probability" }
start = "2 exp(-2 n epsilon^2) <= delta"
solve_for = "n"
relation = ">="
answer = "ln(2/delta) / (2 epsilon^2)"
solution = "-2 n epsilon^2 <= ln(delta/2)\\nn >= ln(2/delta) / (2 epsilon^2)"
"""
    desk = Desk(tmp_path, question(body))
    step = "-2 n epsilon^2 <= ln(delta/2)\n"
    assert desk.answer("q", step + "-ln(delta/2) / (2 epsilon^2) <= n").status == "passed"
    flipped = desk.answer("q", step + "n <= ln(2/delta) / (2 epsilon^2)")
    assert [line.status for line in flipped.lines] == ["sound", "broken"]


@pytest.mark.parametrize(
    ("text", "status", "mistake"),
    [
        ("s - s^2", "passed", None),
        (r"$s(1-s)$  # chain rule", "passed", None),
        ("diff(s, z) = exp(-z) s^2\n= s (1 - s)", "passed", None),
        ("diff(s, z)", "failed", None),
        ("exp(-z) s^2", "failed", None),
        ("-s*s", "failed", "inner_derivative_lost"),
        ("s (1 - ", "needs_review", None),
        ("s^2\ns (1 - s)", "needs_review", None),
        ("__import__('os').getcwd()", "needs_review", None),
    ],
)
def test_a_formula_needs_the_value_and_the_form(desk, text, status, mistake):
    item = desk.answer("sigmoid_slope", text)
    assert (item.status, item.mistake) == (status, mistake)


@pytest.mark.parametrize(
    "ending",
    [
        r"-\frac12 r^\top P^{-1} r + \sqrt{c}",
        "c^(1/2) - r'P⁻¹r/2",
        "np.sqrt(c) - 0.5 * r @ np.linalg.solve(P, r)",
        "√c - ⟨r, inv(P) r⟩/2",
    ],
)
def test_the_goal_counts_in_any_spelling(tmp_path, ending):
    body = """type = "derivation"
symbols = { P = "spd p", r = "vector p", c = "positive" }
define = { x = "-inv(P) r" }
start = "x^T P x / 2 + r^T x + sqrt(c)"
goal = "-r^T inv(P) r / 2 + sqrt(c)"
solution = "= r^T inv(P) r / 2 - r^T inv(P) r + sqrt(c)\\n= -r^T inv(P) r / 2 + sqrt(c)"
"""
    text = f"= r' inv(P) r / 2 - r' inv(P) r + sqrt(c)\n= {ending}"
    item = Desk(tmp_path, question(body)).answer("q", text)
    assert item.status == "passed", item.message


@pytest.mark.parametrize(
    ("model", "line", "status"),
    [
        ("(p_i/k) / (sum(p)/k)", "(p_i/k) / ((1/k) sum(p))", "passed"),
        ("p_i / (k sum(p/k))", "(p_i/k) / ((1/k) sum(p))", "passed"),
        ("p_i / (k sum(p/k))", "p_i / sum(p) + k - k", "needs_review"),
        ("(p_i/k) / (sum(p)/k)", "c p_i / (c sum(p))", "failed"),
    ],
)
def test_cancelling_a_symbol_of_the_start_is_not_padding(tmp_path, model, line, status):
    body = f"""type = "derivation"
symbols = {{ p = "positive vector m", k = "positive", c = "positive", i = "index m" }}
define = {{ a_i = "p_i / k" }}
start = "a_i / sum(a_j, (j, 1, m))"
goal = "p_i / sum(p)"
solution = "= {model}\\n= p_i / sum(p)"
"""
    assert Desk(tmp_path, question(body)).answer("q", f"= {line}\n= p_i / sum(p)").status == status


def shown(tmp_path, symbols, start, goal, middle, more=""):
    body = f"""type = "derivation"
symbols = {{ {symbols} }}
start = "{start}"
goal = "{goal}"
solution = "{middle}\\n= {goal}"
{more}
"""
    return Desk(tmp_path, question(body))


def test_the_goal_may_be_respelt_but_must_be_reached(tmp_path):
    middle = "= exp(-x'x/2 + x'z - z'z/2)"
    goal = "exp(-||x||^2 / 2) exp(x^T z) exp(-||z||^2 / 2)"
    desk = shown(tmp_path, 'x = "vector p", z = "vector p"', "exp(-||x - z||^2 / 2)", goal, middle)
    last = "= np.exp(-(x @ x) / 2) * np.exp(x @ z) * np.exp(-(z @ z) / 2)"
    assert desk.answer("q", f"{middle}\n{last}").status == "passed"
    assert desk.answer("q", last).status == "failed"
    assert desk.answer("q", f"= exp(-(x - z)'(x - z)/2)\n{middle}").status == "partial"
    assert desk.answer("q", f"{middle}\n= exp(-(x - z)'(x - z)/2)").status == "partial"


@pytest.mark.parametrize(("practice", "status"), [("false", "needs_review"), ("true", "passed")])
def test_a_definition_written_out_costs_nothing(tmp_path, practice, status):
    more = f"""practice = {practice}\ndefine = {{ a = "u'u", b = "v'v", c = "u'v" }}"""
    symbols = 'u = "vector p", v = "vector p"'
    desk = shown(tmp_path, symbols, "||u - v||^2", "a + b - 2c", "= (u - v)'(u - v)", more)
    item = desk.answer("q", "= u'u - 2 u'v + v'v\n= a + b - 2c")
    assert item.status == status
    assert ("line 1 only writes out a definition" in item.message) == (status != "passed")
    assert desk.answer("q", "= b + a - 2c + 0\n= a + b - 2c").status == "failed"


def test_adding_and_subtracting_is_working_if_the_next_line_regroups(tmp_path):
    symbols = 'x = "real", a = "real"'
    desk = shown(tmp_path, symbols, "x^2 + 2a x", "(x + a)^2 - a^2", "= x (x + a) + a x")
    assert desk.answer("q", "= x^2 + 2a x + a^2 - a^2\n= (x + a)^2 - a^2").status == "passed"
    assert desk.answer("q", "= x^2 + 2a x + x - x\n= (x + a)^2 - a^2").status == "failed"


def test_an_endless_derivation_is_refused(desk):
    item = desk.answer("rss_gradient", "= beta\n" * 500)
    assert item.status == "failed"
    assert "limit" in item.message
