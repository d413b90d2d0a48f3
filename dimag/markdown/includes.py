"""The files that a text brings in with `@path`, as Claude Code reads it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from dimag.markdown import preamble

MAX_HOPS = 4

# Punctuation may follow the name, and in some scripts so may the next word.
_PATH = (
    r"@((?:[^\s\\@#]|\\ )+?\.(?:md[cx]?|markdown|mdown|mkd|(?:cursor|windsurf|cline|roo)rules))"
    r"(?![a-z0-9/]|[._-]+[a-z0-9])"
)
_ANYWHERE = re.compile(_PATH, re.I)
_AT_A_WORD = re.compile(rf"(?<![!-~]){_PATH}", re.I)
_HIDDEN = re.compile(r"(?s)<!--.*?(?:-->|\Z)|<(pre|code|script|style)\b.*?(?:</\1>|\Z)")


@lru_cache(maxsize=64)
def named_in(text: str) -> tuple[str, ...]:
    """Only Markdown files, and none that stands in code or in a comment."""
    # The parser is slow to import, and hooks ask this of every instruction file.
    if not _ANYWHERE.search(text):
        return ()
    if text.startswith("@") and (lone := preamble.IMPORT_LINE.fullmatch(text.rstrip())):
        return (lone[1],)
    found = (it for run in _runs(preamble.own_text(text)) for it in _AT_A_WORD.findall(run))
    return tuple(dict.fromkeys(it.replace("\\ ", " ") for it in found))


def _runs(body: str) -> Iterator[str]:
    """The stretches of plain text that may have one."""
    from markdown_it import MarkdownIt

    inline = MarkdownIt("commonmark")
    for block in MarkdownIt("commonmark").enable("table").disable("inline").parse(body):
        if block.type == "html_block":
            yield _HIDDEN.sub(" ", block.content)
        elif block.type == "inline" and "@" in block.content:
            tokens = inline.parseInline(block.content)[0].children or ()
            yield from (it.content for it in tokens if it.type == "text")
