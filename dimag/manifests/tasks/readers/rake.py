"""The tasks of a Rakefile. It is Ruby, so only the plain ways to define one can be read."""

import re
from typing import NamedTuple

from dimag.manifests.tasks.search import TaskSearch, folder_of, join

_FILES = ("Rakefile", "rakefile", "Rakefile.rb", "rakefile.rb")
_NAME = r"""(?::?["']([\w:./-]++)["']|:(\w++)|(\w++):)"""
_DEFINITION = re.compile(rf"(namespace|task|multitask|file|directory)(?=[ (])[ (]*+{_NAME}?(.*)")
_LIBRARY_TASK = re.compile(rf"([\w:]*Task)\.(?:new|create)\b[ (]*+{_NAME}?(.*)")
_LOADS = re.compile(
    r"(?:load|import|require_relative)\b|require\b.*(?:task|setup)|.*(?:load_tasks|install_tasks"
    r"|define_task|Tasks?\.new|\bload[ (]|\btask[ (]+[:\"'a-z])|rule\b|Hoe\."
)
_DEFAULT_NAMES = {
    "RSpec::Core::RakeTask": "spec",
    "RuboCop::RakeTask": "rubocop",
    "Rake::TestTask": "test",
    "Minitest::TestTask": "test",
    "YARD::Rake::YardocTask": "yard",
}
_OF_A_LIBRARY = {
    "bundler/gem_tasks": "build build:checksum clean clobber install install:local release",
    "rake/clean": "clean clobber",
    "rake/testtask": "",
    "rspec/core/rake_task": "",
    "bundler/setup": "",
    "rubocop/rake_task": "",
}


class _Rakefile(NamedTuple):
    tasks: dict[str, list[str]]
    open_prefixes: list[str]
    """A task whose name starts with one of these may be defined in a way that cannot be read."""


def read(search: TaskSearch) -> None:
    if not (path := search.start("task", _FILES)):
        return
    paths = [path, *search.glob(join(folder_of(path), "rakelib/*.rake"))]
    if "" in search.read(path, _parse).open_prefixes:
        for folder in ("lib/tasks", "tasks"):
            paths += search.glob(join(folder_of(path), folder, "**/*.rake"))
    for path in paths:
        file = search.read(path, _parse)
        search.define_all(file.tasks, path)
        if search.name.startswith(tuple(file.open_prefixes)):
            search.doubt(f"{path} loads or computes some of its tasks as it runs")


def _parse(path: str, text: str) -> _Rakefile:
    file = _Rakefile({}, [])
    scopes: list[tuple[int, str]] = []
    body: list[str] = []
    body_indent = None
    for raw in text.split("\n"):
        line = raw.strip()
        if not line or line.startswith(("#", "desc ")):
            continue
        indent = len(raw) - len(raw.lstrip())
        if body_indent is not None and indent > body_indent:
            body.append(line)
            continue
        body_indent = None
        scopes = [scope for scope in scopes if scope[0] < indent]
        prefix = scopes[-1][1] if scopes else ""
        required = re.match(r"""require[ (]+["']([^"']+)""", line)
        if required and required[1] in _OF_A_LIBRARY:
            file.tasks.update({name: [] for name in _OF_A_LIBRARY[required[1]].split()})
        elif found := _DEFINITION.match(line) or _LIBRARY_TASK.match(line):
            kind, written = found[1], found[2] or found[3] or found[4]
            is_default = not written and found[5][:2] in ("", "do", "{ ", ")")
            name = _DEFAULT_NAMES.get(kind) if is_default else written
            is_library = kind.endswith("Task")
            if not name or (is_library and kind not in _DEFAULT_NAMES):
                file.open_prefixes.append(prefix)
            elif is_library:
                file.open_prefixes.append(f"{prefix}{name}:")
            if kind == "namespace":
                scopes.append((indent, f"{prefix}{name or '?'}:"))
                file.open_prefixes.extend([scopes[-1][1]] if "task" in found[5] else [])
            elif name:
                body, body_indent = file.tasks.setdefault(prefix + name, []), indent
                body.append(found[5].removesuffix("do"))
        elif _LOADS.match(line):
            file.open_prefixes.append(prefix)
    return file
