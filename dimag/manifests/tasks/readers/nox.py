"""The sessions of a noxfile, which is parsed and never run."""

import ast
import re
import warnings
from typing import NamedTuple

from dimag.manifests.tasks.documents import malformed
from dimag.manifests.tasks.search import TaskSearch, folder_of

_PYTHON_SUFFIX = re.compile(r"-(?:pypy-?)?\d[\d.]{0,8}t?$")


class _Noxfile(NamedTuple):
    sessions: dict[str, list[str]]
    variants: list[str]
    """Such as `tests-3.12`, where the versions are written out."""
    imports: list[str]
    is_computed: bool


def read(search: TaskSearch) -> None:
    if not (path := search.start("session", ["noxfile.py"], climbs=False)):
        return
    file = search.read(path, _parse)
    search.define_all(file.sessions, path)
    if file.is_computed:
        search.doubt(f"{path} computes some of its sessions as it runs")
    if not search.found and _PYTHON_SUFFIX.sub("", search.name) in file.sessions:
        if search.name in file.variants:
            search.accept(path)
        search.doubt(f"dim cannot tell which versions of Python {path} runs {search.name} with")
    for module in () if search.found else file.imports:
        if own := search.first(folder_of(path), [f"{module}.py", f"{module}/__init__.py"]):
            if search.read(own, _mentions_nox):
                search.doubt(f"{path} imports {own}, which may define sessions")


def _mentions_nox(path: str, text: str) -> bool:
    return "nox" in text


def _tree(path: str, text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise malformed(path, "Python") from None


def _is_session(node: ast.AST) -> bool:
    return getattr(node, "attr", None) == "session" or getattr(node, "id", None) == "session"


def _parse(path: str, text: str) -> _Noxfile:
    tree, lines = _tree(path, text), text.split("\n")
    sessions, variants, imports, marks = {}, [], [], set()
    is_computed = False
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            imports += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Call) and _is_session(node.func) and node not in marks:
            is_computed = True
        elif isinstance(node, ast.FunctionDef):
            for mark in node.decorator_list:
                if _is_session(getattr(mark, "func", mark)):
                    marks.add(mark)
                    keywords = {it.arg: it.value for it in getattr(mark, "keywords", ())}
                    name = keywords.get("name", ast.Constant(node.name))
                    if isinstance(name, ast.Constant):
                        sessions[str(name.value)] = lines[node.body[0].lineno - 1 : node.end_lineno]
                        pythons = getattr(keywords.get("python"), "elts", ())
                        variants += [f"{name.value!s}-{getattr(it, 'value', '')}" for it in pythons]
                    else:
                        is_computed = True
    return _Noxfile(sessions, variants, [name.replace(".", "/") for name in imports], is_computed)
