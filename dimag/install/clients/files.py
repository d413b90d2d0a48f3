"""Configuration files on disk, and the changes planned for them."""

from pathlib import Path
from typing import Literal, NamedTuple

from dimag.install.clients.config import ConfigFile, refused
from dimag.install.clients.json_config import JsonConfig
from dimag.install.clients.toml_config import TomlConfig
from dimag.model.errors import DimError
from dimag.model.text import unified_diff


class FileChange(NamedTuple):
    path: str
    """From the repository's root."""
    before: str | None
    after: str | None

    @property
    def action(self) -> Literal["create", "update", "delete", "keep"]:
        if self.before == self.after:
            return "keep"
        return "create" if self.before is None else "delete" if self.after is None else "update"

    @property
    def diff(self) -> str:
        return unified_diff(self.path, self.before, self.after)


def read(root: Path, name: str) -> str | None:
    """The exact text, with its byte-order mark and line ends; None where there is no file."""
    path = root / name
    try:
        if path.exists() and not path.is_file():
            raise DimError(f"{name} is not a file", "Move it away, then run `dim setup` again.")
        content = path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise DimError(
            f"cannot read {name}: {error.strerror}", "Mend that, then run `dim setup` again."
        ) from None
    try:
        # UTF-16 without a mark would decode, with a NUL beside each letter.
        if (offset := content.find(b"\0")) < 0:
            return content.decode()
    except UnicodeDecodeError as error:
        offset = error.start
    line = content.count(b"\n", 0, offset) + 1
    raise refused(name, line, "the text is not UTF-8", "Save the file as UTF-8")


def parse(name: str, text: str | None) -> ConfigFile:
    kind = TomlConfig if name.endswith(".toml") else JsonConfig
    return kind(name, text or "")
