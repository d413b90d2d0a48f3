"""The targets of make, just, task and package.json that a command runs."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dimag.evidence.context import CheckContext
from dimag.evidence.search import Query, Searcher
from dimag.instructions.deleted_paths import DeletedPaths
from dimag.instructions.reference import Reference, Setting
from dimag.model.evidence import Evidence
from dimag.model.paths import is_inside
from dimag.model.patterns import compile_pattern


class _Runner(NamedTuple):
    files: tuple[str, ...]
    definition: str
    """A regex, with NAME for the target."""
    parts: str = ""
    """A glob for the files that the main one may include."""


_MAKE = _Runner(
    ("GNUmakefile", "Makefile", "makefile"),
    r"^(?:[^\s:#=]+ +)*NAME(?: +[^\s:#=]+)* *::?(?:[^:=]|$)",
    "**/*.{mk,make}",
)
_JUST = _Runner(
    ("justfile", "Justfile", ".justfile", "JUSTFILE"),
    r"^(?:@?NAME(?: +[^:\s].*)? *:(?:[^=]|$)|alias +NAME *:=)",
    "**/*.just",
)
_TASK = _Runner(
    ("Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml", "Taskfile.dist.yml"),
    r"""^tasks:.*\n(?:(?:[ #].*)?\n)*?INDENT["']?NAME["']?:(?:\s|$)""",
)
# Within "scripts", since a dependency often has a script's name.
_NODE = _Runner(("package.json",), r'"scripts"\s*:\s*\{(?:[^"}]|"(?:[^"\\]|\\.)*")*"NAME"\s*:')
_RUNNERS = {"make": _MAKE, "gmake": _MAKE, "just": _JUST, "task": _TASK} | dict.fromkeys(
    ("npm", "pnpm", "yarn", "bun"), _NODE
)
_FOLDER_OPTIONS = ("-C", "--directory", "--prefix", "--dir", "--cwd")
_PACKAGE_OPTIONS = ("--filter", "-F", "--workspace", "workspace")
_ELSEWHERE_OPTIONS = ("-r", "--recursive", "--workspaces", "-ws", "-f", "--file", "--justfile")
_BUILT_IN = frozenset(
    "add audit create dlx exec i init install link list outdated pack publish remove update "
    "upgrade why x".split()
)
_TARGET = re.compile(r"\w[\w:./-]*")


class _Invocation(NamedTuple):
    target: str
    label: str
    folder: str
    package: str


def is_build_file(path: str) -> bool:
    return path.rpartition("/")[2] in (*_MAKE.files, *_JUST.files, *_TASK.files, *_NODE.files)


class Targets:
    def __init__(self, context: CheckContext, past: DeletedPaths) -> None:
        self._context = context
        self._past = past

    def resolve(self, words: Sequence[str], folder: str, setting: Setting) -> list[Reference]:
        # The runner may come after another program, as in `uv run just test`.
        start = next((n for n, word in enumerate(words) if word in _RUNNERS), None)
        if start is None or (
            start and words[start - 1] not in ("run", "exec", "sudo", "time", "--")
        ):
            return []
        runner = _RUNNERS[words[start]]
        found = (
            self._find(runner, request, folder, setting) for request in _requests(words[start:])
        )
        return [reference for reference in found if reference]

    def _find(
        self, runner: _Runner, request: _Invocation, folder: str, setting: Setting
    ) -> Reference | None:
        if request.package:
            folders = self._packages(request.package)
        else:
            below = posixpath.join(folder, request.folder)
            folders = [posixpath.join(home, below) for home in setting.homes]
            folders += [] if request.folder else [*setting.leading, *setting.nearby, *setting.homes]
        joined = (
            posixpath.normpath(posixpath.join(it, name)) for it in folders for name in runner.files
        )
        files = [file for file in dict.fromkeys(joined) if is_inside(file)]
        for file in filter(self._context.snapshot.tracks, files):
            parts = posixpath.join(posixpath.dirname(file), runner.parts)
            for glob in (file, parts) if runner.parts else (file,):
                query = Query((glob,), self._regex(runner, request.target, file))
                if Searcher.of(self._context).matching_files(query, most=1):
                    return Reference(
                        Evidence("CONTAINS", str(query), request.label), file, is_task=True
                    )
        for file in files:
            query = Query((file,), self._regex(runner, request.target, file))
            if any(
                map(
                    compile_pattern(query.regex).search,
                    map(self._past.read, self._past.versions(file)),
                )
            ):
                return Reference(
                    Evidence("CONTAINS", str(query), request.label),
                    file,
                    is_dead=True,
                    is_task=True,
                )
        return None

    def _regex(self, runner: _Runner, target: str, file: str) -> str:
        regex = runner.definition
        if runner is _TASK:
            # Only the tasks themselves are at this depth, and none of their keys.
            first = Searcher.of(self._context).matching_files(
                Query((file,), r"^tasks:\s*\n {4}\S"), most=1
            )
            regex = regex.replace("INDENT", " {4}" if first else " {2}")
        return regex.replace("NAME", target.replace(".", r"\."))

    def _packages(self, name: str) -> list[str]:
        """The folder of a workspace's package, which goes by its name or its path."""
        if not re.fullmatch(r"[\w@./-]+", name):
            return []
        regex = rf'"name"\s*:\s*"(?:@[^"/]+/)?{re.escape(name)}"'
        hits = Searcher.of(self._context).matching_files(Query(("**/package.json",), regex), most=2)
        return [posixpath.dirname(hits[0])] if len(hits) == 1 else [name]


def _requests(words: Sequence[str]) -> Iterator[_Invocation]:
    program, folder, package = words[0], "", ""
    is_node, is_run = _RUNNERS[program] is _NODE, False
    operands: list[int] = []
    rest = iter(enumerate(words[1:], 1))
    for at, word in rest:
        option, _, value = word.partition("=")
        if word == "--":
            break
        if option in _ELSEWHERE_OPTIONS and not operands:
            return
        if option in _FOLDER_OPTIONS:
            folder = value or next(rest, (0, ""))[1]
        elif is_node and (option in _PACKAGE_OPTIONS or (program, option) == ("npm", "-w")):
            if program == "npm" or not operands:
                package = value or next(rest, (0, ""))[1]
        elif is_node and word in ("run", "run-script") and not (operands or is_run):
            is_run = True
        elif not word.startswith("-") and not value and not word.isdigit():
            operands.append(at)
    # Only make takes each further word for a target.
    for at in operands if _RUNNERS[program] is _MAKE else operands[:1]:
        target = words[at]
        if _TARGET.fullmatch(target) and (is_run or not is_node or _is_script(program, target)):
            yield _Invocation(target, " ".join(words[: at + 1]), folder, package)


def _is_script(program: str, word: str) -> bool:
    """Whether the word runs a script without `run` before it."""
    if program == "npm":
        return word in ("test", "start", "stop", "restart")
    return word not in _BUILT_IN and not (program == "bun" and word in ("test", "build"))
