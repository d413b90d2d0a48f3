"""Which file or folder a mention means, if it means one at all."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from dimag.instructions.mentions import Marking, Mention
from dimag.instructions.setting import Setting
from dimag.model.file_roles import is_sideline, is_vendored
from dimag.model.paths import ROOT, fixed_part, is_glob, is_inside, is_under, matcher

_WITHIN = re.compile(r"(?:::.*|#.*|:L?\d+(?:[-:]L?\d+)?|(?<=\.\w\w):\w+(?:\(\))?|(?<=/)\.\.\.)$")
_NEVER_A_PATH = re.compile(r"[<>$%=|\"'\0]|^[~!-]|^\w+:|\.\.\.|…|\{[^,]*\}")
MADE_UP = re.compile(
    r"(?:^|[/_.-])(?:foo|bar|baz|xxx+|your|my|some|example|path/to)(?:$|[/_.-])", re.I
)
EXTENSION = re.compile(r"[^/.]\.[A-Za-z]\w*$")


class Meant(NamedTuple):
    path: str
    is_certain: bool = True
    """It is spelled out from the root or from the file's own folder, and is no guess."""
    ending: str = ""
    """What was written, if it was found only as the end of a path."""
    module: str = ""
    """What was written, if it is the name by which code imports it."""


class Listing:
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
        return [it for it in named if f"/{it}".endswith(f"/{tail}") and not is_vendored(it)]

    def has(self, path: str) -> bool:
        if path in self.all or not is_glob(path):
            return path in self.all
        folder = fixed_part(path)
        return (folder == ROOT or folder in self.all) and any(
            map(matcher(path), (file for file in self.files if is_under(file, folder)))
        )

    def meant(self, mention: Mention, setting: Setting) -> Meant | None:
        if not (written := as_path(mention.text)):
            return self._folder(mention, setting)
        places, is_plain_word = (
            places_of(written, mention, setting),
            not re.search(r"[/.]", written),
        )
        if is_plain_word and mention.marking is not Marking.PLACE:
            # `Makefile` is a file, but `test` and `build` are more often words than folders.
            files = (it for it in places if it in self.files and written.endswith(("file", "E")))
            return next(map(Meant, files), None)
        if found := next(filter(self.has, places), None):
            return Meant(found, found in places_of(written, mention, Setting(setting.source)))
        if mention.marking is Marking.SPAN and (module := self._module(written, setting)):
            return Meant(module, module=written)
        tail = posixpath.normpath(posixpath.join(mention.folder, written))
        if written.startswith("/") or (is_plain_word and not mention.folder):
            return None
        if not is_specific(written, mention) or MADE_UP.search(written):
            return None
        found = only(self.ending_in(tail), setting)
        return Meant(found, is_certain=False, ending=tail) if found else None

    def _folder(self, mention: Mention, setting: Setting) -> Meant | None:
        """In a list of a package's parts, `/sync` is a folder, unless it is a command."""
        if mention.marking is not Marking.PLACE or not re.fullmatch(r"/[\w-]+", mention.text):
            return None
        name = mention.text[1:]
        found = only([it for it in self.ending_in(name) if it not in self.files], setting)
        return Meant(found, is_certain=False, ending=name) if found else None

    def _module(self, written: str, setting: Setting) -> str | None:
        """The file or package of a dotted Python module."""
        if not re.fullmatch(r"[a-z_]\w*(?:\.[a-z_][a-z\d_]*)+", written):
            return None
        tail, top = written.replace(".", "/"), written.partition(".")[0]
        files = [*self.ending_in(f"{tail}.py"), *self.ending_in(f"{tail}/__init__.py")]
        # From within a package, `config.load` is as likely a call on some variable.
        whole = [
            it for it in files if f"{it.rpartition(f'{top}/')[0]}__init__.py" not in self.files
        ]
        found = only(whole, setting)
        return found and found.removesuffix("/__init__.py")


def as_path(text: str) -> str | None:
    path = _WITHIN.sub("", text)
    path = path[1:] if path.startswith("@") and EXTENSION.search(path) else path
    if re.fullmatch(r"[\w.-]+(?:\\[\w.-]+)+\\?", path):
        path = path.replace("\\", "/")
    # `*.py` is a type of file, and `/help` a command.
    is_vague = re.fullmatch(r"\W*|\^.*|[./]*(?:\*\*/)?[*?\[{][^/]*|/[\w-]*", path)
    return None if is_vague or _NEVER_A_PATH.search(path) else path


def places_of(written: str, mention: Mention, setting: Setting) -> Iterator[str]:
    """The paths that it would be from each folder that it may start at, the likeliest first."""
    beside = posixpath.dirname(setting.source.path)
    starts = [*setting.leading, *setting.homes, beside, *setting.nearby]
    if written.startswith(("./", "../")) and mention.marking is Marking.SPAN:
        starts.insert(0, beside)
    if written.startswith("/"):
        starts, written = setting.homes[::-1], written.lstrip("/")
    tails = [posixpath.join(mention.folder.lstrip("/"), written)]
    if mention.folder:
        # A tree's top may be the repository's own name, and a `cd` may be long past.
        is_tree = mention.marking is Marking.PLACE
        tails.append(tails[0].partition("/")[2] if is_tree else written)
    joined = chain(
        (posixpath.join(start, tails[0]) for start in starts),
        (posixpath.join(start, tail) for tail in tails[1:] for start in setting.homes),
    )
    return (it for it in map(posixpath.normpath, joined) if it != ROOT and is_inside(it))


def is_specific(written: str, mention: Mention) -> bool:
    """Whether it can only be a path, unlike `jobs/cancel` or `client/server`."""
    if mention.marking is Marking.WORD:
        is_product = re.fullmatch(r"[A-Z]\w+\.js", written)
        return not is_product and bool(EXTENSION.search(written) or written.endswith("/"))
    return bool(EXTENSION.search(written) or written.endswith("/") or mention.folder)


def only(paths: list[str], setting: Setting) -> str | None:
    """The one path, or the one within the nearest folder that has any."""
    for folder in (*setting.leading, *setting.homes):
        if inside := [path for path in paths if is_under(path, folder)]:
            main = [path for path in inside if not is_sideline(f"{path}/")] or inside
            return main[0] if len(main) == 1 else None
    return None
