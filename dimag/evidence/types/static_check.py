"""STATIC_CHECK: a quick shell command, which the hooks run."""

from dimag.evidence.command import Command
from dimag.evidence.context import CheckContext
from dimag.model.evidence import Evidence, Input
from dimag.shell.inputs import closed_inputs


class StaticCheck(Command):
    form = "STATIC_CHECK:command"
    setting = "dimag.cheapTimeout"
    default_limit = 15

    def inputs(self, evidence: Evidence, context: CheckContext) -> tuple[Input, ...] | None:
        sparse = context.repo.config.flag("core.sparseCheckout")
        return None if sparse else closed_inputs(evidence.payload)


TYPE = StaticCheck()
