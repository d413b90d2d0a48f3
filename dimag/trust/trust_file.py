"""Approvals as a file that a team reviews like code, and names to a CI job."""

from collections.abc import Iterable
from pathlib import Path

from dimag.model.decoding import text_of
from dimag.model.errors import FormatError
from dimag.model.values import canonical
from dimag.store import yaml_text
from dimag.trust.approval import Approval

_HEADER = """\
# Commands that `dim verify --trust-file` may run. Review changes as you would a CI script.
# `scripts` holds the SHA-256 of each file that a command runs by name.
"""


def write(approvals: Iterable[Approval]) -> str:
    commands = [approval.to_data() for approval in sorted(approvals, key=canonical)]
    return _HEADER + yaml_text.dump({"format": 1, "commands": commands}).decode()


def read(path: Path) -> list[Approval]:
    text = text_of(path.read_bytes(), str(path))
    try:
        match yaml_text.load(text):
            case {"format": 1, "commands": list(commands)}:
                return [Approval.from_data(entry) for entry in commands]
        raise ValueError("it is not a trust file of format 1")
    except (FormatError, ValueError) as error:
        raise FormatError(f"{path}: {error}", "`dim trust export` writes one.") from None
