"""CONTAINS: some of the files has a match."""

from dimag.evidence.context import CheckContext
from dimag.evidence.search import Query, RegexEvidence, Searcher
from dimag.model.evidence import HISTORY, Evidence, Input, Outcome, Result
from dimag.model.text import count


class Contains(RegexEvidence):
    form = "CONTAINS:globs :: regex"

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        query, searcher = Query.parse(evidence.payload), Searcher.of(context)
        inputs = (Input.content(*query.globs),)
        if hits := searcher.hits(query, most=1):
            return Outcome(Result.PASS, f"found at {hits[0]}", inputs=inputs)
        files, missing = list(searcher.files(query)), self.missing(query, context)
        where = files[0] if len(files) == 1 else count(len(files), "file")
        searched = [f"no match in {where}"] if files or not missing else []
        detail = "; ".join(searched + missing)
        return Outcome(Result.FAIL, detail, inputs=HISTORY if missing else inputs)


TYPE = Contains()
