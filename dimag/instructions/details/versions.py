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
from dimag.model.evidence import Evidence, Finding, Result
from dimag.model.paths import is_under

_VERSIONED = re.compile(
    r"(?<![\w./@-])(?P<tool>\.NET|[A-Za-z@][\w.+#/-]*?)"
    r"(?:[ :(`]+(?i:version|with|is|requires|runtime|toolchain|sdk|minimum|at least)\b)*"
    r"(?:[ :(`|]*(?P<sign>>=|≥|==|[@^~]) ?|[ :(`|]+|(?<=[a-z]{4})(?=\d\.\d))v?"
    r"(?P<number>\d{1,4}(?:\.\d+){0,3})(?:\.x)*(?![\w%]|\.\d)`?"
    r"(?P<more>\+| (?i:or|and) (?i:later|newer|higher|above|greater|up)| ?以上)?"
    r"(?P<range> ?(?:[-\u2013,/]|to|or|through) ?v?\d)?",
    re.ASCII,
)
_A_FLOOR = re.compile(r"(?i)\b(?:minimum|at least|msrv)\b")


def find(sentence: Sentence) -> Iterator[Detail]:
    for said in _VERSIONED.finditer(sentence.text) if sentence.is_prose else ():
        if sentence.affirms(said.start()):
            is_floor = said["more"] or said["sign"] in (">=", "≥") or _A_FLOOR.search(sentence.bare)
            text = sentence.text[said.start() : said.end("number")].replace("`", "")
            yield Version(text, said["tool"], said["number"], bool(is_floor), bool(said["range"]))


class Version(Detail):
    def __init__(self, text: str, tool: str, number: str, is_floor: bool, is_range: bool) -> None:
        super().__init__(text)
        self.key = (tool, number)
        self._tool, self._number = tool, number
        self._is_floor, self._is_range = is_floor, is_range

    def reference(self, reading: Reading) -> Reference | None:
        witnesses = self._witnesses(reading)
        for witness in witnesses:
            if has_version(witness.version, self._number):
                # "20 or later" is about the least that is allowed, and no pin can falsify it.
                if self._is_floor and not witness.is_floor:
                    continue
                piece = self._of_tool(witness)
                return Reference(Topic.VERSION, piece, (witness.path,), "", witness is witnesses[0])
        found = None if witnesses else dependencies.declared(self._tool, reading.context)
        if not found or not any(has_version(it.version, self._number) for it in found[1]):
            return None
        piece = Evidence("DEPENDS", f"{found[0]} {self._asked}", self.text)
        return Reference(Topic.VERSION, piece, tuple(dict.fromkeys(it.path for it in found[1])))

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
        return Lack(Topic.VERSION, f"{self.text}: {outcome.detail}", said, last_held=held)

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        if self._is_range or not finding.replacement:
            return None
        return self.text.removesuffix(self._number) + finding.replacement.rstrip("+")

    @property
    def _asked(self) -> str:
        return f"{self._number}+" if self._is_floor else self._number

    def _of_tool(self, witness: Declaration) -> Evidence:
        return Evidence("VERSION", placed(witness.path, f"{witness.name} {self._asked}"), self.text)

    def _witnesses(self, reading: Reading) -> list[Declaration]:
        """The best first: in a file that the line names, then beside the file that has the line."""
        context, name = reading.context, tool_name(self._tool)
        every = context.shared("tool versions", lambda: tool_versions(context.manifests))
        own = [it for it in every if it.name == name]
        home = reading.source.home
        return sorted(
            own, key=lambda it: (it.path not in reading.setting.nearby, not is_under(it.path, home))
        )
