"""CONTAINS: some of the files has a match."""

from dimag.evidence import renames
from dimag.evidence.context import CheckContext
from dimag.evidence.globbed import blind_spots, inputs_of
from dimag.evidence.regex_evidence import RegexEvidence
from dimag.evidence.search import Query, Searcher
from dimag.model.evidence import HISTORY, Evidence, Finding, Input, Outcome, Result
from dimag.model.paths import join_globs
from dimag.model.text import count


class Contains(RegexEvidence):
    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        query, searcher = Query(*self.split(evidence.payload)), Searcher.of(context)
        if having := searcher.matching_files(query, most=1):
            hit = searcher.first_hit(having[0], query.regex)
            return Outcome(
                Result.PASS, f"found at {hit.place}", inputs=(Input.content(*query.globs),)
            )
        if doubts := searcher.doubts(query):
            return Outcome(Result.UNKNOWN, doubts[0])
        files, unseen = list(searcher.files(query)), blind_spots(query.globs, context)
        reasons, findings = [renames.describe(gone) for gone in unseen], list(unseen)
        if files or not unseen:
            where = files[0] if len(files) == 1 else count(len(files), "file")
            reasons.insert(0, f"no match in {where}")
            path = files[0] if len(files) == 1 else join_globs(query.globs)
            findings.insert(0, Finding(path, expected=f"a match for {query.regex}"))
        inputs = HISTORY if unseen else inputs_of(query.globs, context)
        return Outcome(Result.FAIL, "; ".join(reasons), inputs=inputs, findings=tuple(findings))


TYPE = Contains()
