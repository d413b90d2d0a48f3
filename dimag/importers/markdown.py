"""`dim import` of Markdown: a proposal for each rule, and a report of what is already dead."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dimag.importers.drafts import ImportedRule, rules_of
from dimag.importers.heirs import carry_over
from dimag.importers.prohibitions import proposed_checks
from dimag.importers.upkeep import extend_evidence, imported_before, with_earlier_ids
from dimag.instructions.analyses import FileProgress, analyses
from dimag.instructions.results import Verdict, lacking_a_parser, once_each
from dimag.markdown.files import Source
from dimag.model.memory import Memory
from dimag.model.values import format_time
from dimag.review.proposing import propose, taken_ids
from dimag.session import Session

_RULES_PER_STEP = 20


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
    """Rules imported before that got evidence for a detail that had none, or outdated evidence."""
    unmatched: int = 0
    """Details that lint calls missing, and that no evidence can be made for."""
    checks: Sequence[Memory] = ()
    """Proposals of a check for a rule that forbids something, each with the rule's claim."""


def import_sources(
    session: Session, sources: Sequence[Source], progress: FileProgress | None
) -> ImportedMarkdown:
    context, stamp, taken = session.context_from_root(), session.stamp(), taken_ids(session)
    found = analyses(sources, session.work_tree, context, progress)
    rules = [it for pair in zip(sources, found, strict=True) for it in rules_of(*pair)]
    files = [source.path for source in sources]
    earlier = imported_before(session, sources)
    rules = with_earlier_ids(session, rules, earlier, taken)
    # Teams keep copies of one file for several tools.
    distinct: dict[tuple[str, ...], ImportedRule] = {}
    for rule in rules:
        distinct.setdefault((rule.draft.claim, *rule.draft.paths), rule)
    imported = [it for it in earlier if not (it.forgotten or it.refuted)]
    gone = [
        it
        for it in imported
        if session.presence(it).has_left and it.origin and not it.origin.has_heir
    ]
    new = [rule for rule in distinct.values() if rule.id not in taken]
    documents = []
    for number, rule in enumerate(new):
        if progress and number % _RULES_PER_STEP == 0:
            progress(number, len(new), rule.file)
        # A millisecond apart, so that they list in the file's order.
        at = format_time(session.now + number / 1000)
        documents.append(rule.document(stamp._replace(at=at), context))
    heirs = carry_over(session, gone, documents, rules)
    extended = extend_evidence(session, imported, rules, context)
    documents = [document for document in documents if document.id not in heirs.values()]
    proposed = propose(session, documents) if documents else []
    checks = [
        check
        for rule in distinct.values()
        for check in proposed_checks(rule, session, stamp, taken)
    ]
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
        sum(
            it.verdict is not Verdict.HOLDS and not it.evidence
            for analysis in found
            for details in analysis.details.values()
            for it in details
        ),
        propose(session, checks) if checks else [],
    )


def _dead(rules: Sequence[ImportedRule]) -> Iterator[DeadReference]:
    for rule in rules:
        wrong = [it for it in rule.details if it.verdict is not Verdict.HOLDS]
        for it, (line, *_) in sorted(once_each(wrong), key=lambda found: found[1][:2]):
            if it.evidence:
                kind = it.evidence.type
                yield DeadReference(
                    rule.file, line, it.text, it.path, kind, it.moved_to, it.message
                )
