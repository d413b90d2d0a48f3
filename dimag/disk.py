"""Files that survive crashes and races."""

import fcntl
import math
import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from dimag.model.errors import DimError

_TOLD_AFTER = 1.0


@dataclass
class _Waiting:
    tell: Callable[[str], None]
    until: float = math.inf


_waiting = ContextVar[_Waiting | None]("waiting", default=None)


@contextmanager
def waiting(tell: Callable[[str], None]) -> Iterator[None]:
    """Within this, a wait for a lock is told of."""
    token = _waiting.set(_Waiting(tell))
    try:
        yield
    finally:
        _waiting.reset(token)


def give_up_after(seconds: float) -> None:
    if now := _waiting.get():
        now.until = time.monotonic() + seconds


def patience() -> float:
    """The seconds that are left for waiting."""
    now = _waiting.get()
    return max(0.0, now.until - time.monotonic()) if now else math.inf


def wait_until(is_free: Callable[[], bool], what: Callable[[], str]) -> None:
    began, is_told, pause = time.monotonic(), False, 0.001
    while not is_free():
        if not patience():
            raise DimError(f"gave up waiting for {what()}", "Resume or end it, then try again.")
        if not is_told and time.monotonic() - began > _TOLD_AFTER and (now := _waiting.get()):
            now.tell(f"waiting for {what()}")
            is_told = True
        time.sleep(pause := min(2 * pause, 0.03))


@contextmanager
def locked(path: Path, mode: int = 0o666) -> Iterator[None]:
    """Hold an exclusive lock. The kernel drops it with the process, so it is never abandoned."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, mode)

    def take() -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def holder() -> str:
        number = os.pread(descriptor, 10, 0).strip().decode(errors="replace")
        return f"another dim{f' (process {number})' * number.isdecimal()}, which has {path} locked"

    try:
        wait_until(take, holder)
        with suppress(OSError):
            os.pwrite(descriptor, f"{os.getpid():<10}".encode(), 0)
        yield
    finally:
        os.close(descriptor)


def replace(path: Path, content: bytes, mode: int | None = None) -> None:
    """Give a file new content, all or nothing, and return once that is on disk.

    A symlink keeps pointing where it did. Without `mode`, the file keeps its permissions.
    """
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    if mode is None and path.exists():
        mode = stat.S_IMODE(path.stat().st_mode)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode or 0o666)
        with open(descriptor, "wb") as file:
            if mode is not None:
                os.fchmod(descriptor, mode)
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def state_folder() -> Path:
    """For what dim keeps outside any repository."""
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    # A relative value would lead into the checkout, where a branch could write the ledger.
    return (state if state.is_absolute() else Path.home() / ".local/state") / "dimag"
