"""Takes the Markdown and LaTeX dress off an answer, leaving every character in its place."""

import re

from msgspec import Struct

BLANK = "\x1f"  # stands where markup was. It counts as white space, but is not a typed space
OPENING, CLOSING = "([{⟨", ")]}⟩"

_LAYOUTS = r"(?:align(?:ed|at)?|flalign|gather(?:ed)?|equation|split|eqnarray|multline|displaymath)"
_COMMENT = re.compile(r"(?<!\\)#.*|(?:^|(?<=\s))(?:%|//).*|<!--.*?-->", re.MULTILINE)
_MATHS = re.compile(
    rf"\\begin\{{({_LAYOUTS}\*?)\}}.*?\\end\{{\1\}}"
    r"|\$\$.+?\$\$|(?<!\\)\\\[.+?\\\]|(?<!\\)\\\(.+?\\\)|\$(?:[^$\n]|\n(?!\s*\n))+\$",
    re.DOTALL,
)
_INLINE = re.compile(r"\$[^$]+\$|\\\(.+?\\\)")
# An array after a bracket is a matrix. Any other lays out rows, as `align` does.
_ARRAY = re.compile(r"(?<![(\[|{])(\\begin\{array\}\{[^{}]*\}).*?(\\end\{array\})", re.DOTALL)
_GRID = re.compile(
    r"\\begin\{(\w*matrix|d?cases|array)\}.*?\\end\{\1\}|\\substack\{.*?\}", re.DOTALL
)
_ENVIRONMENT = re.compile(
    rf"\\begin\{{alignat\*?\}}\{{\d+\}}|\\(?:begin|end)\{{(?:{_LAYOUTS}\*?|proof|solution"
    r"|itemize|enumerate|center)\}|^\s*(?:```|~~~)\w*",
    re.MULTILINE,
)
_NOISE = re.compile(
    r"\\(?:nonumber|notag|displaystyle|noindent|item|hfill|qedhere|qed|blacksquare|square|Box"
    r"|checkmark|medskip|smallskip|bigskip)(?![a-zA-Z])|[∎□■◻◼▪✓✔✅]|\b(?:Q\.?E\.?D|qed)\b\.?"
)
_NUMBERING = re.compile(
    r"^[ \t]*(?:\d+[.):](?=\s)|\((?:\d+|[ivx]+)\)(?=\s+[^-+*/^\s])|[•*](?=\s+[a-zA-Z]{3}|\s+\$)|•"
    r"|-(?=\s+(?:[$`]|\*\*|[A-Z][a-z]{2})))",
    re.MULTILINE,
)
_BULLET = re.compile(r"^[ \t]*([-*]) (?=.*[=<>≤≥])", re.MULTILINE)
_EQUATION_NUMBER = re.compile(
    r"(?:(?<=[\w)\]}'|.,$])(?<!ln)(?<!log)(?<!exp)(?<!sqrt)[ \t]+|(?<![.-])[.-]{2,40}\s*)"
    r"(?:\((?:\d{1,2}[a-z]?|\*+|\\star|\\ast|†|i{2,3})\)|\[\d\])(?=[ \t.,]*(?:$|\\\\|\\\]|\$))",
    re.MULTILINE,
)
_EMPHASIS = re.compile(
    r"(?<![\w)\]}*^])(\*\*)(?=[^\s*]).+?(?<=\S)(\*\*)(?![\w(])"
    r"|(?<!\S)([*_])[a-zA-Z][a-zA-Z .:-]+([*_])(?![\w(])"
)
_ANGLES = re.compile(r"(<)(?![=\s])[^<>=,\n]+,[^<>=,\n]+(?<![\s-])(>)(?![\w\\]| \d|= ?\d)")
_COMMAND = re.compile(r"\\([a-zA-Z]+)\*?\s*(?=\{)")
_DROPPED = {"tag", "label", "eqref", "ref", "color", "hspace", "vspace", "phantom", "hphantom"}
_SECOND_KEPT = {"overset", "underset", "stackrel", "textcolor"}
_BRACKETED = {"underbrace", "overbrace", "cancel", "bcancel"}
_TEXT = re.compile(r"(?:inter|shortinter)?text(?:rm|it|bf|sf|tt|normal)?|mbox|emph|(?:sub)*section")
_OPERAND_BEFORE = re.compile(r"(?:[-+/=]|\\cdot|\\frac\{|\\partial|\\nabla)\s*$")
_OPERAND_AFTER = re.compile(r"[(\[_^]|\\(?:left|big|Big|!)|\s*&?\s*[-+=/}]")


class Page(Struct, frozen=True):
    """An answer without its dress. Each field is as long as the answer."""

    text: str
    typeset: list[bool]  # whether the character is inside `$...$` or the like
    gridded: list[bool]  # whether it is inside a matrix or `cases`, whose rows are not steps


def undressed(answer: str, small_words: frozenset[str]) -> Page:
    """The answer with comments, numbering and decoration blanked, and `\\text` made prose."""
    sheet = _Sheet(answer)
    for found in _COMMENT.finditer(sheet.text):
        sheet.blank(*found.span())
    for found in _ARRAY.finditer(sheet.text):
        if not sheet.text[: found.start()].rstrip().endswith(tuple("([|{")):
            sheet.blank(*found.span(1))
            sheet.blank(*found.span(2))
    typeset, gridded = sheet.mask(_MATHS), sheet.mask(_GRID)
    for pattern in (_ENVIRONMENT, _NOISE, _NUMBERING, _EQUATION_NUMBER):
        for found in pattern.finditer(sheet.text):
            if pattern is not _NUMBERING or not typeset[found.start()]:
                sheet.blank(*found.span())
    bullets = [found for found in _BULLET.finditer(sheet.text) if not typeset[found.start(1)]]
    for found in bullets if _are_bullets(bullets, sheet.text) else ():
        sheet.blank(*found.span(1))
    for found in _EMPHASIS.finditer(sheet.text):
        for group in (1, 2) if found[1] else (3, 4):
            sheet.blank(*found.span(group))
    for found in _ANGLES.finditer(sheet.text):
        sheet.chars[found.start(1)], sheet.chars[found.start(2)] = "⟨", "⟩"
    for found in re.finditer(r"(?<= )~(?= )", sheet.text):
        sheet.chars[found.start()] = "~" if typeset[found.start()] else "≈"
    text = sheet.text
    for found in _COMMAND.finditer(text):
        if sheet.chars[found.start()] == BLANK:
            continue
        end = _group_end(text, found.end())
        if not _TEXT.fullmatch(found[1]):
            _unwrap(sheet, text, found, end)
        elif not gridded[found.start()] and _is_prose(text, found, end, typeset, small_words):
            sheet.keep_inside(found.start(), found.end(), end)
            typeset[found.start() : end] = [False] * (end - found.start())
            for inner in _INLINE.finditer(text, found.end(), end):
                typeset[inner.start() : inner.end()] = [True] * len(inner[0])
    return Page(sheet.text, typeset, gridded)


class _Sheet:
    def __init__(self, text: str) -> None:
        self.chars = list(text.replace("\r", BLANK).replace("\u00a0", " "))

    @property
    def text(self) -> str:
        return "".join(self.chars)

    def blank(self, start: int, end: int) -> None:
        self.chars[start:end] = [c if c == "\n" else BLANK for c in self.chars[start:end]]

    def keep_inside(self, start: int, brace: int, end: int) -> None:
        """Blank a command and the braces of the group that opens at `brace`."""
        self.blank(start, brace + 1)
        self.blank(end - 1, end)

    def mask(self, pattern: re.Pattern[str]) -> list[bool]:
        inside = [False] * len(self.chars)
        for found in pattern.finditer(self.text):
            inside[found.start() : found.end()] = [True] * len(found[0])
        return inside


def _are_bullets(found: list[re.Match[str]], text: str) -> bool:
    """A `- ` before a statement may be a minus sign, unless most statements have one."""
    statements = sum(bool(re.search("[=<>≤≥]", line)) for line in text.split("\n"))
    stars = all(bullet[1] == "*" for bullet in found)
    return stars or (len(found) >= 2 and 3 * len(found) > 2 * statements)


def _group_end(text: str, start: int) -> int:
    """Just past the braces that open at `start`, or the one token that stands there."""
    if text[start : start + 1] != "{":
        token = re.compile(r"\s*(?:\\[a-zA-Z]+|.)?").match(text, start)
        assert token
        braced = token[0].strip().startswith(("\\text", "{"))
        return _group_end(text, token.end() - token[0].endswith("{")) if braced else token.end()
    depth = 0
    for place in range(start, len(text)):
        depth += (text[place] == "{") - (text[place] == "}")
        if not depth:
            return place + 1
    return start + 1


def _unwrap(sheet: _Sheet, text: str, found: re.Match[str], end: int) -> None:
    name, start, brace = found[1], found.start(), found.end()
    if name in _DROPPED:
        sheet.blank(start, end)
    elif name in ("boxed", "fbox", "underline"):
        sheet.keep_inside(start, brace, end)
    elif name in ("xrightarrow", "xRightarrow"):
        sheet.blank(start, end)
        sheet.chars[start] = "→" if name.islower() else "⇒"
    elif name in _SECOND_KEPT and text[end : end + 1] == "{":
        last = _group_end(text, end)
        # `\underset{w}{\max}` is a subscript, and only a note over a relation can go.
        if name == "textcolor" or re.fullmatch(r"\{\s*(?:[=<>]|\\[lg]eq?)\s*\}", text[end:last]):
            sheet.keep_inside(start, end, last)
    elif name in _BRACKETED:
        sheet.blank(start, brace)
        sheet.chars[brace], sheet.chars[end - 1] = "(", ")"
        if name.endswith("brace") and (note := re.compile(r"\s*[_^]").match(text, end)):
            sheet.blank(end, _group_end(text, note.end()))


def _is_prose(
    text: str, found: re.Match[str], end: int, typeset: list[bool], small_words: frozenset[str]
) -> bool:
    """Whether `\\text{...}` holds words, and not a name such as `Var` or a subscript."""
    content = text[found.end() + 1 : end - 1]
    before = text[max(0, found.start() - 12) : found.start()]
    if re.search(r"[_^]\{?\s*$", before):
        return False
    if not re.fullmatch(r"\w+", content) or content.lower() in small_words:
        return True
    if not typeset[found.start()] and found[1] != "text":
        return True
    return not (
        len(content) == 1 or _OPERAND_BEFORE.search(before) or _OPERAND_AFTER.match(text, end)
    )
