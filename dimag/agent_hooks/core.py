"""What to tell an agent at each moment, given what it has been told already."""

import os
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from dimag.agent_hooks import damage, excuses, notebook, wording
from dimag.agent_hooks.beginning import Beginning, beginning, work_since
from dimag.agent_hooks.moments import Moment, Occasion
from dimag.agent_hooks.notebook import Notebook
from dimag.deadline import OutOfTimeError, time_limit
from dimag.git.finding import work_tree_of
from dimag.model.memory import Memory
from dimag.model.values import digest
from dimag.session import A_HOOK, Assessed, Session, opened
from dimag.store.database import Warn
from dimag.store.refs import MEMORIES

if TYPE_CHECKING:
    from dimag.verify.check_change import Affected

_FILE_TOKENS, _FOR_A_PROMPT = 500, 3
_SECONDS, _LINT_SECONDS = 26, 15
_AT_ONCE = 30
"""Within so many seconds, the same call from another client's hook file is an echo."""


def respond(occasion: Occasion, client: str, warn: Warn) -> str:
    """Context for the agent, or at a stop the reason to go on. Empty if there is nothing to say."""
    with time_limit(_SECONDS), notebook.opened(occasion.session) as book:
        if _is_an_echo(occasion, client, book):
            return ""
        text = _Responder(occasion, book, warn).text()
    return text.encode(errors="replace")[: wording.MAX_BYTES].decode(errors="ignore")


def _is_an_echo(occasion: Occasion, client: str, book: Notebook) -> bool:
    now = time.time()
    key = digest(occasion.moment.name, occasion.agent, occasion.goes_on, occasion.prompt)
    book.calls = {it: call for it, call in book.calls.items() if now - call[1] < _AT_ONCE}
    # At the other moments, what has been told is not told again anyway.
    if occasion.moment not in (Moment.START, Moment.PROMPT, Moment.STOP):
        return False
    if book.calls.get(key, (client,))[0] != client:
        return True
    book.calls[key] = client, now
    return False


class _Responder:
    def __init__(self, occasion: Occasion, book: Notebook, warn: Warn) -> None:
        self._occasion = occasion
        self._book = book
        self._warn = warn
        self._home = work_tree_of(occasion.folder, occasion.folder)
        self._told = book.told.setdefault(occasion.agent, [])

    def text(self) -> str:
        occasion, book = self._occasion, self._book
        if occasion.moment is Moment.COMPACTION:
            self._told.clear()
            book.needs_start = not occasion.agent
            return ""
        if occasion.moment is Moment.STOP:
            return self._at_a_stop()
        parts = []
        if occasion.moment is Moment.START:
            self._told.clear()
            if not occasion.goes_on:
                book.began.clear()
                notebook.clear_out()
        is_due = book.needs_start and occasion.is_heard and not occasion.agent
        if self._home and (occasion.moment is Moment.START or is_due):
            parts.append(self._at_the_start(self._home))
        if self._home and occasion.moment is Moment.PROMPT:
            parts.append(self._for_a_prompt(self._home))
        by_tree: dict[Path, list[str]] = defaultdict(list)
        named = [Path(os.path.realpath(it.parent), it.name) for it in occasion.files]
        for file in dict.fromkeys([*named, *(Path(os.path.realpath(it)) for it in named)]):
            if root := work_tree_of(file.parent, occasion.folder):
                by_tree[root].append(file.relative_to(root).as_posix())
        about_files = [self._for_files(root, paths) for root, paths in by_tree.items()]
        return "\n\n".join(filter(None, (*about_files, *parts)))

    def _at_the_start(self, root: Path) -> str:
        from dimag.agent_hooks.briefing import at_the_start

        self._book.needs_start &= bool(self._occasion.agent)
        with self._open(root) as session:
            self._beginning(session)
            return at_the_start(session, self._occasion.loads, self._occasion.folder)

    def _for_a_prompt(self, root: Path) -> str:
        self._book.has_just_refused = False
        with self._open(root) as session:
            self._beginning(session)
            if MEMORIES not in session.repo.refs:
                return ""
            from dimag.recall import prose
            from dimag.recall.search import about

            found = about(session, self._occasion.prompt, _FOR_A_PROMPT, self._is_told)
            found = prose.within(found, _FILE_TOKENS)
            self._note(found)
            return wording.notes("this request", "\n".join(map(prose.line, found)))

    def _for_files(self, root: Path, paths: list[str]) -> str:
        is_edit = self._occasion.moment is Moment.EDIT
        with self._open(root, paths) as session:
            # To read in another work tree is not to work there.
            if is_edit or root == self._home:
                self._beginning(session, but=paths if is_edit else ())
            if MEMORIES not in session.repo.refs:
                return ""
            session.work_tree.look_ahead()
            self._book.new_files[str(root)] = list(session.work_tree.new_files)
            from dimag.recall.brief import brief

            tried, broken = (
                damage.by_an_edit(session, paths, self._beginning(session)) if is_edit else ([], [])
            )
            news = self._news(tried, broken)
            named = {it.memory.id for it in broken}
            # What holds for the whole repository was in the brief at the start.
            found = brief(
                session,
                [str(root / path) for path in paths],
                _FILE_TOKENS,
                general=False,
                leave_out=lambda it: it.id in named or self._is_told(it),
            )
            self._note(found.told)
            subject = "this file" if len(paths) == 1 else "these files"
            parts = (
                wording.after_an_edit(news),
                wording.notes(subject, found.text if found.told else ""),
            )
            return "\n\n".join(filter(None, parts))

    def _news(self, tried: Sequence[Memory], broken: Sequence["Affected"]) -> list["Affected"]:
        """The breaks that it has not heard of. One that was mended is news if it comes back."""
        marks = {it.memory.id: _marks(it) for it in broken}
        heard, ids = set(self._told), {it.id for it in tried}
        news = [it for it in broken if not heard >= marks[it.memory.id]]
        self._told[:] = [it for it in self._told if it.partition("!")[0] not in ids]
        self._told += sorted({*(it for its in marks.values() for it in its)})
        self._told += {_key(it.memory) for it in broken} - heard
        return news

    def _at_a_stop(self) -> str:
        book = self._book
        is_excused = self._occasion.goes_on or book.has_just_refused
        book.has_just_refused = False
        roots = [] if is_excused else [Path(it) for it in book.began if os.path.isdir(it)]
        text = "\n\n".join(filter(None, map(self._objections, roots)))
        book.has_just_refused = bool(text)
        return text

    def _objections(self, root: Path) -> str:
        book = self._book
        with self._open(root) as session:
            if not session.repo.config.flag("dimag.stopHook", True):
                return ""
            from dimag.git.worktree import UnstagedSnapshot

            now, began = UnstagedSnapshot(session.repo), self._beginning(session)
            state = now.state()
            is_untouched = not (now.edits or now.new_files) and session.repo.head == began.code
            if is_untouched:
                book.refused_for.pop(str(root), None)
                book.clean_at.pop(str(root), None)
            if is_untouched or book.clean_at.get(str(root)) == state:
                return ""
            work = work_since(session, began)
            has_memories = MEMORIES in session.repo.refs
            broken = damage.by_its_work(session, began, work) if has_memories else []
            found = []
            with suppress(OutOfTimeError), time_limit(_LINT_SECONDS):
                found = damage.broken_lines(session, work)
            # The line of an imported rule is told once, and as its memory if there is one.
            places = {it.presence.place_of(e.label) for it in broken for e, _ in it.outcomes}
            found = [it for it in found if f"{it.file}:{it.line}" not in places]
            broken, found = excuses.less_the_proposed(session, broken, found)
            lines = {digest(it.file, it.text): it for it in found}
            heard = book.refused_for.get(str(root), [])
            book.refused_for[str(root)] = [*(it.memory.id for it in broken), *lines]
            book.clean_at[str(root)] = state
            return wording.refusal(
                [it for it in broken if it.memory.id not in heard],
                [it for key, it in lines.items() if key not in heard],
            )

    def _beginning(self, session: Session, but: Sequence[str] = ()) -> Beginning:
        """Taken when the agent first comes to a work tree."""
        repo, began = session.repo, self._book.began
        if str(repo.root) not in began:
            is_needed = self._occasion.session or but
            as_committed = Beginning(repo.head, repo.head, session.now)
            began[str(repo.root)] = beginning(session, but) if is_needed else as_committed
        return Beginning(*began[str(repo.root)])

    def _open(self, root: Path, paths: Sequence[str] = ()) -> AbstractContextManager[Session]:
        touched = [*self._book.new_files.get(str(root), ()), *paths]
        return opened(root, self._warn, checks=True, caller=A_HOOK._replace(touched=touched))

    def _is_told(self, memory: Memory) -> bool:
        return _key(memory) in self._told

    def _note(self, items: Sequence[Assessed]) -> None:
        self._told += [_key(it.memory) for it in items if self._occasion.is_heard]


def _key(memory: Memory) -> str:
    return f"{memory.id}@{memory.revision}"


def _marks(item: "Affected") -> set[str]:
    """One for each place, by its text and not its line, which later edits move."""
    places = Counter(
        (piece.digest, it.path, it.text)
        for piece, outcome in item.outcomes
        for it in outcome.findings
    )
    found = [digest(place, n) for place, times in places.items() for n in range(times)]
    return {f"{item.memory.id}!{it}" for it in found or [""]}
