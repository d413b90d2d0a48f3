"""One rule, read against the code of one commit."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import TypeVar, cast

from dimag.code import languages
from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.git import changes
from dimag.git.snapshot import PartOfCommit
from dimag.instructions.mentions import Marking, Sentence
from dimag.instructions.path_lookup import Listing
from dimag.instructions.setting import Setting
from dimag.markdown.files import Source
from dimag.markdown.rule import Form, Lines, Part, Rule
from dimag.model.evidence import Evidence, Outcome, Result
from dimag.model.paths import ROOT
from dimag.model.values import Oid

_T = TypeVar("_T")
_MAX_VERSIONS = 30
_MAX_NEARBY = 40
"""Each is a place to look from, for every mention of the rule."""


class Reading:
    def __init__(self, rule: Rule, source: Source, context: CheckContext) -> None:
        self._rule = rule
        self.source = source
        self.context = context
        self._others: dict[CheckContext, Reading] = {}
        self._known: dict[Hashable, object] = {}

    @property
    def has_parser(self) -> bool:
        return self.context.shared("has a parser", languages.is_available)

    @cached_property
    def listing(self) -> Listing:
        return self.context.shared("listing", lambda: Listing(self.context.snapshot.under(ROOT)))

    @cached_property
    def setting(self) -> Setting:
        """Paths come first, since they place the rest."""
        rule, setting, named = self._rule, Setting(self.source), list[str]()
        above = [*rule.headings, *rule.leads]
        for title in (it for it in above if it != rule.text):
            found = self._paths(Sentence(title, Part(title, Form.PROSE, Lines(0, 0))), setting)
            folders = [path for path in found if path not in self.listing.files]
            setting = setting._replace(leading=(*folders, *setting.leading))
            named += found
        own = (Sentence(it.text, it) for it in rule.parts if it.form in (Form.PROSE, Form.PLACE))
        nearby = (*(path for it in own for path in self._paths(it, setting)), *named)
        nearby = tuple(dict.fromkeys(nearby))[:_MAX_NEARBY]
        words = frozenset(re.findall(r"\w+", " ".join((rule.text, *above))))
        return setting._replace(nearby=nearby, words=words)

    def on(self, context: CheckContext) -> "Reading":
        if context not in self._others:
            self._others[context] = Reading(self._rule, self.source, context)
        return self._others[context]

    def paths_in(self, sentence: Sentence) -> list[str]:
        """With the entry of a tree that it is a remark on."""
        parts = filter(None, (sentence.on, sentence))
        return self.once(
            sentence, lambda: [it for part in parts for it in self._paths(part, self.setting)]
        )

    def once(self, key: Hashable, work: Callable[[], _T]) -> _T:
        """For what every detail of a sentence asks, so that a long one takes linear time."""
        if key not in self._known:
            self._known[key] = work()
        return cast(_T, self._known[key])

    def outcome(self, piece: Evidence) -> Outcome:
        key = ("outcome", piece.digest)
        return self.context.shared(key, lambda: registry.check(piece, self.context))

    def holds(self, piece: Evidence) -> bool:
        return self.outcome(piece).result is Result.PASS

    def last_held(self, piece: Evidence, files: Sequence[str]) -> Oid | None:
        """The latest of the recent changes to its first file after which it passed."""
        repo = self.context.repo
        for commit in (
            changes.last_changes(repo, repo.head, [files[0]], _MAX_VERSIONS) if repo.head else ()
        ):
            then = self.context.about(PartOfCommit(repo, commit, files))
            if registry.check(piece, then).result is Result.PASS:
                return commit
        return None

    def _paths(self, sentence: Sentence, setting: Setting) -> list[str]:
        plain = (
            it
            for it in sentence.mentions
            if it.marking not in (Marking.OPERAND, Marking.NAME, Marking.KEY)
        )
        return [found.path for it in plain if (found := self.listing.meant(it, setting))]
