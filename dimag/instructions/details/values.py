"""Constants, defaults, ports and settings: "`TRIES` is 3", "line length 100", "port 8080"."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from dimag.code import defaults
from dimag.code.languages import family_of
from dimag.code.word_index import WORD
from dimag.evidence.placed import LOOSE
from dimag.evidence.values import Value, can_hold_values, is_equal, literal, values_in
from dimag.instructions.detail import Detail, Lack, Reference, Topic
from dimag.instructions.details import durations, words
from dimag.instructions.mentions import Marking, Mention, Sentence
from dimag.instructions.name_lookup import COMPOUND
from dimag.instructions.reading import Reading
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.evidence import Evidence, Finding
from dimag.model.file_roles import is_sideline
from dimag.model.words import words as split_words

_KEY = r"[A-Za-z_][\w.-]*"
_SETTING = re.compile(rf"""["']?({_KEY})["']?(?:: | = )["']?([^"'\s]{{1,80}}?)["']?[,;]?""")
_NUMBER = re.compile(
    r"(?<![\w.,/#(-])(?<!\w:)\d[\d_]*(?:,\d{3})*(?:\.\d+)?(?![\d/)]|[.,-]\d)|(?<=\()\d+(?=\))"
)
_PORT = re.compile(r"(?i)(?:\bport\W{1,3}|(?:localhost|127\.0\.0\.1|0\.0\.0\.0):)(\d{2,5})\b")
_NAMED = re.compile(rf"{_KEY}|--[a-z][\w-]*(?: \S+)?")
_VARIABLE = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b|\b[a-z]+(?:[A-Z][a-z]+)+(?=[ :=]+\d)")
_DEFAULT = re.compile(r"(?i)\bdefaults?(?: to| is)?\W*$")
_OWN_VERSION = re.compile(
    r"(?i)(?:^|\b(?:current|latest) )version(?: is)?\W{1,4}v?(\d+(?:\.\d+){1,2})\b"
)
_BY_SHAPE = {
    _OWN_VERSION: "version",
    re.compile(r"(?i)\btarget\w*\W+(?:(?:is|to)\W+)?(ES20\d\d|ESNext)\b"): "target",
    re.compile(r"(?i)\b(ES20\d\d|ESNext)\W+target\b"): "target",
}
_IN_OTHER_WORDS = {
    re.compile(r"(?i)(?=.*\bcoverage\b).*\d ?%"): "fail under threshold",
    re.compile(r"(?i)(?=.*\blines?\b).*\b(?:char(?:acter)?s?|col(?:umn)?s?|length|width)\b"): (
        "length len width print"
    ),
}
"""What prose says, and the words of the keys that tools have for it."""
_A_WIDTH = frozenset("length len width".split())
_OTHER_TEXT = re.compile(
    r"(?i)\b(?:(?<!pre-)commit|message|subject|title|body|bodies|description|markdown|prose|readme"
    r"|changelog|doc|documentation|docstring|comment|email|log|output|help|terminal|yaml|sql)s?\b"
)
"""What has lines too, that a formatter's setting is not about."""
_OTHER_TOPICS = frozenset("Commit Commits commits Markdown Changelog Documentation Git".split())
_CLAUSE = re.compile(r"[,;]|\b(?:and|but|while)\b")
_BOUND = re.compile(
    r"(?i)(?:\b(?:at (?:least|most)|above|below|under|over|between|exceeds?|than)|[<>≤≥]=?) ?$"
)
_A_BOUND = re.compile(r"(?i)min|max|limit|threshold|under")
_SCALAR = re.compile(r"""["']?([\w./:@+-]{1,80})["']?""")
_IS = re.compile(
    r"(?i)\W*(?:(?:which |and )?is(?: set to)?|=|(?:which )?defaults? (?:to|is)|default)\W*"
)
_LEADS_TO_A_NAME = re.compile(r"(?i)(?:[(|:=\u2013—-]|\b(?:see|by|via|in|as|for|of|per)|^)\W*$")
"""As in "50 rows (`PAGE_SIZE`)"."""
_LISTED = re.compile(r",? ?(?:and|or|/|→|\+)? ?")
_INSTRUCTS = re.compile(r"(?i)\b(?:set(?:ting)?|pass|export|override|try|with)\b(?! to\b)")
_FILLER = frozenset(
    "default max maximum min minimum num number of per secs seconds ms bytes".split()
)
_GENERATED = re.compile(r"(?:^|/)\.github/workflows/|[.-]lock\.|schema|(?:^|/)(?:locales?|i18n)/")
WHOLE = {"whole": True}
"""The anchor that keeps `db.port` from standing in for a `port` that is gone."""
_TWO_MEMBERS = (
    rb"""(?:[^\n]{0,80}?[\[({]|[ \t]*\r?\n)(?s:.{0,400}?)"""
    rb"""(?<![\w.-])(?:%b)["']?\s*[,:\n](?s:.{0,400}?)(?<![\w.-])(?:%b)(?![\w.(-])"""
)
_KEY_IN_LINE = re.compile(rb"(?<![\w.-])([\w.-]++)[\"']?\s*[:=]")
_NEAR = 45
_MAX_FILES = 6


def find(sentence: Sentence) -> Iterator[Detail]:
    bare, names = sentence.bare, [it for it in sentence.spans if _NAMED.fullmatch(it.text)]
    names += [
        Mention(it[0], Marking.NAME, at=it.start(), is_quoted=False)
        for it in _VARIABLE.finditer(bare)
    ]
    names.sort(key=lambda it: it.at)
    said = [(number[0], number.start()) for number in _NUMBER.finditer(bare)]
    said += [(it[1], span.at) for span in sentence.spans if (it := _SCALAR.fullmatch(span.text))]
    said += [(word[0], word.start()) for word in re.finditer(r"(?i)\b(?:true|false)\b", bare)]
    for span in sentence.spans:
        setting = _SETTING.fullmatch(span.text)
        if setting and sentence.affirms(span.at):
            at = span.at + 1 + setting.start(2)
            yield NamedValue(setting[2], setting[1], at, is_asserted=" = " in span.text)
    said = [
        (text, at)
        for text, at in said
        if sentence.affirms(at) and not _INSTRUCTS.search(bare, max(at - _NEAR, 0), at)
    ]
    yield from _paired(said, names, sentence)
    for pattern, key in _BY_SHAPE.items() if sentence.is_prose else ():
        for it in pattern.finditer(sentence.text):
            if sentence.affirms(it.start()):
                value = NamedValue(it[1], key, it.start(1), is_asserted=False)
                value.key = (it[1],)  # The text need not spell the key as the code does.
                yield value
    for port in _PORT.finditer(sentence.text) if sentence.is_prose else ():
        if sentence.affirms(port.start()):
            yield Port(port[1], "port", port.start(1))


def _paired(
    said: list[tuple[str, int]], names: list[Mention], sentence: Sentence
) -> Iterator[Detail]:
    """Each value with the name that it may belong to, and with the words around it."""
    bare, times = sentence.bare, Counter(text for text, _ in said)
    places = {at: bisect_left(names, at, key=lambda it: it.at) for _, at in said}
    # "`SIZE` is 100" leaves no other 100 for that name.
    stated = {
        (text, names[here - 1].text): at
        for text, at in said
        if (here := places[at]) and _IS.fullmatch(bare, names[here - 1].end, at)
    }
    given: set[tuple[Mention, str]] = set()
    for text, at in said:
        here, end = places[at], at + len(text)
        later = [it for it in names[here : here + 2] if it.at > at and text[0].isdigit()]
        neighbours = [*names[max(here - 1, 0) : here], *later[:1]]
        taken = [it for it in neighbours if stated.get((text, it.text), at) != at]
        for name in neighbours[:1]:
            between = bare[name.end : at]
            is_near = abs(name.at - at) < _NEAR + len(name.text) or _DEFAULT.search(between)
            is_listed = _LISTED.fullmatch(between or "-") and (name.is_quoted or between != " ")
            is_asserted = bool(_IS.fullmatch(between))
            if not is_near or is_listed or (name, text) in given:
                continue
            if not is_asserted and name in taken:
                continue
            if name.at > at and not _LEADS_TO_A_NAME.search(bare[end : name.at]):
                taken.append(name)
                continue
            given.add((name, text))
            if _BOUND.search(between) and not _A_BOUND.search(name.text):
                break  # It says what is allowed, and not what is set.
            value = NamedValue(text, name.text.split()[0], at, is_asserted=is_asserted)
            value.is_fixable = is_asserted or times[text] == 1
            yield value
            if unit := durations.unit_at(bare, end):
                yield durations.Duration(text, unit, name.text.split()[0], at)
            if is_asserted and name.text.isupper():
                break  # The line names the constant, so no other key need be guessed.
        else:
            if text[0].isdigit() and text not in ("0", "1", "2"):
                free = sentence.text
                for name in taken:
                    free = free[: name.at] + " " * (name.end - name.at) + free[name.end :]
                yield DescribedValue(text, _around(text, at, free), at)


def _around(number: str, at: int, text: str) -> str:
    """The words that may describe a number. Those beside another like it are that one's."""
    end, same = at + len(number), rf"(?<![\w.]){re.escape(number)}(?!\d)"
    *earlier, before = re.split(same, text[max(at - _NEAR, 0) : at])
    after, *later = re.split(same, text[end : end + _NEAR])
    before = _CLAUSE.split(before)[-1] if earlier else before
    after = _CLAUSE.split(after)[0] if later else after
    return f"{before} {number} {after}"


class _ValueDetail(Detail):
    is_fixable = True

    @property
    def _plain(self) -> str:
        return self.text.replace(",", "") if self.text[0].isdigit() else self.text

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        new = finding.replacement if self.is_fixable else None
        if new and self.text[0].isdigit() and not new[0].isdigit():
            return None  # A range or a word does not fit where a number stood.
        if new and self.text[0].isdigit() and re.fullmatch(r"[\d_]+", new) and "_" not in self.text:
            return f"{int(new):,}" if "," in self.text else str(int(new))
        return new

    def _choose(self, found: list[tuple[str, Value]], reading: Reading) -> Reference | None:
        """The one that has this value. Among several, only the line itself can choose."""
        equal = [
            (path, it) for path, it in found if it.text and is_equal(it.text, literal(self._plain))
        ]
        for near in (reading.setting.nearby, [path for path, _ in equal if "/" not in path]):
            equal = [(path, it) for path, it in equal if path in near] or equal
        if not equal or len({path for path, _ in equal}) > 2:
            return None
        return self._reference(*equal[0], is_placed=equal[0][0] in reading.setting.nearby)

    def _reference(self, path: str, value: Value, *, is_placed: bool = True) -> Reference:
        # Any file may have a `port` or a `strict`, so only what is telling can turn up elsewhere.
        is_rare = re.match(r"[A-Za-z].*\d", self.text)
        is_loose = not is_placed and (is_rare or COMPOUND.search(value.key.rpartition(".")[2]))
        payload = f"{path}::{value.key} == {literal(self._plain)}"
        piece = Evidence("VALUE", payload, self.text, WHOLE | LOOSE if is_loose else WHOLE)
        return Reference(Topic.VALUE, piece, (path,), value.key, is_certain=False)


class NamedValue(_ValueDetail):
    def __init__(self, text: str, name: str, at: int, *, is_asserted: bool) -> None:
        super().__init__(text, name, at=at)
        self._name = name
        self._is_asserted = is_asserted

    def reference(self, reading: Reading) -> Reference | None:
        # A constant is seldom a namesake, and may be spelled 10_000 or 5 * 60.
        having = [] if self._name.isupper() and self.text[0].isdigit() else [self._plain]
        return self._choose(called(self._name, reading, having), reading) or self._given(reading)

    def _given(self, reading: Reading) -> Reference | None:
        """The default of a flag or a variable, or a setting that many files repeat."""
        word = self._name.removeprefix("--")
        if word == self._name and not (COMPOUND.search(word) or word.isupper()):
            return None
        for given in defaults.given_to(reading.context.sources, word):
            if defaults.is_same(given.value, self._plain):
                piece = Evidence("USES", f"{word} = {self._plain}", self.text)
                return Reference(Topic.VALUE, piece, (given.path,), self._name, is_certain=False)
        return None

    def lack(self, reading: Reading) -> Lack | None:
        is_telling = COMPOUND.search(self._name) or self._name.isupper()
        found = called(self._name, reading) if self._is_asserted and is_telling else []
        if (
            len(found) != 1
            or not (text := found[0][1].text)
            or text[0].isdigit() != self.text[0].isdigit()
        ):
            return None
        said = self._reference(*found[0])
        held = reading.last_held(said.evidence, said.files)
        if not held and self.text.lower() in ("true", "false"):
            return None  # A switch is there to be set the other way.
        message = f"{self._name} is {text} in {said.files[0]}, and not {self.text}"
        return Lack(Topic.VALUE, message, said, last_held=held)


class DescribedValue(_ValueDetail):
    """A number whose key is not quoted, but is made of the words around it."""

    def __init__(self, text: str, around: str, at: int) -> None:
        super().__init__(text, at=at)
        implied = [keys for it, keys in _IN_OTHER_WORDS.items() if it.search(around)]
        self._spelled = frozenset(map(_stem, split_words(around)))
        self._stems = self._spelled.union(map(_stem, " ".join(implied).split()))
        own_clause = (it for it in re.split(r"[,;]", around) if text in it)
        self._is_of_other_text = any(map(_OTHER_TEXT.search, own_clause))

    def reference(self, reading: Reading) -> Reference | None:
        keys = reading.context.shared(("set to", self.text), lambda: self._keys_set_to_it(reading))
        files = dict.fromkeys(path for path, key in keys if self._describes(key, path))
        values = ((path, it) for path in files for it in _values(path, reading))
        found = [(path, it) for path, it in values if self._describes(it.key, path)]
        if self._is_of_other_text or not _OTHER_TOPICS.isdisjoint(reading.setting.words):
            found = [it for it in found if _A_WIDTH.isdisjoint(_parts(it[1].key))]
        return self._choose(found, reading)

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        """A key that the line only implies is too much of a guess to rewrite it by."""
        is_spelled = _parts(reference.name) <= self._spelled
        return super().fixed(reference, finding, reading) if is_spelled else None

    def _keys_set_to_it(self, reading: Reading) -> list[tuple[str, str]]:
        """By the look of each file's lines, which spares parsing nearly all of them."""
        sources, number = reading.context.sources, re.escape(self._plain.encode())
        assigned = rb"""%b(?<=[=: "']%b)(?:\.0)?(?![\w.])""" % (number, number)
        keys = []
        for path in sources.mentioning(WORD.findall(self.text)[:1], holds_values):
            source = sources.source(path)
            for at in (it.start() for it in re.finditer(assigned, source)):
                line = source[max(0, at - 80) : at].rpartition(b"\n")[2]
                keys += [(path, key.decode()) for key in _KEY_IN_LINE.findall(line)]
        return keys

    def _describes(self, key: str, path: str) -> bool:
        if not _parts(key) <= self._stems:
            return False
        last = key.rpartition(".")[2]
        if re.search(r"\.\d+\.", key) and not COMPOUND.search(last) and last != "port":
            return False  # A plain word in one of a list of records is data.
        parts = _parts(key)
        # In code, a lone `size` or `count` is anybody's.
        is_telling = len(parts) > 1 or last.isupper() or not family_of(path) or parts == {"port"}
        return bool(parts) and is_telling


class Port(DescribedValue):
    def reference(self, reading: Reading) -> Reference | None:
        found = super().reference(reading)
        if found or len(self.text) < 4:
            return found
        used = words.in_use(self.text, self.text, Topic.VALUE, reading)
        return used and used._replace(is_certain=False)


def called(name: str, reading: Reading, having: Sequence[str] = ()) -> list[tuple[str, Value]]:
    """The constants and keys of that name. `having` is a value, or some members, to look for."""
    sources, last = reading.context.sources, name.rpartition(".")[2]
    word = max(WORD.findall(last), key=len, default="")
    key, wanted = re.escape(last.encode()), b"|".join(re.escape(it.encode()) for it in having)
    value = rb"[^\n]{0,80}?(?i:%b)" % wanted
    if len(having) > 1:
        value = _TWO_MEMBERS % (wanted, wanted)
    defining = rb"""%b(?<!\w%b)["']?[ \t]*(?:[\w\[\]]+ )?[:=]%b""" % (key, key, value)
    mentioning = sources.mentioning([word], holds_values) if word else ()
    files = [path for path in mentioning if re.search(defining, sources.source(path))]
    if len(files) > _MAX_FILES:
        files = [path for path in files if "/" not in path]
    named = (it for it in reading.setting.nearby if sources.has(it) and can_hold_values(it))
    files += [path for path in named if re.search(defining, sources.source(path))]
    found = ((path, it) for path in dict.fromkeys(files) for it in _values(path, reading))
    return [(path, it) for path, it in found if f".{it.key}".endswith(f".{name}")]


@lru_cache(maxsize=1 << 16)
def holds_values(path: str) -> bool:
    return can_hold_values(path) and not is_sideline(path) and not _GENERATED.search(path)


def _values(path: str, reading: Reading) -> list[Value]:
    with suppress(UnreadableError, FormatError):
        return values_in(reading.context, path)
    return []


@lru_cache(maxsize=1 << 14)
def _parts(key: str) -> frozenset[str]:
    """The stems of the words in its last part."""
    parts = re.split(r"[_-]|(?<=[a-z])(?=[A-Z])", key.rpartition(".")[2])
    return frozenset(_stem(it) for it in parts if it.lower() not in _FILLER) - {""}


def _stem(word: str) -> str:
    return re.sub(r"(?:ies|ied|y|es|e|s|ed|ing)$", "", word.lower())
