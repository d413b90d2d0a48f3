"""`dim brief`: what to know before touching some files, within a budget of tokens."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dimag.model.lifecycle import trust_rank
from dimag.model.memory import Kind, Level, Memory, Staleness, Status
from dimag.model.values import MemoryId
from dimag.recall import prose
from dimag.recall.refresh import refreshed
from dimag.recall.shortlist import shortlist
from dimag.session import Assessed, Session
from dimag.verify.scope import ScopeMatcher

_HEADINGS = ("## Guardrails", "## In scope", f"## {prose.VIOLATED}", f"## {prose.OUTDATED}")
_LEVELS = {Level.NEVER: 0, Level.ALWAYS: 1, Level.ASK_FIRST: 2, None: 3}
_MOST_FOR_TASK = 10


class Brief(NamedTuple):
    paths: Sequence[str]
    guardrails: list[Assessed]
    in_scope: list[Assessed]
    stale: list[Assessed]
    """A stale guardrail is both here and among the guardrails. The text has it only there."""
    left_out: int
    stale_left_out: int

    @property
    def told(self) -> list[Assessed]:
        """The memories that `text` holds, each once and in its order."""
        return [item for section in self._sections for item in section]

    @property
    def _sections(self) -> tuple[list[Assessed], ...]:
        warnings = [item for item in self.stale if item.memory.kind is not Kind.GUARDRAIL]
        violated = [item for item in warnings if item.cause is Staleness.VIOLATED]
        outdated = [item for item in warnings if item.cause is not Staleness.VIOLATED]
        return self.guardrails, self.in_scope, violated, outdated

    @property
    def text(self) -> str:
        """Markdown; empty if there is nothing to say."""
        sections = zip(_HEADINGS, self._sections, strict=True)
        parts = ["\n".join([title, *map(prose.line, items)]) for title, items in sections if items]
        if self.left_out:
            parts.append(prose.footer(self.left_out, self.stale_left_out))
        return "\n\n".join(parts)


def brief(
    session: Session,
    paths: Sequence[str],
    max_tokens: int,
    *,
    general: bool,
    anywhere: bool = False,
    task: str = "",
    leave_out: Callable[[Memory], bool] | None = None,
) -> Brief:
    """Without `general`, memories about the whole repository are left out. If the work may go
    `anywhere`, the changed files rank the memories, and rule none out.

    Those that the `task` is about are added, whatever their scope. `leave_out` picks the memories
    that the caller has told already, which are neither checked nor counted.
    """
    named = bool(paths)
    paths = session.paths_from_root(paths) or [
        *session.work_tree.edits,
        *session.work_tree.untracked(),
    ]
    for_task, wanted = _relevance_to_task(session, task)
    scope, closeness = ScopeMatcher(paths, session.work_tree), {}
    listed = shortlist(session, paths if named else (), wanted, max_tokens, general=general)
    memories = [m for m in listed.memories if not (m.refuted or (leave_out and leave_out(m)))]
    for memory in memories:
        close = scope.closeness(memory) if paths else 0
        if close is None and not named and (anywhere or memory.kind is Kind.GUARDRAIL):
            close = -1  # Nobody has said that the work will stay within the changed files.
        is_in_scope = close is not None and (general or close > 0)
        if (is_in_scope or memory.id in wanted) and session.presence(memory).applies:
            closeness[memory.id] = -1 if close is None else close

    known = session.assess([memory for memory in memories if memory.id in closeness])
    worthwhile = [item for item in known if not prose.is_only_an_outline(item)]
    is_crowded = sum(map(len, _fit(worthwhile, max_tokens))) < len(worthwhile)
    for_files: dict[MemoryId, float] = {}
    if is_crowded and paths:
        from dimag.recall.file_words import relevance_to_files

        for_files = relevance_to_files([item.memory for item in known], paths, session.work_tree)

    def rank(item: Assessed) -> tuple[float | str, ...]:
        memory, for_its_task = item.memory, for_task.get(item.memory.id, 0)
        return (
            memory.kind is not Kind.GUARDRAIL,
            item.cause is not Staleness.VIOLATED,
            -for_its_task if memory.id in wanted else 0,
            -closeness[memory.id],
            is_crowded and not memory.pinned,
            -for_its_task,
            -for_files.get(memory.id, 0),
            _LEVELS[memory.level],
            not memory.pinned,
            trust_rank(memory, item.status),
            -item.confidence,
            # Among equals, more of the short ones fit, and age must not decide what is left out.
            *((len(memory.claim), memory.claim) if is_crowded else ()),
        )

    known.sort(key=rank)
    # One from another line of history may have come to hold here since it was last checked.
    absent, known = [it for it in known if not it.applies], [it for it in known if it.applies]
    # Twice what fits is checked, since the check may move some to another section.
    likely = [item for section in _fit(known, 2 * max_tokens) for item in section]
    likely += filter(prose.is_only_an_outline, known)
    fresh = refreshed(session, [item.memory for item in (*likely, *absent)])
    applying = sorted((item for item in fresh if item.applies), key=rank)
    guardrails, in_scope, stale = _fit(applying, max_tokens)
    latest = {item.memory.id: item for item in (*known, *fresh)}.values()
    statuses = [it.status for it in latest if it.applies and not prose.is_only_an_outline(it)]
    left_out = listed.others + len(statuses) - len(guardrails) - len(in_scope) - len(stale)
    stale = [item for item in (*guardrails, *stale) if item.status is Status.STALE]
    stale_left_out = listed.stale_others + statuses.count(Status.STALE) - len(stale)
    return Brief(paths, guardrails, in_scope, stale, left_out, stale_left_out)


def _relevance_to_task(session: Session, task: str) -> tuple[dict[MemoryId, float], set[MemoryId]]:
    """The scores of memories, and which of them the task is about."""
    if not task.strip():
        return {}, set()
    from dimag.recall.relevance import relevance

    found = relevance(session, task, None)
    best = found.answers[:_MOST_FOR_TASK]
    # One that merely shares a word with the task must not displace those about the files.
    return found.scores, {
        it.id for it in best if 2 * found.scores[it.id] >= found.scores[best[0].id]
    }


def _fit(
    items: list[Assessed], budget: int
) -> tuple[list[Assessed], list[Assessed], list[Assessed]]:
    """Guardrails are served first; of what they leave, half is kept for stale warnings."""

    def cost(section: list[Assessed]) -> int:
        return sum(prose.tokens(prose.line(item)) for item in section)

    budget -= prose.tokens("\n\n".join([*_HEADINGS, prose.footer(9999, 9999)]))
    worthwhile = [item for item in items if not prose.is_only_an_outline(item)]
    guardrails = prose.within((i for i in worthwhile if i.memory.kind is Kind.GUARDRAIL), budget)
    budget -= cost(guardrails)
    rest = [item for item in worthwhile if item.memory.kind is not Kind.GUARDRAIL]
    stale = [item for item in rest if item.status is Status.STALE]
    reserved = cost(prose.within(stale, budget // 2) or prose.within(stale, budget)[:1])
    others = prose.within((i for i in rest if i.status is not Status.STALE), budget - reserved)
    return guardrails, others, prose.within(stale, budget - cost(others))
