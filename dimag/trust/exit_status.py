"""How a command ended."""

from typing import NamedTuple


class ExitStatus(NamedTuple):
    code: int | None
    """None if it was cut short, negative if a signal ended it."""
    output: str
    """The end of stdout and stderr together."""
    errors: str
    """The end of stderr."""
