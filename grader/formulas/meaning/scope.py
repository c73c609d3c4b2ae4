"""The symbols, definitions and assumptions of a question."""

from collections.abc import Iterable

from msgspec import Struct, field

from grader.formulas import tree
from grader.formulas.meaning.kinds import Kind
from grader.formulas.meaning.shapes import Shape
from grader.formulas.notation import Parsed, Vocabulary
from grader.formulas.tree import Node


class Function(Struct, frozen=True):
    parameters: tuple[str, ...]
    body: Parsed


class Assumption(Struct, frozen=True, eq=False):
    left: Node
    relation: str
    right: Node
    # The left side minus the right.
    difference: Node
    symbols: frozenset[str]


class Independence(Struct, frozen=True):
    names: frozenset[str]
    given: frozenset[str]


class Scope(Struct, eq=False):
    """Made by `declare`, and not changed afterwards."""

    # The arguments of `declare`.
    declaration: tuple[dict[str, str], dict[str, str], tuple[str, ...]]
    kinds: dict[str, Kind] = field(default_factory=dict)
    sizes: list[str] = field(default_factory=list)
    shapes: dict[str, Shape] = field(default_factory=dict)
    definitions: dict[str, Node] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    # The parameters of each symbol that has a named law.
    laws: dict[str, tuple[Node, ...]] = field(default_factory=dict)
    # For each definition or named law, the names that its value changes with, and the reverse.
    needs: dict[str, frozenset[str]] = field(default_factory=dict)
    dependents: dict[str, set[str]] = field(default_factory=dict)
    assumptions: list[Assumption] = field(default_factory=list)
    independences: list[Independence] = field(default_factory=list)
    words: Vocabulary = field(default_factory=lambda: Vocabulary({}))

    @property
    def names(self) -> frozenset[str]:
        return frozenset(self.words.entries)

    @property
    def ranks(self) -> dict[str, int]:
        return {name: shape.rank for name, shape in self.shapes.items()}

    def names_under(self, names: Iterable[str]) -> set[str]:
        return {used for name in names for used in (name, *self.needs.get(name, ()))}

    def symbols_under(self, names: Iterable[str]) -> frozenset[str]:
        """The declared symbols that these names stand on, with their sizes."""
        found = frozenset(self.names_under(names) & set(self.kinds))
        return found.union(*(self.kinds[name].sizes for name in found))

    def random_under(self, node: Node) -> list[str]:
        return sorted(name for name in self.symbols_under(node.free) if self.kinds[name].random)

    def is_event(self, node: Node) -> bool:
        """Whether a resolved node is a condition, whose value is 1 or 0."""
        match tree.shown(node):
            case tree.Symbol(name) if name in self.definitions:
                return self.is_event(self.definitions[name])
            case tree.Symbol(name):
                return self.kinds.get(name, Kind()).structure == "event"
            case (
                tree.Index(inside)
                | tree.Big(body=inside, kind="max" | "min")
                | tree.Build(_, inside)
            ):
                return self.is_event(inside)
            case tree.Mul(parts) | tree.Call("max" | "min", parts):
                return all(map(self.is_event, parts))
        return isinstance(tree.shown(node), tree.Relation | tree.Logic)
