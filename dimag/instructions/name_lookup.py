"""Which definition a mention means, if it means one of this repository's."""

import builtins
import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from dimag.code import words
from dimag.code.lookup import Defined, defined_in, is_main_code, is_side_code
from dimag.code.names import last_word
from dimag.code.source_files import PathTest, SourceFiles
from dimag.evidence.context import CheckContext
from dimag.instructions.mentions import Marking, Mention
from dimag.instructions.setting import Setting
from dimag.instructions.visibility import is_private
from dimag.model.file_roles import is_sideline
from dimag.model.paths import is_under

_JOINT = r"\.|::|#|\\|->"
_WRITTEN = re.compile(
    r"(?:(?:async|await|new|class|def|func|fn|struct|trait|type|interface|enum) )*"
    rf"(?P<sign>[@*&.\\]?)(?P<name>[A-Za-z_$][\w$]*(?:(?:{_JOINT})[A-Za-z_$][\w$]*)*)"
    r"(?P<mark>[?=](?=$|\())?"
    r"(?:<.*>|\[.*\])?(?P<call>!|!?\(.*\)(?: ?(?:->|:)? ?[\w*\[(].*)?)?;?"
)
COMPOUND = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_[A-Za-z0-9]|^_[a-z]{4}")
_FILE_NAME = re.compile(
    r".*\.(?:py|[cm]?[jt]sx?|go|rs|rb|php|kts?|cs|md|json|ya?ml|toml|txt|lock|sh|html|css)"
)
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
_RECEIVERS = ("self", "this", "$this", "cls", "Self", "crate", "super")
_MAX_NAMESAKES, _MAX_DEFINITIONS = 4, 6


class Name(NamedTuple):
    qualifiers: tuple[str, ...]
    last: str
    is_called: bool
    is_member: bool

    @property
    def is_distinctive(self) -> bool:
        return bool(self.qualifiers or COMPOUND.search(self.last))


def meant(name: Name, mention: Mention, setting: Setting, context: CheckContext) -> Defined | None:
    is_marked = mention.marking is not Marking.NAME
    fits = candidates(name, context, [*setting.nearby, setting.source.home])
    # A name in a sample of code that only a test or an example defines is made up, and a key
    # there is anybody's.
    fits = [it for it in fits if is_marked or not is_sideline(it.path)]
    fits = [it for it in fits if is_marked or name.qualifiers or it.definition.kind != "field"]
    return _choose(name, fits, setting, context.sources, is_marked=is_marked)


def name_in(mention: Mention) -> Name | None:
    written = _WRITTEN.fullmatch(mention.text)
    if not written or _FILE_NAME.fullmatch(mention.text):
        return None
    *qualifiers, last = re.split(_JOINT, written["name"])
    if written["mark"] == "=" and "#" not in written["name"]:
        return None  # `PORT=` is the start of a setting, where `Order#total=` is Ruby's setter.
    last += written["mark"] or ""
    # `order.save!` is Ruby's method, and `log::warn!` is Rust's macro.
    if (written["call"] or "").startswith("!") and re.search(r"[.#]\w+$", written["name"]):
        last += "!"
    is_called = bool(written["call"] or written["mark"]) or written["sign"] == "@"
    is_member = written["sign"] == "." or qualifiers[-1:] in (["self"], ["this"], ["$this"])
    name = Name(tuple(it for it in qualifiers if it not in _RECEIVERS), last, is_called, is_member)
    if (written["sign"] == "." and not is_called) or re.fullmatch(r"__\w+__|.", written["name"]):
        return None
    if last in _STANDARD and not name.qualifiers and not is_member:
        return None
    if _STANDARD_OWNERS.intersection(qualifiers[:1]):
        return None
    if mention.marking is Marking.NAME:
        # Amid other code, lower-case names are mostly variables and other people's functions.
        is_telling = re.search(r"[A-Z].*[a-z]|[a-z][A-Z]", written["name"]) and name.is_distinctive
        return name if is_telling else None
    return name if name.is_distinctive or is_called or last[0].isupper() else None


def candidates(name: Name, context: CheckContext, near: Sequence[str]) -> list[Defined]:
    """Parsing is the dear part, so the likeliest files go first, and tests only if they can win."""
    sources, last = context.sources, name.last

    def among(kind: PathTest) -> list[Defined]:
        mentioning = sources.mentioning([last_word(last)], kind)
        files = [it for it in mentioning if not _is_test_local(name, it)]
        files.sort(key=lambda it: ([not is_under(it, place) for place in near], it.count("/")))
        # A lone `max_size` that is no function is an option or a key more often than some field.
        plainly = last.islower() and not (name.qualifiers or name.is_member or name.is_called)
        found = defined_in(
            sources, last, filter(partial(_spells_owner, name, sources), files), plainly=plainly
        )
        fits: list[Defined] = []
        for definition in islice(found, _MAX_DEFINITIONS):
            fits += _fitting(name, [definition])
            # Any public definition of a distinctive name bears it out, wherever it is.
            if fits and name.is_distinctive and not is_private(fits[-1], sources):
                break
        return fits

    def look() -> list[Defined]:
        fits = among(is_main_code)
        if fits or not name.is_distinctive or any(words.uses(sources, last)):
            return fits
        return among(is_side_code)

    return context.shared(("defined", name, *near), look)


def candidates_in(name: Name, place: str, context: CheckContext) -> list[Defined]:
    sources, kind = (
        context.sources,
        is_side_code if is_sideline(f"{place}/") or is_sideline(place) else is_main_code,
    )
    files = (
        path for path in sources.mentioning([last_word(name.last)], kind) if is_under(path, place)
    )
    fits = (it for it in defined_in(sources, name.last, files) if _is_qualified_by(name, it))
    return list(islice(fits, 1))


def _spells_owner(name: Name, sources: SourceFiles, path: str) -> bool:
    """A qualifier is the class or the module, so a file that has the definition has that too."""
    if not name.qualifiers:
        return True
    owner = _folded(name.qualifiers[-1])
    return owner in _folded(path) or owner.encode() in sources.source(path).lower().replace(
        b"_", b""
    )


def _is_test_local(name: Name, path: str) -> bool:
    is_plain = name.last.islower() and not name.last.startswith(("_", "test"))
    return is_plain and _TEST_FILE.search(path) is not None


def _fitting(name: Name, found: list[Defined]) -> list[Defined]:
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
    main = [it for it in fits if not is_sideline(it.path)]
    fits = [it for it in fits if not _is_test_local(name, it.path)]
    return main or [it for it in fits if name.is_distinctive and (name.qualifiers or not it.owners)]


def _is_qualified_by(name: Name, found: Defined) -> bool:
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
    return re.sub(r"[_$-]", "", part).lower()


def _choose(
    name: Name, fits: list[Defined], setting: Setting, sources: SourceFiles, *, is_marked: bool
) -> Defined | None:
    """Narrow namesakes down by what the rule says. A guess would raise false alarms later."""
    tests: list[Callable[[Defined], object]] = [
        lambda it: name.qualifiers and it.owners[-1:] == [name.qualifiers[-1]],
        lambda it: it.path in setting.nearby,
        lambda it: it.owners and it.owners[-1] in setting.words,
        lambda it: is_under(it.path, setting.source.home),
        lambda it: any(is_under(it.path, folder) for folder in setting.nearby),
        lambda it: len(fits) > 1 and not is_private(it, sources),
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
