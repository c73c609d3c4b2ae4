"""One student's results: their own page, the staff's view of it, and `grade check`'s page."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal

from markupsafe import Markup
from msgspec import Struct

from grader.course import Course, Topic
from grader.reports.marks import Tally, by_topic, final_mark, in_order, tally
from grader.reports.prose import data_address, lesson
from grader.reports.rendering import macros
from grader.reports.wording import shown_status
from grader.results import UNSETTLED, Grade, Item, StudentResult, for_student
from grader.submission import Submission

Audience = Literal["student", "staff", "check", "notebook"]

_MOST_FIXES = 3
_MOST_OPEN_TOPICS = 3
# A fault comes before unwritten work, and both before the checks that they block.
_URGENCY = {"not_started": 1, "blocked": 2}


class Figure(Struct, frozen=True):
    """A picture drawn from the student's own code, or the reason that there is none."""

    png: bytes | None
    caption: str  # authored
    problem: str = ""


class Section(Struct, frozen=True):
    """One topic's results."""

    topic: Topic
    marks: Tally
    cards: list[tuple[Item, ...]]  # what did not pass; items with one cause share a card
    passed: tuple[Item, ...]
    read: tuple[Item, ...]
    to_fix: int


def student_page(
    course: Course,
    topics: Sequence[Topic],
    result: StudentResult,
    grade: Grade | None = None,
    *,
    title: str = "",
    synthetic: bool = False,
) -> str:
    """A self-contained page that is safe to send to this student."""
    disclosed = for_student(result, explain=course.explain)
    body = _results(topics, disclosed, grade, "student")
    return _page(course, title, synthetic, result, body)


def staff_page(
    course: Course,
    topics: Sequence[Topic],
    result: StudentResult,
    grade: Grade | None,
    *,
    submission: Submission | None,
    notices: Sequence[str],
    link: str,
    title: str,
    synthetic: bool,
) -> str:
    """Everything about one submission, hidden checks and files included."""
    staff = macros("staff.html")
    body = staff.lead(result, submission, notices, link)
    body += _results(topics, result, grade, "staff")
    if submission is not None:
        files = [
            (name, text, _line_numbers(text.count("\n") + (not text.endswith("\n"))))
            for topic in in_order(topics, submission.work)
            for name, text in submission.work[topic.id].items()
        ]
        body += staff.files(files)
    return _page(course, title, synthetic, result, body, ("staff",))


def check_page(
    course: Course, topics: Sequence[Topic], result: StudentResult, figures: Mapping[str, Figure]
) -> str:
    """The page of `grade check --html`: results, figures and lessons."""
    body = _results(topics, for_student(result), None, "check", figures)
    lessons = [(topic, lesson(topic, demote=1).html) for topic in topics]
    body += macros("check.html").lessons(lessons)
    heading = topics[0].title if len(topics) == 1 else "Your work so far"
    return str(macros("page.html").page(heading, course.title, body, ("results", "lesson")))


def result_fragment(
    course: Course, topics: Sequence[Topic], result: StudentResult, figures: Mapping[str, Figure]
) -> str:
    """Results and figures for a notebook's output cell. Its styles reach nothing outside it."""
    body = _results(topics, for_student(result), None, "notebook", figures)
    return str(macros("check.html").fragment(course.title, body))


def _page(
    course: Course,
    title: str,
    synthetic: bool,
    result: StudentResult,
    body: Markup,
    sheets: tuple[str, ...] = (),
) -> str:
    context = f"{course.title} · {title}" if title and title != course.title else course.title
    aside = result.id if result.name and result.name != result.id else ""
    heading = result.name or result.id
    page = macros("page.html").page
    return str(page(heading, context, body, ("results", *sheets), synthetic, aside))


def _results(
    topics: Sequence[Topic],
    result: StudentResult,
    grade: Grade | None,
    audience: Audience,
    figures: Mapping[str, Figure] | None = None,
) -> Markup:
    grouped = by_topic(result.items)
    sections = [_section(topic, grouped[topic.id]) for topic in in_order(topics, grouped)]
    fixes = _first_fixes(sections)
    few = len(sections) <= _MOST_OPEN_TOPICS
    parts = macros("results.html")
    html = [
        parts.score(tally(result.items), final_mark(result, grade), grade, audience),
        parts.warnings(result.warnings) if result.warnings else "",
        parts.start_here(fixes, audience) if fixes and audience != "staff" else "",
    ]
    unit = None
    for section in sections:
        topic = section.topic
        heading = "Results" if few else topic.unit or "Other topics"
        if heading != unit:
            html.append(Markup("<h2>{}</h2>").format(unit := heading))
        body = [_card(card) for card in section.cards]
        if figures and topic.id in figures:
            body.append(_figure(figures[topic.id]))
        body += [_folded(items) for items in (section.read, section.passed) if items]
        is_open = few or (bool(fixes) and fixes[0][0] is topic)
        html.append(parts.topic(section, Markup("".join(body)), is_open))
    return Markup("".join(html))


def _section(topic: Topic, items: Sequence[Item]) -> Section:
    cards: dict[object, list[Item]] = {}
    done: dict[str, list[Item]] = {"passed": [], "read": []}
    to_fix = 0
    for item in items:
        if item.status == "passed":
            done[shown_status(item)].append(item)
        else:
            cards.setdefault(_cause(item), []).append(item)
            to_fix += item.status not in UNSETTLED
    ordered = sorted(map(tuple, cards.values()), key=lambda card: _URGENCY.get(card[0].status, 0))
    return Section(topic, tally(items), ordered, tuple(done["passed"]), tuple(done["read"]), to_fix)


def _cause(item: Item) -> object:
    if item.kind != "code":
        return item.kind, item.id
    if item.status in ("blocked", "grader_error"):
        return item.status, item.message
    if item.status == "not_started":
        return item.status, item.function
    if item.mistake and item.status not in UNSETTLED:
        return "mistake", item.mistake, item.function
    return item.kind, item.id


def _first_fixes(sections: Sequence[Section]) -> list[tuple[Topic, Item, float]]:
    """The functions and questions with most marks to win back, each with its clearest failure."""
    fixes = []
    for section in sections:
        targets: dict[object, list[Item]] = {}
        for card in section.cards:
            for item in card:
                if item.status not in UNSETTLED:
                    targets.setdefault(item.function or (item.kind, item.id), []).append(item)
        for items in targets.values():
            lead = min(items, key=lambda i: (_URGENCY.get(i.status, 0), not i.mistake, i.hidden))
            fixes.append((section.topic, lead, sum(item.max_score - item.score for item in items)))

    def rank(fix: tuple[Topic, Item, float]) -> tuple[int, float]:
        urgency = _URGENCY.get(fix[1].status, 0)
        # Unwritten work stays in the lesson's order, since later parts build on earlier ones.
        return urgency, 0.0 if urgency else -fix[2]

    return sorted(fixes, key=rank)[:_MOST_FIXES]


# Most items recur all through a class, so most of a page comes from these caches.
@lru_cache(maxsize=2048)
def _card(items: tuple[Item, ...]) -> Markup:
    parts = macros("items.html")
    if items[0].kind != "code":
        return Markup(parts.question(items[0]))
    return Markup(parts.checks(items, tally(items)))


@lru_cache(maxsize=4096)
def _passed_row(item: Item) -> Markup:
    parts = macros("items.html")
    return Markup(parts.passed_check(item) if item.kind == "code" else parts.question(item))


def _folded(items: tuple[Item, ...]) -> Markup:
    return Markup(macros("results.html").folded(items, Markup("".join(map(_passed_row, items)))))


def _figure(figure: Figure) -> Markup:
    source = data_address(figure.png, "image/png") if figure.png else ""
    return Markup(macros("check.html").figure(figure, source))


@lru_cache(maxsize=512)
def _line_numbers(count: int) -> str:
    return "\n".join(map(str, range(1, min(count, 9999) + 1)))
