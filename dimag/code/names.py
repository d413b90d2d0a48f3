"""Names as people type them, and as dim stores them: with dots, in every language."""

import re

_QUOTED = re.compile(r"`([^`]+)`")
_MARKED = re.compile(r"(\w+)[?!=]|(this)\[\]|([-+!~])@")


def dotted(name: str, family: str | None = None) -> str:
    """A name as it is stored: `Cart::operator ==` becomes `Cart.operator==`."""
    if family == "kotlin":
        name = _QUOTED.sub(_unquoted, name)
    name = "".join(name.split()).replace("::", ".")
    if family == "php":
        return re.sub(r"\\+|->", ".", name).removeprefix(".")
    return name.replace("#", ".").removeprefix(".") if family == "ruby" else name


def _unquoted(quoted: re.Match[str]) -> str:
    """A stored name has no spaces, so Kotlin's `adds an item` becomes `adds_an_item`."""
    return quoted[1] if quoted[1].isidentifier() else re.sub(r"\s", "_", quoted[0])


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def last_word(name: str) -> str:
    """A part of the name that any file defining it must spell out."""
    last = last_part(name).lstrip("~#") or last_part(name)
    if last.startswith("`"):
        return str(max(re.findall(r"[^\W_]+", last), key=len, default="`"))
    if marked := _MARKED.fullmatch(last):
        return marked[marked.lastindex or 0]
    return "operator" if last.startswith("operator") else last
