"""Reusing an outcome, but only where a fresh run would give the same one."""

import os
from collections.abc import Mapping, Sequence

from dimag.model.evidence import Evidence, Outcome, Result
from dimag.model.values import Json
from dimag.session import Session
from dimag.verify.fingerprints import Fingerprints


class Reuse:
    def __init__(self, session: Session, pieces: Sequence[Evidence]) -> None:
        self._session = session
        self._pieces = pieces
        self._kept = session.checks.reusable([piece.digest for piece in pieces])
        config = session.repo.config
        settings = (config.get(key) for key in ("dimag.cheapTimeout", "core.sparseCheckout"))
        self._conditions = " ".join(map(str, (os.geteuid(), *settings)))

    def outcomes(self) -> dict[str, Outcome]:
        """Those whose inputs are all unchanged, and whose commands are still approved."""
        fingerprint, found = Fingerprints(self._session.work_tree).of, {}
        for piece in self._pieces:
            if piece.digest not in self._kept:
                continue
            conditions, inputs, result, detail, output, moved = self._kept[piece.digest]
            if piece.is_command and not self._session.context.gate.approves_alone(piece):
                continue
            if conditions == self._conditions and all(
                fingerprint(kind, name) == then for kind, name, then in inputs
            ):
                found[piece.digest] = Outcome(
                    Result[result], detail, output, moved=moved, cached=True
                )
        return found

    def keep(self, outcomes: Mapping[str, Outcome]) -> None:
        """Store the new outcomes whose inputs lay still from before the run until now."""
        session = self._session
        fingerprint = Fingerprints(session.work_tree, session.opened_ns).of
        changes: dict[str, Json] = {}
        for digest, outcome in outcomes.items():
            if outcome.cached or outcome.skip:
                continue
            inputs = [[*item, fingerprint(*item)] for item in outcome.inputs or ()]
            known = outcome.inputs is not None and all(item[2] for item in inputs)
            facts = [outcome.result.value, outcome.detail, outcome.output[-2000:], outcome.moved]
            row = [self._conditions, inputs, *facts] if known else None
            if row != self._kept.get(digest):
                changes[digest] = row
        session.checks.save_reusable(changes)
