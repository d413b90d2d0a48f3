"""CODE_REF: a definition or a range of lines is unchanged but for layout, comments and place."""

from dimag.evidence import line_ranges, named_code
from dimag.evidence.anchored_code import CodeEvidence, Target
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import Prepared
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence


class CodeRef(CodeEvidence):
    minds_changes = True

    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        if "::" in payload:
            return named_code.prepare(payload, context)
        if parts := line_ranges.RANGE.fullmatch(payload):
            return line_ranges.prepare(parts, context)
        raise DimError(
            f"'{payload}' names neither a definition nor lines",
            "Write it as CODE_REF:path::Name or CODE_REF:path:10-20. "
            "For a whole file, use COMMIT_REF:HEAD:path.",
        )

    def target(self, evidence: Evidence) -> Target:
        is_named = "::" in evidence.payload
        return named_code.NamedCode(evidence) if is_named else line_ranges.LineRange(evidence)


TYPE = CodeRef()
