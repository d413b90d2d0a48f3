"""The statements of the instruction files, each with what lint makes of it."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from dimag.evidence.context import CheckContext
from dimag.git import changes
from dimag.git.changes import Commit
from dimag.git.listing import is_ignored
from dimag.git.worktree import UnstagedSnapshot
from dimag.instructions import lint
from dimag.instructions.analyses import FileProgress, analyses
from dimag.instructions.lint import LintFinding
from dimag.instructions.results import Analysis, Judged, Verdict
from dimag.markdown.claims import lead
from dimag.markdown.cutting import rules_in
from dimag.markdown.files import Source, read_usual
from dimag.model.imported import identity
from dimag.model.paths import fixed_part, included
from dimag.model.values import Oid
from dimag.report import checks
from dimag.report.checks import ShownCheck
from dimag.session import Session


class LintedStatement(NamedTuple):
    file: str
    line: int
    numbers: frozenset[int]
    """Of all the lines that it has words in."""
    text: str
    lead: str
    """The words that lead into it, such as "Never"."""
    details: list[Judged]
    findings: list[LintFinding]
    checks: list[ShownCheck]
    paths: list[str]
    """What its file governs, and where its details are."""

    @property
    def is_stale(self) -> bool:
        return any(it.verdict is Verdict.STALE for it in self.details)

    @property
    def gist(self) -> tuple[str, ...]:
        """The same for two that say the same about the same files."""
        return identity(self.lead), identity(self.text), *self.paths

    def repeats(self, check: ShownCheck) -> bool:
        """Whether lint says the same as this check of a memory's derived evidence."""
        labels = {it.text for it in self.details}
        labels |= {it.evidence.label for it in self.details if it.evidence and it.evidence.label}
        agrees = not check.is_problem or any(it.level is Verdict.STALE for it in self.findings)
        return bool(check.source and check.source[0].label in labels and agrees)


class LintedFile(NamedTuple):
    path: str
    lines: list[str]
    statements: list[LintedStatement]


def linted(session: Session, progress: FileProgress | None) -> tuple[list[LintedFile], list[str]]:
    """Also gives notes on what could not be read or known."""
    notes: list[str] = []
    sources = read_usual(session.repo, lambda it: notes.append(it.rstrip(".")), skills=True)
    if not sources:
        return [], notes
    work_tree = UnstagedSnapshot(session.repo)
    # One that another imports can hold what a person keeps to themselves.
    untracked = (it.path for it in sources if not work_tree.tracks(it.path))
    private = [it for it in untracked if is_ignored(session.repo.git, it)]
    sources = [it for it in sources if it.path not in private]
    found = analyses(sources, work_tree, CheckContext(work_tree, session.gate), progress)
    describe = cache(partial(changes.describe, session.repo))
    files = [_linted(it, analysis, describe) for it, analysis in zip(sources, found, strict=True)]
    notes += [f"as git ignores {it}, it was left out; `dim lint` checks it" for it in private]
    return files, [*lint.notes_on(found, session), *notes]


def _linted(source: Source, analysis: Analysis, describe: Callable[[Oid], Commit]) -> LintedFile:
    lines = [*checks.withheld_lines(source.text.removesuffix("\n").split("\n"))]
    return LintedFile(source.path, lines, [*_statements(source, lines, analysis, describe)])


def _statements(
    source: Source, lines: list[str], analysis: Analysis, describe: Callable[[Oid], Commit]
) -> Iterator[LintedStatement]:
    told = lint.findings_of([source], [analysis], lambda _: True)
    untold = {(it.line, it.column, it.text): it for it in told}
    governed = [fixed_part(it) for it in included(source.scope)]
    for at, rule in enumerate(rules_in(source)):
        details = analysis.details.get(at, [])
        if rule.is_minor and not details:
            continue
        spots = [(line, column, it.text) for it in details for line, column, _ in it.spots]
        findings = [untold.pop(it) for it in spots if it in untold]
        shown = [
            checks.of_finding(it, lines[it.line - 1], describe(it.commit) if it.commit else None)
            for it in {(it.line, it.message): it for it in findings}.values()  # As in `[a](a)`.
        ]
        holding = {(it.text, it.path): it for it in details if it.verdict is Verdict.HOLDS}
        shown += map(checks.of_detail, holding.values())
        numbers = {n for it in rule.parts for n in range(it.lines.first, it.lines.last + 1)}
        numbers |= {rule.line, *(it.line for it in findings)}
        paths = [*governed, *(it.path for it in details if it.path)]
        words = rule.text, lead(rule, is_decision=source.is_decision)
        yield LintedStatement(
            source.path, rule.line, frozenset(numbers), *words, details, findings, shown, paths
        )
