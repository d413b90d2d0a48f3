"""Judging imports against the files and packages that a rule forbids."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from dimag.code.imports.family import ImportFamily
from dimag.code.imports.statements import Link
from dimag.evidence.context import CheckContext
from dimag.evidence.globbed import files_in
from dimag.model.evidence import Finding
from dimag.model.import_targets import ImportTargets
from dimag.model.paths import excluded, fixed_part, matcher, wanted
from dimag.model.violations import Violation

_ENDING = re.compile(r"(?:/(?:index|__init__|mod))?(?:\.d)?\.\w+$")


class Forbidden:
    def __init__(self, targets: ImportTargets, context: CheckContext) -> None:
        self._targets = targets
        self._globs = wanted(targets.globs)
        self._doors = [matcher(it) for it in excluded(targets.globs)]
        self.files = files_in(targets.globs, context) if self._globs else {}

    def judge(self, family: ImportFamily, path: str) -> Iterator[Violation | str]:
        """The violations in a file, and the doubts about it."""
        if path in self.files and not wanted(self._targets.packages):
            return
        if problem := family.problem_with(path):
            yield problem
        counted = set()
        for item, links in family.links(path):
            links = [it for it in links if not self._is_allowed(it)]
            sure = (it for it in links if it.is_sure and not self._is_counted(family, path, it))
            reached = next(filter(None, (self._reached(family, path, it) for it in sure)), None)
            if reached and (item.statement, reached) not in counted:
                counted.add((item.statement, reached))
                expected = f"no import of {self._targets}"
                yield Violation(Finding(path, item.line, item.text, expected, item.module), reached)
            elif not reached:
                yield from (it.problem for it in links if it.problem)
                if any(self._may_reach(family, path, it) for it in links):
                    yield f"cannot tell where {item.module} leads at {path}:{item.line}"

    def is_named_in(self, text: bytes) -> bool:
        return bool(self._names.search(text.decode(errors="replace")))

    def _is_allowed(self, link: Link) -> bool:
        """What an excluded file passes on is meant to be had from there."""
        return any(fits(file) for file in link.via for fits in self._doors)

    def _is_counted(self, family: ImportFamily, path: str, link: Link) -> bool:
        return bool(self._reached(family, path, link)) and any(
            self._reached(family, path, it) for it in link.unless if not self._is_allowed(it)
        )

    def _reached(self, family: ImportFamily, path: str, link: Link) -> str | None:
        """What is forbidden about it, in words that do not change as files are renamed."""
        files = [] if path in self.files else [it for it in link.files if it in self.files]
        if files and (len(files) == len(link.files) or not link.needs_all):
            place = posixpath.dirname(files[0]) if _is_folder(link, files[0]) else files[0]
            at, glob = next(it for it in enumerate(self._globs) if matcher(it[1])(files[0]))
            top = fixed_part(glob)
            return f"{at}:{'' if top == files[0] else _ENDING.sub('', place.removeprefix(top))}"
        if link.package and not any(
            family.covers(it, link.package) for it in excluded(self._targets.packages)
        ):
            names = (it for it in wanted(self._targets.packages) if family.covers(it, link.package))
            if name := next(names, None):
                # Where a slash divides, the rest is a module. Elsewhere it may be a member.
                return family.spelled(link.package if family.separator == "/" else name)
        return None

    def _may_reach(self, family: ImportFamily, path: str, link: Link) -> bool:
        if link.tail and path not in self.files:
            return link.tail in self._tails
        return not link.is_sure and bool(self._reached(family, path, link))

    @cached_property
    def _tails(self) -> set[str]:
        paths = (it.split("/") for file in self.files for it in (file, _ENDING.sub("", file)))
        return {"/".join(parts[at:]) for parts in paths for at in range(len(parts))}

    @cached_property
    def _names(self) -> re.Pattern[str]:
        """The words of which an import in any language would have to have one."""
        names = {it.removeprefix("node:") for it in wanted(self._targets.packages)}
        for glob in self._globs:
            if (top := fixed_part(glob)) == glob:
                names.add(posixpath.basename(_ENDING.sub("", top)))
            else:
                files = filter(matcher(glob), self.files)
                names.update(posixpath.basename(_ENDING.sub("", it)) for it in files)
        return re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, names)) or '(?!)'})(?![\w-])")


def _is_folder(link: Link, file: str) -> bool:
    """Go imports a folder, whichever files it has today."""
    return file.endswith(".go") or len(link.files) > 1
