"""DEFINES: a name is defined in that very place, and takes those arguments."""

import re
from dataclasses import replace
from typing import NamedTuple

from dimag.code import languages
from dimag.code.lookup import (
    Defined,
    defined_in,
    hidden_by_flaw,
    is_inherited,
    is_main_code,
    is_side_code,
    require_grammars,
)
from dimag.code.names import dotted, last_part, last_word
from dimag.code.parameters import Parameters, parameters_of
from dimag.code.source_files import SourceFiles, is_called
from dimag.code.trail import new_name
from dimag.evidence.context import CheckContext
from dimag.evidence.placed import PlacedEvidence, place_now, placed, without_its_place
from dimag.evidence.protocol import Prepared
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.evidence import HISTORY, Evidence, Finding, Input, Outcome, Result
from dimag.model.file_roles import is_sideline
from dimag.model.paths import ROOT, is_under
from dimag.model.text import count
from dimag.model.traits import split_place

_FORM = re.compile(r"\\?([\w$]+(?:(?:\.|::|#|\\|->)[\w$]+)*[?!=]?) *(?:\(([\w$, ]*)\))?")
UNNAMED = "_"


class Signature(NamedTuple):
    place: str
    name: str
    arguments: list[str]

    @classmethod
    def parse(cls, payload: str) -> "Signature":
        place, rest = split_place(payload)
        if not (parts := _FORM.fullmatch(rest)):
            raise FormatError(
                f"'{rest}' is not a name, with or without parameters",
                "Write it as DEFINES:src/cart.py :: Cart.total(currency). `_` is any argument.",
            )
        name = dotted(re.sub(r"#|\\|->", ".", parts[1]))
        return cls(place, name, (parts[2] or "").replace(",", " ").split())

    def misfit(self, parameters: Parameters) -> str | None:
        """Why it cannot be called so."""
        for name in self.arguments:
            is_known = {name, name.removeprefix("$")} & {UNNAMED, *parameters.names}
            if not is_known and not parameters.takes_any_name:
                return f"has no parameter {name}"
        if parameters.most is not None and len(self.arguments) > parameters.most:
            return f"takes {count(parameters.most, 'argument')}"
        return None


class Defines(PlacedEvidence):
    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        Signature.parse(payload)
        return super().prepare(payload, context)

    def needs_parser(self, evidence: Evidence) -> bool:
        return True

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        wanted, sources = Signature.parse(evidence.payload), context.sources
        if (place := place_now(wanted.place, evidence, context)) != wanted.place:
            moved = replace(evidence, payload=placed(place, split_place(evidence.payload)[1]))
            return self.check(moved, context)._replace(inputs=HISTORY)
        if gone := without_its_place(wanted.place, context):
            return gone
        found = _definitions(wanted.name, wanted.place, sources)
        if not found:
            return _not_there(wanted, sources)
        inputs = (Input.content(wanted.place or ROOT), *languages.parser_inputs(found[0].path))
        misfits = []
        for it in found:
            line, overloads = (
                it.definition.line,
                parameters_of(it, sources) if wanted.arguments else [],
            )
            if not wanted.arguments or not all(map(wanted.misfit, overloads)):
                detail = f"{wanted.name} is defined at {it.path}:{line}"
                return Outcome(Result.PASS, detail, inputs=inputs)
            if not overloads:
                raise UnreadableError(f"the parameters at {it.path}:{line} cannot be read")
            finding = Finding(it.path, line, "", ", ".join(wanted.arguments), overloads[0].text)
            misfits.append((finding, wanted.misfit(overloads[0])))
        finding, why = misfits[0]
        detail = f"{wanted.name} at {finding.place} {why}"
        return Outcome(Result.FAIL, detail, inputs=inputs, findings=(finding,))


def _files(name: str, place: str, sources: SourceFiles) -> list[str]:
    if place and sources.has(place):
        return [place]
    kind = is_side_code if is_sideline(f"{place}/") else is_main_code
    return [it for it in sources.mentioning([last_word(name)], kind) if is_under(it, place or ROOT)]


def _unread(path: str, sources: SourceFiles) -> UnreadableError:
    return UnreadableError(f"{path}:{sources.outline(path).flaws[0][0]} does not parse")


def _definitions(name: str, place: str, sources: SourceFiles) -> list[Defined]:
    if place and sources.has(place) and sources.outline(place).is_broken:
        raise _unread(place, sources)
    found = list(defined_in(sources, last_part(name), _files(name, place, sources)))
    own = [it for it in found if is_called(it.definition, name)]
    return own or [it for it in found if is_inherited(it, name, sources)]


def _not_there(wanted: Signature, sources: SourceFiles) -> Outcome:
    place, name = wanted.place, wanted.name
    require_grammars(sources, name, place or ROOT)
    if place and sources.has(place) and last_word(name) in sources.outline(place).flawed_words:
        raise _unread(place, sources)
    if flawed := hidden_by_flaw(sources, name, _files(name, place, sources)):
        raise _unread(flawed, sources)
    detail, finding = (
        f"{place or 'the code'} does not define {name}",
        Finding(place or ROOT, expected=name),
    )
    if place and (elsewhere := _definitions(name, "", sources)):
        detail += f"; {elsewhere[0].path} does"
        finding = finding._replace(found=elsewhere[0].path)
    elif place and sources.has(place) and (heir := new_name(name, place, sources)):
        detail += f"; it was renamed to {heir.bare}"
        finding = finding._replace(found=heir.bare, replacement=heir.bare)
    return Outcome(Result.FAIL, detail, inputs=HISTORY, findings=(finding,))


TYPE = Defines()
