"""What bore a detail out when it was written. History stays as it is, so that is kept."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from sqlite3 import Connection
from typing import NamedTuple

from dimag import __version__
from dimag.code.languages import is_available, missing_families
from dimag.evidence import named_code
from dimag.evidence.context import CheckContext
from dimag.git.snapshot import CommitSnapshot
from dimag.instructions.baseline import Baseline, Baselines, Wording
from dimag.instructions.detail import Detail, Reference, Topic
from dimag.instructions.mentions import Sentence
from dimag.instructions.reading import Reading
from dimag.instructions.results import evidence_row
from dimag.markdown.files import Source
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence
from dimag.model.values import Json, Oid, digest
from dimag.store.database import Database


class AsWritten(NamedTuple):
    commit: Oid | None = None
    """None if it is not committed yet."""
    reference: Reference | None = None

    def to_row(self) -> Json:
        found = self.reference
        return [self.commit, found and found._replace(evidence=evidence_row(found.evidence))]

    @classmethod
    def from_row(cls, row: Json) -> "AsWritten":
        if not row[1]:
            return cls(row[0])
        topic, piece, files, *rest = row[1]
        return cls(row[0], Reference(Topic(topic), Evidence(**piece), tuple(files), *rest))


class Past:
    """Of one file, whose details are known by their number in it."""

    def __init__(
        self, source: Source, today: CheckContext, edited: Iterable[str], cache: Database
    ) -> None:
        self._source, self._today, self._cache = source, today, cache
        self._baselines = Baselines(today.snapshot, edited)
        self._contexts: dict[Oid, CheckContext] = {}
        self._rewordings: dict[object, tuple[Baseline | None, bool]] = {}
        self._latest = self._baselines.latest(source.path) if source.is_in_repository else None
        repo = today.repo
        self._is_settled = bool(self._latest) and not (source.path in edited or repo.is_partial)
        history = (self._latest, sorted(repo.shallow_commits), source.home)
        self._key = (
            ascii(source.path),
            digest(__version__, is_available(), missing_families(), source.text, history),
        )
        self._known = cache.use(self._read) if self._is_settled else {}

    def of(self, number: int, detail: Detail, sentence: str, today: Reading) -> AsWritten:
        if number not in self._known:
            self._known[number] = self._look_back(detail, sentence, today)
        return self._known[number]

    def rewritten(
        self, detail: Detail, sentence: Sentence, today: Reading, piece: Evidence
    ) -> AsWritten | None:
        """A new baseline, if its sentence was written anew when that evidence already failed.

        Such a sentence most often tells of the change, in whatever language.
        """
        path, key = self._source.path, detail.key
        if not (sentence.is_prose and self._source.is_in_repository):
            return None
        if (asked := (key, sentence.text)) not in self._rewordings:
            anew = self._baselines.of_wording(key, sentence.text, path, self._wording)
            self._rewordings[asked] = anew, anew != self._baselines.of(key, path)
        anew, is_later = self._rewordings[asked]
        if not is_later or (anew and today.on(self._context(anew.commit)).holds(piece)):
            return None
        return AsWritten(anew.commit, self._reference(detail, anew, today)) if anew else AsWritten()

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self._source.text)

    def keep(self) -> None:
        rows = json.dumps({number: it.to_row() for number, it in self._known.items()})
        if self._is_settled:
            statement = "INSERT OR REPLACE INTO pasts VALUES (?, ?, ?)"
            self._cache.use(lambda db: db.execute(statement, (*self._key, rows)))

    def _read(self, db: Connection) -> dict[int, AsWritten]:
        rows = db.execute("SELECT data FROM pasts WHERE path = ? AND basis = ?", self._key)
        pairs = (pair for (data,) in rows for pair in json.loads(data).items())
        return {int(number): AsWritten.from_row(row) for number, row in pairs}

    def _look_back(self, detail: Detail, sentence: str, today: Reading) -> AsWritten:
        if not self._source.is_in_repository:
            return AsWritten()
        here = self._baselines.of(detail.key, self._source.path)
        if not (baseline := here or self._baselines.moved_here(detail.key, sentence)):
            return AsWritten()
        if found := self._reference(detail, baseline, today):
            return AsWritten(baseline.commit, found)
        earlier = self._baselines.before_the_move(detail.key, sentence, baseline)
        if earlier and (found := self._reference(detail, earlier, today)):
            return AsWritten(earlier.commit, found)
        # It may have come true after it was written, by the time that the file was last edited.
        if here and self._latest and self._latest != here:
            found = self._reference(detail, self._latest, today)
        return AsWritten((earlier or baseline).commit, found)

    def _context(self, commit: Oid) -> CheckContext:
        if commit not in self._contexts:
            self._contexts[commit] = self._today.about(CommitSnapshot(self._today.repo, commit))
        return self._contexts[commit]

    def _reference(self, detail: Detail, baseline: Baseline, today: Reading) -> Reference | None:
        context = self._context(baseline.commit)
        found = detail.borne_out(today.on(context))
        piece = found and anchored(found.evidence, context)
        return found._replace(evidence=piece) if found and piece else None


def anchored(piece: Evidence, context: CheckContext) -> Evidence | None:
    """Ready to check and to store. A definition's anchor is dear, so it waits until now."""
    if not piece.traits.is_anchored or "version" in piece.anchor:
        return piece
    path, _, name = piece.payload.partition("::")

    def make() -> Evidence | None:
        with suppress(DimError):
            if context.sources.has(path):
                _, anchor = named_code.anchor(path, name, context, piece.anchor.get("said", ""))
                return Evidence(piece.type, piece.payload, None, anchor)
        return None

    found = context.shared(("anchored", piece.digest), make)
    return found and replace(found, label=piece.label)
