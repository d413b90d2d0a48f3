"""Where a line says that a name is, and the arguments that it gives it."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from dimag.code.languages import family_of
from dimag.code.lookup import Defined
from dimag.code.parameters import parameters_of, split_arguments
from dimag.code.source_files import is_called
from dimag.evidence.placed import LOOSE, placed
from dimag.evidence.types.defines import UNNAMED
from dimag.instructions import name_lookup
from dimag.instructions.detail import Detail, Reference, Topic
from dimag.instructions.details import words
from dimag.instructions.mentions import Marking, Mention, Sentence
from dimag.instructions.path_lookup import as_path
from dimag.instructions.reading import Reading
from dimag.markdown.rule import Form
from dimag.model.evidence import Evidence, Finding
from dimag.model.paths import is_glob

_CALL = re.compile(r"(?<![\w.])[A-Za-z_][\w.]*(?=\([^)])")
_KEYWORD = re.compile(r"(\w+) ?=(?![=>])")
_DECLARED = re.compile(r"([A-Za-z_]\w*)\??(?: ?:.*| [\w*.\[\]]+)?")
# Between a name and the file that it is in, or a file and what it has.
_IS_IN = re.compile(r"(?: [\w-]+){0,4}? (?:in|inside|at|from)(?: the| both)? | ?\((?:in |see )?")
_HAS = re.compile(
    r" (?:has|defines|exports|contains|holds|declares|lists|provides|sets)\b[^;]{0,60}"
)
_MAX_CALL = 400
_NEAR = 3
"""How many places on each side of a name may be its own."""


def find(sentence: Sentence) -> Iterator[Detail]:
    places = [it for it in sentence.spans if re.search(r"[/.]|file$", as_path(it.text) or "")]
    for span in sentence.spans:
        here = bisect_left(places, span.at, key=lambda it: it.at)
        # The first may be the subject of the whole line.
        near = dict.fromkeys([*places[:1], *places[max(here - _NEAR, 0) : here + _NEAR + 1]])
        others = [it for it in near if it is not span]
        if others and sentence.affirms(span.at):
            yield Placed(span, others, sentence)
        if inside := re.fullmatch(r"(\S+\.\w+)::?([A-Za-z_][\w.:]*)(?:\(\))?", span.text):
            yield Placed(span._replace(text=inside[2]), [span._replace(text=inside[1])], sentence)
    is_sample = sentence.form is Form.CODE
    for code in [sentence.text] if is_sample else [it.text for it in sentence.spans]:
        for call in _CALL.finditer(code):
            if arguments := split_arguments(code[call.end() : call.end() + _MAX_CALL]):
                yield Called(call[0], arguments, is_sample=is_sample)


class Placed(Detail):
    """A name, and on the same line the file or folder that has it."""

    def __init__(self, span: Mention, places: list[Mention], sentence: Sentence) -> None:
        self._places = sorted(places, key=lambda it: (abs(it.at - span.at), it.at))
        super().__init__(span.text, self._places[0].text, at=span.at)
        self._span = span
        self._sentence = sentence

    def reference(self, reading: Reading) -> Reference | None:
        name = name_lookup.name_in(self._span) if reading.has_parser else None
        for mention in self._places:
            meant = reading.listing.meant(mention, reading.setting)
            if not meant or is_glob(meant.path):
                continue
            place, is_nearest = meant.path, mention is self._places[0]
            is_file, is_linked = place in reading.listing.files, self._is_linked(mention)
            may_hold = (is_file and self._is_beside(mention)) or is_linked or mention.at == 0
            here = (
                name_lookup.candidates_in(name, place, reading.context) if name and may_hold else []
            )
            if name and here:
                piece = Evidence(
                    "DEFINES", placed(place, _spelled(name, here[0])), self.text, LOOSE
                )
                return Reference(Topic.SYMBOL, piece, (here[0].path,), is_certain=is_nearest)
            is_said_of_it = is_linked or (
                mention.at == 0 and (not family_of(place) or place.endswith(".kts"))
            )
            if is_file and is_said_of_it and not reading.listing.meant(self._span, reading.setting):
                used = words.reference(self.text, reading, place)
                # An import may be all that is left of a definition.
                return used and used._replace(is_certain=not name)
        return None

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        return (
            None  # A new name is for the name's own detail to give, and a new path for the path's.
        )

    def _is_linked(self, place: Mention) -> bool:
        return bool((_IS_IN if place.at > self._span.at else _HAS).fullmatch(self._between(place)))

    def _is_beside(self, place: Mention) -> bool:
        """In the same clause. Past a semicolon, the file is there for something else."""
        return ";" not in self._between(place)

    def _between(self, place: Mention) -> str:
        first, second = sorted((self._span, place), key=lambda it: it.at)
        return self._sentence.bare[first.end : second.at]


class Called(Detail):
    def __init__(self, name: str, arguments: list[str], *, is_sample: bool) -> None:
        super().__init__(name, *(word for it in arguments for word in re.findall(r"\w+", it)[:1]))
        self._arguments = [it for it in arguments if it not in ("...", "…", "*", "self")]
        self._mention = Mention(f"{name}()", Marking.SPAN)
        self._is_sample = is_sample

    def reference(self, reading: Reading) -> Reference | None:
        name = name_lookup.name_in(self._mention) if reading.has_parser else None
        if not name or (self._is_sample and not name_lookup.COMPOUND.search(name.last)):
            return None
        found = name_lookup.meant(name, self._mention, reading.setting, reading.context)
        overloads = parameters_of(found, reading.context.sources) if found else []
        if not (found and overloads and self._arguments):
            return None
        named = self._named(overloads[0].names)
        piece = Evidence("DEFINES", f"{_spelled(name, found)}({', '.join(named)})", self.text)
        # An argument that is not a parameter today may have been one.
        reference = Reference(Topic.SYMBOL, piece, (found.path,), is_certain=UNNAMED not in named)
        return reference if reading.holds(piece) else None

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        return None

    def _named(self, known: frozenset[str]) -> list[str]:
        """A keyword is a name. So is each argument of a signature, but not a call's variable."""
        declared = [_DECLARED.fullmatch(it) or _KEYWORD.match(it) for it in self._arguments]
        if not self._is_sample and all(it and it[1] in known for it in declared):
            return [it[1] for it in declared if it]
        keywords = map(_KEYWORD.match, self._arguments)
        return [it[1] if it and it[1] in known else UNNAMED for it in keywords]


def _spelled(name: name_lookup.Name, found: Defined) -> str:
    """With its class only where the line gives one, or it would be lost among namesakes."""
    member = ".".join([*found.owners[-1:], name.last])
    needs_owner = name.qualifiers[-1:] == tuple(found.owners[-1:]) or not name.is_distinctive
    return member if needs_owner and is_called(found.definition, member) else name.last
