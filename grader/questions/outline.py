"""A formula's outline: what is left once definitions are written out and trivia are dropped.

Two lines with the same outline differ only in order, signs, numeric factors, `+ 0` and the like.
Nothing is multiplied out or simplified, since those are the steps that a derivation is made of.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from grader.formulas import Formula, Scope, Unreadable, declare, read
from grader.formulas.tree import Node, shown, walk

# Definitions that use each other can be exponentially long when written out.
_MOST_NODES = 3000
_SYNONYMS = {"star": "mul", "at": "mul", "cdot": "mul", "power": "pow"}
_POWERS = {"inv": Fraction(-1), "sqrt": Fraction(1, 2)}


@dataclass(frozen=True, order=True)
class Factor:
    text: str
    array: bool = False  # its place in a product matters
    terms: tuple["Term", ...] = ()  # where it is a sum in brackets
    lone: bool = False  # a bare symbol

    @property
    def shape(self) -> str:
        """How it, or what it is the reciprocal of, appears among an outline's `parts`."""
        text = self.text.removeprefix("/")
        return _text(self.terms if text.startswith("(") else (Term((Factor(text),)),))


@dataclass(frozen=True, order=True)
class Term:
    factors: tuple[Factor, ...]
    number: Fraction = Fraction(1)

    def times(self, number: Fraction | int) -> "Term":
        return Term(self.factors, self.number * number)


Sum = tuple[Term, ...]


@dataclass(frozen=True)
class Outline:
    terms: Sum
    parts: frozenset[str]  # the `shape` of every expression inside it, and its own

    @property
    def shape(self) -> str:
        """The outline without its overall numeric factor."""
        return _text(unscaled(self.terms)[1])

    @property
    def is_lone(self) -> bool:
        return len(self.terms) < 2 and all(map(is_slight, self.terms))


def outline(formula: Formula, *, written_out: bool = True) -> Outline:
    return _outline(formula.tree, formula.scope, written_out)


def operations(formula: Formula) -> frozenset[str]:
    """The functions and big operators used, however spelt: `A^-1` and `solve` are both `inv`."""
    names = set()
    for node in walk(formula.tree):
        if node.op == "call":
            names.add("inv" if node.value == "solve" else node.value)
        elif node.op in ("pow", "epow"):
            names |= _power_operations(node, formula.scope)
        elif node.op == "big":
            names.add(node.value[0])
        elif node.op == "const" and node.value == "e":
            names.add("exp")
    return frozenset(names - {"inner"})


def _power_operations(power: Node, scope: Scope) -> set[str]:
    base, exponent = (_outline(arg, scope).terms for arg in power.args)
    if len(exponent) != 1 or exponent[0].factors:
        return set()
    names = {"sqrt"} if exponent[0].number.denominator == 2 else set()
    array = any(factor.array for term in base for factor in term.factors)
    matrix = any(n.op == "sym" and scope.ranks.get(n.value) == 2 for n in walk(power.args[0]))
    return names | {"inv"} if array and matrix and exponent[0].number < 0 else names


def operation_named(name: str) -> frozenset[str]:
    """What `operations` calls the function `name`: `ln` is `log`. Empty if there is none."""
    for arguments in ("x", "x, x"):
        with suppress(Unreadable):
            return operations(read(f"{name}({arguments})", declare({"x": "vector n"})))
    return frozenset()


def is_slight(term: Term) -> bool:
    """Whether a term is a number, or a multiple of one symbol."""
    return len(term.factors) < 2 and all(factor.lone for factor in term.factors)


def unscaled(terms: Sum) -> tuple[Fraction, Sum]:
    """The number to take out so that the first term has none, and what is left."""
    scale = min(terms).number if terms else Fraction(1)
    return scale, tuple(sorted(term.times(1 / scale) for term in terms))


def cancelled(terms: Iterable[Term]) -> tuple[Sum, Sum]:
    """The terms that stay once `a - a` and `a / a` are struck out, and the `a`s that went."""
    kept: list[Term] = []
    gone: list[Term] = []
    for term in terms:
        factors = list(term.factors)
        for factor in term.factors:
            inverse = _reciprocal(factor)
            if factor in factors and inverse in factors:
                factors.remove(factor)
                factors.remove(inverse)
                gone.append(Term((factor,)))
        for piece in _product([(Term(tuple(factors), term.number),)]):
            if piece.times(-1) in kept:
                kept.remove(piece.times(-1))
                gone.append(Term(piece.factors))
            else:
                kept.append(piece)
    return tuple(sorted(kept)), tuple(gone)


def without_common(left: Sum, right: Sum) -> tuple[Sum, Sum]:
    """Both sides of an equation, less the terms that they share."""
    first, second = Counter(left), Counter(right)
    return tuple((first - second).elements()), tuple((second - first).elements())


@lru_cache(maxsize=1024)
def _outline(tree: Node, scope: Scope, written_out: bool = True) -> Outline:
    reader = _Reader(scope, _MOST_NODES if written_out else 0)
    return Outline(reader.sum(tree, {}, 0), frozenset(reader.parts))


class _Reader:
    def __init__(self, scope: Scope, most_nodes: int) -> None:
        self.scope, self.most_nodes = scope, most_nodes
        self.parts: set[str] = set()
        self.nodes = 0

    def sum(self, node: Node, bound: Mapping[str, Sum], level: int) -> Sum:
        self.nodes += 1
        terms = tuple(sorted(t for t in self._terms(shown(node), bound, level) if t.number))
        self.parts.add(_text(unscaled(terms)[1]))
        return terms

    def _terms(self, node: Node, bound: Mapping[str, Sum], level: int) -> Sum:
        if node.op == "num":
            return (Term((), Fraction(node.value)),)
        if node.op == "sym" and node.value in bound:
            return bound[node.value]
        if (
            self.nodes < self.most_nodes
            and (meaning := self._meaning(node, bound, level)) is not None
        ):
            return meaning
        if node.op == "sym":
            shape = self.scope.shapes.get(node.value)
            return (Term((Factor(node.value, bool(shape and shape.rank), lone=True),)),)
        if node.op == "big":
            index = (Term((Factor(f"#{level}", lone=True),)),)
            body = self.sum(node.args[0], {**bound, node.value[1]: index}, level + 1)
            limits = [self.sum(arg, bound, level) for arg in node.args[1:]]
            return _applied(node.value[0], [body, *limits])
        if node.op in ("eye", "zeros"):
            return (Term((), Fraction(node.op == "eye")),)
        label = node.value if isinstance(node.value, str) else ""
        args = [self.sum(arg, bound, level) for arg in node.args]
        return _combined(_SYNONYMS.get(node.op, node.op), label, args)

    def _meaning(self, node: Node, bound: Mapping[str, Sum], level: int) -> Sum | None:
        """What a defined name stands for; None for anything else."""
        definitions, functions = self.scope.definitions, self.scope.functions
        if node.op == "sym" and node.value in definitions:
            return self.sum(definitions[node.value], {}, level)
        if node.op == "user" and node.value in functions:
            names, body = functions[node.value].parameters, functions[node.value].body
            args = node.args
        elif node.op == "index" and (family := definitions.get(shown(node.args[0]).value or "")):
            if family.op != "build" or len(family.value) != len(node.args) - 1:
                return None
            names, body, args = family.value, family.args[0], node.args[1:]
        else:
            return None
        values = [self.sum(arg, bound, level) for arg in args]
        return self.sum(body, dict(zip(names, values, strict=False)), level)


def _combined(op: str, label: str, args: Sequence[Sum]) -> Sum:
    one = (Term(()),)
    if op == "call" and label in _POWERS:
        return _combined("pow", "", [args[0], (Term((), _POWERS[label]),)])
    if op == "call" and label == "solve":
        return _product([_combined(op, "inv", args[:1]), args[1]])
    if op == "call" and label == "inner":
        return _product([_combined("T", "", args[:1]), args[1]])
    if op == "add":
        return tuple(term for terms in args for term in terms)
    if op == "neg":
        return tuple(term.times(-1) for term in args[0])
    if op == "mul":
        return _product(args)
    if op == "div" and args[1]:
        below = _single(args[1])
        inverse = Term(tuple(map(_reciprocal, below.factors)), 1 / below.number)
        return _product([args[0], (inverse,)])
    numeric = op in ("pow", "epow") and not any(f.array for t in args[0] for f in t.factors)
    if numeric and args[0] and args[1] == (Term((), Fraction(-1)),):
        return _combined("div", "", [one, args[0]])
    if numeric and op == "epow":
        return _combined("pow", label, args)
    if op == "pow" and args[1] in (one, ()):
        return args[0] if args[1] else one
    if op == "pow" and _text(args[0]) == _text(_applied("const e", [])):
        return _applied("call exp", args[1:])
    if op == "T" and len(inner := _single(args[0]).factors) == 1 and inner[0].text.startswith("T("):
        return tuple(term.times(_single(args[0]).number) for term in inner[0].terms)
    if op == "T":
        return (Term((Factor(f"T({_text(args[0])})", array=True, terms=args[0]),)),)
    return _applied(f"{op} {label}", args)


def _applied(name: str, args: Sequence[Sum]) -> Sum:
    scalar = name in ("index ", "call norm", "call trace", "call det")
    array = not scalar and any(f.array for terms in args for term in terms for f in term.factors)
    return (Term((Factor(f"{name}({'; '.join(map(_text, args))})", array),)),)


def _product(sums: Sequence[Sum]) -> Sum:
    number = Fraction(1)
    factors: list[Factor] = []
    for term in map(_single, sums):
        number *= term.number
        factors += term.factors
    if len(factors) == 1 and factors[0].text.startswith("("):
        return tuple(term.times(number) for term in factors[0].terms)
    ordered = sorted(f for f in factors if not f.array) + [f for f in factors if f.array]
    return (Term(tuple(ordered), number),)


def _single(terms: Sum) -> Term:
    """A sum as one term, in brackets if need be."""
    if len(terms) < 2:
        return terms[0] if terms else Term((), Fraction(0))
    scale, rest = unscaled(terms)
    array = any(factor.array for term in rest for factor in term.factors)
    return Term((Factor(f"({_text(rest)})", array, rest),), scale)


def _reciprocal(factor: Factor) -> Factor:
    text = factor.text
    return replace(factor, text=text[1:] if text.startswith("/") else f"/{text}")


def _text(terms: Sum) -> str:
    # Hexadecimal, since Python refuses to write very long integers in decimal.
    return " + ".join(
        f"{term.number.numerator:x}/{term.number.denominator:x} "
        + " ".join(factor.text for factor in term.factors)
        for term in terms
    )
