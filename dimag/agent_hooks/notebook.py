"""What the hooks remember of one session of an agent. It holds ids and paths, and no one's text."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from dimag import disk
from dimag.model.values import DAY, digest

_KEPT_FOR = 14 * DAY


@dataclass
class Notebook:
    began: dict[str, Sequence[Any]] = field(default_factory=dict)
    """For each work tree, the fields of its `Beginning`."""
    new_files: dict[str, list[str]] = field(default_factory=dict)
    """For each work tree, those that the agent has touched and git does not track yet."""
    told: dict[str, list[str]] = field(default_factory=dict)
    """For each agent, the memories that it has been given, and the breaks that it has heard of."""
    needs_start: bool = False
    """Its context was compacted, by a client that announces no start after that."""
    refused_for: dict[str, list[str]] = field(default_factory=dict)
    """For each work tree, the memories and lines that are still broken since a refusal."""
    has_just_refused: bool = False
    clean_at: dict[str, str] = field(default_factory=dict)
    """For each work tree, a digest of the state in which it was last found to break nothing."""
    calls: dict[str, tuple[str, float]] = field(default_factory=dict)
    """The latest ones, each with the client whose hook made it, and when."""


@contextmanager
def opened(session: str) -> Iterator[Notebook]:
    """Hooks that run at once take turns. Where it cannot be kept, each call starts afresh."""
    notebook, file = Notebook(), _folder() / f"{digest(session)}.json"
    with ExitStack() as stack:
        with suppress(OSError, ValueError, TypeError):
            if session:
                stack.enter_context(disk.locked(file.with_suffix(".lock")))
                notebook = Notebook(**json.loads(file.read_bytes()))
        try:
            yield notebook
        finally:
            with suppress(OSError):
                if session:
                    file.write_text(json.dumps(asdict(notebook)))


def clear_out() -> None:
    with suppress(OSError):
        for file in _folder().glob("*.json"):
            if time.time() - file.stat().st_mtime > _KEPT_FOR:
                file.unlink()
                file.with_suffix(".lock").unlink()


def _folder() -> Path:
    return disk.state_folder() / "sessions"
