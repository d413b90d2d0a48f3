"""PATTERN: some of the files has code of that shape."""

from dimag.evidence.context import CheckContext
from dimag.evidence.globbed import files_in, no_match
from dimag.evidence.pattern_search import PARSER, PatternEvidence, PatternSearcher
from dimag.evidence.survey import Survey
from dimag.model.evidence import Evidence, Input, Outcome, Result


class HasPattern(PatternEvidence):
    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        globs, pattern = self.split(evidence.payload)
        files, doubts, read = [], [], (Input.content(*globs), PARSER)
        if files_in(globs, context):
            for path, searched in PatternSearcher.of(context).search(globs, pattern):
                if searched.occurrences and not searched.is_broken:
                    detail = f"found at {path}:{searched.occurrences[0].line}"
                    return Outcome(Result.PASS, detail, inputs=read)
                files.append(path)
                doubts += [searched.doubt] if searched.doubt else []
        if doubts:
            return Survey(doubts=doubts, inputs=read).outcome()
        failure = no_match(globs, files, f"code like {pattern}", context)
        return failure._replace(inputs=(*(failure.inputs or ()), PARSER))


TYPE = HasPattern()
