"""What was checked about a claim, in a form that is fit to publish."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from dimag.git.changes import Commit
from dimag.instructions.lint import LintFinding
from dimag.instructions.results import Judged, Verdict
from dimag.model.evidence import Evidence, Outcome, Result
from dimag.model.secrets import find_secret
from dimag.model.text import DIFF_NOISE, count, only_if

MISSING = "MISSING"
_MOST_PLACES, _MOST_LINES, _WIDTH = 10, 40, 300
_KEY_START = re.compile("BEGIN [A-Z ]*PRIVATE KEY")
_KEY_LINE = re.compile(r"[\s>]*(?:[\w+/=]+\s*|[\w-]+: .*)?")


class QuotedLine(NamedTuple):
    place: str
    text: str


class Culprit(NamedTuple):
    words: str
    commit: Commit | None = None

    @classmethod
    def at(cls, words: str, commit: Commit) -> "Culprit":
        return cls(words, commit._replace(subject=withheld(commit.subject)))


@dataclass
class ShownCheck:
    subject: str
    """The evidence, or the words of a line."""
    result: str
    detail: str
    lines: Sequence[QuotedLine] = ()
    output: Sequence[str] = ()
    diff: Sequence[str] = ()
    culprit: Culprit | None = None
    source: tuple[Evidence, Outcome] | None = None
    """Where it comes from a memory. The page must not show this."""

    @property
    def is_problem(self) -> bool:
        return self.result in (Result.FAIL, MISSING)


def of_evidence(piece: Evidence, outcome: Outcome, *, with_output: bool) -> ShownCheck:
    detail = outcome.detail
    if piece.is_command and outcome.result is Result.UNKNOWN and not with_output:
        detail = "the command gave no verdict; `dim verify` says why"  # That may quote its output.
    lines = [QuotedLine(it.place, _screened(it.text)) for it in outcome.findings[:_MOST_PLACES]]
    if more := len(outcome.findings[_MOST_PLACES:]):
        lines.append(QuotedLine("", f"…and {more} more"))
    output = outcome.output.rstrip().splitlines() if piece.is_command and with_output else []
    return ShownCheck(
        f"{piece.type}:{piece.brief}",
        outcome.result.value,
        withheld(detail),
        lines,
        _all_screened(output[-_MOST_LINES:]),
        source=(piece, outcome),
    )


def of_detail(judged: Judged) -> ShownCheck:
    """One that holds."""
    where = only_if(judged.path not in ("", judged.text), f" in {judged.path}")
    subject = f"{judged.topic} {withheld(judged.text)}"
    return ShownCheck(subject, Result.PASS.value, f"found{where}")


def of_finding(finding: LintFinding, line: str, commit: Commit | None) -> ShownCheck:
    return ShownCheck(
        f"{finding.kind} {withheld(finding.text)}",
        Result.FAIL.value if finding.level is Verdict.STALE else MISSING,
        withheld(finding.message),
        [QuotedLine(f"{finding.file}:{finding.line}", _screened(line.strip()))],
        culprit=Culprit.at("Broken by", commit) if commit else None,
    )


def diff_lines(patch: str) -> list[str]:
    lines = [it for it in patch.splitlines() if it and not it.startswith(DIFF_NOISE)]
    more = len(lines[_MOST_LINES:])
    return _all_screened(lines[:_MOST_LINES]) + [f"…and {count(more, 'more line')}"] * bool(more)


@lru_cache(maxsize=4096)
def withheld(text: str) -> str:
    """A rule against credentials fails on just the lines that must not be published."""
    secret = find_secret([text])
    return f"(left out, as it seems to hold {secret})" if secret else text


def withheld_lines(lines: Iterable[str]) -> Iterator[str]:
    """Of a file that is shown whole. A private key goes on for as long as its lines are solid."""
    is_in_key = False
    for line in lines:
        is_in_key = is_in_key and bool(_KEY_LINE.fullmatch(line))
        yield "(left out)" if is_in_key else withheld(line)
        is_in_key = is_in_key or _KEY_START.search(line) is not None


def _screened(line: str) -> str:
    line = withheld(line).expandtabs(4)
    return line[:_WIDTH] + only_if(len(line) > _WIDTH, "…")


def _all_screened(lines: Iterable[str]) -> list[str]:
    """The body of a private key does not look like one, so all that follows a secret goes too."""
    shown = []
    for line in lines:
        shown.append(_screened(line))
        if find_secret([line]):
            break
    return shown
