"""Turn the grammar's parse tree into nodes. Each method is named after a rule of the grammar."""

from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import Any

from msgspec import Struct, field

from grader.formulas import tree
from grader.formulas.errors import Unreadable
from grader.formulas.notation import calls, dots, products, ranges, suffixes
from grader.formulas.notation.brackets import too_deep
from grader.formulas.notation.products import Factor
from grader.formulas.notation.roles import CASES, MATRICES
from grader.formulas.notation.tokens import CLOSERS, NOTHING, Token
from grader.formulas.notation.vocabulary import Vocabulary
from grader.formulas.tree import DOTS, INFERRED, Node, Symbol, Table, call, times, written

# A node of lark's tree, or one of our tokens.
Branch = Any
_MAX_DIGITS = 200
_FENCES = {"\\lfloor": "floor", "\\lceil": "ceil", "\\|": "norm", "\\lVert": "norm"}


class Contents(Struct):
    """What a pair of brackets holds."""

    opener: Token
    rows: list[list[Node]] = field(default_factory=lambda: [[]])
    given: list[Node] = field(default_factory=list)
    options: dict[str, Node] = field(default_factory=dict)

    @property
    def items(self) -> list[Node]:
        return [item for row in self.rows for item in row]


def _edge(branch: Branch, side: int) -> Token:
    while not isinstance(branch, Token):
        branch = branch.children[side]
    return branch


def _is_group(branch: Branch) -> bool:
    return getattr(branch, "data", "") == "group"


class Builder:
    def __init__(self, words: Vocabulary) -> None:
        self.words = words
        # The indices of the sums that enclose the part at hand.
        self.bound: list[str] = []
        self._level = 0

    def node(self, branch: Branch) -> Node:
        if isinstance(branch, Token):
            return self._leaf(branch)
        self._level += 1
        if self._level > 4 * tree.MAX_NESTING:
            raise too_deep(_edge(branch, 0).at)
        node: Node = getattr(self, f"_{branch.data}")(*branch.children)
        self._level -= 1
        return node

    def _leaf(self, token: Token) -> Node:
        text, at = token.text, token.at
        if token.type == "NUMBER":
            digits, _, power = text.lower().partition("e")
            if len(digits) > _MAX_DIGITS or len(power.lstrip("+-0")) > 4 or len(power) > 9:
                advice = f"The limits are {_MAX_DIGITS} digits and an exponent of 9999."
                raise Unreadable(at, "This number is too large.", advice)
            return tree.Number(Decimal(text), at=at)
        if token.type == "ONES":
            return tree.Filled("ones", (INFERRED,), "bold" if text == "\\ones" else "open", at=at)
        if text == "I" and text not in self.words.entries and text not in self.bound:
            return tree.Filled("eye", (INFERRED,), at=at)
        return {"NAME": Symbol, "CONSTANT": tree.Constant, "WORD": tree.Word}[token.type](
            text, at=at
        )

    def _start(self, choice: Branch) -> Node:
        return self.node(choice)

    def _choice(self, yes: Branch, _if: Token, test: Branch, _else: Token, no: Branch) -> Node:
        return tree.Cases((self.node(yes), self.node(test), self.node(no)), at=_edge(yes, 0).at)

    def _either(self, *children: Branch) -> Node:
        parts, signs = [self.node(child) for child in children[::2]], children[1::2]
        if DOTS in parts:
            return dots.expanded("min" if signs[0].type == "AND" else "max", parts)
        node = parts[0]
        for sign, part in zip(signs, parts[1:], strict=True):
            node = tree.Logic(sign.text.lstrip("\\"), (node, part), at=sign.at)
        return node

    _both = _either

    def _denial(self, sign: Token, inside: Branch) -> Node:
        return tree.Logic("not", (self.node(inside),), at=sign.at)

    def _chain(self, *children: Branch) -> Node:
        sides = [self.node(child) for child in children[::2]]
        for middle in sides[1:-1]:
            calls.repeatable(middle)
        pairs = zip(children[1::2], pairwise(sides), strict=True)
        links = tuple(tree.Relation(sign.text, a, b, at=a.at) for sign, (a, b) in pairs)
        return links[0] if len(links) == 1 else tree.Logic("and", links, at=links[0].at)

    def _sum(self, first: Branch, *rest: Branch) -> Node:
        terms = [self.node(first), *map(self._negated, rest[::2], rest[1::2])]
        if DOTS in terms or tree.Neg(DOTS) in terms:
            return dots.expanded("sum", [DOTS if t == tree.Neg(DOTS) else t for t in terms])
        return tree.plus(*terms)

    def _negated(self, sign: Token, inside: Branch) -> Node:
        node = self.node(inside)
        if sign.text in "±∓":
            node = tree.Mul((tree.PLUS_MINUS, node), at=sign.at)
        if sign.text in "+±":
            return node
        doubled = isinstance(node, tree.Neg) and _edge(inside, 0).type == "SIGN"
        return node.parts[0] if doubled else tree.Neg(node, at=sign.at)

    def _term(self, first: Branch, *rest: Branch) -> Node:
        node = self.node(first)
        for sign, right in zip(rest[::2], map(self.node, rest[1::2]), strict=True):
            entrywise = sign.text == "\\odot"
            node = call("multiply", node, right) if entrywise else written("⊗", node, right)
        return node

    def _factors(self, children: tuple[Branch, ...]) -> list[Factor]:
        found, sign = [], NOTHING
        for child in children:
            if isinstance(child, Token) and child.type == "TIMES":
                sign = child
                continue
            found.append(Factor(self.node(child), _edge(child, 0), _edge(child, -1), sign, child))
            sign = NOTHING
        return found

    def _product(self, *children: Branch) -> Node:
        for place, child in enumerate(children):
            if getattr(child, "data", "") == "ends":
                lower, upper, _ = self._scripts(child.children[1:])
                body = self._product(*children[:place])
                node = ranges.evaluated(body, lower.items if lower else None, self._one(upper))
                return self._product(_built(node, children[0]), *children[place + 1 :])
        return products.product(self._factors(children), self.words)

    def _built(self, _: Branch, node: Node, _last: Token) -> Node:
        return node

    def _scripts(self, scripts: list[Branch]) -> tuple[Contents | None, Contents | None, int]:
        """The subscript, the superscript and the number of primes after a function or sign."""
        found: dict[str, Contents] = {}
        for mark, *value in (script.children for script in scripts):
            if mark.type in found or (mark.type == "MARK" and mark.text != "'"):
                raise Unreadable(mark.at, f"`{mark.text}` is not expected here.")
            if value:
                found[mark.type] = self._contents(value[0])
        return found.get("UNDER"), found.get("CARET"), len(scripts) - len(found)

    def _one(self, contents: Contents | None) -> Node | None:
        return self._meaning(contents) if contents else None

    def _bare(self, function: Token, *children: Branch) -> Node:
        scripts = [child for child in children if getattr(child, "data", "") == "script"]
        first, *named = map(self.node, children[len(scripts) :])
        ended = isinstance(first, tree.Div | tree.Call | tree.Written) and function.text != "E"
        inside = Contents(function, [[first if ended else times(first, *named)]])
        return times(self._applied(function, scripts, inside), *(named if ended else []))

    def _call(self, function: Token, *children: Branch) -> Node:
        return self._applied(function, list(children[:-1]), self._contents(children[-1]))

    def _applied(self, function: Token, scripts: list[Branch], inside: Contents) -> Node:
        lower, upper, primes = self._scripts(scripts)
        power = self._one(upper)
        if upper and [t.text for t in upper.opener.inner] == ["("] and power in calls.ORDERS:
            power, primes = None, calls.ORDERS[power]  # The derivative `f^{(2)}`.
        if function.text == "E" and len(inside.rows) == 2 and len(inside.rows[0]) == 1:
            value, *events = inside.items  # `E[X; A]` is the mean of X on the event A.
            inside.rows = [[times(value, written("event", calls.all_of(events)))]]
        if len(inside.rows) > 1 and function.text.split()[0] not in ("normal", "density", "array"):
            raise Unreadable(function.at, "`;` is not expected between arguments.", "Use commas.")
        args = (
            [self._meaning(inside)]
            if function.text == "array" and inside.rows[1:]
            else inside.items
        )
        given = inside.given + (lower.given if lower else [])
        site = calls.Site(function, args, given, lower.items if lower else [], inside.options)
        return calls.applied(site, power, primes, self.words)

    def _surd(self, sign: Token, inside: Branch) -> Node:
        return tree.Call("sqrt", (self.node(inside),), at=sign.at)

    def _fraction(self, sign: Token, first: Branch, second: Branch) -> Node:
        a, b = self.node(first), self.node(second)
        if sign.text == "\\frac":
            return tree.Div(a, b, at=sign.at)
        name, args = ("binomial", (a, b)) if sign.text == "\\binom" else ("root", (b, a))
        return tree.Call(name, args, at=sign.at)

    def _big(self, sign: Token, *children: Branch) -> Node:
        lower, upper, _ = self._scripts(list(children[:-1]))
        under, over = lower.items if lower else [], self._one(upper)
        if sign.text.startswith("integral "):
            return ranges.integral(sign.text[9:], self.node(children[-1]), under, over, sign.at)
        if sign.text == "limit":
            return ranges.limit(self.node(children[-1]), under, sign.at)
        if not under and over is None:
            return tree.Call(sign.text, (self.node(children[-1]),), at=sign.at)
        span = ranges.span(under, over, {*self.bound, *self.words.entries}, sign.at)
        if sign.text == "prod" and (parts := self._beside(children[-1], span)):
            return times(self._big(sign, *children[:-1], parts[0]), parts[1])
        self.bound += span.limits
        body = self.node(children[-1])
        del self.bound[-len(span.limits) :]
        return span.over(sign.text, body, sign.at)

    def _beside(self, body: Branch, span: ranges.Span) -> tuple[Branch, Node] | None:
        """In `∏_i a_i ∏_j b_j`, the second product has no `i`, and so stands beside the first."""
        *first, last = body.children if getattr(body, "data", "") == "product" else [body]
        if not first or getattr(last, "data", "") != "big" or last.children[0].text != "prod":
            return None
        sign = first.pop().text if getattr(first[-1], "type", "") == "TIMES" else "*"
        self.bound += span.limits
        second = self.node(last)
        del self.bound[-len(span.limits) :]
        if second.free & set(span.limits) or sign not in ("*", "\\cdot", "\\times"):
            body.children[-1] = _built(second, last)  # Built twice, nested ones would take long.
            return None
        return _Branch("product", tuple(first)), second

    def _integral(self, sign: Token, *children: Branch) -> Node:
        *scripts, body, variable = children
        return self._big(sign.made("BIG", f"integral {variable.text}"), *scripts, body)

    def _derivative(self, sign: Token, variables: Branch, inside: Branch) -> Node:
        node = self.node(inside)
        ends: tree.Nodes = ()
        if sign.type == "DERIVE" and isinstance(node, tree.Written) and node.sign == "ends":
            node, ends = node.parts[0], node.parts[1:]  # `d/dt f |_{t=0}` is the slope there.
        for variable in self._contents(variables).items:
            node = tree.Derivative(node, variable, at=sign.at)
        return written("ends", node, *ends) if ends else node

    def _tower(self, base: Branch, _: Token, exponent: Branch) -> Node:
        return tree.Power(self.node(base), self.node(exponent), at=_edge(base, 0).at)

    def _suffixed(self, atom: Branch, *marks: Branch) -> Node:
        if len(marks) > tree.MAX_NESTING:
            raise too_deep(_edge(atom, 0).at)
        node, kinds = self.node(atom), [mark.children[0].type for mark in marks[:2]]
        if getattr(atom, "data", "") == "call" and kinds[:1] == ["CARET"]:
            opener, exponent = atom.children[-1].children[0], marks[0].children[1]
            if mean := products.power_of_mean(node, opener, lambda: self.node(exponent)):
                node, marks = mean, marks[1:]
        if _edge(atom, 0).text == "[" and sorted(kinds) == ["CARET", "UNDER"]:
            lower, upper, _ = self._scripts(list(marks[:2]))
            if lower and ranges.are_ends(node, lower.items, self.words):
                node, marks = ranges.evaluated(node, lower.items, self._one(upper)), marks[2:]
        braced = True
        for mark, *rest in (suffix.children for suffix in marks):
            if mark.type == "CARET":
                opener = _edge(rest[0], 0)
                exponent, braced = self.node(rest[0]), opener.type == "OPEN"
                labelled = opener.text == "{" and [t.text for t in opener.inner] == ["("]
                sample = labelled and isinstance(exponent, Symbol) and exponent.name in self.bound
                node = suffixes.raised(node, mark, exponent, sample, self.words)
            elif mark.type in ("UNDER", "INDEX", "METHOD"):
                inside = self._contents(rest[0])
                site = calls.Site(mark, inside.items, inside.given, [], inside.options)
                node = suffixes.attached(node, site, inside.opener, braced, self.words)
            else:
                node = suffixes.marked(node, mark)
        return node

    def _contents(self, branch: Branch) -> Contents:
        if not _is_group(branch):
            return Contents(NOTHING, [[self.node(branch)]])
        opener, *cells, _ = branch.children
        if (
            len(cells) == 1
            and _is_group(cells[0])
            and opener.text == _edge(cells[0], 0).text == "{"
        ):
            return self._contents(cells[0])
        found = Contents(opener)
        if not opener.is_bracket and opener.text in (*_FENCES, "|", "\\lvert") and cells[1:]:
            raise Unreadable(cells[1].at, f"`{cells[1].text}` is not expected here.")
        row = found.rows[0]
        for separator, cell in zip([NOTHING, *cells[1::2]], cells[::2], strict=False):
            if separator.type == "GIVEN":
                row = found.given
            elif separator.type == "ROW":
                found.rows.append(row := [])
            if getattr(cell, "data", "") == "option":
                found.options[cell.children[0].text] = self.node(cell.children[1])
            else:
                row.append(self.node(cell))
        return found

    def _over(self, above: Branch, sign: Token, below: Branch) -> Node:
        return self._fraction(
            sign.made("", "\\frac" if sign.text == "\\over" else "\\binom"), above, below
        )

    def _loop(self, body: Branch, *loops: Branch) -> Node:
        return written("for", self.node(body), *map(self.node, loops[1::2]))

    def _group(self, *children: Branch) -> Node:
        return self._meaning(self._contents(_Branch("group", children)))

    def _meaning(self, contents: Contents) -> Node:
        opener, items = contents.opener, contents.items
        text, at = opener.text, opener.at
        if contents.given or contents.options or not items:
            what = "A condition" if contents.given else "An option" if contents.options else ""
            raise Unreadable(
                at,
                f"{what} does not belong in these brackets."
                if what
                else "These brackets are empty.",
            )
        if text in CASES:
            if any(len(row) < 2 or tree.TRUE in row for row in contents.rows[:-1]):
                raise Unreadable(at, "Each case needs a condition, and `otherwise` comes last.")
            args = [part for row in contents.rows for part in (row[0], calls.all_of(row[1:]))]
            return tree.Cases(tuple(arg for arg in args if arg != tree.TRUE), at=at)
        if text in MATRICES or len(contents.rows) > 1:
            matrix = Table(tuple(Table(tuple(row), at=at) for row in contents.rows), "", at=at)
            return call("det", matrix) if text == "vmatrix" else matrix
        if text in _FENCES:
            return tree.Call(_FENCES[text], (items[0],), at=at)
        if text in ("|", "\\lvert"):
            return tree.Written("||", (items[0],), at=at)
        if text == "\\langle":
            if len(items) < 2:
                raise Unreadable(at, "An inner product has two parts.", "Write `⟨a, b⟩`.")
            return tree.Written("⟨⟩", tuple(items), at=at)
        if text and text not in CLOSERS:
            advice = "Use `bmatrix`, `pmatrix` or `cases`."
            raise Unreadable(at, f"The environment `{text}` is not known.", advice)
        one_row = text == "[" and isinstance(items[0], Table) and items[0].brackets == "[]"
        if len(items) > 1 or one_row:
            return Table(tuple(items), text[-1] + opener.closer[-1], at=at)
        return replace(items[0], at=at) if isinstance(items[0], tree.Add) else items[0]


class _Branch(Struct, frozen=True):
    """A rule's children, as a branch again."""

    data: str
    children: tuple[Branch, ...]


def _built(node: Node, first: Branch) -> _Branch:
    """A finished node in the place of a branch."""
    return _Branch("built", (first, node, Token("CLOSE", ")")))
