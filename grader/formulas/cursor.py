"""A position in a list of tokens, with the limits and complaints that every rule shares."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from grader.formulas.errors import Unreadable
from grader.formulas.lexer import Token
from grader.formulas.names import Vocabulary
from grader.formulas.tree import MAX_LENGTH, MAX_NESTING, Node, walk

T = TypeVar("T")
_MAX_STEPS = 30_000
CLOSERS = {
    "(": ")", "[": "]", "{": "}", "\\{": "\\}", "|": "|", "\\|": "\\|", "\\lvert": "\\rvert",
    "\\lVert": "\\rVert", "\\langle": "\\rangle", "\\lfloor": "\\rfloor", "\\lceil": "\\rceil",
}  # fmt: skip
BRACKETS = ("(", "[", "{", "\\{")
STARTS = {"num", "name", "const", "function", "begin", "\\frac", "\\binom", "\\sqrt", "\\surd"}
STARTS |= {"operator", "\\ones", "\\nabla", "\\partial", *CLOSERS}
RELATIONS = ("=", "<=", ">=", "<", ">")


class TooComplex(Unreadable):
    """Past a limit. No other reading is tried."""

    def __init__(self, position: int) -> None:
        message = f"This is nested too deeply: the limit is {MAX_NESTING} levels."
        super().__init__(position, message, "Simplify it, or remove spare brackets.")


def repeatable(node: Node) -> Node:
    """A part that is to be used twice. Nested, such parts would double without end."""
    if next(islice(walk(node), MAX_LENGTH, None), None):
        raise TooComplex(node.at)
    return node


class Cursor:
    def __init__(self, tokens: list[Token], words: Vocabulary) -> None:
        self.tokens, self.words = list(tokens), words
        self.place = 0
        # The closing sign of each open bracket, innermost last.
        self.open: list[str] = []
        self._level = 0
        self._steps = 0

    @property
    def token(self) -> Token:
        return self.tokens[self.place]

    @property
    def kind(self) -> str:
        return self.tokens[self.place].kind

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[min(self.place + ahead, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.token
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise TooComplex(token.at)
        self.place += token.kind != "stop"
        return token

    def accept(self, *kinds: str) -> Token | None:
        return self.take() if self.kind in kinds else None

    def accept_all(self, *texts: str) -> bool:
        """Take the next tokens if they are just these signs or texts."""
        found = all(text in self.peek(k)[:2] for k, text in enumerate(texts))
        self.place += len(texts) if found else 0
        return found

    def expect(self, kind: str, advice: str = "") -> Token:
        if self.kind != kind:
            wanted = "A name" if kind == "name" else f"`{kind}`"
            raise Unreadable(self.token.at, f"{wanted} is expected here.", advice)
        return self.take()

    def unexpected(self) -> Unreadable:
        token = self.token
        if token.kind == "stop":
            return Unreadable(token.at, "The formula ends too early.", "Finish the last term.")
        if token.kind in CLOSERS.values() and token.kind not in self.open:
            message = f"This `{token.text}` closes nothing."
            return Unreadable(token.at, message, "Remove it, or add its opening bracket.")
        advice = "Check for a missing term or a doubled sign."
        if token.kind == ",":
            advice = "Write decimals with a point, and a vector as `[1, 2]`."
        elif token.kind in RELATIONS and not self.open:
            advice = "Give one formula, with a term on each side of any relation."
        return Unreadable(token.at, f"`{token.text}` is not expected here.", advice)

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self._level += 1
        try:
            if self._level > MAX_NESTING:
                raise TooComplex(self.token.at)
            yield
        finally:
            self._level -= 1

    def enclosed(self, inside: Callable[[], T]) -> T:
        """Read from the opening bracket at hand to its partner."""
        opener = self.take()
        closer = CLOSERS[opener.kind]
        self.open.append(closer)
        result = inside()
        if self.kind == "stop" or (self.kind != closer and self.kind in CLOSERS.values()):
            message = f"This `{opener.text}` is never closed."
            raise Unreadable(opener.at, message, f"Add the matching `{closer}`.")
        if not self.accept(closer):
            raise self.unexpected()
        self.open.pop()
        return result

    def attempt(self, rule: Callable[[], T | None]) -> T | None:
        """Apply a rule, or go back to where it began if it does not fit."""
        place, opened = self.place, len(self.open)
        try:
            result = rule()
        except TooComplex:
            raise
        except Unreadable:
            result = None
        if result is None:
            self.place = place
            del self.open[opened:]
        return result
