"""NO_IMPORT: no file on the left imports the files or packages on the right."""

import posixpath
import re

from dimag.code import languages
from dimag.code.imports.families import NAMES, OTHER_CODE
from dimag.evidence import renames
from dimag.evidence.context import CheckContext
from dimag.evidence.file_rule import FileRule
from dimag.evidence.globbed import Globs, blind_spots, files_in, followed, inputs_of
from dimag.evidence.imports.forbidden import Forbidden
from dimag.evidence.imports.importers import Importers, importers_in
from dimag.evidence.imports.typed_targets import TypedTargets, require_sound
from dimag.evidence.survey import Survey
from dimag.model.errors import DimError, UnreadableError
from dimag.model.evidence import HISTORY, Evidence, Finding, Input
from dimag.model.import_targets import ImportTargets
from dimag.model.paths import excluded, join_globs, wanted
from dimag.model.text import count
from dimag.model.violations import MAX_VIOLATIONS, Violation

_IMPORTING_SCRIPT = re.compile(rb"#!.*\b(?:python|node|deno|bun|tsx|uv)")


class NoImport(FileRule):
    subject = "target"
    example = "src/api :: src/db.py"

    def prepare_subject(self, subject: str, globs: Globs, context: CheckContext) -> str:
        if not (importers := importers_in(globs, context)):
            raise DimError(
                f"{join_globs(globs)} has no file in {NAMES}",
                "For another language, use ABSENT with a regex.",
            )
        try:
            targets = TypedTargets(importers, context).read(subject)
        except languages.NoParserError as error:
            raise _about_imports(error) from None
        if problems := _never_broken(targets, importers, context):
            raise DimError(problems[0], "Check both sides, and their exclusions.")
        return str(targets)

    def search(self, globs: Globs, subject: str, context: CheckContext) -> Survey:
        written = ImportTargets.read(subject)
        require_sound(written)
        unseen = _gone(written, context)
        targets = written._replace(globs=followed(written.globs, context))
        importers, forbidden = importers_in(globs, context), Forbidden(targets, context)
        try:
            found = [
                it
                for family, paths in importers.items()
                for path in paths
                for it in forbidden.judge(family, path)
            ]
        except languages.NoParserError as error:
            found = [_about_imports(error).message]
        doubts = [it for it in found if isinstance(it, str)]
        doubts += _unread(globs, forbidden, context)
        if unseen:
            doubts.insert(0, "not all that it forbids could be found")
        elif importers:
            doubts += _never_broken(targets, importers, context)
        elif files_in(globs, context):
            doubts.append(f"no file is in {NAMES}")
        violations = [it for it in found if isinstance(it, Violation)]
        return Survey(
            sorted(violations, key=lambda it: it.finding[:2])[: MAX_VIOLATIONS + 1],
            list(dict.fromkeys(doubts)),
            inputs=_inputs(written, importers, context) + (HISTORY if unseen else ()),
            when_kept=f"no such import in {count(sum(map(len, importers.values())), 'file')}",
            when_broken="imported at",
            moves=list(map(renames.describe, unseen)),
            unseen=unseen,
        )

    def followed_subject(self, subject: str, context: CheckContext) -> str:
        written = ImportTargets.read(subject)
        moved = written._replace(globs=followed(written.globs, context))
        # What is gone for good is dropped, as long as something is left to forbid.
        gone = {finding.path for finding in _gone(moved, context)}
        left = moved._replace(globs=tuple(it for it in moved.globs if it not in gone))
        now = left if wanted([*left.globs, *left.packages]) else moved
        return subject if now == written else str(now)

    def needs_parser(self, evidence: Evidence) -> bool:
        return True


def _gone(targets: ImportTargets, context: CheckContext) -> list[Finding]:
    return blind_spots(targets.globs, context) if wanted(targets.globs) else []


def _never_broken(targets: ImportTargets, importers: Importers, context: CheckContext) -> list[str]:
    """Why the rule, or a part of it, would pass whatever the code did."""
    exclusions = [f"!{it}" for it in excluded(targets.globs)]
    problems = [
        f"{glob} has no file that those on the left could import"
        for glob in wanted(targets.globs)
        if not any(
            family.can_reach(path)
            for path in files_in((glob, *exclusions), context)
            for family in importers
        )
    ]
    if not wanted(targets.packages):
        files = files_in(targets.globs, context)
        if all(path in files for paths in importers.values() for path in paths):
            problems.append("every file on the left is a target, and those may import each other")
    return problems


def _unread(globs: Globs, forbidden: Forbidden, context: CheckContext) -> list[str]:
    sources = context.sources
    return [
        f"{path} has the target's name, but dim cannot read imports in such a file"
        for path in files_in(globs, context)
        if path not in forbidden.files and sources.has(path) and _is_other_code(path, context)
        if forbidden.is_named_in(sources.text_or_nothing(path))
    ]


def _is_other_code(path: str, context: CheckContext) -> bool:
    if posixpath.splitext(path)[1]:
        return path.lower().endswith(OTHER_CODE)
    return _IMPORTING_SCRIPT.match(context.sources.text_or_nothing(path)) is not None


def _inputs(
    targets: ImportTargets, importers: Importers, context: CheckContext
) -> tuple[Input, ...]:
    places = (*wanted(targets.globs), *excluded(targets.globs))
    inputs = [*inputs_of(places, context)] if places else []
    for family, paths in importers.items():
        inputs += [Input.content(*family.globs), *languages.parser_inputs(paths[0])]
    return tuple(dict.fromkeys(inputs))


def _about_imports(error: UnreadableError) -> UnreadableError:
    message = error.message.replace("reading definitions", "reading imports")
    return UnreadableError(message, "Run `pip install '.[code]'` in your clone of dimag.")


TYPE = NoImport()
