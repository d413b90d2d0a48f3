"""Inline Markdown as plain text with its code spans, and that text as sentences."""

import re
from itertools import pairwise
from typing import TYPE_CHECKING
from urllib.parse import unquote

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")

_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:|#|//", re.I)
_TAG = re.compile(r"</?(?:a|b|i|p|em|strong|br|img|kbd|su[bp]|span|div|details|summary)\b|<!--")
_MARKER = re.compile(r"^(?:\[[ xX]\]|\[![A-Z]+\])\s*")
# Documentation generators' cross-references and heading ids.
_SITE_MARKUP = re.compile(r"(?<![\w\]])\[([^\[\]]+)\]\[\w+\.[\w.]+\]| \{#[\w-]+\}$")
_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?][)\"']? +(?=[A-Z`])|。")
_LEANS_BACK = re.compile(
    r"(?:It|Its|This|That|These|Those|They|Their|Both|Otherwise|Instead|Then|So|But|However|Also"
    r"|For example|For instance|In particular|See|Where|If so|If not)\b"
)


def plain(node: "SyntaxTreeNode") -> str:
    text = " ".join(_render(node).split())
    return _MARKER.sub("", _SITE_MARKUP.sub(lambda found: found[1] or "", text))


def _render(node: "SyntaxTreeNode") -> str:
    if node.type == "code_inline":
        return quoted(node.content)
    if node.type in ("softbreak", "hardbreak"):
        return " "
    if node.type == "html_inline":
        if re.fullmatch(r"</?code>", node.content):
            return "`"
        # `<name>` is more often a placeholder than a tag.
        return " " if _TAG.match(node.content) else node.content
    if node.type in ("image", "s"):
        return ""
    if node.type == "text":
        return node.content
    inner = "".join(map(_render, node.children))
    if node.markup == "__" and inner.isidentifier() and inner.islower():
        return f"__{inner}__"
    target = unquote(str(node.attrs["href"])) if node.type == "link" else ""
    if not target or _ELSEWHERE.match(target):
        return inner
    return quoted(target) if inner.strip("`") == target else f"{inner} ({quoted(target)})"


def quoted(code: str) -> str:
    return f"`` {code} ``" if "`" in code else f"`{code}`"


def without_spans(text: str) -> str:
    """The same length, so that places in it are places in the text."""
    return SPAN.sub(lambda span: "`" * len(span[0]), text)


def sentences(text: str) -> list[str]:
    cuts = [0, *(end.end() for end in _END.finditer(without_spans(text))), len(text)]
    parts = (text[start:end].strip() for start, end in pairwise(cuts))
    return [part for part in parts if part]


def passages(text: str, size: int) -> list[str]:
    """Runs of sentences of about `size`. One that leans on the one before stays with it."""
    runs: list[str] = []
    for sentence in sentences(text):
        room = size * 3 // 2 if _LEANS_BACK.match(sentence) else size
        if runs and (len(runs[-1]) + len(sentence) < room or len(runs[-1]) < size // 6):
            runs[-1] += f" {sentence}"
        else:
            runs.append(sentence)
    return runs
