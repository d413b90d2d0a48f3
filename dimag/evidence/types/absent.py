"""ABSENT: every glob has files to look in, and none has a match."""

from dimag.evidence.context import CheckContext
from dimag.evidence.file_rule import FileRule
from dimag.evidence.globbed import Globs, files_in
from dimag.evidence.regex_evidence import RegexEvidence
from dimag.evidence.search import Query, Searcher
from dimag.evidence.survey import Survey
from dimag.model.text import count


class Absent(RegexEvidence, FileRule):
    def search(self, globs: Globs, subject: str, context: CheckContext) -> Survey:
        query, searcher = Query(globs, subject), Searcher.of(context)
        expected = f"no match for {subject}"
        return Survey(
            [
                it._replace(finding=it.finding._replace(expected=expected))
                for it in searcher.violations(query)
            ],
            searcher.doubts(query),
            inputs=(),
            when_kept=f"no match in {count(len(files_in(globs, context)), 'file')}",
        )


TYPE = Absent()
