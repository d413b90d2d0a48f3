"""What teammates' changes a clone has taken in, and has not yet told its user of."""

import json
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from dimag import disk
from dimag.git.repository import Repository
from dimag.model.errors import DimError
from dimag.model.text import name_of, only_if
from dimag.model.values import Oid, short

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
    """Once, such as "Ada added 2 memories and forgot 1". Empty if there is nothing new."""
    if not (merges := _read(repo)):
        return ""
    from dimag.model.deeds import Deed, listed, summed_up
    from dimag.store import journal

    drop(repo)
    done: dict[str, dict[str, Deed]] = defaultdict(dict)
    purged: dict[str, list[str]] = defaultdict(list)
    for ours, theirs in merges:
        with suppress(DimError):  # After a purge, git may have collected the old history.
            for change in reversed(list(journal.history(repo, theirs, ours))):
                name = name_of(change.by)
                purged[name] += [short(change.purged)] if change.purged else []
                for key, deed in journal.deeds(repo, change).items():
                    # One that was added and then edited is still just new.
                    if done[name].get(key) is not Deed.ADDED or deed is Deed.FORGOT:
                        done[name][key] = deed
    said = []
    for name, ids in purged.items():
        parts = [summed_up(done[name].values()), only_if(ids, f"purged {listed(ids)}")]
        said += [f"{name} {', and '.join(filter(None, parts))}"] if any(parts) else []
    return "; ".join(said)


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
