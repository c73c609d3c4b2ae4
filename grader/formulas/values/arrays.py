"""Small vectors and matrices of balls."""

import operator
from collections.abc import Callable, Sequence

from flint import arb, arb_mat, ctx
from msgspec import Struct

from grader.formulas.errors import Undefined, Why
from grader.formulas.values import balls
from grader.formulas.values.balls import ONE, ZERO, Meter


class Array(Struct, eq=False):
    """Entries by rows, never changed. A column vector has no `cols`, and a row vector no `rows`."""

    rows: int | None
    cols: int | None
    data: Sequence[arb]

    def by_rows(self) -> list[list[arb]]:
        width = self.cols or 1
        return [list(self.data[k : k + width]) for k in range(0, len(self.data), width)]

    def by_columns(self) -> list[Sequence[arb]]:
        width = self.cols or 1
        return [self.data[k::width] for k in range(width)]

    def holding(self, data: Sequence[arb]) -> "Array":
        return Array(self.rows, self.cols, data)


Value = arb | Array
Values = dict[str, Value]


def shaped(rows: int | None, cols: int | None, data: Sequence[arb]) -> Value:
    return data[0] if rows is None and cols is None else Array(rows, cols, data)


def like(value: Value, data: Sequence[arb]) -> Value:
    return value.holding(data) if isinstance(value, Array) else data[0]


def column(data: Sequence[arb]) -> Array:
    return Array(len(data), None, data)


def as_array(value: Value) -> Array:
    return value if isinstance(value, Array) else Array(None, None, [value])


def entries(value: Value) -> Sequence[arb]:
    return value.data if isinstance(value, Array) else (value,)


def replaced(value: Value, changes: dict[int, arb]) -> Value:
    return like(value, [changes.get(k, x) for k, x in enumerate(entries(value))])


def diagonal(values: Sequence[arb]) -> Array:
    size = len(values)
    data = [ZERO] * (size * size)
    data[:: size + 1] = values
    return Array(size, size, data)


def transpose(value: Value) -> Value:
    if not isinstance(value, Array):
        return value
    if not (value.rows and value.cols):
        return Array(value.cols, value.rows, value.data)
    return Array(value.cols, value.rows, [x for line in value.by_columns() for x in line])


def elementwise(m: Meter, function: Callable[..., arb], *values: Value) -> Value:
    """Apply a function to matching entries, repeating a value along any axis that it lacks."""
    arrays = [value for value in values if isinstance(value, Array)]
    if not arrays:
        return function(m, *values)
    rows = max([array.rows or 0 for array in arrays]) or None
    cols = max([array.cols or 0 for array in arrays]) or None
    count = (rows or 1) * (cols or 1)
    m.spend(count * len(values))
    spread = []
    for value in values:
        data = entries(value)
        if cols and isinstance(value, Array) and value.rows and not value.cols:
            data = [x for x in data for _ in range(cols)]
        spread.append(list(data) * (count // len(data)))
    return Array(rows, cols, [function(m, *args) for args in zip(*spread, strict=True)])


def total(terms: Sequence[arb]) -> arb:
    return sum(terms, ZERO)


def dot(a: Sequence[arb], b: Sequence[arb]) -> arb:
    return sum(map(operator.mul, a, b), ZERO)


def largest(values: Sequence[arb]) -> arb:
    found = values[0]
    for x in values[1:]:
        found = x if x > found else found if found > x else found.max(x)
    return found


def smallest(values: Sequence[arb]) -> arb:
    return -largest([-x for x in values])


def multiply(m: Meter, a: Value, b: Value) -> Value:
    if not isinstance(a, Array):
        if not isinstance(b, Array):
            return a * b
        a, b = b, a
    if not isinstance(b, Array):
        m.spend(len(a.data))
        return a.holding([x * b for x in a.data])
    m.spend(4 + len(a.data) * (b.cols or 1) // 2)
    if not a.rows and not b.cols:
        return dot(a.data, b.data)
    inner = a.cols or 1
    product = arb_mat(a.rows or 1, inner, a.data) * arb_mat(inner, b.cols or 1, b.data)
    return Array(a.rows, b.cols, product.entries())


def eliminate(
    m: Meter, rows: list[list[arb]], width: int, tiny: arb = ZERO
) -> tuple[list[int], arb]:
    """Reduce the first `width` columns in place. Return the pivot columns and the determinant."""
    m.spend(len(rows) ** 2 * len(rows[0]) // 2)
    pivots: list[int] = []
    determinant = ONE
    for place in range(width):
        top = len(pivots)
        best = max(range(top, len(rows)), key=lambda k: rows[k][place].abs_lower(), default=None)
        if best is None or not m.sign(pivot := rows[best][place]) or abs(pivot) < tiny:
            determinant = ZERO
            continue
        rows[top], rows[best] = rows[best], rows[top]
        determinant *= pivot if best == top else -pivot
        lead = rows[top] = [x / pivot for x in rows[top]]
        for k, row in enumerate(rows):
            if k != top and not (factor := row[place]).is_zero():
                rows[k] = [x - factor * y for x, y in zip(row, lead, strict=True)]
        pivots.append(place)
    return pivots, determinant


def linear_step(columns: Sequence[Sequence[arb]], residual: Sequence[arb]) -> dict[int, arb]:
    """Changes to some unknowns that cancel a residual, given its slope in each unknown."""
    rows = [[*(line[k] for line in columns), -r] for k, r in enumerate(residual)]
    tiny = largest([x.abs_upper() for line in columns for x in line]) * balls.two_to(-60)
    pivots, _ = eliminate(Meter(10**9), rows, len(columns), tiny)
    return {place: rows[k][-1] for k, place in enumerate(pivots)}


def determinant(m: Meter, value: Value) -> arb:
    size = as_array(value).rows or 1
    m.spend(size**3 // 2)
    return arb_mat(size, size, entries(value)).det()


def rank(m: Meter, value: Value) -> arb:
    rows = as_array(value).by_rows()
    return arb(len(eliminate(m, rows, len(rows[0]))[0]))


def solve(m: Meter, matrix: Value, target: Value) -> Value:
    if not isinstance(matrix, Array):
        return elementwise(m, balls.divide, target, matrix)
    right, size = as_array(target), matrix.rows or 1
    m.spend(size**3)
    try:
        found = arb_mat(size, size, matrix.data).solve(arb_mat(size, right.cols or 1, right.data))
    except ZeroDivisionError:
        m.tied = True
        raise Undefined(Why.SINGULAR) from None
    return right.holding(found.entries())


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


def eigen(m: Meter, matrix: Array) -> tuple[list[arb], Array]:
    """The eigenvalues and eigenvectors (as columns) of a symmetric matrix, by Jacobi's rotations.

    flint's own solver refuses repeated eigenvalues.
    """
    if any(m.sign(x - y) for x, y in zip(matrix.data, entries(transpose(matrix)), strict=True)):
        raise Undefined(Why.DOMAIN)
    size = matrix.rows or 1
    a = [[x.mid() for x in row] for row in matrix.by_rows()]
    basis = diagonal([ONE] * size).by_rows()
    error = total([x.abs_upper() * balls.two_to(16 - ctx.prec) + x.rad() for x in matrix.data])
    while pairs := [(i, j) for i in range(size) for j in range(i) if abs(a[i][j]) > error]:
        for i, j in pairs:
            m.spend(4 * size)
            angle = arb.atan2(2 * a[i][j], (a[i][i] - a[j][j]).mid()) / 2
            sin, cos = angle.sin_cos()
            for table in (basis, a):
                for row in table:
                    x, y = row[i], row[j]
                    row[i], row[j] = (cos * x + sin * y).mid(), (cos * y - sin * x).mid()
            both = list(zip(a[i], a[j], strict=True))
            a[i] = [(cos * x + sin * y).mid() for x, y in both]
            a[j] = [(cos * y - sin * x).mid() for x, y in both]
    m.estimated = True
    blur = arb(0, balls.two_to(-ctx.prec * 3 // 4))
    values = [a[k][k] + arb(0, (size * error).abs_upper()) for k in range(size)]
    return values, matrix.holding([x + blur for row in basis for x in row])


def matrix_power(m: Meter, matrix: Array, exponent: arb) -> Value:
    count = m.whole(exponent)
    if count is None:
        values, basis = eigen(m, matrix)
        scales = diagonal([balls.power(m, x, exponent) for x in values])
        return multiply(m, multiply(m, basis, scales), transpose(basis))
    square = inverse(m, matrix) if count < 0 else matrix
    result: Value | None = None
    for place, bit in enumerate(reversed(f"{abs(count):b}")):
        square = multiply(m, square, square) if place else square
        if bit == "1":
            result = square if result is None else multiply(m, result, square)
    return diagonal([ONE] * (matrix.rows or 1)) if result is None else result


def norm(m: Meter, value: Value, order: Value | None = None) -> arb:
    """Without an order, the Euclidean or Frobenius norm."""
    data = entries(value)
    if isinstance(order, Array):
        raise Undefined(Why.DOMAIN)
    if order is None:
        return balls.sqrt(m, dot(data, data))
    sizes = [abs(x) for x in data]
    if isinstance(value, Array) and value.rows and value.cols:
        if order == 2:
            return balls.sqrt(
                m, largest(eigen(m, as_array(multiply(m, transpose(value), value)))[0])
            )
        if order != 1 and order.is_finite():
            raise Undefined(Why.DOMAIN)
        lines = value.holding(sizes).by_columns() if order == 1 else value.holding(sizes).by_rows()
        return largest([total(line) for line in lines])
    if not order.is_finite():
        return largest(sizes) if order > 0 else smallest(sizes)
    if order.is_zero():
        return arb(sum(m.sign(x) != 0 for x in data))
    return balls.power(m, total([balls.power(m, x, order) for x in sizes]), 1 / order)
