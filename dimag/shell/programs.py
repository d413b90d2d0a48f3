"""What the usual file-reading programs read, judged from their arguments."""

from dataclasses import dataclass, field
from itertools import dropwhile
from typing import NamedTuple

from dimag.shell.parser import Call, Word


class _Syntax(NamedTuple):
    switches: str = ""
    """Known options without a value: short ones as one word of letters, then the long ones."""
    valued: str = ""
    pattern_first: bool = False


_GREP = _Syntax(
    "qsvcnlLiwxEFGPohHrRaIbz --quiet --silent --no-messages --invert-match --count --line-number "
    "--files-with-matches --files-without-match --ignore-case --word-regexp --line-regexp --text "
    "--extended-regexp --fixed-strings --basic-regexp --perl-regexp --only-matching --null-data "
    "--no-filename --with-filename --recursive --dereference-recursive",
    "efmABC --regexp --file --max-count --after-context --before-context --context "
    "--include --exclude --exclude-dir",
    pattern_first=True,
)
_SEARCH = _Syntax(
    "qsvcnNlLiSwxFPUohHuI --quiet --hidden --no-ignore --fixed-strings --ignore-case --multiline "
    "--cached --extended-regexp",
    "efgtTmABCG --regexp --file --glob --iglob --type --type-not --max-count --max-depth",
    pattern_first=True,
)
_SYNTAX = {
    "grep": _GREP,
    "egrep": _GREP,
    "fgrep": _GREP,
    "rg": _SEARCH,
    "ag": _SEARCH,
    "git grep": _SEARCH._replace(switches="E" + _SEARCH.switches),
    "git ls-files": _Syntax("zc --cached --error-unmatch"),
    "cat": _Syntax("ns"),
    "head": _Syntax("q0123456789", "nc --lines --bytes"),
    "tail": _Syntax("q0123456789", "nc --lines --bytes"),
    "wc": _Syntax("lwcm"),
    "cut": _Syntax("s", "dfcb"),
    "sort": _Syntax("urnfc", "kt"),
    "cmp": _Syntax("s"),
    "sed": _Syntax("nEr", "ef", pattern_first=True),
    "awk": _Syntax("_", "Fvf", pattern_first=True),
}


@dataclass
class Reader:
    program: str
    paths: list[Word] = field(default_factory=list)
    patterns: list[Word] = field(default_factory=list)
    options: list[tuple[str, str]] = field(default_factory=list)
    """Each option, without its dashes, and its value."""
    is_understood: bool = True
    """Every option is one that is known."""
    has_sure_paths: bool = True
    """No unknown option could have taken one of the paths as its value."""

    @property
    def is_recursive(self) -> bool:
        """For the greps, which look inside a folder only when told to."""
        return self.program.endswith("grep") and self.has(
            "r", "R", "recursive", "dereference-recursive"
        )

    def values(self, option: str) -> list[str]:
        return [value for name, value in self.options if name == option]

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.options)


def reader(call: Call) -> Reader | None:
    program, words = call.program, call.words[1:]
    if program == "git":
        words = list(dropwhile(lambda word: word.text in ("--no-pager", "-P"), words))
        program, words = f"git {words[0].text if words else ''}", words[1:]
    if program == "find":
        ends = (n for n, word in enumerate(words) if word.text[:1] in ("-", "(", "!"))
        return Reader(program, words[: next(ends, len(words))])
    if program not in _SYNTAX:
        return None
    found, syntax = Reader(program), _SYNTAX[program]
    operands, after_dashes = _take_options(words, syntax, found)
    if syntax.pattern_first and not found.has("e", "regexp", "f", "file"):
        found.patterns += (operands or after_dashes)[:1]
        del (operands or after_dashes)[:1]
    # Before `--`, git takes revisions too.
    found.paths += (
        after_dashes if program == "git grep" and after_dashes else operands + after_dashes
    )
    return found


def _take_options(
    words: list[Word], syntax: _Syntax, found: Reader
) -> tuple[list[Word], list[Word]]:
    short_switches, *long_switches = syntax.switches.split()
    short_valued, *long_valued = syntax.valued.split() or [""]
    operands, rest = [], iter(words)

    def add(name: str, attached: str | None) -> None:
        value = next(rest, Word("")) if attached is None else Word(attached)
        found.options.append((name, value.text))
        if syntax.pattern_first and name in ("e", "regexp"):
            found.patterns.append(value)
        elif syntax.pattern_first and name in ("f", "file"):
            found.paths.append(value)

    for word in rest:
        text = word.text
        if text == "--":
            break
        if text == "-" or not text.startswith("-"):
            operands.append(word)
        elif text.startswith("--"):
            name, has_value, value = text.partition("=")
            known = name in long_valued or text in long_switches
            found.is_understood &= known
            found.has_sure_paths &= known or bool(has_value) or name.startswith("--no-")
            add(name[2:], None if name in long_valued and not has_value else value)
        else:
            for at, letter in enumerate(text[1:], 2):
                if letter in short_valued:
                    add(letter, text[at:] or None)
                    break
                found.is_understood &= letter in short_switches
                found.has_sure_paths &= letter in short_switches
                add(letter, "")
    return operands, list(rest)
