"""The text of the tools' answers."""

from dimag.api import Assessed, Report, Result, Status
from dimag.install.overview import Overview
from dimag.model.lifecycle import RULE_STANDS, label
from dimag.model.memory import Staleness, tally
from dimag.model.text import count, only_if
from dimag.recall import prose
from dimag.review import wording
from dimag.review.suggestions import Proposed
from dimag.verify.audit import Audit
from dimag.verify.check_change import Affected, ChangeReport
from dimag.verify.dry_run import DryRun
from dimag.verify.report import Checked

_MOST, _MOST_QUOTES = 50, 5


def hits(found: list[Assessed], budget: int) -> tuple[str, list[Assessed]]:
    """Those that fit, as text and as data."""
    if len(prose.within(found, budget, overhead=1)) == len(found):
        return "\n".join(map(prose.line, found)) or "No memory matches.", found
    note = "({} left out; raise max_tokens.)"
    shown = prose.within(found, budget - prose.tokens(note.format("100 matches")), overhead=1)
    left_out = count(len(found) - len(shown), "match", "matches")
    return "\n".join([*map(prose.line, shown), note.format(left_out)]), shown


def proposed(proposal: Proposed) -> str:
    return "\n".join(map(prose.one_line, wording.of_proposed(proposal)))


def dry_run(found: DryRun) -> str:
    lines = []
    for tried in found.pieces:
        quoted = [f"{it.place}: {it.text}" for it in tried.outcome.findings if it.text]
        lines.append(prose.one_line(f"{tried.evidence.type}:{tried.evidence.brief}"))
        lines += [f"  {prose.one_line(it)}" for it in (*tried.lines, *quoted[:_MOST_QUOTES])]
    lines += [f"Nothing catches {prose.one_line(it)}" for it in found.missed]
    return "\n".join([*lines, found.verdict])


def worklist(audit: Audit, skip: int, budget: int) -> tuple[str, Audit]:
    """One page of it, as text and as data."""
    weak = [it for it in audit.weak if it[0].id not in audit.proposed]
    entries = [
        f"{it.short_id} {audit.places.get(it.id, '')}: {it.claim} ({flaws[0].reason})"
        for it, flaws in weak
    ]
    entries += [
        f"{it.file}:{it.line}: {it.text}{only_if(it.is_false, ' (false already)')}"
        for it in audit.lines
    ]
    lines: list[str] = []
    for entry in entries[skip:]:
        line = f"- {prose.one_line(entry)}"
        if (budget := budget - prose.tokens(line)) < 0 and lines:
            break
        lines.append(line)
    end = skip + len(lines)
    page = audit._replace(
        weak=weak[skip:end], lines=audit.lines[max(0, skip - len(weak)) : max(0, end - len(weak))]
    )
    lines += [f"({len(entries) - end} more; call again with skip={end}.)"] * (end < len(entries))
    return "\n".join(lines) or "Nothing needs evidence.", page


def noteworthy(full: Report) -> Report:
    """Of a long report, the part that an agent has room for, with the stale ones first."""
    order = sorted(
        (item for item in full.memories if item.presence.applies),
        key=lambda item: (
            item.after.status is not Status.STALE,
            item.after.status is Status.VERIFIED,
        ),
    )
    return full._replace(memories=order[:_MOST])


def report(full: Report) -> str:
    applying = (item for item in full.memories if item.presence.applies)
    lines = [tally([label(item.memory, item.after.status) for item in applying])]
    for item in noteworthy(full).memories:
        lines += _finding(label(item.memory, item.after.status), item, item.after.cause)
    return "\n".join(lines)


def change(found: ChangeReport) -> str:
    lines = [found.verdict]
    for title, findings in (("would go STALE", found.broken), ("not checked", found.unchecked)):
        for item in findings[:_MOST]:
            lines += _finding(title, item, item.cause)
    if found.reminders:
        lines += ["Keep in mind:", *map(prose.line, found.reminders[:_MOST])]
    return "\n".join(lines)


def overview(found: Overview) -> str:
    stale = [item for item in found.memories if item.status is Status.STALE]
    waiting = f"Waiting for a person: {found.to_review} to review, {found.to_approve} to approve."
    counts = tally([item.label for item in found.memories if item.applies])
    return "\n".join([counts, waiting, *map(prose.line, stale[:_MOST])])


def _finding(title: str, item: Checked | Affected, cause: Staleness | None) -> list[str]:
    failing = (piece.label for piece, outcome in item.outcomes if outcome.result is Result.FAIL)
    place = item.presence.place_of(next(failing, None))
    facts = prose.one_line("; ".join(filter(None, (item.memory.short_id, place))))
    lines = [f"- [{title}] {prose.one_line(item.memory.claim)} ({facts})"]
    for piece, outcome in item.outcomes:
        if outcome.result is not Result.PASS and piece.digest not in item.presence.moot:
            lines.append(f"  {piece.type}: {outcome.result} ({prose.one_line(outcome.detail)})")
            quoted = [finding for finding in outcome.findings if finding.text][:_MOST_QUOTES]
            lines += [f"    {prose.one_line(f'{it.place}: {it.text}')}" for it in quoted]
    return [*lines, f"  Violated: {RULE_STANDS}."] if cause is Staleness.VIOLATED else lines
