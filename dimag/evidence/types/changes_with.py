"""CHANGES_WITH: a change that touches the left also touches the right."""

from collections.abc import Sequence

from dimag.evidence import user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.globbed import GlobbedEvidence, Globs, files_in, followed, typed_globs
from dimag.model.errors import DimError
from dimag.model.evidence import MAX_FINDINGS, Evidence, Finding, Outcome, Result, Skip
from dimag.model.paths import (
    excluded,
    fixed_part,
    included,
    is_glob,
    join_globs,
    matcher,
    split_globs,
)
from dimag.model.text import only_if

_SHOWN = 3


class ChangesWith(GlobbedEvidence):
    subject = "globs"
    example = "web/tools :: tools.json"

    def prepare_subject(self, subject: str, globs: Globs, context: CheckContext) -> str:
        typed = split_globs(subject)
        place = user_paths.from_root(typed[0], context)
        may_be_empty = (
            not typed[1:] and is_glob(place) and context.snapshot.under(fixed_part(place))
        )
        right = (place,) if may_be_empty and typed[0][0] != "!" else typed_globs(subject, context)
        if files_in(globs, context).keys() <= files_in(right, context).keys():
            raise DimError(
                "every file on the left is on the right too, so this cannot fail",
                "Name what else has to change, or leave the left out of the right with `!glob`.",
            )
        return join_globs(right)

    def followed_subject(self, subject: str, context: CheckContext) -> str:
        return join_globs(followed(tuple(split_globs(subject)), context))

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        return Outcome.skipped(Skip.NEVER_RUN, "only `dim check` judges it")

    def check_change(
        self, evidence: Evidence, paths: Sequence[str], context: CheckContext
    ) -> Outcome:
        left, right = self.split(evidence.payload)
        others = tuple(split_globs(right))
        partners = _fitting((*others, *followed(others, context)), paths)
        touched = _fitting((*left, *followed(left, context)), paths)
        if partners or not touched:
            return Outcome(Result.PASS, f"{partners[0]} changes too" if partners else "untouched")
        others = followed(others, context)
        # A glob may well be empty, as that of the changesets is after a release.
        if not any(is_glob(it) or context.snapshot.under(it) for it in included(others)):
            return Outcome(Result.UNKNOWN, f"no tracked file matches {right}")
        right = join_globs(others)
        shown = ", ".join(touched[:_SHOWN]) + only_if(touched[_SHOWN:], " and more")
        findings = (Finding(path, expected=f"a change to {right}") for path in touched)
        detail = f"the change touches {shown}, but not {right}"
        return Outcome(Result.FAIL, detail, findings=tuple(findings)[:MAX_FINDINGS])

    def paths(self, evidence: Evidence) -> list[str]:
        left, right = self.split(evidence.payload)
        return [*included(left), *included(split_globs(right))]


def _fitting(globs: Sequence[str], paths: Sequence[str]) -> list[str]:
    wanted = [matcher(glob) for glob in included(globs)]
    unwanted = [matcher(glob) for glob in excluded(globs)]
    return [
        path
        for path in paths
        if any(fits(path) for fits in wanted) and not any(fits(path) for fits in unwanted)
    ]


TYPE = ChangesWith()
