"""Times what a teammate's new clone does first."""

import re
import subprocess
import sys
from pathlib import Path

from benchmarks.timing import DIM, git, medians, report_seconds, run, show
from benchmarks.verifying import Bench

_NOTES = 200
# It fills the history through dim's own writer, so that the notes are as dim leaves them.
_FILL = """
import hashlib, sys
from dimag import Project, Result
from dimag.git.repository import Repository
from dimag.model.history import SharedResult
from dimag.store import notes
checks = [(it.memory.id, it.memory.evidence[0].digest) for it in Project().memories()]
notes.record(Repository(), (
    SharedResult(hashlib.sha1(b"%d" % n).hexdigest(), *it, Result.PASS, "CI <ci@ci>", 1e9 + n)
    for n in range(int(sys.argv[1])) for it in checks
))
"""


def of_a_large_store(bench: Bench, rounds: int) -> None:
    print("A new clone of 10,000 memories")

    def begin() -> tuple[float, float]:
        folder = _clone(bench)
        steps = [run(folder, DIM, "init"), run(folder, DIM, "verify", "--quiet")]
        return sum(it[0] for it in steps), max(it[1] for it in steps)

    show("init and verify", medians(rounds, {"": begin})[""])
    sizes = dict(re.findall(r"(\S+): (\d+)", git(bench.folder, "count-objects", "-v")))
    loose, packed = (int(sizes[it]) / 1024 for it in ("size", "size-pack"))
    print(f"  where they were written: {loose:.1f} MB loose, and {packed:.1f} MB packed")


def of_a_long_history(bench: Bench) -> None:
    print("A new clone of 1,000 memories, with 200,000 results in the history")
    subprocess.run([sys.executable, "-c", _FILL, str(_NOTES)], cwd=bench.folder, check=True)
    firsts = {"hook": ("hook", "post-merge"), "brief": ("brief", "-p", bench.changing)}
    for (name, command), budget in zip(firsts.items(), (5, 2), strict=True):
        folder = _clone(bench)
        run(folder, DIM, "init")
        report_seconds(f"first {name}", run(folder, DIM, *command), budget)


def _clone(bench: Bench) -> Path:
    number = len(list(bench.folder.parent.glob("clone-*")))
    folder = bench.folder.with_name(f"clone-{number}")
    git(folder.parent, "clone", "--quiet", f"file://{bench.folder}", folder.name)
    return folder
