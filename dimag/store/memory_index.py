"""The memories, ready to list, look up and search without parsing any YAML."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from sqlite3 import Connection
from typing import TYPE_CHECKING

from dimag.git import footprints
from dimag.git.repository import Repository
from dimag.git.trees import Difference, Entry
from dimag.model.errors import DimError, FormatError
from dimag.model.memory import Kind, Memory
from dimag.model.values import Json, MemoryId, Oid
from dimag.store import rows
from dimag.store.database import LISTED, Warn, as_list
from dimag.store.layout import SET_ASIDE, id_in, path_of
from dimag.store.ref_cache import RefCache
from dimag.store.refs import MEMORIES
from dimag.store.stems import TOKENIZER

if TYPE_CHECKING:
    from dimag.model.document import Document

View = Callable[[list[Memory]], list[Memory]]
"""Gives, for memories that have several revisions, those that a checkout sees."""


class MemoryIndex(RefCache):
    ref = MEMORIES
    file_name = "index.sqlite"
    version = 7
    tables = ("memories", "words")
    schema = f"""
    CREATE TABLE memories (
        number INTEGER PRIMARY KEY, id TEXT UNIQUE, path TEXT UNIQUE,
        created REAL, forgotten INTEGER, disputed INTEGER, refuted INTEGER, kind TEXT, data TEXT,
        varies INTEGER, held INTEGER, document TEXT
    );
    CREATE INDEX facts ON memories (number, kind, refuted, varies);
    CREATE INDEX unsettled ON memories (id) WHERE held OR disputed;
    CREATE INDEX by_age ON memories (created, id);
    CREATE VIRTUAL TABLE words USING fts5(claim, context, tokenize = "{TOKENIZER}")
    """

    def __init__(self, repo: Repository, warn: Warn, view: View | None = None) -> None:
        """Without a `view`, every memory is as the trunk has it."""
        super().__init__(repo, warn)
        self._view = view

    def all(self, *, forgotten: bool = False) -> list[Memory]:
        """Oldest first."""
        found = self._select("forgotten <= ? OR varies ORDER BY created, id", forgotten)
        return found if forgotten else [memory for memory in found if not memory.forgotten]

    def count(self) -> int:
        plain = "SELECT count(*) FROM memories WHERE NOT (forgotten OR varies)"
        number: int = self._query(lambda db: db.execute(plain).fetchone()[0])
        return number + sum(not it.forgotten for it in self._select("varies"))

    def with_ids(self, ids: Collection[str]) -> list[Memory]:
        """Oldest first, and with those that are forgotten."""
        return self._select(f"id {LISTED} ORDER BY created, id", *as_list(ids)) if ids else []

    def changed_since(self, tip: Oid | None) -> set[MemoryId] | None:
        """The ids whose files differ from those at an earlier tip. None if that is not known."""
        now = self._repo.refs.get(self.ref)
        if now == tip:
            return set()
        if (paths := footprints.between(self._repo, tip, now)) is None:
            return None
        return {MemoryId(it) for it in map(id_in, paths) if it.isascii() and it}

    def undone(self) -> set[str]:
        return {it.id for it in self._select("forgotten") if it.provenance.is_undone}

    def unsettled(self) -> list["Document"]:
        """Those with a revision that is held, or that may have to win over a rival edit."""
        return self._documents("(held OR disputed) AND varies ORDER BY id")

    def revised(self, memory_id: str | None = None) -> list["Document"]:
        """This one or all, of those that have revisions."""
        if memory_id:
            return self._documents("id = ? AND varies", memory_id)
        return self._documents("varies ORDER BY created, id")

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

    def frequencies(self, words: Iterable[str]) -> tuple[int, dict[str, int]]:
        """How many memories there are, and how many of them have each word."""
        having = "SELECT count(*) FROM words WHERE words MATCH ?"
        wanted = list(words)

        def query(db: Connection) -> tuple[int, dict[str, int]]:
            (total,) = db.execute("SELECT count(*) FROM memories").fetchone()
            return total, {it: db.execute(having, (f'"{it}"',)).fetchone()[0] for it in wanted}

        return self._query(query)

    def having(self, words: Iterable[str], most: int) -> list[list[MemoryId]]:
        """For each word, the memories with it in their claim, or none if there are over `most`."""
        matching = "SELECT rowid FROM words WHERE words MATCH ? LIMIT ?"
        wanted = list(words)

        def query(db: Connection) -> list[list[MemoryId]]:
            hits = [
                [it for (it,) in db.execute(matching, (f'claim: "{word}"', most + 1))]
                for word in wanted
            ]
            rare = [found if len(found) <= most else [] for found in hits]
            numbers = as_list({it for found in rare for it in found})
            ids = dict(
                db.execute(f"SELECT number, id FROM memories WHERE number {LISTED}", numbers)
            )
            return [[ids[it] for it in found] for found in rare]

        return self._query(query)

    def search(
        self, words: Sequence[str], limit: int, *, kind: Kind | None, refuted: bool
    ) -> list[tuple[Memory, list[str]]]:
        """The best memories that have any of the words or phrases, each with those it has."""
        phrases = [f'"{word}"' for word in words]
        hit = (
            "SELECT rowid AS number, {} AS word, bm25(words, 4, 1) AS score "
            "FROM words WHERE words MATCH ?"
        )
        statement = f"""
            WITH hits AS MATERIALIZED ({" UNION ALL ".join(map(hit.format, range(len(words))))}),
            best AS (
                SELECT number, count(*) AS matched, group_concat(word) AS which, sum(score) AS score
                FROM hits JOIN memories INDEXED BY facts USING (number)
                WHERE varies OR (kind = coalesce(?, kind) AND refuted <= ?)
                GROUP BY number ORDER BY matched DESC, score LIMIT ?
            )
            SELECT data, which FROM best JOIN memories USING (number)
            ORDER BY matched DESC, score, id
        """

        def query(db: Connection) -> list[tuple[Memory, list[str]]]:
            found = db.execute(statement, (*phrases, kind, refuted, min(limit, 1 << 31)))
            return [
                (rows.to_memory(json.loads(data)), [words[int(at)] for at in which.split(",")])
                for data, which in found
            ]

        hits = self._query(query) if words else []
        seen = self._as_seen([memory for memory, _ in hits])
        return [
            (memory, matched)
            for memory, (_, matched) in zip(seen, hits, strict=True)
            if not memory.forgotten and kind in (None, memory.kind)
            if refuted or not memory.refuted
        ]

    def _select(self, condition: str, *values: object) -> list[Memory]:
        def query(db: Connection) -> list[Memory]:
            found = db.execute(f"SELECT data FROM memories WHERE {condition}", values)
            return list(map(rows.to_memory, json.loads(f"[{','.join(data for (data,) in found)}]")))

        return self._as_seen(self._query(query))

    def _as_seen(self, memories: list[Memory]) -> list[Memory]:
        varying = [memory for memory in memories if memory.provenance.varies]
        if not (varying and self._view):
            return memories
        seen = {memory.id: memory for memory in self._view(varying)}
        return [seen.get(memory.id, memory) for memory in memories]

    def _documents(self, condition: str, *values: object) -> list["Document"]:
        def query(db: Connection) -> list[Json]:
            found = db.execute(f"SELECT document FROM memories WHERE {condition}", values)
            return [json.loads(data) for (data,) in found]

        if not (stored := self._query(query)):
            return []
        from dimag.model.schema import from_data

        return list(map(from_data, stored))

    def _differences(self, old: Oid | None, new: Oid | None) -> Iterator[Difference]:
        from dimag.store import document_store

        return document_store.differences(self._repo.objects, old, new)

    def _add(self, db: Connection, path: str, entry: Entry) -> None:
        from dimag.model import revision, schema, variants
        from dimag.model.words import indexed
        from dimag.store import document_store

        folder = path.partition("/")[0]
        if folder == SET_ASIDE:
            # Reading it raises the reason; a valid file is here only if it was too large.
            document_store.read(self._repo.objects, path_of(id_in(path)), entry)
            raise FormatError("it is too large to merge with the version in use")
        if folder != "memories":
            return
        document = document_store.read(self._repo.objects, path, entry)
        origin = revision.provenance(document)
        memory = replace(schema.to_memory(document), provenance=origin)
        row = (
            *(memory.id, path, memory.created, memory.forgotten, bool(document.rivals())),
            *(bool(memory.refuted), memory.kind, json.dumps(rows.of_memory(memory))),
            *(origin.varies, origin.is_held),
            json.dumps(schema.to_data(document)) if origin.varies else None,
        )
        number = db.execute(f"INSERT INTO memories VALUES (NULL{', ?' * len(row)})", row).lastrowid
        if origin.varies or not memory.forgotten:
            others = variants.every_version(document) if origin.varies else ()
            versions = [memory, *map(schema.to_memory, others)]
            claims = dict.fromkeys(it.claim for it in versions)
            context = dict.fromkeys(
                text
                for it in versions
                for text in (*it.paths, *it.symbols, *(piece.payload for piece in it.evidence))
            )
            db.execute(
                "INSERT INTO words (rowid, claim, context) VALUES (?, ?, ?)",
                (number, indexed(" ".join(claims)), indexed(" ".join(context))),
            )

    def _remove(self, db: Connection, path: str) -> None:
        if row := db.execute("SELECT number FROM memories WHERE path = ?", (path,)).fetchone():
            db.execute("DELETE FROM memories WHERE number = ?", row)
            db.execute("DELETE FROM words WHERE rowid = ?", row)
