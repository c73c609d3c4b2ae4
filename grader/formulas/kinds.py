"""The kinds that a symbol can be declared to have."""

import re
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from grader.formulas.errors import BadDeclaration
from grader.formulas.names import NAME

_INFINITY = Decimal("Infinity")
MAX_SIZE = 40


@dataclass(frozen=True)
class Domain:
    """An interval of reals or integers, perhaps without zero."""

    low: Decimal = -_INFINITY
    high: Decimal = _INFINITY
    closed: tuple[bool, bool] = (False, False)
    whole: bool = False
    nonzero: bool = False

    def __contains__(self, x: Decimal) -> bool:
        inside = self.low < x < self.high
        on_edge = (self.closed[0] and x == self.low) or (self.closed[1] and x == self.high)
        fits = not self.whole or x == x.to_integral_value()
        return (inside or on_edge) and fits and not (self.nonzero and not x)


@dataclass(frozen=True)
class Kind:
    domain: Domain = Domain()
    # Sizes are names or digits.
    rows: str | None = None
    cols: str | None = None
    # One of the keys of `_SQUARE`, or `simplex`, `unit`, `index`, `function`, `positive function`.
    structure: str = ""
    # For an index, the size that it runs up to.
    bound: str | None = None

    @property
    def rank(self) -> int:
        return (self.rows is not None) + (self.cols is not None)

    @property
    def sizes(self) -> list[str]:
        return [size for size in (self.rows, self.cols, self.bound) if size and not size.isdigit()]


_0, _1 = Decimal(0), Decimal(1)
_DOMAINS = {
    "": Domain(),
    "real": Domain(),
    "nonzero": Domain(nonzero=True),
    "positive": Domain(low=_0),
    "negative": Domain(high=_0),
    "nonnegative": Domain(low=_0, closed=(True, False)),
    "nonpositive": Domain(high=_0, closed=(False, True)),
    "probability": Domain(_0, _1),
    "integer": Domain(whole=True),
    "positive integer": Domain(_1, closed=(True, False), whole=True),
    "nonnegative integer": Domain(_0, closed=(True, False), whole=True),
    "sign": Domain(-_1, _1, (True, True), whole=True, nonzero=True),
    "binary": Domain(_0, _1, (True, True), whole=True),
}
COUNT = Kind(_DOMAINS["positive integer"])
_SQUARE = ("symmetric", "spd", "psd", "diagonal", "orthogonal", "stochastic")
_INTERVAL = re.compile(r"(real|integer)? ?([(\[]) ?(\S+?) ?, ?(\S+?) ?([)\]])")
_SHAPE = re.compile(
    rf"(.*?) ?\b(row vector|vector|matrix|index|{'|'.join(_SQUARE)})\b(?: matrix)?(.*)"
)
_EXAMPLES = "`real`, `positive integer`, `real (0,1]`, `index n`, `vector n`, `matrix n p`, `spd n`"


def parse_kind(name: str, text: str) -> Kind:
    words = " ".join(text.split())
    try:
        return _kind(words)
    except ValueError as error:
        reason = error.args[0] if error.args else f"Kinds look like {_EXAMPLES}."
        raise BadDeclaration(f"`{name}` cannot have the kind `{words}`. {reason}") from None


def _kind(text: str) -> Kind:
    if not text:
        raise ValueError
    if text in ("function", "positive function"):
        return Kind(structure=text)
    match = _SHAPE.fullmatch(text)
    if match is None:
        return Kind(_domain(text))
    entry, form, sizes = match[1], match[2], match[3].split()
    for size in sizes:
        if not (
            NAME.fullmatch(size) or (re.fullmatch("[1-9][0-9]?", size) and int(size) <= MAX_SIZE)
        ):
            raise ValueError(f"A size is a name, or a number from 1 to {MAX_SIZE}.")
    match form, sizes:
        case "index", [size] if not entry:
            return Kind(COUNT.domain, structure="index", bound=size)
        case (("vector" | "row vector"), [size]):
            rows, cols = (size, None) if form == "vector" else (None, size)
            structure = {"probability": "simplex", "unit": "unit"}.get(entry, "")
            return Kind(_domain("" if entry == "unit" else entry), rows, cols, structure)
        case "matrix", [rows, cols]:
            return Kind(_domain(entry), rows, cols)
        case (("orthogonal" | "stochastic"), [_] | [_, _]) if not entry:
            return Kind(_domain("probability" * (form == "stochastic")), sizes[0], sizes[-1], form)
        case _, [size] if form in ("symmetric", "diagonal") or (form in _SQUARE and not entry):
            return Kind(_domain(entry), size, size, form)
    raise ValueError


def _domain(text: str) -> Domain:
    if text in _DOMAINS:
        return _DOMAINS[text]
    match = _INTERVAL.fullmatch(text)
    if match is None:
        raise ValueError
    try:
        low, high = (
            Decimal(end.replace("∞", "inf").replace("oo", "inf")) for end in match.group(3, 4)
        )
        empty = not low < high
    except InvalidOperation:
        raise ValueError("The ends of an interval are numbers or `inf`.") from None
    closed = (match[2] == "[" and low.is_finite(), match[5] == "]" and high.is_finite())
    if match[1] == "integer" and not empty:
        low = (
            low.to_integral_value("ROUND_CEILING")
            if closed[0]
            else low.to_integral_value("ROUND_FLOOR") + 1
        )
        high = (
            high.to_integral_value("ROUND_FLOOR")
            if closed[1]
            else high.to_integral_value("ROUND_CEILING") - 1
        )
        closed, empty = (low.is_finite(), high.is_finite()), low > high
    if empty:
        raise ValueError("The interval is empty.")
    return Domain(low, high, closed, whole=match[1] == "integer")
