"""PATTERN: some of the files has code of that shape."""

from dimag.evidence import renames
from dimag.evidence.context import CheckContext
from dimag.evidence.globbed import blind_spots, files_in, inputs_of
from dimag.evidence.pattern_search import PARSER, PatternEvidence, PatternSearcher
from dimag.evidence.survey import Survey
from dimag.model.evidence import HISTORY, Evidence, Finding, Input, Outcome, Result
from dimag.model.paths import join_globs
from dimag.model.text import count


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
        unseen = blind_spots(globs, context)
        reasons, findings = [renames.describe(gone) for gone in unseen], list(unseen)
        if files or not unseen:
            where = files[0] if len(files) == 1 else count(len(files), "file")
            reasons.insert(0, f"no match in {where}")
            path = files[0] if len(files) == 1 else join_globs(globs)
            findings.insert(0, Finding(path, expected=f"code like {pattern}"))
        inputs = (*(HISTORY if unseen else inputs_of(globs, context)), PARSER)
        return Outcome(Result.FAIL, "; ".join(reasons), inputs=inputs, findings=tuple(findings))


TYPE = HasPattern()
