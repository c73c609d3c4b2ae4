"""Derivatives and solutions in closed form, from sympy.

sympy is given objects built from the tree, never text. What it returns is printed, read like any
other formula, and confirmed numerically. Its running time has no bound, so this is for authors'
formulas, not for students'.
"""

from functools import reduce
from typing import Any

from grader.formulas.comparing import compare
from grader.formulas.equations import Equation, same_solutions, sides
from grader.formulas.errors import BadDeclaration, Unreadable
from grader.formulas.formula import Formula, Program, read, read_authored
from grader.formulas.scope import Scope
from grader.formulas.shapes import settled
from grader.formulas.syntax import Parsed
from grader.formulas.tree import Node, operation

_RENAMED = {"abs": "Abs", "ceil": "ceiling", "max": "Max", "min": "Min", "lgamma": "loggamma"}
_RENAMED |= {"kronecker": "KroneckerDelta"}
_KEPT = "exp log sqrt sign floor factorial binomial gamma erf sin cos tan cot sec csc sinh cosh"
_KEPT += " tanh coth sech csch asin acos atan asinh acosh atanh"
_RENAMED |= {name: name for name in _KEPT.split()}
# The ways in which sympy says that it cannot.
_BEYOND_SYMPY = (NotImplementedError, TypeError, ValueError, AttributeError, IndexError, KeyError)


def differentiate(formula: str | Formula, variable: str, scope: Scope) -> Formula | None:
    """The derivative in closed form, or None where sympy finds none."""
    body, target = read_authored(formula, scope), read_authored(variable, scope)
    tree = operation("deriv", body.parsed.tree, target.parsed.tree)
    try:
        wanted = Formula(body.text, Parsed(tree, body.parsed.numpy), scope)
    except Unreadable as error:
        raise BadDeclaration(str(error)) from None
    if not isinstance(wanted.program, Program):
        return None
    try:
        result = _Translator(scope, wanted.program).convert(wanted.tree, {})
        text = _printed(result)
    except _BEYOND_SYMPY:
        return None
    for candidate in (text, f"({text})ᵀ"):
        if (verdict := compare(wanted, candidate, scope)).equal:
            return verdict.answer
    return None


def solve(equation: Equation, unknown: str, scope: Scope) -> Formula | None:
    """The one solution for a scalar unknown, or None where sympy finds none or several."""
    import sympy

    try:
        left, relation, right = sides(equation, scope)
    except Unreadable as error:
        raise BadDeclaration(f"The equation cannot be read. {error}") from None
    target = read_authored(unknown, scope)
    programs = [side.program for side in (left, right, target) if isinstance(side.program, Program)]
    if relation != "=" or len(programs) < 3:
        return None
    translator = _Translator(scope, *programs)
    try:
        a, b, x = (translator.convert(program.node, {}) for program in programs)
        texts = [_printed(found) for found in sympy.solve(a - b, x)]
        candidates = [read(text, scope) for text in texts]
    except _BEYOND_SYMPY:
        return None
    confirmed = [
        c for c in candidates if same_solutions((left, right), (target, c), unknown, scope).equal
    ]
    return confirmed[0] if confirmed else None


def _printed(expression: Any) -> str:
    from sympy.printing.str import StrPrinter

    def function(name: str) -> Any:
        return lambda printer, call: f"{name}({printer.stringify(call.args, ', ')})"

    rules = {
        "_print_Exp1": lambda printer, _: "exp(1)",
        "_print_Identity": function("eye"),
        "_print_ZeroMatrix": function("zeros"),
        "_print_OneMatrix": function("ones"),
        "_print_Transpose": function("transpose"),
        "_print_HadamardProduct": function("multiply"),
        "_print_Heaviside": lambda printer, step: f"heaviside({printer.doprint(step.args[0])})",
    }
    return str(type("Printer", (StrPrinter,), rules)().doprint(expression))


class _Translator:
    """Arrays become indexed symbols if the formulas use their entries, and matrices otherwise."""

    def __init__(self, scope: Scope, *programs: Program) -> None:
        import sympy

        self.sympy, self.scope = sympy, scope
        self.indexed = any(node.op == "index" for program in programs for node in program.nodes)

    def convert(self, node: Node, bound: dict[str, Any]) -> Any:
        sympy = self.sympy
        match node.op:
            case "num":
                return sympy.Rational(*node.value.as_integer_ratio())
            case "const":
                return {"pi": sympy.pi, "e": sympy.E}[node.value]
            case "sym":
                return bound[node.value] if node.value in bound else self._symbol(node.value, bound)
            case "as":
                return self.convert(node.args[node.args[0].op in ("user", "slope")], bound)
            case "size" if isinstance(size := settled(node.value), Node):
                return self.convert(size, bound)
            case "let":
                given = [self.convert(arg, bound) for arg in node.args[1:]]
                return self.convert(node.args[0], bound | dict(zip(node.value, given, strict=True)))
            case "big":
                index = sympy.Symbol(node.value[1], integer=True)
                body, *limits = (
                    self.convert(arg, bound | {index.name: index}) for arg in node.args
                )
                return {"sum": sympy.Sum, "prod": sympy.Product}[node.value[0]](
                    body, (index, *limits)
                )
            case "index" if (built := self.scope.definitions.get(node.args[0].value)) is not None:
                given = [self.convert(arg, bound) for arg in node.args[1:]]
                return self.convert(
                    built.args[0], bound | dict(zip(built.value, given, strict=True))
                )
        return self._applied(node, [self.convert(arg, bound) for arg in node.args])

    def _symbol(self, name: str, bound: dict[str, Any]) -> Any:
        sympy = self.sympy
        if name in self.scope.definitions:
            return self.convert(self.scope.definitions[name], bound)
        kind = self.scope.kinds[name]
        if kind.rank and self.indexed:
            return sympy.IndexedBase(name, real=True)
        if kind.rank:
            sizes = [size or "1" for size in (kind.rows, kind.cols)]
            return sympy.MatrixSymbol(
                name, *(int(s) if s.isdigit() else self._symbol(s, {}) for s in sizes)
            )
        positive = (
            kind.domain.low >= 0 and kind.domain.low.max(0) not in kind.domain
        ) or kind.domain.low > 0
        return sympy.Symbol(
            name, real=True, positive=positive or None, integer=kind.domain.whole or None
        )

    def _applied(self, node: Node, args: list[Any]) -> Any:
        sympy = self.sympy
        matrix = bool(args) and getattr(args[0], "is_Matrix", False)
        match node.op, node.value:
            case "neg", _:
                return -args[0]
            case "add", _:
                return reduce(lambda a, b: a + b, args)
            case "mul", _:
                return self._number(reduce(lambda a, b: self._number(a) * b, args))
            case "div", _:
                return args[0] / args[1]
            case "pow", _:
                return args[0] ** args[1]
            case "T", _:
                return args[0].T if matrix else args[0]
            case "index", _:
                return args[0][tuple(args[1:])]
            case "eye", _:
                return sympy.Identity(args[0])
            case "ones", _:
                return sympy.OneMatrix(args[0], args[1] if args[1:] else 1)
            case "deriv", _:
                return self._derivative(*args)
            case "call", "norm" if matrix and len(args) == 1:
                return sympy.sqrt(sympy.Trace(args[0].T * args[0]))
            case "call", "inner":
                return sympy.Trace(args[0].T * args[1])
            case "call", ("trace" | "det" | "inv") if matrix:
                return {"trace": sympy.Trace, "det": sympy.Determinant, "inv": sympy.Inverse}[
                    node.value
                ](*args)
            case "call", "sigmoid":
                return 1 / (1 + sympy.exp(-args[0]))
            case "call", name if name in _RENAMED and not matrix:
                return getattr(sympy, _RENAMED[name])(*args)
        raise NotImplementedError(node.op)

    def _derivative(self, body: Any, variable: Any) -> Any:
        """sympy gives 0 for a function of traces by a matrix, so apply the chain rule here."""
        sympy = self.sympy
        if not variable.is_Matrix or body.is_Matrix:
            return body.diff(variable).doit()
        inner = sorted(body.atoms(sympy.Trace, sympy.Determinant), key=str)
        stand_ins = {part: sympy.Dummy() for part in inner if part.has(variable)}
        outer, back = body.xreplace(stand_ins), {u: part for part, u in stand_ins.items()}
        terms = [outer.diff(u).xreplace(back) * part.diff(variable) for u, part in back.items()]
        return sum(terms, sympy.ZeroMatrix(*variable.shape))

    def _number(self, value: Any) -> Any:
        """sympy keeps `x^T y` as a 1 × 1 matrix, which cannot be added to a number."""
        return self.sympy.Trace(value) if getattr(value, "shape", None) == (1, 1) else value
