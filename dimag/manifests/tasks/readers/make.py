"""The targets of a Makefile and of all that it includes."""

import re
from typing import NamedTuple

from dimag.manifests.tasks.options import OptionRole
from dimag.manifests.tasks.readers.make_variables import HERE, UNKNOWN, MakeVariables, outside
from dimag.manifests.tasks.search import TaskSearch, fits, join, upward

_FILES = ("GNUmakefile", "makefile", "Makefile")
_GENERATORS = ("CMakeLists.txt", "Makefile.in", "Makefile.am", "Makefile.PL", "configure.ac")
_INCLUDES = ("include", "-include", "sinclude")
_CONDITIONS = ("ifeq", "ifneq", "ifdef", "ifndef")
_MODIFIERS = re.compile(r"(?:(?:export|override|private|unexport)\s+(?![\s:+?!]*=))*+")
_ONLY_SPEAKS = re.compile(r"\$[({](?:info|warning|error|shell|if)\s")
_HOLDS_NO_TARGETS = re.compile(r"(?:^|[./])env(?:rc)?(?:\.(?!mk)[\w.]{1,40})?$|\.d$")
_COMPILED = (".c", ".cc", ".cpp", ".s", ".sh")


class _MakeLine(NamedTuple):
    kind: str
    """include, rule, computed, or the operator of an assignment."""
    left: str
    right: str = ""
    recipe: list[str] | None = None
    is_conditional: bool = False


def read(search: TaskSearch) -> None:
    search.noun, search.home = "target", join(search.folder, "Makefile")
    chosen = [join(search.folder, name) for name in search.request.values(OptionRole.FILE)]
    paths = chosen or [search.first(search.folder, _FILES) or search.home]
    search.home, makefile = paths[0], _Makefile(search)
    for path in paths:
        if search.has(path):
            makefile.take(path, ())
        else:
            allow_for_generators(search)
    if not search.found:
        makefile.try_implicit_rules()


def allow_for_generators(search: TaskSearch) -> None:
    for folder in upward(search.folder):
        if path := search.first(folder, _GENERATORS):
            search.doubt(f"the Makefile is not tracked, and {path} may generate it")


def _parse(path: str, text: str) -> list[_MakeLine]:
    found: list[_MakeLine] = []
    recipe: list[str] | None = None
    prefix, conditions, defines = "\t", 0, 0
    for raw in text.replace("\\\n", " ").split("\n"):
        if raw.startswith(prefix) and recipe is not None and not defines:
            recipe.append(raw[1:])
            continue
        line = re.split(r"(?<!\\)#", raw, maxsplit=1)[0].strip()
        line = _MODIFIERS.sub("", line, count=1)
        word, rest, *_ = [*line.split(None, 1), "", ""]
        if word == "define" or defines:
            if not defines and rest:
                found.append(_MakeLine("!=", rest.split()[0]))
            defines += (word == "define") - (word == "endef")
        elif (keyword := word.partition("(")[0]) in (*_CONDITIONS, "else", "endif"):
            conditions += (keyword in _CONDITIONS) - (keyword == "endif")
        elif word in _INCLUDES and not rest.startswith((":", "=", "+=", "?=")):
            found.append(_MakeLine("include", rest))
        elif line and word != "vpath":
            statement = _statement(line)._replace(is_conditional=conditions > 0)
            found.append(statement)
            recipe = statement.recipe
            if statement.left == ".RECIPEPREFIX":
                prefix = statement.right[:1] or "\t"
    return found


def _statement(line: str) -> _MakeLine:
    if (at := outside(line, ":=")) < 0:
        return _MakeLine("computed", line)
    left, right = line[:at], line[at:].lstrip(":")
    if right.startswith("="):
        sign = ":" if line[at] == ":" else left[-1:] if left.endswith(("+", "?", "!")) else ""
        return _MakeLine(f"{sign}=", left.rstrip("+?! \t"), right[1:].strip())
    needs, _, command = right.partition(";")
    if outside(needs, "=") >= 0:
        return _MakeLine("computed", "")  # A variable for one target, which makes no rule.
    return _MakeLine("rule", left.removesuffix("&"), needs, [command])


class _Makefile:
    def __init__(self, search: TaskSearch) -> None:
        self._search = search
        self._variables = MakeVariables()
        self._patterns: list[tuple[str, str, list[str]]] = []
        self._bodies: dict[str, list[object]] = {}

    def take(self, path: str, trail: tuple[str, ...]) -> None:
        self._variables.enter(path, self._search.folder)
        for line in self._search.read(path, _parse):
            if line.kind == "include":
                self._include(line.left, (*trail, path))
            elif line.kind == "rule":
                self._rule(line, path)
            elif line.kind != "computed":
                self._variables.assign(line.left, line.kind, line.right, line.is_conditional)
            elif line.left.startswith("$"):
                if "eval" in line.left or not _ONLY_SPEAKS.match(line.left):
                    self._search.doubt(f"{path} computes rules as it runs")

    def _from_root(self, word: str) -> str:
        return join(self._search.folder, word.replace(HERE, "."))

    def _include(self, text: str, trail: tuple[str, ...]) -> None:
        search = self._search
        for word in self._variables.expand(text).split():
            paths = [] if UNKNOWN in word else search.glob(self._from_root(word))
            for path in paths:
                if search.can_enter(path, trail):
                    self.take(path, trail)
            is_empty_glob = "*" in word and UNKNOWN not in word and self._has_folder(word)
            if not (paths or is_empty_glob or _HOLDS_NO_TARGETS.search(word)):
                search.lacks(trail[-1], text if UNKNOWN in word else self._from_root(word))

    def _has_folder(self, glob: str) -> bool:
        """A glob in a folder that is not tracked may stand for files that are generated."""
        folder = self._from_root(glob.partition("*")[0].rpartition("/")[0])
        if folder != self._search.folder:
            self._search.has(folder)
        return self._search.is_reachable(folder)

    def _rule(self, line: _MakeLine, path: str) -> None:
        search = self._search
        for word in self._variables.expand(line.left).split():
            target = word.removeprefix("./").replace("*", UNKNOWN)
            if UNKNOWN in target:
                if fits(search.name, target.replace("%", UNKNOWN), UNKNOWN):
                    search.doubt(f"{path} computes the target {line.left.strip()} as it runs")
            elif "%" in target or target == ".DEFAULT":
                if any(map(str.strip, line.recipe or ())):
                    self._patterns.append((path, target, line.right.split()))
            elif not target.startswith((".", HERE)):
                body = self._bodies.setdefault(target, [])
                body += [line.right, line.recipe]
                search.define(target, path, body)

    def try_implicit_rules(self) -> None:
        search, name = self._search, self._search.name
        for path, pattern, needs in self._patterns:
            if pattern in ("%", ".DEFAULT"):
                search.doubt(f"{path} has a rule that takes any target")
            elif fits(name, pattern, "%") and len(name) >= len(pattern):
                stem = name[pattern.index("%") :][: len(name) - len(pattern) + 1]
                sources = [need.replace("%", stem) for need in needs if "%" in need]
                if all(it in search.tasks or search.has(self._from_root(it)) for it in sources):
                    search.accept(path)
                else:
                    search.doubt(
                        f"the rule for {pattern} in {path} needs files that dim cannot see"
                    )
        stem = name.removesuffix(".o")
        if source := search.first(search.folder, [stem + suffix for suffix in _COMPILED]):
            search.doubt(f"a built-in rule of make may build {name} from {source}")
