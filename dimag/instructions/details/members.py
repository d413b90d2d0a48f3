"""The members of a list: of a folder, of a constant, or of a file of settings."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from dimag.code.words import is_other_code
from dimag.evidence.values import Value, literal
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
        distinct = frozenset(items)
        yield from (Member(item, distinct, sentence) for item in dict.fromkeys(items))
        sizes = (
            it for it in counts.COUNTED.finditer(sentence.bare) if not (it["rough"] or it["more"])
        )
        for closing in filter(None, (_ONLY.search(sentence.bare), next(sizes, None))):
            yield WholeList(sentence.text[closing.start() : closing.end()], items, sentence)


class Member(Detail):
    """One of at least two items that the line finds in a place or a constant that it names.

    What depends on the whole list is worked out once, and shared by its items.
    """

    def __init__(self, text: str, items: frozenset[str], sentence: Sentence) -> None:
        super().__init__(text)
        self._items, self._sentence = items, sentence

    def reference(self, reading: Reading) -> Reference | None:
        for path, key, members in _lists(self._sentence, self._items, reading):
            if self.text in members and len(self._items.intersection(members)) > 1:
                piece = Evidence(
                    "VALUE", f"{path}::{key} has {literal(self.text)}", self.text, values.WHOLE
                )
                return Reference(Topic.MEMBER, piece, (path,))
        for folder, stems in reading.once(
            ("folders", self._sentence), partial(self._folders, reading)
        ):
            if stem := stems.get(self.text.lower()):
                piece = Evidence("PATH_EXISTS", f"{folder}/**/*{stem}*", self.text)
                return Reference(Topic.MEMBER, piece, (folder,))
        return self._in_configuration(reading)

    def _folders(self, reading: Reading) -> list[tuple[str, dict[str, str]]]:
        """Those that hold at least two of the items."""
        named = Counter(it.lower() for it in self._items)
        found = (
            (it, _stems(it, reading)) for it in dict.fromkeys(reading.paths_in(self._sentence))
        )
        return [(folder, stems) for folder, stems in found if sum(named[it] for it in stems) > 1]

    def _words_in(self, path: str, reading: Reading) -> dict[str, Reference]:
        items = (it for it in self._items if it.lower() not in COMMON)
        return {it: found for it in items if (found := words.reference(it, reading, path))}

    def _in_configuration(self, reading: Reading) -> Reference | None:
        """As in "`.golangci.yml` enables bodyclose and gosec", or in a list under those words."""
        for path in reading.setting.nearby:
            if path in reading.listing.files and is_other_code(path):
                found = reading.once((path, self._items), partial(self._words_in, path, reading))
                if (own := found.get(self.text)) and len(found) > 1:
                    return own._replace(topic=Topic.MEMBER)
        return None

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        return None


class WholeList(Detail):
    """A list that says "only", or gives its own length, is false once there is more."""

    def __init__(self, text: str, items: list[str], sentence: Sentence) -> None:
        super().__init__(text, *items)
        self._items, self._sentence = frozenset(items), sentence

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
    sentence: Sentence, items: frozenset[str], reading: Reading
) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    def look(name: str) -> list[tuple[str, Value]]:
        return values.called(name, reading, sorted(items - {name}))

    for name in (span.text for span in sentence.spans[:3]):
        if re.fullmatch(r"[A-Za-z_][\w.-]*", name) and len(items) - (name in items) > 1:
            found = reading.context.shared(("lists", name, items), partial(look, name))
            yield from ((path, it.key, it.members) for path, it in found if it.members)


def _stems(folder: str, reading: Reading) -> dict[str, str]:
    """The names of what is in a folder, without extensions, by their lower case."""
    if is_glob(folder) or folder in reading.listing.files:
        return {}
    below = (path.removeprefix(f"{folder}/") for path in reading.context.snapshot.under(folder))
    stems = (re.split(r"[/.]", name)[0] for name in below)
    return {stem.lower(): stem for stem in stems if re.fullmatch(r"[\w-]+", stem)}
