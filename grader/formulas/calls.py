"""Grammar: functions and methods, in the spellings of mathematics and of numpy."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

from grader.formulas import brackets, calculus, idioms
from grader.formulas.brackets import FROBENIUS
from grader.formulas.cursor import BRACKETS, CLOSERS, repeatable
from grader.formulas.errors import Unreadable
from grader.formulas.functions import ARITY, REDUCTIONS
from grader.formulas.idioms import FALSE, TRUE
from grader.formulas.lexer import Token
from grader.formulas.names import CONNECTIVES, FUNCTIONS, INVERSES, PREFIX_FUNCTIONS, TESTS, Entry
from grader.formulas.tree import ONE, SIZE, ZERO, Node, call, minus, number, operation, symbol

if TYPE_CHECKING:
    from grader.formulas.parser import Parser

_BIG = ("sum", "prod", "max", "min")
_MINUS_ONE = operation("neg", ONE)
_INFINITY = Node("const", (), "inf")
_OPERATORS = {"multiply": "had", "divide": "div", "dot": "at", "add": "add", "pow": "epow"}
_OPERATORS |= {"matrix_power": "pow"}


def function(p: Parser, token: Token) -> Node:
    name = token.text
    if name in _BIG and p.kind in ("_", "^"):
        return calculus.big_operator(p, token)
    if name == "grad" and p.kind != "(":
        return calculus.nabla(p, token)
    if name == "sqrt" and p.kind != "(":
        return root(p, token)
    if name == "einsum" and p.kind == "(":
        return p.enclosed(lambda: _einsum(p, token.at))
    base = p.subscripts(1) if name == "log" and p.accept("_") else []
    digits = str(base[0].value) if base and base[0].op == "num" else ""
    ended = not p.starts_factor() and p.kind not in ("^", "**", "|")
    if ended and len(digits) > 1 and digits != "10" and digits.isdigit():
        # LaTeX sets `\log_28` as the logarithm of 8.
        return call("log", number(digits[1:]), number(digits[0]), at=token.at)
    primes = _primes(p)
    power = p.exponent() if p.accept("^", "**") else None
    if power == _MINUS_ONE and name in INVERSES:
        name, power = INVERSES[name], None
    options: dict[str, Node] = {}
    if name in ("sum", "prod") and (p.kind != "(" or token.kind == "operator"):
        args = [p.term()]
    elif p.kind in BRACKETS:
        args = p.enclosed(lambda: _arguments(p, name, options))
        if name == "lstsq":
            p.accept_all("[", "0", "]")
        if name == "slogdet" and len(args) == 1 and p.accept_all("[", "1", "]"):
            name, args = "log", [call("abs", call("det", args[0], at=token.at), at=token.at)]
    elif name in PREFIX_FUNCTIONS.values() and (p.starts_factor() or p.kind in ("-", "|")):
        args = [_bare_argument(p)]
    else:
        raise Unreadable(token.at, f"`{name}` needs an argument.", f"Write `{name}(...)`.")
    node = _apply(name, args + base, options, token.at)
    for _ in range(primes):
        node = operation("slope", node)
    return operation("pow", node, power) if power else node


def _einsum(p: Parser, at: int) -> Node:
    if p.kind != "signature":
        raise Unreadable(
            at, "`einsum` needs its subscripts.", "Write `np.einsum('ij,j->i', A, x)`."
        )
    signature = p.take().text
    p.expect(",")
    return idioms.einsum(signature, brackets.items(p), {*p.words.entries, *p.bound}, at)


def _primes(p: Parser) -> int:
    count = 0
    while count < 3 and p.accept("'"):
        count += 1
    return count


def _bare_argument(p: Parser) -> Node:
    """`sin 2x cos x` ends the first argument at the next function."""
    factors = [p.factor()]
    while p.kind in ("name", "const") and factors[0].op not in ("bars", "div", "call"):
        factors.append(p.factor())
    if p.kind == "/" and not p.token.spaced and p.peek().kind != "function":
        message = "It is ambiguous whether the `/` is inside the function."
        raise Unreadable(p.token.at, message, "Add brackets: `ln(a/b)` or `ln(a)/b`.")
    return factors[0] if len(factors) == 1 else operation("mul", *factors)


def root(p: Parser, token: Token) -> Node:
    if token.kind == "\\sqrt" and p.kind == "[":
        degree = p.enclosed(p.expression)
        return call("root", p.argument(), degree, at=token.at)
    if p.kind in BRACKETS or (token.kind == "\\sqrt" and p.kind != "num"):
        return call("sqrt", p.argument(), at=token.at)
    inside = p.factor()
    if token.kind != "\\sqrt" and p.kind in ("name", "const") and not p.token.spaced:
        advice = "Add brackets: `sqrt(2 x)` or `sqrt(2) x`."
        raise Unreadable(token.at, "It is ambiguous where this root ends.", advice)
    return call("sqrt", inside, at=token.at)


def _arguments(p: Parser, name: str, options: dict[str, Node]) -> list[Node]:
    args: list[Node] = []
    while p.kind not in CLOSERS.values() or p.kind in ("|", "\\|"):
        option = p.accept("option")
        if (
            name in (*_BIG, "mean")
            and p.kind == "["
            and (whole := p.attempt(lambda: _listed(p, name)))
        ):
            options["whole"] = TRUE
            return [whole]
        value = _argument(p, name)
        if option:
            options[option.text] = value
        elif name in _BIG and p.kind == "for":
            args.append(calculus.comprehension(p, name, value))
            options["whole"] = TRUE
        else:
            args.append(value)
        if name in ("sum", "prod") and args and args[-1].op == "rel" and p.accept("..", "..."):
            args[-1] = Node("list", (*args[-1].args, p.expression()), ")")
        if not p.accept(","):
            break
    return args


def _listed(p: Parser, name: str) -> Node | None:
    """A list comprehension, as in `np.sum([f for i in range(n)])`."""

    def inside() -> Node | None:
        body = p.condition()
        return calculus.comprehension(p, name, body) if p.kind == "for" else None

    looped = any(token.kind == "for" for token in p.tokens[p.place :])
    return p.enclosed(inside) if looped else None


def _argument(p: Parser, name: str) -> Node:
    if p.accept("else"):
        return TRUE
    if p.accept("False"):
        return FALSE
    if p.accept("None"):
        return Node("None")
    if name == "norm" and (p.accept_all("'", *"fro", "'") or p.accept_all(*"fro")):
        return FROBENIUS
    if p.accept_all("'", "inf", "'"):
        return _INFINITY
    if name == "piecewise" and p.kind == "(":
        return Node("list", tuple(p.enclosed(lambda: _arguments(p, "", {}))), None, p.token.at)
    value = p.condition()
    if sign := p.accept("\\over", "\\choose"):
        both = value, p.expression()
        return operation("div", *both) if sign.kind == "\\over" else call("binomial", *both)
    return value


def _apply(name: str, args: list[Node], options: dict[str, Node], at: int) -> Node:
    if options.pop("whole", None) and len(args) == 1:
        return args[0]
    options.pop("rcond", None)
    args += [options.pop(key) for key in ("ord", "base", "a_min", "a_max") if key in options]
    if name in ("sum", "mean") and len(args) == 2 and args[1] in (ZERO, ONE, _MINUS_ONE):
        options["axis"] = args.pop()
    if name in ("var", "std") and "ddof" in options:
        args.append(options.pop("ddof"))
    if name == "clip" and len(args) == 3:
        endless = (operation("neg", _INFINITY), _INFINITY)
        args[1:] = [Node("None") if a == b else a for a, b in zip(args[1:], endless, strict=True)]
    if name == "clip" and len(args) == 3 and "None" in (args[1].op, args[2].op):
        name = "min" if args[1].op == "None" else "max"
        args = [arg for arg in args if arg.op != "None"]
    if name == "piecewise":
        name, args = "cases", [part for arg in args for part in arg.args if part != TRUE]
    if any(arg.op in ("true", "false", "None") for arg in args):
        raise Unreadable(at, f"These arguments of `{name}` are not understood.")
    idiom = idioms.expanded(name, args, options, at)
    node = repeatable(idiom) if idiom else _rewritten(name, args, at)
    if node is None:
        least, most = ARITY.get(name, (0, -1))
        if not least <= len(args) <= most:
            message = f"`{name}` does not take {len(args)} argument{'s' * (len(args) != 1)}."
            raise Unreadable(at, message, "Check its commas and brackets.")
        node = call(name, *args, at=at)
    axis = options.pop("axis", None) or options.pop("dim", None)
    keep = options.pop("keepdims", None) == TRUE
    if options or (axis and (name not in REDUCTIONS or node.op != "call")):
        raise Unreadable(at, f"`{name}` does not take this option.", "Leave it out.")
    if axis is None or axis.op == "None":
        return node
    if axis not in (ZERO, ONE, _MINUS_ONE):
        raise Unreadable(axis.at, "An axis is 0, 1 or -1.")
    return Node("axis", (node,), (int(axis != ZERO), keep), at)


def _rewritten(name: str, args: list[Node], at: int) -> Node | None:
    """The calls that are another spelling of an operator."""
    match name, args:
        case _, [left, right] if name in _OPERATORS:
            return operation(_OPERATORS[name], left, right)
        case (("multiply" | "add"), [_, _, *_]):
            return reduce(lambda left, right: operation(_OPERATORS[name], left, right), args)
        case _, [left, right] if name in TESTS:
            return Node("rel", (left, right), TESTS[name], at)
        case _, [_, _, *_] if name in CONNECTIVES:
            conditions = all(arg.op in brackets.CONDITIONS for arg in args)
            return operation(CONNECTIVES[name], *args) if conditions else None
        case (("sum" | "prod"), [body, _, *_]):
            return calculus.limited(name, body, args[1:], at)
        case (("diff" | "grad" | "jacobian" | "hessian"), [body, *variables]):
            return calculus.called(name, body, variables, at)
        case (("array" | "indicator"), [inside]):
            return inside
        case "transpose", [inside]:
            return operation("T", inside)
        case "negative", [inside]:
            return operation("neg", inside)
        case "subtract", [left, right]:
            return minus(left, right)
        case "square", [inside]:
            return operation("epow", inside, number(2))
        case "reciprocal", [inside]:
            return operation("div", ONE, inside)
        case "lstsq", [matrix, target]:
            return operation("mul", call("pinv", matrix, at=at), target)
        case "multi_dot", [Node(op="list", args=factors)]:
            return reduce(lambda left, right: operation("at", left, right), factors)
        case "where", [test, yes, no]:
            return Node("cases", (yes, test, no), None, at)
        case "cases", [_, _, *_]:
            return Node("cases", tuple(args), None, at)
        case "diag", [_, _, *_]:
            return call("diag", Node("list", tuple(args), None, at), at=at)
        case "eye", [size]:
            return Node("eye", (size,), None, at)
        case (("ones" | "zeros"), [Node(op="list", args=sizes)]) if len(sizes) == 2:
            return Node(name, sizes, None, at)
        case (("ones" | "zeros"), [_] | [_, _]):
            return Node(name, tuple(args), None, at)
        case (("ones" | "zeros"), []):
            return Node(name, (SIZE,), None, at)
    return None


def method(p: Parser, owner: Node) -> Node:
    token = p.take()
    if token.text == "T":
        return operation("T", owner)
    if token.text == "size":
        return call("len", owner, at=owner.at)
    if token.text == "shape":
        if p.accept_all("[", "0", "]"):
            return call("len", owner, at=owner.at)
        if p.accept_all("[", "1", "]"):
            return call("len", operation("T", owner), at=owner.at)
    if token.text == "reshape":
        if p.accept_all(*"(-1)"):
            return operation("flat", owner)
        if p.accept_all(*"(-1,1)") or p.accept_all(*"((-1,1))"):
            return operation("column", owner)
        if p.accept_all(*"(1,-1)") or p.accept_all(*"((1,-1))"):
            return operation("row", owner)
    if token.text not in FUNCTIONS or p.kind != "(":
        advice = "Write a product with `*` or `@`, and a transpose as `.T`."
        raise Unreadable(token.at, f"`.{token.text}` is not understood.", advice)
    name = FUNCTIONS[token.text]
    options: dict[str, Node] = {}
    args = p.enclosed(lambda: _arguments(p, name, options))
    if name in ("max", "min") and args:
        options["axis"] = args.pop()
    return _apply(name, [owner, *args], options, token.at)


def declared(p: Parser, token: Token, entry: Entry) -> Node:
    """A declared name, with its arguments if it is a function."""
    name, at = token.text, token.at
    if entry.parameters is None:
        if entry.uses and not entry.rank and p.kind == "(" and not p.token.spaced:
            p.attempt(lambda: _own_arguments(p, entry))
        pair = [p.peek(k).kind for k in (0, 2, 4)] == ["(", ",", ")"] and not p.token.spaced
        if entry.rank == 2 and pair and all(p.peek(k).text in p.bound for k in (1, 3)):
            return brackets.indexed(p, symbol(name, at))  # `K(i, j)` under a sum.
        return symbol(name, at)
    primes = _primes(p)
    power = p.attempt(lambda: _power_then_bracket(p)) if p.kind in ("^", "**") else None
    if p.kind in BRACKETS:
        args = p.enclosed(lambda: _arguments(p, "", {}))
    else:
        args = [symbol(parameter, at) for parameter in entry.parameters]
        if not all(parameter in p.words.entries for parameter in entry.parameters):
            args = []
    wanted = len(entry.parameters) or len(args)
    if not args or len(args) != wanted or any(arg.op in ("true", "false", "None") for arg in args):
        example = ", ".join(entry.parameters) or "x"
        raise Unreadable(at, f"`{name}` is a function.", f"Write it as in `{name}({example})`.")
    node = Node("user", tuple(args), name, at)
    for _ in range(primes):
        node = operation("slope", node)
    return operation("pow", node, power) if power else node


def _power_then_bracket(p: Parser) -> Node | None:
    p.take()
    power = p.exponent()
    return power if p.kind == "(" and power.op == "num" else None


def _own_arguments(p: Parser, entry: Entry) -> bool | None:
    """`L(w)` is just `L`, when `L` is defined in terms of `w`."""
    args = p.enclosed(lambda: _arguments(p, "", {}))
    return (bool(args) and all(a.op == "sym" and a.value in entry.uses for a in args)) or None
