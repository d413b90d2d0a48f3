"""A model on loopback that follows a script, and keeps what it is sent."""

import json
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any, NamedTuple, Protocol

Body = dict[str, Any]
SUMMARY = "The user asked about the shop."


class Step(NamedTuple):
    """One answer of the model."""

    name: str
    action: str
    """read, edit, find_tool, tool or say."""
    words: tuple[str, ...]
    fills_context: bool = False
    """It reports so many tokens that the client compacts."""
    before: Callable[[], object] = lambda: None


class Api(Protocol):
    def is_a_turn(self, path: str, request: Body) -> bool:
        """Otherwise it is a request on the side, for a title or a summary."""
        ...

    def answer(self, step: Step, number: int) -> list[Body]: ...


class Model:
    def __init__(self, api: Api, steps: Sequence[Step], log: Path) -> None:
        self._api, self._left, self._log = api, list(steps), log
        self._count = 0
        self.requests: dict[str, Body] = {}
        """By the name of the step that answered each."""

    def sent(self, step: str) -> str:
        """All the text that the model had when it took that step."""
        return "\n".join(_strings(self.requests.get(step)))

    def times(self, pattern: str, step: str) -> int:
        return len(re.findall(pattern, self.sent(step)))

    @contextmanager
    def serving(self) -> Iterator[str]:
        respond = self._respond

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                events = [json.dumps(it) for it in respond(self.path, request)]
                is_stream = request.get("stream") or "alt=sse" in self.path
                body = "".join(f"data: {it}\n\n" for it in events) if is_stream else events[0]
                self.send_response(200)
                kind = "text/event-stream" if is_stream else "application/json"
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, format: str, *args: object) -> None:
                pass

        with HTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()

    def _respond(self, path: str, request: Body) -> list[Body]:
        step = Step("aside", "say", (SUMMARY,))
        if self._api.is_a_turn(path, request):
            step = self._left.pop(0) if self._left else Step("unscripted", "say", ("Done.",))
            self.requests[step.name] = request
        with self._log.open("a") as log:
            print(json.dumps({"step": step.name, "path": path, "request": request}), file=log)
        step.before()
        self._count += 1
        return self._api.answer(step, self._count)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
