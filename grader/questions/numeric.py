"""Number and matrix questions: their keys, computed for each variant, and their marking."""

import inspect
import math
import re
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.errors import did_you_mean
from grader.questions.model import Number, Numeric, Questions, Table
from grader.questions.numerals import Tolerance, as_table, read_number, read_table, table_latex
from grader.questions.outcome import Outcome, digest
from grader.questions.variants import Values, all_values
from grader.results import Line
from grader.text import read_text


def known_values(questions: Questions, question: Numeric, variant: int) -> tuple[Table, ...]:
    """The key of one variant, then its known wrong values."""
    if (question.id, variant) not in questions.values:
        values = all_values(question)[variant]
        key = (
            from_reference(questions, question, values)
            if question.answer is None
            else computed(question.answer, values)
        )
        wrong = (computed(mistake.answer, values) for mistake in question.wrong)
        questions.values[question.id, variant] = (key, *wrong)
    return questions.values[question.id, variant]


def computed(answer: object, values: Values) -> Table:
    return _finite(as_table(_evaluated(answer, values)))


def from_reference(questions: Questions, question: Numeric, values: Values) -> Table:
    import numpy as np

    assert questions.reference is not None
    function = _function(questions.reference, question.function)
    accepted = inspect.signature(function).parameters
    given = {name: value for name, value in values.items() if name in accepted}
    for name, value in question.arguments.items():
        given[name] = _evaluated(value, values)
    result = function(**{n: np.array(v) if isinstance(v, list) else v for n, v in given.items()})
    return _finite(as_table(result if question.pick is None else result[question.pick]))


def read_value(question: Numeric, text: str) -> tuple[Outcome, Table]:
    table: Table
    if isinstance(question, Number):
        value, latex = read_number(text, expressions=question.expressions)
        table = ((value,),)
    else:
        table = read_table(text, expressions=question.expressions)
        latex = table_latex(table)
    identity = typed(_upright(table), digits=9)
    return Outcome(status="passed", lines=(Line(text, latex, "read"),), identity=identity), table


def judge_value(questions: Questions, question: Numeric, variant: int, text: str) -> Outcome:
    read, table = read_value(question, text)
    key, *wrong = known_values(questions, question, variant)
    tolerance = Tolerance.of(question.tolerance)
    if _shape(table) == (len(_upright(key)[0]), 2) and len(_upright(key)) == 1:
        # `0,25; 0,75` reads as a matrix, but where a vector is wanted its commas are decimal.
        read, table = read_value(question, re.sub(r"(?<=\d),(?=\d)", ".", text))
        read = replace(read, lines=(Line(text, read.lines[0].latex, "read"),))
    if is_near(key, table, tolerance):
        return read.judged(1.0)
    named = zip(question.wrong, wrong, strict=True)
    mistake = next((entry for entry, value in named if is_near(value, table, tolerance)), None)
    # The same number can be right for one student and wrong for the next.
    read = read.identified(digest(f"{variant}/{read.identity}"))
    return read.judged(0.0, _fault(question, key, table, tolerance), mistake)


def is_near(key: Table, table: Table, tolerance: Tolerance) -> bool:
    key, table = _upright(key), _upright(table)
    return _shape(key) == _shape(table) and not _wrong_entries(key, table, tolerance)


def typed(table: Table, digits: int = 15) -> str:
    """A value as a student could type it."""
    rows = [", ".join(f"{entry + 0.0:.{digits}g}" for entry in row) for row in table]
    if _shape(table) == (1, 1):
        return rows[0]
    return f"[{rows[0]}]" if len(rows) == 1 else f"[[{'], ['.join(rows)}]]"


def _fault(question: Numeric, key: Table, table: Table, tolerance: Tolerance) -> str:
    general = f"That is not the right value{f', {tolerance}' if tolerance.amount else ''}."
    if not question.practice:
        return general
    key, table = _upright(key), _upright(table)
    if is_near(key, tuple(zip(*table, strict=True)), tolerance):
        return "That is the transpose of the right matrix."
    if _shape(key) != _shape(table):
        return f"You gave {_described(table)}, and the answer is {_described(key)}."
    if is_near(key, tuple(tuple(-entry for entry in row) for row in table), tolerance):
        return "The sign is wrong."
    if is_near(key, table, Tolerance(0.05, relative=True)):
        return f"That is close, but it must be right {tolerance}. Keep more digits."
    if isinstance(question, Number):
        return general
    row, column = _wrong_entries(key, table, tolerance)[0]
    place = f"Entry {column}" if len(key) == 1 else f"Row {row}, column {column}"
    return f"{place} is the first that is wrong."


def _wrong_entries(key: Table, table: Table, tolerance: Tolerance) -> list[tuple[int, int]]:
    scale = max(abs(entry) for row in key for entry in row)
    return [
        (row + 1, column + 1)
        for row, entries in enumerate(key)
        for column, entry in enumerate(entries)
        if not tolerance.accepts(entry, table[row][column], scale)
    ]


def _upright(table: Table) -> Table:
    """A vector is the same answer as a row or as a column."""
    return (tuple(row[0] for row in table),) if len(table[0]) == 1 else table


def _shape(table: Table) -> tuple[int, int]:
    return len(table), len(table[0])


def _described(table: Table) -> str:
    rows, columns = _shape(table)
    return f"a vector of length {columns}" if rows == 1 else f"a {rows} by {columns} matrix"


def _finite(table: Table) -> Table:
    if not all(math.isfinite(entry) for row in table for entry in row):
        raise ValueError("it is not finite")
    return table


def _evaluated(answer: object, values: Values) -> Any:
    if isinstance(answer, list | tuple):
        return [_evaluated(entry, values) for entry in answer]
    if not isinstance(answer, str):
        return answer
    if answer in values:
        return values[answer]
    from grader import formulas

    numbers = {name: value for name, value in values.items() if not isinstance(value, str)}
    scope = formulas.declare({name: _kind(value) for name, value in numbers.items()})
    return formulas.evaluate(formulas.read(answer, scope), numbers)


def _kind(value: object) -> str:
    if not isinstance(value, list):
        return "integer" if isinstance(value, int) else "real"
    rows, columns = _shape(as_table(value))
    return f"matrix {rows} {columns}" if isinstance(value[0], list) else f"vector {columns}"


def _function(path: Path, name: str) -> Callable[..., Any]:
    module = _module(path, read_text(path))
    if not callable(function := getattr(module, name, None)):
        raise ValueError(f"{path.name} has no function `{name}`.{did_you_mean(name, vars(module))}")
    found: Callable[..., Any] = function
    return found


@lru_cache(maxsize=64)
def _module(path: Path, source: str) -> ModuleType:
    # The author's own reference, run under a name that nothing else imports.
    module = ModuleType(f"_mlgrade_key_{digest(str(path))[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    exec(compile(source, path, "exec"), vars(module))
    return module
