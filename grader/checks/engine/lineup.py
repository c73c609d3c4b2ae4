"""Names a student's mistake by replaying their calls on each named wrong version."""

import hashlib
from collections.abc import Mapping, MutableMapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from msgspec import Struct

from grader.checks.compare import Mismatch, as_numbers, difference
from grader.checks.contracts import Contract
from grader.checks.mistakes import Mistake
from grader.checks.student import Callee, StudentCall, snapshot
from grader.sandbox import Caller, Fault, Returned
from grader.timer import Overrun, cpu_limit

# Less than all, because a contract leaves some choices free and the student may choose otherwise.
_LEAST_AGREEMENT = 2 / 3
_REPLAY_CPU_SECONDS = 2.0

# How the reference and each wrong version answer a call. Students who reply alike share calls.
Replays = MutableMapping[StudentCall, dict[Callee, Returned | Fault | None]]


class Suspect(Struct, frozen=True, eq=False):
    mistake: Mistake
    program: Caller


class Lineup:
    """One function's calls from one submission, set against the reference and the mistakes."""

    def __init__(
        self,
        calls: Sequence[StudentCall],
        contract: Contract,
        reference: Callee,
        suspects: Sequence[Suspect],
        replays: Replays,
    ) -> None:
        self._calls = calls
        self._contract = contract
        self._reference = reference
        self._suspects = suspects
        self._replays = replays
        # Each failed check asks much the same questions.
        self._agrees, self._tells = cache(self._student_agrees), cache(self._differs_from_reference)

    def explain(self, failed: Sequence[StudentCall]) -> Mistake | None:
        """The mistake that accounts for a failed check's calls and best fits all the others."""
        fits = {
            number: self._fit(suspect)
            for number, suspect in enumerate(self._suspects)
            if failed
            and self._agrees(suspect, failed[-1])
            and any(self._tells(suspect, call) and self._agrees(suspect, call) for call in failed)
        }
        best = max(fits, key=fits.__getitem__, default=None)
        if best is None or min(fits[best]) < _LEAST_AGREEMENT:
            return None
        return self._suspects[best].mistake

    def _fit(self, suspect: Suspect) -> tuple[float, float]:
        """The share of calls that agree: of all, and of those in which the mistake shows."""
        agreed = [self._agrees(suspect, call) for call in self._calls]
        telling = [
            agrees
            for agrees, call in zip(agreed, self._calls, strict=True)
            if self._tells(suspect, call)
        ]
        return sum(agreed) / len(agreed), sum(telling) / len(telling)

    def _student_agrees(self, suspect: Suspect, call: StudentCall) -> bool:
        return self._same(call.reply, self._replay(suspect.program, call), suspect.mistake)

    def _differs_from_reference(self, suspect: Suspect, call: StudentCall) -> bool:
        right, wrong = self._replay(self._reference, call), self._replay(suspect.program, call)
        return not self._same(right, wrong, suspect.mistake)

    def _replay(self, program: Callee, call: StudentCall) -> Returned | Fault | None:
        replies = self._replays.setdefault(call, {})
        if program not in replies:
            try:
                with cpu_limit(_REPLAY_CPU_SECONDS), np.errstate(all="ignore"):
                    reply = program.call(call.function, snapshot(call.args), snapshot(call.kwargs))
            except (Exception, Overrun):  # naming is a courtesy, and must never cost a mark
                reply = None
            replies[program] = reply
        return replies[program]

    def _same(
        self, first: Returned | Fault | None, second: Returned | Fault | None, mistake: Mistake
    ) -> bool:
        if isinstance(first, Fault) and isinstance(second, Fault):
            return first.kind == second.kind == "raised" and first.error_type == second.error_type
        if not (isinstance(first, Returned) and isinstance(second, Returned)):
            return False
        if first.changed.keys() != second.changed.keys():
            return False
        try:
            with np.errstate(all="ignore"):
                ours, theirs = (self._comparable(r.value, mistake) for r in (first, second))
                return not difference(ours, theirs, "", mistake.tolerance, mistake.tolerance)
        except Exception:  # an author's summary may not fit what a student returned
            return False

    def _comparable(self, value: Any, mistake: Mistake) -> Any:
        try:
            value = self._contract.convert(value, "the result")
        except Mismatch:
            return value
        return mistake.summary(value) if mistake.summary else value


def behaviour(calls: Sequence[StudentCall]) -> str:
    """A digest that programs share when they answer these calls alike, up to rounding."""
    digest = hashlib.blake2b(digest_size=8)
    for call in calls:
        reply = call.reply
        if isinstance(reply, Fault):
            digest.update(f"{reply.kind} {reply.error_type}".encode(errors="replace"))
        else:
            digest.update(_rounded(reply.value) + repr(sorted(map(str, reply.changed))).encode())
    return digest.hexdigest()


def _rounded(value: Any) -> bytes:
    if (array := as_numbers(value)) is not None:
        with np.errstate(all="ignore"):
            coarse = np.round(np.nan_to_num(array, nan=-1e30), 9).astype(np.float32) + 0
        return repr(array.shape).encode() + coarse.tobytes()
    if isinstance(value, Mapping):
        return b"".join(sorted(_rounded(key) + _rounded(part) for key, part in value.items()))
    if isinstance(value, set | frozenset):
        return b"".join(sorted(map(_rounded, value)))
    if isinstance(value, tuple | list):
        return b"".join(map(_rounded, value))
    if isinstance(value, int):
        return hex(value).encode()
    return (value if isinstance(value, str) else type(value).__name__).encode(errors="replace")
