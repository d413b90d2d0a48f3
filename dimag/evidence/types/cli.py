"""CLI: the project's own source declares a chain of subcommands, and flags for it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dimag.code.command_lines import CommandTree, command_tree, is_program_source
from dimag.evidence import renames, user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import EvidenceType, Prepared
from dimag.model.errors import FormatError
from dimag.model.evidence import HISTORY, Evidence, Finding, Input, Outcome, Result
from dimag.model.paths import ROOT, is_glob, is_under
from dimag.model.traits import SEPARATOR, split_place

_FLAG = re.compile(r"--?\w[\w.-]*")
_COMMAND = re.compile(r"\w[\w:.-]*")
_HINT = "Write it as CLI:[folder ::] program [subcommand...] [--flag...], without values."


class CommandClaim(NamedTuple):
    folder: str
    program: str
    """Empty if any command may have the flags."""
    commands: list[str]
    flags: list[str]

    @classmethod
    def parse(cls, payload: str) -> "CommandClaim":
        folder, rest = split_place(payload)
        words = rest.split()
        program = words.pop(0) if words and not words[0].startswith("-") else ""
        first_flag = next((at for at, word in enumerate(words) if word[0] == "-"), len(words))
        commands = words[:first_flag]
        flags = [flag.partition("=")[0] for flag in words[first_flag:]]
        if not words:
            raise FormatError(f"'{payload}' names no subcommand or flag", _HINT)
        if is_glob(folder):
            raise FormatError(f"'{folder}' is a glob, and not a folder", _HINT)
        for kind, pattern, found in (("subcommand", _COMMAND, commands), ("flag", _FLAG, flags)):
            if wrong := next((word for word in found if not pattern.fullmatch(word)), None):
                raise FormatError(f"'{wrong}' is not a {kind}", _HINT)
        return cls(folder or ROOT, program, commands, flags)


def tree_of(context: CheckContext, folder: str = ROOT) -> CommandTree:
    return context.shared(
        ("command tree", folder), lambda: command_tree(context.sources, context.manifests, folder)
    )


class CommandLineEvidence(EvidenceType):
    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        CommandClaim.parse(payload)
        folder, rest = split_place(payload)
        place = user_paths.tracked(folder, context) + SEPARATOR if folder else ""
        return Prepared(place + " ".join(rest.split()))

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        claim = CommandClaim.parse(evidence.payload)
        if claim.folder != ROOT and not context.snapshot.tracks(claim.folder):
            user_paths.require_visible([claim.folder], context)
            gone = renames.missing(claim.folder, context)
            return Outcome(Result.FAIL, renames.describe(gone), inputs=HISTORY, findings=(gone,))
        return _judge(claim, context)._replace(inputs=(Input.content(claim.folder),))

    def reanchor(self, evidence: Evidence, context: CheckContext) -> Prepared | None:
        folder, rest = split_place(evidence.payload)
        place = renames.renamed(folder, context) if folder else None
        return Prepared(place + SEPARATOR + rest) if place else None


def _judge(claim: CommandClaim, context: CheckContext) -> Outcome:
    tree = tree_of(context, claim.folder)
    chain = tree.chain(claim.commands)
    if chain != claim.commands:
        missing = [claim.commands[len(chain)]]
    elif claim.program:
        missing = [flag for flag in claim.flags if not tree.has_flag(chain, flag)]
    else:
        missing = [flag for flag in claim.flags if not tree.has_flag_anywhere(flag)]
    if not missing:
        files = tree.files(chain) if chain else tree.files_with_flag(claim.flags[0])
        return Outcome(Result.PASS, f"declared in {files[0]}" if files else "every program has it")
    doubts = {
        word: tree.doubt(chain if claim.program else None, word)
        or _quoted_elsewhere(word, claim.folder, context)
        for word in missing
    }
    failures = [_failure(claim, chain, word, tree) for word in missing if not doubts[word]]
    if not failures:
        return Outcome(Result.UNKNOWN, doubts[missing[0]])
    details, findings = zip(*failures, strict=True)
    return Outcome(Result.FAIL, "; ".join(details), findings=findings)


def _quoted_elsewhere(word: str, folder: str, context: CheckContext) -> str:
    """Names that are computed may come from a constant or a table in any file."""
    tree, name = tree_of(context, folder), word.lstrip("-")
    if not tree.computes_names_like(word) or tree.homes(word):
        return ""
    quoted = re.compile(rf"""["'`](?:{re.escape(word)}|{re.escape(name)})["'`]""".encode())
    parts = re.findall(r"\w+", name, re.ASCII)
    for path in sorted(
        context.sources.mentioning([max(parts, key=len, default=name)], is_program_source)
    ):
        if is_under(path, folder) and quoted.search(context.sources.source(path)):
            return f"{path} may declare {word} in a way that dim cannot read"
    return ""


def _failure(
    claim: CommandClaim, chain: Sequence[str], word: str, tree: CommandTree
) -> tuple[str, Finding]:
    owner, is_flag = " ".join([claim.program, *chain]), word.startswith("-")
    detail = f"{owner} has no {'flag' if is_flag else 'command'} {word}"
    if not claim.program:
        detail = f"no command has the flag {word}"
    found = ""
    if homes := tree.homes(word):
        found, home = " ".join([*homes[0], word]), " ".join(homes[0]) or claim.program
        detail += f"; {home} has it" if is_flag else f"; it is now under {home}"
    return detail, Finding(*tree.place(chain), expected=word, found=found)


TYPE = CommandLineEvidence()
