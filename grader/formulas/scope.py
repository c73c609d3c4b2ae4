"""The symbols, definitions and assumptions of a question."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType

from grader.formulas import shapes
from grader.formulas.errors import BadDeclaration, Clash, Unreadable
from grader.formulas.kinds import COUNT, Kind, parse_kind
from grader.formulas.names import NAME, Entry, Vocabulary, split_name
from grader.formulas.resolver import Resolver
from grader.formulas.shapes import Hole, Shape, Typed, settled, size_node
from grader.formulas.spelling import respell
from grader.formulas.syntax import parse, parse_chain
from grader.formulas.tree import Node, free_names, operation, symbol, walk

_SIGNATURE = re.compile(r"(.+?)\s*\((.+)\)")
_NOTHING: Mapping[str, str] = MappingProxyType({})


@dataclass(frozen=True)
class Function:
    parameters: tuple[str, ...]
    body: Node
    numpy: bool


@dataclass(frozen=True)
class Assumption:
    relation: str
    # The left side minus the right.
    difference: Node
    symbols: frozenset[str]
    text: str


class Scope:
    """Made by `declare`, and not changed afterwards."""

    def __init__(
        self, symbols: Mapping[str, str], definitions: Mapping[str, str], assume: Sequence[str]
    ) -> None:
        self._declaration = dict(symbols), dict(definitions), tuple(assume)
        self.kinds: dict[str, Kind] = {}
        self.shapes: dict[str, Shape] = {}
        self.definitions: dict[str, Node] = {}
        self.functions: dict[str, Function] = {}
        # For each name, the definitions whose value changes with it.
        self.dependents: dict[str, set[str]] = {}
        self.assumptions: list[Assumption] = []
        self.words = Vocabulary({})
        self._entries: dict[str, Entry] = {}
        self._needs: dict[str, frozenset[str]] = {}
        self._declare(symbols)
        for name, text in definitions.items():
            self._checked(f"The definition of `{name}`", self._define, name, text)
        for text in assume:
            self._checked(f"The assumption `{text}`", self._assume, text, text)

    def __reduce__(self) -> tuple[object, ...]:
        return declare, self._declaration

    @property
    def names(self) -> frozenset[str]:
        return frozenset(self._entries)

    @property
    def ranks(self) -> dict[str, int]:
        return {name: shape.rank for name, shape in self.shapes.items()}

    def symbols_under(self, names: Iterable[str]) -> frozenset[str]:
        """The declared symbols that these names stand on, with their sizes."""
        found = {used for name in names for used in (name, *self._needs.get(name, ()))}
        found &= set(self.kinds)
        return frozenset(found.union(*(self.kinds[name].sizes for name in found)))

    def _declare(self, symbols: Mapping[str, str]) -> None:
        kinds = {_name(name): parse_kind(name, text) for name, text in symbols.items()}
        self.sizes = sorted({size for kind in kinds.values() for size in kind.sizes})
        for size in self.sizes:
            kind = kinds.setdefault(size, COUNT)
            if kind.rank or kind.structure or not kind.domain.whole or kind.domain.high < 1:
                raise BadDeclaration(
                    f"`{size}` is used as a size, so it must be a positive integer."
                )
        self.kinds = dict(sorted(kinds.items()))
        for name, kind in self.kinds.items():
            if "function" in kind.structure:
                self._enter(name, Entry(parameters=()))
            else:
                rows, cols = (size_node(size) if size else None for size in (kind.rows, kind.cols))
                self.shapes[name] = Shape(rows, cols)
                self._enter(name, Entry(kind.rank, kind.domain.whole and not kind.rank))
        self.words = Vocabulary(self._entries)

    def _enter(self, name: str, entry: Entry) -> None:
        for other in self._entries:
            if other[0] == name[0] and split_name(other) == split_name(name):
                raise BadDeclaration(f"`{name}` is declared twice, once as `{other}`.")
        self._entries[name] = entry

    def _checked(self, what: str, action: Callable[[str, str], None], key: str, text: str) -> None:
        try:
            action(key, text)
        except Unreadable as error:
            raise BadDeclaration(f"{what} cannot be read. {error}\n{error.pointer(text)}") from None
        except Clash as error:
            raise BadDeclaration(f"{what} has shapes that do not fit. {error}") from None

    def _define(self, key: str, text: str) -> None:
        if signature := _SIGNATURE.fullmatch(key.strip()):
            parameters = tuple(_name(part) for part in signature[2].split(","))
            self._define_function(_name(signature[1]), parameters, text)
        else:
            self._define_value(_name(key), text)
        self.words = Vocabulary(self._entries)

    def _define_function(self, name: str, parameters: tuple[str, ...], text: str) -> None:
        # A parameter's rank is not known until the call, so let it take an index.
        words = Vocabulary(dict.fromkeys(parameters, Entry(rank=1)) | self._entries)
        parsed = parse(text, words)
        used = free_names(parsed.tree) - set(parameters)
        if unknown := sorted(n for n in used - self.names if not _is_index(n, parsed.tree)):
            raise BadDeclaration(
                f"The definition of `{name}` uses `{unknown[0]}`, which is not declared."
            )
        self._enter(name, Entry(parameters=parameters))
        self.functions[name] = Function(parameters, parsed.tree, parsed.numpy)

    def _define_value(self, name: str, text: str) -> None:
        parsed = parse(text, self.words)
        stem, _, suffix = name.rpartition("_")
        free = free_names(parsed.tree)
        family = stem and stem not in self._entries and len(set(suffix)) == len(suffix) <= 2
        indices = (
            list(suffix)
            if family and all(i in free and _is_index(i, parsed.tree) for i in suffix)
            else []
        )
        resolver = Resolver(self, parsed.numpy)
        ranges = {index: Hole(0) for index in indices}
        with resolver.binding({index: Typed(symbol(index)) for index in indices}, ranges):
            node, shape = resolver.resolve(parsed.tree)
        _fill(resolver, node)
        if indices:
            sizes = [size for size in map(settled, ranges.values()) if isinstance(size, Node)]
            if len(sizes) < len(indices) or len(sizes) + shape.rank > 2:
                raise Clash("An indexed definition must make a vector or a matrix.")
            node = Node("build", (node, *sizes), tuple(indices))
            name, shape = stem, Shape(sizes[0], sizes[1] if len(sizes) == 2 else shape.length)
        direct = free_names(node, computed=True)
        needs = direct.union(*(self._needs.get(used, ()) for used in direct))
        self._enter(name, Entry(shape.rank, uses=needs))
        self.definitions[name], self.shapes[name], self._needs[name] = node, shape, needs
        for used in needs:
            self.dependents.setdefault(used, set()).add(name)

    def _assume(self, _: str, text: str) -> None:
        chain = parse_chain(text, self.words)
        if not chain.relations or chain.leading:
            raise BadDeclaration(f"The assumption `{text}` is not a relation, such as `d <= n`.")
        for left, relation, right in zip(
            chain.terms, chain.relations, chain.terms[1:], strict=False
        ):
            resolver = Resolver(self, left.numpy)
            sides = [resolver.resolve(left.tree), resolver.resolve(operation("neg", right.tree))]
            node = shapes.entrywise("add", sides, "compared").node
            _fill(resolver, node)
            used = self.symbols_under(free_names(node, computed=True))
            self.assumptions.append(Assumption(relation, node, used, text))


def _fill(resolver: Resolver, node: Node) -> None:
    resolver.fill_holes(node)
    if any(isinstance(settled(hole), Hole) for hole in resolver.holes):
        raise Clash("The size of `I` or `1` cannot be inferred: write `I_n` or `ones(n)`.")


def _is_index(name: str, tree: Node) -> bool:
    return any(node.op == "index" and symbol(name) in node.args[1:] for node in walk(tree))


def _name(text: str) -> str:
    name = re.sub(r"[\s\0\\{}]", "", respell(text).text)
    if not NAME.fullmatch(name):
        raise BadDeclaration(
            f"`{text}` cannot be a name. Use letters, as in `x`, `mu_1` or `beta_hat`."
        )
    return name


def declare(
    symbols: Mapping[str, str],
    definitions: Mapping[str, str] = _NOTHING,
    assume: Sequence[str] = (),
) -> Scope:
    """The scope with these symbols and kinds, named abbreviations, and limits on the domain."""
    texts = [*symbols, *symbols.values(), *definitions, *definitions.values(), *assume]
    if isinstance(assume, str) or not all(isinstance(text, str) for text in texts):
        raise BadDeclaration(
            "Names, kinds and definitions must be text, and assumptions a list of it."
        )
    return _declared(tuple(sorted(symbols.items())), tuple(definitions.items()), tuple(assume))


@lru_cache(maxsize=256)
def _declared(
    symbols: tuple[tuple[str, str], ...],
    definitions: tuple[tuple[str, str], ...],
    assume: tuple[str, ...],
) -> Scope:
    return Scope(dict(symbols), dict(definitions), assume)


def declare_for(texts: Sequence[str], symbols: Mapping[str, str]) -> Scope:
    """The scope with these symbols, in which the texts' other letters are real numbers."""
    scope, others = declare(symbols), set()
    for text in texts:
        with suppress(Unreadable):
            tree = parse(text, scope.words).tree
            entries = [node.args for node in walk(tree) if node.op == "index"]
            numbered = [
                (a.value, i.value) for a, i, *_ in entries if (a.op, i.op) == ("sym", "num")
            ]
            marked = {stem for stem, _ in numbered if stem not in scope.names}
            others |= {f"{stem}_{mark}" for stem, mark in numbered if stem in marked}
            others |= {n for n in free_names(tree) - scope.names - marked if not _is_index(n, tree)}
    return declare(dict.fromkeys(others, "real") | dict(symbols))
