"""COUNT: the number of files, folders or matches compares so."""

import re

from dimag.evidence import renames, user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.counting import Quota, counted_paths
from dimag.evidence.globbed import blind_spots, filled_globs, followed, inputs_of, typed_globs
from dimag.evidence.protocol import EvidenceType, Fill, Prepared
from dimag.evidence.search import MatchCount, Searcher
from dimag.evidence.survey import Survey
from dimag.model.errors import DimError
from dimag.model.evidence import HISTORY, MAX_FINDINGS, Evidence, Finding, Input, Outcome, Result
from dimag.model.paths import ROOT, alternatives, fixed_part, included, is_glob, join_globs
from dimag.model.text import count, only_if
from dimag.model.traits import SEPARATOR
from dimag.model.violations import MAX_VIOLATIONS, Violation

_SHOWN = 3


class Count(EvidenceType):
    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        quota = Quota.parse(payload)
        if quota.operator == ">=" and not quota.limit:
            raise DimError("every number is >= 0, so this cannot fail", "Raise the limit.")
        typed = payload.partition(SEPARATOR)[2].strip()
        if quota.regex:
            searched = typed_globs(typed.partition(SEPARATOR)[0], context)
            return Prepared(str(quota._replace(globs=searched)))
        # One name with spaces in it needs no quotes.
        is_one_name = " " in typed and context.snapshot.tracks(context.prefix + typed)
        globs = (_from_root(it, context) for it in ([typed] if is_one_name else quota.globs))
        quota = quota._replace(globs=tuple(globs))
        for glob in included(quota.query.globs):
            if context.snapshot.submodule_above(glob) or _is_out_of_place(glob, quota, context):
                raise user_paths.no_such_path(fixed_part(glob), context)
        return Prepared(str(quota))

    def announce(self, evidence: Evidence, context: CheckContext) -> None:
        if (quota := Quota.parse(evidence.payload)).regex:
            Searcher.of(context).expect(quota.query)

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        quota = Quota.parse(evidence.payload)
        if not (unseen := _unseen(quota, context)):
            return _judged(quota, context)._replace(inputs=_inputs(quota, context))
        outcome = _judged(_followed(quota, context), context)
        reasons = [renames.describe(gone) for gone in unseen]
        if outcome.result is not Result.FAIL:
            detail = "; ".join(["not all of its files could be found", *reasons])
            return Outcome(Result.UNKNOWN, detail, inputs=HISTORY, findings=tuple(unseen))
        total, *hits = outcome.findings
        if not all(gone.replacement for gone in unseen):
            total = total._replace(replacement=None)
        return outcome._replace(
            detail="; ".join([outcome.detail, *reasons]),
            inputs=HISTORY,
            findings=(total, *hits, *unseen)[:MAX_FINDINGS],
        )

    def survey(self, evidence: Evidence, context: CheckContext) -> Survey:
        """Where none are allowed, each is a violation. Otherwise the distance to the limit is."""
        typed = Quota.parse(evidence.payload)
        unseen, quota = _unseen(typed, context), _followed(typed, context)
        searcher, where = Searcher.of(context), join_globs(quota.globs)
        paths, (number, doubt) = _counted(quota, context)
        survey = Survey(
            doubts=[*map(renames.describe, unseen), *filter(None, [doubt])],
            inputs=HISTORY if unseen else _inputs(quota, context),
        )
        if not evidence.forbids:
            total = Finding(where, None, "", quota.expected, str(number))
            side = "too many" if number >= quota.limit else "too few"
            return survey._replace(
                violations=[Violation(total, side)]
                * min(quota.distance(number), MAX_VIOLATIONS + 1),
                when_broken=f"{number} is {side} in",
            )
        lines = searcher.violations(quota.query) if quota.regex else []
        return survey._replace(violations=[*lines, *(Violation(Finding(it)) for it in paths)])

    def filled(self, evidence: Evidence, fill: Fill) -> Evidence:
        quota = Quota.parse(evidence.payload)
        globs, regex = filled_globs(quota.globs, fill), fill(quota.regex, re.escape)
        return Evidence(evidence.type, str(quota._replace(globs=globs, regex=regex)))

    def reanchor(self, evidence: Evidence, context: CheckContext) -> Prepared | None:
        quota = Quota.parse(evidence.payload)
        moved = _followed(quota, context)
        return Prepared(str(moved)) if moved != quota else None

    def paths(self, evidence: Evidence) -> list[str]:
        return included(Quota.parse(evidence.payload).query.globs)

    def pattern(self, evidence: Evidence) -> str | None:
        return Quota.parse(evidence.payload).regex or None


def _from_root(typed: str, context: CheckContext) -> str:
    sign, glob = ("!", typed[1:]) if typed.startswith("!") else ("", typed)
    path = user_paths.from_root(glob, context)
    return sign + path + only_if(glob.endswith("/") and path != ROOT, "/")


def _is_out_of_place(glob: str, quota: Quota, context: CheckContext) -> bool:
    """Whether there is nowhere to count. `== 0 :: yarn.lock` says just that, and is fine."""
    if any(context.snapshot.under(fixed_part(it)) for it in alternatives(glob)):
        return False
    return is_glob(glob) or not quota.allows(0) or quota.allows(1)


def _unseen(quota: Quota, context: CheckContext) -> list[Finding]:
    """A search needs files to look in. To count files, their folder is enough."""
    if quota.regex:
        return blind_spots(quota.query.globs, context)
    globs = included(quota.query.globs)
    user_paths.require_visible(globs, context)
    gone = []
    for glob in globs:
        moved = [it for it in alternatives(glob) if renames.renamed(it, context)]
        if moved or _is_out_of_place(glob, quota, context):
            gone += [glob] if not moved or renames.renamed(glob, context) else moved
    return [renames.missing(glob, context) for glob in gone]


def _inputs(quota: Quota, context: CheckContext) -> tuple[Input, ...]:
    """A folder can move though nothing in it fits the glob, so one of its files is watched."""
    folders = {fixed_part(it) for glob in included(quota.query.globs) for it in alternatives(glob)}
    firsts = (next(iter(context.snapshot.under(it)), None) for it in sorted(folders - {ROOT}))
    return (*inputs_of(quota.query.globs, context), *(Input.content(it) for it in firsts if it))


def _followed(quota: Quota, context: CheckContext) -> Quota:
    globs = (
        it + only_if(typed.endswith("/"), "/")
        for typed, glob in zip(quota.globs, quota.query.globs, strict=True)
        for it in followed((glob,), context)
    )
    return quota._replace(globs=tuple(globs))


def _counted(quota: Quota, context: CheckContext) -> tuple[list[str], MatchCount]:
    """With the paths, if it is those that are counted."""
    if quota.regex:
        return [], Searcher.of(context).count(quota.query)
    paths = counted_paths(quota, context)
    return paths, MatchCount(len(paths))


def _judged(quota: Quota, context: CheckContext) -> Outcome:
    searcher, where = Searcher.of(context), join_globs(quota.globs)
    paths, (number, doubt) = _counted(quota, context)
    if doubt and not quota.is_settled_by(number):
        return Outcome(Result.UNKNOWN, doubt)
    if quota.regex:
        detail = f"{only_if(doubt, 'at least ')}{count(number, 'match', 'matches')} in {where}"
    else:
        detail = f"{count(number, 'folder' if quota.counts_folders else 'file')} in {where}"
    if quota.allows(number):
        return Outcome(Result.PASS, detail)
    replacement = str(number) if quota.operator == "==" and not doubt else None
    total = Finding(where, None, "", quota.expected, str(number), replacement)
    hits = []
    if number and number >= quota.limit and quota.operator in ("==", "<", "<="):
        if quota.regex:
            hits = searcher.all_hits(quota.query, MAX_FINDINGS - 1)
        elif quota.allows(0) and not quota.allows(
            1
        ):  # Otherwise there is no telling which are too many.
            hits = [Finding(it) for it in paths[: MAX_FINDINGS - 1]]
    places = ", ".join(hit.place for hit in hits[:_SHOWN]) + only_if(hits[_SHOWN:], " and more")
    return Outcome(
        Result.FAIL,
        detail + only_if(hits, f": {places}"),
        "\n".join(f"{hit.place}: {hit.text}" for hit in hits[:_SHOWN] if hit.line),
        findings=(total, *hits),
    )


TYPE = Count()
