"""Numbers and tables of numbers as people type them, and how near is near enough."""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import accumulate
from typing import Any

from msgspec import Struct

from grader.questions.model import Table
from grader.questions.outcome import Unreadable

_DECIMAL = re.compile(r"[+-]?(?:\d++\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_POWER_OF_TEN = re.compile(
    r"\s*(?:[x×*·⋅]|\\times|\\cdot)\s*10\s*(?:\^|\*\*)\s*[{(]?([+-]?\d+)[})]?$"
)
_SUPERSCRIPT = re.compile(r"[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,20}$")
_APPROXIMATELY = re.compile(r"≈|≃|\\approx|\\simeq|~")
_WORDS = re.compile(r"^(?:(?:the )?answer(?: is)?:?|about|approx(?:imately|\.)?|roughly)\s*", re.I)
_LATEX_TABLE = re.compile(r"\\(?:begin|end)\{\w*(?:matrix|array)\}(?:\{[lcr ]+\})?")
# What numpy and torch print around a value.
_WRAPPER = re.compile(
    r"(?<![\w.])(?:(?:np|numpy|torch)\.)?(?:float|double|(?:float|u?int)\d+|(?:as)?array|tensor)"
    r" ?(?=\()"
)
_DETAILS = re.compile(r",\s*(?:dtype|device|grad_fn|requires_grad) ?= ?[^,()]*")
_SPACED_EXPONENT = re.compile(r"(?<=[\d.])(?: [eE] ?([+-]?)|[eE] ([+-]))(?=\d)")
_GROUPED_FRACTION = re.compile(r"(?<=\d[.,])\d{3}(?:[ _']\d{3})*[ _']\d{1,4}(?=$|[eE])")
_TRANSPOSE = re.compile(r"(?<=[\])}])\s*(?:\^\s*\{?(?:T|\\top)\}?|\.T|'|ᵀ)$")


class Tolerance(Struct, frozen=True):
    amount: float
    relative: bool

    @classmethod
    def of(cls, setting: float | str) -> "Tolerance":
        relative = isinstance(setting, str) and setting.strip().endswith("%")
        amount = float(str(setting).strip().removesuffix("%"))
        if not 0 <= amount < (100 if relative else math.inf):
            raise ValueError(setting)
        return cls(amount / 100 if relative else amount, relative)

    def width(self, key: float) -> float:
        return self.amount * abs(key) if self.relative else self.amount

    def accepts(self, key: float, value: float, scale: float = 0.0) -> bool:
        """Whether `value` is near enough. `scale` is the size of the numbers around the key."""
        # An answer right on the edge, or an exact one, must survive binary rounding.
        slack = 1e-12 * (max(abs(key), scale) or 1.0)
        return abs(value - key) <= self.width(key) + slack

    def __str__(self) -> str:
        amount = format(Decimal(f"{self.amount * (100 if self.relative else 1):.12g}"), "f")
        return f"within {amount}{'%' * self.relative}" if self.amount else "exactly"


def read_number(text: str, *, expressions: bool = True) -> tuple[float, str]:
    """The value of one number and its LaTeX. Of a chain of equalities, the last part counts."""
    *working, last = _parts(text)
    if "\n" in last:
        raise Unreadable("Write one number, on one line. Working can follow a `#`.")
    if single := re.fullmatch(r"[\[(]+([^][(),]*)[\])]+", last):
        last = single[1].strip()  # as in `np.array([0.5])`
    number = _number(last, expressions)
    decimals = re.fullmatch(r"[+-]?\d*[.,](\d+)", last)
    if working and decimals:
        # Rounding an exact answer for the reader must not spoil it.
        with suppress(Unreadable):
            exact = _number(working[-1], expressions)
            if (
                abs(exact[0] - number[0]) < 0.1 ** len(decimals[1])
                and _decimal(working[-1]) is None
            ):
                return exact
    return number


def read_table(text: str, *, expressions: bool = True) -> Table:
    """A vector (one row) or a matrix, in brackets, numpy, MATLAB, LaTeX or bare rows."""
    text = _parts(text)[-1]
    if max(accumulate((char in "([{") - (char in ")]}") for char in text), default=0) > 12:
        raise Unreadable("The brackets go too deep: the limit is 12.", wrong=True)
    try:
        rows = _rows(text)
        table = tuple(tuple(_number(entry, expressions)[0] for entry in row) for row in rows)
    except Unreadable as error:
        if not expressions or (whole := _scaled_table(text)) is None:
            raise error from None
        return whole
    if len({len(row) for row in table}) > 1:
        lengths = ", ".join(str(len(row)) for row in table[:10])
        raise Unreadable(f"The rows have different lengths ({lengths}).")
    return tuple(zip(*table, strict=True)) if _TRANSPOSE.search(text) else table


def number_latex(value: float) -> str:
    digits, _, exponent = f"{value + 0.0:.10g}".partition("e")
    return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits


def table_latex(table: Table) -> str:
    rows = r" \\ ".join(" & ".join(map(number_latex, row)) for row in table)
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"


def _parts(text: str) -> list[str]:
    """What stands between the equals signs, tidied."""
    if len(text) > 5000:
        raise Unreadable("This is too long: the limit is 5,000 characters.", wrong=True)
    text = re.sub(r"#.*", "", text).translate(str.maketrans("−–—，．％＝’", "---,.%='"))
    text = "".join(char for char in text if unicodedata.category(char) != "Cf")
    text = re.sub(r"\$|`|(?<!\\)\\[()\[\],;! ]|\\left|\\right", "", text).replace("{,}", ",")
    text = _WORDS.sub("", re.sub(r"[^\S\n]+", " ", text).strip())
    text = _SPACED_EXPONENT.sub(r"e\1\2", _without_wrappers(_DETAILS.sub("", text)))
    parts = (part.strip().strip('"“”') for part in _APPROXIMATELY.sub("=", text).split("="))
    return [re.sub(r"^\*\*(.+)\*\*$", r"\1", part).rstrip(".…").strip() for part in parts]


def _without_wrappers(text: str) -> str:
    """`np.float64(0.5)` as `0.5`. Brackets stay wherever they may group a sum."""
    text = _WRAPPER.sub("\0", text.replace("\0", " "))
    return re.sub(r"\0\(([+-]?[\d.]+(?:[eE][+-]?\d+)?)\)(?! ?[*^])", r"\1", text).replace("\0", "")


def _number(text: str, expressions: bool) -> tuple[float, str]:
    text = text.strip()
    percent = re.search(r"\s*(?:\\?%|per ?cent)$", text)
    body = text[: percent.start()] if percent else text
    value = _decimal(body)
    if value is not None:
        latex = number_latex(value) if math.isfinite(value) else ""
    elif not body:
        raise Unreadable("A number is missing.")
    elif expressions:
        value, latex = _expression(body)
    else:
        raise Unreadable(f"`{body[:60]}` is not a decimal number, which this question asks for.")
    if not math.isfinite(value):
        raise Unreadable("This number is too large.", wrong=True)
    return (value / 100, rf"{latex}\,\%") if percent else (value, latex)


def _decimal(text: str) -> float | None:
    text = _SUPERSCRIPT.sub(lambda m: "^" + unicodedata.normalize("NFKC", m[0]), text)
    text = _POWER_OF_TEN.sub(r"e\1", re.sub(r"^([+-]) ", r"\1", text.replace("−", "-")))
    if found := re.fullmatch(r"([+-]?\d*\.\d+) ?[eE] ?([+-]) (\d+)", text):
        digits, sign, power = found.groups()
        raise Unreadable(
            f"`{text}` is ambiguous: write {digits}e{sign}{power} for a power of ten, "
            f"or {digits} * e {sign} {power} for Euler's number."
        )
    if found := re.fullmatch(r"[+-]?([1-9]\d{0,2}),(\d{3})", text):
        whole, part = found.groups()
        raise Unreadable(
            f"`{text}` is ambiguous: it could be {whole}{part} or {whole}.{part}. "
            "Write the one you mean, without a comma."
        )
    text = _GROUPED_FRACTION.sub(lambda digits: re.sub(r"\D", "", digits[0]), text)
    thousands = r"[1-9]\d{0,2}([, _'])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}"
    if re.fullmatch(rf"[+-]?(?:{thousands})(?:\.\d*)?", text):
        text = re.sub(r"[, _']", "", text)
    elif re.fullmatch(r"[+-]?[1-9]\d{0,2}(?:[. ]\d{3})+,\d+|[+-]?\d{1,3}(?:\.\d{3}){2,}", text):
        text = re.sub(r"[. ]", "", text).replace(",", ".")
    elif re.fullmatch(r"[+-]?\d+,\d+(?:[eE][+-]?\d+)?", text):
        text = text.replace(",", ".")
    return float(text) if _DECIMAL.fullmatch(text) else None


def _expression(text: str) -> tuple[float, str]:
    from grader import formulas

    try:
        formula = formulas.read(text, formulas.declare({}))
        value = formulas.evaluate(formula)
    except formulas.Unreadable as error:
        raise Unreadable.at(error, text) from error
    except ValueError as error:
        raise Unreadable(f"`{text[:60]}` has no value: {error}", wrong=True) from error
    if isinstance(value, list):
        raise Unreadable("Write one number here, not a vector or a matrix.", wrong=True)
    return value, rf"{formula.latex} \approx {number_latex(value)}"


def _scaled_table(text: str) -> Table | None:
    """A table such as `(1, -1)/sqrt(2)` or `1/4 [1, 3]`, or one that only a formula can give."""
    from grader import formulas

    if found := re.fullmatch(r"(.*?)\*?\s*((?:\[|\\begin|\([^()]*,).*[\])}])\s*", text, re.DOTALL):
        factor, inner = {"-": "-1"}.get(found[1].strip(), found[1]), found[2]
    elif found := re.fullmatch(r"([\[(].*[\])])\s*(/[^,]+)", text, re.DOTALL):
        factor, inner = f"1{found[2]}", found[1]
    else:
        factor, inner = "", ""
    try:
        if factor.strip() and not re.search(r"[-+]\s*$|[\[,]", factor):
            scale = _number(factor, True)[0]
            return tuple(tuple(scale * entry for entry in row) for row in read_table(inner))
    except Unreadable:
        pass
    try:
        return as_table(formulas.evaluate(formulas.read(text, formulas.declare({}))))
    except ValueError:
        return None


def as_table(value: object) -> Table:
    """A number, a vector or a matrix, as rows of floats."""
    value = value.tolist() if hasattr(value, "tolist") else value
    rows: Sequence[Any] = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(row, list | tuple) for row in rows):
        rows = [rows]
    table = tuple(tuple(float(entry) for entry in row) for row in rows)
    if len({len(row) for row in table}) != 1 or not table[0]:
        raise ValueError("it is not a number, a vector or a matrix")
    return table


def _rows(text: str) -> list[list[str]]:
    text = _TRANSPOSE.sub("", text)
    if _LATEX_TABLE.search(text):
        text = _LATEX_TABLE.sub("", text).replace("\n", " ").replace("\\\\", ";")
        text = _unwrapped(text)
        return [row.split("&") for row in text.split(";") if row.strip()]
    text = _unwrapped(re.sub(r"^(?:np\.|numpy\.)?(?:array|[mM]atrix)\s*", "", text))
    groups = _split(text, ",; \n")
    if groups and all(_is_row(group) for group in groups):
        return [_entries(_unwrapped(group), ",;") for group in groups]
    lines = _split(text, ";\n")
    if not lines:
        raise Unreadable("No numbers were found.")
    commas = {"," in line for line in lines}
    if len(commas) > 1 and all(re.fullmatch(r"[+-]?\d+(,\d+)?", line) for line in lines):
        return [[line] for line in lines]  # as in `0,5; 2`, where the comma must be decimal
    return [_entries(line, ",") for line in lines]


def _is_row(group: str) -> bool:
    inner = _unwrapped(group)
    return inner != group and (group[0] == "[" or len(_split(inner, ",")) > 1)


def _entries(row: str, separators: str) -> list[str]:
    row = row.strip(" |")
    if re.fullmatch(r"[+-]?\d+,\d+(?:[,;]? +[+-]?\d+(?:,\d+)?)+", row):
        return re.split(r"[,;]? +", row)  # decimal commas, since spaces part the entries
    entries = _split(row, separators + "&|")
    if len(entries) > 1:
        return entries
    # Spaces part entries only where no operator or function could be joining them.
    words = _split(row, " \n")
    joined = any(re.search(r"^[*/^]|[-+*/^]$|^\\?[a-z]{2,}$(?<!pi)", word) for word in words)
    return entries if joined else words


def _unwrapped(text: str) -> str:
    """The text without round brackets around it all, and without one pair of square ones."""
    text = text.strip()
    while text[:1] in ("(", "[", "{") and _closes_at_end(text):
        square, text = text[0] == "[", text[1:-1].strip()
        if square:
            break
    return text


def _closes_at_end(text: str) -> bool:
    depth = 0
    for place, char in enumerate(text):
        depth += (char in "([{") - (char in ")]}")
        if depth == 0:
            return place == len(text) - 1
    return False


def _split(text: str, separators: str) -> list[str]:
    """The non-empty pieces between separators that stand outside all brackets."""
    pieces, depth = [""], 0
    for char in text:
        depth += (char in "([{") - (char in ")]}")
        if depth == 0 and char in separators:
            pieces.append("")
        else:
            pieces[-1] += char
    return [piece.strip() for piece in pieces if piece.strip()]
