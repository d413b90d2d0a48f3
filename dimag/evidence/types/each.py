"""EACH: other evidence passes for every file."""

import posixpath
import re
from collections.abc import Callable, Iterable
from contextlib import suppress

from dimag.evidence import registry, renames, user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.file_rule import FileRule
from dimag.evidence.globbed import Globs, files_in
from dimag.evidence.protocol import Fill, not_for_each
from dimag.evidence.survey import Survey
from dimag.model.errors import DimError, FormatError, UnreadableError
from dimag.model.evidence import Evidence, Finding, Input, Result
from dimag.model.paths import ROOT, fixed_part, is_inside
from dimag.model.text import count
from dimag.model.violations import Violation

_PLACEHOLDER = re.compile(r"\{(path|dir|name|stem)\}")
_PLACEHOLDERS = "{path}, {dir}, {name} and {stem}"
_TRIED, _MAX_INPUTS = 5, 50


class Each(FileRule):
    subject = "TYPE:payload"
    example = "src/*.py :: PATH_EXISTS:tests/test_{name}"

    def prepare_subject(self, subject: str, globs: Globs, context: CheckContext) -> str:
        inner = _inner(subject)
        for path in _paths(inner):
            if unknown := re.search(r"\{\w*\}", _PLACEHOLDER.sub("", path)):
                where = f"at column {subject.find(unknown[0]) + 1} of `{subject}`"
                raise DimError(f"{unknown[0]} is no placeholder, {where}", f"Use {_PLACEHOLDERS}.")
        files = list(files_in(globs, context))[:_TRIED]
        inner = _with_paths(inner, lambda path: user_paths.from_root(path, context))
        errors = [_mistake(_for_file(inner, path), context) for path in files]
        if errors[0] and all(errors):
            raise errors[0]
        if not _PLACEHOLDER.search(subject):
            raise DimError(
                f"`{subject}` is the same for every file", f"Put in one of {_PLACEHOLDERS}."
            )
        if inner.payload in ("{path}", "{dir}") and _paths(inner):
            raise DimError(
                f"`{subject}` holds for any file", "Name what each file needs beside it."
            )
        return str(inner)

    def followed_subject(self, subject: str, context: CheckContext) -> str:
        return str(_with_paths(_inner(subject), lambda it: renames.renamed(it, context) or it))

    def filled(self, evidence: Evidence, fill: Fill) -> Evidence:
        raise not_for_each(evidence)

    def search(self, globs: Globs, subject: str, context: CheckContext) -> Survey:
        inner = _inner(subject)
        pieces = {path: _for_file(inner, path) for path in files_in(globs, context)}
        # Asking history about each file that is missing would take a walk through all of it.
        timeless = context.about(context.snapshot.without_history())
        found = []
        for path, piece in pieces.items():
            is_there = all(context.snapshot.matching([it]) for it in registry.paths(piece))
            found.append(_survey_of(path, piece, context if is_there else timeless))
        return Survey(
            [violation for it in found for violation in it.violations],
            [doubt for it in found for doubt in it.doubts],
            _together(it.inputs for it in found),
            when_kept=f"it holds for {count(len(pieces), 'file')}",
            when_broken="it fails for",
        )

    def needs_parser(self, evidence: Evidence) -> bool:
        with suppress(FormatError):
            piece = _for_file(_inner(self.split(evidence.payload)[1]), "file")
            return registry.type_named(piece.type).needs_parser(piece)
        return False

    def paths(self, evidence: Evidence) -> list[str]:
        others = _paths(_inner(self.split(evidence.payload)[1]))
        fixed = (it for it in others if not it.startswith(("{path}", "{dir}", "!")))
        return [*super().paths(evidence), *(_PLACEHOLDER.sub("*", it) for it in fixed)]

    def pattern(self, evidence: Evidence) -> str | None:
        inner = _inner(self.split(evidence.payload)[1])
        regex = registry.type_named(inner.type).pattern(inner)
        return regex and _PLACEHOLDER.sub(".+", regex)


def _inner(subject: str) -> Evidence:
    try:
        return registry.parse(subject)
    except DimError as error:
        raise FormatError(f"after the colons, {error.message}", error.hint) from None


def _paths(inner: Evidence) -> list[str]:
    return inner.traits.reads(inner.payload)


def _with_paths(inner: Evidence, change: Callable[[str], str]) -> Evidence:
    """`{path}` and `{dir}` start from the root already, so paths that open with one stay."""
    payload, at = inner.payload, 0
    for path in (it.removeprefix("!") for it in _paths(inner)):
        if (start := payload.find(path, at)) >= 0:
            new = path if path.startswith(("{path}", "{dir}")) else change(path)
            new += "/" * (path.endswith("/") and not new.endswith("/"))
            payload, at = payload[:start] + new + payload[start + len(path) :], start + len(new)
    return Evidence(inner.type, payload)


def _for_file(inner: Evidence, path: str) -> Evidence:
    folder, name = posixpath.split(path)
    names = {"path": path, "dir": folder or ROOT, "name": name, "stem": posixpath.splitext(name)[0]}

    def fill(text: str, escape: Callable[[str], str]) -> str:
        text = text if folder else text.replace("{dir}/", "")
        return _PLACEHOLDER.sub(lambda it: escape(names[it[1]]), text)

    return registry.type_named(inner.type).filled(inner, fill)


def _mistake(piece: Evidence, context: CheckContext) -> FormatError | None:
    try:
        with suppress(UnreadableError):
            registry.type_named(piece.type).check(piece, context)
    except FormatError as error:
        return error
    return None


def _survey_of(path: str, piece: Evidence, context: CheckContext) -> Survey:
    if not all(is_inside(fixed_part(it.removeprefix("!"))) for it in _paths(piece)):
        return Survey(doubts=[f"for {path}, {piece.payload} leaves the repository"], inputs=())
    if piece.forbids:
        with suppress(UnreadableError, FormatError):  # The check below reports it.
            if found := registry.survey(piece, context):
                return found._replace(doubts=[_about(path, it) for it in found.doubts])
    outcome = registry.check(piece, context)
    if outcome.result is Result.FAIL or outcome.moved:
        finding = Finding(path, text=outcome.detail, expected=str(piece))
        return Survey([Violation(finding)], inputs=outcome.inputs)
    doubts = [] if outcome.result is Result.PASS else [_about(path, outcome.detail)]
    return Survey(doubts=doubts, inputs=outcome.inputs)


def _about(path: str, doubt: str) -> str:
    return doubt if path in doubt else f"for {path}, {doubt}"


def _together(groups: Iterable[tuple[Input, ...] | None]) -> tuple[Input, ...] | None:
    """Beyond a few, watching every file is cheaper than watching each."""
    inputs: dict[Input, None] = {}
    for group in groups:
        if group is None:
            return None
        inputs |= dict.fromkeys(group)
    if len(inputs) <= _MAX_INPUTS:
        return tuple(inputs)
    everything = Input.content(ROOT)
    return (everything, *(it for it in inputs if it.kind != everything.kind))


TYPE = Each()
