"""setup.cfg, and as much of setup.py as can be known without running it."""

import ast
import re
import warnings
from collections import Counter
from collections.abc import Iterator

from dimag.manifests.dependencies.declared import Declared
from dimag.manifests.dependencies.requirements import add_requirement
from dimag.model.errors import FormatError

_LISTS = ("install_requires", "setup_requires", "tests_require", "extras_require")


def read_setup_cfg(text: str, found: Declared) -> None:
    """By hand, since configparser keeps no lines."""
    section = key = ""
    for number, line in enumerate(text.split("\n"), 1):
        value = line.strip()
        if not value or value[0] in "#;":
            continue
        if line[0] == "[":
            section, key = value[1:].partition("]")[0], ""
            continue
        if not (line[0].isspace() and key):
            key, *rest = re.split("[=:]", value, maxsplit=1)
            if not (rest and section):
                raise FormatError(f"line {number} is not a setting")
            key, value = key.strip().replace("-", "_"), rest[0].strip()
        if (section, key) == ("options", "python_requires"):
            found.floor("python", value, number)
        elif section == "options.extras_require" or (section == "options" and key in _LISTS):
            if value.startswith("file:"):
                for file in value.removeprefix("file:").split(","):
                    found.include(file.strip())
            elif not add_requirement(value, number, found):
                found.computed(number)


def read_setup_py(text: str, found: Declared) -> None:
    if not re.search(r"setuptools|distutils|skbuild", text):
        return  # An ordinary module of that name.
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError, MemoryError):
        raise FormatError("it is not valid Python") from None
    constants = _constants(nodes)
    for call in nodes:
        if isinstance(call, ast.Call) and _is_setup(call.func):
            for keyword in call.keywords:
                if keyword.arg in (None, "python_requires", *_LISTS):
                    _argument(keyword, constants, found)


def _is_setup(function: ast.expr) -> bool:
    return getattr(function, "id", getattr(function, "attr", "")) == "setup"


def _argument(keyword: ast.keyword, constants: dict[str, ast.expr], found: Declared) -> None:
    for node in _leaves(keyword.value, dict(constants)) if keyword.arg else [keyword.value]:
        text = node.value if isinstance(node, ast.Constant) else None
        if keyword.arg == "python_requires":
            found.floor("python", text if isinstance(text, str) else "$computed", node.lineno)
        elif not isinstance(text, str):
            found.computed(node.lineno)
        else:
            for offset, line in enumerate(text.split("\n")):
                last = node.end_lineno or node.lineno
                add_requirement(line, min(node.lineno + offset, last), found)


def _constants(nodes: list[ast.AST]) -> dict[str, ast.expr]:
    """The value of each name. One that is changed later also has a part that cannot be known."""
    values: dict[str, ast.expr] = {}
    changes: Counter[str] = Counter()
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                ast.Name(name), _, ast.expr() as value
            ):
                values.setdefault(name, value)
            case (
                ast.Name(name, ast.Store())
                | ast.Attribute(ast.Name(name))
                | ast.Subscript(ast.Name(name), _, ast.Store())
                | ast.Attribute(ast.Subscript(ast.Name(name)))
            ):
                changes[name] += 1
    return {
        name: ast.List([value, ast.copy_location(ast.Constant(None), value)])
        if changes[name] > 1
        else value
        for name, value in values.items()
    }


def _leaves(node: ast.expr, constants: dict[str, ast.expr]) -> Iterator[ast.expr]:
    """A name is followed once, which ends cycles."""
    match node:
        case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts) | ast.Dict(_, parts):
            pass
        case ast.BinOp(left, ast.Add(), right) | ast.IfExp(_, left, right):
            parts = [left, right]
        case ast.Starred(value):
            parts = [value]
        case ast.Name(name) if name in constants:
            parts, constants[name] = [constants[name]], ast.List([])
        case _:
            parts = []
            yield node
    for part in parts:
        yield from _leaves(part, constants)
