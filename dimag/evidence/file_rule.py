"""What the rules that every one of some files has to keep share."""

from abc import ABC, abstractmethod

from dimag.evidence import renames
from dimag.evidence.context import CheckContext
from dimag.evidence.globbed import (
    GlobbedEvidence,
    Globs,
    blind_spots,
    files_in,
    followed,
    inputs_of,
)
from dimag.evidence.survey import Survey
from dimag.model.evidence import HISTORY, Evidence, Outcome


class FileRule(GlobbedEvidence, ABC):
    """It never passes on files that it did not see, and follows those that moved."""

    @abstractmethod
    def search(self, globs: Globs, subject: str, context: CheckContext) -> Survey:
        """Its `inputs` are what it read besides the files that fit the globs."""

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        return self.survey(evidence, context).outcome()

    def survey(self, evidence: Evidence, context: CheckContext) -> Survey:
        globs, subject = self.split(evidence.payload)
        files, unseen = files_in(globs, context), blind_spots(globs, context)
        if files and not unseen:
            found = self.search(globs, subject, context)
            known = None if found.inputs is None else (*inputs_of(globs, context), *found.inputs)
            return found._replace(inputs=known)
        found = self.search(followed(globs, context), subject, context)
        problem = "not all of its files could be found" if files else "no file to look at"
        return found._replace(
            doubts=[problem, *found.doubts],
            inputs=None if found.inputs is None else (*HISTORY, *found.inputs),
            moves=[*map(renames.describe, unseen), *found.moves],
            unseen=[*unseen, *found.unseen],
        )
