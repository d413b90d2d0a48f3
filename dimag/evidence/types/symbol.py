"""SYMBOL: a name is still defined, in its file or where it moved."""

from dimag.evidence import named_code
from dimag.evidence.anchored_code import CodeEvidence, Target
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import Fill, Prepared
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence


class Symbol(CodeEvidence):
    minds_changes = False

    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        if "::" not in payload:
            raise DimError(
                f"'{payload}' is not path::Name",
                "Write it as SYMBOL:src/cart.py::Cart.total, with two colons before the name.",
            )
        return named_code.prepare(payload, context)

    def filled(self, evidence: Evidence, fill: Fill) -> Evidence:
        """With no anchor there is no move to follow, so it has to be in that very file."""
        path, _, name = evidence.payload.partition("::")
        return Evidence("DEFINES", fill(f"{path.strip()} :: {name.strip()}", str))

    def target(self, evidence: Evidence) -> Target:
        return named_code.NamedCode(evidence)


TYPE = Symbol()
