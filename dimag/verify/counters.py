"""Counter-examples: text that, added to a file, has to break a claim."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from dimag.evidence import registry
from dimag.git.altered import AlteredSnapshot
from dimag.git.listing import would_be_ignored
from dimag.git.worktree import WorkTreeSnapshot
from dimag.model.decoding import decode, is_plain_utf8
from dimag.model.errors import FormatError
from dimag.model.evidence import Evidence
from dimag.model.paths import ROOT, is_inside
from dimag.model.traits import SEPARATOR, Tier
from dimag.session import Session
from dimag.trust.approval import Approval
from dimag.verify.comparison import Sides, effects_of

MAX_LENGTH = 4096
_FORM = "Write it as 'src/x.py :: eval(text)', with a space on both sides of the colons."


class CounterExample(NamedTuple):
    path: str
    text: str

    @classmethod
    def parse(cls, written: str) -> "CounterExample":
        path, _, text = written.partition(SEPARATOR)
        if not (path.strip() and text.strip()) or "\0" in written:
            raise FormatError(f"the counter-example '{written}' is not `path :: text`", _FORM)
        if len(written) > MAX_LENGTH:
            raise FormatError(f"a counter-example has over {MAX_LENGTH} characters", "Shorten it.")
        return cls(path.strip(), text.rstrip())

    def __str__(self) -> str:
        return f"{self.path}{SEPARATOR}{self.text}"

    @property
    def as_command(self) -> Evidence:
        """A command such as `make` would run it, so it needs an approval of its own."""
        return Evidence("COUNTER", str(self))


class Trial(NamedTuple):
    caught_by: list[Evidence]
    doubts: list[str]
    """What the evidence that neither passed nor caught it said."""
    is_untried: bool
    """A command could not be tried, and may yet catch it."""


def trial(example: CounterExample, pieces: Sequence[Evidence], session: Session) -> Trial:
    """On a copy of the work tree. Slow commands run only if nothing else catches it."""
    base = session.work_tree
    altered = AlteredSnapshot(base, {example.path: _with_added(example, base)})
    change = Sides(AlteredSnapshot(base, {}), altered, [example.path])
    for piece in (it for it in pieces if it.is_command):
        if example.path in map(posixpath.normpath, Approval.of(piece, base.repo.root).scripts):
            raise FormatError(
                f"the counter-example changes {example.path}, which is the check itself",
                "Add the text to a file that the script looks at.",
            )
    is_approved = not session.gate().refusal(example.as_command, session.repo.root)
    allowed = [it for it in pieces if is_approved or not may_run_it(it, session)]
    quick = [it for it in allowed if it.tier is Tier.CHEAP or it.traits.judges_change]
    is_untried = len(allowed) < len(pieces)
    doubts = ["a command could run its text, which was not typed here"] * is_untried
    for group in (quick, [it for it in allowed if it.tier is Tier.DEEP]):
        effects = effects_of(change, group, session, dict)
        if caught := [it for it in group if it.digest in effects.broken]:
            return Trial(caught, [], is_untried=False)
        for piece in group:
            if outcome := effects.unchecked.get(piece.digest):
                doubts.append(f"{piece.type}: {outcome.detail}")
            elif piece.is_command and piece.digest in effects.old:
                doubts.append(f"`{piece.command}` fails without it too")
            is_untried |= piece.is_command and piece.digest in effects.unchecked | effects.old
    return Trial([], doubts, is_untried)


def may_run_it(piece: Evidence, session: Session) -> bool:
    """Any command may, but for those that are known only to read, such as grep."""
    kind = registry.type_named(piece.type)
    return piece.is_command and kind.command_inputs(piece, session.context) is None


def _with_added(example: CounterExample, base: WorkTreeSnapshot) -> bytes:
    path = example.path
    if path == ROOT or not is_inside(path) or ".git" in path.lower().split("/"):
        raise FormatError(f"'{path}' is no file of the repository", _FORM)
    found = base.under(path)
    above = (path[:at] for at, char in enumerate(path) if char == "/")
    if any(it != path or not found[it].is_file for it in found) or any(map(base.has_file, above)):
        raise FormatError(f"'{path}' is not a regular file", "Name a file. It need not exist yet.")
    if not found and would_be_ignored(base.repo.git, path):
        raise FormatError(f"git ignores '{path}', so no check sees it", "Name another file.")
    content = base.read(path, found[path]) if found else b""
    if not is_plain_utf8(content):
        content = decode(content).text.encode(errors="replace")
    gap = b"\n" if content and not content.endswith(b"\n") else b""
    return content + gap + example.text.encode(errors="replace") + b"\n"
