"""Runs one topic's checks on one program, and turns how each ended into an item."""

import linecache
import traceback
from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property
from types import ModuleType
from weakref import WeakKeyDictionary

import numpy as np
import pytest
from msgspec import Struct
from msgspec.structs import replace

from grader import sandbox
from grader.checks.contracts import UNSTATED, Contract
from grader.checks.engine.lineup import Lineup, Replays, Suspect, behaviour
from grader.checks.engine.literals import arguments_in_full
from grader.checks.engine.precedents import Precedents
from grader.checks.engine.reruns import Run, mistake_by_rerun
from grader.checks.engine.standins import StandInRules
from grader.checks.engine.suite import Check, Suite
from grader.checks.mistakes import Mistake, load_mistakes
from grader.checks.plugin import Subject
from grader.checks.references import (
    load_reference,
    mistaken_sources,
    reference_sources,
    topic_contracts,
)
from grader.checks.scores import scored
from grader.checks.student import Student, StudentCall, StudentFault, Transcript, current_transcript
from grader.course import Limits, Topic, borrowed_functions
from grader.errors import InputError
from grader.results import Item, Status
from grader.sandbox import Caller, Fault, Faulted, LocalProgram, Program, SandboxError
from grader.timer import cpu_limit

_FAULT_STATUS: dict[str, Status] = {
    "missing": "not_started",
    "not_started": "not_started",
    "timed_out": "timed_out",
    "memory": "crashed",
    "crashed": "crashed",
}
_LONGEST_TEXT = 2000


class Attempted(Struct, frozen=True):
    """How one check went."""

    item: Item
    calls: Sequence[StudentCall] = ()
    waiting: bool = False  # it was not run, as its `after` check has not passed
    named: bool = False  # its mistake was looked for in an earlier run


class Judge:
    """Everything that one topic's code is judged by, loaded once for a whole class."""

    def __init__(self, topic: Topic, suite: Suite, limits: Limits, *, staff: bool) -> None:
        """With `staff`, marks count: stand-ins are tried, and doubtful failures are held."""
        self.topic = topic
        self.staff = staff
        self.may_stand_in = cache(self._may_stand_in)
        self.checks = suite.checks[topic.id]
        self.borrowed = borrowed_functions(topic)
        self._suite = suite
        self._limits = limits
        # Elsewhere this process may be a notebook's, whose figures and seeds are its own.
        self._on_staff_side = any(check.hidden for check in self.checks)
        self._reference_errors: dict[tuple[str, int], str | None] = {}
        self._precedents: Precedents[Attempted] = Precedents(topic)
        self._replays: Replays = WeakKeyDictionary()
        self._reruns: dict[tuple[str, int, Suspect], Run] = {}

    @cached_property
    def contracts(self) -> Mapping[str, Contract]:
        return topic_contracts(self.topic)

    def not_handed_in(self) -> list[Item]:
        message = f"There is no file {self.topic.id}.py."
        return [replace(self.item(c, "not_started", message), fault="no_file") for c in self.checks]

    def first_failure(
        self, program: Program, seed: int, lead: str | None, cpu_seconds: float | None
    ) -> list[Item]:
        """The first item that does not pass, if any, trying the checks of `lead` first."""
        for check in sorted(self.checks, key=lambda check: check.settings.function != lead):
            seconds = check.settings.cpu_seconds or cpu_seconds
            item = self.attempt(check, program, seed, seconds=seconds).item
            if item.status != "passed":
                return [item]
        return []

    def fails(self, function: str, program: Program, seed: int) -> bool:
        """Whether any check of this function finds fault with it."""
        own = (check for check in self.checks if check.settings.function == function)
        statuses = (self.attempt(check, program, seed).item.status for check in own)
        failed = any(status not in ("passed", "grader_error") for status in statuses)
        self._release_objects()
        return failed

    def seconds_for(self, check: Check) -> float:
        return check.settings.cpu_seconds or self._limits.cpu_seconds

    def limits_for(self, check: Check, seconds: float | None = None) -> sandbox.CallLimits:
        memory = check.settings.memory_mb or self._limits.memory_mb
        return sandbox.CallLimits(cpu_seconds=seconds or self.seconds_for(check), memory_mb=memory)

    def attempt(
        self,
        check: Check,
        program: Program,
        seed: int,
        *,
        seconds: float | None = None,
        stand_ins: Collection[str] = (),
    ) -> Attempted:
        """Run one check, with right versions of the functions `stand_ins` in the student's code."""
        key = check.id, seed, frozenset(stand_ins)
        try:
            program.begin(self.limits_for(check, seconds))
            known = self._precedents.find(key, program)
            # What failing code printed is a part of its item.
            if known is None or (program.has_printed and known.item.status != "passed"):
                known = self._run_and_judge(check, program, seed, stand_ins)
                if program.strayed:
                    self._precedents.give_up(key)
                    program.close()
                    return self.attempt(check, program, seed, seconds=seconds, stand_ins=stand_ins)
                if known.item.status in ("passed", "failed", "partial") and not known.item.output:
                    self._precedents.add(key, program, known)
        except SandboxError as problem:
            return Attempted(self.item(check, "grader_error", f"The sandbox failed: {problem}"))
        if known.item.status in ("passed", "grader_error"):
            return known
        return Attempted(self._in_doubt(known.item, program), known.calls)

    def _run_and_judge(
        self, check: Check, program: Program, seed: int, stand_ins: Collection[str]
    ) -> Attempted:
        transcript = Transcript()
        used: set[str] = set()
        if stand_ins:
            program.stand_in(self._rules.callbacks(stand_ins, self.seconds_for(check), used))
        error = self._run(check, program, transcript, seed)
        item = scored(self._verdict(check, error, transcript, seed), transcript)
        if item.status in ("failed", "partial"):
            item = replace(item, advice=check.advice)
            item = _named(item, self._mistake_by_rerun(check, seed, (transcript, error)))
        if stand_ins:
            # What `once` keeps may have been made with them in an earlier check.
            item = replace(item, stood_in=tuple(sorted(stand_ins if program.kept else used)))
        return Attempted(item, transcript.calls)

    def _in_doubt(self, item: Item, program: Program) -> Item:
        """Hold a lost mark that this machine may have caused. `grade check` only says so."""
        evident = item.fault in ("not_started", "syntax", "forbidden")
        timeout = "" if evident else program.load_timeout
        if not (doubt := program.doubt or timeout):
            return item
        if not self.staff:
            message = item.message if doubt in item.message else f"{doubt}\n{item.message}".strip()
            status = "failed" if item.status == "not_started" else item.status
            return replace(item, status=status, message=message)
        fault = "timed_out" if timeout else item.fault
        held = replace(item, status="grader_error", score=0.0, environment=True, advice="")
        held = replace(held, mistake_title="", hint="")
        return replace(held, message=doubt, fault=fault, measure=None, mistake=None)

    def _mistake_by_rerun(self, check: Check, seed: int, run: Run) -> Mistake | None:
        def rerun(suspect: Suspect) -> Run:
            key = check.id, seed, suspect
            if key not in self._reruns:
                transcript = Transcript()
                with cpu_limit(2 * self.seconds_for(check)):
                    error = self._run(check, suspect.program, transcript, seed)
                self._reruns[key] = transcript, error
            return self._reruns[key]

        suspects = self._suspects if self._reference else []
        own = [each for each in suspects if each.mistake.function == check.settings.function]
        return mistake_by_rerun(run, own, rerun)

    def _run(
        self, check: Check, program: Caller, transcript: Transcript, seed: int
    ) -> BaseException | None:
        settings = check.settings
        allowed = (settings.function, *settings.uses)
        student = Student(
            program, self.contracts, transcript, allowed=allowed, in_place=settings.in_place
        )
        reference = None
        if check.hidden and self._reference:
            reference = Student(self._reference, self.contracts, in_place=settings.in_place)
        if self._on_staff_side:
            sandbox.reset_libraries()
        token = current_transcript.set(transcript)
        try:
            with np.errstate(all="ignore"):
                return self._suite.run(check, Subject(student, reference, seed))
        finally:
            current_transcript.reset(token)

    def _verdict(
        self, check: Check, error: BaseException | None, transcript: Transcript, seed: int
    ) -> Item:
        fault = transcript.fault
        if fault is None and isinstance(error, StudentFault | Faulted):
            fault = error.fault
        if error is None and fault is None and transcript.calls:
            return self.item(check, "passed")
        ours = SandboxError | InputError | pytest.skip.Exception | pytest.xfail.Exception
        if isinstance(error, ours | MemoryError | OSError) or not transcript.calls:
            return self.item(check, "grader_error", _check_problem(check, error))
        if fault and fault.kind != "raised":
            return self._faulted(check, fault, transcript)
        if problem := self._reference_error(check, seed):
            return self.item(check, "grader_error", f"The reference fails too. {problem}")
        if fault:
            return self._faulted(check, fault, transcript)
        assert error is not None
        message = f"{_observation(check, error)}\n{self._last_call(transcript)}"
        return self._with_evidence(self.item(check, "failed", message), transcript)

    def _faulted(self, check: Check, fault: Fault, transcript: Transcript) -> Item:
        function = check.settings.function
        status = _FAULT_STATUS.get(fault.kind, "failed")
        if fault.kind == "not_started" and fault.origin not in (None, function):
            message = f"`{function}` needs `{fault.origin}`, which is not started."
            return replace(self.item(check, "blocked", message), fault=fault.kind)
        if status == "not_started":
            return replace(self.item(check, status, fault.message), fault=fault.kind)
        message = fault.message[:_LONGEST_TEXT]
        if fault.kind not in ("syntax", "forbidden"):
            message += f"\n{self._last_call(transcript)}"
        item = replace(self.item(check, status, message), fault=fault.kind, line=fault.line)
        return self._with_evidence(replace(item, traceback=fault.traceback), transcript)

    def _with_evidence(self, item: Item, transcript: Transcript) -> Item:
        """Add what the last call printed and, for a hidden check, its arguments."""
        call = transcript.calls[-1]
        arguments = self.contracts.get(call.function, UNSTATED).named(call.args, call.kwargs)
        inputs = arguments_in_full(arguments) if item.hidden else ""
        return replace(item, output=_printed(transcript), inputs=inputs)

    def _last_call(self, transcript: Transcript) -> str:
        call = transcript.calls[-1]
        return f"Last call: {call.describe(self.contracts.get(call.function, UNSTATED))}"

    def _reference_error(self, check: Check, seed: int) -> str | None:
        """Why the reference fails this check. If it does, a student's failure proves nothing."""
        key = check.id, seed
        if self._reference and key not in self._reference_errors:
            error = self._run(check, self._reference, Transcript(), seed)
            self._reference_errors[key] = _check_problem(check, error) if error else None
        return self._reference_errors.get(key)

    def with_mistakes(self, outcomes: Sequence[Attempted]) -> list[Item]:
        """The items, with each failure's signature and any named mistake that explains it."""
        items = {outcome.item.id: outcome.item for outcome in outcomes}
        failed = [o for o in outcomes if o.item.status in ("failed", "partial") and not o.named]
        for function in {outcome.item.function or "" for outcome in failed}:
            own = {o.item.id: [c for c in o.calls if c.function == function] for o in outcomes}
            failures = [outcome for outcome in failed if outcome.item.function == function]
            signature = behaviour([outcome.calls[-1] for outcome in failures])
            lineup = self._lineup(function, [call for calls in own.values() for call in calls])
            for outcome in failures:
                item = replace(outcome.item, signature=signature)
                items[item.id] = _named(item, lineup.explain(own[item.id]) if lineup else None)
        self._release_objects()
        return list(items.values())

    def _release_objects(self) -> None:
        """Free the reference's models and figures, which would pile up student by student."""
        loaded = vars(self)  # where `cached_property` puts them
        suspects = (suspect.program for suspect in loaded.get("_suspects", ()))
        for program in filter(None, (loaded.get("_reference"), *suspects)):
            program.release_objects()

    def _lineup(self, function: str, calls: Sequence[StudentCall]) -> Lineup | None:
        if self._reference is None:
            return None
        suspects = [suspect for suspect in self._suspects if suspect.mistake.function == function]
        contract = self.contracts.get(function, UNSTATED)
        return Lineup(calls, contract, self._reference, suspects, self._replays)

    @cached_property
    def _reference(self) -> LocalProgram | None:
        return LocalProgram(self._reference_module) if self.topic.reference.is_file() else None

    @cached_property
    def _reference_module(self) -> ModuleType:
        return load_reference(self.topic, reference_sources(self.topic))

    @cached_property
    def _rules(self) -> StandInRules:
        return StandInRules(self.topic, self._reference_module, self.contracts)

    def _may_stand_in(self, caller: str) -> frozenset[str]:
        return self._rules.allowed(caller) if self.staff and self._reference else frozenset()

    @cached_property
    def _suspects(self) -> list[Suspect]:
        topic, sources = self.topic, reference_sources(self.topic)
        return [
            Suspect(m, LocalProgram(load_reference(topic, mistaken_sources(topic, m, sources))))
            for m in load_mistakes(self.topic)
        ]

    def item(self, check: Check, status: Status, message: str = "") -> Item:
        points = check.settings.points
        return Item(
            topic=self.topic.id,
            id=check.id,
            kind="code",
            function=check.settings.function,
            status=status,
            score=points if status == "passed" else 0.0,
            max_score=points,
            message=message,
            title=check.title,
            hidden=check.hidden,
            advice=check.advice if status in ("failed", "timed_out", "crashed") else "",
        )


def _named(item: Item, mistake: Mistake | None) -> Item:
    if mistake is None:
        return item
    return replace(item, mistake=mistake.id, mistake_title=mistake.title, hint=mistake.hint)


def _printed(transcript: Transcript) -> str:
    return transcript.calls[-1].reply.output


def _line_in(check: Check, error: BaseException) -> int:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == str(check.path)]
    return lines[-1] if lines else check.line


def _observation(check: Check, error: BaseException) -> str:
    """What the check saw wrong, given that the reference passes it."""
    try:
        text = str(error)[:_LONGEST_TEXT]
    except ValueError:  # it quotes an integer too long to print
        text = ""
    if not isinstance(error, AssertionError | pytest.fail.Exception):
        return f"The check could not use the result ({type(error).__name__}: {text})."
    if text.startswith("DID NOT RAISE"):
        return f"No error was raised, where the docstring asks for one ({text})."
    line = linecache.getline(str(check.path), _line_in(check, error)).strip()
    return text or f"This does not hold: {line.removeprefix('assert ')}"


def _check_problem(check: Check, error: BaseException | None) -> str:
    if error is None:
        return f"{check.path.name}:{check.line}: the check never calls the student's code."
    return f"{check.path.name}:{_line_in(check, error)}: {type(error).__name__}: {error}"
