"""Formulas and lines as they were read."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache

from grader.formulas import printing, shapes
from grader.formulas.arithmetic import MAX_EXPONENT, MAX_FACTORIAL
from grader.formulas.errors import BadDeclaration, Clash, Unreadable, Why
from grader.formulas.evaluation import MAX_TERMS, Outcome, run
from grader.formulas.functions import BRANCHING
from grader.formulas.resolver import Resolver, unknown_name
from grader.formulas.sampling import Point
from grader.formulas.scope import Scope
from grader.formulas.shapes import Hole, Shape, settled
from grader.formulas.structure import structure
from grader.formulas.syntax import Parsed, parse, parse_chain
from grader.formulas.tree import ZERO, Node, free_names, walk

_MAX_REMEMBERED = 600


class Program:
    """A formula with every shape settled, which remembers its values at the scope's points."""

    def __init__(self, parsed: Parsed, scope: Scope, like: Shape | None = None) -> None:
        resolver = Resolver(scope, parsed.numpy, parsed.by_rows)
        self.scope = scope
        self.node, self.shape = resolver.resolve(parsed.tree)
        self.adapts = any(isinstance(settled(hole), Hole) for hole in resolver.holes)
        if like is not None:
            shapes.same(self.shape, like)
        resolver.fill_holes(self.node)
        self.open = [hole for hole in resolver.holes if isinstance(settled(hole), Hole)]
        sizes = [size for size in map(settled, resolver.holes) if isinstance(size, Node)]
        names = free_names(self.node, computed=True).union(*map(free_names, sizes))
        self.symbols = scope.symbols_under(names)
        self._outcomes: dict[Point, Outcome] = {}
        # Where it is zero, with the work that took, for each setting in which it was solved.
        self.roots: dict[Hashable, tuple[list[Sequence[Decimal]], int]] = {}

    def at(self, point: Point) -> Outcome:
        outcome = self._outcomes.get(point)
        if outcome is None:
            if len(self._outcomes) > _MAX_REMEMBERED:
                self._outcomes.clear()
            outcome = self._outcomes[point] = run(self.node, self.scope, point.values)
        return outcome

    @property
    def branches(self) -> bool:
        return any(n.op == "rel" or (n.op == "call" and n.value in BRANCHING) for n in self.nodes)

    @cached_property
    def nodes(self) -> list[Node]:
        """Every node that is computed, with those of the definitions it uses."""
        found, seen = list(walk(self.node, computed=True)), set()
        for node in found:
            if node.op == "sym" and node.value in self.scope.definitions and node.value not in seen:
                seen.add(node.value)
                found += walk(self.scope.definitions[node.value], computed=True)
        return found


class Formula:
    """One formula. Two are `==` when one only restates the other."""

    def __init__(self, text: str, parsed: Parsed, scope: Scope) -> None:
        self.text, self.parsed, self.scope = text, parsed, scope
        # Shapes that do not fit make an answer wrong, not unreadable.
        self.program: Program | Clash
        try:
            self.program = Program(parsed, scope)
        except Clash as clash:
            self.program = clash.with_traceback(None)
        self.tree = parsed.tree if isinstance(self.program, Clash) else self.program.node

    @cached_property
    def plain(self) -> str:
        text = printing.plain(self.tree)
        # An axis makes it numpy, where `*` would act entry by entry.
        return text.replace(" * ", " @ ") if "axis=" in text else text

    @cached_property
    def latex(self) -> str:
        return printing.latex(self.tree)

    @cached_property
    def key(self) -> str:
        return structure(self.tree, self.scope.ranks)

    @cached_property
    def names(self) -> frozenset[str]:
        # Leave out what the resolver added (inferred limits) and what it took away (`^T`).
        return free_names(self.parsed.tree) & free_names(self.tree) & self.scope.names

    @property
    def has_derivative(self) -> bool:
        return any(node.op in ("deriv", "slope") for node in walk(self.tree))

    @property
    def size(self) -> int:
        return sum(1 for _ in walk(self.tree))

    @property
    def is_zero(self) -> bool:
        return self.tree == ZERO or self.tree.op == "zeros"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"Formula({self.plain!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return Formula, (self.text, self.parsed, self.scope)


@dataclass(frozen=True)
class Line:
    terms: tuple[Formula, ...]
    relations: tuple[str, ...]
    leading: str | None = None
    implies: bool = False

    @property
    def plain(self) -> str:
        return self._joined("=>", {}, [term.plain for term in self.terms])

    @property
    def latex(self) -> str:
        return self._joined(r"\Rightarrow", printing.RELATIONS, [term.latex for term in self.terms])

    def _joined(self, arrow: str, signs: dict[str, str], terms: list[str]) -> str:
        parts = [arrow] if self.implies else []
        for relation, term in zip((self.leading, *self.relations), terms, strict=True):
            parts += [signs.get(relation, relation), term] if relation else [term]
        return " ".join(parts)


@lru_cache(maxsize=512)
def read(text: str, scope: Scope) -> Formula:
    """Read one formula, dropping a leading `name =`. Raises Unreadable."""
    return _formula(text, text, parse(text, scope.words), scope)


@lru_cache(maxsize=256)
def read_line(text: str, scope: Scope) -> Line:
    """Read a chain of terms and relations. Raises Unreadable."""
    chain = parse_chain(text, scope.words)
    pairs = zip(chain.texts, chain.terms, strict=True)
    terms = tuple(_formula(own, text, parsed, scope) for own, parsed in pairs)
    return Line(terms, tuple(chain.relations), chain.leading, chain.implies)


def read_authored(source: str | Formula, scope: Scope) -> Formula:
    """An author's formula, where a failure to read is a bad declaration."""
    if isinstance(source, Formula):
        return within(source, scope)
    try:
        return read(source, scope)
    except Unreadable as error:
        raise BadDeclaration(
            f"The reference cannot be read. {error}\n{error.pointer(source)}"
        ) from None


def within(source: str | Formula, scope: Scope) -> Formula:
    if isinstance(source, str):
        return read(source, scope)
    return source if source.scope is scope else Formula(source.text, source.parsed, scope)


def _formula(own: str, text: str, parsed: Parsed, scope: Scope) -> Formula:
    _check_names(text, parsed.tree, scope)
    formula = Formula(own, parsed, scope)
    if isinstance(formula.program, Program):
        _check_magnitudes(formula.tree, scope)
    return formula


def _check_names(text: str, tree: Node, scope: Scope) -> None:
    """Report the first unknown name, as the whole word that it stands in."""
    unknown = free_names(tree) - scope.names
    nodes = list(walk(tree)) if unknown else []
    # An index without a range may be one that a bare `sum(...)` runs over.
    if any(node.op == "call" and node.value in ("sum", "prod") for node in nodes):
        unknown -= {i.value for node in nodes if node.op == "index" for i in node.args[1:]}
    found = [node for node in nodes if node.op == "sym" and node.value in unknown]
    if not found:
        return
    first = min(found, key=lambda node: node.at)
    if any(node.op == "index" and first in node.args[1:] for node in nodes):
        advice = "If a sum should cover it, put brackets round all that is summed."
        raise Unreadable(first.at, f"The index `{first.value}` has no range here.", advice)
    for word in re.finditer(r"[A-Za-z]+", text):
        if word.start() <= first.at < word.end() and len(word[0]) > 2:
            raise unknown_name(Node("sym", at=word.start()), scope, word[0])
    raise unknown_name(first, scope)


def _check_magnitudes(tree: Node, scope: Scope) -> None:
    """Refuse a constant that is too large to work out, wherever in the formula it stands."""
    constants: list[Node] = []

    def is_constant(node: Node) -> bool:
        if node.op == "big" and not free_names(node, computed=True):
            return True
        args = node.args[:1] if node.op == "as" else node.args
        flags = [is_constant(arg) for arg in args]
        if (
            all(flags)
            and node.op not in ("sym", "size", "all", "user")
            and node.value not in ("inf", "fro")
        ):
            return True
        constants.extend(arg for arg, flag in zip(args, flags, strict=True) if flag and arg.args)
        return False

    if is_constant(tree):
        constants.append(tree)
    work = 0
    for node in constants:
        outcome = run(node, scope, {})
        work += outcome.meter.work
        if outcome.why is Why.TOO_LARGE or work > outcome.meter.limit:
            advice = (
                f"The limits are 10^{MAX_EXPONENT} and its reciprocal, factorials up to"
                f" {MAX_FACTORIAL}, and {MAX_TERMS} terms in a sum."
            )
            raise Unreadable(node.at, "This number is too large to work out.", advice)
