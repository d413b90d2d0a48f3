"""What exactly is approved: a type, a command, and the scripts that it names."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dimag.model.evidence import Evidence
from dimag.model.values import Json, digest


class Approval(NamedTuple):
    type: str
    command: str
    scripts: Mapping[str, str]

    @classmethod
    def of(cls, evidence: Evidence, root: Path) -> "Approval":
        """Made from the content as it is now, never from anything that was synced with it."""
        if not evidence.traits.pins_scripts:
            return cls(evidence.type, evidence.payload, {})
        from dimag.shell.scripts import script_digests

        return cls(evidence.type, evidence.payload, script_digests(evidence.command, root))

    @classmethod
    def from_data(cls, data: Json) -> "Approval":
        """Raises `ValueError` for anything but what `to_data` makes."""
        match data:
            case {"type": str(kind), "command": str(command)} if isinstance(
                scripts := data.get("scripts", {}), dict
            ):
                return cls(kind, command, scripts)
        raise ValueError("an entry lacks its type or its command")

    def to_data(self) -> dict[str, Json]:
        scripts = {"scripts": dict(self.scripts)} if self.scripts else {}
        return {"type": self.type, "command": self.command, **scripts}

    @property
    def key(self) -> tuple[str, str]:
        """The same for every version of the scripts."""
        return self.type, self.command

    @property
    def present_scripts(self) -> dict[str, str]:
        """Without the places where a script might have been, and was not."""
        return {path: content for path, content in self.scripts.items() if content != "missing"}

    @property
    def digest(self) -> str:
        return digest(*self, length=64)
