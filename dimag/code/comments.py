"""Code without its comments, in any language, by a look that needs no grammar."""

import posixpath
import re
from functools import lru_cache

_STRING = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_SLASHES = re.compile(rb"(%b|`[^`]{0,5000}+`|\w://)|//[^\n]*|/\*.*?(?:\*/|\Z)" % _STRING, re.S)
_HASHES = re.compile(rb"(%b)|(?<!\S)#(?!!)[^\n]*" % _STRING)
_TRIPLE = rb"\"{3}.*?(?:\"{3}|\Z)|'{3}.*?(?:'{3}|\Z)"
_PYTHON = re.compile(rb"^[ \t]*r?(?:%b)|(%b|%b)|#[^\n]*" % (_TRIPLE, _TRIPLE, _STRING), re.S | re.M)
_BLOCKS = rb"//[^\n]*|/\*.*?(?:\*/|\Z)"
_RAW = rb'""".*?(?:"{3,}|\Z)'
_CSHARP = re.compile(rb'(@\$?"(?:[^"]|"")*+"|%b|%b|\w://)|%b' % (_RAW, _STRING, _BLOCKS), re.S)
_KOTLIN = re.compile(rb"(%b|%b|`[^`\n]*+`|\w://)|%b" % (_RAW, _STRING, _BLOCKS), re.S)
_PHP = re.compile(rb"(%b|\w://)|%b|(?<!\S)#(?![\[!])[^\n]*" % (_STRING, _BLOCKS), re.S)
_RUBY = re.compile(
    rb"(%b)|(?<!\S)#(?![!{])[^\n]*|^=begin\b.*?(?:^=end\b|\Z)" % _STRING, re.S | re.M
)
_MARKUP = re.compile(rb"()<!--.*?(?:-->|\Z)", re.S)
_STYLES = {
    ".py .pyi": _PYTHON,
    ".cs .csx": _CSHARP,
    ".kt .kts": _KOTLIN,
    ".php .phtml": _PHP,
    ".rb .rake": _RUBY,
    ".js .jsx .mjs .cjs .ts .tsx .mts .cts .json .jsonc .json5 .go .mod .rs .java .scala "
    ".gradle .groovy .swift .dart .c .h .cc .cpp .hpp .proto .css .scss .zig": _SLASHES,
    ".xml .html .vue .svelte .csproj .props .md .mdx .mdc .markdown": _MARKUP,
}
_BY_SUFFIX = {suffix: style for suffixes, style in _STYLES.items() for suffix in suffixes.split()}


@lru_cache(maxsize=64)
def without_comments(path: str, source: bytes) -> bytes:
    """On the same lines. A docstring counts as a comment."""
    style = _BY_SUFFIX.get(posixpath.splitext(path)[1].lower(), _HASHES)
    return style.sub(lambda found: found[1] or b"\n" * found[0].count(b"\n"), source)
