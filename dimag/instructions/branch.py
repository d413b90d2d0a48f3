"""Which findings a branch is to blame for."""

from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.git import changes
from dimag.git.ancestry import Ancestry
from dimag.instructions.results import Judged
from dimag.model.evidence import Evidence, Result


class Branch:
    def __init__(self, base: str, today: CheckContext) -> None:
        fork = changes.fork_point(today.repo, base)
        self._before = today.about(today.at(fork))
        self._inherited = Ancestry(today.repo, fork)

    def caused(self, judged: Judged) -> bool:
        """It wrote the detail, or it broke what held where it began."""
        if not (judged.baseline and self._inherited.contains(judged.baseline)):
            return True
        return judged.evidence is not None and self.broke(judged.evidence)

    def broke(self, piece: Evidence) -> bool:
        return registry.check(piece, self._before).result is Result.PASS
