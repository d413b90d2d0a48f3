"""The one way to run a command. It asks the ledger itself, at the moment of running."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from pathlib import Path

from dimag.git.program import unbound_environment
from dimag.model.evidence import Evidence
from dimag.trust.approval import Approval
from dimag.trust.exit_status import ExitStatus
from dimag.trust.ledger import Ledger, LedgerError


class Refusal(Enum):
    UNTRUSTED = "untrusted (synced) evidence — inspect & approve with `dim verify --trust`"
    SCRIPT_CHANGED = "script changed since approval — inspect & approve with `dim verify --trust`"
    DENIED = "denied on this machine — `dim trust revoke` takes that back"


class Gate:
    def __init__(
        self,
        ledger: Ledger,
        warn: Callable[[str], None],
        also: Iterable[Approval] = (),
        is_cancelled: Callable[[], bool] = bool,
    ) -> None:
        """`also` holds the approvals of a trust file that the user named for this run."""
        self._approved: dict[tuple[str, str], list[Mapping[str, str]]] = defaultdict(list)
        self._denied: set[tuple[str, str]] = set()
        self._stopped = False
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
        key = evidence.type, evidence.payload
        return key not in self._denied and {} in self._approved.get(key, ())

    def run(
        self,
        evidence: Evidence,
        root: Path,
        limit: float,
        on_output: Callable[[bytes], None] | None = None,
    ) -> ExitStatus | Refusal:
        if refusal := self.refusal(evidence, root):
            return refusal
        from dimag.trust.process import run

        variables = {**self._environment, **evidence.traits.environment}
        return run(evidence.command, root, variables, limit, on_output, self._must_stop)

    def _must_stop(self) -> bool:
        return self._stopped or self._is_cancelled()

    def stop(self) -> None:
        """End the commands that are running, from any thread, and start no more."""
        self._stopped = True
