"""Timing whole processes, and printing the figures beside their targets."""

import os
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

DIM = str(Path(sys.executable).with_name("dim"))

Timing = tuple[float, float]
"""Seconds, and peak memory in MB."""


def run(folder: Path, *command: str, stdin: str = "") -> Timing:
    start = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    )
    with process.stdin:
        process.stdin.write(stdin.encode())
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 2):
        sys.exit(f"{shlex.join(command)} exited {process.returncode}")
    return seconds, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def git(folder: Path, *args: str) -> str:
    return subprocess.check_output(["git", *args], cwd=folder, text=True)


def medians(rounds: int, jobs: dict[str, Callable[[], Timing]]) -> dict[str, Timing]:
    runs = [{name: job() for name, job in jobs.items()} for _ in range(rounds)]
    return {
        name: (statistics.median(r[name][0] for r in runs), max(r[name][1] for r in runs))
        for name in jobs
    }


def report(name: str, timing: Timing, baseline: float, target: float | None) -> None:
    ratio = timing[0] / baseline
    show(name, timing, f"{ratio:6.3f} x {baseline * 1000:.0f} ms   {against(ratio, target)}")


def report_seconds(name: str, timing: Timing, target: float | None, beside: str = "") -> None:
    show(name, timing, beside + against(timing[0], target, " s"))


def against(figure: float, target: float | None, unit: str = "") -> str:
    return f"at most {target}{unit}{'' if figure <= target else '   MISSED'}" if target else ""


def show(name: str, timing: Timing, remark: str = "") -> None:
    print(f"  {name:24}{timing[0] * 1000:8.0f} ms {timing[1]:5.0f} MB   {remark}", flush=True)
