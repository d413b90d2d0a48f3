"""The JSON forms of what the API returns. Programs rely on these keys: add, but never change."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dimag.model.evidence import Evidence, Finding, Outcome
from dimag.model.imported import Presence
from dimag.model.lifecycle import basis, label
from dimag.model.memory import Memory, Status
from dimag.model.values import Json, format_time

if TYPE_CHECKING:
    from dimag.edit.undoing import Undone
    from dimag.git.changes import Commit
    from dimag.install.overview import Overview
    from dimag.instructions.lint import LintFinding, LintReport
    from dimag.model.check_state import Assessment
    from dimag.model.deeds import MemoryChange
    from dimag.model.history import SharedResult
    from dimag.recall.brief import Brief
    from dimag.recall.timeline import Event
    from dimag.report.saving import SavedReport
    from dimag.review.queue import Item
    from dimag.review.suggestions import Proposed
    from dimag.session import Assessed
    from dimag.store.journal import Logged
    from dimag.trust.ledger import Record
    from dimag.verify.audit import Audit
    from dimag.verify.check_change import Affected, ChangeReport
    from dimag.verify.dry_run import DryRun
    from dimag.verify.report import Checked, Report
    from dimag.verify.why import Explanation

Object = dict[str, Json]


def versioned(**content: Json) -> Object:
    return {"schema": 1, **content}


def of_evidence(piece: Evidence) -> Object:
    return {
        "type": piece.type,
        "payload": piece.payload,
        "label": piece.label,
        "allowed": piece.allows,
    }


def of_memory(memory: Memory) -> Object:
    refuted = memory.refuted
    return {
        "id": memory.id,
        "claim": memory.claim,
        "kind": memory.kind,
        "level": memory.level,
        "paths": memory.paths,
        "symbols": memory.symbols,
        "evidence": [of_evidence(piece) for piece in memory.evidence],
        "counter": memory.counters,
        "pinned": memory.pinned,
        "refuted": refuted and {"reason": refuted.reason, "superseded_by": refuted.superseded_by},
        "author": memory.author,
        "source": memory.source,
        "created": format_time(memory.created),
        "updated": format_time(memory.written),
        "branch": memory.provenance.branch or None,
    }


def of_assessed(assessed: Assessed) -> Object:
    found = of_memory(assessed.memory)
    for piece, item in zip(assessed.memory.evidence, found["evidence"], strict=True):
        reading = assessed.reading(piece)
        item |= {"result": reading and reading.result, "detail": reading and reading.detail}
        item["findings"] = _of_findings(reading.findings if reading else ())
    return found | {
        **_of_standing(assessed.memory, assessed, assessed.presence),
        "confidence": assessed.confidence,
        "out_of_time": assessed.out_of_time,
    }


def _of_standing(memory: Memory, now: Assessed | Assessment, presence: Presence) -> Object:
    return {
        "status": now.status,
        "cause": now.cause,
        "label": label(memory, now.status),
        "applies": presence.applies,
        "reason": presence.reason or None,
        "branch": memory.provenance.branch or None,
        "remarks": memory.provenance.remarks,
        "basis": basis(memory, presence),
        "place": presence.place_of() or None,
    }


def of_memories(found: list[Assessed]) -> Object:
    return versioned(memories=[of_assessed(item) for item in found])


def of_brief(brief: Brief) -> Object:
    sections = {"guardrails": brief.guardrails, "in_scope": brief.in_scope, "stale": brief.stale}
    listed = {name: [of_assessed(item) for item in items] for name, items in sections.items()}
    return versioned(
        paths=brief.paths, **listed, left_out=brief.left_out, stale_left_out=brief.stale_left_out
    )


def of_outcome(piece: Evidence, outcome: Outcome) -> Object:
    found = {"result": outcome.result, "detail": outcome.detail, "cached": outcome.cached}
    return of_evidence(piece) | found | {"findings": _of_findings(outcome.findings)}


def _of_findings(findings: Sequence[Finding]) -> list[Object]:
    return [finding._asdict() for finding in findings]


def of_checked(checked: Checked) -> Object:
    memory, before, after, outcomes, presence = checked
    return {
        "id": memory.id,
        "claim": memory.claim,
        "before": before.status,
        **_of_standing(memory, after, presence),
        "confidence_before": before.confidence,
        "confidence": after.confidence,
        "decayed": after.decayed,
        "evidence": [of_outcome(*pair) for pair in outcomes],
    }


def of_report(report: Report) -> Object:
    memories = [of_checked(checked) for checked in report.memories]
    return versioned(head=report.head, summary=report.summary._asdict(), memories=memories)


def of_change(report: ChangeReport) -> Object:
    def listed(findings: list[Affected]) -> list[Object]:
        return [
            {
                "id": it.memory.id,
                "claim": it.memory.claim,
                "cause": it.cause,
                "place": it.presence.place_of() or None,
                "evidence": [of_outcome(*pair) for pair in it.outcomes],
            }
            for it in findings
        ]

    return versioned(
        base=report.base,
        paths=report.paths,
        broken=listed(report.broken),
        already_stale=listed(report.already_stale),
        unchecked=listed(report.unchecked),
        reminders=[of_assessed(item) for item in report.reminders],
        memory_changes=[of_memory_change(it) for it in report.memories],
        purged=[{"id": it.purged, "by": it.by} for it in report.purges],
    )


def of_memory_change(change: MemoryChange) -> Object:
    return {
        "id": change.after.id,
        "claim": change.after.claim,
        "change": change.deeds[0],
        "changes": change.deeds,
        "held_for": change.held_for or None,
        "before": change.before and of_memory(change.before),
        "after": None if change.after.forgotten else of_memory(change.after),
    }


def of_logged(entry: Logged) -> Object:
    change = entry.change
    return {
        "id": change.id,
        "at": format_time(change.at),
        "by": change.by,
        "branch": change.branch or None,
        "summary": entry.summary,
        "undoes": change.undoes or None,
        "undone_by": entry.undone_by or None,
        "purged": change.purged or None,
        "memories": [of_memory_change(it) for it in entry.memories],
    }


def of_undone(undone: Undone) -> Object:
    return versioned(
        undone=undone.target.change.id,
        change=undone.result and of_logged(undone.result),
        standing=[memory.id for memory in undone.standing],
        reopened=undone.reopened,
        withdrawn=undone.withdrawn,
    )


def of_audit(audit: Audit) -> Object:
    weak = [
        {
            "id": memory.id,
            "claim": memory.claim,
            "place": audit.places.get(memory.id) or None,
            "proposed": memory.id in audit.proposed,
            "weaknesses": [
                it._asdict() | {"evidence": it.evidence and of_evidence(it.evidence)}
                for it in weaknesses
            ],
        }
        for memory, weaknesses in audit.weak
    ]
    summary = {"total": len(weak) + audit.sound, "weak": len(weak), "sound": audit.sound}
    return versioned(summary=summary, memories=weak, lines=[it._asdict() for it in audit.lines])


def of_proposed(proposed: Proposed) -> Object:
    return versioned(
        id=proposed.memory.id,
        is_new=proposed.is_new,
        notes=proposed.notes,
        evidence=[of_outcome(*pair) for pair in proposed.outcomes],
        duplicates=[it.id for it in proposed.duplicates],
        contradictions=[it.id for it in proposed.contradictions],
        updates=proposed.updates and proposed.updates.id,
        removes=[of_evidence(it) for it in proposed.removes],
    )


def of_dry_run(found: DryRun) -> Object:
    pieces = [
        of_outcome(it.evidence, it.outcome)
        | {
            "can_fail": it.can_fail,
            "why": it.why,
            "commits": it.commits,
            "alarms": [
                {"commit": _of_commit(one.commit), "detail": one.detail} for one in it.alarms
            ],
            "held_since": _of_commit(it.held_since),
        }
        for it in found.pieces
    ]
    return versioned(sound=found.is_sound, evidence=pieces, missed=found.missed)


def _of_commit(commit: Commit | None) -> Object | None:
    return commit and {
        "id": commit.id,
        "author": commit.author,
        "at": format_time(commit.at),
        "subject": commit.subject,
    }


def of_explanation(explanation: Explanation) -> Object:
    failures = [
        of_outcome(failure.evidence, failure.outcome)
        | {
            "cause": failure.cause,
            "commit": _of_commit(failure.commit),
            "merge": _of_commit(failure.merge),
            "untestable": failure.untestable,
            "untracked": failure.untracked,
            "diff": failure.diff,
        }
        for failure in explanation.failures
    ]
    return versioned(**of_checked(explanation.checked), failures=failures)


def of_item(item: Item) -> Object:
    from dimag.review.queue import FollowUp, Leftover, Retired, Rival

    found = of_memory(item.memory) | {"id": item.id, "source": item.source}
    if isinstance(item, FollowUp):
        failed = [
            of_evidence(piece) | {"detail": r.cause, "findings": _of_findings(r.findings)}
            for piece, r in item.assessed.failures
        ]
        place = item.assessed.presence.place_of() or None
        return found | {
            "type": "follow-up",
            "memory": item.memory.id,
            "cause": item.assessed.cause,
            "failed": failed,
            "place": place,
        }
    if isinstance(item, Retired):
        return found | {"type": "left", "memory": item.memory.id}
    if isinstance(item, Leftover):
        return found | {"type": "leftover", "memory": item.memory.id, "branch": item.held.branch}
    if isinstance(item, Rival):
        edit = {"field": item.field, "shown": item.shown, "offered": item.edit.value}
        return found | {"type": "conflict", "memory": item.memory.id, **edit}
    found["evidence"] = [of_outcome(*pair) for pair in item.outcomes] or found["evidence"]
    if item.updates:
        removes = [of_evidence(it) for it in item.removes]
        was = item.subject.claim
        return found | {"type": "update", "memory": item.updates, "was": was, "removes": removes}
    if item.checks:
        return found | {"type": "check", "memory": item.checks}
    return found | {"type": "refutation" if item.refutes else "proposal", "memory": item.refutes}


def of_overview(overview: Overview) -> Object:
    statuses = [assessed.status for assessed in overview.memories]
    return versioned(
        head=overview.head,
        summary={"total": len(statuses)}
        | {s.lower(): statuses.count(s) for s in Status}
        | {
            "not_applying": sum(not it.applies for it in overview.memories if not it.memory.refuted)
        },
        held=[of_memory_change(it.change) | {"branch": it.branch} for it in overview.held],
        to_review=overview.to_review,
        to_approve=overview.to_approve,
        set_aside=overview.set_aside,
        unpublished=[backlog._asdict() for backlog in overview.remotes],
        hooks={state.event: state.installed for state in overview.hooks},
    )


def of_lint(report: LintReport) -> Object:
    from dimag.instructions.results import Verdict

    def listed(findings: Sequence[LintFinding]) -> list[Object]:
        return [
            {key: value for key, value in it._asdict().items() if key != "written"}
            for it in findings
        ]

    summary = {
        "files": len(report.files),
        "statements": report.statements,
        "checked": report.checked,
        "stale": report.number(Verdict.STALE),
        "missing": report.number(Verdict.MISSING),
        "fixable": sum(bool(finding.fix) for finding in report.findings),
        "fixed": len(report.fixed),
    }
    found = {"findings": listed(report.findings), "fixed": listed(report.fixed)}
    return versioned(
        summary=summary, **found, files=report.files, notes=report.notes, diff=report.diff
    )


def of_event(event: Event) -> Object:
    return event._asdict() | {"at": format_time(event.at)}


def of_shared_result(seen: SharedResult, memory: Memory) -> Object:
    number = [piece.digest for piece in memory.evidence].index(seen.evidence) + 1
    return {
        "evidence": number,
        "result": seen.result,
        "commit": seen.commit,
        "by": seen.by,
        "at": format_time(seen.at),
    }


def of_record(record: Record) -> Object:
    approval = record.approval
    return {"id": approval.digest, **approval._asdict(), "answer": record.answer, "at": record.at}


def of_saved_report(saved: SavedReport) -> Object:
    counts = {health.name.lower(): number for health, number in saved.counts.items()}
    return versioned(
        file=str(saved.file), claims=counts, attention=saved.attention, notes=saved.notes
    )
