"""Finding `path::key`, in its file or where it went."""

import posixpath
import re
from typing import NamedTuple

from dimag.code.languages import family_of, parser_inputs
from dimag.code.source_files import SourceFiles, is_called
from dimag.code.trail import Trail, trail
from dimag.evidence import renames, user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.value_payload import KeyPath
from dimag.evidence.values import can_hold_values, settings_in
from dimag.manifests.settings.keys import KeyedDatum, split_key
from dimag.manifests.settings.tree import Shape
from dimag.model.errors import UnreadableError
from dimag.model.evidence import HISTORY, Input

_IMPORT = re.compile(
    r"^[ \t]*+(?:from|import|export(?= [{*])|(?:pub\S*+ )?use)\b[^\n({]*+(?:[({][^(){}]*+)?.*"
    r"|^(?:const|let|var)\b[^=;]{0,500}= *+require\(.*",
    re.M,
)
_FOLDER_MODULES = ("__init__", "index", "mod")
_MAX_NAMESAKES = 20


class KeyLocation(NamedTuple):
    path: str
    """The file that has the key, or should have."""
    settings: list[KeyedDatum]
    """Several if the key does not tell them apart."""
    inputs: tuple[Input, ...]
    namesake: KeyPath | None = None
    """For a missing constant, one in another file that is not known to be the same."""


def locate(place: KeyPath, context: CheckContext, *, is_whole: bool) -> KeyLocation:
    """Raises UnreadableError or FormatError if there is no telling whether the key is there."""
    path, is_code = place.path, family_of(place.path) is not None
    key = key_in_file(place)
    parsers = parser_inputs(path) if is_code else ()
    inputs = (Input.content(path), *parsers)
    if not context.snapshot.under(path):
        user_paths.require_visible([path], context)
        renamed = renames.renamed(path, context)
        path = renamed if renamed and can_hold_values(renamed) else path
        inputs = (*HISTORY, *parsers)
    if context.snapshot.under(path):
        found = _in_file(path, key, context, is_whole=is_whole)
        if found or not is_code or _has_owner(path, key, context.sources):
            return KeyLocation(path, found, inputs)
    elif not is_code:
        return KeyLocation(path, [], inputs)
    return _elsewhere(path, key, context, is_whole=is_whole)._replace(inputs=(*HISTORY, *parsers))


def key_in_file(place: KeyPath) -> str:
    """Rust and C++ write `Config::MAX`, and PHP `Job->tries`."""
    is_scoped = family_of(place.path) and '"' not in place.key
    return re.sub("::|->", ".", place.key) if is_scoped else place.key


def _in_file(path: str, key: str, context: CheckContext, *, is_whole: bool) -> list[KeyedDatum]:
    settings = settings_in(context, path)
    if found := settings.find(key, is_whole=is_whole):
        return found
    holder = settings.holder_of(key, is_whole=is_whole)
    if holder and (holder.datum.shape is Shape.COMPUTED or holder.datum.is_partial):
        place = f"{path}:{holder.datum.line}"
        raise UnreadableError(f"{settings.key_of(holder)} is computed at run time, at {place}")
    if settings.may_hide(key):
        raise UnreadableError(f"{path} does not parse where it mentions {key}")
    return []


def _names(key: str) -> list[str]:
    """The definitions that a key may be, or be part of; the innermost first."""
    parts = split_key(key)[:8]
    return [".".join(parts[:length]) for length in range(len(parts), 0, -1)]


def _has_owner(path: str, key: str, sources: SourceFiles) -> bool:
    """If the class, function or object is still here, then its member has not moved."""
    definitions = sources.outline(path).definitions if sources.has(path) else []
    return any(is_called(it, name) for name in _names(key)[-1:] for it in definitions)


def _elsewhere(path: str, key: str, context: CheckContext, *, is_whole: bool) -> KeyLocation:
    sources = context.sources
    imports = _imports_of(_names(key)[-1], path, sources) if _names(key) else []
    namesakes: dict[str, str] = {}
    for name in _names(key)[-1:]:
        for other, definition in sources.find(name):
            is_wanted = definition.bare == name or not is_whole
            if other != path and family_of(other) == family_of(path) and is_wanted:
                namesakes.setdefault(other, definition.bare)
    moved = [it for it in namesakes if any(_module(it) <= words for words in imports)]
    trails = {}
    if len(moved) != 1:
        likely = moved or list(namesakes)[:_MAX_NAMESAKES]
        trails = {it: trail(namesakes[it], path, it, sources) for it in likely}
        moved = [it for it in likely if trails[it] is Trail.ARRIVED]
    if len(moved) > 1:  # A test's copy, say, which lacks the member.
        moved = [it for it in moved if settings_in(context, it).find(key)] or moved
    if len(moved) == 1:
        return KeyLocation(moved[0], _in_file(moved[0], key, context, is_whole=False), ())
    if moved:
        raise UnreadableError(f"{key} left {path}, and is now in {' and '.join(moved[:3])}")
    if imports:
        raise UnreadableError(f"{path} imports {_names(key)[-1]}, and dim cannot tell from where")
    if Trail.UNKNOWN in trails.values() and _lacks_history(context):
        raise UnreadableError(
            f"{key} is not in {path}, and there is too little history to tell "
            f"whether it moved to {next(iter(namesakes))}"
        )
    namesake = KeyPath(next(iter(namesakes)), key) if len(namesakes) == 1 else None
    return KeyLocation(path, [], (), namesake)


def _imports_of(name: str, path: str, sources: SourceFiles) -> list[set[str]]:
    """The words of each statement that imports a name."""
    source = sources.source(path).decode(errors="replace") if sources.has(path) else ""
    statements = (set(re.findall(r"\w+", it)) for it in _IMPORT.findall(source))
    return [words for words in statements if name in words]


def _module(path: str) -> set[str]:
    folder, module = posixpath.split(posixpath.splitext(path)[0])
    name = posixpath.basename(folder) if module in _FOLDER_MODULES else module
    return set(re.findall(r"\w+", name)) or {path}


def _lacks_history(context: CheckContext) -> bool:
    return not context.snapshot.commit or context.repo.is_partial or context.ancestry.is_cut_off
