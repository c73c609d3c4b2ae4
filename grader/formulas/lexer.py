"""Split respelled text into tokens. Which letters make a name depends on the declared names."""

import re
from typing import NamedTuple

from grader.formulas.errors import Unreadable
from grader.formulas.names import CONNECTIVES, CONSTANTS, FUNCTIONS, KEYWORDS, TESTS, Vocabulary
from grader.formulas.spelling import GREEK, Spelled


class Token(NamedTuple):
    # `num`, `name`, `const`, `function`, `operator` (a sum or product sign), `attribute`, `option`,
    # `begin`, `end`, `stop`, or the sign itself.
    kind: str
    text: str
    at: int
    spaced: bool


_SAME = "cdot times odot otimes frac binom choose over top dagger partial nabla surd ones langle"
_SAME += " rangle lfloor rfloor lceil rceil lvert rvert lVert rVert newline implies degree"
_SIGNS = {f"\\{name}": f"\\{name}" for name in _SAME.split()} | {
    "\\dfrac": "\\frac", "\\tfrac": "\\frac", "\\cfrac": "\\frac", "\\nicefrac": "\\frac",
    "\\dbinom": "\\binom", "\\tbinom": "\\binom", "\\intercal": "\\top", "\\circ": "\\odot",
    ".*": "\\odot", "./": "/", "\\div": "/", "\\oslash": "/", "\\ast": "*", "\\star": "*",
    "\\le": "<=", "\\leq": "<=", "\\leqslant": "<=", "=<": "<=", "\\ge": ">=", "\\geq": ">=",
    "\\geqslant": ">=", "\\lt": "<", "\\gt": ">", "\\ne": "!=", "\\neq": "!=", "==": "=",
    ":=": "=", "\\equiv": "=", "\\coloneqq": "=", "\\vert": "|", "\\mid": "|", "\\Vert": "\\|",
    "\\lbrace": "\\{", "\\rbrace": "\\}", "\\lbrack": "[", "\\rbrack": "]", "\\land": "and",
    "\\wedge": "and", "\\lor": "or", "\\vee": "or", "\\%": "%", "\\cr": "\\newline",
    "\\prime": "'", "\\bmod": "\\mod", "\\mod": "\\mod", "\\in": "in", "\\bullet": "\\cdot",
    "\\dots": "...", "\\ldots": "...", "\\cdots": "...",
    "\\sqrt": "\\sqrt", "\\openone": "\\ones",
}  # fmt: skip
_ARROWS = r"=> ==> <=> <==> -> \Rightarrow \Longrightarrow \Leftrightarrow \Longleftrightarrow"
_SIGNS |= dict.fromkeys([*_ARROWS.split(), "\\iff", "\\therefore", "\\to"], "\\implies")
_SIGNS["\\rightarrow"] = "\\implies"

_MODULE = r"(?:np|numpy|jnp|math|scipy|sp|sympy|torch|linalg|la|LA|special)\."
_TOKEN = re.compile(
    r"(?<=einsum\()\s*'?(?P<signature>[a-z]+(?:\s*,\s*[a-z]+)*\s*->\s*[a-z]*)'?"
    r"|(?P<space>[\s\0]+)"
    r"|(?P<num>(?:[0-9]+(?:\.(?![.A-Za-z])[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?:{_MODULE})+(?P<library>[A-Za-z]\w*)"
    r"|%(?P<maxima>e|pi)\b"
    r"|\.(?P<attribute>[A-Za-z]\w*)"
    r"|(?P<option>axis|dim|keepdims|ord|ddof|rcond|base|rowvar|bias|weights|a_min|a_max)\s*=(?!=)"
    r"|\\(?P<edge>begin|end)\s*\{(?P<environment>\w+)\*?\}(?:(?<=array\})\s*\{[lcr| ]*\})?"
    r"|(?P<command>\\[A-Za-z]+)"
    r"|(?P<word>[A-Za-z]+)"
    r"|(?P<sign><==?>|==>|=>|->|\*\*|//|[<>=:]=|=<|(?<![\w)])!=|!=(?=[^\s=])|\.[*/^]|\.\.\.?"
    r"|\\[{}|%]|[-+*/^@!'(){}\[\],;:|&<>=_%])"
)
_LONG_FUNCTION = re.compile(r"([A-Za-z]+(?:_[a-z]+|[0-9]+p?))\s*\(")
_BRACKET = re.compile(r"[\s\0]*(?:[({\[]|\\\{|'+\()|(?:\^|\*\*)\{?-?\d+\}?\s*\(")
_MARK = re.compile(
    r"\0*(?:_\0*(?P<run>[A-Za-z0-9]+)|_\0*\\(?P<command>[A-Za-z]+)"
    r"|\[(?P<entry>[\w ,]+)\]|[_^][{(](?P<group>[\w\s,\\\0]+)[})]|(?P<digits>[0-9]+)"
    r"|(?P<prime>'|\^\\prime)|(?P<star>\^(?:\*|\\star|\\ast|\{\*\})|_\*|_\{\*\}"
    r"|\*(?=[\s\0]*(?:[)\]},=+^|/]|\\\||\Z)| -)))"
)
_INDEX = re.compile(r"\0*(?:([0-9]+)|([A-Za-z]+))")
_NOT_EULER = re.compile(r"[\s\0]*(?:[_(\[{=:]|\\\{)")
_DIGIT = re.compile("[0-9]")
_CHANGE = re.compile(r"[\s\0]*\\?([A-Za-z]+)")
_ADVICE = {
    "?": "Remove it.",
    "#": "Leave comments out of the formula.",
    ".": "Write a product with `*`, and a decimal as in `0.5`.",
    "\\": "A LaTeX command needs a name, as in `\\frac`.",
    "≈": "Give the exact value, with `=`.",
    "±": "Give one value.",
}


class _Lexer:
    def __init__(self, spelled: Spelled, words: Vocabulary) -> None:
        self.text, self.places, self.words = spelled.text, spelled.places, words
        self.tokens: list[Token] = []
        self.spaced = False

    def emit(self, kind: str, text: str, start: int) -> None:
        self.tokens.append(Token(kind, text, self.places[start], self.spaced))
        self.spaced = False

    def step(self, start: int) -> int:
        match = _TOKEN.match(self.text, start)
        if match is None:
            char = self.text[start]
            advice = _ADVICE.get(char, "Remove it, or spell it in plain letters.")
            shown = f"`{char}`" if char.isprintable() else "This character"
            raise Unreadable(self.places[start], f"{shown} has no meaning here.", advice)
        group, end = match.lastgroup or "", match.end()
        text = match[group]
        if group == "space":
            self.spaced |= bool(text.strip("\0"))
        elif group == "word":
            return self.word(text, start)
        elif group == "command":
            return self.command(text, start)
        elif group in ("library", "maxima"):
            self.library(text, start)
        elif group == "attribute" and text != "T" and self.words.rank(text) == 1:
            self.emit("\\cdot", ".", start)  # The dot product `x.y`.
            return start + 1
        elif group == "environment":
            self.emit(match["edge"], text, start)
        elif text == "_":
            return self.subscript(start)
        else:
            self.emit(_SIGNS.get(text, text) if group == "sign" else group, text, start)
        return end

    def library(self, name: str, start: int) -> None:
        if name in CONSTANTS:
            self.emit("const", CONSTANTS[name], start)
        elif name == "newaxis":
            self.emit("None", name, start)
        elif name.lower() in FUNCTIONS and name != "sinc":  # numpy's has a factor of pi.
            self.emit("function", FUNCTIONS[name.lower()], start)
        else:
            advice = "Write it with sums, products and the usual functions."
            raise Unreadable(self.places[start], f"The function `{name}` is not known.", advice)

    def command(self, text: str, start: int) -> int:
        name, end = text[1:], start + len(text)
        called = bool(_BRACKET.match(self.text, end))
        if text in _SIGNS:
            self.emit(_SIGNS[text], text, start)
        elif name in ("Sigma", "Pi") and self.is_operator(name, end):
            self.emit("operator", "sum" if name == "Sigma" else "prod", start)
        elif name in ("sum", "prod"):
            self.emit("operator", name, start)
        elif len(name) > 1 and (name in self.words.stems or name in CONSTANTS):
            return self.name(name, start, end)
        elif name.lower() in FUNCTIONS and (called or name not in GREEK):
            self.emit("function", FUNCTIONS[name.lower()], start)
        elif name.removeprefix("var") in GREEK:
            return self.name(name, start, end)
        else:
            known = [
                sign for sign in [*_SIGNS, *(f"\\{g}" for g in GREEK)] if text.startswith(sign)
            ]
            advice = f"Is a space missing after `{max(known, key=len)}`?" if known else ""
            raise Unreadable(self.places[start], f"The command `{text}` is not known.", advice)
        return end

    def is_operator(self, name: str, end: int) -> bool:
        """Whether a capital sigma or pi stands for a sum or a product."""
        limits = re.match(r"\0*_[{(]\w=", self.text[end : end + 8])
        return name not in self.words.stems or bool(limits)

    def word(self, word: str, start: int) -> int:
        long = _LONG_FUNCTION.match(self.text, start)
        if long and long[1] not in self.words.entries:
            # Declared names may stand before it, as in `nlog2(x)`.
            for cut in range(min(len(word), 20)):
                if function := FUNCTIONS.get(long[1][cut:].lower()):
                    if cut and any(
                        role != "name" for role, _ in self.words.split(word[:cut], False)
                    ):
                        continue
                    for _, piece in self.words.split(word[:cut], False) if cut else []:
                        self.name(piece, start, None)
                    self.emit("function", function, start + cut)
                    return long.end(1)
        end = start + len(word)
        if (word in TESTS or word in CONNECTIVES) and self.has_arguments(word, end):
            self.emit("function", word, start)
            return end
        apart = self.spaced and self.text[end : end + 1] == " "
        if apart and word == "mod" and word not in self.words.stems:
            self.emit("\\mod", word, start)
            return end
        if apart and word in KEYWORDS and word not in self.words.stems:
            self.emit(KEYWORDS[word], word, start)
            return end
        for role, piece in self.words.split(word, bool(_BRACKET.match(self.text, end))):
            if role == "function":
                self.emit(role, FUNCTIONS[piece.lower()], start)
            elif role == "keyword":
                self.emit(KEYWORDS[piece], piece, start)
            elif role == "identity":
                self.emit("name", "I", start)
            elif role == "squashed":
                self.emit("name", self.words.squashed[piece], start)
            elif start + len(piece) == end:
                return self.name(piece, start, end)
            else:
                self.name(piece, start, None)
            start += len(piece)
        return end

    def has_arguments(self, word: str, end: int) -> bool:
        """Whether an undeclared word has a bracket with a comma, unlike the product `Ne(1+x)`."""
        if word in self.words.stems or self.text[end : end + 1] != "(":
            return False
        level = 0
        for char in self.text[end:]:
            level += (char in "([{") - (char in ")]}")
            if not level or (level == 1 and char == ","):
                break
        return level == 1

    def name(self, letters: str, start: int, end: int | None) -> int:
        """Emit the longest declared name that these letters and the marks after them spell."""
        stem = self.words.stems.get(letters, letters)
        found, after = self.words.find(stem, []), end or 0
        if end is not None and stem in self.words.stems:
            for marks, place in self.marks(stem, end):
                if name := self.words.find(stem, marks):
                    found, after = name, place
        primed = end is not None and self.text[after : after + 1] == "'"
        if (
            primed
            and stem in ("i", "j", "k", "l")
            and found in (None, stem)
            and self.words.can_index(stem)
        ):
            self.emit("name", f"{stem}'", start)  # A second index, as in `j'`.
            return after + 1
        if found is None and stem in CONSTANTS and (stem != "E" or self.is_euler(end)):
            self.emit("const", CONSTANTS[stem], start)
        else:
            self.emit("name", found or stem, start)
        if end is not None and self.words.rank(found or "") and _DIGIT.match(self.text, after):
            return self.indices(after, after)
        if re.match(r"_(?![\w{(\\\0+])", self.text[after : after + 2]) and end is not None:
            return after + 1  # Python's `lambda_`.
        return after

    def is_euler(self, end: int | None) -> bool:
        """An undeclared `E` is Euler's number, except as an expectation or a name being given."""
        alone = self.text.strip() == "E"
        return end is None or not (alone or _NOT_EULER.match(self.text, end))

    def marks(self, stem: str, place: int) -> list[tuple[list[str], int]]:
        """Each way to read the subscripts, primes and stars after a stem, shortest first."""
        readings: list[tuple[list[str], int]] = []
        marks: list[str] = []
        if stem == "Delta" and (change := _CHANGE.match(self.text, place)):
            marks, place = [change[1]], change.end()
            readings.append((marks, place))
        while len(marks) < 4 and (match := _MARK.match(self.text, place)):
            group = match.lastgroup or ""
            mark = group if group in ("prime", "star") else re.sub(r"[\s,\\\0]", "", match[group])
            if group == "run":
                for size in range(1, min(len(mark), 20)):
                    readings.append(([*marks, mark[:size]], match.start(group) + size))
                readings = [r for r in readings if not self.text[r[1] - 1 : r[1] + 1].isdigit()]
            elif group == "group" and "^" in match[0] and (len(mark) < 3 or mark == "top"):
                break  # A power, not a label such as `^{new}`.
            marks, place = [*marks, "star" if mark == "ast" else mark], match.end()
            readings.append((marks, place))
        return readings

    def subscript(self, start: int) -> int:
        if _INDEX.match(self.text, start + 1):
            return self.indices(start, start + 1)
        self.emit("_", "_", start)
        return start + 1

    def indices(self, start: int, place: int) -> int:
        """Put braces round a bare subscript: `y_iy_j` has one index each, and `K_ij` has two."""
        match = _INDEX.match(self.text, place)
        assert match is not None
        owner = self.tokens[-1] if self.tokens else Token("stop", "", 0, False)
        run, place = match[1] or match[2], match.start(match.lastindex or 0)
        self.emit("_", "_", start)
        self.emit("{", "{", start)
        if match[1]:
            self.emit("num", run, place)
        elif run in CONSTANTS or run in self.words.stems or run in ("fro", "bar"):
            pair = len(run) == 2 and self.words.rank(owner.text) == 2
            for letters in run if pair else [run]:
                self.name(letters, place, None)
        else:
            run = run[: 2 if self.takes_two(owner, run, place) else 1]
            for offset, letter in enumerate(run):
                self.emit("name", letter, place + offset)
        self.emit("}", "}", place)
        return place + len(run)

    def takes_two(self, owner: Token, run: str, place: int) -> bool:
        if owner.text in ("T", "1", "\\top", "}") and not self.words.rank(owner.text):
            owner = next((t for t in reversed(self.tokens[-9:]) if self.words.rank(t.text)), owner)
        two = self.words.rank(
            self.words.matrix_of(owner.text) or owner.text
        ) == 2 or owner.text in (
            ")",
            "]",
            "delta",
            "sum",
            "prod",
            "I",
        )
        if not two or len(run) < 2 or not self.words.can_index(run[1]):
            return False
        starts_name = len(self.words.split(run[1:], False)[0][1]) > 1
        return not starts_name and self.text[place + 2 : place + 3] != "_"


def tokenize(spelled: Spelled, words: Vocabulary) -> list[Token]:
    lexer, place = _Lexer(spelled, words), 0
    while place < len(spelled.text):
        place = lexer.step(place)
    lexer.emit("stop", "", place)
    return lexer.tokens
