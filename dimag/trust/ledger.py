"""The record, outside git, of which commands were approved or denied on this machine."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from dimag import disk
from dimag.model.errors import DimError
from dimag.model.values import Json, format_time
from dimag.trust.approval import Approval

_FORMAT = 1


class Answer(StrEnum):
    APPROVED = "approved"
    DENIED = "denied"


_ANSWERS = frozenset(answer.value for answer in Answer)


class Record(NamedTuple):
    approval: Approval
    answer: Answer
    at: str


class LedgerError(DimError):
    """The ledger cannot be read, or cannot be changed."""


class _BadLedgerError(LedgerError):
    def __init__(self, path: Path, reason: object) -> None:
        super().__init__(
            f"cannot use the trust ledger {path} ({reason}), so it approves nothing",
            "Repair that file, or move it away and approve again with `dim verify --trust`.",
        )


class Ledger:
    """One file for each repository, which its worktrees share."""

    def __init__(self, common_dir: Path) -> None:
        self._repository = os.path.realpath(common_dir)
        name = hashlib.sha256(os.fsencode(self._repository)).hexdigest()[:32]
        self.path = disk.state_folder() / f"{name}.json"

    def entries(self) -> list[Json]:
        """The records as they are stored. Every check of a command waits for this."""
        try:
            content = json.loads(self.path.read_bytes())
            if content["format"] != _FORMAT:
                raise ValueError("it needs a newer dim")
            entries: list[Json] = content["commands"]
            for entry in entries:
                texts = type(entry["type"]) is type(entry["command"]) is type(entry["at"]) is str
                if not (
                    texts and entry["answer"] in _ANSWERS and type(entry.get("scripts", {})) is dict
                ):
                    raise ValueError("an entry is malformed")
        except FileNotFoundError:
            return []
        except OSError as error:
            raise _BadLedgerError(self.path, error.strerror) from None
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise _BadLedgerError(self.path, f"it is damaged: {error}") from None
        return list(entries)

    def records(self) -> list[Record]:
        return [_record(entry) for entry in self.entries()]

    def answer(self, approvals: Iterable[Approval], answer: Answer) -> None:
        """Record an answer. A denial covers every version of a command's scripts."""
        now = format_time(time.time())
        new = {approval.digest: approval for approval in approvals}
        commands = {approval.key for approval in new.values()}

        def is_replaced(old: Json) -> bool:
            return (old["type"], old["command"]) in commands and (
                old["answer"] != answer or Approval.from_data(old).digest in new
            )

        if new:
            entries = [item.to_data() | {"answer": answer, "at": now} for item in new.values()]
            self._rewrite(is_replaced, entries)

    def remove(self, unwanted: Callable[[Record], bool]) -> list[Record]:
        return list(map(_record, self._rewrite(lambda entry: unwanted(_record(entry)), [])))

    def _rewrite(self, unwanted: Callable[[Json], bool], new: list[Json]) -> list[Json]:
        kept: list[Json] = []
        removed: list[Json] = []
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with disk.locked(self.path.with_name(".lock"), mode=0o600):
                for entry in self.entries():
                    (removed if unwanted(entry) else kept).append(entry)
                content = {
                    "format": _FORMAT,
                    "repository": self._repository,
                    "commands": kept + new,
                }
                disk.replace(self.path, json.dumps(content).encode(), mode=0o600)
        except OSError as error:
            raise LedgerError(
                f"cannot write the trust ledger {self.path}: {error.strerror}",
                "No approval was added or removed. Check the disk space and the permissions.",
            ) from None
        return removed


def _record(entry: Json) -> Record:
    return Record(Approval.from_data(entry), Answer(entry["answer"]), entry["at"])
