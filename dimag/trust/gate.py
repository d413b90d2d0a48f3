"""The one way to run a command. It asks the ledger itself, at the moment of running."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dimag.git.program import unbound_environment
from dimag.git.snapshot import Snapshot
from dimag.model.evidence import Evidence
from dimag.trust.approval import Approval
from dimag.trust.exit_status import ExitStatus
from dimag.trust.ledger import Ledger, LedgerError

FOREIGN = "it could run foreign code"
ADVICE = ". Read that, then type `dim verify` to run it"


class Refusal(Enum):
    UNTRUSTED = "untrusted (synced) evidence — inspect & approve with `dim verify --trust`"
    SCRIPT_CHANGED = "script changed since approval — inspect & approve with `dim verify --trust`"
    DENIED = "denied on this machine — `dim trust revoke` takes that back"


class Withheld(NamedTuple):
    """An approved command that could run foreign code, and that nobody has just asked for."""

    reason: str


class Gate:
    def __init__(
        self,
        ledger: Ledger,
        warn: Callable[[str], None],
        also: Iterable[Approval] = (),
        is_cancelled: Callable[[], bool] = bool,
        foreign: Callable[[Snapshot], str] = lambda _: "where it is from is not known",
    ) -> None:
        """`also` holds the approvals of a trust file that the user named for this run.

        `foreign` says what keeps a command from being run on some code, if anything does.
        """
        self._foreign = foreign
        self._approved: dict[tuple[str, str], list[Mapping[str, str]]] = defaultdict(list)
        self._denied: set[tuple[str, str]] = set()
        self._stopped = False
        self._path_in = cache(_part_of_path_in)
        self._is_cancelled = is_cancelled
        self._environment = unbound_environment()
        try:
            entries = ledger.entries()
        except LedgerError as error:
            warn(f"{error.message}. {error.hint}")
            entries = []
        for kind, command, scripts in also:
            self._approved[kind, command].append(scripts)
        for entry in entries:
            if entry["answer"] == "approved":
                self._approved[entry["type"], entry["command"]].append(entry.get("scripts", {}))
            else:
                self._denied.add((entry["type"], entry["command"]))

    def refusal(self, evidence: Evidence, root: Path) -> Refusal | None:
        """Why the command may not run from `root`, or None if it may."""
        key = evidence.type, evidence.payload
        if key in self._denied:
            return Refusal.DENIED
        if key not in self._approved:
            return Refusal.UNTRUSTED
        if Approval.of(evidence, root).scripts not in self._approved[key]:
            return Refusal.SCRIPT_CHANGED
        return None

    def approves_alone(self, evidence: Evidence) -> bool:
        """A quick yes for a command that is already known to name no script."""
        return self.answer_on_record(evidence.type, evidence.payload) == "approved"

    def answer_on_record(self, kind: str, command: str) -> str | None:
        """What the ledger says of a command. None if that also turns on its scripts."""
        if (kind, command) in self._denied:
            return "denied"
        approved = self._approved.get((kind, command))
        return "none" if approved is None else "approved" if {} in approved else None

    def run(
        self,
        evidence: Evidence,
        code: Snapshot,
        root: Path,
        limit: float,
        on_output: Callable[[bytes], None] | None = None,
    ) -> ExitStatus | Refusal | Withheld:
        """`root` is where the code is on disk."""
        if refusal := self.refusal(evidence, root):
            return refusal
        if not _only_reads(evidence, self._path_in(root)) and (what := self._foreign(code)):
            return Withheld(f"{FOREIGN}: {what}{ADVICE}")
        from dimag.shell.inputs import closed_inputs
        from dimag.trust.process import run

        # Making an environment takes as long as a grep, to which git's variables mean nothing.
        added = evidence.traits.environment
        is_plain = not added and closed_inputs(evidence.command) is not None
        variables = None if is_plain else {**self._environment, **added}
        return run(evidence.command, root, variables, limit, on_output, self._must_stop)

    def _must_stop(self) -> bool:
        return self._stopped or self._is_cancelled()

    def stop(self) -> None:
        """End the commands that are running, from any thread, and start no more."""
        self._stopped = True

    def resume(self) -> None:
        self._stopped = False


def _only_reads(evidence: Evidence, inside: str) -> bool:
    from shutil import which

    from dimag.shell.inert import programs_if_inert

    programs = programs_if_inert(evidence.command)
    # Where PATH leads into the checkout, even `grep` may be the checkout's own.
    return programs is not None and not (inside and any(which(it, path=inside) for it in programs))


def _part_of_path_in(root: Path) -> str:
    folders = [Path(root, it) for it in os.get_exec_path()]
    return os.pathsep.join(str(it) for it in folders if it.resolve().is_relative_to(root))
