"""Command lines that are taken apart without a framework, and strings that might declare one."""

import re
from collections.abc import Container

from dimag.code.command_lines.declarations import FileDeclarations, flags_in
from dimag.code.command_lines.masked import MaskedSource

_FLAG = re.compile(r"--?[A-Za-z][\w-]*=?")
_WORD = re.compile(r"(-{0,2}\w[\w:.-]*+)(?:=?\Z| [<\[]|, ?-)")
_TEST_BEFORE = re.compile(
    r'(?:[=!]=|\bcase(?: "~*+",)*+'
    r"|\b(?:includes|indexOf|has|contains|starts_?[wW]ith|strip_prefix)\(&?"
    r'|\b(?:HasPrefix|Contains)\([\w.\[\]:]++,|\bin [(\[{](?:\s*+"~*+",)*+)\s*+\Z'
)
_TEST_AFTER = re.compile(r'\s*+(?:[=!]=|(?:not )?in\b|(?:\|\s*+"~*+"\s*+){0,9}=>)')
_NOT_DECLARING = re.compile(
    r"(?i:run|exec|spawn|popen|call|check_|git|print|log|echo|debug|info|warn|error|fatal|track"
    r"|append|push|extend|insert|join|get|lookup|changed|mark|format|sprint|write|cmd!)|args?\Z"
    r"|Command(?:Context)?\Z"
)
_CASE_ARM = re.compile(r"(?:^|;;|\bin )[ \t]*+\(?([\w\"'*=|? \t-]{1,200}+)\)", re.MULTILINE)
_SHELL_TEST = re.compile(r"""\$\{?\w++(?::-)?\}?"? [=!]=? ["']?(--?[A-Za-z][\w-]*+)""")
_SHELL_COMMENT = re.compile(r"(?<!\S)#.*")
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-? ?["']?(\w++).*?(?:^\t*+\1\r?$|\Z)""", re.M | re.DOTALL)


def read_strings(source: MaskedSource, understood: Container[int], found: FileDeclarations) -> None:
    for start in source.string_starts():
        text = source.strings.get(start, "")
        if start in understood or not (word := _WORD.match(text)):
            continue
        is_tested = _TEST_BEFORE.search(source.code, max(0, start - 100), start) or (
            _TEST_AFTER.match(source.code, start + len(text) + 2)
        )
        if is_tested and _FLAG.fullmatch(text):
            found.flags.append((None, text.strip("-=")))
        elif is_tested:
            found.compared.add(text)
        elif _may_declare(source, start):
            found.quoted.update([word[1], *(f"--{flag}" for flag in flags_in(text))])


def _may_declare(source: MaskedSource, start: int) -> bool:
    """Not an index or an import, nor what goes to another program, a log or a growing list."""
    for opener in source.around(start, 2):
        callee = source.callee(opener)
        if source.code[opener] == "[" and callee and callee != "vec!":
            return False
        if source.code[opener] == "(":
            is_import = source.code.endswith("import ", 0, opener)
            return not is_import and not _NOT_DECLARING.match(callee)
        first = source.strings.get(opener + 1, "-")
        if source.code[opener] == "[" and source.strings[start][0] == "-" != first[:1]:
            return False
    return True


def read_shell(text: str) -> FileDeclarations:
    found = FileDeclarations("shell")
    code = _HERE_DOCUMENT.sub("", _SHELL_COMMENT.sub("", text))
    patterns = [it.strip("\"'*= \t") for arm in _CASE_ARM.findall(code) for it in arm.split("|")]
    for word in [*patterns, *_SHELL_TEST.findall(code)]:
        if _FLAG.fullmatch(word):
            found.flags.append((None, word.strip("-=")))
        else:
            found.compared.add(word)
    for letters in re.findall(r"""\bgetopts ["']?([\w:]+)""", code):
        found.flags += [(None, letter) for letter in letters if letter != ":"]
    return found
