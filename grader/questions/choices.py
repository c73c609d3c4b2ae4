"""Questions answered with letters or a word: choice, multiple choice, true/false and ordering."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_lowercase

from grader.questions.model import Choice, Multiple, Option, Order, Step, TrueFalse
from grader.questions.outcome import Outcome, Unreadable
from grader.results import Line

Lettered = Choice | Multiple | Order

_TRUE = {"true", "t", "yes", "y", "1", "correct", "right", "✓", "✔"}
_FALSE = {"false", "f", "no", "n", "0", "incorrect", "wrong", "not true", "untrue", "✗", "✘"}
_PREAMBLE = re.compile(
    r"^\W*(?:i (?:think|choose|pick)(?: it'?s| it is)?|it'?s|it is|(?:the |my |this )?"
    r"(?:final |right |correct )?(?:answer|ans|order|statement)s?(?: is| are)?)\b[\s:=]*"
)
_REASON = re.compile(r"\s#|[\s,;]+(?:because|since|as)\s.*", re.DOTALL)
_JOINERS = re.compile(r"\b(?:and|then|both|only|options?|choices?|steps?)\b")
_SEPARATORS = re.compile(r"[\s,;.:()\[\]{}&+*_`'\"$>→⇒=•、-]+")
_LIST_MARK = re.compile(r"^\s*(?:\d+[.):]\s*|[-*+•]\s+)?(?:\[x\]\s*)?")
_LABELLED = re.compile(r"\(?([a-z])[).:]?[\s:–—-]+(\S.*)")


def entries(question: Lettered) -> Sequence[Option | Step]:
    return question.steps if isinstance(question, Order) else question.options


def labelled(question: Lettered) -> dict[str, Option | Step]:
    return dict(zip(ascii_lowercase, entries(question), strict=False))


def is_valid_order(steps: Sequence[Step], proof: Sequence[Step]) -> bool:
    """Whether `proof` holds just the steps that belong, each after all that it rests on."""
    return {s.id for s in proof} == {s.id for s in steps if s.right} and not _early(proof)


def read_letters(question: Lettered, text: str) -> Outcome:
    texts = {label: _plain(entry.text) for label, entry in labelled(question).items()}
    letters = _letters(text, texts)
    strangers = [letter for letter in letters if letter not in texts]
    if strangers:
        message = f"There is no ({strangers[0]}). The letters run from a to {max(texts)}."
        raise Unreadable(message)
    if not isinstance(question, Order):
        letters = sorted(set(letters))
        if re.fullmatch(r"\W*[a-z] *[-–] *[a-z]\W*", text.casefold()) and len(letters) > 1:
            raise Unreadable("Is that two options, or all between them? List each letter.")
    line = Line(text, rf"\text{{{', '.join(f'({letter})' for letter in letters)}}}", "read")
    fault = ""
    if isinstance(question, Choice) and len(letters) > 1:
        fault = f"Choose one option, not {len(letters)}."
    elif len(set(letters)) < len(letters):
        fault = "Use each step once only."
    elif isinstance(question, Order) and not question.extras and len(letters) < len(texts):
        fault = f"Use every step. Left out: {', '.join(sorted(texts.keys() - set(letters)))}."
    if fault:
        raise Unreadable(fault, (line,), wrong=True)
    return Outcome(status="passed", lines=(line,), chosen=tuple(letters), identity="".join(letters))


def judge_letters(question: Lettered, text: str) -> Outcome:
    read = read_letters(question, text)
    offered = labelled(question)
    wrong = [label for label in read.chosen if not offered[label].right]
    if isinstance(question, Order):
        credit, message = _judge_order(question, read.chosen, wrong)
    elif isinstance(question, Choice):
        credit, message = (0.0, f"({wrong[0]}) is not right.") if wrong else (1.0, "")
    else:
        credit, message = _judge_ticks(question, read.chosen, wrong)
    return read.judged(credit, message, offered[wrong[0]] if wrong else None)


def read_truth(text: str) -> Outcome:
    words = _REASON.split(_PREAMBLE.sub("", _folded(_uncommented(text))))[0]
    first, *rest = re.split(r"[.,:;!(\n]|\s[-–—]\s", words.strip(" \n*_`'\"()[]$-"))
    word = re.sub(r"^\\text\w*\{|[}*_`]", "", first).strip()
    others = {part.strip(" )") for part in rest}
    if word not in _TRUE | _FALSE or others & (_FALSE if word in _TRUE else _TRUE):
        raise Unreadable("Write `true` or `false`.")
    value = "true" if word in _TRUE else "false"
    line = Line(text, rf"\text{{{value}}}", "read")
    return Outcome(status="passed", lines=(line,), chosen=(value,), identity=value)


def judge_truth(question: TrueFalse, text: str) -> Outcome:
    read = read_truth(text)
    if (read.identity == "true") == question.answer:
        return read.judged(1.0)
    return read.judged(0.0, "That is not right.", question.wrong)


def _judge_ticks(
    question: Multiple, chosen: Sequence[str], wrong: Sequence[str]
) -> tuple[float, str]:
    right = sum(option.right for option in question.options)
    found = len(chosen) - len(wrong)
    credit = max(0.0, found / right - len(wrong) / (len(question.options) - right))
    if not question.practice:
        return credit, "Your selection is not exactly the right options."
    faults = [f"({label}) is not right." for label in wrong]
    return credit, " ".join(faults + ["A right option is missing."] * (found < right))


def _judge_order(question: Order, chosen: Sequence[str], wrong: Sequence[str]) -> tuple[float, str]:
    offered = dict(zip(ascii_lowercase, question.steps, strict=False))
    proof = [offered[label] for label in chosen]
    if is_valid_order(question.steps, proof):
        return 1.0, ""
    if not question.practice:
        return 0.0, "These steps, in this order, do not make the proof."
    if wrong:
        return 0.0, f"Step ({wrong[0]}) does not belong in the proof."
    if len(proof) < sum(step.right for step in question.steps):
        return 0.0, "A step of the proof is missing."
    return 0.0, f"Step ({chosen[_early(proof)[0]]}) comes before a step that it rests on."


def _early(proof: Sequence[Step]) -> list[int]:
    """The places of the steps that come before something they rest on."""
    ids = [step.id for step in proof]
    return [n for n, step in enumerate(proof) if not set(step.after or ()) <= set(ids[:n])]


def _letters(text: str, texts: dict[str, str]) -> list[str]:
    text = _folded(_uncommented(text))
    if not re.fullmatch(r"\W*[a-z]\W*", text) and (quoted := _quoted(text, texts)):
        return [quoted]
    letters: list[str] = []
    for line in _PREAMBLE.sub("", text).split("\n"):
        if not re.match(r"\W*\[ \]", line):
            letters += _letters_of_line(_LIST_MARK.sub("", line).strip(), texts)
    if not letters:
        raise Unreadable("No letter was found. Write the letters of your answer.")
    return letters


def _letters_of_line(line: str, texts: dict[str, str]) -> list[str]:
    if not re.fullmatch(r"\W*[a-z]\W*", line) and (quoted := _quoted(line, texts)):
        return [quoted]
    both = _LABELLED.fullmatch(line.replace("**", ""))
    if both and _plain(both[2]) == texts.get(both[1]):
        return [both[1]]
    bare = re.sub(r"(?<!\w)\d+[.):]|\\text\w*|\\boxed", " ", _REASON.split(line)[0])
    words = [word for word in _SEPARATORS.split(_JOINERS.sub(" ", bare)) if word]
    if len(words) == 1 and set(words[0]) <= texts.keys():
        return list(words[0])
    if all(len(word) == 1 and word in ascii_lowercase for word in words):
        return words
    raise Unreadable(
        f"`{line[:60]}` is not a letter from a to {max(texts)}, or a list of them. "
        "Write letters only; a remark can follow a `#`."
    )


def _quoted(text: str, texts: dict[str, str]) -> str | None:
    matches = [label for label, option in texts.items() if option == _plain(text)]
    return matches[0] if len(matches) == 1 else None


def _uncommented(text: str) -> str:
    return re.sub(r"(?:^|\s)#.*", "", text, flags=re.MULTILINE).strip()


def _folded(text: str) -> str:
    plain = re.sub(r"\s+", _one_space, unicodedata.normalize("NFKC", text).casefold())
    plain = plain.translate(str.maketrans("‘’“”−", "''\"\"-"))
    return "".join(char for char in plain if unicodedata.category(char) != "Cf")


def _one_space(run: re.Match[str]) -> str:
    return "\n" if "\n" in run[0] else " "


def _plain(text: str) -> str:
    """An option's words. Signs and brackets stay, since they may be all that tells two apart."""
    return re.sub(r"[\s$`\"]|\*\*", "", _folded(text)).rstrip(".")
