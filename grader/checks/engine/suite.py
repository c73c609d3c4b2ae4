"""Collects a course's checks once with real pytest, and runs them again for each submission."""

import inspect
import os
import sys
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Generic, TypeVar

import pytest
from msgspec import Struct

from grader.checks import plugin
from grader.checks.folders import beside, remove_copies
from grader.checks.marker import Settings, settings_of
from grader.checks.mistakes import authors_error
from grader.checks.standalone import STANDALONE
from grader.course import Course, Topic, provided_files
from grader.errors import GraderError, InputError

T = TypeVar("T")

# They print, write files or collect garbage around every test.
_UNWANTED_PLUGINS = (
    *("assertion", "cacheprovider", "capture", "debugging", "doctest", "faulthandler", "junitxml"),
    *("legacypath", "logging", "pastebin", "setuponly", "setupplan", "stepwise", "subtests"),
    *("terminal", "threadexception", "unittest", "unraisableexception", "warnings"),
)


class Check(Struct, frozen=True):
    id: str
    title: str
    advice: str
    hidden: bool
    settings: Settings
    path: Path
    line: int
    cases: tuple[pytest.Function, ...]  # several if parametrized; all must pass
    plain: bool  # it has no fixture, marker or parameter but ours


class Suite:
    """The collected checks. It is also the pytest plugin that hears how each one ended."""

    def __init__(self) -> None:
        self.checks: dict[str, tuple[Check, ...]] = {}
        self._errors: list[BaseException] = []
        self._called = False

    def run(self, check: Check, subject: plugin.Subject) -> BaseException | None:
        """Run a check. None means that every case ran to its end; a skip is an exception."""
        if check.plain:
            return _run_without_setup(check.cases[0], subject)
        for case in check.cases:
            case.config.stash[plugin.SUBJECT] = subject
            self._errors, self._called = [], False
            case.config.hook.pytest_runtest_protocol(item=case, nextitem=None)
            if self._errors or not self._called:
                return self._errors[0] if self._errors else RuntimeError("the check did not run")
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        # pytest's own report renders the traceback, which costs more than a whole submission.
        if call.excinfo:
            self._errors.append(call.excinfo.value)
        assert call.when != "collect"
        self._called |= call.when == "call"
        if call.excinfo:
            return pytest.TestReport(item.nodeid, item.location, {}, "failed", "", call.when)
        return pytest.TestReport(item.nodeid, item.location, {}, "passed", None, call.when)


def _run_without_setup(case: pytest.Function, subject: plugin.Subject) -> BaseException | None:
    """Run a plain check without pytest's setup and teardown, and return what it raised."""
    case.funcargs = {"student": subject.student, "reference": subject.reference}
    if "rng" in case.fixturenames:
        case.funcargs["rng"] = plugin.generator_for(case, subject.seed)
    outcome = pytest.CallInfo.from_call(case.runtest, "call", reraise=KeyboardInterrupt)
    return outcome.excinfo.value if outcome.excinfo else None


class _Session(Generic[T]):
    """Hands control to `body` in place of pytest's loop over the tests."""

    def __init__(self, topics: Sequence[Topic], suite: Suite, body: Callable[[Suite], T]) -> None:
        self.topics, self.suite, self.body = topics, suite, body
        self.results: list[T] = []
        self.error: BaseException | None = None
        self._working_folder = Path.cwd()

    def pytest_sessionstart(self) -> None:
        """pytest has noted the folder that its arguments start from, so go back."""
        os.chdir(self._working_folder)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        """A file of checks may import helpers and read data as it loads."""
        own = (t for t in self.topics if collector.path in (t.public_checks, t.hidden_checks))
        topic = next(own, None)
        with beside(provided_files(topic) if topic else {}):
            return (yield)

    def pytest_exception_interact(
        self, node: pytest.Item | pytest.Collector, call: pytest.CallInfo[object]
    ) -> None:
        if call.when == "collect" and call.excinfo:
            error = call.excinfo.value
            self.error = self.error or authors_error(error.__cause__ or error, node.path)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if self.error is None:
            try:
                self.suite.checks = {t.id: _checks_of(t, session.items) for t in self.topics}
                self.results.append(self.body(self.suite))
            except BaseException as error:  # pytest would print it and carry on
                self.error = error
        return True


def with_suite(
    course: Course, topics: Sequence[Topic], body: Callable[[Suite], T], *, hidden: bool
) -> T:
    """Call `body` inside one pytest session over the topics' public, and maybe hidden, checks."""
    files = [topic.public_checks for topic in topics]
    files += [topic.hidden_checks for topic in topics if hidden]
    # pytest reads `[`, `::` and `$` in an argument as syntax, so none holds the course's own path.
    paths = [str(path.relative_to(course.root)) for path in files if path.is_file()]
    suite = Suite()
    if not paths:
        suite.checks = {topic.id: () for topic in topics}
        return body(suite)
    session = _Session(topics, suite, body)
    arguments = ["--import-mode=importlib", "--noconftest", "-c", os.devnull]
    arguments += ["--rootdir=.", "--confcutdir=."]
    arguments += [f"-pno:{name}" for name in (*_UNWANTED_PLUGINS, STANDALONE)]
    if hidden:
        os.environ["MPLBACKEND"] = "agg"  # a reference that plots must not open a window
    with _clean_interpreter(), chdir(course.root):
        status = pytest.main([*arguments, *paths], plugins=[plugin, suite, session])
    if session.error:
        raise session.error
    if status == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if not session.results:
        raise GraderError(f"pytest could not collect the checks (exit status {int(status)}).")
    return session.results[0]


@contextmanager
def _clean_interpreter() -> Iterator[None]:
    """Keep the user's pytest settings out, and leave no check behind for the next session."""
    saved = {name: value for name, value in os.environ.items() if name.startswith("PYTEST_")}
    writes_bytecode = sys.dont_write_bytecode
    for name in saved:
        del os.environ[name]
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    sys.dont_write_bytecode = True
    _forget_checks()
    try:
        with warnings.catch_warnings(action="ignore"):  # named mistakes divide by zero on purpose
            yield
    finally:
        _forget_checks()
        remove_copies()
        sys.dont_write_bytecode = writes_bytecode
        del os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"]
        os.environ.update(saved)


def _forget_checks() -> None:
    for name in [name for name in sys.modules if name.split(".")[0] in ("exercises", "solutions")]:
        del sys.modules[name]


def _checks_of(topic: Topic, items: Sequence[pytest.Item]) -> tuple[Check, ...]:
    """A topic's checks, public ones first so that no hidden input can turn up in their output."""
    checks: dict[str, Check] = {}
    for path in (topic.public_checks, topic.hidden_checks):
        cases: dict[str, list[pytest.Function]] = {}
        for item in items:
            if item.path == path and isinstance(item, pytest.Function):
                cases.setdefault(item.originalname, []).append(item)
        for same_function in cases.values():
            check = _describe(same_function, hidden=path == topic.hidden_checks)
            if check.id in checks:
                message = f"`test_{check.id}` is also a public check. Rename one of them."
                raise InputError(message, path, check.line)
            if check.settings.after and check.settings.after not in checks:
                message = f"`after` must name an earlier check, not `{check.settings.after}`."
                raise InputError(message, path, check.line)
            checks[check.id] = check
    return tuple(checks.values())


def _describe(cases: list[pytest.Function], hidden: bool) -> Check:
    first = cases[0]
    line = first.function.__code__.co_firstlineno
    settings = settings_of(first)
    if settings is None:
        message = f'`{first.originalname}` has no marker. Put @check("function_name") above it.'
        raise InputError(message, first.path, line)
    title, _, advice = (inspect.getdoc(first.function) or "").partition("\n\n")
    if not title:
        message = f"`{first.originalname}` has no title. Give it a docstring for students to read."
        raise InputError(message, first.path, line)
    return Check(
        id=first.originalname.removeprefix("test_"),
        title=" ".join(title.split()),
        advice=" ".join(advice.split()),
        hidden=hidden,
        settings=settings,
        path=first.path,
        line=line,
        cases=tuple(cases),
        plain=_is_plain(first, hidden),
    )


def _is_plain(case: pytest.Function, hidden: bool) -> bool:
    ours = {"student", "rng", "reference"} if hidden else {"student", "rng"}
    return (
        case.cls is None
        and len(list(case.iter_markers())) == 1
        and set(inspect.signature(case.function).parameters) <= ours
        and set(case.fixturenames) <= {*ours, "request"}
        and not any(hasattr(case.module, name) for name in ours)
    )
