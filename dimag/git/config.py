"""git's configuration, which holds dim's settings too."""

import math
from collections import defaultdict

from dimag.git.program import Git, GitError
from dimag.model.errors import DimError

LIST = ("config", "--list", "-z")
_SET_ELSEWHERE = 5
_LONGEST = 1e6
"""In seconds. Timers overflow, the first of them at 24 days."""


class Config:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._load()

    def _load(self) -> None:
        self._values: dict[str, list[str]] = defaultdict(list)
        for entry in self._git.fields(*LIST):
            key, has_value, value = entry.partition("\n")
            self._values[key].append(value if has_value else "true")

    def names(self) -> list[str]:
        return list(self._values)

    def all(self, key: str) -> list[str]:
        # git lowers the case of the section and the name, but not of what stands between them.
        section, *middle, name = key.split(".")
        return list(self._values.get(".".join([section.lower(), *middle, name.lower()]), ()))

    def get(self, key: str) -> str | None:
        values = self.all(key)
        return values[-1] if values else None

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.get(key)
        return default if value is None else value.lower() not in ("false", "no", "off", "0", "")

    def seconds(self, key: str, default: float) -> float:
        value = self.get(key)
        try:
            seconds = default if value is None else float(value.removesuffix("s"))
        except ValueError:
            seconds = math.nan
        if not 0 <= seconds < math.inf:
            raise DimError(
                f"{key} is '{value}', which is not a number of seconds",
                f"Set it with `git config {key} {default:g}`.",
            )
        return min(seconds, _LONGEST)

    def set(self, key: str, value: str) -> None:
        if self.all(key) != [value]:
            self._change("--replace-all", key, value)

    def add(self, key: str, value: str) -> None:
        if value not in self.all(key):
            self._change("--add", key, value)

    def remove(self, key: str, value: str | None = None) -> None:
        """Remove a key, or one of its values, from the repository's own file."""
        if self.all(key):
            which = (key,) if value is None else ("--fixed-value", key, value)
            done = self._git.attempt("config", "--local", "--unset-all", *which)
            if done.returncode not in (0, _SET_ELSEWHERE):
                raise GitError("config", done.stderr)
            self._load()

    def _change(self, *args: str) -> None:
        self._git.run("config", "--local", *args)
        self._load()
