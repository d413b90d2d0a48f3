"""Reasons why a command's exit status proves nothing.

`! grep -rq x dir` exits 0 when grep finds nothing, and also when there is no grep or no `dir`.
Both the command's text and its stderr are consulted, since `2>/dev/null` silences the second
and variables blind the first.
"""

import os
import posixpath
import re
import shutil
from collections.abc import Iterator
from functools import partial

from dimag.evidence.command_files import nothing_to_read
from dimag.evidence.context import CheckContext
from dimag.model.paths import fixed_part, is_inside
from dimag.shell.operands import operands
from dimag.shell.parser import Call, Script, parse
from dimag.shell.programs import reader
from dimag.shell.scripts import called, inline_script, is_shell

_BUILTINS = frozenset(
    ": . [ alias break cd command continue echo eval exec exit export false getopts hash kill "
    "local printf pwd read readonly return set shift test time times trap true type ulimit umask "
    "unalias unset wait".split()
)
_NO_CHECK = frozenset({":", "true", "exit", "echo", "printf"})
_NOT_FOUND = re.compile(
    r"(?m)^(?:\S+: (?:(?:line )?\d+: )?(?P<shell>[^\s:]+): (?:command )?not found"
    r"|(?:env|xargs|timeout): (?:failed to run command )?"
    r"\W?(?P<wrapper>[^\s:'\u2019]+)\W?: No such)"
)
_CANNOT_RUN = re.compile(
    r"(?m)^(?:/bin/sh: .*[Ss]yntax error.*|\S*make(?:\[\d+\])?: \*\*\* .* Error 127"
    r"|[ef]?grep: (?:Unmatched|Invalid|invalid|unrecognized|Trailing).*|rg: regex parse error.*)$"
)
_NO_MODULE = re.compile(r"(?m)^\S*python[\d.]*: No module named (\w+)$")
_COMPLAINT = re.compile(
    r"(?m)^(?:\S+: (?:\d+: )?(?:can't open|cannot open|No module)|usage: git).*"
)
_HARMLESS = re.compile(r"(?i)warning|binary file|broken pipe|is a directory")


def about_pass(
    script: Script, errors: str, context: CheckContext, *, cheap: bool = True
) -> str | None:
    """An empty pass: something was amiss in a call whose own failure would not have shown."""
    masked = list(_masked(script))
    for call in masked:
        if not (call.guarded and script.branches):
            reason = _missing_program(call, script, context) or nothing_to_read(call, context)
            if reason:
                return f"{reason}, so the pass proves nothing"
    for call in script.calls:
        inline = call.folder == "." and not call.guarded and inline_script(call)
        if inline and (reason := about_pass(parse(inline), errors, context, cheap=cheap)):
            return reason
    # What a test suite prints is its own business, but a check script's stderr is the check's.
    opaque = cheap and any(map(_is_opaque, script.calls))
    if not (errors and (masked or opaque)):
        return None
    if found := _NOT_FOUND.search(errors):
        return f"{found['shell'] or found['wrapper']} is not installed, so the pass proves nothing"
    names = {call.program for call in map(called, masked) if reader(call)}
    names |= {"grep", "rg"} if opaque else set()
    prefixes = tuple("fatal: " if name == "git" else f"{name}: " for name in (*names, "/bin/sh"))
    for line in errors.splitlines():
        if (line.startswith(prefixes) or _COMPLAINT.match(line)) and not _HARMLESS.search(line):
            return f"the pass proves nothing: {line[:200]}"
    return None


def about_failure(script: Script, errors: str, context: CheckContext, *, cheap: bool) -> str | None:
    """A failure of the machine or of the command, rather than of the claim."""
    for call in script.calls:
        if not call.guarded and (call.after != "||" or call.negated):
            if reason := _missing_program(call, script, context):
                return reason
    programs = {name for call in script.calls for name in (call.program, called(call).program)}
    opaque = cheap and any(map(_is_opaque, script.calls))
    for found in _NOT_FOUND.finditer(errors):
        name = found["shell"] or found["wrapper"]
        if name in programs or (opaque and "/" not in name):
            return f"{name} is not installed"
    if (module := _NO_MODULE.search(errors)) and not context.snapshot.matching(
        [f"**/{module[1]}/__init__.py", f"**/{module[1]}.py"]
    ):
        return f"the Python module {module[1]} is not installed"
    if line := _CANNOT_RUN.search(errors):
        return f"the command could not run: {line[0][:200]}"
    return None


def about_checkout(script: Script, context: CheckContext) -> str | None:
    """A command cannot see the files that a sparse checkout leaves out."""
    if context.folder == context.repo.root and context.repo.config.flag("core.sparseCheckout"):
        for word in (word for call in script.calls for word in operands(call)):
            path = fixed_part(word.text) if word.is_pattern else word.text
            if is_inside(path) and (absent := context.snapshot.left_out_under(path)):
                return f"this sparse checkout leaves out {absent}"
    return None


def _is_opaque(call: Call) -> bool:
    """It runs shell that is not written in the command itself."""
    program = called(call).program
    return "/" in program or is_shell(posixpath.basename(program)) or program in (".", "source")


def _masked(script: Script) -> Iterator[Call]:
    """The calls that can fail while the script succeeds, other than by a real alternative."""
    calls = script.calls
    last_break = max(
        (at for at, call in enumerate(calls[:-1]) if call.after not in ("&&", "|")), default=-1
    )
    for at, call in enumerate(calls):
        following = calls[at + 1] if at + 1 < len(calls) else None
        decides = at > last_break and call.after not in ("|", "&")
        hands_over = call.after == "||" and following and following.program not in _NO_CHECK
        if call.negated or call.nested or not (decides or hands_over):
            yield call


def _missing_program(call: Call, script: Script, context: CheckContext) -> str | None:
    for word in {call.words[0], called(call).words[0]}:
        name = word.text
        if not word.is_literal or name in _BUILTINS or name in script.functions:
            continue
        if "/" in name:
            if call.folder and not os.access(context.folder / call.folder / name, os.X_OK):
                return f"{name} is missing or not executable"
        # `[[` and `source` are builtins where sh is bash; elsewhere stderr tells.
        elif not script.sets_path and name not in ("[[", "source"):
            if not context.shared(("which", name), partial(shutil.which, name)):
                return f"{name} is not installed"
    return None
