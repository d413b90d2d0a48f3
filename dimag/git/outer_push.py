"""What the `git push` that started a pre-push hook was asked to do."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from dimag.model.values import Oid

_DRY_RUN = re.compile(r"--dr(y(-(r(un?)?)?)?)?|-[fvqud46]*n[a-z46]*")
_PUSHED = re.compile(r".* ([0-9a-f]{40,64}) refs/heads/(\S+) [0-9a-f]{40,64}")


def is_dry_run() -> bool | None:
    """None if no push can be found. git tells its hook nothing, so only its arguments show it."""
    for args in _ancestors():
        if "push" in args and os.path.basename(args[0]) == "git":
            return any(_DRY_RUN.fullmatch(arg) for arg in args[args.index("push") :])
    return None


def pushed_branches(lines: Iterable[str]) -> dict[str, Oid]:
    """Where the remote's branches will be, from what git gives the hook."""
    found = (_PUSHED.fullmatch(line.strip()) for line in lines)
    return {it[2]: Oid(it[1]) for it in found if it and it[1].strip("0")}


def _ancestors() -> Iterator[list[str]]:
    pid = os.getppid()
    while pid > 1:
        try:
            pid, args = _from_proc(pid) if os.path.exists("/proc/self/stat") else _from_ps(pid)
        except (OSError, ValueError):
            return
        yield args


def _from_proc(pid: int) -> tuple[int, list[str]]:
    parent = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[1]
    return int(parent), os.fsdecode(Path(f"/proc/{pid}/cmdline").read_bytes()).split("\0")


def _from_ps(pid: int) -> tuple[int, list[str]]:
    command = ["ps", "-ww", "-o", "ppid=", "-o", "args=", "-p", str(pid)]
    parent, *args = os.fsdecode(subprocess.run(command, capture_output=True).stdout).split()
    # ps does not show where an argument ends, so a space in the program's path has cut that up.
    is_path = bool(args) and args[0].startswith("/")
    paths = (" ".join(args[:end]) for end in range(1, len(args) + 1) if is_path)
    program = next((it for it in paths if os.path.isfile(it)), None)
    return int(parent), [program, *args[program.count(" ") + 1 :]] if program else args
