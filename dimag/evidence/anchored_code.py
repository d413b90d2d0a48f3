"""What SYMBOL and CODE_REF share: a piece of code that is anchored, found and re-anchored."""

from abc import ABC, abstractmethod
from contextlib import suppress
from typing import NamedTuple

from dimag.code.moves import Candidate
from dimag.evidence import user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import EvidenceType, Excerpt, Prepared
from dimag.model.errors import DimError, FormatError, UnreadableError
from dimag.model.evidence import Evidence, Finding, Input, Outcome, Result


class Located(NamedTuple):
    found: Candidate | None
    inputs: tuple[Input, ...]
    new_name: str | None = None
    """If it is gone, what it seems to have been renamed to."""


class Target(ABC):
    """A definition or a range of lines, as its payload and anchor describe it."""

    path: str
    digest: str
    label: str
    """What to call it in a detail."""

    @abstractmethod
    def search(self, context: CheckContext) -> Located:
        """Find it, changed or not. Raises UnreadableError if there is no telling."""

    @abstractmethod
    def anchor_at(self, found: Candidate, context: CheckContext) -> Prepared:
        """The evidence for the code that was found."""


class CodeEvidence(EvidenceType, ABC):
    minds_changes: bool

    @abstractmethod
    def target(self, evidence: Evidence) -> Target:
        """Raises FormatError if the payload or the anchor is damaged."""

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        target = self.target(evidence)
        found, inputs, new_name = target.search(context)
        if not found:
            whole = "" if context.sources.has(target.path) else ", as is the file"
            detail = f"{target.label} is gone from {target.path}{whole}"
            detail += f"; it was renamed to {new_name}" if new_name else ""
            gone = Finding(target.path, None, "", target.label, new_name or "", new_name)
            return Outcome(Result.FAIL, detail, inputs=inputs, findings=(gone,))
        moved, changed = found.path != target.path, self._is_changed(target, found)
        if found.doubt and (changed or not found.digest):
            return Outcome(
                Result.UNKNOWN,
                found.doubt,
                inputs=inputs,
                findings=(Finding(found.path, found.line),),
            )
        if moved:
            news = f"moved to {found.where}{' and changed' if changed else ''}"
        elif changed:
            news = f"changed at {found.where}"
        else:
            news = f"is {'unchanged' if self.minds_changes else 'defined'} at {found.where}"
        result = Result.FAIL if changed else Result.PASS
        findings: tuple[Finding, ...] = ()
        if moved:
            findings = (Finding(found.path, found.line, "", target.path, found.path, found.path),)
        elif changed:
            findings = (Finding(found.path, found.line, "", target.label, "changed code"),)
        detail = f"{target.label} {news}"
        return Outcome(result, detail, inputs=inputs, moved=moved, findings=findings)

    def reanchor(self, evidence: Evidence, context: CheckContext) -> Prepared | None:
        target = self.target(evidence)
        found, _, new_name = target.search(context)
        if new_name:
            return self.prepare(f"{target.path}::{new_name}", context.about(context.snapshot))
        if not found:
            raise DimError(
                f"cannot re-anchor {evidence.payload}: it is gone",
                "Replace that evidence with --remove-evidence and -e, or refute the memory.",
            )
        if not found.digest:
            raise DimError(f"cannot re-anchor {evidence.payload}: {found.doubt}", "Fix that first.")
        if found.path == target.path and not self._is_changed(target, found):
            return None
        return target.anchor_at(found, context)

    def paths(self, evidence: Evidence) -> list[str]:
        with suppress(FormatError, UnreadableError):
            return [self.target(evidence).path]
        return []

    def needs_parser(self, evidence: Evidence) -> bool:
        return "::" in evidence.payload

    def excerpt(self, evidence: Evidence, context: CheckContext) -> Excerpt | None:
        with suppress(FormatError, UnreadableError):
            found = self.target(evidence).search(context).found
            if found and found.spans:
                lines = context.sources.lines(found.path)
                numbers = sorted({n for first, last in found.spans for n in range(first, last + 1)})
                text = "".join(f"{lines[n - 1]}\n" for n in numbers if n <= len(lines))
                readable = text.encode(errors="surrogateescape").decode(errors="replace")
                return Excerpt(found.path, numbers[0], readable)
        return None

    def _is_changed(self, target: Target, found: Candidate) -> bool:
        return self.minds_changes and found.digest != target.digest


def tracked_file(typed: str, context: CheckContext) -> str:
    """The one regular file that a user means."""
    path = user_paths.from_root(typed.strip(), context)
    if context.sources.has(path):
        return path
    if not context.snapshot.under(path):
        raise user_paths.no_such_path(path, context)
    raise DimError(
        f"'{path}' is not a regular file",
        "Name the file that has the code, not a folder, a symlink or a submodule.",
    )
