"""NO_PATTERN: every glob has files to look in, and none has code of that shape."""

from dimag.evidence.context import CheckContext
from dimag.evidence.file_rule import FileRule
from dimag.evidence.globbed import Globs, files_in
from dimag.evidence.pattern_search import PARSER, PatternEvidence, PatternSearcher
from dimag.evidence.survey import Survey
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.evidence import Finding
from dimag.model.text import count
from dimag.model.violations import MAX_VIOLATIONS, Violation

_QUOTED = 200


class NoPattern(PatternEvidence, FileRule):
    def search(self, globs: Globs, subject: str, context: CheckContext) -> Survey:
        if not files_in(globs, context):
            return Survey(inputs=(PARSER,))
        expected, violations, doubts, files = f"no code like {subject}", [], [], 0
        try:
            for path, searched in PatternSearcher.of(context).search(globs, subject):
                files += 1
                doubts += [searched.doubt] if searched.doubt else []
                for line, text, code, content in searched.occurrences:
                    finding = Finding(path, line, text[:_QUOTED], expected, code[:_QUOTED])
                    violations.append(Violation(finding, content))
                if len(violations) > MAX_VIOLATIONS:
                    break
        except (UnreadableError, FormatError) as error:
            return Survey(doubts=[error.message])
        return Survey(
            violations[: MAX_VIOLATIONS + 1],
            doubts,
            inputs=(PARSER,),
            when_kept=f"no match in {count(files, 'file')}",
        )


TYPE = NoPattern()
