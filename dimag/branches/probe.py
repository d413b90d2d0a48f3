"""Looking at the code of other commits: its lines, and what evidence makes of it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from dimag import __version__
from dimag.evidence.context import CheckContext
from dimag.git import trees
from dimag.git.ancestry import Ancestry, present
from dimag.git.lineage import WorkTreeLineage
from dimag.git.snapshot import MAX_FILE_BYTES
from dimag.model import traces
from dimag.model.errors import DimError
from dimag.model.evidence import VERDICTS, Evidence, Result
from dimag.model.paths import ROOT
from dimag.model.traces import Lines, Trace
from dimag.model.traits import Tier
from dimag.model.values import Oid, digest
from dimag.store.check_store import CheckStore

if TYPE_CHECKING:
    from dimag.git.scratch import Scratch

WORK_TREE = Oid("work tree")
"""Stands for the files on disk, wherever a commit is taken."""


class Probe:
    def __init__(
        self, here: CheckContext, lineage: WorkTreeLineage, store: CheckStore, *, runs: bool
    ) -> None:
        """Unless it `runs` approved cheap commands, it knows only what they gave before."""
        self.repo = here.repo
        self.runs = runs
        self.gaps = 0
        """How often a command's verdict was lacking, which a later run may have."""
        self._here = here
        self._lineage = lineage
        self._store = store
        self._verdicts: dict[tuple[str, Oid], Result | None] = {}
        self.lines = cache(self._lines)
        self._expected: set[Oid] = set()
        self._present: dict[Oid, bool] = {}
        self._histories: dict[Oid | None, Ancestry] = {}
        self.merge_base = cache(self._merge_base)

    def close(self) -> None:
        if "_scratch" in vars(self):
            self._scratch.close()

    def expect(self, commits: Iterable[Oid]) -> None:
        """Name commits that may be asked about, so that one call of git answers for all."""
        self._expected.update(commits)
        for history in self._histories.values():
            history.expect(self._expected)

    def has(self, commit: Oid) -> bool:
        if commit not in self._present:
            asked = {commit, *self._expected} - self._present.keys()
            found = set(present(self.repo, asked))
            self._present |= {it: it in found for it in asked}
        return self._present[commit]

    def history(self, tip: Oid | None) -> Ancestry:
        if tip not in self._histories:
            self._histories[tip] = Ancestry(self.repo, tip)
            self._histories[tip].expect(self._expected)
        return self._histories[tip]

    def share(self, trace: Trace, at: Oid | None) -> float:
        return traces.share(trace, partial(self.lines, at))

    def parent(self, at: Oid) -> Oid | None:
        return self.repo.head if at == WORK_TREE else trees.first_parent(self.repo.objects, at)

    def result(self, pieces: Iterable[Evidence], at: Oid | None) -> Result | None:
        """FAIL if any cheap piece fails, PASS if there are some and all pass, and else None."""
        found = set()
        for piece in pieces:
            if at and piece.tier is Tier.CHEAP:
                if (verdict := self._verdict(piece, at)) is Result.FAIL:
                    return verdict
                found.add(verdict)
        return Result.PASS if found == {Result.PASS} else None

    def fails(self, pieces: Iterable[Evidence], at: Oid | None) -> bool:
        return self.result(pieces, at) is Result.FAIL

    def passes(self, pieces: Iterable[Evidence], at: Oid | None) -> bool:
        return self.result(pieces, at) is Result.PASS

    def reads(self, pieces: Sequence[Evidence]) -> list[str]:
        """The globs that some evidence depends on, which may be everything."""
        from dimag.evidence import registry

        globs = []
        for piece in (it for it in pieces if it.tier is not Tier.NONE):
            inputs = registry.type_named(piece.type).command_inputs(piece, self._here)
            if inputs is None:
                globs += registry.paths(piece) or [ROOT]
            else:
                globs += registry.paths(piece) or [ROOT for it in inputs if it.kind != "program"]
        return list(dict.fromkeys(globs))

    def _verdict(self, piece: Evidence, at: Oid) -> Result | None:
        key = piece.digest, at
        if key not in self._verdicts:
            found, check = None, partial(self._check, piece, at)
            if at != WORK_TREE:
                found = self._store.derived(key, __version__, check)
            elif piece.is_command and not self.runs:
                found = self._store.derived(key, self._code_at_hand, check)
            elif (found := check()) and piece.is_command:
                self._store.derived(key, self._code_at_hand, lambda: found)
            self._verdicts[key] = Result(found) if found else None
        self.gaps += piece.is_command and not self._verdicts[key]
        return self._verdicts[key]

    def _check(self, piece: Evidence, at: Oid) -> Result | None:
        from dimag.evidence import registry
        from dimag.evidence.at_snapshot import check_at

        here = self._here
        if (piece.is_command and not self.runs) or not (at == WORK_TREE or self.has(at)):
            return None
        if piece.is_command:
            snapshot = here.snapshot if at == WORK_TREE else here.at(at)
            result = check_at(here, snapshot, [piece], self._scratch)[piece.digest].result
        else:
            there = here if at == WORK_TREE else here.shared(at, lambda: here.about(here.at(at)))
            result = registry.check(piece, there).result
        return result if result in VERDICTS else None

    @cached_property
    def _code_at_hand(self) -> str:
        return digest(self.repo.head, self._lineage.edits())

    @cached_property
    def _scratch(self) -> "Scratch":
        from dimag.git.scratch import Scratch

        return Scratch(self.repo)

    def _merge_base(self, one: Oid | None, other: Oid | None) -> Oid | None:
        from dimag.git.changes import merge_base

        return one if one == other else one and other and merge_base(self.repo, one, other)

    def _lines(self, at: Oid | None, path: str) -> Lines:
        """A file that is very large, or cannot be read, counts as an empty one."""
        with suppress(DimError, OSError):
            if at == WORK_TREE:
                file = self.repo.root / path
                if not file.is_file() or file.resolve() != file:
                    return traces.lines_of(b"" if file.is_symlink() else None)
                if file.stat().st_size <= MAX_FILE_BYTES:
                    return traces.lines_of(file.read_bytes())
            else:
                objects = self.repo.objects
                if not (entry := trees.find(objects, trees.tree_of(objects, at), path)):
                    return traces.lines_of(None)
                if entry.is_file and objects.size(entry.oid) <= MAX_FILE_BYTES:
                    return traces.lines_of(objects.read(entry.oid))
        return traces.lines_of(b"")
