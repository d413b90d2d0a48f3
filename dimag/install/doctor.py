"""`dim doctor`: is everything working, and if not, what is the remedy?"""

import re
import stat
from collections.abc import Iterator
from enum import StrEnum
from importlib.util import find_spec
from typing import NamedTuple

from dimag.code import languages
from dimag.evidence.registry import type_named
from dimag.git.probe import probe
from dimag.git.upkeep import has_missing_objects
from dimag.install import hooks
from dimag.model.errors import DimError
from dimag.model.schema import ID, NEEDS_NEWER
from dimag.model.text import count, memories, only_if
from dimag.recall import semantic
from dimag.session import Session
from dimag.store.layout import SET_ASIDE, id_in
from dimag.store.refs import MEMORIES, abandoned_locks
from dimag.sync import remotes
from dimag.sync.exchange import backlog
from dimag.trust.ledger import LedgerError
from dimag.verify.approvals import waiting

_LOST = re.compile(r"git object \w+ is missing")


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"
    PROBLEM = "problem"


class Diagnosis(NamedTuple):
    topic: str
    health: Health
    detail: str
    remedy: str | None = None


def examine(session: Session) -> list[Diagnosis]:
    checks = (_store, _hooks, _sync, _ledger, _extras, _search)
    return [finding for check in checks for finding in check(session)]


def _store(session: Session) -> Iterator[Diagnosis]:
    repo = session.repo
    version = ".".join(map(str, repo.version))
    stored = memories(session.index.count())
    yield Diagnosis(
        "store", Health.OK, f"{stored}, through {repo.objects.name}, with git {version}"
    )
    for cache in (session.index, session.result_log):
        for path, reason in cache.set_aside().items():
            # What lies in that folder has a valid version in its place.
            health = Health.NOTE if path.startswith(SET_ASIDE) else Health.PROBLEM
            yield Diagnosis(
                "set aside", health, f"{path}: {reason}", _remedy(cache.ref, path, reason)
            )
    for problem in session.unmerged:
        yield Diagnosis("store", Health.PROBLEM, problem, "Mend that; any command then merges it.")
    if has_missing_objects(repo):
        fetch = (
            "Run `git fetch --refetch`"
            if repo.version >= (2, 36)
            # A plain clone would lack dim's refs.
            else "Make a `git clone --mirror --no-local` of the remote, copy the files of its "
            "objects/pack/ to the git dir's objects/pack/"
        )
        remedy = f"{fetch}, then delete the *.sqlite files in the git dir's dimag/."
        yield Diagnosis("store", Health.PROBLEM, "git objects of dim's refs are missing", remedy)
    for lock in abandoned_locks(repo, reftable=True):
        remedy = f"If no git is running, delete {lock}."
        yield Diagnosis("store", Health.PROBLEM, "a crashed process left a lock", remedy)


def _remedy(ref: str, path: str, reason: str) -> str:
    if NEEDS_NEWER in reason:
        return "Upgrade dim."
    if _LOST.fullmatch(reason):  # A purge would erase it for those who still have it.
        return "Get the missing objects back, as described below."
    removal = only_if(
        ID.fullmatch(id_in(path)) and ref == MEMORIES,
        f"; `dim purge {id_in(path)}` erases that memory",
    )
    return f"`git show {ref}:{path}` shows it{removal}."


def _hooks(session: Session) -> Iterator[Diagnosis]:
    repo = session.repo
    if not repo.config.flag("dimag.hooks", True):
        yield Diagnosis("hooks", Health.NOTE, "left alone, as asked", "`dim init` adds them.")
        return
    for state in hooks.states(repo):
        if not state.installed:
            remedy = "Run `dim init`, which adds it or prints the line to add."
            yield Diagnosis(
                "hooks", Health.PROBLEM, f"{state.event} is not installed: {state.how}", remedy
            )
        elif hooks.PROBE_ANSWER in (said := probe(hooks.entry_point(repo, state.event), repo.root)):
            yield Diagnosis("hooks", Health.OK, f"{state.event} fires ({state.how})")
        else:
            reason = said.rpartition("\n")[2] or "the hook ends before dim's block"
            remedy = "Run `dim uninstall`, then `dim init`."
            yield Diagnosis(
                "hooks", Health.PROBLEM, f"{state.event} does not reach dim: {reason}", remedy
            )


def _sync(session: Session) -> Iterator[Diagnosis]:
    repo = session.repo
    if not remotes.enrolled(repo):
        remedy = "`dim init --remote NAME` shares them."
        yield Diagnosis("sync", Health.NOTE, "this clone has the only copy of its memories", remedy)
    for remote in remotes.enrolled(repo):
        if remotes.comes_with_fetch(repo, remote):
            yield Diagnosis("sync", Health.OK, f"the refspec for {remote} is in place")
        else:
            detail = f"{remote} has no refspec, so `git fetch` brings no memories"
            yield Diagnosis("sync", Health.NOTE, detail, "Use `dim sync`.")
        if (lacking := backlog(repo, remote)).behind:
            health = Health.PROBLEM if lacking.purge else Health.NOTE
            yield Diagnosis(
                "sync", health, f"unpublished to {remote}: {lacking.description}", "Run `dim sync`."
            )
        else:
            yield Diagnosis("sync", Health.OK, f"everything is published to {remote}")


def _ledger(session: Session) -> Iterator[Diagnosis]:
    ledger = session.ledger
    try:
        answers = count(len(ledger.entries()), "answer")
    except LedgerError as error:
        yield Diagnosis("ledger", Health.PROBLEM, error.message, error.hint)
        return
    if ledger.path.exists() and stat.S_IMODE(ledger.path.stat().st_mode) & 0o077:
        yield Diagnosis(
            "ledger", Health.PROBLEM, "others can open it", f"Run `chmod 600 {ledger.path}`."
        )
    else:
        yield Diagnosis("ledger", Health.OK, f"{answers} in {ledger.path}")
    if requests := waiting(session, session.index.all()):
        detail = f"{count(len(requests), 'command')} awaiting approval"
        yield Diagnosis("ledger", Health.NOTE, detail, "Run `dim verify --trust`.")


def _extras(session: Session) -> Iterator[Diagnosis]:
    pieces = (piece for memory in session.index.all() for piece in memory.evidence)
    has_parsers = languages.is_available() and find_spec("ast_grep_py") is not None
    parsed = [piece for piece in pieces if type_named(piece.type).needs_parser(piece)]
    for extra, installed, needed, purpose in (
        ("code", has_parsers, bool(parsed), "evidence about definitions, patterns and imports"),
        ("mcp", find_spec("mcp") is not None, False, "`dim mcp`"),
    ):
        if installed:
            yield Diagnosis("extras", Health.OK, f"{extra} is installed")
        else:
            health = Health.PROBLEM if needed else Health.NOTE
            remedy = f"Run `pip install '.[{extra}]'` in your clone of dimag."
            yield Diagnosis("extras", health, f"{extra}, for {purpose}, is not installed", remedy)
    if languages.is_available() and (missing := languages.missing_families()):
        paths = (path for piece in parsed for path in piece.traits.reads(piece.payload))
        health = Health.PROBLEM if any(map(languages.lacks_grammar, paths)) else Health.NOTE
        detail = f"code has no grammar for {', '.join(languages.OPTIONAL[it] for it in missing)}"
        remedy = "Run `pip install '.[code]'` again in your clone of dimag."
        yield Diagnosis("extras", health, detail, remedy)


def _search(session: Session) -> Iterator[Diagnosis]:
    if not (folder := semantic.model_folder(session)):
        yield Diagnosis("search", Health.OK, "by words; `dim init --semantic` adds meaning")
        return
    try:
        semantic.load(folder)
    except DimError as error:
        yield Diagnosis("search", Health.PROBLEM, f"by words alone: {error.message}", error.hint)
    else:
        yield Diagnosis("search", Health.OK, f"by words and meaning, with the model in {folder}")
