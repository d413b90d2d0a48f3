"""The file or folder that an import means: `@/lib/db`, or a package of the project's Go module."""

import posixpath
import re

from dimag.evidence.types.path_exists import SCRIPT_ENDINGS, is_alias_root
from dimag.instructions.path_lookup import only
from dimag.instructions.reading import Reading

_ALIASED = re.compile(r"[@~]/([\w.-]+(?:/[\w.-]+)*)/?")
_HOSTED = re.compile(r"[\w-]+(?:\.[\w-]+)+(?:/[\w.-]+){2,}")
_ENDINGS = ("", *SCRIPT_ENDINGS)


def imported(text: str, reading: Reading) -> str | None:
    if aliased := _ALIASED.fullmatch(text):
        return _behind_alias(aliased[1], reading)
    return _in_module(text, reading) if _HOSTED.fullmatch(text) else None


def _behind_alias(tail: str, reading: Reading) -> str | None:
    listing = reading.listing
    found = (path for ending in _ENDINGS for path in listing.ending_in(tail + ending))
    rooted = [path for path in found if is_alias_root(path[: path.rindex(tail)], listing.files)]
    return only(rooted, reading.setting)


def _in_module(text: str, reading: Reading) -> str | None:
    manifests = reading.context.manifests
    for path in reading.listing.ending_in("go.mod"):
        module = manifests.parsed(path, _module_of) if manifests.has(path) else ""
        if module and text.startswith(f"{module}/"):
            folder = posixpath.join(posixpath.dirname(path), text.removeprefix(f"{module}/"))
            if folder in reading.listing.all:
                return folder
    return None


def _module_of(path: str, text: str) -> str:
    return found[1] if (found := re.search(r'(?m)^module\s+"?([^\s"]+)', text)) else ""
