"""HUMAN_ATTESTED: someone's word. It is taken once, and from then on only ages."""

from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import EvidenceType
from dimag.model.evidence import Evidence, Outcome, Result


class HumanAttested(EvidenceType):
    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        return Outcome(Result.PASS, "attested when written; it only ages")


TYPE = HumanAttested()
