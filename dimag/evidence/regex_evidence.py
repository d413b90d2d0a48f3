"""What the types that are written `globs :: regex` share."""

import re

from dimag.evidence.context import CheckContext
from dimag.evidence.globbed import GlobbedEvidence, Globs
from dimag.evidence.search import Query, Searcher
from dimag.model.evidence import Evidence
from dimag.model.patterns import compile_pattern


class RegexEvidence(GlobbedEvidence):
    def split(self, payload: str) -> tuple[Globs, str]:
        globs, regex = super().split(payload)
        compile_pattern(regex)
        return globs, regex

    def literal(self, text: str) -> str:
        return re.escape(text)

    def announce(self, evidence: Evidence, context: CheckContext) -> None:
        Searcher.of(context).expect(Query(*self.split(evidence.payload)))

    def pattern(self, evidence: Evidence) -> str | None:
        return self.split(evidence.payload)[1]
