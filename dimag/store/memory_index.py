"""The memories, ready to list, look up and search without parsing any YAML."""

import json
from collections.abc import Iterator, Sequence
from sqlite3 import Connection

from dimag.git.trees import Difference, Entry
from dimag.model.errors import DimError, FormatError
from dimag.model.memory import Kind, Memory
from dimag.model.values import Oid
from dimag.store import rows
from dimag.store.layout import SET_ASIDE, id_in, path_of
from dimag.store.ref_cache import RefCache
from dimag.store.refs import MEMORIES


class MemoryIndex(RefCache):
    ref = MEMORIES
    file_name = "index.sqlite"
    version = 4
    tables = ("memories", "words")
    schema = """
    CREATE TABLE memories (
        number INTEGER PRIMARY KEY, id TEXT UNIQUE, path TEXT UNIQUE,
        created REAL, forgotten INTEGER, disputed INTEGER, refuted INTEGER, kind TEXT, data TEXT
    );
    CREATE INDEX facts ON memories (number, kind, refuted);
    CREATE INDEX by_age ON memories (created, id);
    CREATE VIRTUAL TABLE words USING fts5(claim, context, tokenize = 'porter unicode61')
    """

    def all(self, *, forgotten: bool = False) -> list[Memory]:
        """Oldest first."""
        return self._select("forgotten <= ? ORDER BY created, id", forgotten)

    def disputed(self) -> list[Memory]:
        """The memories with concurrent edits that disagree."""
        return self._select("disputed AND NOT forgotten ORDER BY created, id")

    def starting_with(self, prefix: str) -> list[Memory]:
        return self._select("id >= ? AND id < ? ORDER BY id LIMIT 20", prefix, prefix + "g")

    def find(self, typed: str, *, forgotten: bool = False) -> Memory:
        """The one memory whose id starts with what a user typed."""
        prefix = typed.strip().lower()
        matches = self.starting_with(prefix) if prefix.isascii() and prefix.isalnum() else []
        found = [memory for memory in matches if forgotten or not memory.forgotten]
        if len(found) == 1:
            return found[0]
        if found:
            width = max(8, len(prefix) + 4)
            choices = ", ".join(memory.id[:width] for memory in found[:5])
            raise DimError(f"the id '{typed}' is ambiguous", f"Type more of it: {choices}")
        if matches:
            raise DimError(f"memory {typed} was forgotten", "`dim list` shows those that remain.")
        raise DimError(f"no memory has the id '{typed}'", "`dim list` shows the ids.")

    def search(
        self, words: Sequence[str], limit: int, *, kind: Kind | None, refuted: bool
    ) -> list[tuple[Memory, int]]:
        """The best memories that have any of the words, each with how many it has."""
        phrases = [f'"{word}"' for word in words]
        hit = "SELECT rowid AS number, bm25(words, 4, 1) AS score FROM words WHERE words MATCH ?"
        statement = f"""
            WITH hits AS MATERIALIZED ({" UNION ALL ".join([hit] * len(words))}),
            best AS (
                SELECT number, count(*) AS matched, sum(score) AS score
                FROM hits JOIN memories INDEXED BY facts USING (number)
                WHERE kind = coalesce(?, kind) AND refuted <= ?
                GROUP BY number ORDER BY matched DESC, score LIMIT ?
            )
            SELECT data, matched FROM best JOIN memories USING (number)
            ORDER BY matched DESC, score, id
        """

        def query(db: Connection) -> list[tuple[Memory, int]]:
            found = db.execute(statement, (*phrases, kind, refuted, min(limit, 1 << 31)))
            return [(rows.to_memory(json.loads(data)), matched) for data, matched in found]

        return self._query(query) if words else []

    def _select(self, condition: str, *values: object) -> list[Memory]:
        def query(db: Connection) -> list[Memory]:
            found = db.execute(f"SELECT data FROM memories WHERE {condition}", values)
            return list(map(rows.to_memory, json.loads(f"[{','.join(data for (data,) in found)}]")))

        return self._query(query)

    def _differences(self, old: Oid | None, new: Oid | None) -> Iterator[Difference]:
        from dimag.store import document_store

        return document_store.differences(self._repo.objects, old, new)

    def _add(self, db: Connection, path: str, entry: Entry) -> None:
        from dimag.model.schema import to_memory
        from dimag.model.words import searchable
        from dimag.store import document_store

        folder = path.partition("/")[0]
        if folder == SET_ASIDE:
            # Reading it raises the reason; a valid file is here only if it was too large.
            document_store.read(self._repo.objects, path_of(id_in(path)), entry)
            raise FormatError("it is too large to merge with the version in use")
        if folder != "memories":
            return
        document = document_store.read(self._repo.objects, path, entry)
        memory = to_memory(document)
        flags = (memory.forgotten, bool(document.rivals()), bool(memory.refuted), memory.kind)
        row = (memory.id, path, memory.created, *flags, json.dumps(rows.of_memory(memory)))
        number = db.execute(f"INSERT INTO memories VALUES (NULL{', ?' * len(row)})", row).lastrowid
        if not memory.forgotten:
            context = [*memory.paths, *memory.symbols, *(e.payload for e in memory.evidence)]
            db.execute(
                "INSERT INTO words (rowid, claim, context) VALUES (?, ?, ?)",
                (number, searchable(memory.claim), searchable(" ".join(context))),
            )

    def _remove(self, db: Connection, path: str) -> None:
        if row := db.execute("SELECT number FROM memories WHERE path = ?", (path,)).fetchone():
            db.execute("DELETE FROM memories WHERE number = ?", row)
            db.execute("DELETE FROM words WHERE rowid = ?", row)
