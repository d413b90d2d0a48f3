"""EXEC_TRACE: a command that must succeed and print something."""

from dimag.evidence.command import Command
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import Prepared
from dimag.model.errors import FormatError
from dimag.model.evidence import Evidence, Outcome, Result
from dimag.model.patterns import compile_pattern
from dimag.model.traits import SEPARATOR

_WINDOW = 1 << 20
_OVERLAP = 1 << 16


class ExecTrace(Command):
    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        command, regex = self._split(payload)
        super().prepare(command, context)
        compile_pattern(regex)
        return Prepared(payload)

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        regex = self._split(evidence.payload)[1]
        search = _StreamSearch(regex)
        outcome = self.run(evidence, context, search.feed)
        if outcome.result is not Result.PASS:
            return outcome
        if search.finish():
            return Outcome(Result.PASS, "the output matches", outcome.output)
        return Outcome(Result.FAIL, f"the output does not match /{regex}/", outcome.output)

    def pattern(self, evidence: Evidence) -> str | None:
        return self._split(evidence.payload)[1]

    def _split(self, payload: str) -> tuple[str, str]:
        command, _, regex = payload.rpartition(SEPARATOR)
        if not (command.strip() and regex.strip()):
            raise FormatError(
                "EXEC_TRACE needs a command and a regex", "Write it as EXEC_TRACE:command :: regex."
            )
        return command, regex.strip()


class _StreamSearch:
    """Searches output of any length in bounded memory. A match can span 64 KiB."""

    def __init__(self, regex: str) -> None:
        self._whole = compile_pattern(regex)
        # Where the window ends the output does not, so `$` must not match there.
        self._unfinished = compile_pattern(f"(?:{regex})\\C")
        self._window = b""
        self._start = 0
        self._found = False

    def feed(self, chunk: bytes) -> None:
        if not self._found:
            self._window += chunk
            if len(self._window) > _WINDOW:
                self._found = self._unfinished.search(self._window, self._start) is not None
                # The byte before the start tells `^` whether a line begins there.
                self._window, self._start = self._window[-_OVERLAP - 1 :], 1

    def finish(self) -> bool:
        return self._found or self._whole.search(self._window, self._start) is not None


TYPE = ExecTrace()
