"""From text to parsed trees: one formula, or a chain of them with relations between."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from grader.formulas.cursor import BRACKETS, RELATIONS, TooComplex
from grader.formulas.errors import Unreadable
from grader.formulas.lexer import Token, tokenize
from grader.formulas.loops import indexed_loops
from grader.formulas.names import Vocabulary, split_name
from grader.formulas.numerals import plain_numbers
from grader.formulas.parser import Parser
from grader.formulas.spelling import Spelled, respell
from grader.formulas.tree import MAX_DEPTH, MAX_LENGTH, Node, depth

T = TypeVar("T")
_NUMPY = re.compile(r"@|\b(?:np|numpy|jnp|torch)\.|\.(?:dot|sum|mean|reshape)\(|\bNone\b|axis *=")
_GROUP = r"\{(?:[^{}=]|\{[^{}=]*\})*\}"
_MARKS = rf"(?:\0*[_^](?:{_GROUP}|\\[A-Za-z]++|[A-Za-z0-9*]++)|['*\0])*+"
_NAME = rf"\\?[A-Za-z][A-Za-z0-9]*+{_MARKS}(?:[(\[][^()\[\]]*[)\]])?{_MARKS}"
_D = rf"(?:\\partial|\\nabla|\\Delta|\\mathrm|grad\b|d\b){_MARKS}\s*"
_LABEL = re.compile(
    rf"(?![\s\0]*\\?(?:sum|prod|Sigma\0?_\w=\w\^))"
    rf"[\s\0]*(?:(?:{_D})?{_NAME}(?:\s*/\s*(?:{_D}|(?=d)){_NAME})?|\\d?frac(?=\{{[\s\0]*(?:d|\\partial))"
    rf"{_GROUP}{_GROUP}\s*(?:{_NAME})?)?[\s\0&]*"
    r"(?::?=|≈|\\approx(?![A-Za-z])|(?P<bound><=|\\le(?:q(?:slant)?)?(?![A-Za-z])))(?![=<>])"
)


@dataclass(frozen=True)
class Parsed:
    tree: Node
    # Whether it is written as numpy code, where `*` and `**` act entry by entry.
    numpy: bool
    # Whether to take the other convention, where two are in use and only shapes tell them apart:
    # `[a, b]` and `X[i,:]` are then rows, `x ⊗ y` is an outer product, `[a, b] * [c, d]` is an
    # inner product, and `⟨a, b⟩` of two numbers is a vector.
    by_rows: bool = False


@dataclass(frozen=True)
class Chain:
    terms: list[Parsed]
    texts: list[str]
    relations: list[str]
    leading: str | None
    implies: bool


def _respelled(text: str) -> Spelled:
    if len(text) > MAX_LENGTH:
        message = f"This is too long: the limit is {MAX_LENGTH} characters."
        raise Unreadable(MAX_LENGTH, message, "Shorten it.")
    spelled = indexed_loops(plain_numbers(respell(text)))
    if not spelled.text.replace("\0", "").strip():
        raise Unreadable(0, "There is no formula here.", "Type one, such as `2 x + 1`.")
    return spelled


def _whole(tokens: list[Token], words: Vocabulary, rule: Callable[[Parser], T]) -> T:
    def run(parser: Parser) -> T:
        result = rule(parser)
        while parser.accept("\\newline"):
            pass
        if parser.kind != "stop":
            raise parser.unexpected()
        return result

    try:
        return run(Parser(tokens, words))
    except Unreadable as error:
        if isinstance(error, TooComplex) or not any(t.kind in ("|", "\\|") for t in tokens):
            raise
        try:
            return run(Parser(tokens, words, eager_bars=True))
        except Unreadable:
            raise error from None


def _term(parser: Parser) -> Node:
    start = parser.place
    tree = parser.expression()
    if parser.kind == "if" or parser.token.text in ("\\wedge", "\\vee"):
        parser.place = start
        tree = parser.condition()
    if depth(tree) > MAX_DEPTH:
        raise TooComplex(tree.at)
    return tree


def _names_a_bound(label: re.Match[str], words: Vocabulary) -> bool:
    """`ε ≤ ...` names what is bounded. With a declared symbol, or as `x ≤ 5`, it is a condition."""
    if not re.search("[A-Za-z]", label.string[label.end() :]):
        return False
    name = re.sub(r"[\s\0\\{}&]", "", label.string[: label.start("bound")])
    stem, marks = split_name(name) if name[:1].isalpha() else ("", [])
    stem = words.stems.get(stem, stem)
    return bool(stem) and not words.find(stem, marks) and not words.find(stem, [])


def parse(text: str, words: Vocabulary) -> Parsed:
    spelled = _respelled(text)
    label = _LABEL.match(spelled.text)
    if label and (not label["bound"] or _names_a_bound(label, words)):
        spelled = spelled.after(label.end())
    return Parsed(_whole(tokenize(spelled, words), words, _term), bool(_NUMPY.search(spelled.text)))


def parse_chain(text: str, words: Vocabulary) -> Chain:
    spelled = _respelled(text)
    numpy = bool(_NUMPY.search(spelled.text))

    def relation(parser: Parser) -> str | None:
        while parser.accept("&", "\\newline"):
            pass
        found = parser.accept(*RELATIONS)
        parser.accept("&")
        return found.kind if found else None

    def chain(parser: Parser) -> Chain:
        parser.accept("&")
        implies = bool(parser.accept("\\implies"))
        found = Chain([], [], [], relation(parser), implies)
        while True:
            start = parser.token.at
            found.terms.append(Parsed(_term(parser), numpy))
            found.texts.append(text[start : parser.token.at].strip())
            if (sign := relation(parser)) is None:
                return found
            found.relations.append(sign)

    return _whole(_without_unequal(tokenize(spelled, words)), words, chain)


def _without_unequal(tokens: list[Token]) -> list[Token]:
    """Outside brackets, `n!=k` is a factorial and an equals sign."""
    found, level = [], 0
    for token in tokens:
        level += (token.kind in (*BRACKETS, "begin")) - (
            token.kind in (")", "]", "}", "\\}", "end")
        )
        if token.text == "!=" and not token.spaced and not level:
            found += [Token("!", "!", token.at, False), Token("=", "=", token.at + 1, False)]
        else:
            found.append(token)
    return found
