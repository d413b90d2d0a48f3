"""The values in a file, whether it is configuration or code."""

from typing import NamedTuple

from dimag.code.languages import language_of
from dimag.evidence.comparison import is_equal, literal
from dimag.evidence.context import CheckContext
from dimag.manifests.settings import is_configuration, reader_for
from dimag.manifests.settings.keys import Settings
from dimag.manifests.settings.tree import Datum, Shape
from dimag.model.errors import DimError, FormatError, UnreadableError

__all__ = ["Value", "can_hold_values", "is_equal", "literal", "settings_in", "values_in"]


class Value(NamedTuple):
    key: str
    """As a payload spells it."""
    line: int
    text: str | None
    """A scalar as written, without quotes. None for a list, a mapping or something computed."""
    members: tuple[str, ...] | None
    """A list's scalar items, or a mapping's keys."""


def can_hold_values(path: str) -> bool:
    return is_configuration(path) or language_of(path) is not None


def values_in(context: CheckContext, path: str) -> list[Value]:
    """Every key, in the file's order. Raises UnreadableError or FormatError."""
    settings = settings_in(context, path)

    def listed() -> list[Value]:
        return [_value(settings.key_of(it), it.datum) for it in settings.all]

    return list(context.shared(("values", path), listed))


def settings_in(context: CheckContext, path: str) -> Settings:
    if not context.manifests.has(path):
        raise UnreadableError(f"{path} is not a regular tracked file")
    found = context.manifests.parsed(path, _read)
    if isinstance(found, DimError):
        raise found.with_traceback(None)
    return found


def _value(key: str, datum: Datum) -> Value:
    members = None
    if datum.shape is Shape.MAPPING:
        members = tuple(datum.children)
    elif datum.shape is Shape.LIST:
        members = tuple(it.text for it in datum.children.values() if it.is_scalar)
    return Value(key, datum.line, datum.text if datum.is_scalar else None, members)


def _read(path: str, text: str) -> Settings | DimError:
    """An error is returned, so that it is remembered too."""
    try:
        if language := language_of(path):
            from dimag.code.constants import constants_in

            return constants_in(path, text, language)
        if reader := reader_for(path):
            return Settings(path, reader(path, text))
        return UnreadableError(f"dim cannot read values from {path}")
    except RecursionError:
        return UnreadableError(f"{path} is nested too deeply")
    except (FormatError, UnreadableError) as error:
        return error
