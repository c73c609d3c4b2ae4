"""The expression tree, and the limits on its size.

Operations, with what `value` and `args` hold:

    num, sym, const      a Decimal; a name; `pi`, `e` or `inf`
    neg, add, mul, div, pow, T, had (elementwise product), epow (elementwise power)
    call, user           a built-in or declared function's name; its arguments
    axis                 (axis, keepdims); one `call` that reduces a matrix
    index                the array, then one or two indices, of which `all` is a colon
    list                 entries, or rows that are lists
    big                  (`sum`, `prod`, `max` or `min`, the index's name); body, lower, upper
    cases                value, condition, value, condition..., and perhaps a last value
    rel, and, or         conditions; `rel` holds its relation
    eye, ones, zeros, basis   their sizes, where `size` stands for one left to be inferred;
                         until it is resolved, a typeset 1 holds its font, `bold` or `open`
    deriv                the formula and the variable
    slope                a function call, differentiated in its first argument

Only the parser makes `star` (`*`), `power` (`**`), `at` (`@`), `cdot`, `bars`, `plus` (`^+`),
`column`, `row`, `flat` and `sample` (`x_i`, of the matrix `X`), whose meaning depends on shapes.
Only a second reading makes `squared`, which for a vector is its squared length.
Only the resolver makes `as` (what to show, what to compute), `let` (names; body, values), `build`
(names; body, sizes) and `opaque` (an arbitrary function).
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

MAX_LENGTH = 3000
MAX_NESTING = 40
MAX_DEPTH = 90


@dataclass(frozen=True, slots=True)
class Node:
    op: str
    args: tuple["Node", ...] = ()
    value: Any = None
    at: int = field(default=0, compare=False)

    def having(self, *args: "Node") -> "Node":
        return Node(self.op, args, self.value, self.at)


def number(value: int | str | Decimal, at: int = 0) -> Node:
    return Node("num", (), Decimal(value), at)


def symbol(name: str, at: int = 0) -> Node:
    return Node("sym", (), name, at)


def call(name: str, *args: Node, at: int = 0) -> Node:
    return Node("call", args, name, at)


def operation(op: str, *args: Node) -> Node:
    return Node(op, args, None, args[0].at)


def minus(left: Node, right: Node) -> Node:
    return operation("add", left, operation("neg", right))


ZERO, ONE = number(0), number(1)
ALL, SIZE = Node("all"), Node("size")


def shown(node: Node) -> Node:
    return shown(node.args[0]) if node.op == "as" else node


def walk(root: Node, computed: bool = False) -> Iterator[Node]:
    """Every node as it is shown, or as it is computed."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node.op == "as":
            stack.append(node.args[computed])
        else:
            yield node
            stack.extend(reversed(node.args))


def depth(root: Node) -> int:
    level, count = [root], 0
    while level:
        level, count = [child for node in level for child in node.args], count + 1
    return count


def free_names(node: Node, computed: bool = False) -> frozenset[str]:
    """The names that a tree uses and does not bind itself."""
    if node.op == "as":
        return free_names(node.args[computed], computed)
    if node.op == "sym":
        return frozenset([node.value])
    parts = [free_names(child, computed) for child in node.args]
    if node.op == "big":
        parts[0] -= {node.value[1]}
    elif node.op in ("let", "build"):
        parts[0] -= set(node.value)
    elif node.op in ("user", "opaque"):
        parts.append(frozenset([node.value]))
    return frozenset().union(*parts)
