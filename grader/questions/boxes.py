"""Finds the answers in a worksheet, however its boxes were damaged, and writes answers into it."""

import re
from collections.abc import Container, Mapping, Sequence
from difflib import get_close_matches
from itertools import pairwise
from textwrap import dedent

from msgspec import Struct, field

# Editors escape backticks, and word processors turn them into quotes.
_TICKS = r"(?:\\?[`~'‘’´“”\"｀])"
# Possessive quantifiers keep the time linear in the length of a line.
_FENCE = re.compile(rf"[\s>]*+{_TICKS}{{2,}}+\s*+[a-zA-Z]*+\s*+")
_LANGUAGE = re.compile(r"|answer|latex|tex|math|python|py|text|txt|plain|plaintext|markdown|md")
_OPENER = re.compile(
    rf"[\s>]*{_TICKS}+\s*answer[\s:=]+(?P<id>(?:[\w-]|\\_)+)[\s:=]*(?P<rest>.*)", re.IGNORECASE
)
_BARE_OPENER = re.compile(r"\s*answer +(?P<id>[a-z][a-z0-9_]*)\s*(?P<rest>)")
_EDGE_TICKS = re.compile(r"^\s*(?:`+|~{3,})|(?:`{1,9}|~{3,9})$")
_HEADING = re.compile(r"\W*question\s+\d+\\?[:.]\s+(?P<title>.+)", re.IGNORECASE)
_WORTH = re.compile(r"\((?:practice|[\d.]+ points?)\)\W*$")
_CUE = re.compile(r"[\s*_]*your answer[*_]*:[*_]*(?P<rest>.*)", re.IGNORECASE)
_RULE = re.compile(r"\s*(?:[-*_=]\s*){3,}")
_TICKED = re.compile(r"\[\s*[xX]\s*\]|[✓✔☑✅←]|<-")

CUE = "Your answer:"


class BoxText(Struct, frozen=True):
    """What a student wrote for one question."""

    text: str = ""
    elsewhere: str = ""  # more that seems meant as an answer: beside the box, or in a second one
    rival: bool = False  # a second box holds a different answer
    recovered: bool = False  # `text` was found outside any intact box
    placed: bool = False  # the worksheet has a box for it, filled or not
    section: str = ""  # the question as it stands on this worksheet
    verbatim: str = ""  # `text` with its own fences, rules and backticks
    foreign: bool = False  # its boxes are all labelled with ids that are no question's


class _Box(Struct):
    id: str | None  # None where the opening line is lost
    start: int  # the opening line, or the cue above a box that has none
    end: int  # one past the last line that belongs to the box
    inside: str
    outside: str
    verbatim: str


class _Section(Struct):
    title: str = ""
    lines: list[str] = field(default_factory=list)  # those above the box
    boxes: list[_Box] = field(default_factory=list)


def skeleton(text: str) -> str:
    """Letters and digits only: what survives rewrapping, escaping and smart quotes."""
    return "".join(filter(str.isalnum, text.casefold()))


def read_answers(text: str) -> dict[str, str]:
    """The text of each labelled box, by question id. An empty box gives an empty string."""
    answers: dict[str, str] = {}
    for section in _sections(_lines(text)):
        for box in section.boxes:
            if box.id is not None and not answers.get(box.id):
                answers[box.id] = box.inside or box.outside
    return answers


def fill_worksheet(text: str, answers: Mapping[str, str]) -> str:
    """The worksheet with these answers in their boxes. A box that is gone is added at the end."""
    lines = _lines(text)
    boxes = [box for section in _sections(lines) for box in section.boxes if box.id in answers]
    for box in reversed(boxes):
        assert box.id is not None
        lines[box.start : box.end] = blank_box(box.id, answers[box.id]).split("\n")
    lost = [name for name in answers if all(box.id != name for box in boxes)]
    return "\n".join(lines) + "".join(f"\n{blank_box(name, answers[name])}\n" for name in lost)


def blank_box(question_id: str, answer: str = "") -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", answer)), default=0))
    return f"{fence}answer {question_id}\n{answer.strip()}\n{fence}"


def locate(text: str, titles: Mapping[str, str]) -> tuple[dict[str, BoxText], dict[str, str]]:
    """What was written for each question, and by label, in the boxes that fit no question.

    A box belongs to the question that it names. Where that label is lost, unknown or was copied
    along with the box, it belongs to the question under whose heading it stands.
    """
    sections = _sections(_lines(text))
    by_title = {skeleton(title): name for name, title in titles.items()}
    owners = [by_title.get(skeleton(section.title)) for section in sections]
    at_home = {
        owner
        for owner, section in zip(owners, sections, strict=True)
        if any(box.id == owner for box in section.boxes)
    }
    found: dict[str, list[_Box]] = {name: [] for name in titles}
    shown: dict[str, str] = {}
    strangers = {}
    for owner, section in zip(owners, sections, strict=True):
        for box in section.boxes:
            name = box.id if box.id in titles else owner
            if owner is not None and owner not in at_home and name in at_home:
                name = owner
            if name is None:
                name = next(iter(get_close_matches(box.id or "", titles, 1, 0.85)), None)
            if name is not None:
                found[name].append(box)
            elif box.inside or box.outside:
                strangers[box.id or section.title] = box.inside or box.outside
        if owner is not None:
            shown.setdefault(owner, "\n".join(section.lines))
    written = {name: _merged(name, found[name], shown.get(name, ""), titles) for name in titles}
    return written, strangers


def additions(section: str, original: str) -> str:
    """The lines that a student added to a question's own text, or ticked in it."""
    known = [skeleton(line) for line in original.split("\n")]
    whole = "".join(known)
    added, previous = [], ""
    for line in section.split("\n", len(known) + 500):
        letters = skeleton(line)
        rewrapped = previous + letters in whole or (len(letters) > 12 and letters in whole)
        if (_TICKED.search(line) and line.strip() not in original) or not (
            letters in known or rewrapped or get_close_matches(letters[:500], known, 1, 0.8)
        ):
            added.append(line.strip())
        previous = letters or previous
    return "\n".join(added)


def _merged(name: str, boxes: Sequence[_Box], section: str, ids: Container[str]) -> BoxText:
    inside = [box.inside for box in boxes if box.inside]
    texts = list(dict.fromkeys(inside + [box.outside for box in boxes if box.outside]))
    return BoxText(
        text=texts[0] if texts else "",
        elsewhere="\n".join(texts[1:]),
        rival=len(set(inside)) > 1,
        recovered=bool(texts) and not any(box.inside and box.id == name for box in boxes),
        placed=bool(boxes),
        section=section,
        verbatim=next((box.verbatim for box in boxes if box.inside), texts[0] if texts else ""),
        foreign=bool(boxes) and all(box.id is not None and box.id not in ids for box in boxes),
    )


def _lines(text: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", text.lstrip("\ufeff"))


def _opener(line: str) -> re.Match[str] | None:
    return _OPENER.fullmatch(line) or _BARE_OPENER.fullmatch(line)


def _is_fence(line: str) -> bool:
    return bool(_FENCE.fullmatch(line) and _LANGUAGE.fullmatch(skeleton(line))) or (
        line.strip() == "`"
    )


def _title(line: str) -> str | None:
    # A comment in a derivation can look like a heading, but it states no points.
    heading = _HEADING.fullmatch(line[:500])
    if heading and (_WORTH.search(line[:500]) or line.startswith("## ")):
        return _WORTH.sub("", heading["title"])
    return None


def _sections(lines: Sequence[str]) -> list[_Section]:
    starts = [0, *(n for n, line in enumerate(lines) if n and _title(line) is not None)]
    return [_section(lines, start, end) for start, end in pairwise([*starts, len(lines)])]


def _section(lines: Sequence[str], start: int, end: int) -> _Section:
    openers = [n for n in range(start, end) if _opener(lines[n])]
    title = _title(lines[start])
    above = range(start, openers[0] if openers else end)
    cue = next((n for n in reversed(above) if _CUE.fullmatch(lines[n])), None)
    if not openers and cue is None and title is not None:
        fences = [n for n in above if _is_fence(lines[n])]
        if fences:
            first = fences[-2:][0]
            return _Section(title, list(lines[start:first]), [_box(lines, None, first, end, "")])
    section = _Section(title or "", list(lines[start : above.stop if cue is None else cue]))
    for number, limit in pairwise([*openers, end]):
        opener = _opener(lines[number])
        assert opener is not None
        name = opener["id"].replace("\\", "").replace("-", "_").lower()
        section.boxes.append(_box(lines, name, number, limit, opener["rest"], limit < end))
    if cue is not None:
        typed = _CUE.sub(r"\g<rest>", lines[cue])
        if openers:
            box = section.boxes[0]
            box.outside = _joined([typed, *lines[cue + 1 : box.start], box.outside])
        else:
            section.boxes.append(_box(lines, None, cue, end, typed))
    return section


def _box(
    lines: Sequence[str], name: str | None, start: int, limit: int, rest: str, more: bool = False
) -> _Box:
    """The box that opens at `start`. With `more`, another follows before any heading."""
    fences = [n for n in range(start + 1, limit) if _is_fence(lines[n])]
    # The last fence closes it, so that a fenced block pasted inside is part of the answer.
    close = fences[-1] if fences else limit
    end = min(close + 1, limit)
    while not fences and end > start + 1 and not lines[end - 1].strip():
        end -= 1
    after = lines[end:limit]
    if more and any(_CUE.fullmatch(line) for line in after):
        after = []  # the next question, which has lost its heading
    inside = [rest, *lines[start + 1 : close]]
    verbatim = dedent("\n".join(inside)).strip()
    return _Box(name, start, end, _joined(inside), _joined(after), verbatim)


def _joined(lines: Sequence[str]) -> str:
    kept = (line for line in lines if not _is_fence(line) and not _RULE.fullmatch(line))
    return dedent("\n".join(_EDGE_TICKS.sub("", line.rstrip()) for line in kept)).strip()
