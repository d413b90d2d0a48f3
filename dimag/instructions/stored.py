"""Lines whose imported memory is stale by evidence that someone added to it."""

from collections.abc import Iterator, Sequence

from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.instructions.branch import Branch
from dimag.instructions.lint import LintFinding
from dimag.instructions.locating import Locator
from dimag.instructions.results import Verdict
from dimag.markdown.files import Source
from dimag.model.evidence import Result
from dimag.model.traits import Tier
from dimag.session import Session


def stale_memories(
    session: Session, sources: Sequence[Source], today: CheckContext, branch: Branch | None
) -> Iterator[LintFinding]:
    """Lint runs no command, so for those it goes by the last verdict here."""
    pages = {source.path: source.text for source in sources}
    memories = [
        it for it in session.index.all() if it.origin and it.chosen_evidence and not it.refuted
    ]
    for item in session.assess(memories):
        memory, file, line = item.memory, item.presence.file, item.presence.line
        if file not in pages or Locator(pages[file]).is_ignored(line):
            continue
        recorded = {piece.digest: known.cause for piece, known in item.failures}
        for piece in memory.chosen_evidence:
            if piece.is_command or piece.tier is not Tier.CHEAP:
                reason = piece.digest in recorded and not branch and f"`{piece.command}` fails"
            else:
                outcome = registry.check(piece, today)
                is_news = outcome.result is Result.FAIL and (not branch or branch.broke(piece))
                reason = is_news and f"{piece.type}: {outcome.detail}"
            if reason:
                message = f"memory {memory.short_id} is stale: {reason}"
                yield LintFinding(file, line, 1, Verdict.STALE, "memory", memory.claim, message)
