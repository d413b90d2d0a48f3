"""The tools that own a repository's hooks, and the line that makes each of them call dim."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from dimag.git.repository import Repository

LEFTHOOK = "lefthook manages the hooks"
_ARGUMENTS = {"post-checkout": 3, "pre-push": 2, "pre-commit": 0}
_DECLARED = re.compile(rb'"(husky|lefthook|simple-git-hooks)"')


def command(event: str, *, standby: bool = False) -> str:
    # A config hook whose program is missing would block a push, hence the test.
    path = '"$(git rev-parse --git-common-dir)/dimag/hook"'
    start = "DIMAG_STANDBY=1 " * standby
    return f'{start}sh -c \'h={path}; test ! -f "$h" || sh "$h" "$@"\' dimag {event}'


def owner(repo: Repository, folder: Path, content: bytes) -> str | None:
    """Who owns a hook with this content, if it is not for dim to edit."""
    if ".husky" in folder.parts or re.search(rb"(?m)^# husky|husky\.sh", content):
        return "husky manages the hooks"
    if b"call_lefthook" in content or lefthook_files(repo):
        return LEFTHOOK
    if not folder.resolve().is_relative_to(repo.common_dir):
        cause = "core.hooksPath" if repo.config.get("core.hooksPath") else "the hooks folder"
        return f"{cause} points outside the git dir, at {folder.resolve()}"
    return None


def declared(repo: Repository) -> str | None:
    """One that installing the project's packages will set up."""
    with suppress(OSError):
        if found := _DECLARED.search((repo.root / "package.json").read_bytes()):
            return found[1].decode()
    return None


def lefthook_files(repo: Repository) -> list[Path]:
    found = [
        file
        for start in ("lefthook", ".lefthook", ".config/lefthook")
        for file in sorted(repo.root.glob(f"{start}*"))
        if re.fullmatch(r"\.?lefthook(-local)?\.(ya?ml|toml|jsonc?)", file.name)
    ]
    chosen = os.environ.get("LEFTHOOK_CONFIG")
    return [repo.root / chosen] if chosen else sorted(found, key=lambda it: "-local" in it.name)


def line_for(repo: Repository, event: str, manager: str | None) -> str:
    """What to add by hand."""
    if manager == LEFTHOOK:
        return _lefthook_line(event, next(iter(lefthook_files(repo)), Path("lefthook.yml")))
    line = f'{command(event)} "$@"'
    if event != "pre-push":
        return line
    # The lines after it get their stdin back: without it, git-lfs would upload nothing.
    keep, replay = 'dimag_in=$(mktemp); cat >"$dimag_in"', 'exec <"$dimag_in"; rm "$dimag_in"'
    return f'{keep}; {line} <"$dimag_in"; {replay}'


def is_in_lefthook(content: bytes, event: str) -> bool:
    """lefthook passes on neither arguments nor stdin, unless it is asked to."""
    found = re.search(rf"dimag {event}\b(.*)".encode(), content)
    needs_more = _ARGUMENTS.get(event, 1) > 0
    return bool(found and (re.search(rb"\{[01]\}", found[1]) or not needs_more))


def _lefthook_line(event: str, file: Path) -> str:
    arguments = "".join(f' "{{{number + 1}}}"' for number in range(_ARGUMENTS.get(event, 1)))
    job: dict[str, object] = {"run": command(event) + arguments}
    if event == "pre-push":
        # lefthook skips a job when the push changes no file, unless it has files of its own.
        files = "git rev-parse --git-path HEAD"
        job = {"run": f"{job['run']} {{files}}", "files": files, "use_stdin": True}
    if file.suffix == ".toml":
        values = ", ".join(f"{key} = {json.dumps(value)}" for key, value in job.items())
        return f"{event}.commands.dimag = {{ {values} }}"
    name = json.dumps(event) if file.suffix.startswith(".json") else event
    return f"{name}: {json.dumps({'commands': {'dimag': job}})}"
