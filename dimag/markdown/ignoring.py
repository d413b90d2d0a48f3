"""The lines that `<!-- dim: ignore -->` silences."""

import re

from dimag.markdown import prose

_IGNORE = re.compile(r"<!--\s*dim:\s*ignore\s*-->", re.I)
_FENCE = re.compile(r"\s*(`{3,}|~{3,})")


def ignored_lines(lines: list[str]) -> set[int]:
    """A mark silences its own line or, where it stands alone, the block that follows."""
    ignored, fence, is_silencing, has_begun = set(), "", False, False
    for number, line in enumerate(lines, 1):
        if not fence and _IGNORE.fullmatch(line.strip()):
            is_silencing, has_begun = True, False
            continue
        if opening := _FENCE.match(line):
            fence = "" if fence and opening[1].startswith(fence) else fence or opening[1]
        if not (line.strip() or fence):
            is_silencing &= not has_begun
        elif is_silencing or _IGNORE.search(prose.without_spans(line)):
            ignored.add(number)
            has_begun = True
    return ignored
