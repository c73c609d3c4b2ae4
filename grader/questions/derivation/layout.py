"""Splits an answer into passages of mathematics, each with the words that surround it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from grader.questions.derivation.markup import BLANK, CLOSING, OPENING, Page, undressed
from grader.questions.derivation.words import SMALL_WORDS, words_in

_SIGNS = {
    "<=": r"<=(?!=*>)|=<|[≤⩽≦]|\\le(?:q|qslant|qq)?",
    ">=": r">=|[≥⩾≧]|\\ge(?:q|qslant|qq)?",
    ":=": r":=|=:|[≔≜]|\\(?:coloneqq|triangleq|eqqcolon)",
    "=": r"==?(?!=*>)|≡|\\equiv",
    # Relations that are not checked.
    "~": r"!=|~=|=/=|>>|<<|[≠≈∝∈≻≽⪰≺∼≫≪]|\\not\s*=|\\(?:neq?|approx|propto|in|succ(?:eq)?"
    r"|prec(?:eq)?|sim(?:eq)?|gg|ll|notin)",
    "<": r"<(?![=-]+>)|\\lt",
    ">": r">|\\gt",
}
_ARROW = (
    r"<?=+>|<?-+>|[⇒⟹⇔⟺→⟶∴]"
    r"|\\(?:implies|iff|therefore|to|(?:[Ll]ong)?(?:[Ll]eft)?[Rr]ightarrow)"
)
_TENDS = re.compile(r"-+>|[→⟶]|\\(?:to|(?:long)?rightarrow)")
_ENDS = r"(?:(?<![a-zA-Z])|(?![a-zA-Z]))"  # a command must not be the start of a longer one
_RELATIONS = {sign: re.compile(f"(?:{pattern}){_ENDS}") for sign, pattern in _SIGNS.items()}
_TOKEN = re.compile(
    rf"(?P<index>(?:sum|prod|[Σ∑])_\w=|(?<=lim[ _])\w+ ?(?:->|→)"
    r"|\d,\d{3}\b|_\w,\w\b|\.{2,}|\\right\.|\\left\.)"
    rf"|(?P<arrow>(?:{_ARROW}){_ENDS})|(?P<relation>(?:{'|'.join(_SIGNS.values())}){_ENDS})"
    r"|(?P<open>[(\[{⟨]|\\\{|\\langle|\\begin\b)|(?P<close>[)\]}⟩]|\\\}|\\rangle|\\end\b)"
    r"|(?P<stop>[.;?](?!\S))|(?P<pause>[,:;—←∀∵\"]|\s--\s|<-\s|\\forall|\\because)|\\[a-zA-Z]+|\\.",
    re.DOTALL,
)
_SEPARATOR = re.compile(
    r"(?P<row>\\\\(?:\[\d+\w+\])?)|(?P<edge>\$+|`|\\[\[\]()])|(?P<line>\n)"
    r"|(?P<gap>&\s*&|\\q?quad(?![a-zA-Z])|(?<=\S)(?: {3,}|\t+))|(?P<column>&)"
)
_SPACE_BEFORE = re.compile(r"(?:\s|~(?!=)|\\[,;:! ]|\{\})*")
_SPACE_AFTER = re.compile(r"\\?(?:[,;:! ]\\|\s|~|\}\{)*")  # for the text reversed
_OPEN_END = re.compile(r"(?:[-+−/@·×=<>≤≥]|(?<![\^a-zA-Z])\*|\\(?:cdot|times|[lg]eq?))$")
_CONTINUES = re.compile(r"\+(?![-/])|[*/@·×]|\\(?:cdot|times|right)(?![a-zA-Z])")
_OPERAND_DUE = re.compile(r"(?:[-+*/@=<>≤≥(]|[a-z]{2})\s*$")

Kind = Literal["maths", "word", "row", "line", "edge", "gap", "pause", "stop", "arrow"]


class _Span(NamedTuple):
    kind: Kind
    start: int
    text: str
    guessed: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Passage(Struct, frozen=True):
    """Expressions joined by relations, or one expression."""

    texts: tuple[str, ...]
    signs: tuple[str, ...]  # the relation before each text; "" where the first has none
    lines: tuple[int, ...]  # the typed line on which each text begins, from 1
    before: tuple[str, ...] = ()  # the words since the last passage or full stop, in lower case
    after: tuple[
        str, ...
    ] = ()  # those that follow it on its line; "=>" is an arrow, "~" a loose relation
    sentence: frozenset[str] = frozenset()  # all the words of its sentence that are near it
    paragraph: int = 0
    opens_row: bool = True  # no other passage with a relation precedes it on its row
    guessed: bool = False  # lines were joined that may be separate
    approached: bool = False  # it follows `->` or "tends to"
    adjoins: bool = False  # a word stands right before it, with no delimiter or punctuation


class Layout(Struct, frozen=True):
    passages: tuple[Passage, ...]
    words: int  # how many words of prose the answer has


def lay_out(answer: str, names: frozenset[str]) -> Layout:
    """The passages of an answer to a question that declares these names."""
    page = undressed(answer, SMALL_WORDS)
    joined = _joined(list(_spans(page, names)), page)
    spans = [
        piece
        for place, span in enumerate(joined)
        for piece in (_punctuated(span, joined, place) if span.kind == "maths" else [span])
    ]
    starts = [0, *(found.end() for found in re.finditer("\n", answer))]
    return Layout(tuple(_passages(spans, starts)), sum(span.kind == "word" for span in spans))


def _spans(page: Page, names: frozenset[str]) -> Iterator[_Span]:
    """The page as words, separators and the mathematics between them."""
    cuts = [_Span("word", found.start(), found[0]) for found in words_in(page, names)]
    text, columns = page.text, 0
    for found in _SEPARATOR.finditer(page.text):
        start, kind = found.start(), found.lastgroup
        if kind in ("row", "line"):
            columns = 0
        if page.gridded[start] or (page.typeset[start] and found[0].isspace() and kind == "gap"):
            continue
        if kind == "column":
            # The first `&` of a row only aligns it.
            text, columns = f"{text[:start]}{BLANK}{text[start + 1 :]}", columns + 1
            kind = "gap" if columns > 1 else None
        cuts += [_Span(k, start, found[0]) for k in ("row", "edge", "line", "gap") if k == kind]
    done = 0
    for cut in [*sorted(cuts, key=lambda span: span.start), _Span("line", len(text), "")]:
        if content := _trimmed(_Span("maths", done, text[done : cut.start])):
            yield content
        yield cut
        done = cut.end


def _trimmed(span: _Span) -> _Span | None:
    before, after = _SPACE_BEFORE.match(span.text), _SPACE_AFTER.match(span.text[::-1])
    assert before
    assert after
    text = span.text[before.end() : len(span.text) - after.end()]
    return span._replace(start=span.start + before.end(), text=text) if text else None


def _joined(spans: list[_Span], page: Page) -> list[_Span]:
    """The spans, with each statement that runs over several lines made one."""
    result: list[_Span] = []
    for span in spans:
        place = _continued(result, span, page) if span.kind == "maths" else None
        if place is None:
            result.append(span)
            continue
        first = result[place]
        line = page.text[page.text.rfind("\n", 0, span.start) + 1 : span.start]
        guessed = span.text[0] in "-−" and not line and not page.typeset[span.start]
        text = first.text.ljust(span.start - first.start, BLANK) + span.text
        reason = [s for s in result[place + 1 :] if s.kind in ("maths", "word")]
        result[place:] = [_Span("maths", first.start, text, first.guessed or guessed), *reason]
    return result


def _continued(earlier: list[_Span], span: _Span, page: Page) -> int | None:
    """The place of the earlier mathematics that this span goes on with, if any."""
    places = [
        n for n in range(max(0, len(earlier) - 30), len(earlier)) if earlier[n].kind == "maths"
    ]
    if not places:
        return None
    above, between = earlier[places[-1]], {s.kind for s in earlier[places[-1] + 1 :]}
    previous = next((s.kind for s in reversed(earlier) if s.kind not in ("gap", "edge")), None)
    if _CONTINUES.match(span.text) and previous != "word":
        # It goes on with the step of the row above, and not with a reason beside that step.
        breaks = [n for n in range(places[0], places[-1]) if earlier[n].kind in ("row", "line")]
        row = [n for n in places if n > max(breaks, default=-1) and _has_relation(earlier[n].text)]
        return row[0] if row and between & {"row", "line"} else places[-1]
    if "word" in between or re.match(r"[.,;:]", span.text):
        return None
    opening = _TOKEN.match(span.text)
    if opening and opening.lastgroup in ("relation", "arrow") and between & {"row", "line"}:
        return None
    unclosed = sum(map(above.text.count, OPENING)) > sum(map(above.text.count, CLOSING))
    if re.search(f"(?:{_ARROW}|--)$", above.text):
        return None
    if _OPEN_END.search(above.text) or (unclosed and "edge" not in between):
        return places[-1]
    related = _has_relation(above.text), _has_relation(span.text)
    wrapped = between == {"line"} and page.typeset[span.start] and not all(related)
    subtracted = span.text[0] in "-−" and related == (True, False) and above.text[-1] not in ".,:"
    return places[-1] if wrapped or subtracted else None


def _tokens(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each token, with how many brackets enclose it."""
    depth = 0
    for found in _TOKEN.finditer(text):
        depth -= found.lastgroup == "close" and depth > 0
        yield found, depth
        depth += found.lastgroup == "open"


def _has_relation(text: str) -> bool:
    return any(found.lastgroup == "relation" and not depth for found, depth in _tokens(text))


def _punctuated(span: _Span, spans: list[_Span], place: int) -> Iterator[_Span]:
    """A stretch of mathematics, parted at arrows, punctuation and the brackets of a remark."""
    beside = [spans[n].kind if 0 <= n < len(spans) else "line" for n in (place - 1, place + 1)]
    text = span.text
    for bracket in _remark_brackets(text, *(kind in ("word", "edge") for kind in beside)):
        text = f"{text[:bracket]},{text[bracket + 1 :]}"
    if beside[1] == "word":
        text = re.sub(r"[-–]$", ",", text)
    cuts = [
        _Span(kind, found.start(), found[0])
        for found, depth in _tokens(text)
        for kind in ("arrow", "stop", "pause")
        if found.lastgroup == kind and not depth
    ]
    done = 0
    for cut in [*cuts, _Span("gap", len(text), "")]:
        piece = _trimmed(span._replace(start=span.start + done, text=text[done : cut.start]))
        if piece and re.search(r"\w", piece.text):
            yield piece
        yield cut._replace(start=span.start + cut.start)
        done = cut.end


def _remark_brackets(text: str, words_before: bool, words_after: bool) -> list[int]:
    """The places of brackets that enclose words, or a reason such as `(y^2 = 1)`."""
    opened: list[int] = []
    places = []
    for place, char in enumerate(text):
        if char in OPENING:
            opened.append(place)
        elif char in CLOSING and not opened:
            places += [place] * words_before
        elif char in CLOSING:
            start = opened.pop()
            apart = not text[start - 1 : start].strip() and not _OPERAND_DUE.search(text[:start])
            last = not text[place + 1 :].strip(" .,")
            if char in ")]" and apart and last and _has_relation(text[start + 1 : place]):
                places += [start, place]
    return places + opened * words_after


def _passages(spans: list[_Span], starts: list[int]) -> list[Passage]:
    passages: list[Passage] = []
    before: list[str] = []
    sentence: list[str] = []
    paragraph, empty, opens_row = 0, 0, True
    for place, span in enumerate(spans):
        if span.kind in ("word", "arrow"):
            before.append(_word(span))
            sentence.append(_word(span))
        empty = empty + 1 if span.kind == "line" else 0
        paragraph += empty == 2
        opens_row = opens_row or span.kind in ("row", "line", "stop", "arrow")
        ends_row = span.kind in ("row", "line")
        if span.kind == "stop" or (ends_row and not _leads_in(passages, spans[place - 1], starts)):
            before, sentence = [], []
        if span.kind != "maths":
            continue
        after, rest = _following(spans[place + 1 : place + 60])
        approached = _is_approached(spans[max(0, place - 6) : place], before)
        chains = list(_chains(span, starts))
        for chain in chains:
            passages.append(
                replace(
                    chain,
                    before=tuple(before),
                    after=tuple(after) if chain is chains[-1] else ("~",),
                    sentence=frozenset(sentence + rest),
                    paragraph=paragraph,
                    opens_row=opens_row,
                    adjoins=bool(place) and spans[place - 1].kind == "word",
                    approached=approached and chain is chains[0],
                )
            )
            opens_row = opens_row and not any(chain.signs)
        before = []
    return passages


def _is_approached(earlier: list[_Span], words: list[str]) -> bool:
    arrows = [span.text for span in earlier if span.kind == "arrow"]
    if words == ["=>"]:
        return bool(arrows and _TENDS.fullmatch(arrows[-1]))
    phrase = " ".join(words).removeprefix("which ")
    return phrase in ("tends to", "goes to", "converges to", "approaches")


def _leads_in(passages: list[Passage], last: _Span, starts: list[int]) -> bool:
    """Whether the words of the line that has just ended lead in to the next one.

    They do not where they are a reason that trails a step.
    """
    if not passages or not any(passages[-1].signs):
        return True
    trailing = passages[-1].lines[-1] == bisect_right(starts, last.start)
    introduces = last.kind == "word" and last.text.lower() in SMALL_WORDS
    return not trailing or introduces


def _word(span: _Span) -> str:
    return "=>" if span.kind == "arrow" else span.text.lower().rstrip(".")


def _following(spans: list[_Span]) -> tuple[list[str], list[str]]:
    """The words up to the next mathematics, and those up to the end of the sentence or line."""
    words: list[str] = []
    near = None
    for span in spans:
        if span.kind in ("stop", "row", "line"):
            break
        if span.kind == "maths" and near is None:
            near = list(words)
        if span.kind in ("word", "arrow"):
            words.append(_word(span))
    return words if near is None else near, words


def _chains(span: _Span, starts: list[int]) -> Iterator[Passage]:
    """The passages in a span, which is parted at each relation that is not checked."""
    cuts = [t for t, depth in _tokens(span.text) if t.lastgroup == "relation" and not depth]
    signs = ["", *(next(s for s, p in _RELATIONS.items() if p.fullmatch(c[0])) for c in cuts)]
    edges = zip([0, *(c.end() for c in cuts)], [*(c.start() for c in cuts), None], strict=True)
    chains: list[list[tuple[str, str, int]]] = [[]]
    for sign, (start, end) in zip(signs, edges, strict=True):
        piece = _trimmed(_Span("maths", span.start + start, span.text[start:end]))
        if sign == "~":
            chains.append([])
        if piece:
            text = re.sub(r"\s+", " ", piece.text)
            chains[-1].append((text, sign, bisect_right(starts, piece.start)))
    for chain in filter(None, chains):
        texts, relations, lines = zip(*chain, strict=True)
        yield Passage(texts, relations, lines, guessed=span.guessed)
