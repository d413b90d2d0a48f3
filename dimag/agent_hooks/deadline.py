"""Giving up in time, since a client that kills a hook also drops all that it had to say."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTimeError(BaseException):
    """Not an `Exception`, so that nothing on the way takes it for a failed check."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Within another one, the earlier of the two counts."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def interrupt(*_: object) -> None:
        raise OutOfTimeError

    began, handler = time.monotonic(), signal.signal(signal.SIGALRM, interrupt)
    outer = signal.getitimer(signal.ITIMER_REAL)[0]
    signal.setitimer(signal.ITIMER_REAL, min(seconds, outer or seconds))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, outer and max(0.01, outer - time.monotonic() + began))
        signal.signal(signal.SIGALRM, handler)
