"""Versions of runtimes, tools and dependencies: "Go 1.24", "Node.js >= 20", "zod v3"."""

import re
from collections.abc import Iterator

from dimag.evidence import registry
from dimag.evidence.placed import placed
from dimag.instructions.detail import Detail, Lack, Reference, Topic
from dimag.instructions.details import dependencies
from dimag.instructions.mentions import Sentence
from dimag.instructions.reading import Reading
from dimag.manifests.dependencies import Declaration, has_version, tool_name, tool_versions
from dimag.manifests.dependencies.names import wraps
from dimag.model.evidence import Evidence, Finding, Result
from dimag.model.paths import is_under

_VERSIONED = re.compile(
    r"(?<![\w./@-])(?P<tool>\.NET|[A-Za-z@][\w.+#/-]*?)"
    r"(?:[ :(`]+(?i:version|with|is|requires|runtime|toolchain|sdk|minimum|at least)\b)*"
    r"(?:[ :(`|]*(?P<sign>>=|≥|==|[@^~]) ?|[ :(`|]+|(?:(?<=[a-z]{4})|(?<=\b[Gg]o))(?=\d\.\d))v?"
    r"(?P<number>\d{1,4}(?:\.\d+){0,3})(?:\.x)*(?![\w%]|\.\d)`?"
    r"(?P<more>\+| (?i:or|and) (?i:later|newer|higher|above|greater|up)| ?以上)?"
    r"(?P<range> ?(?:[-\u2013,/]|to|or|and|&|through) ?v?\d)?",
    re.ASCII,
)
_A_FLOOR = re.compile(r"(?i)\b(?:minimum|at least|msrv)\b")
_OF_HISTORY = re.compile(
    r"(?i)\b(?:(?:added|introduced|new|landed|fixed|changed|stabili[sz]ed|appeared) in"
    r"|since|before|until|prior to|(?:older|earlier) than) `?$"
)
_A_COLUMN_OF_HISTORY = re.compile(
    r"(?i)\b(?:since|added|introduced|new|fixed|changed|until|before|from|first|removed|deprecated"
    r"|old|previous|latest|next)\b"
)
_A_COUNT = re.compile(r"[:(|] ?\d+ (?:[a-z-]+ )?[a-z]{2,}s\b")
"""As in "Zod (3 schemas)"."""
_FIRST_WORD = re.compile(r"(?<![\w./-])[A-Z][A-Za-z]+ $")
"""Of a name such as Spring Boot."""
_ANY_TOOL = "tool "
_LEAD = 30


def find(sentence: Sentence) -> Iterator[Detail]:
    text = sentence.text
    in_cells = dict(_in_cells(sentence))
    yield from (it for versions in in_cells.values() for it in versions)
    for said in _VERSIONED.finditer(text) if sentence.is_prose else ():
        start, lead = said.start(), text[max(said.start() - _LEAD, 0) : said.start()]
        if said.start("number") in in_cells or _OF_HISTORY.search(lead):
            continue
        if _A_COUNT.match(text, max(len(text[: said.start("number")].rstrip()) - 1, 0)):
            continue
        if sentence.affirms(start):
            first = _FIRST_WORD.search(lead)
            for before in (first[0], "") if first else ("",):
                at = start - len(before)
                written = text[at : said.end("number")].replace("`", "")
                yield Version(written, before + said["tool"], said, sentence, at)


def _in_cells(sentence: Sentence) -> Iterator[tuple[int, list[Detail]]]:
    """By its offset, each version that starts a cell, as that of what an earlier cell names."""
    cells = [it for it in sentence.cells if sentence.text.startswith(it.text, it.at)]
    for column, cell in enumerate(cells):
        if not (said := _VERSIONED.match(_ANY_TOOL + cell.text)):
            continue
        at = cell.at + said.start("number") - len(_ANY_TOOL)
        owners = cells[:column] if "version" in cell.title.lower() else cells[:column][-1:]
        owners = owners if _is_a_version(said, cell.title) else []
        tools = (it.text.replace("`", "") for it in owners if sentence.affirms(it.at))
        # In "Node.js runtime" or "Zod (validation)", one of the words is the name.
        names = (name for it in tools for name in (it, *it.split()[:1], *it.split()[-1:]))
        yield at, [Version(said["number"], it, said, sentence, at) for it in dict.fromkeys(names)]


def _is_a_version(cell: re.Match[str], title: str) -> bool:
    """Under a title that does not say so, it has to look like one, and be no amount."""
    if _A_COLUMN_OF_HISTORY.search(title):
        return False
    if re.search(r"(?i)\bver(?:si|s[aã]o|\b)|версия|版本|バージョン|버전", title):
        return True
    is_bare = cell[0].removeprefix(_ANY_TOOL).rstrip("+").isdigit()
    return not is_bare and not re.match(r" ?(?!LTS)\w", cell.string[cell.end() :])


class Version(Detail):
    def __init__(
        self, text: str, tool: str, said: re.Match[str], sentence: Sentence, at: int
    ) -> None:
        super().__init__(text, at=at)
        self._tool, self._number = self.key = tool, said["number"]
        is_floor = said["more"] or said["sign"] in (">=", "≥") or _A_FLOOR.search(sentence.bare)
        self._is_floor, self._is_range = bool(is_floor), bool(said["range"])
        self._name = "" if tool in text else tool
        """For the message, where the text is only a number."""

    def reference(self, reading: Reading) -> Reference | None:
        witnesses = self._witnesses(reading)
        for witness in witnesses:
            if has_version(witness.version, self._number):
                # "20 or later" is about the least that is allowed, and no pin can falsify it.
                if self._is_floor and not witness.is_floor:
                    continue
                piece, is_best = self._of_tool(witness), witness is witnesses[0]
                return Reference(Topic.VERSION, piece, (witness.path,), self._name, is_best)
        found = None if witnesses else dependencies.declared(self._tool, reading)
        own = [it for it in found.declarations if not wraps(it.name, found.name)] if found else []
        if not found or not any(has_version(it.version, self._number) for it in own):
            return None
        piece = Evidence("DEPENDS", f"{found.payload} {self._asked}", self._label, found.anchor)
        return Reference(Topic.VERSION, piece, found.files, self._name, found.is_own)

    def lack(self, reading: Reading) -> Lack | None:
        """Naming a version above the floor is no mistake, so only one below it is told."""
        witness = next(iter(self._witnesses(reading)), None)
        if not witness or (not witness.is_floor and ("." not in self._number or self._is_floor)):
            return None
        if "." not in self._number and self.text.endswith(f"v{self._number}"):
            return None  # As often the second version of something for that language.
        # An image's tag is about that image, and `node:20` says nothing against 20.17.
        pinned = re.search(r"\d+(?:\.\d+)*", witness.version)
        if f"{self._tool}:{self._number}" in self.text or (
            pinned and self._number.startswith(f"{pinned[0]}.")
        ):
            return None
        asked = f"{self._number}+" if witness.is_floor else self._number
        piece = Evidence("VERSION", placed(witness.path, f"{witness.name} {asked}"))
        outcome = registry.check(piece, reading.context)
        if outcome.result is not Result.FAIL:
            return None
        said = Reference(Topic.VERSION, self._of_tool(witness), (witness.path,))
        held = reading.last_held(said.evidence, said.files)
        return Lack(Topic.VERSION, f"{self._label}: {outcome.detail}", said, last_held=held)

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        if self._is_range or not finding.replacement:
            return None
        return self.text.removesuffix(self._number) + finding.replacement.rstrip("+")

    @property
    def _label(self) -> str:
        return f"{self._name} {self.text}".lstrip()

    @property
    def _asked(self) -> str:
        return f"{self._number}+" if self._is_floor else self._number

    def _of_tool(self, witness: Declaration) -> Evidence:
        payload = placed(witness.path, f"{witness.name} {self._asked}")
        return Evidence("VERSION", payload, self._label)

    def _witnesses(self, reading: Reading) -> list[Declaration]:
        """The best first: in a file that the line names, then beside the file that has the line."""
        context, name = reading.context, tool_name(self._tool)
        every = context.shared("tool versions", lambda: tool_versions(context.manifests))
        own = [it for it in every if it.name == name]
        home = reading.source.home
        return sorted(
            own, key=lambda it: (it.path not in reading.setting.nearby, not is_under(it.path, home))
        )
