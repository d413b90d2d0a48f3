"""VERSION: the files that speak for the project ask for that version of a runtime or tool."""

from dimag.evidence import renames, user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.declarations import (
    DeclarationEvidence,
    VersionQuery,
    index_of,
    summary,
    wrong_versions,
)
from dimag.manifests.dependencies.declared import Declaration
from dimag.manifests.dependencies.linking import tool_version
from dimag.manifests.dependencies.names import tool_name
from dimag.manifests.dependencies.ranges import has_number, has_version
from dimag.manifests.dependencies.readers import Authority, manifest_glob
from dimag.model.errors import FormatError
from dimag.model.evidence import HISTORY, Evidence, Input, Outcome, Result

_MANIFESTS = Input.content(manifest_glob(Authority.WORKFLOW))


class ToolVersion(DeclarationEvidence):
    usage = "Write it as VERSION:go 1.24, VERSION:node 20+ or VERSION:Dockerfile :: python 3.12."

    def query(self, payload: str) -> VersionQuery:
        query = super().query(payload)
        if query.is_negated:
            raise FormatError("a version cannot be negated", self.usage)
        if not query.version:
            raise FormatError(f"no version follows '{query.name}'", self.usage)
        return query

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        query = self.query(evidence.payload)
        if outcome := _judge(query, context):
            return outcome._replace(inputs=(_MANIFESTS,))
        outcome = _judge(query._replace(place=""), context) if query.place else None
        outcome = outcome or Outcome(Result.UNKNOWN, f"no file gives a version of {query.name}")
        if not query.place:
            return outcome._replace(inputs=(_MANIFESTS,))
        if context.snapshot.matching([query.place]):
            return outcome._replace(inputs=(_MANIFESTS, Input.content(query.place)))
        user_paths.require_visible([query.place], context)
        gone = renames.missing(query.place, context)
        if gone.replacement:
            outcome = _judge(query._replace(place=gone.replacement), context) or outcome
            outcome = outcome._replace(detail=f"{outcome.detail}; {renames.describe(gone)}")
        return outcome._replace(inputs=HISTORY)


def _judge(query: VersionQuery, context: CheckContext) -> Outcome | None:
    """None if nothing in the place has a word to say about the tool."""
    index, tool = index_of(query, context), tool_name(query.name)
    ranked = [(rank, it) for rank, it in index.witnesses if it.name == tool]
    unreadable = index.unreadable(tool)
    if not ranked:
        problems = [problem for _, problem in unreadable]
        return Outcome(Result.UNKNOWN, summary(problems)) if problems else None
    best = ranked[0][0]
    if problems := [problem for rank, problem in unreadable if rank < best]:
        return Outcome(Result.UNKNOWN, summary(problems))
    asked = tool_version(tool, query.version)
    judged = [it for rank, it in ranked if rank == best or it.path == query.place]
    for witness in judged:
        if has_version(witness.version, asked, is_floor=witness.is_floor):
            return Outcome(Result.PASS, _says(witness))
    foremost = [it for rank, it in ranked if rank == best]
    doubts = [problem for rank, problem in unreadable if rank == best]
    doubts += [f"{_says(it)}, which is no number" for it in foremost if not has_number(it.version)]
    if doubts:
        return Outcome(Result.UNKNOWN, summary(doubts))
    findings = wrong_versions(foremost, asked, context)
    findings = tuple(it._replace(expected=query.version) for it in findings)
    return Outcome(Result.FAIL, summary([_says(it) for it in foremost]), findings=findings)


def _says(witness: Declaration) -> str:
    return f"{witness.path} says {witness.version}"


TYPE = ToolVersion()
