"""Just enough of the shell's grammar to see which programs a command calls, and on what.

The parser never fails and never runs anything. What it cannot follow, it marks.
"""

import posixpath
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

EXPANSION = "\0"
"""Stands in a word's text for whatever only the shell can know."""

_BLANKS = re.compile(r"(?:[ \t]|\\\n)*(?:#[^\n]*)?")
_OPERATOR = re.compile(r"&&|\|\||;;|[;&|\n()]")
_REDIRECTION = re.compile(r"[0-9]?(?:<<-?|>>|>&|<&|>\||<>|[<>])")
_LITERAL = re.compile(r"[^ \t\n;&|()<>'\"\\$`]+")
_VARIABLE = re.compile(r"\$(?:[A-Za-z_]\w*|[0-9@*#?$!-]|\{[^}$`]*\}?|\(\([^$`]*?\)\))", re.ASCII)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=", re.ASCII)
_FUNCTION = re.compile(r"[ \t]*\([ \t]*\)")
_OPENERS = {"if", "while", "until", "{"}
_MIDDLES = {"then", "else", "elif", "do"}
_CLOSERS = {"fi", "done", "esac", "}"}
_MAX_NESTING = 30


class Word(NamedTuple):
    text: str
    is_pattern: bool = False

    @property
    def is_literal(self) -> bool:
        return not self.is_pattern and EXPANSION not in self.text


@dataclass
class Call:
    """One simple command."""

    words: list[Word]
    folder: str | None
    """Where it runs, from the root, if that is known."""
    before: str
    after: str = ""
    stdin: Word | None = None
    negated: bool = False
    nested: bool = False
    """Inside a group, a substitution or a compound command."""
    guarded: bool = False
    """Whether it runs depends on an earlier command."""

    @property
    def program(self) -> str:
        return self.words[0].text


@dataclass
class Script:
    calls: list[Call] = field(default_factory=list)
    functions: set[str] = field(default_factory=set)
    is_plain: bool = True
    """Only literal words, joined by `!`, `&&`, `||` and pipes, writing to no file."""
    is_complete: bool = True
    """Every quote, bracket and block is closed, and no operator dangles."""
    branches: bool = False
    """It can succeed without running every call."""
    sets_path: bool = False


@lru_cache(maxsize=256)
def parse(command: str) -> Script:
    parser = _ShellParser(command, Script(), folder=".", depth=0)
    parser.commands(until=None)
    parser.script.is_complete &= parser.depth <= 0
    return parser.script


class _ShellParser:
    def __init__(self, text: str, script: Script, folder: str | None, depth: int) -> None:
        self.text, self.at = text, 0
        self.script = script
        self.folder = folder
        self.depth = depth
        self.brackets = 0
        self.guarded = False
        self.here_documents: list[str] = []

    def take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def commands(self, until: str | None) -> None:
        before, negated = "", False
        while True:
            call = Call([], self.folder, before, negated=negated, guarded=self.guarded)
            self.take(_BLANKS)
            start = self.at
            self.simple_command(call)
            is_empty = self.at == start
            operator = self.take(_OPERATOR)
            if call.words:
                self.finish(call, operator)
            if operator == "(":
                self.subshell()
                before = ""
                continue
            if operator == until or not operator:
                dangling = before in ("&&", "||", "|") and is_empty
                self.script.is_complete &= operator == (until or "") and not dangling
                return
            if operator == "\n":
                self.skip_here_documents()
                if not call.words:
                    continue
            self.script.is_plain &= operator in ("&&", "||", "|")
            self.script.branches |= operator == "||"
            self.guarded |= operator in ("&&", "||")
            before, negated = operator, call.negated and operator == "|"

    def simple_command(self, call: Call) -> None:
        header = False
        while True:
            self.take(_BLANKS)
            if redirection := self.take(_REDIRECTION):
                self.redirect(call, redirection)
                continue
            start = self.at
            word = self.word()
            if word is None:
                return
            if call.words:
                call.words.append(word)
            elif not header:
                header = self.first_word(call, word, self.text[start : self.at])

    def first_word(self, call: Call, word: Word, source: str) -> bool:
        """Tells whether the rest is the header of a `for` or `case`, which calls nothing."""
        script = self.script
        if source == "!":
            call.negated = not call.negated
        elif source in _OPENERS | _MIDDLES | _CLOSERS or source in ("for", "case"):
            script.is_plain = False
            script.branches |= source not in ("{", "}")
            self.depth += (source not in _MIDDLES) - 2 * (source in _CLOSERS)
            call.guarded = self.guarded = self.guarded or source in _MIDDLES or source == "case"
            return source in ("for", "case")
        elif _ASSIGNMENT.match(source):
            script.is_plain = False
            script.sets_path |= source.startswith("PATH=")
        elif self.take(_FUNCTION):
            script.functions.add(word.text)
            script.is_plain, script.branches, self.guarded = False, True, True
        else:
            call.words.append(word)
        return False

    def finish(self, call: Call, operator: str) -> None:
        call.after, call.nested = operator, self.depth > 0
        self.script.calls.append(call)
        arguments = [word for word in call.words[1:] if word.text not in ("--", "-P", "-L")]
        if call.program == "cd":
            known = self.folder and len(arguments) == 1 and arguments[0].is_literal
            known = known and arguments[0].text != "-"
            target = posixpath.join(self.folder or "", arguments[0].text) if known else None
            self.folder = target and posixpath.normpath(target)
        elif call.program in (".", "source", "eval") or any(
            word.text.startswith("PATH=") for word in arguments
        ):
            self.script.sets_path = True

    def redirect(self, call: Call, operator: str) -> None:
        self.take(_BLANKS)
        target = self.word() or Word("")
        if "<<" in operator:
            self.here_documents.append(target.text)
        elif operator in ("<", "0<"):
            call.stdin = target
        harmless = (target.text == "/dev/null" and "<" not in operator and "&" not in operator) or (
            operator + target.text in ("2>&1", ">&2", "1>&2")
        )
        self.script.is_plain &= harmless

    def skip_here_documents(self) -> None:
        while self.here_documents:
            end = re.compile(rf"(?m)^\t*{re.escape(self.here_documents.pop(0))}$")
            found = end.search(self.text, self.at)
            self.at = found.end() if found else len(self.text)

    def subshell(self) -> None:
        self.script.is_plain = False
        if self.brackets > _MAX_NESTING:
            self.script.is_complete, self.at = False, len(self.text)
            return
        folder, depth = self.folder, self.depth
        self.depth = max(depth, 0) + 1
        self.brackets += 1
        self.commands(until=")")
        self.brackets -= 1
        self.folder, self.depth = folder, depth

    def word(self) -> Word | None:
        start, text, is_pattern = self.at, "", False
        while self.at < len(self.text):
            if literal := self.take(_LITERAL):
                home = literal[0] == "~" and self.at - len(literal) == start
                text += EXPANSION + literal[1:] if home else literal
                # A lone `[` is the program; bash, which some systems call sh, expands braces.
                is_pattern |= re.search(r"[*?]|\[.|.\[|\{[^{]*(,|\.\.)", literal) is not None or (
                    "[" in text[:-1] and "]" in literal
                )
            elif (char := self.text[self.at]) == "'":
                text += self.until("'")
            elif char == '"':
                text += self.double_quoted()
            elif char == "\\":
                text += self.escaped(only=None)
            elif char in "$`":
                text += self.expansion(quoted=False)
            else:
                break
        if self.at == start:
            return None
        word = Word(text, is_pattern)
        self.script.is_plain &= word.is_literal
        return word

    def until(self, closer: str) -> str:
        start, end = self.at + 1, self.text.find(closer, self.at + 1)
        if end < 0:
            self.script.is_complete, end = False, len(self.text)
        self.at = min(end + 1, len(self.text))
        return self.text[start:end]

    def double_quoted(self) -> str:
        self.at += 1
        parts = []
        while self.at < len(self.text):
            char = self.text[self.at]
            if char == "\\":
                parts.append(self.escaped(only='$`"\\\n'))
            elif char in "$`":
                parts.append(self.expansion(quoted=True))
            else:
                self.at += 1
                if char == '"':
                    return "".join(parts)
                parts.append(char)
        self.script.is_complete = False
        return "".join(parts)

    def escaped(self, only: str | None) -> str:
        char = self.text[self.at + 1 : self.at + 2]
        self.at += 1 + len(char)
        if not char or (only and char not in only):
            return "\\" + char
        return "" if char == "\n" else char

    def expansion(self, *, quoted: bool) -> str:
        if self.take(_VARIABLE):
            return EXPANSION
        if self.text.startswith("$(", self.at):
            self.at += 2
            self.subshell()
        elif self.text[self.at] == "`":
            inner = _ShellParser(self.until("`"), self.script, self.folder, max(self.depth, 0) + 1)
            inner.guarded = self.guarded
            inner.commands(until=None)
        else:
            self.at += 1
            # bash gives a meaning to $[ anywhere, and to $' and $" outside quotes.
            if not self.text.startswith(("[",) if quoted else ("[", "'", '"'), self.at):
                return "$"
        return EXPANSION
