"""`dim lint`: the statements of instruction files that have gone false."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from dimag.code.languages import language_of
from dimag.evidence.context import CheckContext
from dimag.git.worktree import UnstagedSnapshot
from dimag.instructions.analyses import FileProgress, analyses
from dimag.instructions.replacing import replacement
from dimag.instructions.results import Analysis, Judged, Verdict, lacking_a_parser, once_each
from dimag.markdown.files import Source
from dimag.model.errors import DimError
from dimag.model.evidence import Result
from dimag.model.text import count, only_if
from dimag.model.values import Oid
from dimag.session import Session
from dimag.store.refs import MEMORIES


class LintFinding(NamedTuple):
    file: str
    line: int
    column: int
    level: Verdict
    kind: str
    text: str
    message: str
    commit: Oid | None = None
    """The one that made it false."""
    fix: str | None = None
    """What `text` should be, if there is one right answer."""
    written: str = ""
    """The very characters that have `text`, with any emphasis."""


class LintReport(NamedTuple):
    files: list[str]
    statements: int
    checked: int
    """The statements that have details that dim can check."""
    findings: list[LintFinding]
    notes: list[str]
    """What could not be known here."""
    fixed: Sequence[LintFinding] = ()
    diff: str = ""

    def number(self, level: Verdict) -> int:
        return sum(finding.level is level for finding in self.findings)

    @property
    def verdict(self) -> str:
        stale, missing = self.number(Verdict.STALE), self.number(Verdict.MISSING)
        fixable = sum(bool(it.fix) for it in self.findings if it.level is Verdict.STALE)
        share = {1: "", 2: "both "}.get(stale, "all ") if fixable == stale else f"{fixable} "
        return (
            f"{count(self.statements, 'statement')}, "
            f"{self.checked} with details that dim can check: "
            + (
                f"{stale} stale"
                if stale
                else "none stale" + only_if(missing, f", {missing} missing")
            )
            + only_if(fixable, f", {share}fixable with `dim lint --fix`")
            + "."
        )

    def exit_code(self, *, strict: bool = False) -> int:
        return 2 if self.number(Verdict.STALE) else 3 if strict and self.findings else 0


def lint(
    session: Session, sources: Sequence[Source], base: str | None, progress: FileProgress | None
) -> LintReport:
    if code := next((it.path for it in sources if language_of(it.path)), None):
        raise DimError(
            f"{code} is source code, and not Markdown", "Name the file that tells of it."
        )
    work_tree = UnstagedSnapshot(session.repo)
    today = CheckContext(work_tree, session.gate)
    branch = None
    if base is not None:
        from dimag.instructions.branch import Branch

        branch = Branch(base, today)
    found = analyses(sources, work_tree, today, progress)
    findings = list(findings_of(sources, found, lambda it: not branch or branch.caused(it)))
    if MEMORIES in session.repo.refs:
        from dimag.instructions.stored import stale_memories

        findings += stale_memories(session, sources, today, branch)
    order = {source.path: number for number, source in enumerate(sources)}
    return LintReport(
        list(order),
        sum(analysis.statements for analysis in found),
        sum(len(analysis.details) for analysis in found),
        sorted(findings, key=lambda it: (order[it.file], it.line, it.column)),
        list(notes_on(found, session)),
    )


def broken_since(
    session: Session, sources: Sequence[Source], commits: Sequence[Oid]
) -> list[LintFinding]:
    """The details that are stale, and that held at each of these commits."""
    from dimag.evidence import registry

    work_tree = UnstagedSnapshot(session.repo)
    today = CheckContext(work_tree, session.gate)
    earlier = [today.about(today.at(commit)) for commit in commits]

    def held(judged: Judged) -> bool:
        piece = judged.evidence if judged.verdict is Verdict.STALE else None
        return piece is not None and all(
            registry.check(piece, then).result is Result.PASS for then in earlier
        )

    return list(findings_of(sources, analyses(sources, work_tree, today), held))


def findings_of(
    sources: Sequence[Source], found: Sequence[Analysis], counts: Callable[[Judged], bool]
) -> Iterator[LintFinding]:
    for source, analysis in zip(sources, found, strict=True):
        judged = (it for group in analysis.details.values() for it in group)
        wrong = [it for it in judged if it.verdict is not Verdict.HOLDS and counts(it)]
        for it, (line, column, written) in once_each(wrong):
            told = (it.verdict, it.topic, it.text, it.message, it.commit)
            fix = it.fix if replacement(it.text, it.fix, written) else None
            yield LintFinding(source.path, line, column, *told, fix, written)


def notes_on(found: Sequence[Analysis], session: Session) -> Iterator[str]:
    if session.context.ancestry.is_cut_off:
        undated = sum(analysis.undated for analysis in found)
        yield (
            "this clone is shallow, so dim cannot know what older lines once matched"
            + only_if(undated, f"; {undated} reported as missing may be stale")
            + ". `git fetch --unshallow` brings the history"
        )
    elif session.repo.is_partial:
        yield "this clone is partial, so old files that it has not fetched could not be compared"
    if names := sum(analysis.unread_names for analysis in found):
        yield lacking_a_parser(names)
