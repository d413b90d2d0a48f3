"""Setting aside what is not rules: front matter, imports, and the block that dim writes."""

import re

from dimag.model.context_block import BEGIN_PREFIX, END

IMPORT_LINE = re.compile(r"^[ \t]*(?:[-*+] +)?@(\S+\.(?:md|mdc|markdown))[ \t]*$", re.I | re.M)

_FRONT = re.compile(
    r"\A\s*---[ \t]*\n(?=[ \t]*[\w-]+:|#|---)(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M
)
_FIELD = re.compile(r"^([\w-]+)[ \t]*:(.*(?:\n(?:[ \t\]-].*)?$)*)", re.M)
_GLOB = re.compile(r""""([^"]*)"|'([^']*)'|([^\s"']+)""")
_BETWEEN_COMMAS = re.compile(r"(?:\{[^{}]*\}|[^,])+")
_GENERATED = re.compile(
    rf"^[ \t]*{re.escape(BEGIN_PREFIX)}.*?(?:{re.escape(END)}(?![^\n]*`)|\Z)", re.S | re.M
)


def body_of(text: str) -> str:
    """With blank lines for what is set aside, so that line numbers hold."""
    return _blanked(IMPORT_LINE, own_text(text))


def own_text(text: str) -> str:
    """With blank lines for the front matter and for the block that dim writes."""
    return _blanked(_GENERATED, _blanked(_FRONT, _with_plain_spaces(text)))


def globs_of(text: str) -> list[str]:
    front = _FRONT.match(_with_plain_spaces(text))
    # Not read as YAML: `globs: *.ts` is common, and is not valid.
    fields = {key.lower(): value for key, value in _FIELD.findall(front[1] if front else "")}
    if fields.get("alwaysapply", "").strip().lower() == "true":
        return []
    return [glob for key in ("globs", "applyto", "paths") for glob in _globs(fields.get(key, ""))]


def _with_plain_spaces(text: str) -> str:
    """Pasted text has no-break spaces, after which a dash would start no list."""
    return re.sub("[\u00a0\u2007\u202f]", " ", text)


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: "\n" * found[0].count("\n"), text)


def _globs(value: str) -> list[str]:
    value = re.sub(r"(?m)(?:^|\s)#.*|^\s*- ", " ", value).strip()
    if value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    value = re.sub(r"\\+(?=[\[\]()])", "", value)  # Brackets fit their own name unescaped.
    value = re.sub(r"\{[^{}]*\}", lambda braces: braces[0].replace(" ", ""), value)
    words = ("".join(groups) for groups in _GLOB.findall(value))
    globs = (glob.strip() for word in words for glob in _BETWEEN_COMMAS.findall(word))
    return [glob for glob in globs if glob not in ("", "null", "~", "|", ">", "!")]
