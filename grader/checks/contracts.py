"""Reads the stub's signatures, and brings each result into the spelling that it promises.

A right answer may be a list where the stub says array, or a numpy scalar where it says float.
Converting once here spares every check from allowing for that.
"""

import ast
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from grader.checks.compare import Mismatch, as_numbers
from grader.checks.wording import kind_of
from grader.course.stubs import parse

Converter = Callable[[Any, str], Any]


@dataclass(frozen=True)
class Contract:
    parameters: tuple[str, ...]
    convert: Converter

    def named(self, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> dict[str, Any]:
        return {self.name_of(place): value for place, value in enumerate(args)} | dict(kwargs)

    def name_of(self, key: int | str) -> str:
        if isinstance(key, str):
            return key
        return self.parameters[key] if key < len(self.parameters) else f"argument {key + 1}"


def read_contracts(source: str, path: Path) -> dict[str, Contract]:
    """A contract for each top-level function and class, in the file's order."""
    contracts = {}
    for node in parse(source, path).body:
        if isinstance(node, ast.FunctionDef):
            names = tuple(arg.arg for arg in (*node.args.posonlyargs, *node.args.args))
            contracts[node.name] = Contract(names, _converter(node.returns))
        elif isinstance(node, ast.ClassDef):
            contracts[node.name] = UNSTATED
    return contracts


def _converter(annotation: ast.expr | None) -> Converter:
    match annotation:
        case ast.BinOp(left=inner, op=ast.BitOr(), right=ast.Constant(value=None)):
            return partial(_optional, _converter(inner))
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return _PLAIN.get(name, _unchanged)
        case ast.Subscript(value=ast.Name(id=name) | ast.Attribute(attr=name), slice=inner):
            return _generic(name, inner.elts if isinstance(inner, ast.Tuple) else [inner])
    return _unchanged


def _generic(name: str, parts: list[ast.expr]) -> Converter:
    match name, parts:
        case "NDArray", [entry]:
            return _integer_array if "int" in ast.unparse(entry) else _array
        case "tuple", [entry, ast.Constant(value=value)] if value is ...:
            return partial(_collection, tuple, _converter(entry))
        case "tuple", _:
            return partial(_record, [_converter(part) for part in parts])
        case "list" | "set", [entry]:
            return partial(_collection, list if name == "list" else set, _converter(entry))
        case "dict", [_, entry]:
            return partial(_dictionary, _converter(entry))
    return _unchanged


def _wrong_type(value: Any, what: str, wanted: str) -> Mismatch:
    note = " Is a `return` missing?" if value is None and what == "the result" else ""
    return Mismatch(f"{what} is {kind_of(value)}, where {wanted} is expected.{note}")


def _unchanged(value: Any, what: str) -> Any:
    return value


def _optional(convert: Converter, value: Any, what: str) -> Any:
    return None if value is None else convert(value, what)


def _float(value: Any, what: str) -> float:
    if type(value) is float:
        return value
    array = as_numbers(value)
    if array is None or array.size != 1:
        raise _wrong_type(value, what, "a single number")
    return float(array.item())


def _integer(value: Any, what: str) -> int:
    number = (
        value.item() if isinstance(value, np.ndarray | np.generic) and value.size == 1 else value
    )
    if isinstance(number, float) and not math.isfinite(number):
        raise _wrong_type(value, what, "a whole number")
    if not hasattr(type(number), "as_integer_ratio") or number != int(number):
        raise _wrong_type(value, what, "a whole number")
    return int(number)


def _truth(value: Any, what: str) -> bool:
    array = as_numbers(value)
    if array is None or array.size != 1 or array.item() not in (0, 1):
        raise _wrong_type(value, what, "True or False")
    return bool(array.item())


def _text(value: Any, what: str) -> str:
    if not isinstance(value, str):
        raise _wrong_type(value, what, "text")
    return str(value)


def _array(value: Any, what: str) -> Any:
    array = as_numbers(value)
    if array is None:
        raise _wrong_type(value, what, "a rectangular array of real numbers")
    return array


def _integer_array(value: Any, what: str) -> Any:
    array = _array(value, what)
    if not (np.abs(array) < 2**53).all() or (array != np.round(array)).any():
        raise Mismatch(f"{what} has entries that are not whole numbers.")
    return array.astype(np.int64)


def _parts(value: Any) -> list[Any] | None:
    is_sequence = isinstance(value, list | tuple | range)
    return list(value) if is_sequence or (isinstance(value, np.ndarray) and value.ndim) else None


def _record(converters: list[Converter], value: Any, what: str) -> tuple[Any, ...]:
    parts = _parts(value)
    if parts is None or len(parts) != len(converters):
        raise _wrong_type(value, what, f"a tuple of {len(converters)} items")
    return tuple(
        convert(part, f"item {number} of {what}")
        for number, (convert, part) in enumerate(zip(converters, parts, strict=True), start=1)
    )


def _collection(kind: type, convert: Converter, value: Any, what: str) -> Any:
    parts = list(value) if kind is set and isinstance(value, set | frozenset) else _parts(value)
    if parts is None:
        raise _wrong_type(value, what, f"a {kind.__name__}")
    return kind(convert(part, f"an item of {what}") for part in parts)


def _dictionary(convert: Converter, value: Any, what: str) -> dict[Any, Any]:
    if not isinstance(value, dict):
        raise _wrong_type(value, what, "a dict")
    return {key: convert(part, f"the entry {key!r:.40} of {what}") for key, part in value.items()}


UNSTATED = Contract((), _unchanged)
_PLAIN: dict[str, Converter] = {
    "float": _float,
    "int": _integer,
    "bool": _truth,
    "str": _text,
    "ndarray": _array,
    "NDArray": _array,
}
