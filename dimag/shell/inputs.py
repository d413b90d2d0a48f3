"""The few shell commands of which everything that they read is known.

They are `test`, `grep` and the like with known options and literal paths, joined by `!`, `&&`,
`||` and pipes. Every other command has to run each time.
"""

from functools import lru_cache
from itertools import pairwise

from dimag.model.evidence import Input
from dimag.model.paths import is_inside
from dimag.shell.parser import Call, parse
from dimag.shell.programs import reader

_READERS = ("grep", "egrep", "fgrep", "cat", "head", "tail", "wc", "cut", "sort", "cmp")
_FILE_TESTS = {"-e", "-f", "-d", "-s", "-r", "-w", "-x", "-L", "-h"}
_OTHER_TESTS = {"-a", "-o", "-n", "-z", "-eq", "-ne", "-lt", "-le", "-gt", "-ge"}


@lru_cache(maxsize=256)
def closed_inputs(command: str) -> tuple[Input, ...] | None:
    script = parse(command)
    if not (script.is_plain and script.is_complete):
        return None
    found = []
    for call in script.calls:
        read = _reads(call)
        if read is None or not all(is_inside(item.path) for item in read):
            return None
        found += read
        if call.negated or len(script.calls) > 1:
            # Whether such a pass is empty turns on whether git still tracks the folder.
            found += [Input("tracked", item.path) for item in read if item.kind == "tree"]
    return tuple(dict.fromkeys(found))


def lone_call(command: str) -> Call | None:
    """The call of a reading program that is all of a command, so that it needs no shell."""
    script = parse(command)
    is_simple = script.is_plain and script.is_complete and not {"<", ">", "\n"} & set(command)
    if is_simple and len(script.calls) == 1 and not command.lstrip("! \t").startswith(("&", "|")):
        call = script.calls[0]
        is_negated_once = command.split()[:2] != ["!", "!"]
        return call if call.program in _READERS and not call.after and is_negated_once else None
    return None


def _reads(call: Call) -> list[Input] | None:
    words = [word.text for word in call.words]
    if words in (["true"], ["false"]):
        return []
    if call.program in ("test", "["):
        if any(word[:1] == "-" and word not in _FILE_TESTS | _OTHER_TESTS for word in words):
            return None
        return [Input("file", path) for test, path in pairwise(words) if test in _FILE_TESTS]
    found = reader(call) if call.program in _READERS else None
    if not (found and found.is_understood):
        return None
    paths = [word.text for word in found.paths if word.text != "-"]
    program = Input("program", call.program)
    if not found.is_recursive:
        return [program, *(Input("file", path) for path in paths)]
    if found.has("f", "file"):
        return None
    skipped = found.values("exclude-dir")
    return [program, *(Input.tree(path, skipped) for path in paths or ["."])]
