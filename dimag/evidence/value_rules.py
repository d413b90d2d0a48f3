"""Whether a value is as an assertion says. Each rule gives None if that cannot be told."""

import re
from collections.abc import Iterable

from dimag.evidence import comparison
from dimag.evidence.comparison import Literal
from dimag.evidence.value_payload import EQUALITIES, Assertion
from dimag.manifests.settings.keys import KeyedDatum
from dimag.manifests.settings.tree import Datum, Shape
from dimag.model.patterns import compile_pattern

_VERSION_WORDS = frozenset(
    "version versions ver release toolchain engines require requires dependencies sdk msrv "
    "go golang python py node nodejs ruby rust java jdk php perl dotnet elixir swift kotlin".split()
)
_QUANTITY_WORDS = frozenset(
    "timeout delay interval seconds rate ratio factor multiplier backoff threshold weight scale "
    "price cost fee amount percent temperature cpu cpus size".split()
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SEPARATOR = re.compile(r"[,\n]")


def judge(assertion: Assertion, setting: KeyedDatum, other: KeyedDatum | None) -> bool | None:
    operator, datum = assertion.operator, setting.datum
    as_versions = _are_versions([setting, *filter(None, [other])])
    if not operator:
        return True
    if operator == "~":
        return _matches(datum, assertion.regex)
    if other and other.datum.shape is Shape.COMPUTED:
        return None
    wanted = Literal(other.datum.text) if other else Literal.parse(assertion.operand)
    items = assertion.items
    if operator == "has":
        if other and other.datum.is_container:
            items, is_complete = _members(other.datum)
            if not is_complete:
                return None
        return _all(_has(datum, it, as_versions) for it in ([wanted] if items is None else items))
    if operator not in EQUALITIES:
        sign = comparison.order(datum.text, wanted.text, as_versions) if datum.is_scalar else None
        return None if sign is None else comparison.holds(operator, sign)
    if other:
        same = _agree(datum, other.datum, as_versions)
    elif datum.shape is Shape.COMPUTED:
        same = True if datum.text and datum.text == wanted.text else None
    elif items is not None and datum.text != assertion.operand:
        same = _has_exactly(datum, items, as_versions)
    else:
        same = datum.is_scalar and comparison.equals(datum.text, wanted, as_versions)
    return None if same is None else same == (operator == "==")


def _are_versions(settings: list[KeyedDatum]) -> bool | None:
    """Whether 1.9 and 1.24 are versions here. The key tells best, from its end."""
    for parts, _, _ in settings:
        for word in reversed(_WORD.findall(" ".join(parts))):
            if word.lower() in _VERSION_WORDS or word.lower() in _QUANTITY_WORDS:
                return word.lower() in _VERSION_WORDS
    data = [it.datum for it in settings]
    if any(it.shape is Shape.NUMBER for it in data):
        return False
    # A number is put in quotes to keep it from being one.
    is_quoted = any(it.shape is Shape.QUOTED and not it.text.startswith("0.") for it in data)
    return True if is_quoted else None


def _members(datum: Datum) -> tuple[list[Literal], bool]:
    """Those that are known, and whether they are all."""
    if datum.is_scalar:
        return [Literal(it.strip()) for it in _SEPARATOR.split(datum.text) if it.strip()], True
    if datum.shape is Shape.LIST:
        items = datum.children.values()
        is_complete = not datum.is_partial and all(it.shape is not Shape.COMPUTED for it in items)
        return [Literal(it.text) for it in items if it.is_scalar], is_complete
    is_complete = datum.shape is Shape.MAPPING and not datum.is_partial
    return list(map(Literal, datum.children)), is_complete


def _has(datum: Datum, wanted: Literal, as_versions: bool | None) -> bool | None:
    members, is_complete = _members(datum)
    if any(comparison.equals(it.text, wanted, as_versions) for it in members):
        return True
    if datum.shape is Shape.LIST and wanted.text:  # A computed item, by its expression.
        if any(it.text == wanted.text for it in datum.children.values()):
            return True
    return False if is_complete else None


def _has_exactly(datum: Datum, items: list[Literal], as_versions: bool | None) -> bool | None:
    members, is_complete = _members(datum)
    if datum.shape is Shape.LIST and any(it.is_container for it in datum.children.values()):
        return False
    spelled = {it.text for it in items}
    for member in (it.text for it in members if it.text not in spelled):
        if not any(comparison.equals(member, it, as_versions) for it in items):
            return False
    if not is_complete:
        return None
    present = {it.text for it in members}
    return _all(it.text in present or _has(datum, it, as_versions) for it in items)


def _agree(first: Datum, second: Datum, as_versions: bool | None) -> bool | None:
    """Of two places, where neither is the more exact: 20 agrees with ^20.1."""
    if Shape.COMPUTED in (first.shape, second.shape):
        return None
    if first.is_scalar and second.is_scalar:
        return any(
            comparison.equals(one, Literal(other), as_versions)
            or comparison.order(one, other, as_versions) == 0
            for one, other in ((first.text, second.text), (second.text, first.text))
        )
    if first.is_partial or second.is_partial:
        return None
    is_nested = any(it.is_container for side in (first, second) for it in side.children.values())
    if first.shape is second.shape and (is_nested or first.shape is Shape.MAPPING):
        return first.children.keys() == second.children.keys() and _all(
            _agree(child, second.children[name], as_versions)
            for name, child in first.children.items()
        )
    members, is_complete = _members(second)
    return _has_exactly(first, members, as_versions) if is_complete else None


def _matches(datum: Datum, regex: str) -> bool | None:
    """A list or mapping matches if one of its members does."""
    members, is_complete = ([Literal(datum.text)], True) if datum.is_scalar else _members(datum)
    pattern = compile_pattern(regex)
    if any(pattern.search(it.text.encode(errors="replace")) for it in members):
        return True
    return False if is_complete else None


def _all(answers: Iterable[bool | None]) -> bool | None:
    found = set(answers)
    return False if False in found else None if None in found else True
