"""STATIC_CHECK: a quick shell command, which the hooks run."""

from dimag.evidence.command import Command
from dimag.evidence.context import CheckContext
from dimag.model.evidence import Evidence, Input
from dimag.shell.inputs import closed_inputs


class StaticCheck(Command):
    def command_inputs(self, evidence: Evidence, context: CheckContext) -> tuple[Input, ...] | None:
        sparse = context.repo.config.flag("core.sparseCheckout")
        return None if sparse else closed_inputs(evidence.payload)

    def without_shell(self, evidence: Evidence, context: CheckContext) -> list[Evidence]:
        from dimag.evidence.equivalents import shell_free

        return shell_free(evidence.command, context.repo.root)


TYPE = StaticCheck()
