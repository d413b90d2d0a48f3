"""Which file or folder a mention means, if it means one at all."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from dimag.evidence.context import CheckContext
from dimag.git.listing import would_be_ignored
from dimag.instructions.deleted_paths import DeletedPaths
from dimag.instructions.mentions import Form, Mention
from dimag.instructions.reference import Reference, Setting
from dimag.model.evidence import Evidence
from dimag.model.paths import ROOT, fixed_part, is_glob, is_inside, is_under, matcher

_WITHIN = re.compile(r"(?:::.*|#.*|:L?\d+(?:[-:]L?\d+)?|(?<=\.\w\w):\w+(?:\(\))?|(?<=/)\.\.\.)$")
_NEVER_A_PATH = re.compile(r"[<>$%=|\"'\0]|^[~!-]|^\w+:|\.\.\.|…|\{[^,]*\}")
_MADE_UP = re.compile(
    r"(?:^|[/_.-])(?:foo|bar|baz|xxx+|your|my|some|example|path/to)(?:$|[/_.-])", re.I
)
_EXTENSION = re.compile(r"[^/.]\.[A-Za-z]\w*$")
_SIDELINE = re.compile(r"(?:^|/)(?:node_modules|vendor|third[_-]party|testdata|_*fixtures_*)/")


class _Listing:
    """A set of files, and the folders that they are in."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = set(files)
        self.all = set(self.files)
        for path in self.files:
            while (path := path.rpartition("/")[0]) and path not in self.all:
                self.all.add(path)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self.all:
            by_name[path.rpartition("/")[2]].append(path)
        return by_name

    def ending_in(self, tail: str) -> list[str]:
        named = self._by_name.get(tail.rpartition("/")[2], [])
        return [it for it in named if f"/{it}".endswith(f"/{tail}") and not _SIDELINE.search(it)]

    def has(self, path: str) -> bool:
        if path in self.all or not is_glob(path):
            return path in self.all
        folder = fixed_part(path)
        return (folder == ROOT or folder in self.all) and any(
            map(matcher(path), (file for file in self.files if is_under(file, folder)))
        )


class Paths:
    def __init__(self, context: CheckContext, past: DeletedPaths) -> None:
        self._context = context
        self._past = past
        self.now = _Listing(context.snapshot.under(ROOT))

    @cached_property
    def _before(self) -> _Listing:
        return _Listing(self._past.deleted)

    def resolve(self, mention: Mention, setting: Setting) -> Reference | None:
        if not (written := _as_path(mention.text)):
            return None
        is_plain_word = not re.search(r"[/.]", written)
        if is_plain_word and mention.form is not Form.PLACE:
            # `Makefile` is a file, but `test` and `build` are more often words than folders.
            places = _places(written, mention, setting) if written.endswith(("file", "E")) else []
            return _live(mention, next((it for it in places if it in self.now.files), None))
        places = _places(written, mention, setting)
        if found := next(filter(self.now.has, places), None):
            return _live(mention, found)
        if mention.form is Form.SPAN and (module := self._module(written, setting)):
            return _live(mention, module)
        tail = posixpath.normpath(posixpath.join(mention.folder, written))
        if written.startswith("/") or (is_plain_word and not mention.folder):
            return None
        # A path that moved must not pass for the one it now is the end of. A bare name may.
        if "/" in tail and (dead := self._dead(mention, places)):
            return None if mention.may_be_gone else dead
        if not _is_specific(written, mention) or _MADE_UP.search(written):
            return None
        if namesakes := self.now.ending_in(tail):
            return _live(mention, _only(namesakes, setting))
        if mention.may_be_gone or (mention.form is Form.WORD and "/" not in tail):
            return None
        if "/" not in tail and (dead := self._dead(mention, places)):
            return dead
        former = _only(self._before.ending_in(tail), setting) if _EXTENSION.search(tail) else None
        # A bare name that was once somewhere may as well be a file of the user's, or an output.
        is_telling = former and ("/" in tail or _is_source(tail))
        return self._dead(mention, [former]) if former and is_telling else None

    def _module(self, written: str, setting: Setting) -> str | None:
        """The file or package of a dotted Python module."""
        if not re.fullmatch(r"[a-z_]\w*(?:\.[a-z_][a-z\d_]*)+", written):
            return None
        tail, top = written.replace(".", "/"), written.partition(".")[0]
        files = [*self.now.ending_in(f"{tail}.py"), *self.now.ending_in(f"{tail}/__init__.py")]
        # From within a package, `config.load` is as likely a call on some variable.
        whole = [
            it for it in files if f"{it.rpartition(f'{top}/')[0]}__init__.py" not in self.now.files
        ]
        found = _only(whole, setting)
        return found and found.removesuffix("/__init__.py")

    def _dead(self, mention: Mention, places: list[str]) -> Reference | None:
        if mention.form is Form.WORD and not _is_specific(mention.text, mention):
            return None
        path = next(filter(self._before.has, places), None)
        if not path or self._is_untracked(path):
            return None
        folder = path if path in self._before.all else fixed_part(path)
        place = None if self.now.has(folder) else self._past.destination(folder)
        evidence = Evidence("PATH_EXISTS", path, mention.text)
        return Reference(
            evidence, path, is_dead=True, moved_to=place and place + path[len(folder) :]
        )

    def _is_untracked(self, path: str) -> bool:
        """Output that was once committed is still meant to be there."""
        repo, snapshot = self._context.repo, self._context.snapshot
        if os.path.isfile(repo.root / path) or snapshot.submodule_above(path):
            return True
        return would_be_ignored(repo.git, path if path in self._before.files else f"{path}/")


def _as_path(text: str) -> str | None:
    path = _WITHIN.sub("", text)
    path = path[1:] if path.startswith("@") and _EXTENSION.search(path) else path
    if re.fullmatch(r"[\w.-]+(?:\\[\w.-]+)+\\?", path):
        path = path.replace("\\", "/")
    # `*.py` is a type of file, and `/help` a command.
    is_vague = re.fullmatch(r"\W*|[./]*(?:\*\*/)?[*?\[{][^/]*|/[\w-]*", path)
    return None if is_vague or _NEVER_A_PATH.search(path) else path


def _places(written: str, mention: Mention, setting: Setting) -> list[str]:
    """The paths that it would be from each folder that it may start at, the likeliest first."""
    beside = posixpath.dirname(setting.source.path)
    starts = [*setting.leading, *setting.homes, beside, *setting.nearby]
    if written.startswith(("./", "../")) and mention.form is Form.SPAN:
        starts.insert(0, beside)
    if written.startswith("/"):
        starts, written = setting.homes[::-1], written.lstrip("/")
    tails = [posixpath.join(mention.folder.lstrip("/"), written)]
    if mention.folder:
        # A tree's top may be the repository's own name, and a `cd` may be long past.
        is_tree = mention.form is Form.PLACE
        tails.append(tails[0].partition("/")[2] if is_tree else written)
    joined = [posixpath.join(start, tails[0]) for start in starts]
    joined += [posixpath.join(start, tail) for tail in tails[1:] for start in setting.homes]
    places = dict.fromkeys(map(posixpath.normpath, joined))
    return [place for place in places if place != ROOT and is_inside(place)]


def _is_specific(written: str, mention: Mention) -> bool:
    """Whether it can only be a path, unlike `jobs/cancel` or `client/server`."""
    if mention.form is Form.WORD:
        is_product = re.fullmatch(r"[A-Z]\w+\.js", written)
        return not is_product and bool(_EXTENSION.search(written) or written.endswith("/"))
    return bool(_EXTENSION.search(written) or written.endswith("/") or mention.folder)


def _is_source(name: str) -> bool:
    return not name.lower().endswith((".json", ".yml", ".yaml", ".toml", ".txt", ".lock", ".md"))


def _only(paths: list[str], setting: Setting) -> str | None:
    """The one path, or the one within the nearest folder that has any."""
    for folder in (*setting.leading, *setting.homes):
        if inside := [path for path in paths if is_under(path, folder)]:
            return inside[0] if len(inside) == 1 else None
    return None


def _live(mention: Mention, path: str | None) -> Reference | None:
    return Reference(Evidence("PATH_EXISTS", path, mention.text), path) if path else None
