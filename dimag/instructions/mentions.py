"""The pieces of a text that may refer to the code. Whether they do is decided elsewhere."""

import re
from enum import Enum, auto
from typing import NamedTuple

from dimag.instructions import prose

_WORD = re.compile(r"[^\s,;()\"'`“”‘’|，。、：（）]+")  # noqa: RUF001
_PATH_LIKE = re.compile(r"\w/|\w\.[A-Za-z]|^\.\w")
_NAME = re.compile(r"(?<![\w.:/$-])[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*(?![\w/-])")
_DECLARED = re.compile(
    r"\b(?:class|def|func|fn|function|struct|enum|interface|trait|type|const|let|var)\s+(\w+)"
    r"|^\s*(\w+)\s*:?=",
    re.M,
)
_STRING_OR_COMMENT = re.compile(r"\"[^\"\n]*\"|'[^'\n]*'|(?:#|//) .*")
_ABSENCE = re.compile(
    r"\b(?:removed|deleted|dropped|retired|renamed|moved|replace[ds]|supersede[ds]|gone|formerly"
    r"|previously|no longer|used to (?:be|live|have)|there(?: is| are|'s) no|not exist"
    r"|the (?:old|former)"
    r"|(?:not|never|n't) (?:re-?(?:add|create|introduce)|create|add|commit|restore) (?:an? )?`)",
    re.I,
)
_DESTINATION = re.compile(r"\b(?:to|into|by|with|now|use|see|in|under|from now on) $", re.I)
_NAMING = re.compile(
    r"(?i)\b(?:names?|naming|identifiers?|abbreviat\w+|(?:snake|camel|pascal)[ _]?case)\b"
    r".*?\b(?:e\.g\.|for (?:example|instance)|such as|like )"
)
_FOLDER_NOUN = re.compile(r" (?:sub)?(?:dir|directory|folder|crate|package)\b")


class Form(Enum):
    SPAN = auto()
    """Between backticks: a path, a name or a command."""
    PLACE = auto()
    """Known to be meant as a path, such as an entry of a drawn tree."""
    WORD = auto()
    """Unmarked text that looks like a path."""
    COMMAND = auto()
    NAME = auto()
    """An identifier within other code."""


class Mention(NamedTuple):
    text: str
    form: Form
    folder: str = ""
    """What it is relative to, by a tree's nesting or a `cd`."""
    may_be_gone: bool = False
    """The text itself says that it is no more, or it is only part of an example."""
    is_spelling: bool = False
    """It shows how to name things, so a definition of that name is a coincidence."""


def in_prose(text: str) -> list[Mention]:
    found = []
    for sentence in prose.sentences(text):
        bare = prose.without_spans(sentence)
        naming = _NAMING.search(bare)
        for span in prose.SPAN.finditer(sentence):
            is_subject = span.start() == 0 and bare.startswith((":", " - ", " — "), span.end())
            is_named = is_subject or _FOLDER_NOUN.match(bare, span.end())
            is_folder = is_named and re.fullmatch(r"[a-z][a-z\d-]*", span[2])
            form = Form.PLACE if is_folder else Form.SPAN
            gone = _is_said_gone(bare, span.start()) or bool(is_folder)
            is_spelling = naming is not None and naming.end() <= span.start()
            found.append(Mention(span[2].strip(), form, "", gone, is_spelling))
        found += words(bare, may_be_gone=bool(_ABSENCE.search(bare)))
    return found


def _is_said_gone(sentence: str, at: int) -> bool:
    """In "`a` moved to `b`", only the first is."""
    said = _ABSENCE.search(sentence)
    is_heir = said and said.end() <= at and _DESTINATION.search(sentence[:at])
    return bool(said) and not is_heir


def words(text: str, *, may_be_gone: bool = False) -> list[Mention]:
    trimmed = (word.rstrip(".:!?") for word in _WORD.findall(text))
    return [Mention(it, Form.WORD, "", may_be_gone) for it in trimmed if _PATH_LIKE.search(it)]


def names(code: str) -> list[Mention]:
    """The identifiers that a piece of code uses and does not define itself."""
    code = _STRING_OR_COMMENT.sub(" ", code)
    own = {name for groups in _DECLARED.findall(code) for name in groups}
    used = dict.fromkeys(_NAME.findall(code))
    return [Mention(name, Form.NAME, may_be_gone=True) for name in used if name not in own]


def in_example(code: str) -> list[Mention]:
    return [*words(code, may_be_gone=True), *names(code)]
