"""PATH_EXISTS: some tracked file fits a path or glob."""

from dimag.evidence import renames, user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import EvidenceType, Prepared
from dimag.model.evidence import HISTORY, Evidence, Input, Outcome, Result
from dimag.model.text import count


class PathExists(EvidenceType):
    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        return Prepared(user_paths.tracked(payload, context))

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        glob = evidence.payload
        if files := context.snapshot.matching([glob]):
            detail = f"{glob} exists" if glob in files else f"{count(len(files), 'file')} there"
            return Outcome(Result.PASS, detail, inputs=(Input.content(glob),))
        user_paths.require_visible([glob], context)
        gone = renames.missing(glob, context)
        return Outcome(Result.FAIL, renames.describe(gone), inputs=HISTORY, findings=(gone,))

    def reanchor(self, evidence: Evidence, context: CheckContext) -> Prepared | None:
        place = renames.renamed(evidence.payload, context)
        return Prepared(place) if place else None


TYPE = PathExists()
