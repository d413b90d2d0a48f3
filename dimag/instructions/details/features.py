"""What the project is said to have or support, in words that its code also goes by."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from dimag.code.lookup import is_main_code
from dimag.code.words import is_other_code
from dimag.instructions.detail import Detail, Reference, Topic
from dimag.instructions.details import words
from dimag.instructions.mentions import Sentence
from dimag.instructions.reading import Reading
from dimag.instructions.terms import COMMON, Term, terms_in
from dimag.markdown.files import is_markdown
from dimag.model.evidence import Evidence, Finding
from dimag.model.file_roles import is_sideline
from dimag.model.paths import ROOT

_PLAIN_WORD = re.compile(r"(?<![\w/.@-])[A-Za-z]{5,}(?<!ing)(?![\w-]|\.\w)", re.ASCII)
_SETTINGS = (".json", ".jsonc", ".toml", ".yml", ".yaml", ".ini", ".cfg")
_A_SUBSYSTEM = 5
"""So many source files by one word are a feature, and not a way to arrange the code."""


def find(sentence: Sentence) -> Iterator[Detail]:
    for term in terms_in(sentence):
        if " " in term.text:
            yield SettingInWords(term.text)
            if term.is_listed:
                yield ProperName(term)
        elif term.text.lower() not in COMMON and words.word_in(term.text):
            if term.is_listed or re.search("[a-z][A-Z]", term.text):
                yield ProperName(term)
    for word in _PLAIN_WORD.finditer(sentence.bare):
        if not _is_ordinary(word[0].lower()) and sentence.affirms(word.start()):
            yield Feature(word[0])


class ProperName(Detail):
    """A product that the code names, such as one of the editors that it supports."""

    def __init__(self, term: Term) -> None:
        super().__init__(term.text)
        self._is_plain = " " not in term.text and (term.text.islower() or not term.at)

    def reference(self, reading: Reading) -> Reference | None:
        word = self.text.lower().replace(" ", "")
        # Any word can turn up in a message, so a file or a folder has to go by it.
        named = _stems(reading).get(word, [])
        if self._is_plain:  # As deno.json does, and unlike interfaces.go.
            named = [it for it in named if is_other_code(it) and it.endswith(_SETTINGS)]
        if word.isalnum() and (named or re.search("[a-z][A-Z]", self.text)):
            return words.in_use(word, self.text, Topic.MEMBER, reading)
        return None


class Feature(Detail):
    """A plain word that modules are named for: "a daemon does the work"."""

    def reference(self, reading: Reading) -> Reference | None:
        word = self.text.lower()
        modules = _modules(word, reading) if word in _stems(reading) else []
        if len(modules) < _A_SUBSYSTEM:
            return None
        suffix = posixpath.splitext(modules[0])[1]
        files = (it for it in reading.listing.files if word in it and not is_markdown(it))
        if sum(not it.endswith(suffix) for it in files) >= _A_SUBSYSTEM:
            return None  # The text may as well mean those, such as migrations in SQL.
        name = f"[{word[0].upper()}{word[0]}]{word[1:].removesuffix('s')}"
        piece = Evidence("PATH_EXISTS", f"**/{{*{name}*,*{name}*/**/*}}{suffix}", self.text)
        return Reference(Topic.FEATURE, piece, tuple(modules[:_A_SUBSYSTEM]))

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        return None


class SettingInWords(Detail):
    """ "Durable Objects", where the file that the rule names has `durable_objects`."""

    def reference(self, reading: Reading) -> Reference | None:
        files = (it for it in reading.setting.nearby if it in reading.listing.files)
        key = self.text.lower().replace(" ", "_")
        found = (
            words.in_use(key, self.text, Topic.MEMBER, reading, it)
            for it in files
            if is_other_code(it)
        )
        return next(filter(None, found), None)


def _is_ordinary(word: str) -> bool:
    return word in COMMON or word.removesuffix("s") in COMMON


def _modules(word: str, reading: Reading) -> list[str]:
    """The source files that have the word in their path."""
    likely = (it for it in reading.context.snapshot.under(ROOT) if word in it.lower())
    return [
        path
        for path in filter(is_main_code, likely)
        if word in map(str.lower, re.findall("[A-Z]?[a-z]{4,}", path))
    ]


def _stems(reading: Reading) -> dict[str, list[str]]:
    """The files that go by each name, whatever their extension."""

    def list_them() -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in reading.context.snapshot.under(ROOT):
            if not is_sideline(path):
                found[path.rpartition("/")[2].partition(".")[0].lower()].append(path)
        return found

    return reading.context.shared("files by stem", list_them)
