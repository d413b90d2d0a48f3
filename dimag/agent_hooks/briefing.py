"""What an agent is told when it starts: what its instruction files do not say, or get wrong."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from dimag.agent_hooks import wording
from dimag.deadline import OutOfTimeError, time_limit
from dimag.instructions.lint import LintFinding, lint
from dimag.instructions.results import Verdict
from dimag.markdown import files
from dimag.markdown.files import Source
from dimag.model.errors import DimError
from dimag.model.imported import identity
from dimag.model.memory import Memory, Status
from dimag.model.paths import is_under
from dimag.recall.brief import brief
from dimag.recall.refresh import refreshed
from dimag.session import Session

_TOKENS = 1200
_LINT_SECONDS = 15
_MIN_QUOTED = 12


def at_the_start(session: Session, loads: Sequence[str], folder: Path) -> str:
    sources = files.read_usual(session.repo, session.warn)
    here = folder.resolve()
    down = [it for it in (*reversed(here.parents), here) if it.is_relative_to(session.repo.root)]
    loaded = [file for it in down for file in _loaded(session, sources, loads, it)]
    wrong = None
    with suppress(OutOfTimeError), time_limit(_LINT_SECONDS):
        wrong = _corrections(session, sources, loaded)
    paths, text = {it.path for it in loaded}, identity("\n".join(it.text for it in loaded))

    def is_in_a_file(memory: Memory) -> bool:
        if memory.origin and not memory.origin.is_reworded:
            if session.presence(memory).file in paths:
                return True
        # As in the block that `dim generate-context` writes, or in a copy of the file.
        said = identity(memory.origin.text if memory.origin else memory.claim)
        is_reworded = memory.origin and memory.origin.is_reworded
        return len(said) >= _MIN_QUOTED and said in text and not is_reworded

    known = [it for it in session.index.all() if loaded and is_in_a_file(it)]
    # The file says it, but not that it fails. Lint tells that only of the details.
    doubtful = [it for it in known if it.chosen_evidence or wrong is None]
    failing = {it.memory.id for it in refreshed(session, doubtful) if it.status is Status.STALE}
    silent = {it.id for it in known} - failing
    told = brief(
        session, [], _TOKENS, general=True, anywhere=True, leave_out=lambda it: it.id in silent
    ).text
    guardrails, rest = ("", told)
    if told.startswith("## Guardrails"):
        guardrails, _, rest = told.partition("\n\n")
    parts = filter(None, (guardrails, wording.corrections(wrong or ()), rest))
    return wording.notes("this repository", "\n\n".join(parts))


def _loaded(
    session: Session, sources: Sequence[Source], loads: Sequence[str], folder: Path
) -> list[Source]:
    """Those in a folder that the client gives the agent, with the files that they import."""
    repo, seen, found = session.repo, set[Path](), list[Source]()
    for choices in loads:
        name = next((it for it in choices.split("|") if (folder / it).exists()), None)
        if name and (file := files.real_file(folder / name, repo)):
            with suppress(DimError):
                found += files.with_imports(file, repo, seen)
        elif name:
            top = (folder / name).relative_to(repo.root).as_posix()
            found += [it for it in sources if is_under(it.path, top)]
    return found


def _corrections(
    session: Session, sources: Sequence[Source], loaded: Sequence[Source]
) -> list[LintFinding]:
    """Those of the files that it has been given come first. A decision record is only history."""
    wanted = {it.path: it for it in (*loaded, *sources) if not it.is_decision}
    found = lint(session, list(wanted.values()), None, None).findings if wanted else []
    return [it for it in found if it.level is Verdict.STALE and it.kind != "memory"]
