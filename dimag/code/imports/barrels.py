"""Following a name through the files that only pass it on."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property

from dimag.code.imports.family import ImportFamily
from dimag.code.imports.statements import STAR, Chain, Import, Link

_MAX_HOPS = 24


class BarrelFamily(ImportFamily):
    """Languages in which a file is a module, and can offer what it imports."""

    @abstractmethod
    def locate(self, path: str, module: str, chain: Chain) -> Iterable[tuple[Link, Chain]]:
        """Where the names taken from a module are, each with those left to look up there."""

    def resolve(self, path: str, item: Import) -> Iterable[Link]:
        found = self.imports_of(path)
        links = list(self._reach(path, item, (), ()))
        if item.name == STAR:
            names = self._offered_by(path, item, set())
            passed_on = item in found.offers.get(STAR, ()) and not found.words
            for name in sorted(names if passed_on else names & found.words):
                links += self._reach(path, item._replace(name=name), (), ())
        direct = tuple(links)
        for chain in found.members.get(item.alias, ()):
            links += (it._replace(unless=direct) for it in self._reach(path, item, chain, ()))
        return links

    def _reach(self, path: str, item: Import, rest: Chain, via: Chain) -> Iterator[Link]:
        chain = (item.name, *rest) if item.name not in ("", STAR) else rest
        for link, left in self.locate(path, item.module, chain):
            yield link._replace(via=via)
            if left and (file := _module_file(link)) in self.files and len(via) < _MAX_HOPS:
                for inner in self._passed_on(file, left, via):
                    yield inner if link.is_sure else inner._replace(is_sure=False)

    def _passed_on(self, path: str, chain: Chain, via: Chain) -> Iterator[Link]:
        if (path, chain[0]) in self._following:
            return
        found, name, via = self.imports_of(path), chain[0], (*via, path)
        if found.problem:
            yield Link(via=via, problem=self.problem_with(path))
        self._following.add((path, name))
        try:
            for item in found.offers.get(name, ()):
                yield from self._reach(path, item, chain[1:], via)
            if name not in found.offers and name not in found.defined and name != "default":
                stars = found.offers.get(STAR, ())
                giving = [it for it in stars if name in self._offered_by(path, it, set())]
                # What none of the project's files has must come from a package.
                outside = [it for it in stars if not self._files_of(path, it)]
                for item in giving or outside:
                    for link in self._reach(path, item, chain, via):
                        yield link if giving or len(stars) == 1 else link._replace(is_sure=False)
        finally:
            self._following.discard((path, name))

    def _offered_by(self, path: str, star: Import, seen: set[str]) -> set[str]:
        names: set[str] = set()
        for file in self._files_of(path, star):
            if file not in seen:
                seen.add(file)
                found = self.imports_of(file)
                names.update(found.defined, found.offers)
                for inner in found.offers.get(STAR, ()):
                    names |= self._offered_by(file, inner, seen)
        return names - {STAR, "default"}

    def _files_of(self, path: str, item: Import) -> list[str]:
        files = (_module_file(link) for link, _ in self.locate(path, item.module, ()))
        return [file for file in files if file in self.files]

    @cached_property
    def _following(self) -> set[tuple[str, str]]:
        """Barrels can import each other."""
        return set()


def _module_file(link: Link) -> str:
    return link.files[0] if link.files and not link.needs_all else ""
