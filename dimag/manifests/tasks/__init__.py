"""The tasks that a command line names, and whether their runner would find them."""

from collections.abc import Sequence
from typing import NamedTuple

from dimag.manifests.files import ManifestFiles
from dimag.manifests.tasks.command_lines import asserted, requests
from dimag.manifests.tasks.readers import is_task_file, search_for
from dimag.model.errors import FormatError, UnreadableError

__all__ = ["Invocation", "Lookup", "invocations", "is_task_file", "look_up"]


class Invocation(NamedTuple):
    command: str
    """The runner, the options that choose the place, and one task."""
    name: str
    """The task's word as the line has it, or the package manager's name."""
    is_manager: bool
    is_sure: bool
    """The word can only be a task of the project, and not some installed program."""


class Lookup(NamedTuple):
    found: bool
    files: tuple[str, ...]
    """The tracked files that were read to decide."""
    names: tuple[str, ...]
    """The tasks that the runner has there, or the package managers that are set up."""


def invocations(words: Sequence[str]) -> list[Invocation]:
    """Everything that can be checked in one simple command."""
    found = (
        Invocation(request.command, request.name, request.is_manager, request.is_sure)
        for request in requests(words)
        if not request.may_fetch
    )
    return list(dict.fromkeys(found))


def look_up(files: ManifestFiles, command: str, folder: str) -> Lookup:
    """Raises UnreadableError where there is no telling."""
    try:
        searches = [search_for(request, files, folder) for request in asserted(command)]
    except FormatError as error:
        raise UnreadableError(error.message, error.hint) from None
    search = next((it for it in searches if not it.found), searches[0])
    search.require_verdict()
    has_files = search.tasks or search.home in search.files_read
    return Lookup(search.found, tuple(search.files_read) if has_files else (), tuple(search.tasks))
