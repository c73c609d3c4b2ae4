"""What a comparison found, and the words for it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from grader.formulas.arrays import Array, Value
from grader.formulas.errors import Unreadable
from grader.formulas.formula import Formula
from grader.formulas.scope import Scope

NearMiss = Literal["sign", "factor", "transpose"]
_HINTS = {
    "sign": "Check the sign.",
    "factor": "It is off by a constant factor.",
    "transpose": "Check the transposes.",
}


@dataclass(frozen=True)
class Verdict:
    kind: Literal["equal", "different", "unreadable", "undecided"]
    # Never reveals the reference's value.
    message: str
    # May reveal the reference's value or shape.
    detail: str = ""
    near_miss: NearMiss | None = None
    answer: Formula | None = None
    error: Unreadable | None = None

    @property
    def equal(self) -> bool:
        return self.kind == "equal"

    @property
    def hint(self) -> str:
        return _HINTS.get(self.near_miss or "", "")

    @property
    def explanation(self) -> str:
        return " ".join(part for part in (self.message, self.detail, self.hint) if part)


def unreadable(error: Unreadable) -> Verdict:
    return Verdict("unreadable", str(error), error=error)


def undecided(reason: str) -> Verdict:
    return Verdict("undecided", f"This could not be checked automatically: {reason}.")


def show(value: Value, digits: int = 6) -> str:
    if isinstance(value, Array):
        rows = ["[" + ", ".join(show(x, digits) for x in row) + "]" for row in value.by_rows()]
        if value.cols is None:
            return "[" + ", ".join(row[1:-1] for row in rows) + "]"
        return "[" + ", ".join(rows) + "]"
    if not value:
        return "0"
    mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    if -5 <= int(exponent) < max(digits, 9):
        return f"{Decimal(f'{mantissa}e{exponent}'):f}"
    return f"{mantissa}e{int(exponent)}"


def show_apart(a: Value, b: Value) -> tuple[str, str]:
    """Two values, with enough digits to tell them apart."""
    for digits in (6, 12, 24, 48):
        if show(a, digits) != show(b, digits):
            return show(a, digits), show(b, digits)
    return show(a), show(b)


def where(scope: Scope, values: Mapping[str, Value], names: Iterable[str]) -> str:
    """` at x = 2, y = 3`, or nothing when there are no symbols."""
    shown = [name for name in sorted(names) if name in scope.shapes]
    text = ", ".join(f"{name} = {show(values[name], 12)}" for name in shown)
    return f" at {text}" if text else ""
