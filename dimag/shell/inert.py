"""The commands that only read: whatever a checkout holds, they run none of it."""

import re

from dimag.shell.parser import EXPANSION, Call, parse
from dimag.shell.scripts import called

_PLAIN = frozenset(
    "[ basename cat cd cmp comm cut diff dirname echo egrep exit false fgrep grep head ls nl "
    "printf pwd readlink realpath sha256sum shasum stat tail test tr true uniq wc".split()
)
# These can start a program, given one of the options that follow.
_GUARDED = {
    "find": r"-(exec|ok)(dir)?",
    "sort": r"--co.*",
    "rg": r"--pre.*|--hostname-bin.*|-\w*z\w*|--search-zip",
    "jq": r"-\w*[fL].*|--from-file",
    "git": r"-\w*O.*|--op.*|--textc.*|--ext-.*",
}
_GIT_READS = ("grep", "ls-files", "ls-tree", "rev-parse", "check-ignore")
_WRAPPERS = ("command", "env", "nice", "time", "timeout", "xargs")
# The parser does not look into here-documents or arithmetic. A variable, such as LD_PRELOAD, can
# make any program load code.
_OPAQUE = re.compile(r"<<|\$\(\(|\$\[|(?:^|[\s;&|(`])(?!LC_\w+=|LANG=)[A-Z_][A-Z0-9_]*=")


def programs_if_inert(command: str) -> set[str] | None:
    """The programs that it starts, if none of them can run code. When in doubt, None."""
    script = parse(command)
    is_known = script.is_complete and not script.sets_path and not _OPAQUE.search(command)
    if not (is_known and all(map(_is_inert, script.calls))):
        return None
    programs = {it.program for call in script.calls for it in (call, called(call))}
    # A folder can pose as a repository, with settings of its own.
    return None if {"cd", "git"} <= programs else programs


def _is_inert(outer: Call) -> bool:
    call = called(outer)
    program, *words = call.words
    before = [it.text for it in outer.words[: -len(call.words)]]
    if before and not (
        before[0] in _WRAPPERS
        and re.fullmatch(r"( -[0rnP]\d*| [\d.]+[sm]?)*", " ".join(["", *before[1:]]))
    ):
        return False
    if program.text in _PLAIN:
        return True
    if program.text not in _GUARDED or outer.program == "xargs":
        return False
    if program.text == "git" and not (words and words[0].text in _GIT_READS):
        return False
    # A file's name could be taken for an option.
    return not any(
        re.fullmatch(_GUARDED[program.text], it.text)
        or EXPANSION in it.text
        or (it.is_pattern and it.text[0] in "*?[-")
        for it in words
    )
