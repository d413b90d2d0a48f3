"""ABSENT: every glob has files to look in, and none has a match."""

from dimag.evidence import renames
from dimag.evidence.context import CheckContext
from dimag.evidence.regex_evidence import RegexEvidence, blind_spots, followed, inputs_of
from dimag.evidence.search import Query, Searcher
from dimag.model.evidence import HISTORY, MAX_FINDINGS, Evidence, Finding, Input, Outcome, Result
from dimag.model.text import count, only_if

_SHOWN = 3


class Absent(RegexEvidence):
    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        query, searcher = Query.parse(evidence.payload), Searcher.of(context)
        if hits := searcher.all_hits(query, MAX_FINDINGS):
            return _found(hits, query, (Input.content(*query.globs),))
        files, unseen = searcher.files(query), blind_spots(query, context)
        if files and not unseen:
            detail = f"no match in {count(len(files), 'file')}"
            return Outcome(Result.PASS, detail, inputs=inputs_of(query, context))
        reasons = [renames.describe(gone) for gone in unseen]
        if hits := searcher.all_hits(followed(query, context), MAX_FINDINGS):
            outcome = _found(hits, query, HISTORY)
            return outcome._replace(detail="; ".join([outcome.detail, *reasons]))
        problem = "not all of its files could be found" if files else "no file to look at"
        detail = "; ".join([problem, *reasons])
        return Outcome(Result.UNKNOWN, detail, inputs=HISTORY, findings=tuple(unseen))


def _found(hits: list[Finding], query: Query, inputs: tuple[Input, ...]) -> Outcome:
    firsts: dict[str, Finding] = {}
    for hit in hits:
        firsts.setdefault(hit.path, hit)
    shown = list(firsts.values())[:_SHOWN]
    more = only_if(len(firsts) > _SHOWN or len(hits) == MAX_FINDINGS, " and more")
    return Outcome(
        Result.FAIL,
        f"found at {', '.join(hit.place for hit in shown)}{more}",
        "\n".join(f"{hit.place}: {hit.text}" for hit in shown),
        inputs=inputs,
        findings=tuple(hit._replace(expected=f"no match for {query.regex}") for hit in hits),
    )


TYPE = Absent()
