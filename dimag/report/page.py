"""The report as one HTML page, in which nobody's text is markup."""

import re
from base64 import b64encode
from collections.abc import Iterator
from datetime import UTC, datetime
from hashlib import sha256
from importlib.resources import files
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from dimag import __version__
from dimag.model.text import count, visible
from dimag.model.values import Json, short
from dimag.report import folders, listing
from dimag.report.gathering import Contents
from dimag.report.health import COUNTED, ClaimHealth

# Controls, surrogates, and what hides or reorders text. Joiners stay, as scripts need them.
_UNSEEN = re.compile(
    "[\0-\b\v-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]"
)


def render(contents: Contents) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_legible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"count": count, "short": short, "time": _time, "ticked": _ticked}
    environment.globals |= {"link": _link, "ClaimHealth": ClaimHealth, "COUNTED": COUNTED}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    style, script = (_asset(it) for it in ("style.css", "script.js"))
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return environment.get_template("page.html").render(
        contents._asdict(),
        counts=contents.counts,
        choices=listing.choices(contents),
        rows=_legible(listing.rows(contents)),
        recent=folders.RECENT_COMMITS,
        version=__version__,
        style=Markup(style),
        script=Markup(script),
        policy=Markup(policy),
    )


def _legible(value: Json) -> Json:
    if type(value) is str:
        return _UNSEEN.sub(lambda it: visible(it[0]), value)
    if isinstance(value, dict):
        return {key: _legible(it) for key, it in value.items()}
    return [*map(_legible, value)] if isinstance(value, list | tuple) else value


def _asset(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text("utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _link(view: str, **query: object) -> str:
    return f"#{view}?{urlencode({key: _legible(it) for key, it in query.items()})}"


def _time(seconds: float, form: str = "%Y-%m-%d") -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime(form)


def _ticked(text: str) -> Iterator[tuple[str, bool]]:
    """The pieces of a sentence, and whether each stood in backticks."""
    pieces = re.split(r"`([^`]+)`", text)
    return ((piece, bool(at % 2)) for at, piece in enumerate(pieces) if piece)
