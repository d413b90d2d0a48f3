"""Telling a rule that has left this checkout from one that has not reached it yet.

Only the first may be offered for forgetting: the second is alive on another branch.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice, pairwise

from dimag.evidence.context import CheckContext
from dimag.git import file_history
from dimag.markdown import limits
from dimag.markdown.files import Source
from dimag.model import decoding
from dimag.model.errors import DimError
from dimag.model.memory import Memory
from dimag.model.values import Json, Oid
from dimag.presence.wording import Statements
from dimag.store.check_store import CheckStore
from dimag.store.refs import MEMORIES

_VERSIONS_SEARCHED = 30


class Arrivals:
    def __init__(self, context: CheckContext, store: CheckStore) -> None:
        self._context = context
        self._repo = context.repo
        self._cache = store
        self._versions = cache(lambda path: dict(self._read_versions(path)))

    def is_from_elsewhere(self, memory: Memory) -> bool:
        """Whether it was approved on a commit that is not in this history."""
        ancestry = self._context.ancestry
        commit = self._approved_on(memory)
        return commit is not None and not ancestry.contains(commit) and not ancestry.is_cut_off

    def was_ever_in(self, path: str, memory: Memory) -> bool:
        """A squash or a rebase brings a rule here without the commit that it was approved on."""
        return any(version.of(memory) for version in self._versions(path).values())

    def left_with(self, path: str, memory: Memory) -> Oid | None:
        """The commit that took a rule out of a file, if that is among the latest."""
        steps = pairwise(self._versions(path).items())
        return next((commit for (commit, _), (_, older) in steps if older.of(memory)), None)

    def _approved_on(self, memory: Memory) -> Oid | None:
        def ask() -> Json:
            from dimag.store.document_store import DocumentStore

            store = DocumentStore(self._repo, MEMORIES)
            return store.written_at(memory.id)[-1:] if store.get(memory.id) else None

        commits = self._cache.derived(("approved on", memory.id), "", ask)
        return Oid(commits[0]) if commits else None

    def _read_versions(self, path: str) -> Iterator[tuple[Oid, Statements]]:
        repo = self._repo
        found = file_history.versions(repo, repo.head, path).values() if repo.head else ()
        for commit, blob in islice(
            ((it.commit, it.blob) for it in found if it.blob), _VERSIONS_SEARCHED
        ):
            if repo.objects.size(blob) > limits.MAX_BYTES:
                continue
            with suppress(DimError):
                text = decoding.text_of(repo.objects.read(blob), path)
                limits.check(text, path)
                yield commit, Statements(Source(path, text, repo.root / path), self._cache, blob)
