"""MDX and HTML elements whose text is a sample, and tells nobody what to do."""

import re

_FENCE = r"^[ \t]*(?P<fence>`{3,}(?!.*`)|~{3,})(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)"
_HEADING = r"^(?P<marks>#{1,6}) +(?P<title>.*)"
_OPENING = r"^[ \t]*<(?P<tag>[A-Za-z][\w-]*)(?:\s[^<>]*)?(?<!/)>"
_LANDMARK = re.compile(f"{_FENCE}|{_HEADING}|{_OPENING}", re.M)
_SAMPLE_TAG = re.compile(r"(?i)example|sample|^(?:template|textarea)$")
_COMPONENT = re.compile(r"[A-Z][a-z]")
_SHOWING = re.compile(r"(?i)\b(?:components?|examples?|samples?|templates?|syntax)\b")


def blanked(body: str) -> str:
    """With blank lines in their place, so that line numbers hold."""
    titles: dict[int, str] = {}
    at = 0
    while found := _LANDMARK.search(body, at):
        at = found.end()
        if level := len(found["marks"] or ""):
            titles = {n: it for n, it in titles.items() if n < level} | {level: found["title"]}
        elif tag := found["tag"]:
            # Elsewhere, a <Warning> holds a real warning. The file's title fits anything.
            is_shown = any(_SHOWING.search(it) for n, it in titles.items() if n > 1)
            is_sample = _SAMPLE_TAG.search(tag) or (is_shown and _COMPONENT.match(tag))
            if is_sample and (end := _end_of(tag, body, at)):
                at = found.start()
                body = body[:at] + "\n" * body.count("\n", at, end) + body[end:]
    return body


def _end_of(tag: str, body: str, start: int) -> int | None:
    depth = 1
    for found in re.compile(rf"<(/?){tag}(?:\s[^<>]*)?(?<!/)>").finditer(body, start):
        depth += -1 if found[1] else 1
        if not depth:
            return found.end()
    return None
