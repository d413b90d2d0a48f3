"""What the three types that run a shell command share."""

import posixpath
import re
import signal
from collections.abc import Callable

from dimag.evidence import inconclusive
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import EvidenceType, Prepared
from dimag.model.errors import DimError
from dimag.model.evidence import MAX_FINDINGS, Evidence, Finding, Outcome, Result, Skip
from dimag.model.paths import is_inside
from dimag.model.traits import Tier
from dimag.shell.operands import operands
from dimag.shell.parser import parse
from dimag.trust.exit_status import ExitStatus
from dimag.trust.gate import Refusal, Withheld

_LIMITS = {Tier.CHEAP: ("dimag.cheapTimeout", 15), Tier.DEEP: ("dimag.deepTimeout", 120)}
_PLACE = re.compile(r"([\w./@+-]*\w)(?::([0-9]{1,9}))?")
_LINE_START = re.compile(r"(?m)^([^:\n]+):([0-9]{1,9})?")  # As grep prints it, spaces and all.
_SIGNALS = {number.value: number.name for number in signal.Signals}


class Command(EvidenceType):
    """A type whose traits have a `command`. As it stands, exit status 0 is a pass."""

    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        script = parse(payload)
        if not script.is_complete:
            raise DimError(
                f"the command has an unclosed quote or block, or stops short: {payload}",
                "Try it in `sh` first.",
            )
        if not script.calls:
            raise DimError(f"the command runs nothing: {payload}", "Give a shell command.")
        return Prepared(payload)

    def announce(self, evidence: Evidence, context: CheckContext) -> None:
        _limit(evidence, context)  # A bad setting is one error now, not one in each worker.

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
        limit = _limit(evidence, context)
        try:
            ended = context.gate.run(evidence, context.snapshot, context.folder, limit, on_output)
        except (OSError, ValueError) as error:
            return Outcome(Result.UNKNOWN, f"the command could not be started: {error}")
        if isinstance(ended, Refusal):
            return Outcome.skipped(Skip.UNAPPROVED, ended.value)
        if isinstance(ended, Withheld):
            return Outcome.skipped(Skip.UNAPPROVED, ended.reason)

        if reason := self._why_inconclusive(evidence, ended, limit, context):
            return Outcome(Result.UNKNOWN, reason, ended.output, exit_status=ended.code)
        result = Result.FAIL if ended.code else Result.PASS
        inputs = self.command_inputs(evidence, context)
        findings = _places_in(ended.output, context) if ended.code else ()
        detail = f"command exited {ended.code}"
        return Outcome(result, detail, ended.output, inputs=inputs, findings=findings)

    def _why_inconclusive(
        self, evidence: Evidence, ended: ExitStatus, limit: float, context: CheckContext
    ) -> str | None:
        code, script, cheap = ended.code, parse(evidence.command), evidence.tier is Tier.CHEAP
        if code is None:
            setting, _ = _LIMITS[evidence.tier]
            return f"timed out after {limit:g} s; `git config {setting}` sets the limit"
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


def _limit(evidence: Evidence, context: CheckContext) -> float:
    return context.repo.config.seconds(*_LIMITS[evidence.tier]) or float("inf")


def _places_in(output: str, context: CheckContext) -> tuple[Finding, ...]:
    """The tracked files that a command names. Its words are left out, as findings get published."""
    named = dict.fromkeys([*_LINE_START.findall(output), *_PLACE.findall(output)])
    places = (
        Finding(path, int(line or 0) or None)
        for written, line in named
        if is_inside(path := posixpath.normpath(written)) and context.snapshot.has_file(path)
    )
    return tuple(dict.fromkeys(places))[:MAX_FINDINGS]
