"""The grammar of operators, by recursive descent.

It is not a table-driven grammar because the reading depends on the declared names, on spaces and
on which bars are open, and because it must cost nothing to start. From loosest to tightest:

    condition   or, and, relations
    expression  + -
    term        elementwise product
    product     * / @ and factors side by side
    factor      signs, powers, indices, transposes, factorials
    primary     numbers, names, brackets, and the forms of the modules imported below
"""

from decimal import Decimal
from itertools import pairwise, takewhile

from grader.formulas import brackets, calculus, calls, postfix
from grader.formulas.cursor import BRACKETS, CLOSERS, RELATIONS, STARTS, Cursor, repeatable
from grader.formulas.errors import Unreadable
from grader.formulas.lexer import Token
from grader.formulas.names import Vocabulary
from grader.formulas.tree import (
    ALL,
    SIZE,
    Node,
    call,
    number,
    operation,
    symbol,
)

_PRODUCTS = {"*": "star", "@": "at", "\\cdot": "cdot", "\\times": "mul"}
_MAX_DIGITS = 200


def _joined(sign: Token | None, parts: list[Node]) -> Node:
    """Conditions joined by `and` or `or`. Between numbers, `∧` and `∨` are min and max."""
    if sign is None:
        return parts[0]
    if all(part.op in brackets.CONDITIONS for part in parts):
        return operation(sign.kind, *parts)
    if sign.text in ("\\wedge", "\\vee") and not any(p.op in brackets.CONDITIONS for p in parts):
        return call("min" if sign.kind == "and" else "max", *parts, at=parts[0].at)
    raise Unreadable(sign.at, f"`{sign.text}` joins conditions.", "Give one formula.")


class Parser(Cursor):
    def __init__(self, tokens: list[Token], words: Vocabulary, eager_bars: bool = False) -> None:
        super().__init__(tokens, words)
        # Whether a bar inside bars opens a new pair when it could, as in `|a|b| + c|`.
        self.eager_bars = eager_bars
        self.bound: list[str] = []
        # How many brackets are open round a row whose entries spaces separate, as in `[1 2; 3 4]`.
        self.in_row: int | None = None

    def condition(self) -> Node:
        options = [self._conjunction()]
        sign = None
        while self.kind == "or":
            sign = self.take()
            options.append(self._conjunction())
        either = _joined(sign, options)
        if self.kind == "if" and "end" not in self.open[-1:]:
            self.take()
            with self.deeper():
                test = self.condition()
                self.expect("else", "Write `a if condition else b`.")
                return operation("cases", either, test, self.condition())
        return either

    def _conjunction(self) -> Node:
        parts, sign = [], None
        while True:
            left = self.expression()
            if self.kind not in (*RELATIONS, "!="):
                parts.append(left)
            while relation := self.accept(*RELATIONS, "!="):
                right = self.expression()
                parts.append(Node("rel", (left, right), relation.kind, left.at))
                left = repeatable(right)
            if self.kind != "and":
                return _joined(sign, parts)
            sign = self.take()

    def expression(self) -> Node:
        terms = [self._signed_term()]
        while self.kind in ("+", "-"):
            if self.in_row == len(self.open) and self.token.spaced and not self.peek().spaced:
                break
            terms.append(self._signed_term())
        return terms[0] if len(terms) == 1 else operation("add", *terms)

    def _signed_term(self) -> Node:
        at = self.token.at
        negative = self._signs()
        term = self.term()
        return Node("neg", (term,), None, at) if negative else term

    def _signs(self) -> bool:
        negative = False
        while sign := self.accept("+", "-"):
            negative ^= sign.kind == "-"
        return negative

    def term(self, first: Node | None = None) -> Node:
        left = self._product(first)
        while sign := self.accept("\\odot", "\\otimes"):
            right = self._product(None)
            both = left, right
            left = operation("had", *both) if sign.kind == "\\odot" else call("kron", *both)
        return left

    def _product(self, first: Node | None) -> Node:
        factors = [first or self.factor()]
        while True:
            if self.starts_factor():
                self._check_neighbours()
                factors.append(self.factor())
                continue
            left = factors[0] if len(factors) == 1 else operation("mul", *factors)
            if sign := self.accept(*_PRODUCTS):
                factors = [operation(_PRODUCTS[sign.kind], left, self._run(sign.kind))]
            elif sign := self.accept("//", "\\mod"):
                both = left, self.factor()
                whole = call("floor", operation("div", *both), at=left.at)
                factors = [whole if sign.kind == "//" else call("mod", *both, at=left.at)]
                if self.starts_factor():
                    raise Unreadable(
                        sign.at, "It is ambiguous what this divides by.", "Add brackets."
                    )
            elif slash := self.accept("/"):
                below = self._divisor()
                self._check_slash(slash, left, below)
                factors = [operation("div", left, below)]
            else:
                return left

    def _divisor(self) -> Node:
        """Nobody divides by a row, so in `u'Su / u'u` the divisor runs on to the next vector."""
        factors = [self.factor()]
        first = factors[0]
        row = first.op == "T" or (first.op == "pow" and first.args[1] == symbol("T"))
        row = row and first.args[0].op == "sym" and self.words.rank(first.args[0].value) == 1
        while row and self.starts_factor():
            factors.append(last := self.factor())
            row = last.op in ("pow", "T", "call") or self.words.rank(last.value or "") == 2
        return first if len(factors) == 1 else operation("mul", *factors)

    def _opens_array(self) -> bool:
        """Whether a norm starts here, or a bracket that holds whole vectors or matrices."""
        if self.kind in ("\\|", "\\lVert") or self.kind == self.peek().kind == "|":
            return True
        rest = self.tokens[self.place :] if self.kind == "(" else []
        inside = takewhile(lambda pair: pair[0].kind != ")", pairwise(rest))
        return any(self.words.rank(a.text) and b.kind not in ("_", "[") for a, b in inside)

    def _run(self, sign: str) -> Node:
        """What follows a product sign. A dot product takes all of `A x` in `y · A x`."""
        factors = [self.factor()]
        while sign == "\\cdot" and self.starts_factor():
            self._check_neighbours()
            factors.append(self.factor())
        return factors[0] if len(factors) == 1 else operation("mul", *factors)

    def starts_factor(self) -> bool:
        kind = self.kind
        if self.in_row == len(self.open) and self.token.spaced:
            return False
        if kind in ("|", "\\|") and self.open[-1:] == [kind]:
            # Nobody writes `|2|x`, so in `|2|x| - 1|` the second bar opens.
            coefficient = self.peek(-1).kind == "num" and self.peek(-2).kind == kind
            # Nor `|x|y|-a|`, unless the `|y|` is inside.
            ahead = self.peek(2).kind == kind and self.peek(3).kind in ("+", "-")
            coefficient |= ahead and self.peek(-2).kind == kind and not self.token.spaced
            if not (self.eager_bars or coefficient) or self.peek().kind not in STARTS - {kind}:
                return False
            later = sum(token.kind == kind for token in self.tokens[self.place + 1 :])
            return later > self.open.count(kind)
        return kind in STARTS

    def _check_neighbours(self) -> None:
        before, token = self.tokens[self.place - 1], self.token
        raised = self.place > 1 and self.tokens[self.place - 2].kind in ("^", "**")
        if token.kind == "num" and before.kind == "num" and not (raised and token.spaced):
            advice = "Put an operator between them, or join the digits."
            raise Unreadable(token.at, "Two numbers stand side by side.", advice)
        ones = token.text == "11" and self.peek().kind == "^"  # As in `λ11ᵀ`.
        if token.kind == "num" and before.kind == "name" and not (token.spaced or raised or ones):
            name, digits = before.text, token.text
            advice = f"Write `{name}^{digits}` for a power or `{digits}*{name}` for a product."
            raise Unreadable(before.at, f"`{name}{digits}` is not a symbol here.", advice)
        fraction = [self.peek(k).kind for k in range(7)]
        mixed = fraction == ["\\frac", "{", "num", "}", "{", "num", "}"]
        if mixed and before.kind == "num" and not raised:
            advice = "Put `+` or `*` between the number and the fraction."
            raise Unreadable(token.at, "This could be a mixed number or a product.", advice)

    def _check_slash(self, slash: Token, above: Node, below: Node) -> None:
        """Refuse `1/2x`, which some read as x/2 and others as 1/(2x)."""
        if not self.starts_factor():
            return
        token = self.token
        # Nobody divides by an array, and `1/n sum(...)` is a mean.
        if self.words.rank(token.text) and self.peek().kind not in ("_", "["):
            return
        if token.kind != "name" and token.text in ("sum", "prod"):
            return
        above = above.args[0] if above.op == "neg" else above
        if above.op == below.op == "num" and (token.text == "log" or self._opens_array()):
            return
        if self.tokens[self.place - 1].kind in (")", "]"):
            clear = token.spaced or token.kind != "(" or below.op != "add"
        else:
            simple = above.op == "num" or token.kind not in ("name", "const", "num")
            clear = token.spaced and simple
        if not clear:
            message = "It is ambiguous how much of this is under the `/`."
            raise Unreadable(slash.at, message, "Add brackets: `(1/2) x` or `1/(2 x)`.")

    def factor(self) -> Node:
        with self.deeper():
            at = self.token.at
            negative = self._signs()
            node = postfix.attached(self, self.primary())
            return Node("neg", (node,), None, at) if negative else node

    def argument(self) -> Node:
        """The argument of a LaTeX command: a group, or one digit or symbol."""
        token = self.token
        if token.kind == "num" and len(token.text) > 1 and token.text.isdigit():
            rest = Token("num", token.text[1:], token.at + 1, False)
            self.tokens[self.place : self.place + 1] = [token._replace(text=token.text[0]), rest]
        with self.deeper():
            return self.primary()

    def primary(self) -> Node:
        token = self.token
        if derivative := calculus.derivative(self):
            return derivative
        if token.kind in CLOSERS or token.kind == "begin":
            inside = brackets.bracketed(self)
            if inside.op in brackets.CONDITIONS:
                self._mark_connective()
            return inside
        if token.kind not in STARTS:
            raise self.unexpected()
        self.take()
        match token.kind:
            case "num":
                return self._number(token)
            case "const":
                return Node("const", (), token.text, token.at)
            case "name":
                return self._name(token)
            case "function" | "operator":
                return calls.function(self, token)
            case "\\frac":
                return Node("div", (self.argument(), self.argument()), None, token.at)
            case "\\binom":
                return call("binomial", self.argument(), self.argument(), at=token.at)
            case "\\ones":
                font = "open" if token.text == "\\openone" else "bold"
                return postfix.ones(self, token.at, bool(self.accept("_")), font)
            case "\\sqrt" | "\\surd":
                return calls.root(self, token)
        raise Unreadable(token.at, "This derivative is incomplete.", "Write `diff(f, x)`.")

    def _mark_connective(self) -> None:
        """Between two conditions in brackets, `&` is `and` and `|` is `or`, as in numpy."""
        place, sign = self.place, self.token
        if sign.kind in ("&", "|") and self.peek().kind == "(" and self.open[-1:] != ["end"]:
            level = 0
            for token in self.tokens[place + 1 :]:
                level += (token.kind == "(") - (token.kind == ")")
                if not level:
                    return
                if token.kind in (*RELATIONS, "!="):
                    self.tokens[place] = sign._replace(kind="and" if sign.kind == "&" else "or")
                    return

    def _number(self, token: Token) -> Node:
        digits, _, power = token.text.lower().partition("e")
        if len(digits) > _MAX_DIGITS or len(power.lstrip("+-0")) > 4 or len(power) > 9:
            advice = f"The limits are {_MAX_DIGITS} digits and an exponent of 9999."
            raise Unreadable(token.at, "This number is too large.", advice)
        if token.text == "1" and self.kind in BRACKETS and not self.token.spaced:
            return self.attempt(lambda: brackets.test(self)) or number(1, token.at)
        return number(Decimal(token.text), token.at)

    def _name(self, token: Token) -> Node:
        name, entry = token.text, self.words.entries.get(token.text)
        if name in self.bound:
            return symbol(name, token.at)
        if entry is not None:
            return calls.declared(self, token, entry)
        if self.kind == "_" and (matrix := self.words.matrix_of(name)):
            # A sample `x_i` is a column in every convention, unlike the row `X_i`.
            return operation(
                "sample", postfix.subscripted(self, symbol(matrix, token.at), self.take())
            )
        if self.kind == "^" and self.peek(2).kind == "(" and (matrix := self.words.matrix_of(name)):
            self.take()
            if index := postfix.sample_number(self):
                return operation("sample", operation("index", symbol(matrix, token.at), index))
            self.place -= 1
        if name == "I":
            test = self.attempt(lambda: brackets.test(self)) if self.kind in BRACKETS else None
            return test or Node("eye", (SIZE,), None, token.at)
        if name == "C" and self.kind == "(":
            return calls.function(self, token._replace(text="binomial"))
        return symbol(name, token.at)

    def index(self) -> Node:
        return ALL if self.accept(":", "\\cdot", "*") else self.condition()

    def exponent(self) -> Node:
        return postfix.raised_to(self)

    def subscripts(self, rank: int | None = None) -> list[Node]:
        return postfix.subscripts(self, rank)

    def with_postfixes(self, node: Node) -> Node:
        return postfix.attached(self, node)
