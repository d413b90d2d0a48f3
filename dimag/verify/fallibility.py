"""Whether a piece of evidence can fail at all."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing, suppress

from dimag.evidence import registry
from dimag.evidence.at_snapshot import check_at
from dimag.evidence.context import CheckContext
from dimag.evidence.search import Query, Searcher
from dimag.git.altered import AlteredSnapshot
from dimag.git.scratch import Scratch
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence, Outcome, Result
from dimag.model.paths import ROOT
from dimag.model.patterns import compile_pattern
from dimag.session import Session
from dimag.shell.parser import parse
from dimag.trust.approval import Approval


def forbids(piece: Evidence, context: CheckContext) -> bool:
    """Whether it passes by finding nothing. A command does as `! grep` or `test ! -e`."""
    if not piece.is_command:
        return piece.forbids or (piece.is_rule and _passes_without_a_match(piece, context))
    script = parse(piece.command)
    if any(call.after == "||" for call in script.calls):
        return False  # Whatever it looks for, it may swallow the answer.
    return any(
        call.negated
        or (call.program in ("test", "[") and {"!", "-z"} & {w.text for w in call.words})
        for call in script.calls
    )


def _passes_without_a_match(piece: Evidence, context: CheckContext) -> bool:
    """As a limit on something does whose regex has a typo."""
    with suppress(DimError):
        if regex := registry.type_named(piece.type).pattern(piece):
            query = Query(tuple(registry.paths(piece)), regex)
            is_unmatched = not Searcher.of(context).matching_files(query, most=1)
            return is_unmatched and registry.check(piece, context).result is Result.PASS
    return False


def matches_anything(piece: Evidence, context: CheckContext) -> bool:
    """`^$` matches an empty file too, but does ask for something: a blank line."""
    with suppress(DimError):
        equals = registry.type_named(piece.type).without_shell(piece, context) or [piece]
        regexes = (registry.type_named(it.type).pattern(it) for it in equals if not it.forbids)
        patterns = map(compile_pattern, filter(None, regexes))
        return any(it.search(b"") and it.search(b"\x01") for it in patterns)
    return False


def _went_well(outcome: Outcome) -> bool:
    """dim gives no verdict on a command whose files are gone, but its exit status still tells."""
    return outcome.result is Result.PASS or outcome.exit_status == 0


def passing_on_nothing(pieces: Sequence[Evidence], session: Session) -> set[str]:
    """The digests of those that pass with every file emptied, and with every file removed."""
    files = [path for path, it in session.work_tree.under(ROOT).items() if it.is_file]
    # The gate lets a command run only with the scripts that were approved, so those stay.
    by_scripts = defaultdict(list)
    for piece in pieces:
        scripts = Approval.of(piece, session.repo.root).scripts if piece.is_command else {}
        by_scripts[frozenset(map(posixpath.normpath, scripts))].append(piece)
    passing = set()
    with closing(Scratch(session.repo)) as scratch:
        for kept, group in by_scripts.items():
            for content in (None, b""):
                bare = {path: content for path in files if path not in kept}
                got = check_at(
                    session.context, AlteredSnapshot(session.work_tree, bare), group, scratch
                )
                group[:] = [it for it in group if _went_well(got[it.digest])]
            passing |= {it.digest for it in group}
    return passing
