"""`OP N :: globs [:: regex]`, and counting the files, folders or matches that it names."""

import re
from typing import NamedTuple

from dimag.evidence import comparison
from dimag.evidence.context import CheckContext
from dimag.evidence.regex_evidence import RegexEvidence
from dimag.evidence.search import Query
from dimag.git.trees import SUBMODULE
from dimag.model.errors import FormatError
from dimag.model.paths import ROOT, fixed_part, included, is_glob, join_globs, matcher, split_globs
from dimag.model.traits import SEPARATOR

_LIMIT = re.compile(rf"({comparison.OPERATOR})?\s*+(\d[\d_]{{0,17}})", re.A)
_ANY_CHILD = "/\x01"


class Quota(NamedTuple):
    operator: str
    limit: int
    globs: tuple[str, ...]
    regex: str = ""

    @classmethod
    def parse(cls, payload: str) -> "Quota":
        head, _, rest = payload.partition(SEPARATOR)
        limit = _LIMIT.fullmatch(head.strip())
        globs = split_globs(rest)
        if not (limit and globs) or (SEPARATOR not in rest and "::" in globs):
            raise FormatError(
                f"'{payload}' is not `OP N :: globs` or `OP N :: globs :: regex`",
                "Write it as `<= 25 :: src/*.ts`, with a space on both sides of the colons. "
                "The operators are == != < <= > and >=.",
            )
        query = RegexEvidence().split(rest) if SEPARATOR in rest else Query(tuple(globs), "")
        return cls(limit[1] or "==", int(limit[2].replace("_", "")), *query)

    def __str__(self) -> str:
        return SEPARATOR.join(filter(None, [self.expected, join_globs(self.globs), self.regex]))

    @property
    def expected(self) -> str:
        return f"{self.operator} {self.limit}"

    @property
    def query(self) -> Query:
        """For all the files that it looks at, those in counted folders too."""
        return Query(tuple(map(_without_slash, self.globs)), self.regex)

    @property
    def counts_folders(self) -> bool:
        return not self.regex and any(it[0] != "!" and it.endswith("/") for it in self.globs)

    def allows(self, number: int) -> bool:
        return comparison.holds(self.operator, (number > self.limit) - (number < self.limit))

    def distance(self, number: int) -> int:
        """By how much a number would have to change to be allowed."""
        near = (number, self.limit - 1, self.limit, self.limit + 1)
        return min(abs(it - number) for it in near if self.allows(it))

    def is_settled_by(self, at_least: int) -> bool:
        """Whether finding more would make no difference."""
        numbers = {at_least, max(at_least, self.limit), max(at_least, self.limit + 1)}
        return len(set(map(self.allows, numbers))) == 1


def _without_slash(glob: str) -> str:
    return glob.rstrip("/") or ROOT


def counted_paths(quota: Quota, context: CheckContext) -> list[str]:
    """The files that fit, and for a glob that ends in a slash, the folders."""
    exclusions = [it for it in quota.query.globs if it.startswith("!")]
    found: set[str] = set()
    for glob in included(quota.globs):
        entries = context.snapshot.matching([_without_slash(glob), *exclusions])
        if not glob.endswith("/"):
            found |= {path for path, entry in entries.items() if entry.mode != SUBMODULE}
            continue
        folders = {path for path, entry in entries.items() if entry.mode == SUBMODULE}
        for path in entries:
            while (path := path.rpartition("/")[0]) and path not in folders:
                folders.add(path)
        # A matcher also takes all that is below a folder that fits, unless a last part pins it.
        fits = matcher(_without_slash(glob) + _ANY_CHILD)
        start = fixed_part(glob) if is_glob(glob) else None
        found |= {f"{it}/" for it in folders if it != start and fits(it + _ANY_CHILD)}
    return sorted(found)
