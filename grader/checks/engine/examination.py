"""One submission's turn at a topic's checks: which are run, in what order, and which again.

A check's message and output reach the student. So a child runs public checks before hidden ones,
and nothing that a child says after it has met a stand-in is kept.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from grader.checks.engine.callgraph import CallGraph
from grader.checks.engine.judge import Attempted, Judge
from grader.checks.engine.suite import Check
from grader.results import Item, stand_in_message
from grader.sandbox import Program, SandboxError

# A caller of a failing function first gets this share of its time, as that failure may be the loop.
_BRIEF_SHARE = 0.05
_HELD = "With a right helper standing in, the code needs something that the grader lacks."


class Earlier(Struct, frozen=True):
    """What an earlier run found for the same files."""

    items: Sequence[Item] = ()  # of the checks that are unchanged since
    changed_functions: Collection[str] = ()  # those with a check that is gone or different


class Examination:
    def __init__(
        self,
        judge: Judge,
        program: Program,
        files: Mapping[str, str],
        seed: int,
        borrowed: Mapping[str, Callable[[], bool]] = {},
    ) -> None:
        """`borrowed` tells, for each function from another topic, whether it fails there."""
        self._untried = dict(borrowed)
        self._judge = judge
        self._program = program
        self._files = files
        self._seed = seed
        self._done: dict[str, Attempted] = {}
        self._kept: set[str] = set()  # checks whose earlier items stand
        self._cut_short: set[str] = set()  # checks that ran out of a brief time
        self._failing: set[str] = set()
        self._failing_elsewhere: set[str] = set()  # of the borrowed functions

    def items(self, only: str | None, earlier: Earlier) -> list[Item]:
        """An item for each check, or for those of the function `only`."""
        checks = [c for c in self._judge.checks if only in (None, c.settings.function)]
        self._keep(checks, earlier)
        fresh = [check for check in checks if check.id not in self._kept]
        self._run(fresh, self._first_attempt, self._done)
        self._replay_passes(checks, fresh)
        self._try_borrowed()
        while fresh and self._failing and self._judge.staff:
            self._rescue(fresh)
            fresh = [check for check in checks if self._is_released(check)]
            self._run_afresh(fresh)
            self._try_borrowed()
        items = self._judge.with_mistakes([self._done[check.id] for check in checks])
        items = [self._with_callees(item) for item in items]
        return items if self._judge.staff else [self._with_doubt(item) for item in items]

    @cached_property
    def _graph(self) -> CallGraph:
        return CallGraph(self._files)

    def _record(self, check: Check, attempted: Attempted) -> None:
        self._done[check.id] = attempted
        if attempted.item.status != "passed":
            self._failing.add(check.settings.function)

    def _run(
        self,
        checks: Sequence[Check],
        attempt: Callable[[Check], Attempted],
        done: dict[str, Attempted],
        excused: Collection[str] = (),
    ) -> None:
        """Put each check's result in `done`. Checks of `excused` functions hold no other back."""
        timed_out: set[str] = set()
        for check in checks:
            function, before = check.settings.function, done.get(check.settings.after or "")
            if function in timed_out:
                message = f"Not run, because `{function}` ran out of time on an earlier check."
                result = Attempted(self._judge.item(check, "blocked", message))
            elif before and before.item.status != "passed" and before.item.function not in excused:
                result = Attempted(self._held_back(check, before.item), waiting=True)
            else:
                result = attempt(check)
            if result.item.fault == "timed_out" and not result.item.environment:
                timed_out.add(function)
            if done is self._done:
                self._record(check, result)
            done[check.id] = result

    def _held_back(self, check: Check, earlier: Item) -> Item:
        if earlier.status in ("not_started", "grader_error"):
            item = self._judge.item(check, earlier.status, earlier.message)
            return replace(item, environment=earlier.environment)
        item = self._judge.item(check, "blocked", "Not run until an earlier check passes.")
        return replace(item, blocked_by=earlier.title)

    def _attempt(self, check: Check) -> Attempted:
        return self._judge.attempt(check, self._program, self._seed)

    def _run_afresh(self, checks: Sequence[Check]) -> None:
        if checks:
            self._program.close()
            self._run(checks, self._attempt, self._done)
            self._count_failing()

    def _count_failing(self) -> None:
        items = (each.item for each in self._done.values())
        self._failing = {item.function or "" for item in items if item.status != "passed"}

    def _try_borrowed(self) -> None:
        """Run the checks of each borrowed function that a failing one uses, once."""
        for name in list(self._untried):
            if any(name in self._graph.reached_from(caller) for caller in self._failing):
                self._program.close()
                if self._untried.pop(name)():
                    self._failing_elsewhere.add(name)

    def _first_attempt(self, check: Check) -> Attempted:
        function = check.settings.function
        suspects = self._stand_ins(function) if self._judge.staff else self._loops_in(function)
        if not suspects:
            return self._attempt(check)
        seconds = _BRIEF_SHARE * self._judge.seconds_for(check)
        brief = self._judge.attempt(check, self._program, self._seed, seconds=seconds)
        if brief.item.fault != "timed_out":
            return brief
        self._cut_short.add(check.id)
        message = f"Not run to its end, because it calls `{min(suspects)}`, which ran out of time."
        return Attempted(replace(self._judge.item(check, "blocked", message), fault="timed_out"))

    def _loops_in(self, function: str) -> set[str]:
        items = (each.item for each in self._done.values()) if self._failing else ()
        slow = {item.function or "" for item in items if item.status == "timed_out"}
        return slow and slow & self._graph.reached_from(function)

    def _stand_ins(self, function: str) -> frozenset[str]:
        """The failing functions that both the reference's `function` and the student's use."""
        others = (self._failing | self._failing_elsewhere) - {function}
        allowed = self._judge.may_stand_in(function) & others if others else frozenset()
        return allowed and allowed & self._graph.reached_from(function)

    def _rescue(self, checks: Sequence[Check]) -> None:
        """Check each failing function again with stand-ins, callees before their callers."""
        failing = dict.fromkeys(c.settings.function for c in checks if not self._passed(c))
        for function in sorted(failing, key=lambda name: len(self._judge.may_stand_in(name))):
            own = [c for c in checks if c.settings.function == function and not self._passed(c)]
            cut_short = any(check.id in self._cut_short for check in own)
            again = self._with_stand_ins(own, self._stand_ins(function))
            if cut_short:  # what no stand-in mends is owed its full time
                self._run_afresh([c for c in own if c.id not in again or not _passes(again[c.id])])
                self._cut_short -= {check.id for check in own}
            for name, second in again.items():
                self._done[name] = _better(self._done[name], second)
            self._count_failing()

    def _with_stand_ins(
        self, checks: Sequence[Check], functions: Collection[str]
    ) -> dict[str, Attempted]:
        if not functions:
            return {}

        def attempt(check: Check) -> Attempted:
            return self._judge.attempt(check, self._program, self._seed, stand_ins=functions)

        self._program.close()
        done = dict(self._done)
        self._run(checks, attempt, done, excused=functions)
        return {check.id: done[check.id] for check in checks}

    def _passed(self, check: Check) -> bool:
        return _passes(self._done[check.id])

    def _is_released(self, check: Check) -> bool:
        return self._done[check.id].waiting and _passes(self._done[check.settings.after or ""])

    def _with_callees(self, item: Item) -> Item:
        others = (self._failing | self._failing_elsewhere) - {item.function}
        if item.status == "passed" or not others:
            return item
        callees = others & self._graph.reached_from(item.function or "")
        return replace(item, failing_callees=tuple(sorted(callees)))

    def _with_doubt(self, item: Item) -> Item:
        """Without hidden checks, a helper that passes may still be what fails its caller."""
        if item.status != "failed" or item.failing_callees:
            return item
        checked = {check.settings.function for check in self._judge.checks}
        if not (helpers := sorted(checked & self._graph.reached_from(item.function or ""))):
            return item
        names = " or ".join(f"`{name}`" for name in helpers)
        doubt = f"The cause may also be in {names}, on a case that no public check tries."
        return replace(item, advice=f"{item.advice} {doubt}".strip())

    def _keep(self, checks: Sequence[Check], earlier: Earlier) -> None:
        """Take over each earlier item that no changed check can have a bearing on."""
        if not earlier.items:
            return
        saved = {item.id: item for item in earlier.items}
        affected = {c.settings.function for c in checks if c.id not in saved}
        affected.update(earlier.changed_functions)
        function_of = {check.id: check.settings.function for check in checks}
        for _ in checks:  # until the longest chain of prerequisites is followed
            affected |= {
                function_of[check.id]
                for check in checks
                if function_of.get(check.settings.after or "") in affected
                or affected & self._judge.may_stand_in(function_of[check.id])
            }
        for check in checks:
            item, after = saved.get(check.id), check.settings.after
            if item is None:
                continue
            sound = item.status == "passed" and not item.stood_in
            if function_of[check.id] not in affected or (sound and after in (None, *self._kept)):
                self._kept.add(check.id)
                self._record(check, Attempted(replace(item, failing_callees=()), named=True))
        with suppress(SandboxError):  # for its warnings, even if no check is left to run
            self._program.begin(self._judge.limits_for(checks[0]))

    def _replay_passes(self, checks: Sequence[Check], fresh: Sequence[Check]) -> None:
        """Naming a mistake takes all of a function's calls, and kept items have none."""
        failing = {check.settings.function for check in fresh if not self._passed(check)}
        for check in checks:
            if check.id in self._kept and check.settings.function in failing:
                calls = self._attempt(check).calls
                self._done[check.id] = replace(self._done[check.id], calls=calls)


def _passes(attempted: Attempted) -> bool:
    return attempted.item.status == "passed"


def _better(own: Attempted, second: Attempted) -> Attempted:
    """A check's result, given its run on the student's own code and its run with stand-ins."""
    item = second.item
    if _passes(own):
        return own
    if _passes(second) or item.score > own.item.score:
        notes = [item.measure.summary] if item.measure and not _passes(second) else []
        notes += [stand_in_message(item.stood_in)] if item.stood_in else []
        item = replace(item, message=" ".join(notes), traceback="", output="", pictures=())
        return replace(second, item=item)
    if item.status == "grader_error" and own.item.status != "grader_error":
        message = _HELD if item.environment else item.message
        item = replace(item, message=message, traceback="", output="", line=None, stood_in=())
        return Attempted(item)
    if item.fault == "timed_out":  # so that it is tried again alone
        return replace(own, item=replace(own.item, fault=item.fault))
    if item.status == own.item.status == "failed":
        # The function's own mistake shows best without its helper's.
        named = {name: getattr(item, name) for name in ("mistake", "mistake_title", "hint")}
        return Attempted(replace(own.item, **named), second.calls)
    return own
