"""Giving up in time, in the middle of whatever is being done."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_deadline = ContextVar("deadline", default=math.inf)


class OutOfTimeError(BaseException):
    """Not an `Exception`, so that nothing on the way takes it for a failed check."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Within another one, the earlier of the two counts.

    Only the main thread can be interrupted. Another is stopped by its next `heed`.
    """
    outer = _deadline.get()
    token = _deadline.set(min(outer, time.monotonic() + seconds))
    is_alarmed = _deadline.get() < outer and threading.current_thread() is threading.main_thread()
    # The program that calls dim may have set an alarm of its own.
    theirs = time.monotonic() + (signal.getitimer(signal.ITIMER_REAL)[0] or math.inf)
    handler = signal.signal(signal.SIGALRM, _interrupt) if is_alarmed else None
    try:
        if is_alarmed:
            _set_alarm(_deadline.get())
        yield
    finally:
        try:
            if is_alarmed:
                _set_alarm(min(outer, theirs))
        finally:
            _deadline.reset(token)
            if is_alarmed:
                signal.signal(signal.SIGALRM, handler)


def heed() -> None:
    """For long work to call between its steps."""
    if time.monotonic() > _deadline.get():
        raise OutOfTimeError


def _set_alarm(deadline: float) -> None:
    left = max(0.01, deadline - time.monotonic())
    signal.setitimer(signal.ITIMER_REAL, left if left < math.inf else 0)


def _interrupt(*_: object) -> None:
    raise OutOfTimeError
