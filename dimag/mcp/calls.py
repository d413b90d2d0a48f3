"""Running one tool call: in which work tree, how it ends early, and what it answers."""

import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import anyio.to_thread
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent

from dimag.api import DimError, Project, json
from dimag.git.finding import work_tree_of
from dimag.model.text import visible
from dimag.session import Caller

Answer = tuple[str, json.Object]
_GRACE_SECONDS = 3


class Calls:
    def __init__(self, project: Callable[[], Project], *, text_only: bool) -> None:
        self._project = project
        self._text_only = text_only
        self._running: set[threading.Event] = set()
        self._is_closing = False

    async def run(
        self,
        work: Callable[[Project, list[str]], Answer],
        folder: str | None,
        paths: Sequence[str] | str = (),
    ) -> CallToolResult:
        """The work gets the project that the paths lie in, and the paths as that takes them."""
        cancelled = threading.Event()

        def call() -> Answer:
            self._running.add(cancelled)
            try:
                place, named = self._located(folder, [paths] if isinstance(paths, str) else paths)
                # Clients start a server with only some of the user's variables.
                caller = Caller(
                    False, lambda: cancelled.is_set() or self._is_closing, asks_for_checks=False
                )
                return work(self._project().on_behalf_of(caller, place), named)
            finally:
                self._running.discard(cancelled)

        try:
            text, content = await anyio.to_thread.run_sync(call, abandon_on_cancel=True)
        except DimError as error:
            raise ToolError(visible(f"{error.message}. {error.hint}")) from None
        except (OSError, UnicodeError) as error:
            raise ToolError(visible(str(error))) from None
        finally:
            cancelled.set()
        # Some clients show the model only the structured result, so that has the wording too.
        structured = None if self._text_only else {"text": text, **content}
        return CallToolResult(
            content=[TextContent(type="text", text=text)], structured_content=structured
        )

    def end_all(self) -> None:
        """Return once the commands that are running have been ended."""
        self._is_closing, deadline = True, time.monotonic() + _GRACE_SECONDS
        while self._running and time.monotonic() < deadline:
            time.sleep(0.02)

    def _located(self, folder: str | None, paths: Sequence[str]) -> tuple[Path, list[str]]:
        start = self._project().folder / Path(folder or "").expanduser()
        named, home = [it for it in paths if it], work_tree_of(start, start)
        for path in named:
            if (root := work_tree_of(start / path, start)) and root != home:
                return root, [str(start / it) for it in named]
        return start, named
