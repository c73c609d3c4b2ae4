"""Second readings of loose notation, to be tried before an answer is called wrong."""

from grader.formulas.names import INVERSES
from grader.formulas.tree import Node, call, number, operation, symbol

# In these, a squared vector has its entries squared, and nobody means its length.
_OF_ENTRIES = ("sum", "prod", "mean", "max", "min", "diag")


def with_squared_lengths(node: Node) -> Node:
    """Read `v^2` as the squared length, if `v` turns out to be a vector."""
    if node.op in ("had", "index") or (node.op == "call" and node.value in _OF_ENTRIES):
        return node
    args = tuple(map(with_squared_lengths, node.args))
    if node.op == "pow" and args[1] == number(2):
        return Node("squared", args, None, node.at)
    return node.having(*args)


def with_identities(node: Node, font: str, is_term: bool = True) -> Node:
    """Read a 1 in this font as the identity matrix where it ends a term, as in `A + λ𝟙`."""
    if node.op == "ones" and node.value == font and is_term:
        return Node("eye", node.args, None, node.at)
    args = []
    for place, arg in enumerate(node.args):
        ends = place == len(node.args) - 1 and node.op in ("neg", "mul", "star", "cdot")
        ends |= place == 0 and node.op == "div"
        args.append(with_identities(arg, font, node.op == "add" or (is_term and ends)))
    return node.having(*args)


def with_amplitudes(node: Node) -> Node:
    """Read `acos(x)` as `a cos(x)`, and likewise the other inverse functions."""
    args = tuple(map(with_amplitudes, node.args))
    if node.op == "call" and node.value in INVERSES.values():
        return operation("mul", symbol("a", node.at), call(node.value[1:], *args, at=node.at))
    return node.having(*args)
