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

from grader.formulas import brackets, calculus, calls
from grader.formulas.cursor import BRACKETS, CLOSERS, RELATIONS, Cursor, TooComplex
from grader.formulas.errors import Unreadable
from grader.formulas.lexer import Token
from grader.formulas.names import Vocabulary
from grader.formulas.tree import (
    ALL,
    MAX_NESTING,
    ONE,
    SIZE,
    Node,
    call,
    number,
    operation,
    symbol,
    walk,
)

_STARTS = {"num", "name", "const", "function", "begin", "\\frac", "\\binom", "\\sqrt", "\\surd"}
_STARTS |= {"operator", "\\ones", "\\nabla", "\\partial", *CLOSERS}
_PRODUCTS = {"*": "star", "@": "at", "\\cdot": "cdot", "\\times": "mul"}
_MAX_DIGITS = 200
_TRANSPOSES = [("\\top",), ("'",), ("T",), ("t",)]


class Parser(Cursor):
    def __init__(self, tokens: list[Token], words: Vocabulary, eager_bars: bool = False) -> None:
        super().__init__(tokens, words)
        # Whether a bar inside bars opens a new pair when it could, as in `|a|b| + c|`.
        self.eager_bars = eager_bars
        self.bound: list[str] = []

    def condition(self) -> Node:
        options = [self._conjunction()]
        while self.accept("or"):
            options.append(self._conjunction())
        either = options[0] if len(options) == 1 else operation("or", *options)
        if self.kind == "if" and "end" not in self.open[-1:]:
            self.take()
            with self.deeper():
                test = self.condition()
                self.expect("else", "Write `a if condition else b`.")
                return operation("cases", either, test, self.condition())
        return either

    def _conjunction(self) -> Node:
        parts = []
        while True:
            left = self.expression()
            if self.kind not in (*RELATIONS, "!="):
                parts.append(left)
            while relation := self.accept(*RELATIONS, "!="):
                right = self.expression()
                parts.append(Node("rel", (left, right), relation.kind, left.at))
                left = right
            if not self.accept("and"):
                return parts[0] if len(parts) == 1 else operation("and", *parts)

    def expression(self) -> Node:
        terms = [self._signed_term()]
        while self.kind in ("+", "-"):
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
            elif slash := self.accept("/"):
                below = self.factor()
                self._check_slash(slash, left, below)
                factors = [operation("div", left, below)]
            else:
                return left

    def _run(self, sign: str) -> Node:
        """What follows a product sign. A dot product takes all of `A x` in `y · A x`."""
        factors = [self.factor()]
        while sign == "\\cdot" and self.starts_factor():
            self._check_neighbours()
            factors.append(self.factor())
        return factors[0] if len(factors) == 1 else operation("mul", *factors)

    def starts_factor(self) -> bool:
        kind = self.kind
        if kind in ("|", "\\|") and self.open[-1:] == [kind]:
            # Nobody writes `|2|x`, so in `|2|x| - 1|` the second bar opens.
            coefficient = self.peek(-1).kind == "num" and self.peek(-2).kind == kind
            if not (self.eager_bars or coefficient) or self.peek().kind not in _STARTS - {kind}:
                return False
            later = sum(token.kind == kind for token in self.tokens[self.place + 1 :])
            return later > self.open.count(kind)
        return kind in _STARTS

    def _check_neighbours(self) -> None:
        before, token = self.tokens[self.place - 1], self.token
        raised = self.place > 1 and self.tokens[self.place - 2].kind in ("^", "**")
        if token.kind == "num" and before.kind == "num" and not (raised and token.spaced):
            advice = "Put an operator between them, or join the digits."
            raise Unreadable(token.at, "Two numbers stand side by side.", advice)
        if token.kind == "num" and before.kind == "name" and not token.spaced and not raised:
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
            node = self.postfix(self.primary())
            return Node("neg", (node,), None, at) if negative else node

    def postfix(self, node: Node) -> Node:
        for _ in range(MAX_NESTING):
            token = self.token
            if token.kind in ("^", "**"):
                self.take()
                node = self._raised(node, token)
            elif self.accept("'"):
                if node.value not in (1, 11) and not any(map(self._may_be_array, walk(node))):
                    message = "A prime means a transpose, but this is a number."
                    raise Unreadable(token.at, message, "Write a derivative as `diff(f, x)`.")
                node = operation("T", node)
            elif self.accept("\\top"):
                node = operation("T", node)
            elif self.accept("!"):
                if self.kind == "!":
                    advice = "Write `(n!)!`, or a product."
                    raise Unreadable(token.at, "A double factorial is not known.", advice)
                node = call("factorial", node, at=node.at)
            elif self.accept("%"):
                if self.starts_factor():
                    raise Unreadable(token.at, "`%` means per cent here.", "Write `mod(a, b)`.")
                node = operation("div", node, number(100))
            elif self.accept("_"):
                node = self._subscripted(node, token)
            elif token.kind == "attribute":
                node = calls.method(self, node)
            elif token.kind == "[" and not token.spaced and self._indexable(node):
                node = brackets.indexed(self, node)
            else:
                return node
        raise TooComplex(self.token.at)

    def _may_be_array(self, node: Node) -> bool:
        if node.op == "sym":
            return self.words.rank(node.value) != 0
        return node.op in ("list", "eye", "ones", "zeros", "basis", "user")

    def _indexable(self, node: Node) -> bool:
        if node.op == "sym":
            return self.words.rank(node.value) != 0
        if node.op == "index":
            return (
                self.tokens[self.place - 1].kind == "]" and self.words.rank(node.args[0].value) == 2
            )
        # After a bracket, `[i]` is an index and `[1 - p]` is a factor.
        inside = self.peek()
        short = self.peek(2).kind in ("]", ",") and self.words.can_index(inside.text)
        closed = self.tokens[self.place - 1].kind in (")", "attribute")
        return closed and (short or inside.kind in (":", "None"))

    def _raised(self, base: Node, caret: Token) -> Node:
        for signs in _TRANSPOSES:
            if signs[0] in self.words.entries or signs[0] in self.bound:
                continue
            for opener, closer in ((), ()), (("{",), ("}",)), (("(",), (")",)):
                if signs != ("t",) or self.words.rank(base.value) or base.op != "sym":
                    if self.accept_all(*opener, *signs, *closer):
                        return operation("T", base)
                    if self.accept_all(*opener, "-", *signs, *closer):
                        return operation("T", call("inv", base, at=base.at))
        for sign in ("+", "\\dagger"):
            if self.accept_all("{", sign, "}") or (
                (sign != "+" or self.words.rank(base.value) == 2) and self.accept_all(sign)
            ):
                return call("pinv", base, at=base.at)
        if self.accept_all("{", "-", "1", "T", "}"):
            return operation("T", call("inv", base, at=base.at))
        if (
            self.kind == "{"
            and self.peek().text == "T"
            and self.accept_all("{", "T", "-", "1", "}")
        ):
            return call("inv", operation("T", base), at=base.at)
        exponent = self.exponent()
        last = self.tokens[self.place - 1]
        if base.op == "const" and base.value == "e" and last.kind not in CLOSERS.values():
            negative = exponent.op == "neg"
            tight = self.kind == "name" and not self.token.spaced
            if tight and (negative or last.kind == "num"):
                advice = "Add brackets: `e^(2 x)` or `(e^2) x`."
                raise Unreadable(caret.at, "It is ambiguous where this exponent ends.", advice)
        return operation("pow" if caret.kind == "^" else "power", base, exponent)

    def exponent(self) -> Node:
        with self.deeper():
            negative = self._signs()
            braced = self.kind == "{"
            node = self.primary()
            if self.kind in ("_", "[") and node.op == "sym" and self.words.rank(node.value):
                mark = self.accept("_")
                node = self._subscripted(node, mark) if mark else brackets.indexed(self, node)
            transposed = self.peek().kind == "\\top" or self.peek().text == "T"
            if not braced and not transposed and (caret := self.accept("^", "**")):
                node = self._raised(node, caret)
            return operation("neg", node) if negative else node

    def subscripts(self, rank: int | None = None) -> list[Node]:
        """The indices after an underscore. Unless there is only one, `ij` and `12` are two."""
        if self.kind not in ("{", "("):
            return [self.primary()]
        start = self.place
        items = self.enclosed(lambda: brackets.indices(self))
        if rank == 1 or len(items) > 1:
            return items
        inside = self.tokens[start + 1 : self.place - 1]
        if items[0].op == "mul" and len(inside) == 2:
            return list(items[0].args)
        if len(inside) == 1 and len(inside[0].text) == 2 and inside[0].text.isdigit():
            return [number(digit, inside[0].at) for digit in inside[0].text]
        return items

    def _subscripted(self, node: Node, mark: Token) -> Node:
        if self.accept_all("+") or self.accept_all("{", "+", "}"):
            return call("relu", node, at=node.at)
        if node.op in ("pow", "T") and node.args[0].op == "sym":  # x^2_i is x_i^2.
            return node.having(self._subscripted(node.args[0], mark), *node.args[1:])
        name = node.value if node.op == "sym" else None
        rank = self.words.rank(name or "")
        for accent in ("bar", "hat", "tilde"):
            if self.accept_all("{", accent, "}") or self.accept_all("{", *accent, "}"):
                if accent == "bar" and rank == 1:
                    return call("mean", node, at=node.at)
                advice = "Use the symbols that the question names."
                raise Unreadable(node.at, f"`{name or ''}_{accent}` is not a symbol here.", advice)
        if node == ONE:
            return self._ones(node.at, subscripted=True)
        items = self.subscripts(rank)
        if name == "delta" and not rank and len(items) == 2:
            return call("kronecker", *items, at=node.at)
        if node.op == "eye" and len(items) == 1:
            return node.having(items[0])
        if node.op == "const" and node.value == "e" and len(items) == 1:
            return Node("basis", (SIZE, items[0]), None, node.at)
        if rank == 0:
            advice = "Use the symbols that the question names."
            raise Unreadable(mark.at, f"`{name}` is a number, so it has no such subscript.", advice)
        return operation("index", node, *items)

    def _ones(self, at: int, subscripted: bool) -> Node:
        """A bold 1 is a vector of ones, or an indicator if a condition goes with it."""
        inside = SIZE
        if subscripted:
            inside = self.enclosed(self.condition) if self.kind in BRACKETS else self.primary()
        elif self.kind in BRACKETS:
            inside = self.attempt(lambda: brackets.test(self)) or SIZE
        if inside.op == "num" and not self.tokens[self.place - 2].text.strip("0"):
            raise Unreadable(at, "This number is not understood.", "Write its digits together.")
        if inside.op in brackets.CONDITIONS:
            return inside
        return Node("ones", (inside,), None, at)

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
            return brackets.bracketed(self)
        if token.kind not in _STARTS:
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
                return self._ones(token.at, subscripted=bool(self.accept("_")))
            case "\\sqrt" | "\\surd":
                return calls.root(self, token)
        raise Unreadable(token.at, "This derivative is incomplete.", "Write `diff(f, x)`.")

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
        if name == "I":
            test = self.attempt(lambda: brackets.test(self)) if self.kind in BRACKETS else None
            return test or Node("eye", (SIZE,), None, token.at)
        if name == "C" and self.kind == "(":
            return calls.function(self, token._replace(text="binomial"))
        return symbol(name, token.at)

    def index(self) -> Node:
        return ALL if self.accept(":") else self.condition()
