"""Resolve the forms that bind a name: sums, calls of declared functions, and derivatives."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from grader.formulas import shapes
from grader.formulas.errors import Unreadable
from grader.formulas.shapes import SCALAR, Hole, Shape, Typed, scalar, settled, size_node
from grader.formulas.tree import SIZE, Node, free_names, operation, symbol

if TYPE_CHECKING:
    from grader.formulas.resolver import Resolver

_MAX_ORDER = 3


def big(r: Resolver, node: Node) -> Typed:
    name, (body, lower, upper) = node.value[1], node.args
    if r.scope.shapes.get(name, SCALAR).rank or name in r.scope.sizes:
        raise Unreadable(
            node.at, f"`{name}` is in use, so it cannot be an index.", "Pick another letter."
        )
    hole = Hole(node.at)
    with r.binding({name: Typed(symbol(name))}, {name: hole} if upper == SIZE else {}):
        inside = r.resolve(body)
    if upper == SIZE:
        declared = r.scope.kinds.get(name)
        found = settled(hole)
        if isinstance(found, Hole) and declared and declared.bound:
            found = size_node(declared.bound)
        elif isinstance(found, Hole) and len(r.scope.sizes) == 1:
            found = symbol(r.scope.sizes[0])
        if not isinstance(found, Node):
            advice = f"Give its limits, as in `sum(f, ({name}, 1, n))`."
            raise Unreadable(node.at, f"The range of `{name}` cannot be inferred.", advice)
        upper = found
    limits = [scalar(r.resolve(limit), "a limit") for limit in (lower, upper)]
    return shapes.spread(node.having(inside.node, *limits), inside.shape)


def loose_indices(r: Resolver, node: Node) -> list[str]:
    """The indices that a sum without limits runs over, as in `sum(x_i y_i)`."""
    body = node.args[0]
    free = free_names(body)
    used = [name for name in dict.fromkeys(_indices(body, nested=False)) if name in free]
    new = free - set(r.bound) - set(r.scope.shapes)
    if loose := [name for name in used if name in new]:
        return loose
    # With nothing else to run over, a sum of one number must mean to reuse its index.
    used = [name for name in used if name not in r.scope.sizes]
    unbound = [name for name in used if name not in r.bound] or ([] if r.numpy else used)
    inner = not _is_bare_sum(body) and new.intersection(_indices(body, nested=True))
    if (len(unbound) != 1 and not inner) or r.resolve(body).shape.rank:
        return []
    if len(unbound) != 1:
        raise Unreadable(node.at, "The index of this sum is not clear.", "Write `sum_i`.")
    return unbound


def _is_bare_sum(node: Node) -> bool:
    return node.op == "call" and node.value in ("sum", "prod")


def _indices(node: Node, nested: bool) -> Iterator[str]:
    """The names used as indices, with or without those under a further sum without limits."""
    if node.op == "index":
        yield from (index.value for index in node.args[1:] if index.op == "sym")
    if nested or not _is_bare_sum(node):
        for arg in node.args:
            yield from _indices(arg, nested)


def user(r: Resolver, node: Node) -> Typed:
    parts = r.parts(node)
    meaning = _applied(r, node, parts)
    shown = node.having(*(part.node for part in parts))
    return Typed(operation("as", shown, meaning.node), meaning.shape)


def _applied(r: Resolver, node: Node, parts: list[Typed]) -> Typed:
    args = tuple(part.node for part in parts)
    if node.value not in r.scope.functions:
        return Typed(Node("opaque", args, node.value, node.at))
    function = r.scope.functions[node.value]
    names = {}
    for name, part in zip(function.parameters, parts, strict=True):
        # A parameter that is a declared symbol also reaches the definitions that use it.
        shared = name in r.scope.kinds and name not in r.scope.sizes
        shared = shared and shapes.same(r.scope.shapes[name], part.shape)
        names[name] = Typed(symbol(name if shared else f"{name} "), part.shape)
    outer = r.bound, r.ranges, r.numpy
    r.bound, r.ranges, r.numpy = names, {}, function.numpy
    try:
        body = r.resolve(function.body)
    finally:
        r.bound, r.ranges, r.numpy = outer
    inner = tuple(typed.node.value for typed in names.values())
    return Typed(Node("let", (body.node, *args), inner, node.at), body.shape)


def slope(r: Resolver, node: Node) -> Typed:
    """`f'(a)` is the derivative of `f(t)` by a fresh `t`, at `t = a`."""
    order, called = 0, node
    while called.op == "slope":
        order, called = order + 1, called.args[0]
    if called.op not in ("user", "call"):
        raise Unreadable(node.at, "This cannot take a prime.", "Write `diff(f, x)`.")
    parts = r.parts(called)
    fresh = symbol(f"t {len(r.bound)}")
    body = called.having(fresh, *called.args[1:])
    shown = called.having(*(part.node for part in parts))
    for _ in range(order):
        body, shown = operation("deriv", body, fresh), operation("slope", shown)
    with r.binding({fresh.value: Typed(fresh, parts[0].shape)}, {}):
        inside = r.resolve(body)
    meaning = Node("let", (inside.node, parts[0].node), (fresh.value,), node.at)
    return Typed(operation("as", shown, meaning), inside.shape)


def deriv(r: Resolver, node: Node) -> Typed:
    r.order += 1
    if r.order > _MAX_ORDER:
        raise Unreadable(node.at, f"Derivatives may be nested {_MAX_ORDER} deep at most.")
    body = r.resolve(node.args[0])
    r.order -= 1
    target = node.args[1]
    variable = r.resolve(_only_variable(r, body.node) if target == SIZE else target)
    named = variable.node.args[0] if variable.node.op == "index" else variable.node
    if named.op != "sym" or named.value in r.scope.sizes:
        advice = "Name a variable or one of its entries."
        raise Unreadable(target.at, "A derivative cannot be taken by this.", advice)
    if body.shape.rank and variable.shape.rank:
        if body.shape.rank + variable.shape.rank > 2:
            raise shapes.misfit("the two parts of a derivative", body, variable)
        shape = Shape(body.shape.length, variable.shape.length)
    else:
        shape = body.shape if body.shape.rank else variable.shape
    return Typed(node.having(body.node, variable.node), shape)


def _only_variable(r: Resolver, body: Node) -> Node:
    used = r.scope.symbols_under(free_names(body, computed=True))
    real = [name for name in sorted(used) if not r.scope.kinds[name].domain.whole]
    if len(real) != 1:
        advice = "Name it, as in `grad(L, w)` or `\\nabla_w L`."
        raise Unreadable(body.at, "The variable of this derivative is not clear.", advice)
    return symbol(real[0], body.at)
