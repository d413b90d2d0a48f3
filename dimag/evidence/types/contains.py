"""CONTAINS: some of the files has a match."""

from dimag.evidence.context import CheckContext
from dimag.evidence.globbed import no_match
from dimag.evidence.regex_evidence import RegexEvidence
from dimag.evidence.search import Query, Searcher
from dimag.model.evidence import Evidence, Input, Outcome, Result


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
        return no_match(
            query.globs, [*searcher.files(query)], f"a match for {query.regex}", context
        )


TYPE = Contains()
