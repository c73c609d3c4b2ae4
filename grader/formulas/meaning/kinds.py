"""The kinds that a symbol can be declared to have."""

import math
import re

from msgspec import Struct
from msgspec.structs import replace

from grader.formulas.errors import BadDeclaration
from grader.formulas.notation import LAW_NAMES, NAME

MAX_SIZE = 40


class Domain(Struct, frozen=True):
    """An interval of reals or integers, perhaps without zero."""

    low: float = -math.inf
    high: float = math.inf
    closed: tuple[bool, bool] = (False, False)
    whole: bool = False
    nonzero: bool = False

    def __contains__(self, x: float) -> bool:
        inside = self.low < x < self.high
        on_edge = (self.closed[0] and x == self.low) or (self.closed[1] and x == self.high)
        fits = not self.whole or x % 1 == 0
        return (inside or on_edge) and fits and not (self.nonzero and not x)


class Kind(Struct, frozen=True):
    domain: Domain = Domain()
    # Sizes are names or digits.
    rows: str | None = None
    cols: str | None = None
    # One of the keys of `_SQUARE`, or `simplex`, `unit`, `index`, `event`, or of `FUNCTIONS`.
    structure: str = ""
    # For an index, the size that it runs up to.
    bound: str | None = None
    random: bool = False
    # For an iid sample, its size, which is also its `rows`.
    copies: str = ""
    # A named law, as in `normal`, and its parameters as they were written.
    law: str = ""
    parameters: str = ""

    @property
    def rank(self) -> int:
        return (self.rows is not None) + (self.cols is not None)

    @property
    def sizes(self) -> list[str]:
        return [size for size in (self.rows, self.cols, self.bound) if size and not size.isdigit()]


FUNCTIONS = ("function", "positive function", "density")
_DOMAINS = {
    "": Domain(),
    "real": Domain(),
    "nonzero": Domain(nonzero=True),
    "positive": Domain(low=0),
    "negative": Domain(high=0),
    "nonnegative": Domain(low=0, closed=(True, False)),
    "nonpositive": Domain(high=0, closed=(False, True)),
    "probability": Domain(0, 1),
    "integer": Domain(whole=True),
    "positive integer": Domain(1, closed=(True, False), whole=True),
    "nonnegative integer": Domain(0, closed=(True, False), whole=True),
    "sign": Domain(-1, 1, (True, True), whole=True, nonzero=True),
    "binary": Domain(0, 1, (True, True), whole=True),
}
COUNT = Kind(_DOMAINS["positive integer"])
_SQUARE = ("symmetric", "spd", "psd", "diagonal", "orthogonal", "stochastic")
_INTERVAL = re.compile(r"(real|integer)? ?([(\[]) ?(\S+?) ?, ?(\S+?) ?([)\]])")
_SHAPE = re.compile(
    rf"(.*?) ?\b(row vector|vector|matrix|index|{'|'.join(_SQUARE)})\b(?: matrix)?(.*)"
)
_EXAMPLES = (
    "`real`, `positive integer`, `real (0,1]`, `index n`, `vector n`, `matrix n p`, `random`"
)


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
    if text in FUNCTIONS:
        return Kind(structure=text)
    if text == "event":
        return Kind(_DOMAINS["binary"], structure="event", random=True)
    if text.startswith(("iid ", "random")):
        return _random(*text.split(" ", 1))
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


def _random(word: str, rest: str = "") -> Kind:
    if word == "iid":
        size, _, rest = rest.partition(" ")
        one = _kind(rest if rest.startswith(("random", "event")) else f"random {rest}".strip())
        if one.copies or one.cols:
            raise ValueError("A sample is made of numbers, vectors or events.")
        return replace(one, rows=_kind(f"vector {size}").rows, cols=one.rows, copies=size)
    if word != "random":
        raise ValueError
    named = re.fullmatch(r"(\w+) ?(?:\((.*)\))?", rest)
    if named and named[1].lower() in LAW_NAMES:
        return Kind(random=True, law=LAW_NAMES[named[1].lower()], parameters=named[2] or "")
    kind = _kind(rest or "real")
    if kind.random or kind.structure:
        raise ValueError("A random symbol is a number, a vector or a matrix, or has a named law.")
    return replace(kind, random=True)


def _domain(text: str) -> Domain:
    if text in _DOMAINS:
        return _DOMAINS[text]
    match = _INTERVAL.fullmatch(text)
    if match is None:
        raise ValueError
    try:
        low, high = (float(re.sub("∞|oo", "inf", end)) for end in match.group(3, 4))
    except ValueError:
        raise ValueError("The ends of an interval are numbers or `inf`.") from None
    finite = math.isfinite(low), math.isfinite(high)
    closed, empty = (match[2] == "[" and finite[0], match[5] == "]" and finite[1]), not low < high
    if match[1] == "integer" and not empty:
        if finite[0]:
            low = math.ceil(low) if closed[0] else math.floor(low) + 1
        if finite[1]:
            high = math.floor(high) if closed[1] else math.ceil(high) - 1
        closed, empty = finite, low > high
    if empty:
        raise ValueError("The interval is empty.")
    return Domain(low, high, closed, whole=match[1] == "integer")
