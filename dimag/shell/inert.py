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
    "sort": r"--com.*",
    "rg": r"--pre.*|--hostname-bin.*|-\w*z\w*|--search-zip",
    "jq": r"-\w*[fL].*|--from-file",
    "git": r"-\w*O.*|--op.*|--textc.*|--ext-.*",
}
_GIT_READS = ("grep", "ls-files", "ls-tree", "rev-parse", "check-ignore")


def programs_if_inert(command: str) -> set[str] | None:
    """The programs that it starts, if none of them can run code. When in doubt, None."""
    script = parse(command)
    is_known = script.is_complete and not script.sets_path
    if not (is_known and all(map(_is_inert, script.calls))):
        return None
    return {it.program for call in script.calls for it in (call, called(call))}


def _is_inert(outer: Call) -> bool:
    call = called(outer)
    program, *words = call.words
    if any("/" in it.words[0].text or "=" in it.words[0].text for it in (outer, call)):
        return False
    if call is not outer and any("=" in it.text for it in outer.words[: -len(call.words)]):
        return False  # A variable such as LD_PRELOAD.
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
