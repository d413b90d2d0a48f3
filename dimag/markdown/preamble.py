"""Setting aside what is not rules: front matter, imports, and the block that dim writes."""

import re
from typing import NamedTuple

from dimag.markdown.files import IMPORT_LINE
from dimag.model.context_block import BEGIN_PREFIX, END

_FRONT = re.compile(
    r"\A\s*---[ \t]*\n(?=[ \t]*[\w-]+:|#|---)(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M
)
_FIELD = re.compile(r"^([\w-]+)[ \t]*:(.*(?:\n(?:[ \t\]-].*)?$)*)", re.M)
_GLOB = re.compile(r""""([^"]*)"|'([^']*)'|([^\s"']+)""")
_BETWEEN_COMMAS = re.compile(r"(?:\{[^{}]*\}|[^,])+")
_GENERATED = re.compile(rf"^[ \t]*{re.escape(BEGIN_PREFIX)}.*?(?:{re.escape(END)}|\Z)", re.S | re.M)
_WITHDRAWN = re.compile(
    r"^[#*\-\s]*status\W+(?:superseded|deprecated|rejected|withdrawn)", re.I | re.M
)


class Page(NamedTuple):
    body: str
    """With blank lines for what was set aside, so that line numbers hold."""
    globs: list[str]


def split(text: str) -> Page:
    # Pasted text has no-break spaces, after which a dash would start no list.
    text = re.sub("[\u00a0\u2007\u202f]", " ", text)
    front = _FRONT.match(text)
    # Not read as YAML: `globs: *.ts` is common, and is not valid.
    fields = {key.lower(): value for key, value in _FIELD.findall(front[1] if front else "")}
    everywhere = fields.get("alwaysapply", "").strip().lower() == "true"
    globs = [glob for key in ("globs", "applyto", "paths") for glob in _globs(fields.get(key, ""))]
    for pattern in (_FRONT, _GENERATED, IMPORT_LINE):
        text = pattern.sub(lambda found: "\n" * found[0].count("\n"), text)
    return Page(text, [] if everywhere else globs)


def is_withdrawn(text: str) -> bool:
    """Whether a decision record says that it no longer holds."""
    return _WITHDRAWN.search(text) is not None


def _globs(value: str) -> list[str]:
    value = re.sub(r"(?m)(?:^|\s)#.*|^\s*- ", " ", value).strip()
    if value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    value = re.sub(r"\{[^{}]*\}", lambda braces: braces[0].replace(" ", ""), value)
    words = ("".join(groups) for groups in _GLOB.findall(value))
    globs = (glob.strip() for word in words for glob in _BETWEEN_COMMAS.findall(word))
    return [glob for glob in globs if glob not in ("", "null", "~", "|", ">") and glob[0] != "!"]
