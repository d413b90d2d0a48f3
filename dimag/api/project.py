"""`Project`, the one door to the library. Its calls import their use cases as they need them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from dimag.git.repository import Repository
from dimag.install.lost_hooks import warn_of_lost_hooks
from dimag.model.errors import DimError
from dimag.model.memory import Kind
from dimag.session import Caller, Session, opened
from dimag.trust.ledger import Answer, Record

if TYPE_CHECKING:
    from dimag.edit.editing import Written
    from dimag.edit.placing import Where
    from dimag.edit.undoing import Undone
    from dimag.importers.markdown import ImportedMarkdown
    from dimag.importers.records import Imported
    from dimag.importers.reverts import Mined
    from dimag.install.clients.connect import Connection
    from dimag.install.doctor import Diagnosis
    from dimag.install.enable import Initialised
    from dimag.install.overview import Overview
    from dimag.instructions.analyses import FileProgress
    from dimag.instructions.lint import LintReport
    from dimag.markdown.files import Source
    from dimag.model.evidence import Progress
    from dimag.model.history import SharedResult
    from dimag.model.memory import Memory
    from dimag.recall.brief import Brief
    from dimag.recall.timeline import Event
    from dimag.report.saving import SavedReport
    from dimag.review.queue import Item, Proposal
    from dimag.review.suggestions import Proposed
    from dimag.session import Assessed
    from dimag.store.journal import Logged
    from dimag.sync.exchange import Exchange, Purged
    from dimag.trust.approval import Approval
    from dimag.verify.approvals import Request
    from dimag.verify.audit import Audit
    from dimag.verify.check_change import ChangeReport
    from dimag.verify.dry_run import DryRun
    from dimag.verify.report import Report
    from dimag.verify.sweep import Swept
    from dimag.verify.why import Explanation

T = TypeVar("T")


class Project:
    """The memories of one work tree. Each call sees the repository as it is at that moment.

    Ids may be any unique prefix. Relative paths start from `folder`, which defaults to the
    current one. Wherever a list is taken, one item can stand for it.
    Mistakes raise `DimError`; problems that stop nothing go to `warn`.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        warn: Callable[[str], None] | None = None,
    ) -> None:
        self._caller = Caller()
        self._folder = None if folder is None else Path(folder).absolute()
        self._report = warn or _log
        self._warned: set[str] = set()
        self._shared_folder: Path | None = None

    @property
    def folder(self) -> Path:
        return self._folder or Path.cwd()

    def on_behalf_of(self, caller: Caller, folder: Path | None = None) -> Project:
        """The same for a hook or a server's client, which may be working in another folder."""
        other = Project(folder or self._folder, warn=self._report)
        other._caller = caller
        return other

    # Writing

    def remember(
        self,
        claim: str,
        *,
        kind: str | None = None,
        level: str | None = None,
        paths: Sequence[str] = (),
        symbols: Sequence[str] = (),
        evidence: Sequence[str] = (),
        pinned: bool = False,
        source: str = "api",
        approve_commands: bool = False,
        force: bool = False,
        counter: Sequence[str] = (),
        allow_existing: bool = False,
        everywhere: bool = False,
    ) -> Written:
        """Store a claim. Pass `approve_commands` only for commands that the user typed.

        Each `counter` is `path :: text` that the evidence has to catch. With `allow_existing`,
        only violations that come later make it fail. With `everywhere`, it can be stale on every
        branch, and not only on those that have this code.
        Here and elsewhere, text that looks like a credential is refused without `force`.
        """
        from dimag.edit import editing
        from dimag.edit.advice import remarks_on
        from dimag.edit.draft import Draft

        paths, symbols, evidence = _listed(paths), _listed(symbols), _listed(evidence)
        _screen([claim, *symbols, *evidence, *_listed(counter)], force)
        with self._open() as session:
            draft = Draft(
                claim, kind, level, symbols=symbols, pinned=pinned, counters=_listed(counter)
            )
            draft = draft.citing(paths, evidence, session.context)
            written = editing.remember(
                session,
                draft,
                source=source,
                approve_commands=approve_commands,
                allow_existing=allow_existing,
                where=_where(False, everywhere),
            )
            from dimag.recall.similar import similar

            alike = remarks_on(*similar(session, written.memory))
            return written._replace(notes=[*written.notes, *alike])

    def propose(
        self,
        claim: str,
        *,
        kind: str | None = None,
        level: str | None = None,
        paths: Sequence[str] = (),
        symbols: Sequence[str] = (),
        evidence: Sequence[str] = (),
        refutes: str | None = None,
        source: str = "api",
        counter: Sequence[str] = (),
        updates: str | None = None,
        remove_evidence: Sequence[int] | None = None,
    ) -> Proposed:
        """Queue a memory for review, or with `refutes` the reason why that one is false.

        `updates` is a memory's id, or the `FILE:LINE` of a rule, to which this is a change. New
        evidence then takes the place of what fails, unless `remove_evidence` numbers the pieces.
        An empty claim keeps the old one.
        """
        from dimag.edit.draft import Draft
        from dimag.review.suggestions import suggest, suggest_update

        if updates and refutes:
            raise DimError(
                "a proposal either updates a memory or refutes it", "Give one of the two."
            )
        with self._open() as session:
            draft = Draft(claim, kind, level, symbols=_listed(symbols), counters=_listed(counter))
            draft = draft.citing(_listed(paths), _listed(evidence), session.context)
            if updates:
                from dimag.importers.worklist import target_named

                target, along = target_named(session, updates)
                remove = None if remove_evidence is None else _listed(remove_evidence)
                return suggest_update(session, draft, source, target, remove, along)
            if refutes is not None:
                return suggest(session, draft, source, session.index.find(refutes))
            from dimag.recall.similar import similar

            proposed = suggest(session, draft, source, None)
            duplicates, contradictions = similar(session, proposed.memory)
            return proposed._replace(duplicates=duplicates, contradictions=contradictions)

    def update(
        self,
        memory_id: str,
        *,
        claim: str | None = None,
        kind: str | None = None,
        level: str | None = None,
        paths: Sequence[str] | None = None,
        symbols: Sequence[str] | None = None,
        add_evidence: Sequence[str] = (),
        remove_evidence: Sequence[int] = (),
        reanchor: bool = False,
        approve_commands: bool = False,
        force: bool = False,
        counter: Sequence[str] | None = None,
        allow_existing: bool = False,
        branch: bool = False,
        everywhere: bool = False,
    ) -> Written:
        """Change a memory. Evidence is numbered from 1; the other lists replace the old.

        Here and below, an edit that goes with this branch's code is held for the branch.
        `branch` and `everywhere` decide that by hand.
        """
        from dimag.edit.revising import Amendment, revise

        paths, symbols, counter = (
            None if it is None else _listed(it) for it in (paths, symbols, counter)
        )
        add, remove = _listed(add_evidence), _listed(remove_evidence)
        _screen([claim, *(symbols or ()), *add, *(counter or ())], force)
        amendment = Amendment(
            claim, kind, level, paths, symbols, add, remove, reanchor, counter, allow_existing
        )
        where = _where(branch, everywhere)
        with self._open(checks=True, settles=False) as session:
            memory = _to_edit(session, memory_id, everywhere)
            return revise(session, memory, amendment, where, approve_commands=approve_commands)

    def refute(
        self,
        memory_id: str,
        *,
        reason: str | None = None,
        superseded_by: str | None = None,
        force: bool = False,
        branch: bool = False,
        everywhere: bool = False,
    ) -> Written:
        """Mark a claim as known to be false."""
        _screen([reason], force)
        from dimag.edit import editing

        where = _where(branch, everywhere)
        with self._open(checks=True, settles=False) as session:
            find = session.index.find
            successor = None if superseded_by is None else find(superseded_by)
            return editing.refute(session, find(memory_id), reason, successor, where)

    def reinstate(
        self, memory_id: str, *, branch: bool = False, everywhere: bool = False
    ) -> Written:
        """Take a refutation back."""
        return self._mark(memory_id, "Reinstate", _where(branch, everywhere), refuted=None)

    def forget(self, memory_id: str, *, branch: bool = False, everywhere: bool = False) -> Written:
        """Hide a memory. Its text stays in git's history."""
        return self.forget_all([memory_id], branch=branch, everywhere=everywhere)[0]

    def forget_all(
        self,
        ids: Sequence[str] = (),
        *,
        source: str | os.PathLike[str] | None = None,
        branch: bool = False,
        everywhere: bool = False,
    ) -> list[Written]:
        """Hide these memories, and those imported from the file `source`, as one change."""
        from dimag.edit import editing

        where = _where(branch, everywhere)
        with self._open(checks=True, settles=False) as session:
            named = [_to_edit(session, it, everywhere) for it in _listed(ids)]
            named += [] if source is None else editing.imported_from(session, os.fspath(source))
            memories = list({it.id: it for it in named}.values())
            return editing.edit(session, memories, "Forget", lambda _: {"forgotten": True}, where)

    def pin(self, memory_id: str, pinned: bool = True) -> Written:
        """A pinned memory never decays."""
        verb = "Pin" if pinned else "Unpin"
        return self._mark(memory_id, verb, _where(False, False), pinned=pinned)

    def undo(self, change_id: str | None = None) -> Undone:
        """Take back a change of `log`, or else your last one. Later edits stand."""
        from dimag.edit.undoing import undo

        with self._open() as session:
            return undo(session, change_id)

    # Importing

    def import_records(
        self, content: bytes, name: str = "-", *, trust_commands: bool = False, force: bool = False
    ) -> Imported:
        """Store YAML, JSON or JSON Lines records, all or none. Paths start from the root."""
        from dimag.importers import records
        from dimag.model import decoding

        text = decoding.text_of(content, name)
        with self._open() as session:
            return records.import_records(
                session, text, name, trust_commands=trust_commands, force=force
            )

    def instruction_files(self) -> list[str]:
        """The AGENTS.md files and the like that `import_markdown` finds, from the root."""
        from dimag.markdown import files

        with self._open() as session:
            return files.usual(session.repo)

    def import_markdown(
        self, paths: Sequence[str | os.PathLike[str]] = (), *, progress: FileProgress | None = None
    ) -> ImportedMarkdown:
        """Propose the rules of these files, or else of the usual ones, and tell what is dead.

        Nothing is run. A rule that was proposed before is not proposed again.
        """
        from dimag.importers import markdown

        with self._open() as session:
            return markdown.import_sources(session, self._markdown(session, paths), progress)

    def mine(self) -> Mined:
        """Propose a FAILED_APPROACH for each revert in HEAD's history that still stands."""
        from dimag.importers import reverts

        with self._open() as session:
            return reverts.mine(session)

    # Reading

    def memories(self) -> list[Assessed]:
        """Every memory, oldest first, as it stood at its last check here."""
        with self._open() as session:
            return session.assess(session.index.all())

    def get(self, memory_id: str) -> Assessed:
        """One memory, as it stood at its last check here."""
        with self._open() as session:
            return session.assess([session.index.find(memory_id)])[0]

    def remaining_violations(self, memory_id: str) -> list[int | None]:
        """For each piece of evidence, how many of those that it allows are still there."""
        from dimag.edit.adopting import remaining

        with self._open() as session:
            pieces = session.index.find(memory_id).evidence
            return [remaining(it, session.context) if it.allows else None for it in pieces]

    def recall(
        self,
        query: str = "",
        *,
        paths: Sequence[str] = (),
        kind: str | None = None,
        limit: int = 10,
        max_tokens: int | None = None,
        refuted: bool = False,
    ) -> list[Assessed]:
        """Search with plain words, and check the cheap evidence of what is found."""
        with self._open(checks=True) as session:
            session.work_tree.look_ahead()
            from dimag.recall.search import recall

            return recall(
                session,
                query,
                paths=_listed(paths),
                kind=None if kind is None else Kind.parse(kind),
                limit=limit,
                max_tokens=max_tokens,
                refuted=refuted,
            )

    def brief(
        self,
        paths: Sequence[str] = (),
        *,
        max_tokens: int = 1200,
        general: bool = True,
        task: str = "",
    ) -> Brief:
        """What to know before touching these files, or else the changed ones, freshly checked.

        Without `general`, memories about the whole repository are left out. A `task` in plain
        words adds the memories that it is about, and ranks them first.
        """
        with self._open(checks=True) as session:
            session.work_tree.look_ahead()
            from dimag.recall.brief import brief

            return brief(session, _listed(paths), max_tokens, general=general, task=task)

    def generate_context(
        self, file: str | os.PathLike[str] | None = None, *, write: bool = True
    ) -> bool:
        """Update the block in a Markdown file (the root's AGENTS.md). Was it out of date?"""
        from dimag.recall.context_file import default_file, generate

        with self._open(checks=True) as session:
            path = default_file(session.repo.root) if file is None else self._path(file)
            return generate(session, path, write=write)

    def history(self, memory_id: str | None = None, *, limit: int | None = None) -> list[Event]:
        """The edits and shared results of one memory, or of all, oldest first."""
        from dimag.recall.timeline import timeline

        with self._open() as session:
            memory = None if memory_id is None else session.index.find(memory_id, forgotten=True)
            return timeline(session, memory, limit)

    def log(self, *, limit: int | None = None) -> list[Logged]:
        """The team's changes, newest first: one for each command that someone ran."""
        from dimag.store import journal

        with self._open() as session:
            found = list(islice(journal.history(session.repo, session.memories.tip), limit))
            undone = journal.undoings(found)
            return [journal.logged(session.repo, it, undone.get(it.id, "")) for it in found]

    def news(self) -> str:
        """What teammates have changed since this was last asked, in one line, or nothing."""
        from dimag.sync import news

        if self._shared_folder and not news.is_waiting(self._shared_folder):
            return ""  # A hook asks every time, and opening the repository again would be felt.
        with self._open() as session:
            return news.take(session.repo)

    def last_seen(self, memory_id: str) -> list[SharedResult]:
        """What each teammate and CI job last found. It never sets the status here."""
        with self._open() as session:
            return session.result_log.latest(session.index.find(memory_id))

    def export(self, file_format: str = "yaml") -> str:
        """Every memory as a record, in "yaml", "json" or "jsonl"."""
        from dimag.importers import record_files, records

        with self._open() as session:
            return record_files.write([records.export(m) for m in session.index.all()], file_format)

    def report(
        self,
        file: str | os.PathLike[str] | None = None,
        *,
        deep: bool = False,
        with_output: bool = False,
        trust_file: str | os.PathLike[str] | None = None,
        progress: FileProgress | None = None,
    ) -> SavedReport:
        """Write an HTML page on the instruction files and the memories, by default in the git dir.

        The evidence is checked, but no status is recorded. `with_output` adds what commands print.
        """
        from dimag.report import saving
        from dimag.report.gathering import gather
        from dimag.report.statements import linted

        with closing(Session(Repository(self._folder, offline=True), self._warn)) as session:
            target = session.repo.report_file if file is None else self._path(file)
            saving.check_target(target)
            files, notes = linted(session, progress)
        with self._open(checks=True, trust_file=trust_file, settles=False) as session:
            contents = gather(session, files, notes, deep=deep, with_output=with_output)
        return saving.save(contents, target)

    # Checking

    def lint(
        self,
        paths: Sequence[str | os.PathLike[str]] = (),
        *,
        base: str | None = None,
        fix: bool = False,
        diff: bool = False,
        progress: FileProgress | None = None,
    ) -> LintReport:
        """Find the false statements in these Markdown files, or else in the usual ones.

        `base` keeps those that this branch caused. `fix` rewrites the details that have one right
        answer, and `diff` only works out how. Nothing else is written, and nothing is run.
        """
        with closing(Session(Repository(self._folder, offline=True), self._warn)) as session:
            session.work_tree.look_ahead()
            from dimag.instructions.lint import lint

            sources = self._markdown(session, paths, skills=True)
            report = lint(session, sources, base, progress)
            if fix or diff:
                from dimag.instructions import fixing

                return fixing.with_advice(fixing.fix(report, sources, write=fix), session)
            return report

    def verify(
        self,
        ids: Sequence[str] = (),
        *,
        deep: bool = False,
        fresh: bool = False,
        jobs: int | None = None,
        shard: tuple[int, int] = (1, 1),
        trust_file: str | os.PathLike[str] | None = None,
        progress: Progress | None = None,
    ) -> Report:
        """Check the evidence of the named memories, or of all, and record the results.

        `shard=(i, n)` takes the i-th of n parts. `trust_file` approves commands for this call.
        """
        with self._open(checks=True, trust_file=trust_file, typed=True) as session:
            session.work_tree.look_ahead()
            if not (_listed(ids) or deep or trust_file or shard != (1, 1)):
                from dimag.verify.sweep import sweep

                return sweep(session, every=True, fresh=fresh, jobs=jobs).report
            from dimag.verify.engine import verify

            memories = session.select(_listed(ids), shard)
            return verify(session, memories, deep=deep, fresh=fresh, jobs=jobs, progress=progress)

    def sweep(self, *, jobs: int | None = None, for_hook: bool = False) -> Swept:
        """Like `verify`, but load and report only the memories that a change may have touched.

        `for_hook` keeps to the hooks' budget, and runs no foreign code.
        """
        with self._open(checks=True, typed=not for_hook) as session:
            session.work_tree.look_ahead()
            from dimag.verify.sweep import sweep

            return sweep(session, jobs=jobs, for_hook=for_hook)

    def check(
        self,
        base: str | None = None,
        *,
        deep: bool = False,
        unstaged: bool = False,
        trust_file: str | os.PathLike[str] | None = None,
    ) -> ChangeReport:
        """Would what is staged, or this branch since `base`, make a memory stale?"""
        from dimag.verify.check_change import check_change

        with self._open(checks=True, trust_file=trust_file, settles=False, typed=True) as session:
            return check_change(session, base, deep=deep, unstaged=unstaged)

    def why(self, memory_id: str) -> Explanation:
        """Check a memory, and find the commit behind each failure."""
        from dimag.verify.why import why

        with self._open(checks=True, typed=True) as session:
            return why(session, session.index.find(memory_id))

    def audit(self, paths: Sequence[str | os.PathLike[str]] = ()) -> Audit:
        """Find the memories whose evidence is weak, and the instruction lines that have none.

        `paths` keeps to those Markdown files. Approved commands run, in a copy.
        """
        from dimag.importers.worklist import with_lines
        from dimag.verify.audit import audit

        with self._open() as session:
            sources = self._markdown(session, paths)
            return with_lines(session, audit(session), sources, only=bool(paths))

    def try_evidence(
        self, evidence: Sequence[str], *, counter: Sequence[str] = (), commits: int = 20
    ) -> DryRun:
        """Does it pass, can it fail, and would it have raised alarms in the last `commits`?

        Nothing is stored, and only approved commands run.
        """
        from dimag.edit.proving import from_root
        from dimag.verify.dry_run import dry_run

        if not _listed(evidence):
            raise DimError("there is no evidence to try", "Give it as TYPE:payload.")
        with self._open(settles=False) as session:
            counters = from_root(_listed(counter), session.context)
            return dry_run(session, _listed(evidence), counters, commits)

    def drift(self, memory_id: str) -> str:
        """A diff of what has changed under a stale memory's failed evidence. Nothing is run."""
        from dimag.verify.relevant_diff import since_it_held

        with self._open() as session:
            (item,) = session.assess([session.index.find(memory_id)])
            return "".join(since_it_held(e, item.track, session.context) for e, _ in item.failures)

    def verify_for_hook(self) -> tuple[Report, int]:
        """Run the cheap tier within its budget, and count the commands new to await approval."""
        with self._open(checks=True) as session:
            session.work_tree.look_ahead()
            from dimag.verify.sweep import sweep

            done = sweep(session, every=True, for_hook=True)
            return done.report, done.new_commands

    # The review queue

    def review_queue(self) -> list[Item]:
        """Stale memories, conflicts, what branches and files have left, and then the proposals."""
        from dimag.review import queue, ranking

        with self._open() as session:
            proposals = ranking.best_first(session, queue.proposals(session))
            return [*queue.decisions(session), *proposals]

    def approve(
        self,
        item_id: str,
        *,
        verified: bool = False,
        force: bool = False,
        source: str | None = None,
    ) -> list[Item]:
        """Answer one item with yes, or with "all" every proposal. Returns what was answered.

        "left" keeps every imported rule that has left its file. `source` narrows to one file.
        `verified` takes only proposals whose evidence passes now. Without `force`, one that seems
        to hold a credential stays in the queue, and is an error once the others are approved.
        """
        from dimag.review import answers

        with self._open() as session:
            return answers.approve(session, item_id, source, verified=verified, force=force)

    def reject(self, item_id: str, *, source: str | None = None) -> list[Item]:
        """Answer one item with no, or with "all" every proposal and follow-up.

        "left" forgets every imported rule that has left its file. `source` narrows to one file.
        """
        from dimag.review import answers

        with self._open() as session:
            return answers.reject(session, item_id, source)

    def reword(self, proposal: Proposal, claim: str) -> None:
        """Change a proposal's claim before it is approved."""
        from dimag.review import answers

        with self._open() as session:
            answers.reword(session, proposal, claim)

    # Approving commands

    def trust_requests(self, ids: Sequence[str] = ()) -> list[Request]:
        """The commands of the named memories, or of all, that are neither approved nor denied."""
        from dimag.verify.approvals import waiting

        with self._open() as session:
            return waiting(session, session.select(_listed(ids)))

    def answer_request(self, request: Request, *, approve: bool) -> None:
        """Approve a command that the user has read, or deny it for good."""
        with self._open() as session:
            session.ledger.answer([request.approval], Answer.APPROVED if approve else Answer.DENIED)

    def trust_records(self) -> list[Record]:
        """What this machine's ledger holds for the repository."""
        with self._open() as session:
            return session.ledger.records()

    def revoke(self, which: str) -> list[Record]:
        """Drop the answer with this id, those for the commands of this memory, or "all"."""
        from dimag.verify import approvals

        with self._open() as session:
            return approvals.revoke(session, which)

    def export_trust(self) -> str:
        """A trust file of the approved commands that some memory still uses."""
        from dimag.verify import approvals

        with self._open() as session:
            return approvals.export(session)

    # Setting up and sharing

    def init(
        self,
        *,
        hooks: bool = True,
        pre_commit: bool = False,
        sync: bool = True,
        remote: str | None = None,
        notes: bool = False,
        via_branch: bool = False,
    ) -> Initialised:
        """Add hooks, enrol a remote and fetch from it.

        `pre_commit` runs `check` before each commit. `notes` makes `git log` show results.
        `via_branch` is for a remote that takes nothing but branches.
        """
        from dimag.install import enable

        with self._open(sees_to_hooks=True) as session:
            return enable.init(
                session,
                with_hooks=hooks,
                pre_commit=pre_commit,
                sync=sync,
                remote=remote,
                notes=notes,
                via_branch=via_branch,
            )

    def enable_semantic(self, model_folder: str | os.PathLike[str] | None = None) -> str:
        """Search by meaning from now on. The model is downloaded once, unless a folder has it.

        Returns where the model is.
        """
        from dimag.recall.semantic import enable

        with self._open() as session:
            return enable(session, None if model_folder is None else self._path(model_folder))

    def uninstall(self) -> int:
        """Remove the hooks and settings. Returns how many memories stay."""
        from dimag.install import enable

        with self._open(sees_to_hooks=True) as session:
            return enable.uninstall(session)

    def sync(self, *, push: bool = True, allow_unrelated: bool = False) -> list[Exchange]:
        """Fetch, merge and publish, with each enrolled remote.

        One that has another project is refused, without `allow_unrelated`.
        """
        from dimag.sync import kinship
        from dimag.sync.exchange import with_enrolled

        if allow_unrelated:
            with closing(Repository(self._folder)) as repo:
                kinship.insist(repo)
        with self._open() as session:
            done = with_enrolled(session.repo, self._warn, push=push, fetched=session.settle)
            for memory in session.index.all():
                session.dated(memory)
            session.result_log.catch_up()
            return done

    def publish_for_hook(self, remote: str) -> Exchange | None:
        """Publish beside the user's own push, unless that is a dry run or goes elsewhere."""
        from dimag.sync.exchange import beside_a_push

        with self._open(settles=False) as session:  # The branches have not moved yet.
            return beside_a_push(session.repo, remote, self._warn)

    def follow_push(self, remote: str, lines: Sequence[str]) -> None:
        """Note where a push is about to put the branches. The lines are pre-push's input."""
        from dimag.git.outer_push import is_dry_run, pushed_branches
        from dimag.git.trunk import Branches

        with closing(Repository(self._folder)) as repo:
            is_shared = remote == Branches(repo).remote
        if is_shared and is_dry_run() is False:
            with self._open(checks=True, settles=False) as session:
                session.settle(pushed_branches(lines))

    def to_purge(self, memory_id: str) -> Memory | None:
        """The memory that `purge` would erase. None if only a trace of it is left."""
        from dimag.sync.purge import named

        with self._open() as session:
            return next(
                iter(session.index.starting_with(named(session.repo, session.index, memory_id))),
                None,
            )

    def purge(self, memory_id: str) -> Purged:
        """Start a new history without any version of a memory, and publish it. Cannot be undone."""
        from dimag.sync import remotes
        from dimag.sync.exchange import Purged
        from dimag.sync.purge import purge

        with self._open() as session:
            purged = purge(session.repo, session.index, memory_id, self._warn)
            shared = remotes.enrolled(session.repo)
        return Purged(purged, self.sync() if shared else [])

    def doctor(self) -> list[Diagnosis]:
        """Check the hooks, sync, ledger, store and extras."""
        from dimag.install.doctor import examine

        with self._open(sees_to_hooks=True) as session:
            return examine(session)

    def status(self, *, refresh: bool = False) -> Overview:
        """How things stand. Nothing is run, unless `refresh` asks for the cheap tier first."""
        from dimag.install.overview import overview

        with self._open(checks=refresh) as session:
            return overview(session, refresh=refresh)

    def setup(self, client: str, *, dry_run: bool = False, remove: bool = False) -> Connection:
        """Add dim's server, hooks and skill to a client's project files, or `remove` them.

        `client` is claude-code, cursor, codex, vscode, gemini or opencode. The rest of each file
        is kept, and if any cannot be understood, none is written.
        """
        return self.setup_all([client], dry_run=dry_run, remove=remove)[0]

    def setup_all(
        self, clients: Sequence[str] = (), *, dry_run: bool = False, remove: bool = False
    ) -> list[Connection]:
        """The same for several clients, or else for those that the repository shows signs of."""
        from dimag.install.clients.connect import connect

        # Opening the checkout would merge fetched memories, and a dry run writes nothing.
        with closing(Repository(self._folder)) as repo:
            return connect(repo.root, _listed(clients), dry_run=dry_run, remove=remove)

    def _mark(self, memory_id: str, verb: str, where: Where, **values: bool | None) -> Written:
        from dimag.edit import editing

        with self._open() as session:
            memory = session.index.find(memory_id)
            return editing.edit(session, [memory], verb, lambda _: values, where)[0]

    def _markdown(
        self, session: Session, paths: Sequence[str | os.PathLike[str]], *, skills: bool = False
    ) -> list[Source]:
        from dimag.markdown import files

        if named := _listed(paths):
            return files.read_named(session.repo, map(self._path, named))
        return files.read_usual(session.repo, self._warn, skills=skills)

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._report(message)

    @contextmanager
    def _open(
        self,
        *,
        checks: bool = False,
        trust_file: str | os.PathLike[str] | None = None,
        settles: bool = True,
        typed: bool = False,
        sees_to_hooks: bool = False,
    ) -> Iterator[Session]:
        trusted: Sequence[Approval] = ()
        if trust_file is not None:
            from dimag.trust.trust_file import read

            trusted = read(self._path(trust_file))
        how = {"checks": checks, "settles": settles, "typed": typed}
        with opened(
            self._folder, self._warn, trusted=trusted, caller=self._caller, **how
        ) as session:
            self._shared_folder = session.repo.shared_folder
            # It is said once, so it must reach a person.
            if self._caller.asks_for_checks:
                warn_of_lost_hooks(session.repo, (lambda _: None) if sees_to_hooks else self._warn)
            yield session

    def _path(self, path: str | os.PathLike[str]) -> Path:
        return Path(self._folder or "", path)


def _log(message: str) -> None:
    import logging

    logging.getLogger("dimag").warning("%s", message)


def _listed(items: Sequence[T]) -> list[T]:
    """A lone string would otherwise be taken letter by letter."""
    if isinstance(items, str | int | os.PathLike):
        items = [items] if items != "" else []  # type: ignore[list-item]
    return [os.fspath(it) if isinstance(it, os.PathLike) else it for it in items]


def _where(branch: bool, everywhere: bool) -> Where:
    from dimag.edit.placing import Where

    return Where.chosen(branch=branch, everywhere=everywhere)


def _to_edit(session: Session, typed: str, everywhere: bool) -> Memory:
    """One that is forgotten on this branch alone can still be forgotten on the others."""
    if everywhere and (found := session.index.find(typed, forgotten=True)).provenance.held_for:
        return found
    return session.index.find(typed)


def _screen(texts: list[str | None], force: bool) -> None:
    from dimag.model.secrets import refuse_secrets

    if not force:
        refuse_secrets(texts)
