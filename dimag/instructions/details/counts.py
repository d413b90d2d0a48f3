"""How many of something there are: "12 tools in `src/tools/`"."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from dimag.instructions.detail import Detail, Reference, Topic
from dimag.instructions.mentions import Sentence
from dimag.instructions.reading import Reading
from dimag.model.evidence import Evidence, Finding
from dimag.model.file_roles import is_sideline
from dimag.model.paths import is_glob, join_globs
from dimag.model.traits import SEPARATOR

NUMBERS = "two three four five six seven eight nine ten eleven twelve".split()
COUNTED = re.compile(
    r"(?i)(?P<rough>(?:about|around|roughly|approximately) |~ ?)?"
    r"(?P<least>(?:over|more than|at least) )?"
    rf"(?<![\w.,-])(?P<number>\d{{1,4}}|{'|'.join(NUMBERS)})(?P<more>\+)?"
    r" (?:[A-Za-z-]+ ){0,2}?(?P<noun>[A-Za-z]{2,}s)\b"
)
_NO_MEMBERS = ("index.*", "__init__.py", "mod.rs", "*[._]test.*", "*.spec.*", "test_*", "*.md")
_MEASURES = frozenset(
    "args arguments attempts bytes characters chars columns days hours levels lines minutes "
    "parameters params retries seconds spaces times tokens words".split()
)
_A_LIMIT = re.compile(
    r"(?i)\b(?:under|below|within|at most|up to|(?:fewer|less) than|max(?:imum)?(?: of)?) $"
)
_ROUGHLY = 0.25
_BY_CHANCE = 4
"""Some folder has this many files, whatever the sentence is about."""


def number_of(text: str) -> int:
    return int(text) if text.isdigit() else NUMBERS.index(text.lower()) + 2


def find(sentence: Sentence) -> Iterator[Detail]:
    for said in COUNTED.finditer(sentence.bare):
        number = number_of(said["number"])
        if not sentence.affirms(said.start()) or number < 2:
            continue
        if said["noun"].lower() in _MEASURES or _A_LIMIT.search(sentence.bare, 0, said.start()):
            continue
        # A rough count is false only when it is far off.
        if said["least"] or said["more"]:
            yield Tally(said, sentence, f">= {number}", range(number, number * 2))
        elif said["rough"]:
            near = range(round(number * (1 - _ROUGHLY)), round(number * (1 + _ROUGHLY)) + 1)
            yield Tally(said, sentence, f">= {number // 2}", near)
            yield Tally(said, sentence, f"<= {number * 2}", near)
        else:
            yield Tally(said, sentence, f"== {number}", range(number, number + 1))


class Tally(Detail):
    def __init__(self, said: re.Match[str], sentence: Sentence, test: str, fitting: range) -> None:
        super().__init__(sentence.text[said.start("number") : said.end()], at=said.start("number"))
        self._number, self._noun = said["number"], said["noun"].lower()
        self._sentence, self._test, self._fitting = sentence, test, fitting

    def reference(self, reading: Reading) -> Reference | None:
        places = [it for it in reading.paths_in(self._sentence) if it not in reading.listing.files]
        if number_of(self._number) > _BY_CHANCE or self._noun in ("packages", "crates"):
            namesakes = reading.listing.ending_in(self._noun)
            places += [
                *reading.setting.leading[:1],
                *sorted(it for it in namesakes if not is_sideline(f"{it}/")),
            ]
        return count_among(places, self._test, self._fitting, self.text, reading)

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        new = finding.replacement
        if not (new and new.isdigit() and int(new) > 1):
            return None
        if self._number.isalpha() and int(new) - 2 < len(NUMBERS):
            new = NUMBERS[int(new) - 2].title() if self._number.istitle() else NUMBERS[int(new) - 2]
        return new + self.text.removeprefix(self._number)


def count_among(
    places: list[str], test: str, fitting: range, label: str, reading: Reading
) -> Reference | None:
    for place in places:
        for globs, number in _ways_to_count(place, reading):
            if number in fitting:
                piece = Evidence("COUNT", f"{test}{SEPARATOR}{join_globs(globs)}", label)
                # Another way of counting may happen to give the old number.
                return Reference(Topic.COUNT, piece, (place,), is_certain=False)
    return None


def _ways_to_count(place: str, reading: Reading) -> Iterator[tuple[list[str], int]]:
    snapshot = reading.context.snapshot
    if is_glob(place):
        yield [place], len(snapshot.matching([place]))
        return
    below = [path.removeprefix(f"{place}/") for path in snapshot.under(place)]
    suffixes = Counter(posixpath.splitext(name)[1] for name in below if "/" not in name)
    folders = {name.partition("/")[0] for name in below if "/" in name}
    if len(folders) > suffixes.total() / 3:
        yield [f"{place}/*/"], len(folders)
    for suffix, _ in suffixes.most_common(1):
        every = f"{place}/*{suffix}"
        others = [
            f"!{place}/{it}"
            for it in _NO_MEMBERS
            if suffix not in it and snapshot.matching([f"{place}/{it}"])
        ]
        for globs in ([every, *others], [every]) if suffix else ():
            yield globs, len(snapshot.matching(globs))
