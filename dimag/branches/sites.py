"""Describing the code that a memory is being written over."""

import posixpath
from collections.abc import Callable, Sequence
from functools import cache, cached_property

from dimag.branches.checkout import Checkout
from dimag.branches.probe import WORK_TREE
from dimag.code.languages import language_of
from dimag.git import changes
from dimag.git.snapshot import CommitSnapshot
from dimag.git.worktree import UnstagedSnapshot
from dimag.model import traces
from dimag.model.paths import ROOT, matcher
from dimag.model.revision import Site
from dimag.model.traces import Marks, Trace
from dimag.model.values import Oid

_MOST_COMPARED = 200


class Sites:
    def __init__(self, checkout: Checkout) -> None:
        self._repo = checkout.repo
        self._branches = checkout.branches
        self._probe = checkout.probe
        self._between = cache(self._changed_between)
        self._trace = cache(self._take_trace)

    @cached_property
    def base(self) -> Oid | None:
        """The last commit that HEAD has of the trunk."""
        return self._probe.merge_base(self._branches.trunk_tip, self._repo.head)

    @cached_property
    def is_on_trunk(self) -> bool:
        current = self._branches.current
        return current == self._branches.trunk if current else self.base == self._repo.head

    @cached_property
    def is_the_trunk_itself(self) -> bool:
        """The work tree has the team's code, and nothing else."""
        is_pushed = self.is_on_trunk and self.base == self._repo.head
        return is_pushed and not (self._work_tree.edits or self._new_files)

    def here(self, globs: Sequence[str], may_need: Callable[[str], object]) -> Site:
        """The work tree, for a memory that reads these paths.

        A file that git has not been told of counts if the memory names it, or `may_need` it.
        """
        head, base, branches = self._repo.head, self.base, self._branches
        start = base or self._oldest
        named = _fitting(self._new_files, set(globs) - {ROOT})
        new = named or sorted(filter(may_need, self._new_files), key=lambda it: not language_of(it))
        edited = [*self._work_tree.edits, *new]
        paths = [_fitting(it, globs) for it in (edited, self._between(start, head))]
        paths[0] += self._heirs(paths[0], head, WORK_TREE)
        paths[1] += self._heirs(paths[1], start, head)
        is_incidental = not any(paths)
        if is_incidental and not self.is_on_trunk:
            others = _fitting(self._between(start, head), [ROOT])
            paths = [[] if others else _fitting(edited, [ROOT]), others]
        uncommitted, committed = map(tuple, paths)
        return Site(
            branch=branches.current or (branches.trunk or "") * self.is_on_trunk,
            on_trunk=self.is_on_trunk,
            base=base,
            head=head,
            commit=None if uncommitted or head == base else head,
            trace=self._trace(start, head, committed, uncommitted),
            incidental=is_incidental,
            pushed=branches.current in branches.pushed and not self.is_on_trunk,
        )

    def trace(self, start: Oid | None, end: Oid, globs: Sequence[str]) -> Trace:
        """Of what some commits did to these paths."""
        paths = _fitting(self._between(start, end), globs)
        return self._trace(start, end, (*paths, *self._heirs(paths, start, end)), ())

    def _heirs(self, paths: Sequence[str], start: Oid | None, end: Oid | None) -> list[str]:
        """The new names of those that were renamed, so that a trace tells that from a deletion."""
        lines = self._probe.lines
        gone = [lines(start, it) for it in paths[: traces.FILES_PER_HALF] if not lines(end, it)]
        if not gone:
            return []
        is_on_disk = end == WORK_TREE
        changed = (
            [*self._work_tree.edits, *self._new_files] if is_on_disk else self._between(start, end)
        )
        names = set(map(posixpath.basename, paths))
        changed = sorted(changed, key=lambda it: posixpath.basename(it) not in names)
        return [
            it
            for it in _fitting(changed[:_MOST_COMPARED], [ROOT])
            if it not in paths
            and not lines(start, it)
            and any(2 * len(old & lines(end, it)) > len(old) for old in gone)
        ]

    def _take_trace(
        self,
        start: Oid | None,
        end: Oid | None,
        committed: tuple[str, ...],
        edited: tuple[str, ...],
    ) -> Trace:
        if edited:
            before, latest = end, edited
        elif (
            end
            and committed
            and (last := changes.last_changes(self._repo, end, committed[:200], 1, start))
        ):
            before = self._probe.parent(last[0])
            latest = tuple(it for it in self._between(before, last[0]) if it in committed)
        else:
            return {}

        def marks(paths: Sequence[str], since: Oid | None) -> Marks:
            lines = self._probe.lines
            return {
                path: traces.marks(
                    lines(since, path), lines(WORK_TREE if path in edited else end, path)
                )
                for path in paths
            }

        latest = latest[: traces.FILES_PER_HALF]
        whole = marks([*latest, *committed[: traces.FILES_PER_HALF]], start)
        step = {path: set(found) for path, found in marks(latest, before).items()}
        recent = {path: [it for it in whole[path] if it in step[path]] for path in step}
        earlier = {
            path: [it for it in whole[path] if it not in step.get(path, ())] for path in whole
        }
        return traces.sample(recent, earlier)

    def _changed_between(self, start: Oid | None, end: Oid | None) -> list[str]:
        return [] if start == end else changes.changed_paths(start, CommitSnapshot(self._repo, end))

    @cached_property
    def _oldest(self) -> Oid | None:
        """In a clone that lacks the trunk, its own work starts where history is cut off."""
        head = self._repo.head
        return changes.roots(self._repo, head)[0] if head and self._repo.shallow_commits else head

    @cached_property
    def _work_tree(self) -> UnstagedSnapshot:
        return UnstagedSnapshot(self._repo)

    @property
    def _new_files(self) -> list[str]:
        return self._work_tree.new_files


def _fitting(paths: Sequence[str], globs: Sequence[str] | set[str]) -> list[str]:
    tests = list(map(matcher, globs))
    # A name that is not valid text could not be stored.
    return [it for it in paths if it.isprintable() and any(fits(it) for fits in tests)]
