"""Checking evidence against any snapshot, and recording nothing."""

from collections.abc import Sequence
from functools import cache

from dimag.evidence.command_files import outside_git
from dimag.evidence.context import CheckContext
from dimag.evidence.execute import execute
from dimag.git.scratch import Scratch
from dimag.git.snapshot import Snapshot
from dimag.git.worktree import WorkTreeSnapshot
from dimag.model.errors import UnreadableError
from dimag.model.evidence import Evidence, Outcome, Result, Skip
from dimag.trust.gate import Refusal


def check_at(
    here: CheckContext, snapshot: Snapshot, pieces: Sequence[Evidence], scratch: Scratch
) -> dict[str, Outcome]:
    """Outcomes by digest. Commands run in the scratch copy, through the gate as ever."""
    outcomes: dict[str, Outcome] = {}
    if isinstance(snapshot, WorkTreeSnapshot):
        execute(pieces, CheckContext(snapshot, lambda: here.gate), outcomes)
        return outcomes
    commands, folder, gate = [], None, cache(here.new_gate)
    for piece in (piece for piece in pieces if piece.is_command):
        # No copy is made for a command that could not run in it whatever its scripts are.
        refusal = gate().refusal(piece, here.repo.root)
        if refusal and refusal is not Refusal.SCRIPT_CHANGED:
            outcomes[piece.digest] = Outcome.skipped(Skip.UNAPPROVED, refusal.value)
        else:
            commands.append(piece)
    try:
        folder = scratch.show(snapshot) if commands else None
    except UnreadableError as error:
        outcomes |= {piece.digest: Outcome(Result.UNKNOWN, error.message) for piece in commands}
    context = CheckContext(snapshot, gate, folder=folder)
    execute([piece for piece in pieces if piece.digest not in outcomes], context, outcomes)
    for piece in commands:
        failed = outcomes[piece.digest].result is Result.FAIL
        if failed and (path := outside_git(piece.command, here)):
            outcomes[piece.digest] = Outcome(Result.UNKNOWN, f"a clean copy has no {path}")
    return outcomes
