"""Which definition a mention means, if it means one of this repository's."""

import builtins
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from dimag.code.definitions import SECONDARY_KINDS, Definition
from dimag.code.languages import family_of
from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.instructions.deleted_paths import DeletedPaths
from dimag.instructions.mentions import Form, Mention
from dimag.instructions.reference import Reference, Setting
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence, Result
from dimag.model.paths import ROOT, is_under
from dimag.model.values import Oid

_WRITTEN = re.compile(
    r"(?:(?:async|await|new|class|def|func|fn|struct|trait|type|interface|enum) )*"
    r"(?P<sign>[@*&.]?)(?P<name>[A-Za-z_$][\w$]*(?:(?:\.|::|#)[A-Za-z_$][\w$]*)*)"
    r"(?:<.*>|\[.*\])?(?P<call>!|!?\(.*\)(?: ?(?:->|:)? ?[\w*\[(].*)?)?;?"
)
_COMPOUND = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_[A-Za-z0-9]|^_[a-z]{4}")
_SIDELINE = re.compile(
    r"(?:^|/)(?:_*tests?_*|testing|testdata|examples?|samples?|docs?|docs_src|_*fixtures_*|_*mocks_*"
    r"|bench\w*|vendor|third[_-]party|node_modules)/|(?:^|/)test_|[._](?:test|spec|min)\.\w+$"
)
_FILE_NAME = re.compile(r".*\.(?:py|[cm]?[jt]sx?|go|rs|md|json|ya?ml|toml|txt|lock|sh|html|css)")
# Some file defines each of these, but a rule that names one means the language's.
_STANDARD = frozenset(dir(builtins)).union(
    "Any Array Box Clone Date Debug Default Display Err Error From List Map Object Ok Option "
    "Optional Path Promise Record Result Set Some String Union Vec clone expect fetch main panic "
    "require unwrap".split()
)
_STANDARD_OWNERS = frozenset(
    "Array Date JSON Math Object Promise asyncio console document fmt os process std sys "
    "window".split()
)
_TEST_FILE = re.compile(r"(?:^|/)test_[^/]*$|[._](?:test|spec)\.\w+$")
_RECEIVERS = ("self", "this", "cls", "Self", "crate", "super")
# What comes before and after a name on a line that may define it. Parsing is the dear part.
_DEFINING = {
    "python": (r".*\b(?:def|class|type) +|(?=\s*[\w, ]*(?::| =))[\w\s,]*", ""),
    "javascript": (r"(?!import )(?:[\w\s*#]*|.*\b(?:exports|prototype)\.)", r"(?![.,])"),
    "go": (r"[\w\s,]*|func \(.*\) ", r"(?!\.)"),
    "rust": (r"(?!\s*(?:pub )?use )(?:[\w\s!]|\((?:crate|super)\)|\"C\")*", r"(?![.]|::)"),
}
_MAX_NAMESAKES = 4
_MAX_PAST_COMMITS = 12
_LINE_START = 300


class _Name(NamedTuple):
    qualifiers: tuple[str, ...]
    last: str
    is_called: bool
    is_member: bool

    @property
    def is_distinctive(self) -> bool:
        return bool(self.qualifiers or _COMPOUND.search(self.last))


class _Defined(NamedTuple):
    path: str
    definition: Definition

    @property
    def owners(self) -> list[str]:
        return self.definition.bare.split(".")[:-1]


def is_name(mention: Mention) -> bool:
    return _parse(mention) is not None


class Symbols:
    def __init__(self, context: CheckContext, past: DeletedPaths) -> None:
        self._context = context
        self._past = past
        self._earlier: dict[Oid, CheckContext] = {}

    def resolve(self, mention: Mention, setting: Setting) -> Reference | None:
        """The evidence of a live one has no anchor yet."""
        if not (name := _parse(mention)):
            return None
        if fits := _candidates(name, self._context):
            chosen = _choose(name, fits, setting, is_marked=mention.form is not Form.NAME)
            return _reference(chosen, mention) if chosen else None
        return None if mention.may_be_gone else self._dead(name, mention, setting)

    def _dead(self, name: _Name, mention: Mention, setting: Setting) -> Reference | None:
        """It is dead if it was defined when the file first named it."""
        commit = self._past.first_with(setting.source.path, mention.text)
        if not commit or (commit not in self._earlier and len(self._earlier) >= _MAX_PAST_COMMITS):
            return None
        snapshot = self._context.at(commit)
        then = self._earlier.setdefault(commit, CheckContext(snapshot, lambda: self._context.gate))
        before, now = snapshot.under(ROOT), self._context.snapshot.under(ROOT)

        def has_changed(path: str) -> bool:
            return bool(family_of(path)) and before[path] != now.get(path)

        def lost_a_line(path: str) -> bool:
            lines = [_defining_lines(name.last, path, context) for context in (then, self._context)]
            return bool(lines[0] - lines[1])

        files = filter(lost_a_line, then.sources.mentioning([name.last], has_changed))
        chosen = _choose(name, _fitting(name, _definitions(name.last, files, then)), setting)
        if not chosen:
            return None
        found = _reference(chosen, mention)
        piece = anchored(found.evidence, then)
        if piece and registry.check(piece, self._context).result is Result.FAIL:
            return found._replace(evidence=piece, is_dead=True)
        return None


def _parse(mention: Mention) -> _Name | None:
    written = _WRITTEN.fullmatch(mention.text)
    if not written or _FILE_NAME.fullmatch(mention.text):
        return None
    *qualifiers, last = re.split(r"\.|::|#", written["name"])
    is_called = bool(written["call"]) or written["sign"] == "@"
    is_member = written["sign"] == "." or qualifiers[-1:] in (["self"], ["this"])
    name = _Name(tuple(it for it in qualifiers if it not in _RECEIVERS), last, is_called, is_member)
    if (written["sign"] == "." and not is_called) or re.fullmatch(r"__\w+__|.", written["name"]):
        return None
    if last in _STANDARD and not name.qualifiers and not is_member:
        return None
    if _STANDARD_OWNERS.intersection(qualifiers[:1]):
        return None
    if mention.form is Form.NAME:
        # Amid other code, lower-case names are mostly variables and other people's functions.
        is_telling = re.search(r"[A-Z].*[a-z]|[a-z][A-Z]", written["name"]) and name.is_distinctive
        return name if is_telling else None
    return name if name.is_distinctive or is_called or last[0].isupper() else None


def _candidates(name: _Name, context: CheckContext) -> list[_Defined]:
    """Tests and examples are often most of the code, so they are parsed only if they can win."""
    sources = context.sources
    files = context.shared(
        ("spelling", name.last), lambda: list(sources.mentioning([name.last], family_of))
    )

    def among(paths: list[str]) -> list[_Defined]:
        key = ("defined", name.last, *paths)
        return _fitting(name, context.shared(key, lambda: _definitions(name.last, paths, context)))

    fits = among([path for path in files if not _SIDELINE.search(path)])
    # A call means a function anywhere sooner than a field.
    is_settled = any(not name.is_called or it.definition.kind != "field" for it in fits)
    if is_settled or not name.is_distinctive:
        return fits
    return among([path for path in files if not _is_test_local(name, path)])


def _is_test_local(name: _Name, path: str) -> bool:
    is_plain = name.last.islower() and not name.last.startswith(("_", "test"))
    return is_plain and _TEST_FILE.search(path) is not None


def _definitions(last: str, files: Iterable[str], context: CheckContext) -> list[_Defined]:
    sources = context.sources
    found = {
        (path, definition.name): _Defined(path, definition)
        for path in files
        if _defining_lines(last, path, context) and not sources.outline(path).is_broken
        for definition in sources.outline(path).definitions
        if definition.name.rpartition(".")[2] == last and definition.kind not in SECONDARY_KINDS
    }
    return list(found.values())


def _defining_lines(word: str, path: str, context: CheckContext) -> set[str]:
    """The lines that may define a word, by a look that is generous and cheap."""
    sources = context.sources
    before, after = _DEFINING.get(family_of(path) or "", (".*", ""))
    defining = re.compile(rf"(?:{before})(?<!\w){re.escape(word)}\b{after}")
    source, needle = sources.source(path) if sources.has(path) else b"", word.encode()
    lines, end = set(), 0
    while (at := source.find(needle, end)) >= 0:
        start, end = source.rfind(b"\n", 0, at) + 1, source.find(b"\n", at) + 1 or len(source)
        lines.add(source[start:end][:_LINE_START].decode(errors="replace"))
    return set(filter(defining.match, lines))


def _fitting(name: _Name, found: list[_Defined]) -> list[_Defined]:
    fits = [it for it in found if _is_qualified_by(name, it)]
    if name.is_member:
        fits = [it for it in fits if it.owners]
    if not name.is_distinctive and not name.is_called:
        fits = [it for it in fits if not it.owners]
    if name.is_called:
        fits = [it for it in fits if it.definition.kind != "field"] or fits * name.is_distinctive
    elif not name.qualifiers:
        # A lone `max_size` is an option or a key more often than it is some class's field.
        fits = [it for it in fits if it.definition.kind != "field" or not name.last.islower()]
    main = [it for it in fits if not _SIDELINE.search(it.path)]
    fits = [it for it in fits if not _is_test_local(name, it.path)]
    return main or [it for it in fits if name.is_distinctive and (name.qualifiers or not it.owners)]


def _is_qualified_by(name: _Name, found: _Defined) -> bool:
    """Each qualifier is its class, a variable named after that, or a module or folder above it."""
    if not name.qualifiers:
        return True
    owners = [_folded(part) for part in found.definition.name.split(".")[:-1]]
    modules = [_folded(part) for part in found.path.rpartition(".")[0].split("/")]
    if found.owners and _folded(name.qualifiers[-1]) != owners[-1]:
        return False
    # `Server.tool` is a member, and not a function in server.py.
    if not found.owners and name.qualifiers[-1][0].isupper() and not owners:
        return False
    return all(_folded(qualifier) in owners + modules for qualifier in name.qualifiers)


def _folded(part: str) -> str:
    return re.sub(r"[_-]", "", part).lower()


def _choose(
    name: _Name, fits: list[_Defined], setting: Setting, *, is_marked: bool = True
) -> _Defined | None:
    """Narrow namesakes down by what the rule says. A guess would raise false alarms later."""
    tests: list[Callable[[_Defined], object]] = [
        lambda it: name.qualifiers and it.owners[-1:] == [name.qualifiers[-1]],
        lambda it: it.path in setting.nearby,
        lambda it: it.owners and it.owners[-1] in setting.words,
        lambda it: is_under(it.path, setting.source.home),
        lambda it: any(is_under(it.path, folder) for folder in setting.nearby),
        lambda it: not it.owners,
        lambda it: it.path in setting.source.text,
        lambda it: it.owners and f"`{it.owners[-1]}" in setting.source.text,
        lambda it: it.definition.kind in ("class", "type"),
    ]
    for test in tests:
        fits = [it for it in fits if test(it)] or fits
    # A few namesakes of a distinctive name are an interface and what implements it.
    if len(fits) == 1 or (
        fits and is_marked and name.is_distinctive and len(fits) <= _MAX_NAMESAKES
    ):
        chosen = min(fits, key=lambda it: (it.path.count("/"), it.path, it.definition.line))
        is_vouched = not chosen.owners or chosen.owners[-1] in setting.source.text
        is_plain = not (name.qualifiers or name.is_called) and name.last.islower()
        return chosen if is_vouched or (name.is_distinctive and not is_plain) else None
    return None


def _reference(found: _Defined, mention: Mention) -> Reference:
    piece = Evidence("SYMBOL", f"{found.path}::{found.definition.name}", mention.text)
    return Reference(piece, found.path, found.definition.name)


def anchored(piece: Evidence, context: CheckContext) -> Evidence | None:
    text = f"SYMBOL:{piece.payload}"
    try:
        prepared = context.shared(("prepared", text), lambda: registry.prepare(text, context))
    except DimError:
        return None
    return replace(prepared, label=piece.label)
