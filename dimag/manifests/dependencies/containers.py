"""The images that Dockerfiles and compose files start from."""

import re

from dimag.manifests.dependencies.declared import Declared
from dimag.manifests.dependencies.documents import read_yaml

_FROM = re.compile(r"\s*+(?:FROM\s++(?:--\S++\s++)*+|COPY\s++--from=(?=\S*:))(\S+)", re.IGNORECASE)
_ARGUMENT = re.compile(r"""\s*+ARG\s++(\w+)=["']?([^\s"']*)""", re.IGNORECASE)
_VARIABLE = re.compile(r"\$\{(\w+)(?::?-([^${}]*+))?\}|\$(\w+)")
_MAX_REFERENCE = 512


def read_dockerfile(text: str, found: Declared) -> None:
    arguments: dict[str, str] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if argument := _ARGUMENT.match(line):
            arguments.setdefault(argument[1], _expanded(argument[2], arguments))
        elif image := _FROM.match(line):
            add_image(_expanded(image[1], arguments), number, found)


def read_compose(text: str, found: Declared) -> None:
    for image in read_yaml(text).all("services", "*", "image"):
        add_image(_expanded(image.text, {}), image.line, found)


def add_image(reference: str, line: int, found: Declared) -> None:
    *folders, last = reference.partition("@")[0].split("/")
    name, _, tag = last.partition(":")
    if tag and "$" not in name:
        found.pin("dotnet" if "dotnet" in folders else name, tag, line)


def _expanded(text: str, values: dict[str, str]) -> str:
    def value(use: re.Match[str]) -> str:
        name = use[1] or use[3]
        return values.get(name) or use[2] or f"${name}"

    return _VARIABLE.sub(value, text[:_MAX_REFERENCE])[:_MAX_REFERENCE]
