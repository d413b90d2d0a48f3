"""What the message of a commit in dim's refs says about the change that it is part of."""

from collections.abc import Mapping
from typing import NamedTuple

from dimag.model.values import format_time

CHANGE, BRANCH, CHECKED_OUT = "Change", "Branch", "Checked-out"
UNDOES, UPKEEP, DISMISSED, PURGED = "Undoes", "Upkeep", "Dismissed", "Purged"


class ChangeSignature(NamedTuple):
    id: str
    at: float
    branch: str

    @property
    def trailers(self) -> dict[str, str]:
        return {CHANGE: f"{self.id} {format_time(self.at)}", BRANCH: self.branch}


def message(subject: str, trailers: Mapping[str, str | None]) -> str:
    lines = [f"{key}: {value}" for key, value in trailers.items() if value]
    return "\n".join([subject, "", *lines]).strip()


def trailers(body: str, key: str) -> list[str]:
    prefix = f"{key}: "
    return [line.removeprefix(prefix) for line in body.split("\n") if line.startswith(prefix)]


def trailer(body: str, key: str) -> str:
    return next(iter(trailers(body, key)), "")
