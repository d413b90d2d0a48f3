"""All that breaks a rule, as one look at the code finds it."""

from collections.abc import Sequence
from typing import NamedTuple

from dimag.model.evidence import MAX_FINDINGS, Finding, Input, Outcome, Result
from dimag.model.text import only_if
from dimag.model.violations import Violation

_SHOWN = 3


class Survey(NamedTuple):
    violations: Sequence[Violation] = ()
    doubts: Sequence[str] = ()
    """Why there may be more, such as a file that does not parse. With any, there is no pass."""
    inputs: tuple[Input, ...] | None = None
    """Everything that was read, if that is known."""
    when_kept: str = ""
    """The detail of a pass."""
    when_broken: str = "found at"
    """What the places follow in the detail of a failure."""
    moves: Sequence[str] = ()
    """What is no longer where the evidence says, which a failure mentions too."""
    unseen: Sequence[Finding] = ()

    def outcome(self) -> Outcome:
        if self.violations:
            return self._failure([it.finding for it in self.violations])
        if not self.doubts:
            return Outcome(Result.PASS, self.when_kept, inputs=self.inputs)
        detail = "; ".join([*self.doubts[:_SHOWN], *self.moves])
        detail += only_if(self.doubts[_SHOWN:], f"; and {len(self.doubts) - _SHOWN} more")
        return Outcome(Result.UNKNOWN, detail, inputs=self.inputs, findings=tuple(self.unseen))

    def _failure(self, findings: list[Finding]) -> Outcome:
        firsts: dict[str, Finding] = {}
        for finding in findings:
            firsts.setdefault(finding.path, finding)
        shown = list(firsts.values())[:_SHOWN]
        places = ", ".join(it.place for it in shown)
        more = only_if(len(firsts) > _SHOWN or len(set(findings)) >= MAX_FINDINGS, " and more")
        return Outcome(
            Result.FAIL,
            "; ".join([f"{self.when_broken} {places}{more}", *self.moves]),
            "\n".join(f"{it.place}: {it.text}" for it in shown),
            inputs=self.inputs,
            findings=tuple(dict.fromkeys(findings))[:MAX_FINDINGS],
        )
