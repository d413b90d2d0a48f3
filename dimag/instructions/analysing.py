"""Judging each detail of a file: derive its evidence where it was written, and check that now."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import count
from typing import NamedTuple

from dimag.code import languages
from dimag.code.command_lines import MARKER_WORDS
from dimag.code.word_index import WORD
from dimag.evidence.context import CheckContext
from dimag.git import changes
from dimag.git.ancestry import is_ancestor
from dimag.git.changes import Commit
from dimag.instructions import name_lookup
from dimag.instructions.culprit import culprit
from dimag.instructions.detail import Detail, Reference, Topic
from dimag.instructions.details import details_in, paths
from dimag.instructions.locating import Locator
from dimag.instructions.mentions import sentences_of
from dimag.instructions.past import AsWritten, Past
from dimag.instructions.reading import Reading
from dimag.instructions.results import Analysis, Judged, Verdict, without_guesses
from dimag.markdown.cutting import rules_in
from dimag.markdown.files import Source
from dimag.model.evidence import Evidence, Finding, Outcome, Result
from dimag.model.text import only_if
from dimag.model.values import short
from dimag.store.database import Database


class _Drift(NamedTuple):
    reference: Reference
    outcome: Outcome


class Analyser:
    def __init__(
        self, today: CheckContext, sources: Sequence[Source], edited: Iterable[str], cache: Database
    ) -> None:
        self._today, self._edited, self._cache = today, list(edited), cache
        words = {word for source in sources for word in WORD.findall(source.text)}
        today.sources.expect([*words, *MARKER_WORDS])
        self._undated = 0
        self._drifts: dict[int, _Drift] = {}

    def analyse(self, source: Source) -> Analysis:
        rules, locator, self._undated = rules_in(source), Locator(source.text), 0
        past, numbers = Past(source, self._today, self._edited, self._cache), count()
        details: dict[int, list[Judged]] = {at: [] for at in range(len(rules))}
        for at, rule in enumerate(rules):
            today = Reading(rule, source, self._today)
            # A record's background tells of the code as it was.
            is_history = source.is_background(rule.headings)
            for sentence in sentences_of(rule):
                said = []
                for detail, number in zip(details_in(sentence), numbers, strict=False):
                    if locator.silences(sentence.lines):
                        continue
                    written = partial(past.of, number, detail, sentence.text, today)
                    anew = partial(past.rewritten, detail, sentence, today)
                    judged = self._judge(detail, today, written, anew)
                    if judged and (judged.verdict is Verdict.HOLDS or not is_history):
                        spots = locator.spots(detail.text, sentence, detail.at)
                        said += [judged._replace(spots=[*spots])] if spots else []
                details[at] += without_guesses(said)
        past.keep()
        self._blame(details)
        statements = sum(not rule.is_minor or bool(details[at]) for at, rule in enumerate(rules))
        spans = (span for rule in rules for it in sentences_of(rule) for span in it.spans)
        names = (
            set()
            if languages.is_available()
            else {it.text for it in spans if name_lookup.name_in(it)}
        )
        found = {at: it for at, it in details.items() if it}
        on_disk = dict(paths.seen_on_disk(self._today))
        return Analysis(statements, found, self._undated, len(names), on_disk)

    def _judge(
        self,
        detail: Detail,
        today: Reading,
        written: Callable[[], AsWritten],
        rewritten: Callable[[Evidence], AsWritten | None] | None = None,
    ) -> Judged | None:
        now = detail.borne_out(today)
        if now and now.is_certain:
            return _judged(Verdict.HOLDS, detail, now)
        commit, then = written()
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
            outcome = today.outcome(then.evidence)
            if outcome.result is not Result.FAIL:
                return _judged(Verdict.HOLDS, detail, now if now and outcome.moved else then)
            if rewritten and (anew := rewritten(then.evidence)):
                return self._judge(detail, today, lambda: anew)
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
                changes.file_edits_since(repo, [changes.oldest(repo, starts)], repo.head, files)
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
    if judged.topic is Topic.VERSION and judged.name:
        subject = f"{judged.name} {text}"
    if judged.topic is Topic.FEATURE:
        return f"no source file is named for {text}" + only_if(who, f", since {who}")
    if judged.topic in (Topic.VERSION, Topic.VALUE) and finding.found and not _is_a_move(finding):
        said = f"has said {finding.found} since {who}" if who else f"now says {finding.found}"
        return f"{subject}: {finding.path} {said}"
    detail = drift.outcome.detail
    name = judged.evidence and judged.topic is Topic.SYMBOL and judged.evidence.anchor.get("said")
    if name and not finding.found:
        detail = f"the code does not define {name}"  # Where it first was is no news.
    if not detail.startswith(text) and not detail.endswith(f" {text}"):
        detail = f"{subject}: {detail}"
    return f"{detail}, since {who}" if who else detail


def _is_a_move(finding: Finding) -> bool:
    return finding.expected == finding.path
