"""Formulas and lines as they were read."""

import re
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache

from flint import arb
from msgspec import Struct

from grader.formulas import notation, tree, values
from grader.formulas.errors import BadDeclaration, Clash, UnknownName, Unreadable, Why
from grader.formulas.meaning import (
    Convention,
    Resolver,
    Scope,
    Shape,
    declare,
    same,
    settled,
    unknown_symbols,
)
from grader.formulas.notation import Parsed, parse, parse_chain
from grader.formulas.tree import Node, walk
from grader.formulas.values import BITS, Meter, Point, Result

_MAX_REMEMBERED = 600
_MAX_EXPONENT = 999_999
_MAX_GUESSED = 60


class Resolved:
    """A formula with every shape settled, which remembers its values at the scope's points."""

    def __init__(
        self, parsed: Parsed, scope: Scope, convention: Convention, like: Shape | None = None
    ) -> None:
        resolver = Resolver(scope, parsed.numpy, convention)
        self.scope, self.convention = scope, convention
        self.node, self.shape = resolver.resolve(parsed.tree)
        # Whether it has an `I` or a `1` whose size may come from what it is compared with.
        self.adapts = any(isinstance(settled(hole), tree.Hole) for hole in resolver.holes)
        if like is not None:
            same(self.shape, like)
        self.open = resolver.fill_holes(self.node)
        sizes = [size.free for size in map(settled, resolver.holes) if isinstance(size, Node)]
        self.symbols = scope.symbols_under(self.node.free.union(*sizes))
        self._results: dict[tuple[Point, int], Result] = {}
        # Where it is zero, with the work that took, for each setting in which it was solved.
        self.roots: dict[Hashable, tuple[list[Sequence[arb]], int]] = {}

    def at(self, point: Point, bits: int = BITS, watchful: bool = False) -> Result:
        result = self._results.get((point, bits + watchful))
        if result is None:
            if len(self._results) > _MAX_REMEMBERED:
                self._results.clear()
            meter = Meter(
                values.MAX_ROUGH_WORK if self.has_analysis else values.MAX_WORK, point.tame
            )
            meter.absorbed = False if watchful else None
            result = values.run(self.node, self.scope, point.at(bits), bits, meter)
            self._results[point, bits + watchful] = result
        return result

    @cached_property
    def nodes(self) -> list[Node]:
        """Every node that is computed, with those of the definitions it uses."""
        used = self.scope.names_under(self.node.free)
        roots = [
            self.node,
            *(node for name, node in self.scope.definitions.items() if name in used),
        ]
        return [node for root in roots for node in walk(root, computed=True)]

    @cached_property
    def branches(self) -> bool:
        calls = {node.name for node in self.nodes if isinstance(node, tree.Call)}
        return bool(calls & values.BRANCHING) or any(
            isinstance(n, tree.Relation) for n in self.nodes
        )

    @cached_property
    def has_analysis(self) -> bool:
        """Whether it may need an integral, a series or a limit."""
        named = not self.symbols.isdisjoint(self.scope.laws)
        return any(
            isinstance(node, tree.Integral | tree.Limit | tree.Average)
            or (
                isinstance(node, tree.Big)
                and tree.INFINITY in walk(tree.plus(node.lower, node.upper))
            )
            or (named and isinstance(node, tree.Moment))
            for node in self.nodes
        )


def _program(parsed: Parsed, scope: Scope) -> Resolved | Clash:
    """The first reading whose shapes fit. Where none does, an answer is wrong, not unreadable."""
    try:
        return Resolved(parsed, scope, "usual")
    except Clash as clash:
        for name in unknown_symbols(parsed.tree, scope.names):
            raise notation.unknown_name(name.name, name.at, scope.words) from None
        for convention in ("rows", "lengths"):
            with suppress(Clash, Unreadable):
                return Resolved(parsed, scope, convention)
        return clash.with_traceback(None)


class Formula:
    """One formula. Two are `==` when one only restates the other."""

    def __init__(self, text: str, parsed: Parsed, scope: Scope) -> None:
        self.text, self.parsed, self.scope = text, parsed, scope
        self.program = _program(parsed, scope)
        self.tree = parsed.tree if isinstance(self.program, Clash) else self.program.node

    def rewritten(self, parsed: Node) -> "Formula":
        return Formula(self.text, replace(self.parsed, tree=parsed), self.scope)

    @cached_property
    def plain(self) -> str:
        text = notation.plain(self.tree)
        # These make it numpy, where `*` would act entry by entry.
        return text.replace(" * ", " @ ") if re.search("axis=|None|@", text) else text

    @cached_property
    def latex(self) -> str:
        return notation.latex(self.tree)

    @cached_property
    def key(self) -> str:
        return notation.structure(self.tree, self.scope.ranks)

    @cached_property
    def names(self) -> frozenset[str]:
        # Leave out what the resolver added (inferred limits) and what it took away (`^T`).
        return self.parsed.tree.free & tree.shown_names(self.tree) & self.scope.names

    @cached_property
    def choices(self) -> tuple["Formula", ...]:
        """The formulas with the upper and the lower signs of `±`, or else just this one."""
        if tree.PLUS_MINUS not in walk(self.parsed.tree):
            return (self,)
        return tuple(self.rewritten(_with_sign(self.parsed.tree, upper)) for upper in (True, False))

    @cached_property
    def operations(self) -> frozenset[str]:
        """The functions and big operators used, however spelt: `A^-1` and `solve` are `inv`."""
        return frozenset(name for node in walk(self.tree) for name in _operations(node, self.scope))

    @property
    def has_derivative(self) -> bool:
        return any(map(tree.is_derivative, walk(self.tree)))

    @property
    def size(self) -> int:
        return sum(1 for _ in walk(self.tree))

    @property
    def is_zero(self) -> bool:
        return self.tree == tree.ZERO or getattr(self.tree, "kind", "") == "zeros"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"Formula({self.plain!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return Formula, (self.text, self.parsed, self.scope)


def _with_sign(node: Node, upper: bool) -> Node:
    node = node.map(lambda part: _with_sign(part, upper))
    match node:
        case tree.Mul((tree.PLUS_MINUS, inside)):
            return inside if upper else tree.Neg(inside)
    return node


def _operations(node: Node, scope: Scope) -> set[str]:
    match node:
        case tree.Power(base, exponent) | tree.Call("pow", (base, exponent)):
            power = values.run(exponent, scope, {}).value if _is_arithmetic(exponent) else None
            x = 1.0 if power is None else float(values.entries(power)[0])
            matrix = any(scope.words.rank(name) == 2 for name in base.free)
            matrix &= not isinstance(base, tree.Index | tree.Call)
            return {
                name for name, used in (("sqrt", x % 1 == 0.5), ("inv", matrix and x < 0)) if used
            }
        case tree.Call(name):
            return {"inv" if name == "solve" else name} - {"inner", "multiply"}
        case tree.Big(kind=kind) | tree.Moment(kind):
            return {kind}
        case tree.Constant("e"):
            return {"exp"}
        case tree.Integral() | tree.Limit():
            return {"limit" if isinstance(node, tree.Limit) else "integrate"}
    return set()


def _is_arithmetic(node: Node) -> bool:
    return all(isinstance(part, tree.Number | tree.Neg | tree.Div) for part in walk(node))


class FormulaChain(Struct, frozen=True):
    terms: tuple[Formula, ...]
    relations: tuple[str, ...]
    leading: str | None = None
    implies: bool = False

    @property
    def plain(self) -> str:
        return self._joined("=>", {}, [term.plain for term in self.terms])

    @property
    def latex(self) -> str:
        return self._joined(r"\Rightarrow", notation.SIGNS, [term.latex for term in self.terms])

    def _joined(self, arrow: str, signs: dict[str, str], terms: list[str]) -> str:
        parts = [arrow] if self.implies else []
        for relation, term in zip((self.leading, *self.relations), terms, strict=True):
            parts += [signs.get(relation, relation), term] if relation else [term]
        return " ".join(parts)


@lru_cache(maxsize=2048)
def read(text: str, scope: Scope) -> Formula:
    """Read one formula, dropping a leading `name =`. Raises Unreadable."""
    return _formula(text, text, parse(text, scope.words), scope)


@lru_cache(maxsize=256)
def read_line(text: str, scope: Scope) -> FormulaChain:
    """Read a chain of terms and relations. Raises Unreadable."""
    chain = parse_chain(text, scope.words)
    pairs = zip(chain.texts, chain.terms, strict=True)
    terms = tuple(_formula(own, text, parsed, scope) for own, parsed in pairs)
    return FormulaChain(terms, tuple(chain.relations), chain.leading, chain.implies)


def read_key(source: str | Formula, scope: Scope) -> Formula:
    """An author's formula. Raises BadDeclaration, also for a moment of what is not random."""
    if isinstance(source, Formula):
        return within(source, scope)
    try:
        formula = read(source, scope)
    except Unreadable as error:
        message = f"The reference cannot be read. {error}\n{error.pointer(source)}"
        raise BadDeclaration(message) from None
    for node in walk(formula.tree):
        for arg in node.args if isinstance(node, tree.Moment) and not node.over else ():
            if arg.free and arg.free <= scope.names and not scope.random_under(arg):
                raise BadDeclaration(
                    f"`{notation.plain(node)}` needs a random symbol, and `{notation.plain(arg)}`"
                    " has none. Declare one with the kind `random`."
                )
    return formula


def within(source: str | Formula, scope: Scope) -> Formula:
    if isinstance(source, str):
        return read(source, scope)
    return source if source.scope is scope else Formula(source.text, source.parsed, scope)


def declare_for(
    texts: Sequence[str],
    symbols: Mapping[str, str],
    definitions: Mapping[str, str] | None = None,
    assume: Sequence[str] = (),
) -> Scope:
    """The scope with these declarations, in which the texts' other letters are real numbers."""
    guessed: dict[str, str] = {}
    for text in texts:
        while len(guessed) < _MAX_GUESSED:
            scope = declare(guessed | dict(symbols), definitions or {})
            try:
                Formula(text, parse(text, scope.words), scope)
            except UnknownName as error:
                word = (
                    len(error.name) > 2
                    and error.name.isalpha()
                    and error.name not in notation.GREEK
                )
                if error.name not in guessed and not word and notation.NAME.fullmatch(error.name):
                    guessed[error.name] = "real"
                    continue
            except Unreadable:
                pass
            break
    return declare(guessed | dict(symbols), definitions or {}, assume)


def _formula(own: str, text: str, parsed: Parsed, scope: Scope) -> Formula:
    try:
        formula = Formula(own, parsed, scope)
    except UnknownName as error:  # Name the whole word that the letter stands in.
        for word in re.finditer(r"[A-Za-z]{3,}", text):
            if word.start() <= error.position < word.end():
                raise notation.unknown_name(word[0], word.start(), scope.words) from None
        raise
    if isinstance(formula.program, Resolved):
        _check_magnitudes(formula.tree, scope)
    return formula


def _constants(node: Node) -> list[Node]:
    """The greatest parts without symbols, where they hold an operation that can grow fast."""
    if isinstance(node, tree.Shown):
        return _constants(node.written)
    if node.free or isinstance(node, tree.Moment | tree.Written):
        return [found for part in node.parts for found in _constants(part)]
    parts = list(walk(node))
    if any(
        isinstance(part, tree.Inferred | tree.Word | tree.Integral | tree.Limit)
        or part == tree.INFINITY
        or getattr(part, "name", "").startswith("law ")
        for part in parts
    ):
        return []
    return (
        [node] if any(isinstance(part, tree.Power | tree.Call | tree.Big) for part in parts) else []
    )


def _check_magnitudes(root: Node, scope: Scope) -> None:
    """Refuse a constant that is too large to work out, wherever in the formula it stands."""
    meter = Meter(values.MAX_WORK)
    for node in _constants(root):
        value, why, _ = values.run(node, scope, {}, meter=meter)
        sizes = [abs(x) for x in values.entries(value)] if value is not None else []
        limit = values.two_to(_MAX_EXPONENT * 10 // 3)
        if why is Why.TOO_LARGE or any(x > limit or 0 < x < 1 / limit for x in sizes):
            advice = f"The limits are 10^±{_MAX_EXPONENT}, and {values.MAX_TERMS} terms in a sum."
            raise Unreadable(node.at, "This number is too large to work out.", advice)
