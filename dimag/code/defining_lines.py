"""The places where a word may be defined, by a look that is generous and needs no grammar."""

import re
from collections.abc import Iterator

# What comes before and after a name on a line that may define it.
_SHAPES = {
    "python": (r"[\w\s,]*", r"[\w, ]*(?::| =)"),
    "javascript": (r"(?!import )(?:[\w\s*#]*|.*\b(?:exports|prototype)\.)", r"(?![.,])"),
    "go": (r"[\w\s,]*|func \(.*\) ", r"(?!\.)"),
    "rust": (
        r"(?!\s*(?:pub )?use )(?:[\w\s!]|\((?:crate|super)\)|\"C\")*"
        r"|.*\b(?:enum|struct) .*[{,] *(?:pub )?|\s*(?:#\[.*\] *|(?:[A-Z]\w*(?:\(.*\))?, *)+)",
        r"(?![.]|::)",
    ),
    "java": (
        r"(?:.*[{;}])?(?!\s*(?:import|return|new|throw) )[\w\s@<>\[\],.?&]*(?<![.@<])",
        r"(?! *[.>)])",
    ),
    "csharp": (
        r"(?:.*[{;}\]])?(?!\s*(?:return|await|throw|var) )[\w\s@<>\[\],.?*~]*(?<![.<])"
        r"|.*\b(?:record|namespace|enum|const) .*|\s*(?:[\w<>\[\],.?]+ +)+[\w<>,]+\."
        r"|.*\)\?? +|.*=.*, *",
        r"(?! *[.>])",
    ),
    "kotlin": (
        r".*\b(?:fun|va[lr]|class|interface|object|typealias)\b[^=]*|.*\benum .*"
        r"|[\w\s@]*|\s*\.|\s*(?:\w+(?:\(.*\))?, *)+",
        r"(?!\.)",
    ),
    "php": (
        r"(?i).*\b(?:function|class|interface|trait|enum|case|const|namespace|define"
        r"|public|protected|private|var|static|readonly)\b.*|\s*|<\?php +",
        r"(?!::|->)",
    ),
    "ruby": (
        r".*\b(?:def|class|module|alias\w*|\w*attr\w*|define\w*|scope|Struct)\b.*"
        r"|(?:.*[;=])?[\w\s,:]*",
        r"(?!\.)",
    ),
}
_DEFINING = {family: (re.compile(a), re.compile(b)) for family, (a, b) in _SHAPES.items()}
_ANYTHING = re.compile(".*", re.S)
_PLAIN = re.compile(
    r"func \(.*\) |(?:\S.*)?\b(?:const|let|var|static) +"
    r"|(?!import )[\w\s()]*"
    r"\b(?:def|class|type|func|fn|function\*?|struct|enum|interface|trait|record|async"
    r"|fun|val|object|module) +"
)
_OPENS = re.compile(r"(?:<.*>)?\(.*\{\s*\n")
_WORDY = re.compile(rb"\w")
PERHAPS, PLAINLY = 1, 2
_LINE_START = 300


def likely_places(word: str, source: bytes, family: str | None) -> Iterator[tuple[int, int]]:
    """The offset of each one's line, and how likely it is."""
    before, after = _DEFINING.get(family or "", (_ANYTHING, _ANYTHING))
    needle, at = word.encode(errors="replace"), -1
    while (at := source.find(needle, at + 1)) >= 0:
        start, end = source.rfind(b"\n", max(at - _LINE_START, 0), at) + 1, at + len(needle)
        if (start or at < _LINE_START) and not _WORDY.search(
            source[max(at - 1, start) : at] + source[end : end + 1]
        ):
            head, tail = (
                it.decode(errors="replace") for it in (source[start:at], source[end : end + 80])
            )
            if _PLAIN.fullmatch(head):
                yield start, PLAINLY
            elif before.fullmatch(head) and after.match(tail):
                yield start, PLAINLY if not head or _OPENS.match(tail) else PERHAPS
