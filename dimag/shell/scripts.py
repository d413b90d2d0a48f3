"""Which of the repository's files a command runs by name, and what else it may run."""

import glob
import hashlib
import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from dimag.model.evidence import Evidence
from dimag.shell.parser import EXPANSION, Call, Word, parse

_SHELL = re.compile(r"(ba|da|z|k|mk|a|fi)?sh")
_INTERPRETER = re.compile(
    r"(python|pypy|node|nodejs|deno|bun|tsx|ts-node|ruby|perl|php|lua|luajit|tclsh|pwsh|Rscript"
    r"|julia|groovy|java|swift|elixir|escript|bats)[0-9.]*"
)
_FILTERS = {"awk", "gawk", "mawk", "sed", "jq"}
# Programs that run the rest of their arguments, each with its options that take a value.
_WRAPPERS = {
    "command": "",
    "env": "-u --unset -C --chdir",
    "exec": "-a",
    "chronic": "",
    "doas": "-u",
    "ionice": "-c -n",
    "nice": "-n",
    "taskset": "-c",
    "unbuffer": "",
    "xvfb-run": "-s -n",
    "nohup": "",
    "setsid": "",
    "stdbuf": "-i -o -e",
    "sudo": "-u -g",
    "time": "-f -o",
    "timeout": "-k -s --signal --kill-after",
    "xargs": "-I -n -P -L -d -s -a -E",
    "npx": "-p --package",
    "uv run": "--with --python -p --extra --group --project --package",
    "poetry run": "",
    "pipenv run": "",
    "pdm run": "",
    "bundle exec": "",
    "go run": "-tags",
}
# Programs that take their orders from files of the checkout that the command does not name.
_DRIVERS = frozenset(
    "bazel bundle cargo cmake composer dotnet eslint eval gmake go gradle hatch jest just make mix "
    "mocha mvn mypy ninja nox npm npx pdm pipenv pnpm poetry pre-commit pylint pytest rake rspec "
    "task tox uv uvx vitest yarn".split()
)
_TAKES_VALUE = set(
    "-W -X -r --require --import --loader --experimental-loader --preload -l".split()
)
_SOURCE = re.compile(r"\.([cm]?[jt]sx?|rb|pl|php|lua|tcl|ps1|R|jl|java|exs|bats)$")
_MAX_INLINE_DEPTH = 5
_MAX_FOLDERS = 20


@dataclass
class Reach:
    scripts: set[Word] = field(default_factory=set)
    """Paths from the root. An approval covers their content."""
    uncovered: set[str] = field(default_factory=set)
    """Whatever else can run code of the checkout."""


def reach(command: str) -> Reach:
    found = Reach()
    _scan(command, ".", found, _MAX_INLINE_DEPTH)
    return found


def uncovered_warning(evidence: Evidence) -> str | None:
    """For a check that hooks will run: what a checked-out branch could still change under it."""
    uncovered = reach(evidence.command).uncovered if evidence.traits.pins_scripts else ()
    if not uncovered:
        return None
    return (
        f"not covered by the approval: what is run by {', '.join(sorted(uncovered))}. Hooks "
        "run that as the trunk has it and as you edit it, but not on other people's branches"
    )


def script_digests(command: str, root: Path) -> dict[str, str]:
    """The content of each script that the command names, as it is on disk now."""
    digests = {}
    for word in reach(command).scripts:
        for path in [word.text, *(glob.glob(word.text, root_dir=root) if word.is_pattern else ())]:
            if not posixpath.isabs(path) or Path(os.path.realpath(path)).is_relative_to(root):
                digests[path] = _content(root / path)
    return dict(sorted(digests.items()))


def _content(path: Path) -> str:
    try:
        path = path / "__main__.py" if path.is_dir() else path
        if not path.is_file():
            return "missing"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def _scan(command: str, folder: str, found: Reach, depth: int) -> None:
    script = parse(command)
    if script.sets_path:
        found.uncovered.add("programs found through a changed PATH")
    # A `cd` may fail or be undone, so a script is pinned in every folder that it may be run from.
    folders = {folder}
    for previous, call in zip([None, *script.calls], script.calls, strict=False):
        here = posixpath.normpath(posixpath.join(folder, call.folder or ".", _chdir(call)))
        folders |= {here} if len(folders) < _MAX_FOLDERS else set()
        fed = [call.stdin] if call.stdin else []
        if call.before == "|" and previous and previous.program == "cat":
            fed += [word for word in previous.words[1:] if not word.text.startswith("-")]
        for word in _scripts(call.words, fed, here, found, depth):
            if EXPANSION in word.text or call.folder is None:
                found.uncovered.add("a script whose path is worked out by the shell")
            # In "$PWD/check.sh", the part that is written out is most likely from the root.
            _, expanded, written = word.text.rpartition(EXPANSION)
            if written := written.lstrip("/") if expanded else written:
                starts = {".", here, *folders}
                found.scripts |= {Word(str(Path(at, written)), word.is_pattern) for at in starts}
                found.uncovered |= set() if posixpath.isabs(written) else {written}


def _chdir(call: Call) -> str:
    """The folder in `env -C FOLDER`."""
    options = call.words[: len(call.words) - len(called(call).words) + 1]
    for option, value in pairwise(word.text for word in options):
        if option in ("-C", "--chdir"):
            return value.replace(EXPANSION, ".")
        if option.startswith(("-C", "--chdir=")):
            return option.removeprefix("-C").removeprefix("--chdir=").replace(EXPANSION, ".")
    return "."


def _scripts(
    words: list[Word], fed: list[Word], folder: str, found: Reach, depth: int
) -> Iterator[Word]:
    while words:
        first, name, rest = words[0], posixpath.basename(words[0].text), words[1:]
        if "/" in first.text or EXPANSION in first.text:
            yield first
        if name in _DRIVERS:
            found.uncovered.add(name)
        if rest and f"{name} {rest[0].text}" in _WRAPPERS:
            name, rest = f"{name} {rest[0].text}", rest[1:]
        if name in _WRAPPERS:
            words = _wrapped(rest, _WRAPPERS[name].split())
            if name.endswith(" run") and words and "." in words[0].text:
                yield words[0]
        elif name == "flock":
            words = _wrapped(rest, ["-w", "-E", "--timeout"])[1:]
            words = [Word("sh"), *words] if words and words[0].text == "-c" else words
        elif name == "find":
            starts = [n for n, word in enumerate(rest) if word.text in ("-exec", "-execdir", "-ok")]
            for start in starts[:8] if depth else ():
                yield from _scripts(rest[start + 1 :], [], folder, found, depth - 1)
            return
        else:
            break
    else:
        return
    if name in (".", "source"):
        yield from rest[:1]
    elif name == "eval" and depth:
        _scan(" ".join(word.text for word in rest), folder, found, depth - 1)
    elif name in _FILTERS:
        for option, value in pairwise([*rest, Word("")]):
            if file := re.fullmatch(r"-[nErse]*f(.*)|--(?:from-)?file(?:=(.*))?", option.text):
                yield Word(file[1] or file[2] or value.text)
    elif is_shell(name):
        yield from _shell_scripts(rest, fed, folder, found, depth)
    elif _INTERPRETER.fullmatch(name):
        yield from _interpreted(name, rest, fed, found)


def _wrapped(words: list[Word], take_values: list[str]) -> list[Word]:
    at = 0
    while at < len(words) and re.fullmatch(r"-.*|\w+=.*|[0-9.]+[smhd]?", words[at].text, re.DOTALL):
        at += 2 if words[at].text in take_values else 1
    return words[at:]


def _shell_scripts(
    words: list[Word], fed: list[Word], folder: str, found: Reach, depth: int
) -> Iterator[Word]:
    inline = skip = False
    for word in words:
        if skip:
            skip = False
        elif word.text[:1] in ("-", "+"):
            short = not word.text.startswith("--")
            inline |= short and "c" in word.text
            skip = word.text.endswith(("o", "O") if short else ("rcfile", "init-file"))
            if short and "s" in word.text:
                yield from fed
        elif inline and depth:
            _scan(word.text.replace(EXPANSION, "${x}"), folder, found, depth - 1)
            return
        else:
            yield word
            return
    yield from fed


def _interpreted(name: str, words: list[Word], fed: list[Word], found: Reach) -> Iterator[Word]:
    python = name.startswith(("python", "pypy"))
    runs_all = name == "bats" or any(word.text in ("test", "--test") for word in words[:1])
    for previous, word in pairwise([Word(""), *words]):
        text = word.text
        if re.fullmatch(r"-[A-Za-z]*[cm]" if python else r"-[alnpw]*[eE]|-p|--eval|--print", text):
            found.uncovered.add(f"{name} {text}")
            return
        if text == "-":
            break
        if text.startswith("--") and "=" in text:
            yield Word(text.partition("=")[2])
        elif not text.startswith("-") and not (name in ("deno", "bun") and text in ("run", "test")):
            yield word
            if runs_all:
                continue
            # What follows an option may be its value, with the script still to come.
            option = previous.text if previous.text.startswith("-") else ""
            if option not in _TAKES_VALUE and (python or not option or _SOURCE.search(text)):
                return
    yield from fed


def is_shell(program: str) -> bool:
    return _SHELL.fullmatch(program) is not None


def inline_script(call: Call) -> str | None:
    """The text in `sh -c TEXT`."""
    match called(call).words:
        case [shell, flags, script, *_] if is_shell(posixpath.basename(shell.text)):
            return (
                script.text if re.fullmatch(r"-\w*c\w*", flags.text) and script.is_literal else None
            )
    return None


def called(call: Call) -> Call:
    """The call with wrappers such as `env` and `xargs` taken off."""
    words = call.words
    while (name := words[0].text) in _WRAPPERS and name not in ("command", "npx"):
        if not (inner := _wrapped(words[1:], _WRAPPERS[name].split())):
            break
        words = inner
    return call if words is call.words else replace(call, words=words)
