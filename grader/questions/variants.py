"""Parameters that differ between students, and how a worksheet records which were drawn."""

import re
from collections.abc import Mapping
from decimal import Decimal
from itertools import product
from typing import Any

from grader.questions.model import Common, Numeric, Question
from grader.questions.outcome import digest

DEFAULT = "default"
PLACEHOLDER = re.compile(r"<<\s*(\w+)\s*>>")
_RECORD = re.compile(r"^[^\w\n]*variant[^\w\n]+(\w+)[^\w\n]*$", re.IGNORECASE | re.MULTILINE)

Values = Mapping[str, Any]


def variant_of(student: str | None) -> str:
    """The code on a student's worksheet. It ends in check digits, so that an edit shows."""
    if student is None or not student.strip():
        return DEFAULT
    return _checked(digest(student.strip().casefold())[:8])


def recorded_variant(worksheet: str) -> str | None:
    """The variant that a worksheet records, or None where that line is lost or mangled."""
    found = _RECORD.search(worksheet)
    code = found[1].lower() if found else ""
    return code if code in (DEFAULT, _checked(code[:8])) else None


def all_values(question: Common) -> list[Values]:
    """Every set of parameters that can be drawn; one empty set for a question that has none."""
    if not isinstance(question, Numeric):
        return [{}]
    names = question.parameters
    return [
        {**row, **dict(zip(names, values, strict=True))}
        for row in question.variants or ({},)
        for values in product(*names.values())
    ]


def drawn(topic_id: str, question: Question, variant: str) -> int:
    """Which of `all_values` belongs to a variant."""
    if variant == DEFAULT:
        return 0
    return int(digest(f"{topic_id}/{question.id}/{variant}"), 16) % len(all_values(question))


def substitute(text: str, values: Values) -> str:
    return PLACEHOLDER.sub(lambda m: written(values[m[1]]) if m[1] in values else m[0], text)


def written(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"({', '.join(map(written, value))})"
    if isinstance(value, float):
        # `1e-05` would be typeset as a product with e.
        return format(Decimal(f"{value:.15g}"), "f")
    return str(value)


def _checked(code: str) -> str:
    return code + digest(code)[:4]
