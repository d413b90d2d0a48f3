"""Running checks: in-process ones here, commands beside them in threads."""

import math
import os
import threading
import time
from collections import deque
from collections.abc import Sequence

from dimag.deadline import OutOfTimeError, heed, time_limit
from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.model.evidence import Evidence, Outcome, Progress
from dimag.model.traits import Tier


def execute(
    pieces: Sequence[Evidence],
    context: CheckContext,
    outcomes: dict[str, Outcome],
    started: set[str] | None = None,
    *,
    jobs: int | None = None,
    deadline: float = math.inf,
    end: float = math.inf,
    progress: Progress | None = None,
) -> None:
    """Fill `outcomes` and `started` by digest, so that an interrupted caller keeps what was done.

    No check starts after the `deadline`, except the very first, and those that are still running
    at the `end` are given up. Both are on the monotonic clock.
    """
    quick = [piece for piece in pieces if piece.tier is not Tier.DEEP]
    local = deque(piece for piece in quick if not piece.is_command)
    cheap = deque(piece for piece in quick if piece.is_command)
    deep = deque(piece for piece in pieces if piece.tier is Tier.DEEP)
    deep_total = len(deep)
    for piece in (*cheap, *deep):
        registry.announce(piece, context)
    gate = context.gate if cheap or deep else None
    abandoned = threading.Event()
    errors: list[Exception] = []

    def work(queue: deque[Evidence]) -> None:
        while not abandoned.is_set():
            try:
                piece = queue.popleft()
            except IndexError:
                return
            if time.monotonic() > deadline and piece is not pieces[0]:
                return
            if progress and queue is deep:
                progress(deep_total - len(deep) - 1, deep_total, piece)
            if started is not None:
                started.add(piece.digest)
            outcome = registry.check(piece, context)
            if not abandoned.is_set():
                outcomes[piece.digest] = outcome

    def work_locally() -> None:
        try:
            with time_limit(end - time.monotonic()):
                for piece in local:
                    registry.announce(piece, context)
                work(local)
        except OutOfTimeError:
            context.forget()  # What it was in the middle of must not be taken for finished.
            local.clear()
            heed()

    def worker(queue: deque[Evidence], done: threading.Event) -> None:
        try:
            work(queue)
        except Exception as error:
            errors.append(error)
        finally:
            done.set()

    def in_parallel(queue: deque[Evidence], width: int) -> None:
        # Events, not `join`: one that Ctrl-C interrupts takes the thread for finished.
        finished: list[threading.Event] = []
        try:
            for _ in range(min(width, len(queue))):
                done = threading.Event()
                threading.Thread(target=worker, args=(queue, done)).start()
                finished.append(done)
            if local:
                work_locally()
            for done in finished:
                done.wait(end - time.monotonic() if end < math.inf else None)
        finally:
            if gate and not all(done.is_set() for done in finished):
                abandoned.set()
                gate.stop()
            for done in finished:
                done.wait()
            if gate:
                gate.resume()
        if errors:
            raise errors[0]

    in_parallel(cheap, jobs or min(16, (os.cpu_count() or 1) + 2))
    in_parallel(deep, jobs or 1)
