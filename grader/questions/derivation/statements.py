"""Reads the passages of an answer as formulas, by the question's symbols and never its key."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from grader import formulas
from grader.formulas import Formula, Scope
from grader.questions.derivation.layout import Passage, lay_out
from grader.questions.derivation.notation import chained, respelt, without_marks, without_remainder
from grader.questions.derivation.variables import bound_letters, general_scopes, read_running
from grader.questions.derivation.words import FUNCTIONS, vocabulary
from grader.questions.givens import Givens
from grader.questions.outcome import Unreadable

MOST_STATEMENTS = 60
MOST_EXPRESSIONS = 150
MOST_DEFINITIONS = 8
MOST_MARKUP = 1000  # opening brackets and delimiters; or lines

_DEFINING = vocabulary("let define defining denote denoting write writing put call where")
_RANGING = vocabulary("for if when at over from to all each every case unless")
_OPERATORS = vocabulary("diff derivative gradient jacobian hessian integrate limit")
_PLAIN = {":=": "=", "~": ""}
_MARKUP = re.compile(r"[$&({\[<]|\*\*|\\\\")
_LETTERS = r"\\?[^\W\d_]+\d?"
_NAME = re.compile(
    rf"(?P<name>(?:\\[a-z]+\s*\{{{_LETTERS}\}}|\\(?:hat|bar|tilde|math\w+ )\s*{_LETTERS}"
    rf"|{_LETTERS}[\u0302-\u0305]?)(?:_\{{?\\?\w+\}}?)?)(?:\((?P<arguments>[\w\\, ]+)\))?"
)
_DECORATED = re.compile(
    rf"(?P<stem>{_LETTERS})(?:['′⁺]|\^\{{?(?:[+*]|\\(?:prime|star|ast))\}}?|\*"
    r"|[_^]\{\(?[a-z]\s*\+\s*1\)?\}"
    r"|[_^]\{(?:\\[a-z]+\s*\{)?(?:new|next)\}?\})"
)
_EITHER_SIGN = re.compile(r"±|\\pm(?![a-zA-Z])|\+/?-(?=\s|sqrt|√)")


class Expression(Struct, frozen=True):
    text: str
    sign: str  # the relation before it, or ""
    line: int
    formula: Formula | None = None
    error: str = ""  # why it has no formula, with a caret under the place
    loose: bool = False  # a constant or a remainder, such as `+ O(t^2)`, was left out of it


class Statement(Struct, frozen=True):
    passage: Passage
    expressions: tuple[Expression, ...]
    defines: bool = False  # its first relation gives a name of the student's own
    # For a cited fact in letters of its own: the scopes in which it may be meant.
    general: tuple[Scope, ...] = ()
    unsure: bool = False  # its notation may mean something other than what was read
    # Shared by alternatives: both signs of a `±`, or statements joined by "or". It is negative
    # for two readings of one statement: with a minus sign before it, and with a bullet.
    choice: int = 0

    @property
    def is_mention(self) -> bool:
        return len(self.expressions) == 1 and not self.expressions[0].sign

    @property
    def unread(self) -> list[Expression]:
        """What could not be read, apart from a label such as `ESS =` or a symbol in a sentence."""
        passage, first = self.passage, self.expressions[0]
        if self.is_mention and (passage.before or passage.after or not passage.opens_row):
            return []
        labelled = not first.sign and any(x.formula for x in self.expressions)
        return [x for x in self.expressions[labelled:] if x.formula is None]


class Script(Struct, frozen=True):
    """An answer as it was read."""

    statements: tuple[Statement, ...]
    givens: Givens  # with the student's own names
    words: int


def read_script(text: str, givens: Givens) -> Script:
    """Raises Unreadable for an answer that is past the limits."""
    if len(_MARKUP.findall(text)) > MOST_MARKUP or text.count("\n") > MOST_MARKUP:
        raise Unreadable("This is too long for the grader to read.")
    layout = lay_out(text, givens.scope.names)
    related = [passage for passage in layout.passages if any(passage.signs)]
    if len(related) > MOST_STATEMENTS:
        raise Unreadable(f"This is too long: the limit is {MOST_STATEMENTS} lines.", wrong=True)
    if sum(len(passage.texts) for passage in layout.passages) > MOST_EXPRESSIONS:
        raise Unreadable(f"This is too long: the limit is {MOST_EXPRESSIONS} formulas.")
    givens, defining = _with_own_names(passages := _renamed(layout.passages, givens), givens)
    if givens.own:  # some of its words may have turned out to be names
        again = lay_out(text, givens.scope.names)
        if len(again.passages) == len(layout.passages):
            passages = _renamed(again.passages, Givens.of(givens.question))
    statements: list[Statement] = []
    bound = bound_letters([text for passage in passages for text in passage.texts], givens)
    for place, passage in enumerate(passages):
        variants = _both_signs(passage)
        choice = (place + 1) * (len(variants) > 1)
        if not choice and passage.opens_row and re.match(r"- \S", passage.texts[0]):
            undashed = replace(passage, texts=(passage.texts[0][2:], *passage.texts[1:]))
            if passage.signs[1:] and not passage.signs[0]:
                variants, choice = [passage, undashed], -place - 1
        if passage.before[-1:] == ("or",) and statements and not statements[-1].is_mention:
            choice = statements[-1].choice or place + 1
            statements[-1] = replace(statements[-1], choice=choice)
        for variant in variants:
            above = statements[-1] if statements else None
            statement = _as_a_limit(_statement(variant, givens, bound, above), above, givens)
            statements.append(replace(statement, defines=place in defining, choice=choice))
    return Script(tuple(statements), givens, layout.words)


def _both_signs(passage: Passage) -> list[Passage]:
    if not any(map(_EITHER_SIGN.search, passage.texts)):
        return [passage]
    return [
        replace(passage, texts=tuple(_EITHER_SIGN.sub(sign, text) for text in passage.texts))
        for sign in "+-"
    ]


def _statement(
    passage: Passage, givens: Givens, bound: frozenset[str], above: Statement | None
) -> Statement:
    exact = [without_remainder(text, givens) for text in passage.texts]
    texts, unsure = zip(*(respelt(text, givens) for text in exact), strict=True)

    def read_by(read: Callable[[str], Formula]) -> tuple[Expression, ...]:
        fields = zip(texts, passage.signs, passage.lines, exact, passage.texts, strict=True)
        return tuple(
            _expression(Expression(text, _PLAIN.get(sign, sign), line, loose=kept != typed), read)
            for text, sign, line, kept, typed in fields
        )

    expressions = read_by(lambda text: chained(read_running(text, givens, bound), givens))
    doubt = unsure[0] or _mixes_unknown_and_solution(passage, givens)
    statement = Statement(passage, expressions, unsure=doubt)
    if all(x.formula for x in expressions) or statement.is_mention:
        return statement
    inherited = above.general if above else ()
    scopes = inherited if passage.signs[0] else tuple(general_scopes(texts, givens))
    expressions = read_by(lambda text: formulas.read(text, scopes[0])) if scopes else expressions
    if all(x.formula for x in expressions):
        return replace(statement, expressions=expressions, general=scopes)
    return statement


def _as_a_limit(statement: Statement, above: Statement | None, givens: Givens) -> Statement:
    """`a -> b` as `lim a = b`, where the question is about a limit."""
    first, body = statement.expressions[0], above.expressions[-1].formula if above else None
    if not (statement.passage.approached and body and first.formula and givens.question.start):
        return statement
    start = givens.start.left
    if not start.plain.startswith("limit("):
        return statement
    ending = start.plain.removeprefix(f"limit({formulas.anatomy(start).parts[0].plain}")
    variable = ending.split(", ")[1]
    limit = givens.readable(f"limit({body.plain}{ending}")
    if not limit or body.plain == variable or not body.names or variable in first.formula.names:
        return statement
    head = Expression(limit.text, "", first.line, limit)
    expressions = (head, replace(first, sign="="), *statement.expressions[1:])
    return replace(statement, expressions=expressions, unsure=not statement.is_mention)


def _expression(unread: Expression, read: Callable[[str], Formula]) -> Expression:
    try:
        return replace(unread, formula=read(unread.text))
    except formulas.Unreadable as error:
        return replace(unread, error=str(Unreadable.at(error, unread.text)))


def _mixes_unknown_and_solution(passage: Passage, givens: Givens) -> bool:
    """Whether it is like `t < t^*`, whose two names are read as one."""
    if not givens.question.solve_for or set(passage.signs) <= {"", "="}:
        return False
    return any(without_marks(text, givens) != text for text in passage.texts)


def _renamed(passages: Sequence[Passage], givens: Givens) -> list[Passage]:
    """The passages with a plain name for each of the student's own, such as `w'` or `w^+`."""
    renamed = list(passages)
    for passage in passages:
        found = _DECORATED.fullmatch(passage.texts[0])
        if not found or passage.signs[:2] not in (("", "="), ("", ":=")):
            continue
        stem = givens.readable(found["stem"])
        name = stem.plain if stem else found["stem"].lstrip("\\")
        means_more = name in givens.definitions or givens.scope.ranks.get(name) == 2
        if means_more and not _is_explicit(passage):
            continue
        if name == givens.question.solve_for or without_marks(found[0], givens) != found[0]:
            continue
        if (
            "'" not in found[0]
            and (whole := givens.readable(found[0]))
            and whole.plain in givens.scope.names
        ):
            continue
        old, new = (
            re.compile(rf"(?<![a-zA-Z\\]{{2}}){re.escape(found[0])}(?!['(]|(?<=\w\*)[\w*])"),
            f" {name}_new ",
        )
        if new.strip() not in givens.scope.names:
            renamed = [
                replace(p, texts=tuple(old.sub(new, text).strip() for text in p.texts))
                for p in renamed
            ]
    return renamed


def _is_explicit(passage: Passage) -> bool:
    return ":=" in passage.signs or bool(_DEFINING.intersection(passage.before[-3:]))


def _with_own_names(passages: Sequence[Passage], givens: Givens) -> tuple[Givens, set[int]]:
    """The givens with the student's names, and the places of the passages that define them."""
    defining: set[int] = set()
    # A second round, since "where" defines a name after it is used.
    for _ in range(2):
        for place, passage in enumerate(passages):
            if place in defining or len(givens.own) >= MOST_DEFINITIONS:
                continue
            others = [p for p in passages if p is not passage]
            if extended := _defined(passage, others, givens):
                givens = extended
                defining.add(place)
    return givens, defining


def _defined(passage: Passage, others: Sequence[Passage], givens: Givens) -> Givens | None:
    """The givens with the name that this passage defines, if it defines one."""
    if len(passage.texts) < 2 or passage.signs[0] or not {*passage.signs[1:]} & {"=", ":="}:
        return None
    if _RANGING.intersection(passage.before[-1:]) and _is_a_place(passage):
        return None
    explicit = _is_explicit(passage)
    pairs = [(place, place + 1, place + 1) for place in range(len(passage.texts) - 1)]
    for named, meant, sign in (*pairs, (-1, -2, -1)):
        found = _NAME.fullmatch(respelt(passage.texts[named], givens)[0])
        if not found or passage.signs[sign] not in ("=", ":="):
            continue
        name, known = found["name"], givens.readable(found[0])
        if known and (known.names or not explicit):  # `let e = ...` may take a constant's name
            continue
        if named and found["arguments"]:
            continue
        if _is_operator(name, givens) and (found["arguments"] or not explicit):
            continue
        if not (explicit or _is_used(name, others)):
            continue  # it only labels the line
        arguments = [x.strip() for x in (found["arguments"] or "").split(",") if x]
        signature = name if all(map(givens.readable, arguments)) else found[0]
        value = respelt(passage.texts[meant], givens)[0]
        with suppress(formulas.BadDeclaration):
            extended = givens.with_definition(_declared(signature), value)
            if extended.scope.names != givens.scope.names:
                return extended
    return None


def _is_a_place(passage: Passage) -> bool:
    """Whether it is like `i = 1` or `x = t`, which says where and names nothing."""
    plain = len(passage.texts) == 2 and re.fullmatch(r"-?\\?\w+", passage.texts[1])
    return bool(plain) or passage.texts[0] in "ijk"


def _is_operator(name: str, givens: Givens) -> bool:
    """Whether a name is a function's that is already known, as in `Cov(X_i, X_j) = 0`."""
    name = _declared(name)
    moment = name.partition("_")[0] in ("E", "P", "Pr") and givens.scope.words.has_random
    return moment or name.lower() in FUNCTIONS | _OPERATORS or name in givens.scope.names


def _declared(name: str) -> str:
    """A name as it is declared: `\\bar{x}` is `x_bar`, and `\\mathrm{ESS}` is `ESS`."""
    name = re.sub(r"\\(hat|bar|tilde)\s*\{?(\\?[^\W\d_]+)\}?", r"\2_\1", name)
    return re.sub(r"\\(?:text\w*|math\w+|operatorname|boldsymbol)\b|[\\{} ]", "", name)


def _is_used(name: str, others: Sequence[Passage]) -> bool:
    """Whether a name occurs inside a formula, and not only at the head of a line."""
    stem = re.sub(r"_.*", "", name)
    pattern = re.compile(rf"(?<![\\a-zA-Z]{{2}}){re.escape(stem)}(?![a-z]{{2}})")
    return any(
        pattern.search(re.sub(r"\\[a-zA-Z]+", " ", text) if len(stem) == 1 else text)
        for passage in others
        for place, text in enumerate(passage.texts)
        if place or passage.signs[0] or text != name
    )
