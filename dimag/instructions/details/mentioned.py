"""Whatever a text marks as code: a path, else a definition, else a dependency, else a word."""

import re
from collections.abc import Iterator

from dimag.instructions import name_lookup
from dimag.instructions.detail import Detail, Lack, Reference, Topic
from dimag.instructions.details import dependencies, paths, words
from dimag.instructions.mentions import Marking, Mention, Sentence
from dimag.instructions.reading import Reading
from dimag.model.evidence import Evidence, Finding

_NAME_IN_FILE = re.compile(r"(\S+\.\w+)::?([A-Za-z_][\w.:]*)(?:\(\))?")


def find(sentence: Sentence) -> Iterator[Detail]:
    for mention in sentence.mentions:
        if (detail := Mentioned(mention, sentence)).is_possible:
            yield detail
        if inside := _NAME_IN_FILE.fullmatch(mention.text):
            yield Mentioned(mention._replace(text=inside[2], marking=Marking.SPAN), sentence)


class Mentioned(Detail):
    def __init__(self, mention: Mention, sentence: Sentence) -> None:
        self._is_span = sentence.has_span(mention)
        is_placed = self._is_span or mention.marking is Marking.WORD
        super().__init__(mention.text, at=mention.at if is_placed else None)
        self._mention = mention
        self.may_be_output = mention.is_tentative
        is_variable = (
            mention.marking is Marking.NAME
            and "_" in self.text.strip("_")
            and (self.text.isupper() or (sentence.is_prose and self.text in sentence.bare))
        )
        is_output = "/" in self.text and self.text in sentence.programs
        self._may_be_word = (
            self._is_span or is_variable or is_output or mention.marking is Marking.KEY
        ) and sentence.affirms(mention.at)
        may_be_name = self._is_span or mention.marking in (Marking.SPAN, Marking.NAME)
        self._name = name_lookup.name_in(mention) if may_be_name else None

    @property
    def is_possible(self) -> bool:
        if self._mention.marking is Marking.NAME:
            return self._name is not None or self._may_be_word
        return self._mention.marking is not Marking.OPERAND or bool(
            re.search(r"[/.]|file$", self.text)
        )

    def reference(self, reading: Reading) -> Reference | None:
        mention = self._mention
        if mention.marking is not Marking.NAME and (path := paths.reference(mention, reading)):
            return path
        if definition := self._definition(reading):
            return definition
        if not self._may_be_word:
            return None
        found = dependencies.reference(self.text, reading) or words.reference(self.text, reading)
        if found and found.topic is Topic.WORD and self._is_a_folder_too(reading):
            piece = Evidence("USES", self.text, self.text, {"said": self.text})
            found = found._replace(evidence=piece)
        # A word may be all that is left of a definition or a file.
        is_plain = not (self._name and not self.text.isupper()) and not re.search(
            r"[/.]", self.text
        )
        return found and found._replace(
            is_certain=found.is_certain if found.topic is Topic.DEPENDENCY else is_plain
        )

    def lack(self, reading: Reading) -> Lack | None:
        return None if self._mention.marking is Marking.NAME else paths.lack(self._mention, reading)

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        if not finding.replacement:
            return None
        if reference.topic is Topic.PATH:
            return paths.respelled(self._mention, finding.expected, finding.replacement, reading)
        old, new = (name.rpartition(".")[2] for name in (finding.expected, finding.replacement))
        fixed = re.sub(rf"\b{re.escape(old)}\b", lambda _: new, self.text, count=1)
        return fixed if fixed != self.text else None

    def _is_a_folder_too(self, reading: Reading) -> bool:
        """A name such as `wt-switch` lasts as long as either the word or its folder does."""
        is_a_name = re.fullmatch(r"\w+(?:-\w+)+", self.text)
        return bool(is_a_name and reading.listing.ending_in(self.text))

    def _definition(self, reading: Reading) -> Reference | None:
        name = self._name
        if not (name and reading.has_parser):
            return None
        if not (found := name_lookup.meant(name, self._mention, reading.setting, reading.context)):
            return None
        full = found.definition.name
        # A common word has namesakes everywhere, so it keeps the class that the line gives it.
        is_member = not name_lookup.COMPOUND.search(name.last)
        said = ".".join([*found.owners[-1:] * is_member, name.last])
        piece = Evidence("SYMBOL", f"{found.path}::{full}", self.text, {"said": said})
        return Reference(Topic.SYMBOL, piece, (found.path,), full)
