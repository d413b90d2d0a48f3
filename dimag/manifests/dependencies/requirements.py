"""Python's requirement lines, and the files that are lists of them."""

import re

from dimag.manifests.dependencies.declared import Declared
from dimag.manifests.dependencies.documents import read_yaml
from dimag.model.errors import FormatError

_REQUIREMENT = re.compile(
    r"([A-Za-z0-9][\w.-]*+)\s*+(?:\[[^\]]*+\])?\s*+(?:\(?([<>=!~][^;)]*+)\)?|@.*+)?\s*+(?:;.*)?"
)
_INCLUDE = re.compile(r"(?:-r|--requirement)[\s=]*+(\S+)")
_EGG = re.compile(r"[#&]egg=([\w.-]+)")
_ARCHIVES = (".whl", ".zip", ".tar.gz")
_CONDA = re.compile(r"(?:\S+?::)?([\w.-]+)\s*+(.*)")


def add_requirement(line: str, number: int, found: Declared) -> bool:
    """Whether it is a line that pip would take."""
    line = re.split(r"(?:^|\s)#|\s--(?:hash|config)", line, maxsplit=1)[0].strip(" \t\n\\")
    editable = line.removeprefix("-e ").strip()
    if included := _INCLUDE.match(line):
        found.include(included[1])
    elif (plain := _REQUIREMENT.fullmatch(editable)) and not plain[1].endswith(_ARCHIVES):
        if editable == line or "@" in line:  # Otherwise it is a folder.
            found.package(plain[1], plain[2] or "", number)
    elif egg := _EGG.search(line):
        found.package(egg[1], "", number)
    else:
        return not line or line[0] in "-.$" or "/" in line or line.endswith(_ARCHIVES)
    return True


def read_requirements(text: str, found: Declared) -> None:
    number = 1
    # An entry runs on through continued lines and the indented notes of pip-compile.
    for entry in re.split(r"(?<!\\)\n(?![ \t]+#)", text):
        line = entry.replace("\\\n", " ").partition("\n")[0]
        if not _is_indirect(entry) and not add_requirement(line, number, found):
            raise FormatError(f"line {number} is not a requirement")
        number += entry.count("\n") + 1


def _is_indirect(entry: str) -> bool:
    """A compiled file says what asked for each package: a file, or only other packages."""
    _, *notes = re.split(r"# via\s", entry, maxsplit=1)
    return bool(notes) and not re.search(r"-r |\(", notes[0])


def read_environment(text: str, found: Declared) -> None:
    """Conda's."""
    for entry in read_yaml(text).all("dependencies", "*"):
        for line in entry.all("pip", "*"):
            add_requirement(line.text, line.line, found)
        if spec := _CONDA.fullmatch(entry.text):
            version = re.sub(r"(?<=[\d*])[= ][a-z*].*", "", spec[2])  # Less its build.
            (found.pin if spec[1] == "python" else found.package)(spec[1], version, entry.line)
