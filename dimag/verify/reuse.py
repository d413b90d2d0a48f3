"""Reusing an outcome, but only where a fresh run would give the same one."""

import os
from collections.abc import Mapping, Sequence

from dimag import __version__
from dimag.model.evidence import Evidence, Outcome
from dimag.model.values import Json
from dimag.session import Session
from dimag.store import rows
from dimag.verify.fingerprints import Fingerprints


def conditions(session: Session) -> str:
    """What every outcome rests on. Another release may have mended a check."""
    settings = map(session.repo.config.get, ("dimag.cheapTimeout", "core.sparseCheckout"))
    return " ".join(map(str, (__version__, os.geteuid(), *settings)))


class Reuse:
    def __init__(
        self, session: Session, pieces: Sequence[Evidence], now: Fingerprints | None
    ) -> None:
        """`now` has the fingerprints that this run has taken already."""
        self._now = now or Fingerprints(session.work_tree)
        self._session = session
        self._pieces = pieces
        self._kept = session.checks.reusable([piece.digest for piece in pieces])
        self._conditions = conditions(session)
        self._sound: dict[str, Json] = {}

    def outcomes(self) -> dict[str, Outcome]:
        """Those whose inputs are all unchanged, and whose commands are still approved."""
        fingerprint, found = self._now.of, {}
        for piece in self._pieces:
            row = self._kept.get(piece.digest)
            if not row or row["conditions"] != self._conditions:
                continue
            if piece.is_command and not self._session.context.gate.approves_alone(piece):
                continue
            if all(fingerprint(kind, name) == then for kind, name, then in row["inputs"]):
                found[piece.digest] = rows.to_outcome(row)
                self._sound[piece.digest] = row
        return found

    def changes(self, outcomes: Mapping[str, Outcome]) -> dict[str, Json]:
        """What to store: the new outcomes whose inputs lay still from before the run until now."""
        fingerprint = Fingerprints(self._session.work_tree, self._session.opened_ns).of
        changes: dict[str, Json] = {}
        for digest, outcome in outcomes.items():
            if outcome.cached or outcome.skip:
                continue
            inputs = [[*item, fingerprint(*item)] for item in outcome.inputs or ()]
            known = outcome.inputs is not None and all(item[2] for item in inputs)
            basis = {"conditions": self._conditions, "inputs": inputs}
            row = basis | rows.of_outcome(outcome) if known else None
            self._sound[digest] = row
            if row != self._kept.get(digest):
                changes[digest] = row
        return changes

    def inputs_of(self, piece: Evidence) -> list[tuple[str, str, str]] | None:
        """The kinds, names and fingerprints, if this run's outcome holds as long as those do."""
        row = self._sound.get(piece.digest)
        return row["inputs"] if row else None
