"""numpy's functions that are shorthand for a formula in the other operations."""

from functools import reduce

from grader.formulas.errors import Unreadable
from grader.formulas.tree import (
    ONE,
    SIZE,
    ZERO,
    Node,
    call,
    free_names,
    minus,
    number,
    operation,
    symbol,
)

TRUE, FALSE = Node("true"), Node("false")
_MAX_RANGE = 100


def expanded(name: str, args: list[Node], options: dict[str, Node], at: int) -> Node | None:
    """The formula that a call stands for, if it is one of these. Takes the options that it uses."""
    match name, args:
        case "cov", [data]:
            return _covariance(data, options, at)
        case "arange", [_] | [_, _] if all(arg.op == "num" for arg in args):
            start, stop = (ZERO, *args)[-2:]
            if 0 < stop.value - start.value <= _MAX_RANGE:
                count = int((stop.value - start.value).to_integral_value("ROUND_CEILING"))
                return Node("list", tuple(number(start.value + k) for k in range(count)), None, at)
        case "full", [size, value]:
            sizes = size.args if size.op == "list" and len(size.args) == 2 else (size,)
            return operation("had", value, Node("ones", sizes, None, at))
        case "floor_divide", [above, below]:
            return call("floor", operation("div", above, below), at=at)
        case "heaviside", [x, at_zero]:
            above, equal = (Node("rel", (x, ZERO), sign, at) for sign in ">=")
            return Node("cases", (ONE, above, at_zero, equal, ZERO), None, at)
        case "count_nonzero", [array]:
            return call("sum", Node("rel", (array, ZERO), "!=", at), at=at)
        case "mean", [values] if "weights" in options:
            weights = options.pop("weights")
            both = call("inner", weights, values, at=at), call("sum", weights, at=at)
            return operation("div", *both)
        case "eye", [rows, cols] if rows == cols:
            return Node("eye", (rows,), None, at)
        case "xlogy", [x, y]:
            product = operation("had", x, call("log", y, at=at))
            return Node("cases", (product, Node("rel", (x, ZERO), "!=", at), ZERO), None, at)
        case "dist", [a, b]:
            return call("norm", minus(a, b), at=at)
        case "ravel", [vector]:
            return operation("flat", vector)
        case "array", [Node(op="list"), Node(op="list"), *_] if all(a.op == "list" for a in args):
            return Node("list", tuple(args), None, at)  # Maxima's `matrix([a, b], [c, d])`.
    return None


def _covariance(data: Node, options: dict[str, Node], at: int) -> Node:
    rows = data if options.pop("rowvar", TRUE) in (FALSE, ZERO) else operation("T", data)
    biased = options.pop("bias", FALSE) in (TRUE, ONE)
    count = minus(call("len", rows, at=at), options.pop("ddof", ZERO if biased else ONE))
    centred = minus(rows, Node("axis", (call("mean", rows, at=at),), (0, False), at))
    return operation("div", operation("mul", operation("T", centred), centred), count)


def einsum(signature: str, operands: list[Node], declared: set[str], at: int) -> Node:
    """A sum of products of entries, with a unit vector for each index that is kept."""
    inputs, _, kept = "".join(signature.split()).partition("->")
    groups = inputs.split(",")
    letters = sorted(set("".join(groups)))
    if len(groups) != len(operands) or kept[2:] or letters[6:] or not set(kept) <= set(letters):
        raise Unreadable(at, "These subscripts do not fit the arrays.", "Write it with `@`.")
    used = frozenset().union(*map(free_names, operands))
    spare = [letter for letter in "ijklqrstuvabc" if letter not in used | declared]
    if len(spare) < len(letters):
        raise Unreadable(at, "There are too many indices here.", "Write it with `@`.")
    index = {letter: symbol(name, at) for letter, name in zip(letters, spare, strict=False)}
    factors = [
        operation("index", operand, *(index[letter] for letter in group))
        for operand, group in zip(operands, groups, strict=True)
    ]
    for place, letter in enumerate(kept):
        unit = Node("basis", (SIZE, index[letter]), None, at)
        factors.append(operation("T", unit) if place else unit)
    body = reduce(lambda a, b: operation("mul", a, b), factors)
    for letter in letters:
        body = Node("big", (body, ONE, SIZE), ("sum", index[letter].value), at)
    return body
