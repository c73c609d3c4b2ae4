"""Show a tree as plain text that reads back the same, and as LaTeX."""

from decimal import Decimal

from grader.formulas.names import split_name
from grader.formulas.spelling import GREEK
from grader.formulas.tree import Node, shown

# How tightly each operation binds; anything else is an atom.
_SUM, _ENTRYWISE, _PRODUCT, _POWER, _ATOM = 1, 2, 3, 4, 5
_LEVELS = {"add": _SUM, "neg": _SUM, "had": _ENTRYWISE, "pow": _POWER, "power": _POWER, "T": _POWER}
_LEVELS |= dict.fromkeys(["mul", "div", "star", "at", "cdot"], _PRODUCT)
_LATEX_LEVELS = _LEVELS | {"div": _POWER, "big": _ENTRYWISE, "deriv": _ENTRYWISE, "epow": _POWER}
RELATIONS = {"=": "=", "<=": r"\le", ">=": r"\ge", "<": "<", ">": ">", "!=": r"\ne"}
_COMMANDS = {"sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth", "exp", "det"}
_COMMANDS |= {"max", "min"}
_FENCES = {
    "abs": (r"\left\lvert ", r"\right\rvert "),
    "floor": (r"\left\lfloor ", r"\right\rfloor"),
    "ceil": (r"\left\lceil ", r"\right\rceil"),
    "inner": (r"\left\langle ", r"\right\rangle"),
    "sqrt": (r"\sqrt{", "}"),
}


def _digits(value: Decimal) -> str:
    return f"{value:f}" if abs(value.adjusted()) < 20 else f"{value:e}"


def plain(node: Node) -> str:
    node = shown(node)
    args = node.args
    match node.op:
        case "num":
            return _digits(node.value)
        case "sym" | "const":
            return str(node.value)
        case "neg":
            return "-" + _plain(args[0], _ENTRYWISE)
        case "add":
            return _sum([plain(a) if shown(a).op == "neg" else _plain(a, _ENTRYWISE) for a in args])
        case "mul" | "star" | "cdot" | "at" | "div":
            sign = {"div": "/", "at": "@"}.get(node.op, "*")
            return f" {sign} ".join(
                [_plain(args[0], _PRODUCT), *(_plain(a, _POWER) for a in args[1:])]
            )
        case "had":
            return f"{_plain(args[0], _POWER)} ⊙ {_plain(args[1], _POWER)}"
        case "pow" | "power":
            simple = shown(args[1]).op in ("num", "sym") and plain(args[1]) not in ("T", "t")
            return f"{_plain(args[0], _ATOM)}^{plain(args[1]) if simple else f'({plain(args[1])})'}"
        case "T":
            return _plain(args[0], _ATOM) + "ᵀ"
        case "index":
            base = plain(args[0]) if shown(args[0]).op == "sym" else f"({plain(args[0])})"
            return (
                f"{base}[{_plain_list(args[1:])}]"
                if base[0] != "("
                else f"{base}_({_plain_list(args[1:])})"
            )
        case "list":
            return f"[{_plain_list(args)}]"
        case "big":
            kind, name = node.value
            if args[2].op == "size":
                return f"({kind}_{name} ({plain(args[0])}))"
            if kind in ("max", "min"):
                return (
                    f"({kind}_({name} = {plain(args[1])} .. {plain(args[2])}) ({plain(args[0])}))"
                )
            return f"{kind}({plain(args[0])}, ({name}, {_plain_list(args[1:])}))"
        case "rel" | "and" | "or":
            return "(" + f" {node.value or node.op} ".join(map(plain, args)) + ")"
        case "axis":
            keep = ", keepdims=True" * node.value[1]
            return f"{plain(args[0])[:-1]}, axis={node.value[0]}{keep})"
        case "slope":
            return plain(args[0]).replace("(", "'(", 1)
        case "column" | "row":
            return f"({plain(args[0])})[{':, None' if node.op == 'column' else 'None, :'}]"
        case "eye" if args[0].op == "size":
            return "I"
        case "basis":
            return f"e_({plain(args[1])})"
        case "flat" | "sample":
            return plain(args[0])
        case "plus":
            return _plain(args[0], _ATOM) + "^{+}"
        case "bars":
            return f"|{plain(args[0])}|"
        case "all":
            return ":"
    names = {"deriv": "diff", "epow": "pow"}
    name = node.value if node.op in ("call", "user") else names.get(node.op, node.op)
    return f"{name}({_plain_list(tuple(arg for arg in args if arg.op != 'size'))})"


def _plain(node: Node, level: int) -> str:
    return plain(node) if _LEVELS.get(shown(node).op, _ATOM) >= level else f"({plain(node)})"


def _plain_list(nodes: tuple[Node, ...]) -> str:
    return ", ".join(map(plain, nodes))


def _sum(terms: list[str]) -> str:
    return terms[0] + "".join(f" - {t[1:]}" if t[0] == "-" else f" + {t}" for t in terms[1:])


def _latex_word(word: str) -> str:
    if word in GREEK:
        return f"\\{word}"
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"


def _latex_name(name: str) -> str:
    stem, marks = split_name(name)
    text, lower, upper = _latex_word(stem), [], ""
    for mark in marks:
        if mark in ("hat", "bar", "tilde"):
            text = f"\\{mark}{{{text}}}"
        elif mark in ("prime", "star"):
            upper += "'" if mark == "prime" else "^{*}"
        else:
            lower.append(mark if len(mark) == 2 and mark not in GREEK else _latex_word(mark))
    return text + "".join(f"_{{{','.join(lower)}}}" for _ in lower[:1]) + upper


def latex(node: Node) -> str:
    node = shown(node)
    args = node.args
    match node.op:
        case "num":
            digits, _, exponent = _digits(node.value).partition("e")
            return rf"\left({digits} \times 10^{{{int(exponent)}}}\right)" if exponent else digits
        case "sym":
            return _latex_name(node.value)
        case "const":
            return {"pi": r"\pi", "inf": r"\infty", "fro": "F"}.get(node.value, "e")
        case "neg":
            return "-" + _latex(args[0], _ENTRYWISE)
        case "add":
            return _sum([latex(a) if shown(a).op == "neg" else _latex(a, _ENTRYWISE) for a in args])
        case "mul" | "star" | "cdot" | "at":
            return _latex_product(args)
        case "had":
            return rf"{_latex(args[0], _POWER)} \odot {_latex(args[1], _POWER)}"
        case "div":
            return rf"\frac{{{latex(args[0])}}}{{{latex(args[1])}}}"
        case "pow" | "power":
            return f"{_latex_base(args[0])}^{{{latex(args[1])}}}"
        case "T":
            return _latex_base(args[0]) + r"^{\top}"
        case "index":
            base = _latex(args[0], _ATOM)
            return f"{f'{{{base}}}' if '_' in base else base}_{{{','.join(map(latex, args[1:]))}}}"
        case "list":
            rows = [" & ".join(map(latex, row.args if row.op == "list" else [row])) for row in args]
            return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"
        case "big":
            kind, name = node.value
            limits = f"={latex(args[1])}}}^{{{latex(args[2])}" if args[2].op != "size" else ""
            return f"\\{kind}_{{{_latex_name(name)}{limits}}} {_latex(args[0], _ENTRYWISE)}"
        case "cases":
            tests = [rf"\text{{if }} {_latex_condition(test)}" for test in args[1::2]]
            pairs = zip(args[::2], [*tests, r"\text{otherwise}"], strict=False)
            rows = [f"{latex(value)} & {test}" for value, test in pairs]
            return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"
        case "rel" | "and" | "or":
            return rf"\mathbf{{1}}\left[{_latex_condition(node)}\right]"
        case "deriv" if args[1].op == "size":
            return rf"\nabla \left[{latex(args[0])}\right]"
        case "deriv":
            return rf"\frac{{\partial}}{{\partial {latex(args[1])}}} \left[{latex(args[0])}\right]"
        case "slope":
            return latex(args[0]).replace(r"\left(", r"'\left(", 1)
        case "eye" | "ones" if len(args) == 1:
            letter = "I" if node.op == "eye" else r"\mathbf{1}"
            return letter if args[0].op == "size" else f"{letter}_{{{latex(args[0])}}}"
        case "basis":
            return f"e_{{{latex(args[1])}}}"
        case "bars":
            return rf"\left|{latex(args[0])}\right|"
        case "column" | "flat" | "sample":
            return _latex(args[0], _ATOM)
        case "plus":
            return _latex_base(args[0]) + "^{+}"
        case "row":
            return _latex_base(args[0]) + r"^{\top}"
        case "all":
            return ":"
        case "axis":
            inside = f"{_latex_list(args[0].args)}, \\mathrm{{axis}}={node.value[0]}"
            return rf"{_operator(args[0].value)}\left({inside}\right)"
        case "user":
            return rf"{_latex_name(node.value)}\left({_latex_list(args)}\right)"
    name = node.value if node.op == "call" else {"epow": "pow"}.get(node.op, node.op)
    return _latex_call(name, tuple(arg for arg in args if arg.op != "size"))


def _latex_call(name: str, args: tuple[Node, ...]) -> str:
    match name, args:
        case _ if name in _FENCES:
            return _FENCES[name][0] + _latex_list(args) + _FENCES[name][1]
        case "norm", (inside, *order):
            return rf"\left\|{latex(inside)}\right\|" + "".join(f"_{{{latex(p)}}}" for p in order)
        case "inv", (inside,):
            return _latex_base(inside) + "^{-1}"
        case "factorial", (inside,):
            return _latex_base(inside) + "!"
        case "factorial2", (inside,):
            return _latex_base(inside) + "!!"
        case "binomial", (n, k):
            return rf"\binom{{{latex(n)}}}{{{latex(k)}}}"
        case "root", (inside, degree):
            return rf"\sqrt[{latex(degree)}]{{{latex(inside)}}}"
        case "kronecker", (i, j):
            return rf"\delta_{{{latex(i)},{latex(j)}}}"
        case "log", (inside, base):
            return rf"\log_{{{latex(base)}}}\left({latex(inside)}\right)"
    return rf"{_operator(name)}\left({_latex_list(args)}\right)"


def _operator(name: str) -> str:
    special = {"log": r"\ln", "log2": r"\log_{2}", "log10": r"\log_{10}", "gamma": r"\Gamma"}
    word = "tr" if name == "trace" else name.replace("_", "")
    return special.get(name) or (f"\\{name}" if name in _COMMANDS else rf"\operatorname{{{word}}}")


def _latex(node: Node, level: int) -> str:
    tight = _LATEX_LEVELS.get(shown(node).op, _ATOM) >= level
    return latex(node) if tight else rf"\left({latex(node)}\right)"


def _latex_base(node: Node) -> str:
    text = _latex(node, _ATOM)
    return rf"\left({text}\right)" if text.endswith(("^{-1}", "!", "^{*}", "'")) else text


def _latex_list(nodes: tuple[Node, ...]) -> str:
    return ", ".join(map(latex, nodes))


def _latex_product(factors: tuple[Node, ...]) -> str:
    text = _latex(factors[0], _PRODUCT)
    for place, factor in enumerate(factors[1:], 2):
        last_sum = place == len(factors) and shown(factor).op == "big"
        part = latex(factor) if last_sum else _latex(factor, _POWER)
        numeric = part[0].isdigit() or (part.startswith(r"\frac") and text[-1].isdigit())
        text += (r" \cdot " if numeric else " ") + part
    return text


def _latex_condition(node: Node) -> str:
    node = shown(node)
    if node.op == "rel":
        return f" {RELATIONS[node.value]} ".join(map(latex, node.args))
    if node.op in ("and", "or"):
        parts = [_latex_condition(a) if a.op == "rel" else latex(a) for a in node.args]
        return rf" \text{{ {node.op} }} ".join(parts)
    return latex(node)
