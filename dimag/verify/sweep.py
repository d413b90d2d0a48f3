"""The cheap tier for the whole store, at the cost of what has changed since the last time."""

import math
from typing import NamedTuple

from dimag.git import footprints
from dimag.model import lifecycle
from dimag.model.memory import Memory
from dimag.model.paths import with_their_folders
from dimag.model.values import Json, MemoryId, Oid, digest
from dimag.session import Session
from dimag.store.watchlist import Sleepers
from dimag.verify import engine, reuse
from dimag.verify.dormancy import COMMITS, LEDGER, Dormancy, Facts
from dimag.verify.report import Report


class Swept(NamedTuple):
    report: Report
    """Of the memories that had to be looked at. No other has changed its status."""
    others: Sleepers
    new_commands: int = 0
    """For a hook, how many are new to await approval."""

    @property
    def is_empty(self) -> bool:
        return not (self.report.memories or self.others.has_any)

    def exit_code(self, *, strict: bool = False) -> int:
        if self.others.has_stale:
            return 2
        return self.report.exit_code(strict=strict) or 3 * (strict and self.others.has_gaps)


def sweep(
    session: Session,
    *,
    every: bool = False,
    fresh: bool = False,
    jobs: int | None = None,
    for_hook: bool = False,
) -> Swept:
    """With `every` or `fresh`, dormant memories are looked at too. A hook keeps to its budget."""
    budget = session.repo.config.seconds("dimag.hookBudget", 5) if for_hook else math.inf
    if for_hook and (session.repo.git_dir / "SQUASH_MSG").exists():
        # Only now is it sure that the squashed commits are at hand, to note what is foreign.
        session.foreign_code.found_in(session.work_tree)
    watchlist = session.checks.watchlist
    before, mark = watchlist.mark(), _mark(session)
    facts = Facts(session)
    woken = _woken(session, facts, before, mark, for_hook=for_hook)
    others = Sleepers() if woken is None or every or fresh else watchlist.tally(but=woken)
    if woken is None or not watchlist.has_mark():
        woken, every, others = set(watchlist.ids()), True, Sleepers()
    loaded = session.index.all(forgotten=True) if every or fresh else session.index.with_ids(woken)
    memories = [it for it in loaded if not it.forgotten]
    done = engine.run(
        session,
        memories,
        fresh=fresh,
        jobs=jobs,
        budget=budget,
        takes_turns=True,
        fingerprints=facts.files,
    )
    new_commands = _tell_of_skips(session, done.report) if for_hook else 0
    if not done.is_overtaken:
        _end(session, (before, mark), woken, loaded, done, for_hook=for_hook)
    return Swept(done.report, others, new_commands)


def _mark(session: Session) -> Json:
    """How things are before anything is checked, so that the next sweep sees every later change."""
    repo, stamp = session.repo, Facts(session, session.opened_ns).files.of_file
    return {
        "conditions": digest(reuse.conditions(session), sorted(repo.shallow_commits)),
        "memories": repo.refs.get(session.index.ref),
        "ledger": stamp(str(session.ledger.path.resolve())),
        "files": footprints.look(session.work_tree, stamp, session.checks.watchlist.paths_if_few),
    }


def _woken(
    session: Session, facts: Facts, then: Json, now: Json, *, for_hook: bool
) -> set[MemoryId] | None:
    """The memories that have to be looked at. None if that is all of them."""
    watchlist, last = session.checks.watchlist, session.checks.watchlist.last_sweep()
    is_clock_set_back = last and last.at > session.now + lifecycle.CONFIRMATION_STEP
    if not then or then["conditions"] != now["conditions"] or is_clock_set_back:
        return None
    edited = session.index.changed_since(then["memories"])
    paths = footprints.since(then["files"], now["files"], session.work_tree)
    if edited is None or paths is None:
        return None
    places = with_their_folders(paths)
    places |= {COMMITS} if then["files"]["head"] != now["files"]["head"] else set()
    places |= {LEDGER} if then["ledger"] != now["ledger"] or not now["ledger"] else set()
    inputs = watchlist.inputs_at(places)
    session.context.ancestry.expect(Oid(name) for _, kind, name, _ in inputs if kind == "ancestor")
    changed = [
        number
        for number, kind, name, was in inputs
        # git will not tell of the next change to a file that it no longer tracks.
        if facts.of(kind, name) != was or (name in paths and not session.work_tree.tracks(name))
    ]
    return {*edited, *watchlist.readers(changed), *watchlist.awake(session.now, untold=for_hook)}


def _end(
    session: Session,
    marks: tuple[Json, Json],
    woken: set[MemoryId],
    loaded: list[Memory],
    done: engine.Verification,
    *,
    for_hook: bool,
) -> None:
    """Note which memories are dormant from now on. A sweep that found nothing writes nothing."""
    watchlist, head = session.checks.watchlist, session.repo.head
    # Of those that were only looked at on request, the ones whose states were saved are awake now.
    dormant = watchlist.dormant_among([it.id for it in loaded])
    dormancy = Dormancy(session, done.reuse, tells=for_hook)
    visited = {
        it.memory.id: None if it.memory.id in done.unshared else dormancy.of(it, state)
        for it, state in zip(done.report.memories, done.states, strict=True)
        if it.memory.id in woken or it.memory.id not in dormant
    }
    # One that is forgotten on this line of history alone is back on another.
    visited |= {it.id: None for it in loaded if it.forgotten and it.provenance.varies}
    gone = woken - visited.keys()
    last = watchlist.last_sweep()
    is_due = not (
        last and last.head == head and abs(session.now - last.at) <= lifecycle.CONFIRMATION_STEP
    )
    if is_due or marks[0] != marks[1] or gone or any(visited.values()) or dormant & visited.keys():
        entry = lifecycle.Sweep(head, session.now) if is_due else None
        watchlist.end_sweep(marks, entry, visited, gone)


def _tell_of_skips(session: Session, report: Report) -> int:
    from dimag.trust.gate import FOREIGN

    skipped = [it for it in report.memories if any(o.skip for _, o in it.outcomes)]
    if not skipped:
        return 0
    from dimag.verify.approvals import newly_waiting

    reasons = (it.detail for item in skipped for _, it in item.outcomes if it.skip)
    if reason := next((it for it in reasons if it.startswith(FOREIGN)), None):
        session.warn(f"skipped a check, since {reason}")
    return newly_waiting(session, [it.memory for it in skipped])
