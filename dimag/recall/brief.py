"""`dim brief`: what to know before touching some files, within a budget of tokens."""

from collections.abc import Sequence
from typing import NamedTuple

from dimag.model.lifecycle import trust_rank
from dimag.model.memory import Kind, Level, Staleness, Status
from dimag.model.text import only_if
from dimag.recall import prose
from dimag.recall.refresh import refreshed
from dimag.session import Assessed, Session
from dimag.verify.scope import ScopeMatcher

_HEADINGS = ("## Guardrails", "## In scope", f"## {prose.VIOLATED}", f"## {prose.OUTDATED}")
_FOOTER = "({} more left out{}; search with `dim recall`.)"
_OF_THEM = ", {} of them stale"
_LEVELS = {Level.NEVER: 0, Level.ALWAYS: 1, Level.ASK_FIRST: 2, None: 3}


class Brief(NamedTuple):
    paths: Sequence[str]
    guardrails: list[Assessed]
    in_scope: list[Assessed]
    stale: list[Assessed]
    """A stale guardrail is both here and among the guardrails. The text has it only there."""
    left_out: int
    stale_left_out: int

    @property
    def text(self) -> str:
        """Markdown; empty if there is nothing to say."""
        warnings = [item for item in self.stale if item.memory.kind is not Kind.GUARDRAIL]
        violated = [item for item in warnings if item.cause is Staleness.VIOLATED]
        outdated = [item for item in warnings if item.cause is not Staleness.VIOLATED]
        groups = (self.guardrails, self.in_scope, violated, outdated)
        sections = zip(_HEADINGS, groups, strict=True)
        parts = ["\n".join([title, *map(prose.line, items)]) for title, items in sections if items]
        if self.left_out:
            stale = only_if(self.stale_left_out, _OF_THEM.format(self.stale_left_out))
            parts.append(_FOOTER.format(self.left_out, stale))
        return "\n\n".join(parts)


def brief(session: Session, paths: Sequence[str], max_tokens: int, *, general: bool) -> Brief:
    """Without `general`, memories about the whole repository are left out."""
    named = bool(paths)
    paths = session.paths_from_root(paths) or [
        *session.work_tree.edits,
        *session.work_tree.untracked(),
    ]
    scope, closeness = ScopeMatcher(paths, session.work_tree), {}
    memories = [memory for memory in session.index.all() if not memory.refuted]
    for memory in memories:
        close = scope.closeness(memory) if paths else 0
        if close is None and not named and memory.kind is Kind.GUARDRAIL:
            close = -1  # Nobody has said that the work will stay within the changed files.
        if close is not None and (general or close > 0) and session.presence(memory).applies:
            closeness[memory.id] = close

    def ranked(items: list[Assessed]) -> list[Assessed]:
        return sorted(
            items,
            key=lambda item: (
                item.memory.kind is not Kind.GUARDRAIL,
                item.cause is not Staleness.VIOLATED,
                -closeness[item.memory.id],
                _LEVELS[item.memory.level],
                not item.memory.pinned,
                trust_rank(item.memory, item.status),
                -item.confidence,
            ),
        )

    known = ranked(session.assess([memory for memory in memories if memory.id in closeness]))
    # One from another line of history may have come to hold here since it was last checked.
    absent, known = [it for it in known if not it.applies], [it for it in known if it.applies]
    # Twice what fits is checked, since the check may move some to another section.
    likely = [item for section in _fit(known, 2 * max_tokens) for item in section]
    likely += filter(prose.is_only_an_outline, known)
    fresh = refreshed(session, [item.memory for item in (*likely, *absent)])
    guardrails, in_scope, stale = _fit(ranked([it for it in fresh if it.applies]), max_tokens)
    latest = {item.memory.id: item for item in (*known, *fresh)}.values()
    statuses = [it.status for it in latest if it.applies and not prose.is_only_an_outline(it)]
    left_out = len(statuses) - len(guardrails) - len(in_scope) - len(stale)
    stale = [item for item in (*guardrails, *stale) if item.status is Status.STALE]
    return Brief(
        paths, guardrails, in_scope, stale, left_out, statuses.count(Status.STALE) - len(stale)
    )


def _fit(
    items: list[Assessed], budget: int
) -> tuple[list[Assessed], list[Assessed], list[Assessed]]:
    """Guardrails are served first; of what they leave, half is kept for stale warnings."""

    def cost(section: list[Assessed]) -> int:
        return sum(prose.tokens(prose.line(item)) for item in section)

    budget -= prose.tokens("\n\n".join([*_HEADINGS, _FOOTER.format(9999, _OF_THEM.format(9999))]))
    worthwhile = [item for item in items if not prose.is_only_an_outline(item)]
    guardrails = prose.within((i for i in worthwhile if i.memory.kind is Kind.GUARDRAIL), budget)
    budget -= cost(guardrails)
    rest = [item for item in worthwhile if item.memory.kind is not Kind.GUARDRAIL]
    stale = [item for item in rest if item.status is Status.STALE]
    reserved = cost(prose.within(stale, budget // 2) or prose.within(stale, budget)[:1])
    others = prose.within((i for i in rest if i.status is not Status.STALE), budget - reserved)
    return guardrails, others, prose.within(stale, budget - cost(others))
