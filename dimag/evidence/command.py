"""What the three types that run a shell command share."""

import signal
from collections.abc import Callable
from typing import ClassVar

from dimag.evidence import inconclusive
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import EvidenceType, Prepared
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence, Input, Outcome, Result, Skip, Tier
from dimag.shell.operands import operands
from dimag.shell.parser import parse
from dimag.trust.exit_status import ExitStatus
from dimag.trust.gate import Refusal

_SIGNALS = {number.value: number.name for number in signal.Signals}


class Command(EvidenceType):
    setting: ClassVar[str] = "dimag.deepTimeout"
    default_limit: ClassVar[float] = 120

    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        script = parse(payload)
        if not script.is_complete:
            raise DimError(
                f"the command has an unclosed quote or block, or stops short: {payload}",
                "Try it in `sh` first.",
            )
        if not script.calls:
            raise DimError(f"the command runs nothing: {payload}", f"Write it as {self.form}.")
        return Prepared(payload)

    def announce(self, evidence: Evidence, context: CheckContext) -> None:
        self._limit(context)  # A bad setting is one error now, not one in each worker.

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        return self.run(evidence, context)

    def paths(self, evidence: Evidence) -> list[str]:
        named = (path for call in parse(evidence.command).calls for path in operands(call))
        return [word.text for word in named]

    def run(
        self,
        evidence: Evidence,
        context: CheckContext,
        on_output: Callable[[bytes], None] | None = None,
    ) -> Outcome:
        limit = self._limit(context)
        try:
            ended = context.gate.run(evidence, context.folder, limit, on_output)
        except (OSError, ValueError) as error:
            return Outcome(Result.UNKNOWN, f"the command could not be started: {error}")
        if isinstance(ended, Refusal):
            return Outcome.skipped(Skip.UNAPPROVED, ended.value)

        if reason := self._doubt(evidence, ended, limit, context):
            return Outcome(Result.UNKNOWN, reason, ended.output)
        result = Result.FAIL if ended.code else Result.PASS
        inputs = self.inputs(evidence, context)
        return Outcome(result, f"command exited {ended.code}", ended.output, inputs=inputs)

    def inputs(self, evidence: Evidence, context: CheckContext) -> tuple[Input, ...] | None:
        """Everything that the command reads, where that can be known."""
        return None

    def _doubt(
        self, evidence: Evidence, ended: ExitStatus, limit: float, context: CheckContext
    ) -> str | None:
        code, script, cheap = ended.code, parse(evidence.command), evidence.tier is Tier.CHEAP
        if code is None:
            return f"timed out after {limit:g} s; `git config {self.setting}` sets the limit"
        if code < 0:
            return f"ended by {_SIGNALS.get(-code, 'a signal')}"
        if code < 160 and code - 128 in _SIGNALS:
            return f"command exited {code}, as a shell does after {_SIGNALS[code - 128]}"
        if code in (126, 127):
            said = ended.errors.strip().rpartition("\n")[2].removeprefix("/bin/sh: 1: ")
            return f"command exited {code}: {said[:200] or 'its program was not found'}"
        if code == 124 and any(call.program == "timeout" for call in script.calls):
            return "timed out under its own `timeout`"
        about_exit = inconclusive.about_failure if code else inconclusive.about_pass
        return inconclusive.about_checkout(script, context) or about_exit(
            script, ended.errors, context, cheap=cheap
        )

    def _limit(self, context: CheckContext) -> float:
        return context.repo.config.seconds(self.setting, self.default_limit) or float("inf")
