"""Reduce Unicode and the decoration of LaTeX to one ASCII spelling, remembering positions."""

import re
import unicodedata
from collections.abc import Callable

from msgspec import Struct

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma sigma tau upsilon phi chi psi omega"
)
_LETTERS = {chr(ord("α") + k): name for k, name in enumerate(_GREEK.split())}
_LETTERS |= {letter.upper(): name.title() for letter, name in _LETTERS.items()}
GREEK = frozenset(_LETTERS.values()) | {"ell"}

_COMMANDS = _LETTERS | {
    "ℓ": "ell", "∑": "sum", "∏": "prod", "∂": "partial", "∇": "nabla", "∞": "infty", "√": "surd",
    "∛": "cbrt", "⊤": "top", "⊺": "top", "⊙": "odot", "∘": "odot", "○": "odot", "⊗": "otimes",
    "·": "cdot", "⋅": "cdot", "∙": "cdot", "•": "cdot", "×": "times", "⟨": "langle",
    "⟩": "rangle", "〈": "langle", "〉": "rangle", "⌊": "lfloor", "⌋": "rfloor", "⌈": "lceil",
    "⌉": "rceil", "∆": "Delta", "𝟏": "ones", "𝟙": "openone", "𝟭": "ones", "𝕀": "openone",
    "⇒": "implies", "⟹": "implies", "⇔": "implies", "⟺": "implies", "→": "to", "⟶": "to",
    "↓": "downarrow", "↑": "uparrow", "↘": "downarrow", "↗": "uparrow", "∉": "notin",
    "𝔼": "expectation", "ℙ": "Pr", "𝕍": "Var", "ℝ": "reals", "ℕ": "naturals", "∫": "int",
    "∩": "cap", "∪": "cup", "⋂": "bigcap", "⋃": "bigcup", "¬": "neg", "∖": "setminus",
    "△": "triangle", "∅": "emptyset", "∁": "complement", "∼": "sim", "±": "pm", "∓": "mp",
    "𝒩": "Normal", "⋯": "dots", "…": "dots", "⊥": "perp", "⫫": "perp",
    "∴": "implies", "∧": "wedge", "∨": "vee", "⊘": "div", "°": "degree", "∈": "in",
}  # fmt: skip
_CHARACTERS = {char: f"\\{name}\0" for char, name in _COMMANDS.items()} | {
    "÷": "/", "∕": "/", "⁄": "/", "∗": "*", "⋆": "*", "‖": "\\|", "∥": "\\|", "∣": "|", "│": "|",
    "≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">=", "≠": "\\ne\0", "≔": "=",
    "≡": "=", "′": "'", "’": "'", "‘": "'", "ʹ": "'", "´": "'", "″": "''", "“": " ", "”": " ",
    "−": "-", "–": "-", "—": "-", "‐": "-", "‑": "-", "‒": "-", "ˆ": "^", "†": "^\\dagger\0",
    "\u0302": "_{hat}", "\u0304": "_{bar}", "\u0305": "_{bar}", "\u0303": "_{tilde}",
    "ᐟ": "\1/\2", "⸍": "\1/\2", "\u20d7": "", "\ufe0f": "", "\0": "?",
    "∜": "\\sqrt[4]", "⟦": "[", "⟧": "]",
}  # fmt: skip


class Spelled(Struct, frozen=True):
    """Text, and for each character (and the end) its position in what the student typed.

    A NUL ends a command without being a space, since spaces tell `1/2 x` from `1/2x`.
    """

    text: str
    places: list[int]

    def replace(self, pattern: re.Pattern[str], new: str) -> "Spelled":
        if not pattern.search(self.text):
            return self
        return self.rewrite(pattern, lambda match: match.expand(new))

    def rewrite(self, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str]) -> "Spelled":
        pieces, places, done = [], [], 0
        for match in pattern.finditer(self.text):
            piece = new(match)
            if piece == match[0]:
                continue
            pieces += [self.text[done : match.start()], piece]
            places += self.places[done : match.start()] + self._places_of(piece, match)
            done = match.end()
        if not pieces:
            return self
        return Spelled("".join(pieces) + self.text[done:], places + self.places[done:])

    def _places_of(self, piece: str, match: re.Match[str]) -> list[int]:
        """Text that a rule only moves keeps its positions. The rest points at the match."""
        places = [self.places[match.start()]] * len(piece)
        if match.re.groups and match[1] and (start := piece.find(match[1])) >= 0:
            places[start : start + len(match[1])] = self.places[match.start(1) : match.end(1)]
        return places

    def after(self, start: int) -> "Spelled":
        return Spelled(self.text[start:], self.places[start:])


def _character(char: str) -> str:
    if char in _CHARACTERS:
        return _CHARACTERS[char]
    if char.isspace():
        return " "
    if unicodedata.category(char) == "Cf":
        return ""
    parts = unicodedata.normalize("NFKD", char)
    if parts == char:
        return char
    if "⁄" in parts:
        top, _, bottom = parts.partition("⁄")
        return f"\\frac{{{top}}}{{{bottom}}}"
    plain = "".join(map(_character, parts))
    form = unicodedata.decomposition(char)
    if form.startswith(("<super>", "<sub>")):
        return f"\1{plain}\2" if form.startswith("<super>") else f"\3{plain}\4"
    return plain


_END = r"(?![A-Za-z])"
_FONT = (
    r"\\(?:math(?:bf|rm|it|sf|tt|cal|bb|scr|frak|bbm|ds|op|normal)|boldsymbol|bm|pmb|vec|mbox"
    rf"|text(?:bf|rm|it|sf|tt|normal)?|operatorname\*?|underline){_END}\s*"
)
_ATOM = r"\\[A-Za-z]+\0?|[A-Za-z]"
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
_NOTE = rf"\\[A-Za-z]+(?:{_GROUP})?|\w"
_SIGN = r"\s*(?:[=<>]|\\[lg]eq?)\s*"
_RULES = [
    (rf"\\underset\s*({_GROUP})\s*\{{(\\(?:lim|max|min|sum|mathbb\{{E\}}))\}}", "\\2_\\1"),
    (r"\\\\(?:\[\d+\w\w\])?", "\\\\newline\0"),
    (r"\\(?:begin|end)\s*\{(?:align|aligned|equation|gather|split|math|displaymath)\*?\}", " "),
    (r'\\[()\[\]$]|[$`"~]|\\[,;:> ]', " "),
    (r"\\!", "\0"),
    (r"\\(?:[hv]space|phantom|label|tag|color|textcolor)\*?\{[^{}]*\}", " "),
    (rf"\\(?:over|under)(?:brace|bracket)\s*({_GROUP})(?:\s*[_^]\s*(?:{_GROUP}|{_NOTE}))?", "\\1"),
    (rf"\\(?:overset|underset|stackrel)\s*(?:{_GROUP}|[!?*])\s*(?:\{{({_SIGN})\}})?", " \\1 "),
    (rf"\\(?:boxed|fbox|substack){_END}", "\0"),
    (r"\\mathbb\s*(?:\{\s*E\s*\}|E)", "\\\\expectation\0"),
    (r"\\mathbb\s*(?:\{\s*P\s*\}|P)", "\\\\Pr\0"),
    (r"\\mathbb\s*(?:\{V\}|V)(?:ar|\\\w+\{ar\})?", "\\\\Var\0"),
    (r"\\mathbb\s*(?:\{C\}|C)(?:ov|\\\w+\{ov\})", "\\\\Cov\0"),
    (r"\\mathbb\s*(?:\{R\}|R)", "\\\\reals\0"),
    (r"\\mathbb\s*(?:\{N\}|N)", "\\\\naturals\0"),
    (r"\\mathcal\s*(?:\{N\}|N)(?=\s*(?:\(|\\left|\\[Bb]ig))", "\\\\Normal\0"),
    (r"\\iint\s*_\s*\{([^{}]*)\^\{?2\}?\}", "\\\\int\0_{\\1}\\\\int\0_{\\1}"),
    (r"(?<![_^}a-z])\{\s*\\(?:math)?rm\s*(?:d|\{d\})\s*\}", " d"),
    (
        r"\{\s*\\rm\s+d\s*\}|\\(?:dd|diff|rmd)(?=[ \\])",
        " d",
    ),
    (r"\\inf(?=\s*(?:\\limits\s*)?_)", "\\\\min"),
    (r"\\mid\s*(?:\\!\s*)?\\mid", "\\\\|"),
    (rf"\{{\}}[_^](\w|{_GROUP})\s*C_(\w|{_GROUP})", "\\\\binom{\\1}{\\2}"),
    (r"\\llbracket", "["),
    (r"\\rrbracket", "]"),
    (r"\\iint(?![a-z])", "\\\\int\0\\\\int\0"),
    (
        r"(?s)\\left\s*\\\{\s*\\begin\{(?:array|matrix)\}(?:\{[lcr]*\})?"
        r"(.*?)\\end\{\w+\}\s*\\right\.",
        "\\\\begin{cases}\\1\\\\end{cases}",
    ),
    (r"\\left\s*\.((?:(?!\\right\s*\|).)*)\\right\s*(?:\||\\r?vert)", "(\\1)|"),
    (rf"\\(?:enspace|medspace|thickspace|space|scriptstyle|notag){_END}", " "),
    (rf"\\(?:q?quad|displaystyle|textstyle|(?:no)?limits|nonumber|bf|rm|it|thinspace){_END}", " "),
    (r"\\left\s*\|\s*\\left\s*\|([^|]*)\\right\s*\|\s*\\right\s*\|", "\\\\lVert\0\\1\\\\rVert\0"),
    (r"\\left\s*(?:\\\||\\Vert)", "\\\\lVert\0"),
    (r"\\right\s*(?:\\\||\\Vert)", "\\\\rVert\0"),
    (r"\\left\s*(?:\||\\vert)", "\\\\lvert\0"),
    (r"\\right\s*(?:\||\\vert)", "\\\\rvert\0"),
    (r"\\left\s*<", "\\\\langle\0"),
    (r"\\right\s*>", "\\\\rangle\0"),
    (rf"\\(?:left|right|middle|[Bb]igg?[lrm]?){_END}\s*\.?", "\0"),
    (r"\\math(?:bbm?|ds)\s*(?:\{\s*1\s*\}|1)", "\\\\openone\0"),
    (rf"{_FONT}(?:\{{\s*1\s*\}}|1)", "\\\\ones\0"),
    (r"\\mathbb\s*\{?I\}?(?=\s*(?:[\[(]|\\\{))", "\\\\ones\0"),
    # Twice, for a font inside a font.
    *[(rf"{_FONT}\{{(\s*\\?[A-Za-z][A-Za-z ,.\0]*)\}}", "\0\\1\0")] * 2,
    (rf"{_FONT}\{{\s*(\\%|[.,])\s*\}}", "\\1"),
    (_FONT, "\0"),
    (
        rf"\\(?:wide)?(hat|bar|tilde|overline){_END}[\s\0]*"
        rf"(?:\{{[\s\0]*(\\?[A-Za-z]+)[\s\0]*(_\w|_\{{\w+\}})?\}}|({_ATOM}))",
        "\0\\2\\4_{\\1}\\3",
    ),
    (r"_\{overline\}", "_{bar}"),
    (r"(?<![.\d])\\bar(?=\s*\{)", "\\\\overline"),
]
_LATEX = [(re.compile(pattern), new) for pattern, new in _RULES]
_UNUSUAL = re.compile(r"[^ -~\n]")
_RAISED = re.compile("(?:\1[^\2]*\2)+|(?:\3[^\4]*\4(?:,(?=\3))?)+")
# In `³√x` the raised figure has no base, so it is the degree of the root.
_DEGREE_OF_ROOT = re.compile(r"(?:^|(?<=[-+*/=(\[,])) *\^\{(\w+)\}\\surd\0")
_DECORATED = re.compile(r'[\\$`"~]')
# `<x, y>` is an inner product where a relation would lack a side.
_PAIR = r"<([^<>=,]{1,80},[^<>=,]{1,80})>"
_ANGLED = re.compile(rf"(?:^|(?<=[-+*/=(\[{{])) *{_PAIR}|{_PAIR}(?= *(?:[+)^/]|\Z)| - | =)")
_FULL_STOP = re.compile(r"(?:(?<!\.)\.|[,;])[\s\0]*\Z")
_DRAWN = re.compile(r"(_[{(\[]\s*\\?\w+\0?\s*)~")
_TILDE_AS_NOT = re.compile(r"((?:[(\[,&]|(?<!~)\||\band|\bor|\\c[au]p\0) *)~(?=[A-Za-z(])")
_WITHOUT = re.compile(r"(?<=[A-Z)]) ?\\(?: (?=[A-Z(])|(?=[A-Z]\b(?![\[(])))")
_END_POINT = r"[-+]?[\w\\\0.]+"
# The limits of sums, integrals and limits, as they are typed without LaTeX.
_LIMITS = [
    (r"_\{([-+])\}(\\infty\0)", r"_{\1\2}"),
    (r"\^\{\+\}(\\infty\0)", r"^\1"),
    (rf"((?:sum|prod|Sigma|Pi)\0?)_([A-Za-z]={_END_POINT})", r"\1_{\2}"),
    (
        rf"((?:sum|prod|Sigma|int|integral)\0?) *from +((?:\w *= *)?{_END_POINT}) +to +"
        rf"({_END_POINT})(?: +of\b)?",
        r"\1_{\2}^{\3}",
    ),
    (
        rf"\blim(?:it)?(?: +as +| +|_)([\w\\\0]+ *(?:->|\\to\0?) *{_END_POINT}"
        r"(?:\^\{[-+]\}|\^[-+]|[-+](?= ))?)(?: +of\b)?",
        r"lim_{\1}",
    ),
    (r"\blim *[(\[]([\w\\\0]+ *(?:->|\\to\0?)[^()\[\],]*)[)\]]", r"lim_{\1}"),
]
_PLAIN_LIMITS = [(re.compile(pattern), new) for pattern, new in _LIMITS]
_HAS_LIMITS = re.compile(r"sum|prod|Sigma|Pi|int|lim")


def _script(match: re.Match[str]) -> str:
    mark = "^" if match[0][0] == "\1" else "_"
    return mark + "{" + re.sub("[\1-\4]", "", match[0]) + "}"


def respell(text: str) -> Spelled:
    spelled = Spelled(text, list(range(len(text) + 1)))
    spelled = spelled.rewrite(_UNUSUAL, lambda m: "?" if m[0] in "\1\2\3\4" else _character(m[0]))
    spelled = spelled.rewrite(_RAISED, _script).replace(_DEGREE_OF_ROOT, "\\\\sqrt[\\1]")
    if "\\" in text and not re.search(r"\\[a-z]", text):
        spelled = spelled.replace(_WITHOUT, "\\\\setminus\0")
    if "~" in text:
        spelled = spelled.replace(_DRAWN, "\\1\\\\sim\0")
        if "\\" not in text:  # In LaTeX it is a space.
            spelled = spelled.replace(_TILDE_AS_NOT, "\\1\\\\neg\0")
    if _DECORATED.search(spelled.text):
        for pattern, new in _LATEX:
            spelled = spelled.replace(pattern, new)
    if _HAS_LIMITS.search(spelled.text):
        for pattern, new in _PLAIN_LIMITS:
            spelled = spelled.replace(pattern, new)
    spelled = spelled.replace(_ANGLED, "\\\\langle\0\\1\\2\\\\rangle\0")
    return spelled.replace(_FULL_STOP, "")
