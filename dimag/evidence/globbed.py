"""What the types that are written `globs :: subject` share."""

import posixpath
from collections.abc import Sequence

from dimag.evidence import renames, user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import EvidenceType, Fill, Prepared, not_for_each
from dimag.git.trees import Entry
from dimag.model.errors import DimError, FormatError
from dimag.model.evidence import HISTORY, Evidence, Finding, Input, Outcome, Result
from dimag.model.paths import (
    alternatives,
    fixed_part,
    included,
    join_globs,
    literal_glob,
    split_globs,
)
from dimag.model.text import count
from dimag.model.traits import SEPARATOR, Tier

Globs = tuple[str, ...]


class GlobbedEvidence(EvidenceType):
    subject = "regex"
    """What comes after the colons."""
    example = "src/** :: import sqlite3"

    def split(self, payload: str) -> tuple[Globs, str]:
        globs, _, subject = payload.partition(SEPARATOR)
        if not (globs.strip() and subject.strip()):
            raise FormatError(
                f"'{payload}' is not `globs :: {self.subject}`",
                f"Put a space on both sides of the colons, as in `{self.example}`.",
            )
        return tuple(split_globs(globs)), subject.strip()

    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        _, subject = self.split(payload)
        globs = typed_globs(payload.partition(SEPARATOR)[0], context)
        return Prepared(joined(globs, self.prepare_subject(subject, globs, context)))

    def prepare_subject(self, subject: str, globs: Globs, context: CheckContext) -> str:
        """Refuse one that cannot work on these files, and resolve one that can."""
        return subject

    def reanchor(self, evidence: Evidence, context: CheckContext) -> Prepared | None:
        globs, subject = self.split(evidence.payload)
        moved = followed(globs, context)
        # What is gone for good is dropped, as long as something is left to look in.
        gone = {finding.path for finding in blind_spots(moved, context)}
        kept = (
            it
            for glob in moved
            for it in (_by_folder(glob) if gone & {*_by_folder(glob)} else [glob])
        )
        left = tuple(glob for glob in kept if glob not in gone)
        moved = left if any(glob[0] != "!" for glob in left) else moved
        now = moved, self.followed_subject(subject, context)
        return Prepared(joined(*now)) if now != (globs, subject) else None

    def followed_subject(self, subject: str, context: CheckContext) -> str:
        """If it names files too, with those where they have been renamed to."""
        return subject

    def filled(self, evidence: Evidence, fill: Fill) -> Evidence:
        if evidence.tier is not Tier.CHEAP:
            raise not_for_each(evidence)
        globs, subject = self.split(evidence.payload)
        return Evidence(
            evidence.type, joined(filled_globs(globs, fill), fill(subject, self.literal))
        )

    def literal(self, text: str) -> str:
        """What stands for just this text within its subject."""
        return text

    def paths(self, evidence: Evidence) -> list[str]:
        return included(self.split(evidence.payload)[0])


def joined(globs: Globs, subject: str) -> str:
    return f"{join_globs(globs)}{SEPARATOR}{subject}"


def filled_globs(globs: Globs, fill: Fill) -> Globs:
    return tuple(
        posixpath.normpath(fill(it, literal_glob)) + "/" * it.endswith("/") for it in globs
    )


def files_in(globs: Globs, context: CheckContext) -> dict[str, Entry]:
    """The regular files, in order."""

    def list_them() -> dict[str, Entry]:
        found = sorted(context.snapshot.matching(globs).items())
        return {path: entry for path, entry in found if entry.is_file}

    return context.shared(("files in", globs), list_them)


def typed_globs(typed: str, context: CheckContext) -> Globs:
    """From the root. Each has to match, and together they have to leave a file."""
    whole = typed.strip()
    # One name with spaces in it needs no quotes.
    is_one_name = (
        " " in whole and ".." not in whole and context.snapshot.under(context.prefix + whole)
    )
    globs = tuple(
        f"!{user_paths.from_root(glob[1:], context)}"
        if glob[0] == "!"
        else user_paths.tracked(glob, context)
        for glob in ([whole] if is_one_name else split_globs(whole))
    )
    if not files_in(globs, context):
        raise DimError(
            f"{join_globs(globs)} leaves no file to look in",
            "Check the exclusions. Symlinks and submodules are not followed.",
        )
    return globs


def followed(globs: Globs, context: CheckContext) -> Globs:
    """Each glob where its files have been renamed to."""

    def follow(glob: str) -> list[str]:
        places = {it: renames.renamed(it, context) for it in _by_folder(glob)}
        return [place or it for it, place in places.items()] if any(places.values()) else [glob]

    signed = (("!", glob[1:]) if glob[0] == "!" else ("", glob) for glob in globs)
    return tuple(sign + it for sign, glob in signed for it in follow(glob))


def blind_spots(globs: Globs, context: CheckContext) -> list[Finding]:
    """The globs that no longer match any file, each with where its files went."""
    gone = [glob for glob in included(globs) if not files_in((glob,), context)]
    user_paths.require_visible(gone, context)
    # A choice in braces need never have matched, so only history shows that it has stopped.
    choices = (it for glob in included(globs) if glob not in gone for it in _by_folder(glob))
    moved = [it for it in choices if renames.was_there(fixed_part(it), context)]
    return [renames.missing(glob, context) for glob in (*gone, *moved)]


def no_match(
    globs: Globs, searched: Sequence[str], expected: str, context: CheckContext
) -> Outcome:
    """The failure of evidence that needs one of these files to have something."""
    unseen = blind_spots(globs, context)
    reasons, findings = [renames.describe(gone) for gone in unseen], list(unseen)
    if searched or not unseen:
        where = searched[0] if len(searched) == 1 else count(len(searched), "file")
        reasons.insert(0, f"no match in {where}")
        path = searched[0] if len(searched) == 1 else join_globs(globs)
        findings.insert(0, Finding(path, expected=expected))
    inputs = HISTORY if unseen else inputs_of(globs, context)
    return Outcome(Result.FAIL, "; ".join(reasons), inputs=inputs, findings=tuple(findings))


def inputs_of(globs: Globs, context: CheckContext) -> tuple[Input, ...]:
    """Once a place that it names is empty, a result also rests on where files went."""
    places = (fixed_part(it) for glob in included(globs) for it in _by_folder(glob))
    return (Input.content(*globs),) if all(map(context.snapshot.under, places)) else HISTORY


def _by_folder(glob: str) -> list[str]:
    """`{src,lib}/*.py` as two globs, since each folder can move on its own."""
    choices = alternatives(glob)
    return choices if len(set(map(fixed_part, choices))) > 1 else [glob]
