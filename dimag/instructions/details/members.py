"""The members of a list: of a folder, of a constant, or of a file of settings."""

import re
from collections.abc import Collection, Iterator
from functools import partial

from dimag.code.words import is_other_code
from dimag.evidence.values import literal
from dimag.instructions.detail import Detail, Reference, Topic
from dimag.instructions.details import counts, values, words
from dimag.instructions.mentions import Sentence
from dimag.instructions.reading import Reading
from dimag.instructions.terms import COMMON, terms_in
from dimag.model.evidence import Evidence, Finding
from dimag.model.paths import is_glob

_ONLY = re.compile(r"(?i)\b(?:only|exactly)\b")
_ITEM = re.compile(r"""["']?([\w.-]+)["']?""")


def find(sentence: Sentence) -> Iterator[Detail]:
    terms = [it for it in terms_in(sentence) if " " not in it.text]
    spans = (_ITEM.fullmatch(it.text) for it in sentence.spans if sentence.affirms(it.at))
    items = [*(it.text for it in terms if it.is_listed), *(span[1] for span in spans if span)]
    if len(items) > 1:
        yield from (Member(item, items, sentence) for item in items)
        sizes = (
            it for it in counts.COUNTED.finditer(sentence.bare) if not (it["rough"] or it["more"])
        )
        for closing in filter(None, (_ONLY.search(sentence.bare), next(sizes, None))):
            yield WholeList(sentence.text[closing.start() : closing.end()], items, sentence)


class Member(Detail):
    """One of at least two items that the line finds in a place or a constant that it names."""

    def __init__(self, text: str, items: list[str], sentence: Sentence) -> None:
        super().__init__(text)
        self._items, self._sentence = items, sentence

    def reference(self, reading: Reading) -> Reference | None:
        for path, key, members in _lists(self._sentence, self._items, reading):
            if self.text in members and len(set(members) & set(self._items)) > 1:
                piece = Evidence(
                    "VALUE", f"{path}::{key} has {literal(self.text)}", self.text, values.WHOLE
                )
                return Reference(Topic.MEMBER, piece, (path,))
        for folder in reading.paths_in(self._sentence):
            stems = _stems(folder, reading)
            if (stem := stems.get(self.text.lower())) and sum(
                it.lower() in stems for it in self._items
            ) > 1:
                piece = Evidence("PATH_EXISTS", f"{folder}/**/*{stem}*", self.text)
                return Reference(Topic.MEMBER, piece, (folder,))
        return self._in_configuration(reading)

    def _in_configuration(self, reading: Reading) -> Reference | None:
        """As in "`.golangci.yml` enables bodyclose and gosec", or in a list under those words."""
        for path in reading.setting.nearby:
            if path in reading.listing.files and is_other_code(path):
                found = {
                    it: words.reference(it, reading, path)
                    for it in self._items
                    if it.lower() not in COMMON
                }
                if (own := found.get(self.text)) and sum(map(bool, found.values())) > 1:
                    return own._replace(topic=Topic.MEMBER)
        return None

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        return None


class WholeList(Detail):
    """A list that says "only", or gives its own length, is false once there is more."""

    def __init__(self, text: str, items: list[str], sentence: Sentence) -> None:
        super().__init__(text, *items)
        self._items, self._sentence = set(items), sentence

    def reference(self, reading: Reading) -> Reference | None:
        for path, key, members in _lists(self._sentence, self._items, reading):
            if len(members) > 1 and set(members) <= self._items:
                payload = f"{path}::{key} == [{', '.join(map(literal, members))}]"
                return Reference(
                    Topic.MEMBER, Evidence("VALUE", payload, self.text, values.WHOLE), (path,)
                )
        for folder in reading.paths_in(self._sentence):
            size = len(_stems(folder, reading).keys() & {it.lower() for it in self._items})
            found = counts.count_among(
                [folder], f"== {size}", range(size, size + 1), self.text, reading
            )
            if size > 1 and found:
                return found
        return None

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        return None


def _lists(
    sentence: Sentence, items: Collection[str], reading: Reading
) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    for span in sentence.spans[:3]:
        others = sorted(set(items) - {span.text})
        if re.fullmatch(r"[A-Za-z_][\w.-]*", span.text) and len(others) > 1:
            key = ("lists", span.text, *others)
            found = reading.context.shared(key, partial(values.called, span.text, reading, others))
            yield from ((path, it.key, it.members) for path, it in found if it.members)


def _stems(folder: str, reading: Reading) -> dict[str, str]:
    """The names of what is in a folder, without extensions, by their lower case."""
    if is_glob(folder) or folder in reading.listing.files:
        return {}
    below = (path.removeprefix(f"{folder}/") for path in reading.context.snapshot.under(folder))
    stems = (re.split(r"[/.]", name)[0] for name in below)
    return {stem.lower(): stem for stem in stems if re.fullmatch(r"[\w-]+", stem)}
