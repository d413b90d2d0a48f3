"""ABSENT: there are files to look in, and none has a match."""

from dimag.evidence.context import CheckContext
from dimag.evidence.search import Query, RegexEvidence, Searcher
from dimag.model.evidence import HISTORY, Evidence, Input, Outcome, Result
from dimag.model.text import count, only_if

_SHOWN = 3


class Absent(RegexEvidence):
    form = "ABSENT:globs :: regex"

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        query, searcher = Query.parse(evidence.payload), Searcher.of(context)
        inputs = (Input.content(*query.globs),)
        if hits := searcher.hits(query, most=_SHOWN + 1):
            places = ", ".join(map(str, hits[:_SHOWN])) + only_if(len(hits) > _SHOWN, " and more")
            quotes = "\n".join(f"{hit}: {hit.text}" for hit in hits[:_SHOWN])
            return Outcome(Result.FAIL, f"found at {places}", quotes, inputs=inputs)
        if files := searcher.files(query):
            return Outcome(Result.PASS, f"no match in {count(len(files), 'file')}", inputs=inputs)
        detail = "; ".join(["no file to look at", *self.missing(query, context)])
        return Outcome(Result.UNKNOWN, detail, inputs=HISTORY)


TYPE = Absent()
