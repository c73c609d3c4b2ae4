"""A key that is the same for a formula and any mere restatement of it."""

from collections.abc import Mapping

from grader.formulas.tree import Node, shown

_ARRAYS = ("eye", "ones", "zeros", "basis", "list", "user", "all")


def structure(node: Node, ranks: Mapping[str, int]) -> str:
    """Ignores spelling, brackets, names of indices, and the order of terms and scalar factors."""
    return _key(node, ranks, ())[0]


def _key(node: Node, ranks: Mapping[str, int], bound: tuple[str, ...]) -> tuple[str, bool]:
    """The key, and whether the part may be an array, whose place in a product matters."""
    node = shown(node)
    if node.op == "num":
        digits = "".join(map(str, node.value.as_tuple().digits)).rstrip("0")
        return (f"{digits}e{node.value.adjusted()}" if digits else "0"), False
    if node.op == "sym":
        name = f"#{bound.index(node.value)}" if node.value in bound else node.value
        return name, bool(ranks.get(node.value))
    if node.op == "pow" and node.args[0].op == "const" and node.args[0].value == "e":
        node = Node("call", node.args[1:], "exp")
    args = _flattened(node) if node.op in ("add", "mul") else node.args
    label = "" if node.op in ("size", "list") else node.value or ""
    parts = []
    if node.op == "big":
        label = node.value[0]
        parts, args = [_key(args[0], ranks, (node.value[1], *bound))], args[1:]
    parts += [_key(arg, ranks, bound) for arg in args]
    array = node.op in _ARRAYS or any(flag for _, flag in parts)
    if node.op == "index" and ranks.get(args[0].value) == len(args) - 1:
        array = any(flag for _, flag in parts[1:])
    keys = [key for key, _ in parts]
    if node.op in ("add", "had"):
        keys.sort()
    elif node.op == "mul":
        keys = sorted(key for key, flag in parts if not flag) + [key for key, flag in parts if flag]
    return f"{node.op}{label}({','.join(keys)})", array


def _flattened(node: Node) -> tuple[Node, ...]:
    parts: list[Node] = []
    for arg in map(shown, node.args):
        parts += _flattened(arg) if arg.op == node.op else [arg]
    return tuple(parts)
