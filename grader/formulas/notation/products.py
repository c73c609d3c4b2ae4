"""Join the factors of a product, and refuse those that readers would group in different ways."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from grader.formulas import tree
from grader.formulas.errors import Unreadable
from grader.formulas.notation import dots
from grader.formulas.notation.brackets import too_deep
from grader.formulas.notation.printer import plain
from grader.formulas.notation.tokens import Token
from grader.formulas.notation.vocabulary import Vocabulary
from grader.formulas.tree import Div, Node, Number, Power, Symbol, call, times, walk, written


class Factor(Struct, frozen=True):
    node: Node
    first: Token
    last: Token
    # The sign before it, which has no type where it merely stands beside the last factor.
    sign: Token
    branch: Any

    @property
    def rule(self) -> str:
        return str(getattr(self.branch, "data", ""))


def two_readings(at: int, what: str, one: Node, other: Node) -> Unreadable:
    return Unreadable(at, f"It is ambiguous {what}.", f"Write `{plain(one)}` or `{plain(other)}`.")


def product(factors: list[Factor], words: Vocabulary) -> Node:
    if any(factor.node == tree.DOTS for factor in factors):
        return _dotted(factors, words)
    if sum(bool(factor.sign.type) for factor in factors) > tree.MAX_DEPTH:
        raise too_deep(factors[0].first.at)
    run, place = [factors[0].node], 1
    while place < len(factors):
        before, factor = factors[place - 1], factors[place]
        sign, end = factor.sign.text, place + 1
        if not sign:
            _check_neighbours(before, factor)
            run.append(factor.node)
            place = end
            continue
        left = times(*run)
        if sign == "/":
            _check_bare_function(before, factor)
            end = _end_of_divisor(factors, place, words)
        while sign == "\\cdot" and end < len(factors) and not factors[end].sign.type:
            _check_neighbours(factors[end - 1], factors[end])  # `y · A x` takes all of `A x`.
            end += 1
        right = times(*(one.node for one in factors[place:end]))
        beside = factors[end] if end < len(factors) and not factors[end].sign.type else None
        if sign == "/":
            if beside and not _is_clear(left, factors[end - 1], beside, words):
                one, other = (
                    times(Div(left, right), beside.node),
                    Div(left, times(right, beside.node)),
                )
                raise two_readings(factor.sign.at, "how much is under the `/`", one, other)
            run = [Div(left, right, at=left.at)]
        elif sign in ("//", "\\mod"):
            if beside:
                message = "It is ambiguous what this divides by."
                raise Unreadable(factor.sign.at, message, "Add brackets.")
            run = [call("floor", Div(left, right)) if sign == "//" else call("mod", left, right)]
        else:
            run = [times(left, right) if sign == "\\times" else written(sign, left, right)]
        place = end
    return times(*run)


def _dotted(factors: list[Factor], words: Vocabulary) -> Node:
    """A product with dots, which may be divided by something after them."""
    slash = next((k for k, factor in enumerate(factors) if factor.sign.text == "/"), len(factors))
    parts = [factor.node for factor in factors[:slash]]
    if tree.DOTS not in parts:
        raise Unreadable(factors[slash].sign.at, "A product with dots needs brackets here.")
    whole = Factor(
        dots.expanded("prod", parts), factors[0].first, factors[0].last, factors[0].sign, None
    )
    return product([whole, *factors[slash:]], words)


def _end_of_divisor(factors: list[Factor], place: int, words: Vocabulary) -> int:
    """Nobody divides by a row, so in `u'Su / u'u` the divisor runs on to the next vector."""
    first, end = factors[place].node, place + 1
    turned = isinstance(first, tree.Transpose) or (
        isinstance(first, tree.Written) and first.sign == "'"
    )
    turned |= isinstance(first, Power) and first.exponent == Symbol("T")
    row = turned and _rank(first.parts[0], words) == 1
    while row and end < len(factors) and not factors[end].sign.type:
        last, end = factors[end].node, end + 1
        row = (bool(last.parts) and not isinstance(last, tree.Add)) or _rank(last, words) == 2
    return end


def _rank(node: Node, words: Vocabulary) -> int:
    return (words.rank(node.name) or 0) if isinstance(node, Symbol) else 0


def _holds_array(node: Node, words: Vocabulary) -> bool:
    if isinstance(node, tree.Index):
        return False
    return bool(_rank(node, words)) or any(_holds_array(part, words) for part in node.parts)


def _is_clear(above: Node, below: Factor, beside: Factor, words: Vocabulary) -> bool:
    """Whether all agree that the factor after a divisor is not under the `/`, unlike `1/2x`."""
    token = beside.first
    array = _holds_array(beside.node, words)
    if (
        (array and token.type == "NAME")
        or token.text in ("sum", "prod")
        or token.type == "INTEGRAL"
    ):
        return True  # Nobody divides by an array, and `1/n sum(...)` is a mean.
    above = above.arg if isinstance(above, tree.Neg) else above
    numbers = isinstance(above, Number) and isinstance(below.node, Number)
    if numbers and (token.text == "log" or (array and token.type == "OPEN")):
        return True
    if below.last.text in (")", "]"):
        return token.spaced or token.text != "(" or not isinstance(below.node, tree.Add)
    simple = isinstance(above, Number) or token.type not in ("NAME", "CONSTANT", "NUMBER")
    return token.spaced and simple


def _check_bare_function(before: Factor, factor: Factor) -> None:
    node = before.node
    tight = not factor.sign.spaced and factor.first.type not in ("CALL", "PREFIX")
    if before.rule == "bare" and tight and isinstance(node, tree.Call):
        inside = call(node.name, Div(node.args[0], factor.node), *node.args[1:])
        what = "whether the `/` is inside the function"
        raise two_readings(factor.sign.at, what, inside, Div(node, factor.node))


def _check_neighbours(before: Factor, factor: Factor) -> None:
    last, token, left, right = before.last, factor.first, before.node, factor.node
    raised = isinstance(left, Power | tree.Written) and last.type != "CLOSE"
    tight_name = token.type in ("NAME", "CONSTANT") and not token.spaced
    if token.type == last.type == "NUMBER" and not (raised and token.spaced):
        advice = "Put an operator between them, or join the digits."
        raise Unreadable(token.at, "Two numbers stand side by side.", advice)
    ones = token.text == "11" and not isinstance(right, Number)  # As in `λ11ᵀ`.
    if token.type == "NUMBER" and last.type == "NAME" and not (token.spaced or raised or ones):
        name, digits = last.text, token.text
        advice = f"Write `{name}^{digits}` for a power or `{digits}*{name}` for a product."
        raise Unreadable(last.at, f"`{name}{digits}` is not a symbol here.", advice)
    simple = token.text == "\\frac" and all(isinstance(part, Number) for part in right.parts)
    if simple and isinstance(left, Number) and last.type == "NUMBER":
        what = "whether this is a mixed number or a product"
        raise two_readings(token.at, what, tree.plus(left, right), times(left, right))
    runs_on = raised and tight_name and token.type == "NAME" and left.parts[0] == tree.Constant("e")
    if runs_on and isinstance(left, Power) and isinstance(left.exponent, Number | tree.Neg):
        caret = before.branch.children[1].children[0] if before.rule == "suffixed" else last
        whole = Power(left.base, times(left.exponent, right))
        raise two_readings(caret.at, "where this exponent ends", whole, times(left, right))
    if before.first.type == "SURD" and tight_name:
        root = call("sqrt", times(left.parts[0], right))
        raise two_readings(before.first.at, "where this root ends", root, times(left, right))
    adjoined = before.rule == "call" and token.text == "(" and not token.spaced
    if adjoined and _is_mean_of_sum(left, before.branch.children[-1].children[0]):
        mean = tree.Moment("E", (times(left.parts[0], right),))
        raise two_readings(left.at, "where this expectation ends", mean, times(left, right))


def _is_mean_of_sum(node: Node, opener: Token) -> bool:
    mean = isinstance(node, tree.Moment) and node.kind == "E" and not node.given
    return mean and opener.text == "(" and isinstance(node.parts[0], tree.Add)


def power_of_mean(node: Node, opener: Token, read: Callable[[], Node]) -> Node | None:
    """Books write `E(X - a)^2` both for the mean of a square and for the square of a mean."""
    if not _is_mean_of_sum(node, opener):
        return None
    exponent = read()
    inside = tree.Moment("E", (Power(node.parts[0], exponent),), at=node.at)
    if any(isinstance(part, tree.Moment) for part in walk(node.parts[0])):
        return inside  # Nobody squares the mean of `X - EX`.
    raise two_readings(node.at, "what this power covers", inside, Power(node, exponent))
