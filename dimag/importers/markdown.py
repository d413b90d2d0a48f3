"""`dim import` of Markdown: a proposal for each rule, and a report of what is already dead."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dimag.importers.drafts import ImportedRule, rules_of
from dimag.importers.upkeep import carry_over, extend_evidence
from dimag.instructions.analyses import FileProgress, analyses
from dimag.instructions.results import Verdict, lacking_a_parser
from dimag.markdown.files import Source
from dimag.model.memory import Memory
from dimag.model.values import format_time
from dimag.review.proposing import propose, taken_ids
from dimag.session import Session


class DeadReference(NamedTuple):
    file: str
    line: int
    text: str
    """As it is written."""
    path: str
    """Where it was."""
    type: str
    """The type of the evidence that fails for it."""
    renamed_to: str | None
    message: str = ""


class ImportedMarkdown(NamedTuple):
    files: list[str]
    proposed: list[Memory]
    known: int
    """Rules that were proposed before, whatever became of them."""
    dead: list[DeadReference]
    dropped: list[Memory]
    """Memories that came from these files, whose rules are no longer there."""
    carried: Sequence[Memory] = ()
    """Reworded rules that have taken over what someone had added to their old wording."""
    extended: int = 0
    """Rules imported before that gained evidence for details that had none."""


def import_sources(
    session: Session, sources: Sequence[Source], progress: FileProgress | None
) -> ImportedMarkdown:
    context, stamp, taken = session.context_from_root(), session.stamp(), taken_ids(session)
    found = analyses(sources, session.work_tree, context, progress)
    rules = [it for pair in zip(sources, found, strict=True) for it in rules_of(*pair)]
    # Teams keep copies of one file for several tools.
    distinct: dict[tuple[str, ...], ImportedRule] = {}
    for rule in rules:
        distinct.setdefault((rule.draft.claim, *rule.draft.paths), rule)
    files = [source.path for source in sources]
    imported = [
        it for it in session.index.all() if it.origin and it.origin.file in files and not it.refuted
    ]
    gone = [
        it
        for it in imported
        if session.presence(it).has_left and it.origin and not it.origin.has_heir
    ]
    new = [rule for rule in distinct.values() if rule.id not in taken]
    documents = [
        # A millisecond apart, so that they list in the file's order.
        rule.document(stamp._replace(at=format_time(session.now + number / 1000)), context)
        for number, rule in enumerate(new)
    ]
    heirs = carry_over(session, gone, documents)
    extended = extend_evidence(session, imported, rules, context)
    proposed = propose(session, documents) if documents else []
    if names := sum(analysis.unread_names for analysis in found):
        session.warn(f"{lacking_a_parser(names)}, and import again.")
    return ImportedMarkdown(
        files,
        proposed,
        len(distinct) - len(proposed) - len(heirs),
        list(dict.fromkeys(_dead(rules))),
        [memory for memory in gone if memory.id not in heirs],
        [session.index.find(heir) for heir in heirs.values()],
        extended,
    )


def _dead(rules: Sequence[ImportedRule]) -> Iterator[DeadReference]:
    for rule in rules:
        for it in rule.details:
            if it.evidence and it.verdict is not Verdict.HOLDS:
                renamed_to, kind = it.moved_to, it.evidence.type
                yield DeadReference(
                    rule.file, it.spots[0][0], it.text, it.path, kind, renamed_to, it.message
                )
