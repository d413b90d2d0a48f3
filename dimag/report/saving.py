"""Where the page goes."""

from pathlib import Path
from typing import NamedTuple

from dimag import disk
from dimag.model.errors import DimError
from dimag.report.gathering import Contents
from dimag.report.health import Counts
from dimag.report.page import render


class SavedReport(NamedTuple):
    file: Path
    counts: Counts
    """Of the claims that stand in this checkout."""
    attention: int
    """How many of them have something to mend."""
    notes: list[str]
    """What could not be known here."""


def check_target(file: Path) -> None:
    hint = "Name a file such as report.html."
    if file.exists() and not file.is_file():
        raise DimError(f"{file} is {'a folder' if file.is_dir() else 'not a regular file'}", hint)
    if file.is_file() and file.stat().st_size and file.suffix.lower() not in (".html", ".htm"):
        raise DimError(f"{file} exists and is no HTML file, so it was left as it is", hint)


def save(contents: Contents, file: Path) -> SavedReport:
    try:
        disk.replace(file, render(contents).encode())
    except OSError as error:
        raise DimError(
            f"cannot write {file}: {error.strerror}", "Name another file with --output."
        ) from None
    return SavedReport(file, contents.counts, len(contents.attention), contents.notes)
