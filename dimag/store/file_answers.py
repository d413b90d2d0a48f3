"""What was found in each file, by its blob id, so that a search reads only the files that changed.

All evidence, branches and worktrees share it.
"""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.util import find_spec
from sqlite3 import Connection

from dimag import __version__
from dimag.git.repository import Repository
from dimag.git.snapshot import Snapshot
from dimag.git.trees import Entry
from dimag.model.evidence import Input
from dimag.model.values import Json, Oid, digest
from dimag.store.database import Database, transaction

Page = dict[Oid, Json]
"""The answers to one question, for the blobs whose ids start with one digit. Oldest first."""

_SCHEMA = "CREATE TABLE pages (id TEXT PRIMARY KEY, data TEXT)"
_PAGE_SIZE, _MOST_NEW, _MAX_BYTES = 20_000, 1_000_000, 256 << 20


class FileAnswers:
    def __init__(self, repo: Repository) -> None:
        self.is_fresh = False
        """Nothing that an earlier operation found is used."""
        self.room = _MOST_NEW
        self._repo = repo
        self._file = repo.shared_folder / "files.sqlite"
        self._database = Database(self._file, _SCHEMA, 1, warn=lambda _: None)
        self._questions: dict[object, Answers] = {}

    @classmethod
    def of(cls, repo: Repository) -> "FileAnswers":
        return repo.companion(cls)

    def to(
        self, question: tuple[Json, ...], snapshot: Snapshot, tools: tuple[Input, ...]
    ) -> "Answers":
        # A filter can make a file on disk differ from its blob.
        if (key := (question, snapshot.is_on_disk, tools)) not in self._questions:
            name = digest(__version__, *key[:2], [_build_of(it.name) for it in tools], length=32)
            self._questions[key] = Answers(self, name)
        return self._questions[key]

    def page(self, name: str) -> Page:
        def read(db: Connection) -> Page:
            row = db.execute("SELECT data FROM pages WHERE id = ?", (name,)).fetchone()
            return dict(json.loads(row[0])) if row else {}

        return self._database.use(read) if self._file.exists() else {}

    def erase(self) -> None:
        self._questions.clear()
        self._database.discard()

    def close(self) -> None:
        pages = [page for it in self._questions.values() for page in it.changed(self._repo.misread)]

        def write(db: Connection) -> None:
            with transaction(db):
                rows = ((name, json.dumps(page, separators=(",", ":"))) for name, page in pages)
                db.executemany("REPLACE INTO pages VALUES (?, ?)", rows)

        if pages:
            with suppress(OSError):
                if self._file.stat().st_size > _MAX_BYTES:
                    self._database.discard()
            self._database.use(write)
        self._database.close()


class Answers:
    """To one question."""

    def __init__(self, store: FileAnswers, name: str) -> None:
        self._store = store
        self._name = name
        self._kept: dict[str, Page] = {}
        self._new: Page = {}

    def known(self, snapshot: Snapshot, path: str, entry: Entry) -> Json:
        """None if it has to be worked out."""
        oid = entry.oid
        found = self._new.get(oid)
        if found is None and not self._store.is_fresh:
            found = self._page(oid[0]).get(oid)
        return found if found is not None and snapshot.is_as_listed(path, entry) else None

    def keep(self, entry: Entry, answer: Json) -> None:
        if self._store.room:
            self._store.room -= 1
            self._new[entry.oid] = answer

    def changed(self, misread: Iterable[Oid]) -> list[tuple[str, Page]]:
        digits = set()
        for oid in self._new.keys() - misread:
            if (page := self._page(oid[0])).get(oid) != self._new[oid]:
                page[oid] = self._new[oid]
                digits.add(oid[0])
        return [(self._name + it, dict([*self._kept[it].items()][-_PAGE_SIZE:])) for it in digits]

    def _page(self, digit: str) -> Page:
        if digit not in self._kept:
            self._kept[digit] = self._store.page(self._name + digit)
        return self._kept[digit]


class Question:
    """Something to ask of a snapshot's files, whose answer depends on nothing but their content.

    An answer is plain data, and never None. `tools` are the modules that work it out.
    """

    def __init__(self, snapshot: Snapshot, *words: Json, tools: tuple[Input, ...] = ()) -> None:
        self._snapshot = snapshot
        self._answers = FileAnswers.of(snapshot.repo).to(words, snapshot, tools)

    def known(self, path: str, entry: Entry) -> Json:
        return self._answers.known(self._snapshot, path, entry)

    def keep(self, entry: Entry, answer: Json) -> None:
        self._answers.keep(entry, answer)

    def ask(self, path: str, entry: Entry, work_out: Callable[[], Json]) -> Json:
        if (answer := self._answers.known(self._snapshot, path, entry)) is None:
            self._answers.keep(entry, answer := work_out())
        return answer


def _build_of(module: str) -> object:
    spec = find_spec(module)
    return spec and spec.origin and (spec.origin, os.stat(spec.origin).st_mtime_ns)
