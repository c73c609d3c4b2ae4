"""Small vectors and matrices of Decimals."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from grader.formulas import arithmetic
from grader.formulas.arithmetic import ONE, ZERO, Meter, subtract, total
from grader.formulas.errors import Undefined, Why


@dataclass(frozen=True, slots=True)
class Array:
    """Entries by rows. A column vector has no `cols`, and a row vector no `rows`."""

    rows: int | None
    cols: int | None
    data: Sequence[Decimal]

    def by_rows(self) -> list[list[Decimal]]:
        width = self.cols or 1
        return [list(self.data[k : k + width]) for k in range(0, len(self.data), width)]

    def by_columns(self) -> list[Sequence[Decimal]]:
        width = self.cols or 1
        return [self.data[k::width] for k in range(width)]

    def holding(self, data: Sequence[Decimal]) -> "Array":
        return Array(self.rows, self.cols, data)


Value = Decimal | Array


def shaped(rows: int | None, cols: int | None, data: Sequence[Decimal]) -> Value:
    return data[0] if rows is None and cols is None else Array(rows, cols, data)


def as_array(value: Value) -> Array:
    return value if isinstance(value, Array) else Array(None, None, [value])


def entries(value: Value) -> Sequence[Decimal]:
    return value.data if isinstance(value, Array) else (value,)


def replaced(value: Value, changes: dict[int, Decimal]) -> Value:
    if isinstance(value, Array):
        return value.holding([changes.get(k, x) for k, x in enumerate(value.data)])
    return changes[0]


def diagonal(values: Sequence[Decimal]) -> Array:
    size = len(values)
    return Array(
        size, size, [x if i == j else ZERO for i, x in enumerate(values) for j in range(size)]
    )


def transpose(value: Value) -> Value:
    if isinstance(value, Decimal):
        return value
    if not (value.rows and value.cols):
        return Array(value.cols, value.rows, value.data)
    return Array(value.cols, value.rows, [x for column in value.by_columns() for x in column])


def elementwise(m: Meter, function: Callable[..., Decimal], *values: Value) -> Value:
    """Apply a function to matching entries, repeating a value along any axis that it lacks."""
    if Array not in map(type, values):
        return function(m, *values)
    arrays = [value for value in values if isinstance(value, Array)]
    rows = max(array.rows or 0 for array in arrays) or None
    cols = max(array.cols or 0 for array in arrays) or None
    height, width = rows or 1, cols or 1
    m.spend(height * width * len(values))
    spread = []
    for value in values:
        data = list(entries(value))
        if isinstance(value, Array) and value.rows and not value.cols:
            data = [x for x in data for _ in range(width)]
        spread.append(data * (height * width // len(data)))
    return Array(rows, cols, [function(m, *args) for args in zip(*spread, strict=True)])


def dot(m: Meter, a: Sequence[Decimal], b: Sequence[Decimal]) -> Decimal:
    return total(m, list(map(operator.mul, a, b)))


def multiply(m: Meter, a: Value, b: Value) -> Value:
    if isinstance(a, Decimal):
        if isinstance(b, Decimal):
            return a * b
        a, b = b, a
    m.spend(len(a.data))
    if isinstance(b, Decimal):
        return a.holding([x * b for x in a.data])
    m.spend(len(a.data) * (b.cols or 1) // 2)
    if not a.rows and not b.cols:
        return dot(m, a.data, b.data)
    columns = b.by_columns()
    return shaped(a.rows, b.cols, [dot(m, row, col) for row in a.by_rows() for col in columns])


def eliminate(
    m: Meter, rows: list[list[Decimal]], width: int, tiny: Decimal = ZERO
) -> tuple[list[int], Decimal]:
    """Reduce the first `width` columns in place. Return the pivot columns and the determinant."""
    m.spend(len(rows) ** 2 * len(rows[0]))
    pivots: list[int] = []
    determinant = ONE
    for column in range(width):
        top = len(pivots)
        best = max(range(top, len(rows)), key=lambda k: abs(rows[k][column]), default=None)
        if best is None or abs(pivot := rows[best][column]) <= tiny:
            determinant = ZERO
            continue
        rows[top], rows[best] = rows[best], rows[top]
        determinant *= pivot if best == top else -pivot
        lead = rows[top] = [x / pivot for x in rows[top]]
        for k, row in enumerate(rows):
            if k != top and (factor := row[column]):
                rows[k] = [
                    subtract(m, x, factor * y) if y else x for x, y in zip(row, lead, strict=True)
                ]
        pivots.append(column)
    return pivots, determinant


def determinant(m: Meter, value: Value) -> Decimal:
    rows = as_array(value).by_rows()
    return eliminate(m, rows, len(rows))[1]


def rank(m: Meter, value: Value) -> Decimal:
    rows = as_array(value).by_rows()
    return Decimal(len(eliminate(m, rows, len(rows[0]))[0]))


def solve(m: Meter, matrix: Value, target: Value) -> Value:
    if isinstance(matrix, Decimal):
        return elementwise(m, arithmetic.divide, target, matrix)
    right = as_array(target)
    rows = [a + b for a, b in zip(matrix.by_rows(), right.by_rows(), strict=True)]
    size = len(rows)
    if len(eliminate(m, rows, size)[0]) < size:
        raise Undefined(Why.SINGULAR)
    return right.holding([x for row in rows for x in row[size:]])


def inverse(m: Meter, value: Value) -> Value:
    return solve(m, value, diagonal([ONE] * (value.rows or 1)) if isinstance(value, Array) else ONE)


def pseudoinverse(m: Meter, value: Value) -> Value:
    """By the factorisation A = C F into independent columns and reduced rows."""
    a = as_array(value)
    rows = a.by_rows()
    pivots, _ = eliminate(m, rows, a.cols or 1)
    if not pivots:
        return transpose(value)
    columns = a.by_columns()
    c_t = Array(len(pivots), a.rows, [x for k in pivots for x in columns[k]])
    f_t = transpose(Array(len(pivots), a.cols, [x for row in rows[: len(pivots)] for x in row]))
    return multiply(m, f_t, solve(m, multiply(m, multiply(m, c_t, value), f_t), c_t))


def eigen(m: Meter, matrix: Array) -> tuple[list[Decimal], Array]:
    """The eigenvalues and eigenvectors (as columns) of a symmetric matrix."""
    if any(map(subtract, [m] * len(matrix.data), matrix.data, entries(transpose(matrix)))):
        raise Undefined(Why.DOMAIN)
    m.spend(len(matrix.data) * (matrix.rows or 1) * m.digits // 2)
    mp = arithmetic.precise(m.digits)
    values, vectors = mp.eigsy(mp.matrix([[mp.mpf(str(x)) for x in r] for r in matrix.by_rows()]))
    found = [arithmetic.from_mpmath(mp.mpf(x)) for x in values]
    noise = max(map(abs, found)).scaleb(arithmetic.GUARD - m.digits)
    basis = matrix.holding([arithmetic.from_mpmath(mp.mpf(x)) for x in vectors])
    return [x if abs(x) > noise else ZERO for x in found], basis


def matrix_power(m: Meter, matrix: Array, exponent: Decimal) -> Value:
    count = arithmetic.whole(m, exponent)
    if count is None:
        values, basis = eigen(m, matrix)
        scales = diagonal([arithmetic.power(m, x, exponent) for x in values])
        return multiply(m, multiply(m, basis, scales), transpose(basis))
    square = inverse(m, matrix) if count < 0 else matrix
    result: Value = diagonal([ONE] * (matrix.rows or 1)) if count == 0 else ONE
    for place, bit in enumerate(reversed(f"{abs(count):b}")):
        square = multiply(m, square, square) if place else square
        result = multiply(m, result, square) if bit == "1" else result
    return result


def norm(m: Meter, value: Value, order: Decimal | str = "fro") -> Decimal:
    sizes = [abs(x) for x in entries(value)]
    if isinstance(value, Array) and value.rows and value.cols and order != "fro":
        if order == 2:
            gram = as_array(multiply(m, transpose(value), value))
            return arithmetic.sqrt(m, max(eigen(m, gram)[0]))
        if order not in (1, "inf"):
            raise Undefined(Why.DOMAIN)
        lines = value.holding(sizes).by_columns() if order == 1 else value.holding(sizes).by_rows()
        return max(total(m, line) for line in lines)
    if order in (2, "fro"):
        return arithmetic.sqrt(m, dot(m, sizes, sizes))
    if isinstance(order, str):
        return max(sizes)
    if order == 0:
        return Decimal(sum(map(bool, sizes)))
    return arithmetic.power(m, total(m, [arithmetic.power(m, x, order) for x in sizes]), 1 / order)


def product(m: Meter, values: Sequence[Decimal]) -> Decimal:
    return math.prod(values, start=ONE)
