"""The part of a change that bears on one piece of evidence."""

import difflib
import re
from collections.abc import Sequence
from contextlib import suppress

from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import Excerpt
from dimag.evidence.renames import destination
from dimag.git import changes
from dimag.git.ancestry import is_commit_id, present
from dimag.model.check_state import CheckState
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence, Finding
from dimag.model.paths import matcher
from dimag.model.patterns import compile_pattern
from dimag.model.values import Oid


def since_it_held(piece: Evidence, state: CheckState, context: CheckContext) -> str:
    """From the commit of its anchor or of its last pass, up to the context."""
    reading = state.readings.get(piece.digest)
    hints = [
        *anchor_commits(piece),
        *filter(None, [reading and reading.passed_on, context.repo.head]),
    ]
    starts = present(context.repo, hints)
    return (
        relevant_diff(piece, starts[0], context, reading.findings if reading else ())
        if starts
        else ""
    )


def anchor_commits(piece: Evidence) -> list[Oid]:
    commit = piece.payload.partition(":")[0]
    return [Oid(commit)] if piece.traits.names_commit and is_commit_id(commit) else []


def relevant_diff(
    piece: Evidence, since: Oid, context: CheckContext, findings: Sequence[Finding]
) -> str:
    """Where the failing check has named the files at fault, it keeps to those."""
    kind = registry.type_named(piece.type)
    with suppress(DimError):
        if old := kind.excerpt(piece, context.about(context.at(since))):
            return _excerpt_diff(old, kind.excerpt(piece, context))
    globs = registry.paths(piece)
    if not (globs or piece.is_command):
        return ""
    paths = changes.changed_paths(since, context.snapshot)
    paths = [path for path in paths if not globs or any(matcher(glob)(path) for glob in globs)]
    at_fault = {path for finding in findings for path in (finding.path, finding.expected)}
    paths = [path for path in paths if path in at_fault] or paths
    renames = context.renames_since(since)
    paths += filter(None, (destination(path, renames) for path in paths[:]))
    patch = changes.diff(since, context.snapshot, paths[:100])
    with suppress(DimError):
        for regex in filter(
            None,
            (
                registry.type_named(e.type).pattern(e)
                for e in kind.without_shell(piece, context) or [piece]
            ),
        ):
            return _hunks_with(regex, patch) or patch
    return patch


def _excerpt_diff(old: Excerpt, new: Excerpt | None) -> str:
    def lines(excerpt: Excerpt | None) -> list[str]:
        return excerpt.text.splitlines() if excerpt else []

    was, now = (f"{side.path}:{side.line}" if side else "/dev/null" for side in (old, new))
    rows = difflib.unified_diff(lines(old), lines(new), was, now, lineterm="")
    return "".join(f"{'@@' if row.startswith('@@') else row}\n" for row in rows)


def _hunks_with(regex: str, patch: str) -> str:
    """The hunks that add or remove a matching line."""
    pattern, kept = compile_pattern(regex), []
    for file in re.split(r"(?m)^(?=diff --git )", patch):
        header, *hunks = re.split(r"(?m)^(?=@@ )", file)
        changed = (re.findall(r"(?m)^[-+](.*?)\r?$", hunk) for hunk in hunks)
        hits = [
            hunk
            for hunk, rows in zip(hunks, changed, strict=True)
            if any(pattern.search(row.encode()) for row in rows)
        ]
        kept += [header, *hits] if hits else []
    return "".join(kept)
