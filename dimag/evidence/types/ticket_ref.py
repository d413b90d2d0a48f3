"""TICKET_REF: where to read more. It is never judged."""

from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import EvidenceType
from dimag.model.evidence import Evidence, Outcome, Skip


class TicketRef(EvidenceType):
    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        return Outcome.skipped(Skip.NEVER_RUN, "a reference; never judged")


TYPE = TicketRef()
