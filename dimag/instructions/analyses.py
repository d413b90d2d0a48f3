"""The analyses of some files: from the cache while neither they nor the code have changed."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from sqlite3 import Connection

from dimag import __version__
from dimag.code.languages import is_available, missing_families
from dimag.evidence.context import CheckContext
from dimag.git.worktree import WorkTreeSnapshot
from dimag.instructions.results import Analysis
from dimag.markdown.files import Source
from dimag.model.values import digest
from dimag.store.database import Database, transaction

FileProgress = Callable[[int, int, str], None]
"""Hears, as work on each file starts, how many are done, how many there are, and its path."""
_SCHEMA = """
CREATE TABLE analyses (path TEXT PRIMARY KEY, basis TEXT, data TEXT) WITHOUT ROWID;
CREATE TABLE pasts (path TEXT PRIMARY KEY, basis TEXT, data TEXT) WITHOUT ROWID
"""


def analyses(
    sources: Sequence[Source],
    work_tree: WorkTreeSnapshot,
    today: CheckContext,
    progress: FileProgress | None = None,
) -> list[Analysis]:
    code = _state_of(work_tree)
    bases = {ascii(it.path): digest(code, it.text, it.is_in_repository, it.home) for it in sources}

    def read(db: Connection) -> dict[str, Analysis]:
        rows = db.execute("SELECT * FROM analyses")
        kept = {key: data for key, on, data in rows if bases.get(key) == on}
        found = {key: Analysis.from_row(json.loads(data)) for key, data in kept.items()}
        return {key: it for key, it in found.items() if _is_as_on_disk(it, today.repo.root)}

    def write(db: Connection) -> None:
        rows = ((key, bases[key], json.dumps(it.to_row())) for key, it in fresh.items())
        with transaction(db):
            db.executemany("INSERT OR REPLACE INTO analyses VALUES (?, ?, ?)", rows)

    # A checkout that cannot be written to is only slower, so that is not worth a warning.
    cache = Database(work_tree.repo.own_folder / "lint.sqlite", _SCHEMA, 4, lambda _: None)
    with closing(cache):
        known, fresh = cache.use(read), dict[str, Analysis]()
        if due := [it for it in sources if ascii(it.path) not in known]:
            from dimag.instructions.analysing import Analyser

            analyser = Analyser(today, due, work_tree.edits, cache)
            for number, source in enumerate(due):
                if progress:
                    progress(number, len(due), source.path)
                fresh[ascii(source.path)] = analyser.analyse(source)
            # What was edited meanwhile may have been read in either state.
            if _state_of(type(work_tree)(work_tree.repo)) == code:
                cache.use(write)
    return [(known | fresh)[ascii(it.path)] for it in sources]


def _is_as_on_disk(analysis: Analysis, root: Path) -> bool:
    return all(os.path.lexists(root / path) == was for path, was in analysis.on_disk.items())


def _state_of(work_tree: WorkTreeSnapshot) -> str:
    return digest(__version__, is_available(), missing_families(), work_tree.state())
