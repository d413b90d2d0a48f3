"""A bar for long work, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from dimag.model.text import visible

Show = Callable[[int, int, str], None]
"""Takes how many steps are done, how many there are, and what the next one is."""


@contextmanager
def progress_bar(*, wanted: bool = True) -> Iterator[Show]:
    """It appears with the first step, so a run that has nothing to do does not pay for it."""
    with ExitStack() as stack:

        @cache
        def start() -> Show:
            from rich import progress
            from rich.console import Console

            bar = progress.Progress(
                progress.BarColumn(20),
                progress.MofNCompleteColumn(),
                progress.TimeElapsedColumn(),
                progress.TextColumn("{task.description}", markup=False),
                console=Console(stderr=True),
                transient=True,
            )
            task = stack.enter_context(bar).add_task("", total=None)
            return lambda done, total, what: bar.update(
                task, completed=done, total=total, description=visible(what)[:50], refresh=True
            )

        def show(done: int, total: int, what: str) -> None:
            if wanted and sys.stderr.isatty():
                start()(done, total, what)

        yield show
