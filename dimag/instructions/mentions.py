"""The pieces of a text that may refer to the code. Whether they do is decided elsewhere."""

import posixpath
import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

from dimag.instructions import wording
from dimag.markdown import prose
from dimag.markdown.rule import Form, Lines, Part, Rule
from dimag.model.words import UNSPACED
from dimag.shell import parser

_WORD = re.compile(r"[\w./@*~\\:#<>{}\[\]$%=+?!-]+", re.ASCII)
_WIDE_FILE = re.compile(r"(?<![A-Za-z0-9_/.-])[\w-][\w/-]{0,200}\.[A-Za-z][A-Za-z0-9]*")
_MAX_WIDE_NAME = 12
_PATH_LIKE = re.compile(r"\w/|\w\.[A-Za-z]|^\.\w")
_NAME = re.compile(r"(?<![\w.:/$-])[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*(?![\w/-])")
_UNMARKED = re.compile(
    r"(?<![\w./-])[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+(?![\w/-]|\.\w)", re.ASCII
)
_UNMARKED_NAME = re.compile(
    r"(?<![\w./-])(?:[A-Z][a-z0-9]+(?:[A-Z]+[a-z0-9]*)+(?= ?\(`| (?:in|at) `)"
    r"|(?<=\w )[A-Z]\w+(?= (?:class|enum|interface|struct|trait|function|method|hook|component)\b)"
    r"|[A-Za-z_][\w.]*\(\))",
    re.ASCII,
)
_UNMARKED_TOKEN = re.compile(r"(?<![\w/-])(?:--[a-z][a-z0-9-]+|@[a-z][\w-]*/[\w.-]*\w)(?![\w/])")
_IMPORTED = re.compile(r"(?m)^\s*(?:from|import) +([a-z_]\w*(?:\.[a-z_]\w*)+)")
_MODULE = re.compile(
    r"\b(?:(?:python[\d.]*|uv run) -m|[gu]+[nv]icorn(?: \S+)*?|hypercorn|daphne|celery -A|--app)"
    r" ([a-z_]\w*(?:\.[a-z_]\w*)+)(?=:\w| |$)"
)
_KEY = re.compile(r"""(?m)^[ \t-]*["']?([a-z][a-z0-9]*(?:_[a-z0-9]+)+)["']?:(?: |$)""")
_VARIABLE = re.compile(r"(?<![\w/.-])[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+(?==)")
_STRING_OR_COMMENT = re.compile(r"\"[^\"\n]*\"|'[^'\n]*'|(?:#|//) .*")
_FOLDER_NOUN = re.compile(r" (?:sub)?(?:dir|directory|folder|crate|package)\b")
# The shell would take these for redirections.
_PLACEHOLDER = re.compile(r"<[A-Za-z][^<>\n]*>")
_CREATING = ("mkdir", "touch", "rm", "echo", "curl", "wget", "docker", "ssh", "cp", "mv", "ln")
_LAUNCHERS = "uv uvx poetry pdm pipenv npx bunx bundle run exec python python3 -m".split()
_MAX_CODE = 20_000


class Marking(Enum):
    SPAN = auto()
    """Between backticks: a path, a name or a command."""
    PLACE = auto()
    """Known to be meant as a path, such as an entry of a drawn tree."""
    WORD = auto()
    """Unmarked text that looks like a path."""
    OPERAND = auto()
    """An argument of a command."""
    NAME = auto()
    """An identifier within other code."""
    KEY = auto()
    """A key in a sample of configuration."""


class Mention(NamedTuple):
    text: str
    marking: Marking
    folder: str = ""
    """What it is relative to, by a tree's nesting or a `cd`."""
    is_tentative: bool = False
    """If it is not there, it may never have been meant to be."""
    at: int = 0
    """Its offset in the sentence."""
    is_quoted: bool = True

    @property
    def end(self) -> int:
        return self.at + len(self.text) + 2 * self.is_quoted


class Typed(NamedTuple):
    """One simple command that a text says to type."""

    words: list[str]
    folder: str
    at: int

    @property
    def launched(self) -> list[str]:
        """From the program on, past `uv run` and the like."""
        return list(dropwhile(_LAUNCHERS.__contains__, self.words))


class Sentence:
    """A sentence of prose, or one part of a rule that is code."""

    def __init__(
        self, text: str, part: Part, *, is_banned: bool = False, on: "Sentence | None" = None
    ) -> None:
        self.text = text
        self.on = on
        """The command or the entry of a tree that this is a remark on."""
        self.form = part.form
        self.lines: Lines = part.lines
        self.cells = part.cells
        self._folder = part.folder
        self._is_banned = is_banned
        self.shunned: set[str] = set()
        """What its rule says to keep away from, and so does not affirm by naming it again."""
        self.is_prose = part.form is Form.PROSE
        self.bare = prose.without_spans(text) if self.is_prose else ""
        """With backticks in place of what is in its code spans."""

    def counts(self, at: int) -> bool:
        """Whether what stands at an offset is said of the code as it is."""
        return not (any(at in it for it in self._gone) or wording.is_aside(self.bare, at))

    @cached_property
    def _gone(self) -> list[range]:
        """The cells under a title such as "Removed file"."""
        cells = (it for it in self.cells if wording.lists_what_is_gone(it.title))
        starts = ((self.text.find(it.text), len(it.text)) for it in cells)
        return [range(start, start + size) for start, size in starts if start >= 0]

    def affirms(self, at: int) -> bool:
        """Whether it also is said to be in use, and not to be kept away from."""
        if self.shunned and wording.thing_at(self.text, at) in self.shunned:
            return False
        return self.counts(at) and not self._is_banned and not wording.is_negated(self.bare, at)

    @cached_property
    def spans(self) -> list[Mention]:
        found = []
        is_tentative = self.is_prose and wording.is_about_making(self.bare)
        for span in prose.SPAN.finditer(self.text) if self.is_prose else ():
            is_subject = span.start() == 0 and self.bare.startswith((":", " - ", " — "), span.end())
            is_named = is_subject or _FOLDER_NOUN.match(self.bare, span.end())
            is_folder = bool(is_named and re.fullmatch(r"/?[a-z][a-z\d-]*", span[2]))
            marking = Marking.PLACE if is_folder else Marking.SPAN
            found.append(
                Mention(span[2].strip(), marking, "", is_tentative or is_folder, span.start())
            )
        # Some things are code by their shape alone, with or without backticks.
        for pattern in (_UNMARKED_NAME, _UNMARKED_TOKEN):
            found += [
                Mention(it[0], Marking.SPAN, "", True, it.start(), is_quoted=False)
                for it in pattern.finditer(self.bare)
            ]
        return sorted((it for it in found if self.counts(it.at)), key=lambda it: it.at)

    def has_span(self, mention: Mention) -> bool:
        return mention in self._span_set

    @cached_property
    def _span_set(self) -> frozenset[Mention]:
        return frozenset(self.spans)

    @cached_property
    def programs(self) -> frozenset[str]:
        return frozenset(it.words[0] for it in self.commands)

    @cached_property
    def commands(self) -> list[Typed]:
        scripts = [(it.text, it.at) for it in self.spans if " " in it.text]
        found = []
        for script, at in [(self.text, 0)] if self.form is Form.COMMAND else scripts:
            for call in parser.parse(_PLACEHOLDER.sub("$X", script.removeprefix("$ "))).calls:
                folder = posixpath.normpath(posixpath.join(self._folder, call.folder or ""))
                words = [word.text for word in call.words]
                found.append(Typed(words, "" if folder == "." else folder, at))
        return found

    @cached_property
    def mentions(self) -> list[Mention]:
        """All that may be a path or a name."""
        if self.form is Form.PLACE:
            return [Mention(self.text, Marking.PLACE, self._folder)]
        if self.form is Form.CODE:
            code = self.text[:_MAX_CODE]
            modules = (Mention(it, Marking.SPAN) for it in dict.fromkeys(_IMPORTED.findall(code)))
            keys = (Mention(it, Marking.KEY) for it in dict.fromkeys(_KEY.findall(code)))
            found = (*modules, *keys, *_words(code))
            return [*(it._replace(is_tentative=True) for it in found), *_names(code)]
        if self.form is Form.COMMAND:
            operands = (operand for command in self.commands for operand in _operands(command))
            variables = dict.fromkeys(_VARIABLE.findall(self.text))
            return [*operands, *(Mention(it, Marking.NAME, is_tentative=True) for it in variables)]
        inner = (_names(it.text, it.at) for it in self.spans if re.search(r"[ (\[]", it.text))
        return [
            *self.spans,
            *(it for it in (*_words(self.bare), *_wide_words(self.bare)) if self.counts(it.at)),
            *(
                Mention(it[0], Marking.NAME, "", True, it.start())
                for it in _UNMARKED.finditer(self.bare)
                if self.counts(it.start())
            ),
            *(operand for command in self.commands for operand in _operands(command)),
            *(name for names in inner for name in names),
        ]


def sentences_of(rule: Rule) -> Iterator[Sentence]:
    """Those that are about the code as it is."""
    titles = (*rule.headings[rule.is_titled and len(rule.headings) > 1 :], *rule.leads)
    said = [prose.without_spans(it) for it in (*titles, rule.text)]
    are_real = any(map(wording.points_at_examples, said))
    if any(wording.sets_aside(title, but_examples=are_real) for title in said[:-1]):
        return
    if any(map(wording.lists_what_is_gone, rule.headings[:1])):
        return
    is_banned = any(map(wording.bans, titles[-1:]))
    on = None
    for part in rule.parts:
        texts = prose.sentences(part.text) if part.form is Form.PROSE else [part.text]
        found = [Sentence(text, part, is_banned=is_banned, on=on) for text in texts]
        if part.form is Form.PROSE:
            shunned = {thing for it in found for thing in wording.shunned_in(it.text, it.bare)}
            for sentence in found:
                sentence.shunned = shunned
        yield from found
        on = found[0] if part.form in (Form.COMMAND, Form.PLACE) else None
        if part.text.endswith(":") and wording.is_aside(
            prose.without_spans(texts[-1]), len(texts[-1])
        ):
            return  # It introduces the rest as an example, say.


def _words(text: str) -> list[Mention]:
    trimmed = ((word[0].rstrip(".:!?"), word.start()) for word in _WORD.finditer(text))
    return [
        # After a letter of another script, `/a.md` may be only the end of a path.
        Mention(it, Marking.WORD, "", it[0] == "/" and text[at - 1 : at].isalpha(), at, False)
        for it, at in trimmed
        if _PATH_LIKE.search(it)
    ]


def _wide_words(text: str) -> Iterator[Mention]:
    """File names with letters beyond ASCII. Without spaces, one may start at any character."""
    for word in () if text.isascii() else _WIDE_FILE.finditer(text):
        lead = len(unspaced[0]) if (unspaced := UNSPACED.match(word[0])) else 0
        is_in_the_name = lead and word[0][lead] in "/."
        for start in range(max(lead - _MAX_WIDE_NAME, 0), lead) if is_in_the_name else [lead]:
            if not (path := word[0][start:]).isascii():
                yield Mention(path, Marking.WORD, "", True, word.start() + start, is_quoted=False)


def _operands(command: Typed) -> Iterator[Mention]:
    program = command.words[0]
    for module in _MODULE.findall(" ".join(command.words)):
        yield Mention(module, Marking.SPAN, "", True, command.at, is_quoted=False)
    for word in command.words:
        if " " not in word:
            marking = Marking.PLACE if program == "cd" and word != "cd" else Marking.OPERAND
            is_tentative = program in _CREATING or "=" in word or "-o" in command.words
            yield Mention(
                word.rpartition("=")[2], marking, command.folder, is_tentative, command.at
            )


def _names(code: str, at: int = 0) -> list[Mention]:
    names = dict.fromkeys(_NAME.findall(_STRING_OR_COMMENT.sub(" ", code)))
    return [Mention(name, Marking.NAME, is_tentative=True, at=at) for name in names]
