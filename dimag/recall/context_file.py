"""`dim generate-context`: one marked block of memories in a Markdown file."""

import codecs
import math
import os
import re
from pathlib import Path

from dimag import disk
from dimag.model.context_block import BEGIN, BEGIN_PREFIX, END
from dimag.model.errors import DimError
from dimag.model.evidence import Result
from dimag.model.memory import Kind, Memory, Staleness, Status
from dimag.model.text import only_if
from dimag.recall import prose
from dimag.recall.refresh import refreshed
from dimag.session import Assessed, Session

_TITLES = {
    Kind.GUARDRAIL: "Guardrails",
    Kind.INVARIANT: "Invariants",
    Kind.ARCHITECTURE: "Architecture",
    Kind.CONVENTION: "Conventions",
    Kind.DECISION: "Decisions",
    Kind.GOTCHA: "Gotchas",
    Kind.FAILED_APPROACH: "Failed approaches",
    Kind.SKILL: "How to",
    Kind.TODO_CONTEXT: "Work in progress",
}
_WARNINGS = (prose.VIOLATED, prose.OUTDATED)
_REASON = re.compile(r" — (?:violated: |do not trust)")
_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def generate(session: Session, file: Path, *, write: bool) -> bool:
    """Tell whether the block was out of date."""
    root, real = session.repo.root, Path(os.path.realpath(file))
    if Path(os.path.abspath(file)).is_relative_to(root) and not real.is_relative_to(root):
        raise DimError(f"{file} is a link out of the repository", f"If you mean it, name {real}.")
    items = refreshed(session, [m for m in session.index.all() if not m.refuted], math.inf)

    before = real.read_bytes() if real.exists() else b""
    encoding = _WIDE.get(before[:2], "utf-8")
    errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
    text = before.decode(encoding, errors)
    warnings = _warnings_in(text)
    sections: dict[str, list[str]] = {title: [] for title in (*_TITLES.values(), *_WARNINGS)}
    # The file is committed, so what other branches have must not make it out of date.
    for item in (it for it in items if it.applies and not it.memory.provenance.is_guest):
        line = _line(item.memory)
        # A warning stays until someone who can check the claim sees it pass.
        earlier = warnings.get(line) if _is_unchecked(item) else None
        if warning := _warning(item, line) or earlier:
            sections[warning[0]].append(warning[1])
        elif not (_stands_in(item, real, root) or prose.is_only_an_outline(item)):
            label = only_if(item.label != item.status, f"[{item.label}] ")
            sections[_TITLES[item.memory.kind]].append(line.replace("- ", f"- {label}", 1))
    after = _splice(text, _block(sections), file).encode(encoding, errors)
    if write and after != before:
        disk.replace(real, after)
    return after != before


def _warning(item: Assessed, line: str) -> tuple[str, str] | None:
    """For a stale memory, its section and its line there."""
    if item.status is not Status.STALE:
        return None
    with_reason = f"{line} — {_inert(prose.one_line(prose.caveat(item) or '')[: prose.MAX_CAVEAT])}"
    if item.memory.kind is Kind.GUARDRAIL:
        return _TITLES[Kind.GUARDRAIL], with_reason
    return (
        (prose.VIOLATED, with_reason)
        if item.cause is Staleness.VIOLATED
        else (prose.OUTDATED, line)
    )


def _warnings_in(text: str) -> dict[str, tuple[str, str]]:
    """Those of the block as it stands, each by its line without the reason."""
    found, title = {}, ""
    for line in text.rpartition(BEGIN_PREFIX)[2].partition(END)[0].splitlines():
        title = line.removeprefix("### ") if line.startswith("### ") else title
        if title == prose.OUTDATED:
            found[line] = title, line
        elif title in (prose.VIOLATED, _TITLES[Kind.GUARDRAIL]):
            found |= {line[: it.start()]: (title, line) for it in _REASON.finditer(line)}
    return found


def _stands_in(item: Assessed, file: Path, root: Path) -> bool:
    """The block does not repeat what its own file says, or for all that is known may say."""
    origin = item.memory.origin
    path = item.presence.file or (origin.file if origin and not origin.text else "")
    return bool(path) and os.path.realpath(root / path) == str(file)


def _is_unchecked(item: Assessed) -> bool:
    readings = item.track.readings.values()
    return any(reading.result in (Result.SKIPPED, Result.UNKNOWN) for reading in readings)


def _line(memory: Memory) -> str:
    level = f"**{memory.level.capitalize()}:** " if memory.level else ""
    scope = f" ({scope})" if (scope := prose.scope(memory)) else ""
    return f"- {level}{_inert(prose.one_line(memory.claim) + scope)}"


def _block(sections: dict[str, list[str]]) -> list[str]:
    """It names no date or confidence, so it changes only when the facts do."""
    lines = [BEGIN, "## What the team knows about this code"]
    for title, entries in sections.items():
        lines += ["", f"### {title}", "", *entries] if entries else []
    return [*lines, END]


def _inert(text: str) -> str:
    """Outside code spans, `<` could hide text in a comment and `@path` makes agents load a file."""

    def escape(found: re.Match[str]) -> str:
        return found[0] if found[1] else "&lt;" if found[0] == "<" else "&#64;"

    return re.sub(r"(?<![\\`])(`+)(?!`).*?(?<!`)\1(?!`)|<|(?<!\w)@", escape, text)


def _splice(text: str, block: list[str], file: Path) -> str:
    ending = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    marks, fence = [], ""
    for line in re.finditer(
        r"(?m)(?:^|(?<=\A\ufeff))(?:<!-- dimag:| {0,3}(`{3,}|~{3,}))[^\r\n]*", text
    ):
        if line[1]:
            fence = "" if fence and line[1].startswith(fence) else fence or line[1]
        elif line[0].startswith((BEGIN_PREFIX, END)):
            marks.append((line, bool(fence)))
    # Marks in a code fence are an example, unless that fence is never closed.
    found = [line for line, fenced in marks if not fenced] or [line for line, _ in marks if fence]
    if not found:
        gap = ending * (
            2 - text[-4:].replace("\r", "")[-2:].count("\n") if text.endswith("\n") else 2
        )
        return text + (gap if text.lstrip("\ufeff") else "") + ending.join(block) + ending
    if [line[0].startswith(END) for line in found] != [False, True]:
        number = text.count("\n", 0, found[-1].start()) + 1
        raise DimError(
            f"{file}, line {number}: dimag's marks do not make one pair",
            "Nothing was changed. Keep one begin mark and one end mark, or remove them all.",
        )
    return text[: found[0].start()] + ending.join(block) + text[found[1].start() + len(END) :]
