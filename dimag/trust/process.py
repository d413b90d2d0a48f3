"""Running a shell command so that nothing of it outlives the run. Only the gate calls this."""

import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from dimag.shell.inputs import lone_call
from dimag.trust.exit_status import ExitStatus

_KEPT_BYTES = 8 * 1024
_TICK = 0.05
_MOMENT = 0.005
"""For which another thread's child may hold our pipes as it starts. It is no stray to hunt."""


def run(
    command: str,
    root: Path,
    variables: Mapping[str, str] | None,
    limit: float,
    on_output: Callable[[bytes], None] | None,
    stopped: Callable[[], bool],
) -> ExitStatus:
    """Without `variables`, it gets dim's own."""
    if stopped():
        return ExitStatus(None, "", "")
    # DIMAG_CHECKING keeps a check that runs git from setting off dim's hooks, and so itself.
    environment = None if variables is None else {**variables, "DIMAG_CHECKING": str(root)}
    deadline = time.monotonic() + limit
    detaches = "&" in command.replace("&&", "").replace(">&", "")
    process, is_negated = _start(command, root, environment)
    with process:
        tails = _Tails(process, on_output)
        try:
            while not _has_exited(process, wait=not tails.is_open):
                if stopped() or time.monotonic() > deadline:
                    break
                tails.read(_TICK)
            code = process.returncode
            # What is left in the pipes is at most their size, unless a stray child writes on.
            for _ in range(32):
                if not tails.read(_MOMENT):
                    break
        finally:
            _end(process.pid, thorough=process.returncode is None or tails.is_open or detaches)
    if is_negated and code is not None and code >= 0:
        code = int(not code)
    return ExitStatus(
        code, tails.both.decode(errors="replace"), tails.errors.decode(errors="replace")
    )


def _start(
    command: str, root: Path, environment: Mapping[str, str] | None
) -> tuple["subprocess.Popen[bytes]", bool]:
    """Also whether its exit status is still to be negated."""

    def start(*words: str) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            words,
            cwd=root,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            bufsize=0,
        )

    if call := lone_call(command):
        with suppress(OSError):  # The shell says what is wrong, in the words that it always does.
            return start(*(word.text for word in call.words)), call.negated
    return start("/bin/sh", "-c", "--", command), False


def _has_exited(process: "subprocess.Popen[bytes]", *, wait: bool) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(_TICK if wait else 0)
    return process.returncode is not None


class _Tails:
    """Drains a process's pipes, keeping only the end of what they carry."""

    def __init__(
        self, process: "subprocess.Popen[bytes]", on_output: Callable[[bytes], None] | None
    ) -> None:
        assert process.stdout
        assert process.stderr
        self._stdout = process.stdout.fileno()
        self._open = {self._stdout, process.stderr.fileno()}
        self._on_output = on_output
        self._poll = select.poll()
        for descriptor in self._open:
            self._poll.register(descriptor, select.POLLIN)
        self.both = self.errors = b""

    @property
    def is_open(self) -> bool:
        return bool(self._open)

    def read(self, seconds: float) -> bool:
        ready = self._poll.poll(seconds * 1000) if self._open else []
        for descriptor, _ in ready:
            chunk = os.read(descriptor, 1 << 16)
            self.both = (self.both + chunk)[-_KEPT_BYTES:]
            if not chunk:
                self._poll.unregister(descriptor)
                self._open.remove(descriptor)
            elif descriptor != self._stdout:
                self.errors = (self.errors + chunk)[-_KEPT_BYTES:]
            elif self._on_output:
                self._on_output(chunk)
        return bool(ready)


def _end(leader: int, *, thorough: bool) -> None:
    """Kill the process group, and if `thorough` those that left it, as `timeout` does."""
    for group in _groups_from(leader) if thorough else {leader}:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)


def _groups_from(leader: int) -> set[int]:
    """The groups in the leader's session, or descended from it. Without /proc, only its own."""
    processes = {}
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):
            fields = (entry / "stat").read_bytes().rpartition(b")")[2].split()
            parent, group, session = map(int, fields[1:4])
            processes[int(entry.name)] = parent, group, session
    ours = {pid for pid, (_, _, session) in processes.items() if session == leader}
    while more := {pid for pid, (parent, _, _) in processes.items() if parent in ours} - ours:
        ours |= more
    return {leader, *(processes[pid][1] for pid in ours)}
