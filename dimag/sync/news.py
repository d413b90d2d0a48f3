"""What teammates' changes a clone has taken in, and has not yet told its user of."""

import json
from contextlib import suppress
from pathlib import Path

from dimag import disk
from dimag.git.repository import Repository
from dimag.model.errors import DimError
from dimag.model.values import Oid

_FILE = "news.json"
_MERGES_KEPT = 50


def note(repo: Repository, ours: Oid | None, theirs: Oid) -> None:
    """Whichever command merges them, they are told by the next hook, sync or status."""
    with suppress(OSError):
        disk.replace(
            _file(repo), json.dumps([*_read(repo), [ours, theirs]][-_MERGES_KEPT:]).encode()
        )


def is_waiting(shared_folder: Path) -> bool:
    return (shared_folder / _FILE).exists()


def take(repo: Repository) -> str:
    """In one line, once. Empty if there is nothing new."""
    if not (merges := _read(repo)):
        return ""
    from dimag.store import journal

    drop(repo)
    entries: dict[str, journal.Logged] = {}
    for ours, theirs in reversed(merges):
        with suppress(DimError):  # After a purge, git may have collected the old history.
            found = journal.history(repo, theirs, ours)
            entries |= {it.id: journal.logged(repo, it) for it in found}
    return journal.in_one_line(list(entries.values()))


def drop(repo: Repository) -> None:
    with suppress(OSError):
        _file(repo).unlink()


def _file(repo: Repository) -> Path:
    return repo.shared_folder / _FILE


def _read(repo: Repository) -> list[tuple[Oid | None, Oid]]:
    try:
        return [(ours, theirs) for ours, theirs in json.loads(_file(repo).read_bytes())]
    except (OSError, ValueError, TypeError):
        return []
