"""What a code fence holds: commands to type, a drawn tree, or an example."""

import re
from enum import Enum, auto
from typing import NamedTuple

from dimag.markdown import trees

_SHELLS = {"sh", "bash", "zsh", "fish", "shell", "console", "terminal", "powershell", "pwsh", "cmd"}
_UNTYPED = {"", "text", "txt", "plain", "plaintext", "tree", "none"}
_COMMAND = re.compile(r"(?:\$ |[A-Z_]+=\S* )*[a-z./][\w./-]*(?: (?!=|:=)[^{};]*)?(?<![:,(])$")
_PROMPT = re.compile(r"^[$%>] +")
_COMMENT = re.compile(r"""((?:"[^"]*"|'[^']*'|.)*?)(?:(?:^|\s+)#+\s*(.*))?$""")
_CD = re.compile(r"cd +([\w./-]+)")


class Content(Enum):
    COMMANDS = auto()
    TREE = auto()
    EXAMPLE = auto()


class Step(NamedTuple):
    """Commands that one comment describes."""

    row: int
    commands: list[str]
    remark: str
    folder: str
    """Where an earlier `cd` has led."""


def content_of(info: str, code: str) -> Content:
    language = (info.lower().split() or [""])[0]
    rows = code.splitlines()
    if (language in _UNTYPED or language in _SHELLS) and trees.is_tree(rows):
        return Content.TREE
    if language in _SHELLS or language in ("sh-session", "shell-session", "shellsession"):
        return Content.COMMANDS
    commands = [command for step in steps(code) for command in step.commands]
    is_shell = language in _UNTYPED and all(map(_COMMAND.match, commands))
    return Content.COMMANDS if is_shell else Content.EXAMPLE


def steps(code: str) -> list[Step]:
    found: list[Step] = []
    remark, folder, is_open = "", "", False
    # Where there are prompts, the other lines are output.
    is_session = re.search(r"(?m)^\s*\$ ", code) is not None
    for row, line in _logical_lines(code):
        parts = _COMMENT.match(_PROMPT.sub("", line))
        command, comment = (parts[1].strip(), parts[2] or "") if parts else (line, "")
        if not command:
            remark = f"{remark} {comment}".strip() if comment and not is_open else comment
            is_open = False
        elif not is_session or _PROMPT.match(line):
            if is_open and not comment:
                found[-1].commands.append(command)
            else:
                said = f"{remark} ({comment})" if remark and comment else remark or comment
                found.append(Step(row, [command], said, folder))
                is_open = not comment
                remark = "" if is_open else remark
            if moved := _CD.fullmatch(command):
                folder = moved[1]
        if command and comment:
            remark = ""
    return found


def _logical_lines(code: str) -> list[tuple[int, str]]:
    lines: list[tuple[int, str]] = []
    for row, line in enumerate(code.splitlines()):
        if lines and lines[-1][1].endswith("\\"):
            lines[-1] = (lines[-1][0], f"{lines[-1][1][:-1].rstrip()} {line.strip()}")
        else:
            lines.append((row, line.strip()))
    return lines
