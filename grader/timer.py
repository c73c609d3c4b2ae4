"""A limit on processor time, for trusted code that works on what a student chose."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Overrun(BaseException):
    """The time is up. It passes through `except Exception`."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raise Overrun in the block after `seconds`. It does nothing on Windows or in a thread."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGVTALRM, _overrun)
    # It repeats, in case the first is swallowed.
    outer = signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *outer)
        signal.signal(signal.SIGVTALRM, previous)


def _overrun(*_: object) -> None:
    raise Overrun
