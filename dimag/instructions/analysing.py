"""Judging each detail of a file: derive its evidence where it was written, and check that now."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from dimag.code import languages
from dimag.code.command_lines import MARKER_WORDS
from dimag.code.word_index import WORD
from dimag.evidence import named_code, registry
from dimag.evidence.context import CheckContext
from dimag.git import changes
from dimag.git.ancestry import is_ancestor
from dimag.git.changes import Commit
from dimag.instructions import name_lookup
from dimag.instructions.baseline import Baseline, Baselines
from dimag.instructions.culprit import culprit
from dimag.instructions.detail import Detail, Reference, Topic
from dimag.instructions.details import details_in, paths
from dimag.instructions.locating import Locator
from dimag.instructions.mentions import sentences_of
from dimag.instructions.reading import Reading
from dimag.instructions.results import Analysis, Judged, Verdict
from dimag.markdown.cutting import rules_in
from dimag.markdown.files import Source
from dimag.markdown.rule import Rule
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence, Finding, Outcome, Result
from dimag.model.text import only_if
from dimag.model.values import Oid, short


class _Drift(NamedTuple):
    reference: Reference
    outcome: Outcome


class Analyser:
    def __init__(
        self, today: CheckContext, sources: Sequence[Source], edited: Iterable[str]
    ) -> None:
        self._today = today
        self._baselines = Baselines(today.repo, edited)
        self._contexts: dict[Oid, CheckContext] = {}
        words = {word for source in sources for word in WORD.findall(source.text)}
        today.sources.expect([*words, *MARKER_WORDS])
        self._undated = 0
        self._drifts: dict[int, _Drift] = {}

    def analyse(self, source: Source) -> Analysis:
        rules, locator, self._undated = rules_in(source), Locator(source.text), 0
        details = {at: self._of_rule(rule, source, locator) for at, rule in enumerate(rules)}
        self._blame(details)
        statements = sum(not rule.is_minor or bool(details[at]) for at, rule in enumerate(rules))
        spans = (span for rule in rules for it in sentences_of(rule) for span in it.spans)
        names = (
            set()
            if languages.is_available()
            else {it.text for it in spans if name_lookup.name_in(it)}
        )
        return Analysis(
            statements, {at: it for at, it in details.items() if it}, self._undated, len(names)
        )

    def _of_rule(self, rule: Rule, source: Source, locator: Locator) -> list[Judged]:
        readings: dict[Oid | None, Reading] = {None: Reading(rule, source, self._today)}
        found = []
        for sentence in sentences_of(rule):
            for detail in details_in(sentence):
                judged = self._judge(detail, readings)
                if judged and (spots := locator.spots(detail.text, sentence.lines)):
                    # A record's background tells of the code as it was.
                    if judged.verdict is Verdict.HOLDS or not source.is_background(rule.headings):
                        found.append(judged._replace(spots=[*spots]))
        return found

    def _judge(self, detail: Detail, readings: dict[Oid | None, Reading]) -> Judged | None:
        today = readings[None]
        now = _reference(detail, today)
        if now and now.is_certain:
            return _judged(Verdict.HOLDS, detail, now)
        baseline, then = self._when_written(detail, readings)
        commit = baseline and baseline.commit
        lack = (
            None
            if then or (now and now.topic not in (Topic.PATH, Topic.WORD))
            else detail.lack(today)
        )
        if (
            lack
            and commit
            and lack.last_held
            and is_ancestor(self._today.repo, commit, lack.last_held)
        ):
            then = lack.former  # The text was written first, and the code followed.
        if then:
            outcome = registry.check(then.evidence, self._today)
            if outcome.result is not Result.FAIL:
                return _judged(Verdict.HOLDS, detail, now if now and outcome.moved else then)
            stale = self._stale(detail, then, outcome, today)
            is_output = (
                then.topic is Topic.PATH
                and not stale.moved_to
                and paths.is_outside_git(
                    then.files[0], self._today, may_be_output=detail.may_be_output
                )
            )
            return None if is_output else stale._replace(baseline=commit)
        if lack and (lack.former or not now):
            self._undated += commit in self._today.repo.shallow_commits
            piece, path = (
                (lack.former.evidence, lack.former.files[0]) if lack.former else (None, "")
            )
            found = Judged(Verdict.MISSING, lack.topic, detail.text, [], piece, path)
            return found._replace(
                message=lack.message, fix=lack.fix, baseline=commit, moved_to=lack.moved_to
            )
        return _judged(Verdict.HOLDS, detail, now) if now else None

    def _when_written(
        self, detail: Detail, readings: dict[Oid | None, Reading]
    ) -> tuple[Baseline | None, Reference | None]:
        def reference_at(baseline: Baseline) -> Reference | None:
            if (commit := baseline.commit) not in readings:
                readings[commit] = readings[None].on(self._context_at(commit))
            found = _reference(detail, readings[commit])
            piece = found and anchored(found.evidence, readings[commit].context)
            return found._replace(evidence=piece) if found and piece else None

        source = readings[None].source
        if not source.is_in_repository:
            return None, None
        baseline = self._baselines.of(detail.key, source.path)
        baseline = baseline or self._baselines.moved_here(detail.key)
        if not baseline:
            return None, None
        if found := reference_at(baseline):
            return baseline, found
        earlier = self._baselines.before_the_move(detail.key, baseline)
        if earlier and (found := reference_at(earlier)):
            return earlier, found
        # It may have come true after it was written, by the time that the file was last edited.
        latest = self._baselines.latest(source.path)
        is_later = (
            latest
            and latest.commit != baseline.commit
            and self._baselines.of(detail.key, source.path)
        )
        return earlier or baseline, reference_at(latest) if latest and is_later else None

    def _context_at(self, commit: Oid) -> CheckContext:
        today = self._today
        if commit not in self._contexts:
            self._contexts[commit] = today.about(today.at(commit))
        return self._contexts[commit]

    def _stale(self, detail: Detail, then: Reference, outcome: Outcome, today: Reading) -> Judged:
        finding = next(iter(outcome.findings), Finding(""))
        self._drifts[id(then.evidence)] = _Drift(then, outcome)
        return _judged(Verdict.STALE, detail, then)._replace(
            fix=detail.fixed(then, finding, today),
            moved_to=finding.replacement if then.topic is Topic.PATH else None,
        )

    def _blame(self, details: dict[int, list[Judged]]) -> None:
        """One walk of the history serves all the stale details of a file."""
        repo = self._today.repo
        stale = [it for group in details.values() for it in group if it.verdict is Verdict.STALE]
        files = sorted({file for drift in self._drifts.values() for file in drift.reference.files})
        starts = {it.baseline for it in stale if it.baseline}
        edits = []
        if files and repo.head:
            edits = list(
                changes.file_edits_since(repo, changes.oldest(repo, starts), repo.head, files)
            )
        for group in details.values():
            for at, it in enumerate(group):
                if it.verdict is Verdict.STALE:
                    drift = self._drifts[id(it.evidence)]
                    key = ("culprit", drift.reference.evidence.digest)
                    commit = self._today.shared(key, lambda: culprit(*drift, edits, self._today))  # noqa: B023
                    group[at] = it._replace(
                        message=_message(it, drift, commit), commit=commit and commit.id
                    )
        self._drifts.clear()


def anchored(piece: Evidence, context: CheckContext) -> Evidence | None:
    """Ready to check and to store. A definition's anchor is dear, so it waits until now."""
    if not piece.traits.is_anchored or "version" in piece.anchor:
        return piece
    path, _, name = piece.payload.partition("::")

    def make() -> Evidence | None:
        with suppress(DimError):
            if context.sources.has(path):
                _, anchor = named_code.anchor(path, name, context, piece.anchor.get("said", ""))
                return Evidence(piece.type, piece.payload, None, anchor)
        return None

    found = context.shared(("anchored", piece.digest), make)
    return found and replace(found, label=piece.label)


def _reference(detail: Detail, reading: Reading) -> Reference | None:
    try:
        return detail.reference(reading)
    except DimError:
        return None  # What cannot be read bears nothing out.


def _judged(verdict: Verdict, detail: Detail, reference: Reference) -> Judged:
    topic, piece, files, name, _ = reference
    return Judged(verdict, topic, detail.text, [], piece, files[0] if files else "", name)


def _message(judged: Judged, drift: _Drift, commit: Commit | None) -> str:
    finding, text = next(iter(drift.outcome.findings), Finding("")), judged.text
    day = commit and f"{datetime.fromtimestamp(commit.at, UTC):%Y-%m-%d}"
    who = commit and f"{short(commit.id)} ({commit.author}, {day})"
    if judged.topic is Topic.PATH:
        if judged.moved_to:
            return f"{text} was renamed to {judged.moved_to}"
        return f"{text} was deleted in {who}" if who else f"{text} is gone"
    is_named = judged.topic is Topic.VALUE and judged.name
    subject = f"{judged.name.rpartition('.')[2]} = {text}" if is_named else text
    if judged.topic is Topic.FEATURE and not drift.outcome.detail.endswith(text.lower()):
        return f"no source file is named for {text}" + only_if(who, f", since {who}")
    if judged.topic in (Topic.VERSION, Topic.VALUE) and finding.found and not _is_a_move(finding):
        said = f"has said {finding.found} since {who}" if who else f"now says {finding.found}"
        return f"{subject}: {finding.path} {said}"
    detail = drift.outcome.detail
    if not detail.startswith(text) and not detail.endswith(f" {text}"):
        detail = f"{subject}: {detail}"
    return f"{detail}, since {who}" if who else detail


def _is_a_move(finding: Finding) -> bool:
    return finding.expected == finding.path
