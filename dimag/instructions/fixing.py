"""`dim lint --fix`: rewriting details that have one right answer, and no other byte."""

import codecs
import re
from collections.abc import Sequence

from dimag import disk
from dimag.instructions.lint import LintFinding, LintReport
from dimag.instructions.replacing import replacement
from dimag.markdown.files import Source
from dimag.model.decoding import decode, is_mostly_utf8, text_of, with_strays_read
from dimag.model.errors import DimError
from dimag.model.text import unified_diff
from dimag.session import Session
from dimag.store.refs import MEMORIES

_KEEPING = "surrogateescape"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def fix(report: LintReport, sources: Sequence[Source], *, write: bool) -> LintReport:
    """With `write`, the findings that it mends move to `fixed`."""
    fixed: list[LintFinding] = []
    diff = ""
    for source in sources:
        findings = [it for it in report.findings if it.file == source.path and it.fix]
        if not findings:
            continue
        content = source.file.read_bytes()
        if text_of(content, source.path) != source.text:
            raise DimError(f"{source.path} changed while it was checked", "Run `dim lint` again.")
        before, encoding = (
            (content.decode("utf-8-sig", _KEEPING), "utf-8")
            if is_mostly_utf8(content)
            else decode(content)
        )
        after, done = _rewritten(before, findings, encoding)
        mark = content[: len(content) - len(before.encode(encoding, _KEEPING))]
        if write and done:
            disk.replace(source.file, mark + after.encode(encoding, _KEEPING))
        shown = "\ufeff" if mark == codecs.BOM_UTF8 else ""  # Or git could not apply it.
        diff += with_strays_read(unified_diff(source.path, shown + before, shown + after))
        fixed += done
    if not write:
        return report._replace(diff=diff)
    left = [it for it in report.findings if it not in fixed]
    return report._replace(findings=left, fixed=fixed, diff=diff)


def with_advice(report: LintReport, session: Session) -> LintReport:
    """A mended line is no longer the rule that was imported from it."""
    files = {it.file for it in report.fixed}
    memories = session.index.all() if files and MEMORIES in session.repo.refs else []
    if not any(it.origin and it.origin.file in files for it in memories):
        return report
    advice = "a mended line retires the rule that was imported from it. `dim import` adds the new"
    return report._replace(notes=[*report.notes, advice])


def _rewritten(
    text: str, findings: list[LintFinding], encoding: str
) -> tuple[str, list[LintFinding]]:
    lines, done = _LINE.findall(text), list[LintFinding]()
    for finding in reversed(findings):
        if not (change := replacement(finding.text, finding.fix, finding.written)):
            continue
        at, old, new = change
        if new.encode(encoding, "ignore").decode(encoding) != new:
            continue
        # The words may have been wrapped, so the part to change can be on a later line.
        breaks, start = finding.written.count("\n", 0, at), finding.written.rfind("\n", 0, at) + 1
        number = finding.line - 1 + breaks
        line = lines[number]
        column = line.startswith("\ufeff") + at - start + (0 if breaks else finding.column - 1)
        if line.startswith(old, column):
            lines[number] = line[:column] + new + line[column + len(old) :]
            done.insert(0, finding)
    return "".join(lines), done
