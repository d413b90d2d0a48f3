"""Finding an imported rule in one version of a file, whatever the wrapping and emphasis."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from dimag import __version__
from dimag.markdown import prose
from dimag.markdown.files import Source
from dimag.model.imported import identity, letters, rule_id
from dimag.model.memory import Memory
from dimag.model.values import Json, digest
from dimag.store.check_store import CheckStore


class Statement(NamedTuple):
    """One rule of a file. Its texts are as `identity` gives them."""

    first: int
    last: int
    text: str
    in_context: str
    lead: str
    sentences: list[str]
    is_outline: bool
    mentions: str
    """The letters of all that it has details from: its lines, its code and what it is under."""


class Statements:
    def __init__(self, source: Source, cache: CheckStore, version: str = "") -> None:
        self.source = source
        name, basis = ("statements", source.path, version), digest(__version__, source.text)
        rows = cache.derived(name, basis, lambda: list(_cut(source)))
        self._all = [Statement(*row) for row in rows]

    def of(self, memory: Memory) -> list[Statement]:
        """Those that have a rule's text between them, or none if it does not stand here."""
        origin = memory.origin
        assert origin
        if not origin.text:
            return [it for it in self._all if _has_the_id(it, memory)][:1]
        if whole := self._by_text.get(_key(origin.text)):
            # "Never:" turned into "Always:" mends every item of its list.
            led = [it for it in whole if origin.is_led_by(it.lead)]
            twins = (it for it in led if rule_id(origin.file, it.in_context) == memory.id)
            return list(twins)[:1] or led[:1]
        # A sentence added to its paragraph moves the cuts, and leaves its own sentences standing.
        found = [self._by_sentence.get(_key(it)) for it in prose.sentences(origin.text)]
        return list(filter(None, found)) if all(found) else []

    @cached_property
    def lines(self) -> list[str]:
        return self.source.text.split("\n")

    @cached_property
    def _by_text(self) -> dict[str, list[Statement]]:
        found = defaultdict(list)
        for statement in self._all:
            # The first release knew a repeat of a rule only together with what it is under.
            for text in {statement.text, statement.in_context}:
                found[_key(text)].append(statement)
        return found

    @cached_property
    def _by_sentence(self) -> dict[str, Statement]:
        return {_key(text): it for it in reversed(self._all) for text in it.sentences}


def _has_the_id(statement: Statement, memory: Memory) -> bool:
    assert memory.origin
    texts = (statement.text, statement.in_context)
    return any(rule_id(memory.origin.file, text) == memory.id for text in texts)


def _key(text: str) -> str:
    """In a script without spaces, wrapping a line puts one in."""
    return identity(text).replace(" ", "")


def _cut(source: Source) -> Iterator[Json]:
    from dimag.markdown import claims
    from dimag.markdown.cutting import rules_in
    from dimag.markdown.ignoring import ignored_lines

    lines, rules = source.text.split("\n"), rules_in(source)
    ignored = ignored_lines(lines)
    titles = {rule.text for rule in rules if not rule.parts}
    for rule in rules:
        numbers = sorted({n for it in rule.parts for n in range(it.lines[0], it.lines[1] + 1)})
        said = [lines[n - 1] for n in numbers if n not in ignored and n <= len(lines)]
        if numbers and ignored.isdisjoint(numbers):
            said += [rule.text, *rule.leads, *(it for it in rule.headings if it not in titles)]
        yield Statement(
            rule.line,
            max(numbers, default=rule.line),
            identity(rule.text),
            identity(claims.in_context(rule, is_decision=source.is_decision)),
            claims.lead(rule, is_decision=source.is_decision),
            [identity(sentence) for sentence in prose.sentences(rule.text)],
            rule.is_outline,
            letters(" ".join(said)) if said else "",
        )
