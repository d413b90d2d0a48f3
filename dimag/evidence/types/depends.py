"""DEPENDS: a manifest declares a package directly, at some version, or none does."""

import posixpath

from dimag.evidence import renames, user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.declarations import (
    DeclarationEvidence,
    VersionQuery,
    finding,
    index_of,
    summary,
    wrong_versions,
)
from dimag.evidence.placed import is_loose
from dimag.evidence.survey import Survey
from dimag.manifests.dependencies.declared import Declaration
from dimag.manifests.dependencies.linking import tool_version
from dimag.manifests.dependencies.names import wraps
from dimag.manifests.dependencies.ranges import has_number, has_version
from dimag.manifests.dependencies.readers import Authority, is_manifest, manifest_glob
from dimag.model.evidence import HISTORY, MAX_FINDINGS, Evidence, Finding, Input, Outcome, Result
from dimag.model.paths import ROOT, is_inside, is_under
from dimag.model.text import count, only_if
from dimag.model.violations import Violation

_MANIFESTS = Input.content(manifest_glob(Authority.TOOLCHAIN))


class Depends(DeclarationEvidence):
    usage = "Write it as DEPENDS:zod, DEPENDS:zod 3, DEPENDS:zod >=3.2 or DEPENDS:web :: !moment."

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        query = self.query(evidence.payload)
        if is_loose(evidence):
            query = _where_hoisted(query, context)
        manifests = index_of(query, context).manifests
        if not manifests:
            return _without_manifests(query, context)._replace(inputs=HISTORY)
        others = [it.path for it in manifests if not is_manifest(it.path) and is_inside(it.path)]
        return _judge(query, context)._replace(inputs=(_MANIFESTS, *map(Input.content, others)))

    def survey(self, evidence: Evidence, context: CheckContext) -> Survey | None:
        query = self.query(evidence.payload)
        if not query.is_negated:
            return None
        outcome = self.check(evidence, context)
        if outcome.result is not Result.FAIL:
            doubts = [outcome.detail] if outcome.result is Result.UNKNOWN else []
            return Survey((), doubts, outcome.inputs, outcome.detail)
        # A new version of the same package is no new violation.
        found = [Violation(it, query.name) for it in outcome.findings]
        doubts = index_of(query, context).doubts(query.name)
        return Survey(found, doubts, outcome.inputs, when_broken="declared at")


def _where_hoisted(query: VersionQuery, context: CheckContext) -> VersionQuery:
    """A folder may leave a package to the nearest manifest above it."""
    if index_of(query, context).named(query.name):
        return query
    every = index_of(query._replace(place=""), context).named(query.name)
    above = [it.path for it in every if is_under(query.place, posixpath.dirname(it.path) or ROOT)]
    return query._replace(place=above[-1]) if above else query


def _judge(query: VersionQuery, context: CheckContext) -> Outcome:
    index = index_of(query, context)
    named = index.named(query.name)
    if matches := [it for it in named if _has_asked_version(it, query)]:
        if not query.is_negated:
            return Outcome(Result.PASS, _says(matches[0]))
        findings = tuple(
            finding(it, f"no {query.name} {query.version}".strip(), context)._replace(
                found=f"{it.name} {it.version}".strip()
            )
            for it in matches[:MAX_FINDINGS]
        )
        return Outcome(Result.FAIL, summary([_says(it) for it in matches]), findings=findings)
    numbered = [it for it in named if has_number(it.version) and not wraps(it.name, query.name)]
    # A bare name beside a numbered one adds no version; alone, it leaves the version open.
    open_ended = [it for it in named if it.is_computed or not numbered]
    doubts = [f"{_says(it)}, which does not tell its version" for it in open_ended]
    if doubts := doubts + index.doubts(query.name):
        return Outcome(Result.UNKNOWN, summary(doubts))
    if numbered:
        detail = summary([_says(it) for it in numbered])
        findings = wrong_versions(numbered, query.version, context)
    else:
        paths = [it.path for it in index.manifests]
        where = paths[0] if len(paths) == 1 else f"any of {count(len(paths), 'manifest')}"
        detail = f"{query.name} is not declared in {where}"
        path = paths[0] if len(paths) == 1 else query.place or ROOT
        findings = (Finding(path, expected=query.name),)
    if query.is_negated:
        return Outcome(Result.PASS, detail)
    return Outcome(Result.FAIL, detail, findings=findings)


def _without_manifests(query: VersionQuery, context: CheckContext) -> Outcome:
    """With nothing to look in, a package is not declared, but its absence proves nothing."""
    place = query.place or ROOT
    result = Result.UNKNOWN if query.is_negated else Result.FAIL
    entries = context.snapshot.matching([place])
    if entries or place == ROOT:
        if hidden := [path for path, it in entries.items() if not it.is_file]:
            if place in hidden or any(map(is_manifest, hidden)):
                return Outcome(Result.UNKNOWN, f"{place} has only links or submodules to look in")
        detail = f"there is no manifest that dim reads{only_if(place != ROOT, f' in {place}')}"
        return Outcome(result, detail, findings=(Finding(place, expected=query.name),))
    user_paths.require_visible([place], context)
    gone = renames.missing(place, context)
    if query.is_negated and gone.replacement:
        there = _judge(query._replace(place=gone.replacement), context)
        if there.result is Result.FAIL:
            return there._replace(detail=f"{there.detail}; {renames.describe(gone)}")
    return Outcome(result, renames.describe(gone), findings=(gone,))


def _has_asked_version(declaration: Declaration, query: VersionQuery) -> bool:
    asked = tool_version(declaration.name, query.version)
    is_its_own = not wraps(declaration.name, query.name)
    return not asked or (is_its_own and has_version(declaration.version, asked))


def _says(declaration: Declaration) -> str:
    return f"{declaration.path} declares {declaration.name} {declaration.version}".strip()


TYPE = Depends()
