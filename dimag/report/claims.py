"""Claims: the memories and the statements of instruction files, with each counted once."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from dimag.evidence import registry
from dimag.markdown.prose import sentences
from dimag.model.imported import letters
from dimag.model.paths import fixed_part, wanted
from dimag.report import checks
from dimag.report.checks import ShownCheck
from dimag.report.health import ClaimHealth
from dimag.report.statements import LintedFile, LintedStatement
from dimag.verify.report import Checked


@dataclass(eq=False)
class Claim:
    text: str
    health: ClaimHealth
    checks: list[ShownCheck]
    paths: list[str]
    """The files and folders that it is about."""
    checked: Checked | None = None
    """If it is a memory."""
    statement: LintedStatement | None = None
    copies: list[LintedStatement] = field(default_factory=list)
    """Others that say the same as this memory's, which import took only once."""
    folders: list[str] = field(default_factory=list)

    @property
    def problems(self) -> list[ShownCheck]:
        is_moot = self.health in (ClaimHealth.REFUTED, ClaimHealth.ELSEWHERE)
        return [] if is_moot else [it for it in self.checks if it.is_problem]

    @property
    def mark(self) -> str:
        """Its health, unless it names something that has never been there."""
        return "missing" if self.problems and not self.health.is_false else self.health.value

    @property
    def commands(self) -> list[str]:
        """What to run about its problems."""
        found = []
        if self.checked and any(it.source for it in self.problems):
            found.append(f"dim why {self.checked.memory.short_id}")
        if self.statement and self.statement.findings and self.problems:
            fixes = ["--fix"] if any(it.fix for it in self.statement.findings) else []
            file = self.statement.file
            found.append(shlex.join(["dim", "lint", *fixes, "./" * file.startswith("-") + file]))
        return found


def claims_of(
    memories: Sequence[Checked], files: Sequence[LintedFile], *, with_output: bool
) -> list[Claim]:
    """The memories in their order, and then the statements that are none."""
    free: dict[tuple[str, int], list[LintedStatement]] = defaultdict(list)
    for statement in (it for file in files for it in file.statements):
        free[statement.file, statement.line].append(statement)
    claims = []
    for item in memories:
        claim = _of_memory(item, with_output)
        found = _statement_of(item, free)
        # Refuting a memory does not mend its line, which then counts as a claim of its own.
        if found and not (item.memory.refuted and found.findings):
            free[found.file, found.line].remove(found)
            _add_lint(claim, found)
        claims.append(claim)
    remembered = {it.statement.gist: it for it in claims if it.statement}
    for statement in (it for group in free.values() for it in group):
        if statement.gist in remembered and not statement.findings:
            remembered[statement.gist].copies.append(statement)
            continue
        claim = Claim(checks.withheld(statement.text), ClaimHealth.UNCHECKED, [], [])
        claims.append(claim)
        _add_lint(claim, statement)
    return claims


def _of_memory(item: Checked, with_output: bool) -> Claim:
    memory, presence = item.memory.without(item.presence.moot), item.presence
    is_here = presence.applies or memory.refuted
    shown = [
        checks.of_evidence(piece, outcome, with_output=with_output)
        for piece, outcome in item.outcomes
        if piece.digest not in presence.moot
    ]
    globs = [
        *wanted(memory.paths),
        *(it for piece in memory.evidence for it in registry.paths(piece)),
    ]
    health = ClaimHealth.of(memory, item.after) if is_here else ClaimHealth.ELSEWHERE
    return Claim(memory.claim, health, shown, [*map(fixed_part, globs)], item)


def _statement_of(
    item: Checked, free: dict[tuple[str, int], list[LintedStatement]]
) -> LintedStatement | None:
    """A long paragraph has several, so the line alone does not tell."""
    origin, there = item.memory.origin, free.get((item.presence.file, item.presence.line))
    if not (origin and there and item.presence.applies):
        return None
    own = [letters(it) for it in sentences(origin.text or item.memory.claim)]
    return max(there, key=lambda it: sum(words in letters(it.text) for words in own))


def _add_lint(claim: Claim, statement: LintedStatement) -> None:
    """Lint knows the columns and the fixes, so it speaks for the evidence that was derived."""
    claim.statement = statement
    claim.paths += statement.paths
    claim.checks = [it for it in claim.checks if not statement.repeats(it)] + statement.checks
    if claim.health.is_false or claim.health is ClaimHealth.REFUTED:
        return
    if statement.is_stale:
        claim.health = ClaimHealth.OUTDATED
    elif claim.health is not ClaimHealth.PROVEN:
        is_borne_out = statement.details and not statement.findings
        claim.health = ClaimHealth.DETAILS_ONLY if is_borne_out else ClaimHealth.UNCHECKED
