"""`dim generate-context`: one marked block of memories in a Markdown file."""

import codecs
import math
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from dimag import disk
from dimag.markdown import limits
from dimag.model import decoding
from dimag.model.context_block import BEGIN, BEGIN_PREFIX, END
from dimag.model.errors import DimError
from dimag.model.evidence import Result
from dimag.model.memory import Kind, Memory, Staleness, Status
from dimag.model.text import only_if
from dimag.recall import context_budget, prose
from dimag.recall.context_budget import BlockLine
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
_USUAL = "AGENTS.md"
# Prettier would wrap claims, and turn `__init__.py` into `**init**.py`.
_UNFORMATTED = ("<!-- prettier-ignore-start -->", "<!-- prettier-ignore-end -->")
_WARNINGS = (prose.VIOLATED, prose.OUTDATED)
_REASON = re.compile(r" — (?:violated: |do not trust)")
_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def default_file(root: Path) -> Path:
    """AGENTS.md, in the letter case that it has. On macOS, two such files would be one."""
    names = (
        it for it in os.listdir(root) if it.lower() == _USUAL.lower() and not (root / it).is_dir()
    )
    return root / min(names, default=_USUAL)


def generate(session: Session, file: Path, *, write: bool) -> bool:
    """Tell whether the block was out of date. Without `write`, its layout does not count."""
    root = session.repo.root
    real = Path(os.path.realpath(file))
    if Path(os.path.abspath(file)).is_relative_to(root) and not real.is_relative_to(root):
        raise DimError(f"{file} is a link out of the repository", f"If you mean it, name {real}.")
    before = limits.read(real, file.name) if real.exists() else b""
    encoding, errors = _codec(before)
    text = before.decode(encoding, errors)
    start, end = _place(text, file) or (len(text), len(text))
    standing = _sections_in(text[start:end])

    lines = list(_lines(session, real, _warnings_in(standing)))
    kept = context_budget.fitting(lines, (text[:start] + text[end:]).strip())
    block = [
        it.encode(encoding, "xmlcharrefreplace").decode(encoding) for it in _block(kept, lines)
    ]
    after = _splice(text, block, file).encode(encoding, errors)
    if write and after != before:
        disk.replace(real, after)
    if len(kept) < len(lines):
        session.warn(
            f"the block has room for {len(kept)} of {len(lines)} memories. "
            "`dim pin ID` puts one ahead of the others."
        )
    if len(after) > context_budget.FILE_BYTES:
        session.warn(
            f"{file.name} is too large: it has {len(after):,} bytes, and Codex reads only the "
            f"first {context_budget.FILE_BYTES >> 10} KiB. "
            "Shorten it, or move the block to its top."
        )
    return after != before if write else standing != _sections_in("\n".join(block))


def _codec(content: bytes) -> tuple[str, str]:
    """The file's own encoding, and the handling of errors that keeps each of its bytes."""
    if wide := _WIDE.get(content[:2]):
        return wide, "surrogatepass"
    is_utf8 = (
        decoding.is_plain_utf8(content)
        or decoding.is_mostly_utf8(content)
        or not decoding.decode(content).is_guess
    )
    return "utf-8" if is_utf8 else decoding.WESTERN, "surrogateescape"


def _lines(
    session: Session, file: Path, warnings: dict[str, tuple[str, str]]
) -> Iterator[BlockLine]:
    items = refreshed(session, [m for m in session.index.all() if not m.refuted], math.inf)
    # The file is committed, so what other branches have must not make it out of date.
    for item in (it for it in items if it.applies and not it.memory.provenance.is_guest):
        line = _line(item.memory)
        # A warning stays until someone who can check the claim sees it pass.
        earlier = warnings.get(line) if _is_unchecked(item) else None
        if warning := _warning(item, line) or earlier:
            yield BlockLine(*warning, item.memory, is_warning=True)
        elif not (_stands_in(item, file, session.repo.root) or prose.is_only_an_outline(item)):
            label = only_if(item.label != item.status, f"[{item.label}] ")
            line = line.replace("- ", f"- {label}", 1)
            yield BlockLine(_TITLES[item.memory.kind], line, item.memory, is_warning=False)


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


def _sections_in(block: str) -> dict[str, list[str]]:
    """What a block says under each title, whatever its order and spacing."""
    sections, title = defaultdict(list), ""
    for line in filter(None, map(str.strip, block.split("\n")[1:-1])):
        if line.startswith("### "):
            title = line.removeprefix("### ")
        elif line not in _UNFORMATTED:
            sections["" if line.startswith("(") else title].append(line)
    return {title: sorted(lines) for title, lines in sections.items()}


def _warnings_in(sections: dict[str, list[str]]) -> dict[str, tuple[str, str]]:
    """Each by its line without the reason."""
    found = {line: (prose.OUTDATED, line) for line in sections.get(prose.OUTDATED, ())}
    for title in (prose.VIOLATED, _TITLES[Kind.GUARDRAIL]):
        for line in sections.get(title, ()):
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


def _block(kept: list[BlockLine], all_lines: list[BlockLine]) -> list[str]:
    """It names no date or confidence, so it changes only when the facts do."""
    lines = [BEGIN, _UNFORMATTED[0], "", "## What the team knows about this code"]
    # Warnings come first, since a tool that cuts a long file cuts its end.
    ordered = sorted(kept, key=lambda it: not it.is_warning)
    for title in (*_WARNINGS, *_TITLES.values()):
        entries = [it.text for it in ordered if it.section == title]
        lines += ["", f"### {title}", "", *entries] if entries else []
    if left_out := len(all_lines) - len(kept):
        stale = sum(it.is_warning for it in all_lines) - sum(it.is_warning for it in kept)
        lines += ["", prose.footer(left_out, stale)]
    return [*lines, "", _UNFORMATTED[1], "", END]


def _inert(text: str) -> str:
    """Outside code spans, `<` could hide text in a comment and `@path` makes agents load a file."""

    def escape(found: re.Match[str]) -> str:
        return found[0] if found[1] else "&lt;" if found[0] == "<" else "&#64;"

    return re.sub(r"(?<![\\`])(`+)(?!`).*?(?<!`)\1(?!`)|<|(?<!\w)@", escape, text)


def _splice(text: str, block: list[str], file: Path) -> str:
    ending = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    if place := _place(text, file):
        return text[: place[0]] + ending.join(block) + text[place[1] :]
    gap = ending * (2 - text[-4:].replace("\r", "")[-2:].count("\n") if text.endswith("\n") else 2)
    return text + (gap if text.lstrip("\ufeff") else "") + ending.join(block) + ending


def _place(text: str, file: Path) -> tuple[int, int] | None:
    """Where the block starts and ends, if there is one."""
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
        return None
    if [line[0].startswith(END) for line in found] != [False, True]:
        number = text.count("\n", 0, found[-1].start()) + 1
        raise DimError(
            f"{file}, line {number}: dimag's marks do not make one pair",
            "Nothing was changed. Keep one begin mark and one end mark, or remove them all.",
        )
    return found[0].start(), found[1].start() + len(END)
