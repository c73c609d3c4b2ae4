"""Reads the lines of a derivation, with the numbering, words and LaTeX that come with them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from grader import formulas
from grader.questions.outcome import Unreadable
from grader.questions.setting import Setting
from grader.results import Line

MOST_LINES = 60
MOST_TERMS = 150

_LAYOUT = re.compile(
    r"\\(?:begin|end)\{(?:align|aligned|gather|gathered|equation|split|eqnarray|multline)\*?\}"
    r"|\$+|(?<!\\)\\[\[\]()]|\\(?:nonumber|notag)\b|\\(?:tag|label)\*?\{[^{}]*\}"
)
_ENVIRONMENT = re.compile(r"(\\begin\{.*?\\end\{\w+\})", re.DOTALL)
_REMARK = re.compile(r"#.*|(?:^|\s)(?:%|//).*")
_ARROW = re.compile(r"<=+>|=+>|[⇒⟹⇔⟺]|\\(?:implies|iff|(?:Long)?(?:[Ll]eft)?[Rr]ightarrow)\b")
_NUMBERING = re.compile(
    r"^(?:(?:step|line)\s*\d+[.):]?|\d+[.):](?!\d)|\(\d+\)(?=\s)|[•*](?=\s))\s*", re.I
)
_CONNECTIVE = re.compile(
    r"^(?:(?:and|so|then|thus|hence|therefore|finally|now|i\.e\.|that is|we (?:get|have|obtain)"
    r"|(?:which|this) gives|giving|∴|\\therefore)(?![\w(])[\s,:]*)+",
    re.IGNORECASE,
)
_ENDING = re.compile(
    r"(?:\s{2,}\(\d+\)|\bq\.?e\.?d\.?|[∎□■✓]|\\(?:qed|square|blacksquare)|[\s.,;])$", re.I
)
_LEAD_IN = re.compile(r"^(?:[^\W\d_]{2,}[^:=<>()\[\]]*:(?!=)|\\text\w*\{[^{}]*[ :][^{}]*\}:?)\s*")
_REASON = re.compile(
    r"(?:\\q?quad|\s)*\(?\\text\w*\{[^{}]*[a-zA-Z]{4}[^{}]*\}\)?$"
    r"|[\s,]+[(\[]?(?:by|since|because|as|using|from|via)\s.*$"
)
_ASIDE = re.compile(r"\s[(\[]([a-zA-Z'’]{4,}|[a-zA-Z'’]{2,}(?:,? [a-zA-Z'’–-]{2,})+)[)\]]$")
_GREEK = re.compile(
    "alpha|beta|gamma|delta|(?:var)?(?:epsilon|theta|phi)|z?eta|kappa|lambda|[mn]u|xi|pi|rho|sigma"
    "|tau|chi|psi|omega"
)
_PROSE = re.compile(r"[^\W\d_]+(?:[\s,'’-]+[^\W\d_]+)*[.:!]?")
_ESTIMATE = re.compile(
    r"\\(?:wide)?hat\b|_?(?:hat|star)\b|\u0302|\^\{?(?:\*|\\star|\\ast)\}?|\*(?=\s*=)"
)
_LABEL = re.compile(r"^(?:[^\W\d]|\\)[\w\\{}]*\s*(?==)")
_LET = re.compile(r"(?:(?:let|define)\s+(\S+?)\s*:?=|(\S+?)\s*:=)(.+)", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    """One statement of a derivation."""

    text: str
    line: formulas.Line | None = None  # None for a remark, a definition or an unreadable line
    note: str = ""
    error: str = ""
    latex: str = ""
    doubtful: bool = False  # it may be the rest of the line above

    def as_read(self) -> Line:
        if self.error:
            return Line(self.text, "", "unreadable", self.error)
        return Line(self.text, self.latex, "read" if self.latex else "ignored", self.note)


def read_rows(text: str, setting: Setting) -> tuple[list[Row], Setting]:
    """The statements, and the setting with the names that the student defined."""
    statements = list(_statements(text))
    if sum(bool(_REMARK.sub("", statement).strip()) for statement in statements) > MOST_LINES:
        raise Unreadable(f"This is too long: the limit is {MOST_LINES} lines.", wrong=True)
    rows: list[Row] = []
    for statement in statements:
        body = _tidied(statement)
        if definition := _LET.fullmatch(body):
            row, setting = _definition(statement, definition, setting)
        else:
            row = _row(statement, body, setting, next((r.line for r in rows[::-1] if r.line), None))
        rows.append(row)
    lines = tuple(row.as_read() for row in rows)
    for number, row in enumerate(rows, start=1):
        if row.error:
            raise Unreadable(f"Line {number}: {row.error}", lines)
    if not any(row.line for row in rows):
        raise Unreadable("There is no mathematics here. Write one step on each line.", lines)
    if sum(len(row.line.terms) for row in rows if row.line) > MOST_TERMS:
        raise Unreadable(f"This is too long: the limit is {MOST_TERMS} expressions.", wrong=True)
    return rows, setting


def _statements(text: str) -> Iterator[str]:
    """Typed lines, joined where one runs on, and parted at `\\\\` and at arrows."""
    pieces = _ENVIRONMENT.split(_LAYOUT.sub("", text))
    text = "".join(
        piece.replace("\n", " ")
        if n % 2
        else re.sub(r"\\\\(?:\[\d+\w+\])?", "\n", piece).replace("&", " ")
        for n, piece in enumerate(pieces)
    )
    joined: list[str] = []
    for line in filter(str.strip, text.split("\n")):
        if joined and _runs_on(joined[-1], line):
            joined[-1] = f"{_REMARK.sub('', joined[-1]).rstrip()} {line.strip()}"
        else:
            joined.append(line)
    for line in joined:
        maths = _REMARK.sub("", line)
        cuts = [arrow.start() for arrow in _ARROW.finditer(maths) if maths[: arrow.start()].strip()]
        for start, end in zip([0, *cuts], [*cuts, len(line)], strict=True):
            yield line[start:end].strip()


def _runs_on(above: str, line: str) -> bool:
    before, after = _REMARK.sub("", above).rstrip(), _REMARK.sub("", line).strip()
    if not before or not after or re.match(r"[=<>≤≥]|\\[lg]eq?\b", after):
        return False
    unclosed = sum(map(before.count, "([")) > sum(map(before.count, ")]"))
    if unclosed or re.search(r"(?:[-+=/@≤≥<]|(?<![=])>)$", before) or after.startswith("+"):
        return True
    deeper = len(line) - len(line.lstrip()) > len(above) - len(above.lstrip())
    return "=" in before and "=" not in after and deeper and after.startswith(("-", "−", r"\q"))


def _tidied(statement: str) -> str:
    body = _NUMBERING.sub("", _REMARK.sub("", statement).strip())
    body = _CONNECTIVE.sub("", _ARROW.sub("", body).strip())
    while ending := _ENDING.search(body[-40:]):
        body = body[: -len(ending[0])].rstrip()
    return body.strip()


def _row(statement: str, body: str, setting: Setting, above: formulas.Line | None) -> Row:
    if not body:
        return Row(statement, note="A remark.")
    first_error = None
    for candidate in dict.fromkeys(_candidates(body, setting)):
        try:
            line = formulas.read_line(candidate, setting.scope)
        except formulas.Unreadable as error:
            first_error = first_error or error
            continue
        bare = not (line.leading or line.relations)
        related = bool(above and (above.leading or above.relations))
        doubtful = bare and related and body[0] in "-−"
        return Row(statement, line, latex=line.latex, doubtful=doubtful)
    words = [word for word in re.findall(r"[^\W\d_]{3,}", body) if not _is_symbolic(word, setting)]
    if _PROSE.fullmatch(body[:300]) and (len(words) > 1 or body.endswith(":")):
        return Row(statement, note="Read as a remark.")
    assert first_error is not None
    return Row(statement, error=str(Unreadable.at(first_error, body)))


def _candidates(body: str, setting: Setting) -> Iterator[str]:
    """The line as it stands, then without the words or the label that may have spoilt it."""
    yield body
    plain = _LEAD_IN.sub("", body)
    for text in (plain, _without_reason(plain, setting)):
        text = _tidied(text)
        yield text
        if setting.question.solve_for:
            yield _ESTIMATE.sub("", text)  # people put a hat or a star on the solution
        elif (label := _LABEL.match(text)) and not setting.knows(label[0]):
            yield text[label.end() :]


def _without_reason(text: str, setting: Setting) -> str:
    """Brackets are dropped only if they hold words, or a misspelt factor would vanish unseen."""
    aside = _ASIDE.search(text[-200:])
    if aside and not any(_is_symbolic(word, setting) for word in re.findall(r"\w+", aside[1])):
        return text[: -len(aside[0])]
    return text[:-300] + _REASON.sub("", text[-300:])


def _is_symbolic(word: str, setting: Setting) -> bool:
    return bool(
        _GREEK.fullmatch(word.lower()) or get_close_matches(word, setting.scope.names, 1, 0.75)
    )


def _definition(statement: str, found: re.Match[str], setting: Setting) -> tuple[Row, Setting]:
    name, value = found[1] or found[2], found[3].strip()
    try:
        extended = setting.with_definition(name, value)
        line = formulas.read_line(f"{name} = {value}", extended.scope)
    except formulas.Unreadable as error:
        return Row(statement, error=str(Unreadable.at(error, value))), setting
    except formulas.BadDeclaration as error:
        return Row(statement, error=f"`{name[:40]}` cannot be defined: {error}"), setting
    return Row(statement, note="Your own definition.", latex=line.latex), extended
