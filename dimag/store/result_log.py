"""The verification history, ready to query."""

from collections.abc import Iterable, Iterator
from sqlite3 import Connection

from dimag.git.trees import Difference, Entry
from dimag.model.errors import FormatError
from dimag.model.evidence import Result
from dimag.model.history import SharedResult
from dimag.model.memory import Memory
from dimag.model.values import MemoryId, Oid
from dimag.store.database import LISTED, as_list
from dimag.store.layout import SET_ASIDE
from dimag.store.ref_cache import RefCache
from dimag.store.refs import HISTORY


class ResultLog(RefCache):
    ref = HISTORY
    file_name = "history.sqlite"
    version = 3
    tables = ("shared_results",)
    schema = """
    CREATE TABLE shared_results (
        oid TEXT, memory TEXT, evidence TEXT, result TEXT, who TEXT, at REAL
    );
    CREATE INDEX by_memory ON shared_results (memory);
    CREATE INDEX by_commit ON shared_results (oid)
    """

    def of(self, memory_id: MemoryId | None = None) -> list[SharedResult]:
        """Those of one memory or of all, oldest first."""
        return self.of_each([memory_id]) if memory_id else self._select("")

    def of_each(self, ids: Iterable[MemoryId]) -> list[SharedResult]:
        return self._select(f"WHERE memory {LISTED}", *as_list(ids))

    def latest(self, memory: Memory) -> list[SharedResult]:
        """Each person's last result for each piece of the present evidence, newest first."""
        digests = {piece.digest for piece in memory.evidence}
        last = {(s.evidence, s.by): s for s in self.of(memory.id) if s.evidence in digests}
        return sorted(last.values(), key=lambda seen: -seen.at)

    def _select(self, where: str, *values: str) -> list[SharedResult]:
        def query(db: Connection) -> list[SharedResult]:
            rows = db.execute(f"SELECT * FROM shared_results {where} ORDER BY at, rowid", values)
            return [SharedResult(c, m, e, Result[r], by, at) for c, m, e, r, by, at in rows]

        return self._query(query) if self.ref in self._repo.refs else []

    def _differences(self, old: Oid | None, new: Oid | None) -> Iterator[Difference]:
        from dimag.store import notes

        return notes.differences(self._repo.objects, old, new)

    def _add(self, db: Connection, path: str, entry: Entry) -> None:
        from dimag.store import notes

        if commit := notes.commit_at(path):
            shared_results = notes.results(self._repo.objects, commit, entry)
            db.executemany("INSERT INTO shared_results VALUES (?, ?, ?, ?, ?, ?)", shared_results)
        elif path.startswith(SET_ASIDE):
            raise FormatError("it cannot be merged with the note in use")

    def _remove(self, db: Connection, path: str) -> None:
        db.execute("DELETE FROM shared_results WHERE oid = ?", (path[:2] + path[3:],))
