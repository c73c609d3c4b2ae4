"""What is left of a formula once definitions are filled in and padding is dropped.

Padding is `+ 0`, `* 1`, `/ 1`, `^1`, `* I`, `0 * x`, `--x`, a double transpose, and the way that
numeric factors are spread about. No algebra is done, so a real step changes the essence.
"""

from fractions import Fraction
from functools import lru_cache

from grader.formulas.formula import Formula, within
from grader.formulas.scope import Scope
from grader.formulas.structure import may_be_array, structure
from grader.formulas.tree import ONE, ZERO, Node, call, operation, shown, walk

_MAX_FOLDED_DIGITS = 60


def essence(formula: Formula, scope: Scope) -> str:
    return _key(_stripped(formula, scope), scope)


def summands(formula: Formula, scope: Scope) -> list[str]:
    """The essences of the outermost terms, each with its sign."""
    return _operands("add", formula, scope)


def factors(formula: Formula, scope: Scope) -> list[str]:
    """The essences of the outermost factors, of which the first may be a number."""
    return _operands("mul", formula, scope)


def parts(formula: Formula, scope: Scope) -> frozenset[str]:
    """The essences of the formula and of everything in it."""
    tree = _stripped(formula, scope)
    return frozenset(_key(node, scope) for node in walk(tree))


def _operands(op: str, formula: Formula, scope: Scope) -> list[str]:
    tree = _stripped(formula, scope)
    return [_key(node, scope) for node in (tree.args if tree.op == op else [tree])]


def _key(node: Node, scope: Scope) -> str:
    return structure(node, scope.ranks)


@lru_cache(maxsize=256)
def _definition(name: str, scope: Scope) -> Node:
    return _strip(scope.definitions[name], scope)


def _stripped(formula: Formula, scope: Scope) -> Node:
    return _strip(within(formula, scope).tree, scope)


def _strip(node: Node, scope: Scope) -> Node:
    node = shown(node)
    if node.op == "sym" and node.value in scope.definitions:
        return (
            node if scope.definitions[node.value].op == "build" else _definition(node.value, scope)
        )
    if node.op == "num":
        return _scaled(*_split(node))
    args = [_strip(arg, scope) for arg in node.args]
    match node.op:
        case "add":
            terms = [
                t for arg in args for t in (arg.args if arg.op == "add" else [arg]) if t != ZERO
            ]
            return operation("add", *terms) if len(terms) > 1 else (terms or [ZERO])[0]
        case "neg":
            return _product([_ratio(Fraction(-1)), *args], scope)
        case "mul":
            return _product(args, scope)
        case "div":
            (above, top), (below, bottom) = _split(args[0]), _split(args[1])
            if below and bottom:
                top = [operation("div", _scaled(Fraction(1), top), _scaled(Fraction(1), bottom))]
            return _scaled(above / below, top) if below else node.having(*args)
        case "pow" | "epow" if args[1] == _ratio(Fraction(1)):
            return args[0]
        case "pow" if args[1] == _ratio(Fraction(-1)):
            return call("inv", args[0])
        case "T" if args[0].op == "T":
            return args[0].args[0]
        case "zeros":
            return ZERO
        case "deriv":  # The variable keeps its name, even if it is a definition.
            return node.having(args[0], node.args[1])
    return node.having(*args)


def _ratio(value: Fraction) -> Node:
    if value in (0, 1):
        return ONE if value else ZERO
    return Node("ratio", (), value)


def _split(node: Node) -> tuple[Fraction, list[Node]]:
    """A numeric coefficient and the other factors."""
    if node.op == "ratio" or (node.op == "num" and abs(node.value.adjusted()) < _MAX_FOLDED_DIGITS):
        return Fraction(node.value), []
    if node.op != "mul":
        return Fraction(1), [node]
    first, *rest = node.args
    return (first.value, rest) if first.op == "ratio" else (Fraction(1), list(node.args))


def _product(args: list[Node], scope: Scope) -> Node:
    coefficient, others = Fraction(1), []
    for arg in args:
        own, rest = _split(arg)
        if (coefficient.numerator * coefficient.denominator).bit_length() > 4 * _MAX_FOLDED_DIGITS:
            own, rest = Fraction(1), [arg]
        coefficient *= own
        others += rest
    # An identity is padding beside another array, but `lambda I` needs it.
    kept = [factor for factor in others if factor.op != "eye"]
    if len(kept) < len(others) and any(may_be_array(factor, scope.ranks) for factor in kept):
        others = kept
    return _scaled(coefficient, others)


def _scaled(coefficient: Fraction, others: list[Node]) -> Node:
    if not coefficient or not others:
        return _ratio(coefficient)
    every = others if coefficient == 1 else [_ratio(coefficient), *others]
    return every[0] if len(every) == 1 else operation("mul", *every)
