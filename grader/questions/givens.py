"""A formula or derivation question's symbols, its premise, and the form its result must have."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isclose

from msgspec import Struct

from grader import formulas
from grader.formulas import Formula, Scope, Subterm, Verdict
from grader.questions.kinds.derivation import Derivation
from grader.questions.kinds.symbolic import Symbolic, WrongFormula

FLIPPED = {"=": "=", "<=": ">=", ">=": "<=", "<": ">", ">": "<"}
# Where `formulas.anatomy` holds the index of a sum, and the variable of an integral or a limit.
HELD_INDEX, HELD_VARIABLE = "1", "0.4375"


class Claim(Struct, frozen=True):
    """An expression, or an equation or inequality between two."""

    left: Formula
    relation: str = "="
    right: Formula | None = None

    @property
    def sides(self) -> tuple[Formula, ...]:
        return (self.left,) if self.right is None else (self.left, self.right)

    @property
    def equation(self) -> tuple[Formula, str, Formula]:
        assert self.right is not None
        return self.left, self.relation, self.right

    @property
    def flipped(self) -> "Claim":
        left, relation, right = self.equation
        return Claim(right, FLIPPED[relation], left)

    @property
    def size(self) -> int:
        return sum(side.size for side in self.sides)

    @property
    def plain(self) -> str:
        return f" {self.relation} ".join(side.plain for side in self.sides)


@dataclass(frozen=True)
class Givens:
    """What a question gives, and the names that a student has added to it."""

    question: Symbolic
    scope: Scope
    base: Scope  # without the student's own names, which must not change how a key reads
    definitions: dict[str, str]  # the question's and the student's, in the order of their use
    own: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, question: Symbolic) -> "Givens":
        scope = formulas.declare(question.symbols, question.define, question.assume)
        return cls(question, scope, scope, question.define)

    @property
    def relation(self) -> str:
        return self.question.relation if isinstance(self.question, Derivation) else "="

    @property
    def is_shown(self) -> bool:
        """Whether the student is told the result."""
        return isinstance(self.question, Derivation) and bool(self.question.goal)

    @cached_property
    def unknown(self) -> Formula:
        return formulas.read(self.question.solve_for, self.base)

    @cached_property
    def start(self) -> Claim:
        return self.authored(self.question.start)

    @cached_property
    def result(self) -> Claim:
        question = self.question
        return self.concluding(
            question.result if isinstance(question, Derivation) else question.answer
        )

    def authored(self, text: str) -> Claim:
        line = formulas.read_line(text, self.base)
        if len(line.terms) > 2:
            raise formulas.BadDeclaration(f"`{text}` has more than one relation.")
        if line.relations:
            return Claim(line.terms[0], line.relations[0], line.terms[1])
        return Claim(line.terms[0])

    def concluding(self, text: str) -> Claim:
        """A key or a known wrong result, as the last line that it stands for."""
        if not (isinstance(self.question, Derivation) and self.question.solve_for):
            return Claim(formulas.read(text, self.base))
        claim = self.authored(text)
        return Claim(self.unknown, self.relation, claim.left) if claim.right is None else claim

    def readable(self, text: str) -> Formula | None:
        try:
            return formulas.read(text, self.scope)
        except formulas.Unreadable:
            return None

    def with_definition(self, name: str, value: str) -> "Givens":
        """These givens with a name of the student's own. Raises BadDeclaration."""
        question, own = self.question, {**self.own, name: value}

        def having(definitions: dict[str, str]) -> "Givens":
            scope = formulas.declare(question.symbols, definitions, question.assume)
            return replace(self, scope=scope, definitions=definitions, own=own)

        appended = having({**self.definitions, name: value})
        with suppress(formulas.BadDeclaration):
            return having(self._written_with(name, value))
        return appended

    def _written_with(self, name: str, value: str) -> dict[str, str]:
        """The definitions with a new name put in for its value, as the chain rule needs."""
        meaning, definitions = self.readable(value), {}
        for key, text in self.definitions.items():
            whole = self.readable(text)
            if meaning and whole:
                for part in _parts_like(formulas.anatomy(meaning), formulas.anatomy(whole))[:1]:
                    trial = self.readable(whole.plain.replace(part.plain, f"({meaning.plain})"))
                    if trial and self.holds(whole, "=", trial).equal:
                        definitions[name] = value
                        text = whole.plain.replace(part.plain, f"({name})")
            definitions[key] = text
        return {**definitions, name: value}

    def widened(self, symbols: Mapping[str, str], assume: Sequence[str] = ()) -> Scope | None:
        """The scope with further symbols or assumptions, unless they cannot be declared."""
        question = self.question
        with suppress(formulas.BadDeclaration):
            symbols = {**question.symbols, **symbols}
            return formulas.declare(symbols, self.definitions, (*question.assume, *assume))
        return None

    def holding(self, letters: Mapping[str, str], scope: Scope | None = None) -> Scope:
        """A scope in which further letters have fixed values. Raises BadDeclaration."""
        symbols, definitions, assume = (scope or self.scope).declaration
        return formulas.declare(symbols, {**letters, **definitions}, assume)

    def held(self, *sides: Formula) -> dict[str, str]:
        """The undeclared letters that were held at a value so that these could be read."""
        found = (item for side in sides for item in side.scope.declaration[1].items())
        known = self.definitions.keys() | self.scope.names
        return {name: value for name, value in found if name not in known}

    def at_solution(self) -> Scope | None:
        """The scope in which the unknown stands for the key, where the key gives its value."""
        key = self.result
        solved = self.is_solved(key) and key.relation == "="
        return substituted(self.scope, self.question.solve_for, key.sides[1]) if solved else None

    def pieces(self, claim: Claim) -> list[Formula]:
        """The sides, and whatever the student's own names in them stand for."""
        pieces = list(claim.sides)
        for name, value in reversed(self.own.items()):
            stem = name.partition("(")[0].partition("_")[0]
            used = {name.partition("_")[0] for piece in pieces for name in piece.names}
            if stem in used:
                # A family or a function has its own letters, so only its body's parts will do.
                meaning = self.readable(value) or self._with_free_letters(name, value)
                pieces += [meaning] if meaning else []
        return pieces

    def _with_free_letters(self, name: str, value: str) -> Formula | None:
        with suppress(formulas.BadDeclaration, formulas.Unreadable):
            if "(" not in name:
                return self.readable(f"sum({value}, ({name[-1]}, 1, 1))")
            letters = name.partition("(")[2].rstrip(")").replace(" ", "").split(",")
            scope = self.widened({x: "real" for x in letters if x not in self.scope.names})
            return formulas.read(value, scope) if scope else None
        return None

    def names(self, claim: Claim) -> frozenset[str]:
        return frozenset().union(*(piece.names for piece in self.pieces(claim))) & self.base.names

    def has_derivative(self, claim: Claim) -> bool:
        return any(piece.has_derivative for piece in self.pieces(claim))

    def form_fault(self, claim: Claim, *, derivatives: bool) -> str:
        """Why an expression cannot be the result whatever its value, or nothing."""
        question = self.question
        if not derivatives and self.has_derivative(claim):
            return "It still holds a derivative: work that out."
        if question.only is not None:
            allowed = frozenset().union(*map(self.names_allowed_by, question.only))
            if extra := sorted(self.names(claim) - allowed - self._limits_only(claim)):
                return f"It uses {', '.join(extra)}, which the result may not."
        used = {name for piece in self.pieces(claim) for name in piece.operations}
        if barred := [name for name in question.without if operation_named(name) & used]:
            return f"It uses {', '.join(barred)}, which the result may not."
        return ""

    def _limits_only(self, claim: Claim) -> set[str]:
        """The sizes that only end a sum, where the key's own sum leaves its limits unsaid."""
        if not any("sum" in side.operations for side in self.result.sides):
            return set()
        rest = re.sub(r", \(\w+, 1, \w+\)\)", ")", claim.plain)
        return set(self.base.sizes) - set(re.findall(r"\w+", rest))

    def names_allowed_by(self, entry: str) -> frozenset[str]:
        """What an entry of `only` stands for. Raises Unreadable."""
        named = entry in self.base.names
        return frozenset([entry]) if named else formulas.read(entry, self.base).names

    def holds(
        self, left: Formula, relation: str, right: Formula, scope: Scope | None = None
    ) -> Verdict:
        """Whether a relation holds throughout the scope, and for any values of held letters."""
        scope, held = scope or self.scope, self.held(left, right)
        if not held:
            return _holds_in(scope, left, relation, right)
        verdict = Verdict("undecided", "Its letters could mean several things.")
        for each in self._freed(held, scope):
            with suppress(formulas.Unreadable, formulas.BadDeclaration):
                verdict = _holds_in(each, left, relation, right)
                # An index may be out of range, and only the left side is excused for that.
                if verdict.equal or _holds_in(each, right, FLIPPED[relation], left).equal:
                    return Verdict("equal", "It holds.")
        return verdict

    def _freed(self, held: Mapping[str, str], scope: Scope) -> Iterator[Scope]:
        """The scopes in which held letters may be meant. Two indices may be equal or differ."""
        symbols, definitions, assume = scope.declaration
        indices = sorted(name for name, value in held.items() if value == HELD_INDEX)
        variables = [name for name in held if name not in indices]
        apart = {name: str(place) for place, name in enumerate(indices, start=1)}
        for kind in ("positive", "probability") if variables else ("",):
            with suppress(formulas.BadDeclaration):
                wider = dict.fromkeys(variables, kind) | symbols
                if scope.sizes:
                    yield formulas.declare(wider, apart | definitions, assume)
                else:
                    whole = dict.fromkeys(indices, "positive integer")
                    yield formulas.declare(whole | wider, definitions, assume)

    def agree(self, first: Claim, second: Claim) -> Verdict:
        """Whether two expressions are equal, or two statements have the same solutions."""
        if first.right is None or second.right is None:
            return self.holds(first.left, "=", second.left)
        if self.is_solved(first) and self.is_solved(second) and first.relation == second.relation:
            return self.holds(first.right, "=", second.right)
        if self.held(*first.sides, *second.sides):
            return Verdict("undecided", "It is about one entry only.")
        unknown = self.question.solve_for
        return formulas.same_solutions(first.equation, second.equation, unknown, self.scope)

    def known_mistake(self, claim: Claim) -> WrongFormula | None:
        wrong = self.question.wrong
        return next((w for w in wrong if self.agree(self.concluding(w.answer), claim).equal), None)

    def is_solved(self, claim: Claim) -> bool:
        """Whether the unknown stands alone on the left, and nowhere on the right."""
        if claim.right is None or claim.left.key != self.unknown.key:
            return False
        return not self.mentions_unknown(claim.right)

    def mentions_unknown(self, formula: Formula) -> bool:
        """Whether the unknown is in a formula, or in a definition that it uses."""
        unknown = formulas.anatomy(self.unknown)

        def within(part: Subterm) -> bool:
            named = part.kind == unknown.kind and part.values == unknown.values
            return named or any(map(within, part.parts))

        whole = len(self.unknown.names) == 1 and self.unknown.names <= formula.names
        return whole or within(formulas.anatomy(formula))


def _parts_like(wanted: Subterm, whole: Subterm) -> list[Subterm]:
    """The compound parts of a formula that have the value of another."""
    inner = whole.parts if whole.kind != "defined" else ()
    same = [p for p in inner if p.parts and all(map(isclose, p.values, wanted.values))]
    return same + [found for part in inner for found in _parts_like(wanted, part)]


def substituted(scope: Scope, name: str, value: Formula) -> Scope | None:
    """The scope in which a symbol stands for a formula, or a size for a number, if it can."""
    symbols, definitions, assume = scope.declaration
    if name not in scope.kinds or scope.kinds[name].random:
        return None
    if name in scope.sizes:
        if not re.fullmatch("[1-9]", value.plain):
            return None
        only = f"integer ({int(value.plain) - 1},{int(value.plain) + 1})"
        return formulas.declare(symbols | {name: only}, definitions, assume)
    others, items = {x: kind for x, kind in symbols.items() if x != name}, [*definitions.items()]
    text = f"zeros({scope.kinds[name].rows})" * (value.is_zero and scope.ranks.get(name) == 1)
    # The value may use some of the definitions, and others may use the symbol.
    for place in range(len(items) + 1):
        with suppress(formulas.BadDeclaration):
            ordered = dict([*items[:place], (name, text or value.plain), *items[place:]])
            return formulas.declare(others, ordered, assume)
    return None


def _holds_in(scope: Scope, left: Formula, relation: str, right: Formula) -> Verdict:
    if relation == "=":
        return formulas.compare(left, right, scope)
    return formulas.compare_order(left, relation, right, scope)


def operation_named(name: str) -> frozenset[str]:
    """What `Formula.operations` calls the function `name`: `ln` is `log`. Empty for none."""
    scope = formulas.declare({"x": "vector n", "Z": "random", "A": "event"})
    for arguments in ("x", "Z", "A", "x, x", "t, t, 0", "t, t, 0, 1"):
        with suppress(formulas.Unreadable):
            return formulas.read(f"{name}({arguments})", scope).operations
    return frozenset()
