"""Noticing that another tool has replaced dim's hooks, which would otherwise just fall silent."""

from collections.abc import Callable
from contextlib import suppress

from dimag.git.repository import Repository

_TOLD = "hooks-missing"


def warn_of_lost_hooks(repo: Repository, warn: Callable[[str], None]) -> None:
    """Once for each loss. Where the hooks are in place, this reads four small files."""
    if not (repo.shared_folder / "hook").exists() or _look_intact(repo):
        return
    from dimag.install import hooks

    with suppress(OSError):
        file = repo.shared_folder / _TOLD
        told = file.read_text().split() if file.exists() else []
        missing = [state for state in hooks.states(repo) if not state.installed]
        if lost := [state.event for state in missing if state.event not in told]:
            warn(
                f"dim's hooks no longer run: {', '.join(lost)}. `dim init` mends that, or says how"
            )
            acknowledge(repo, [state.event for state in missing])


def acknowledge(repo: Repository, events: list[str]) -> None:
    """The user has been told that these hooks are missing."""
    file = repo.shared_folder / _TOLD
    if events:
        file.write_text(" ".join(events))
    else:
        file.unlink(missing_ok=True)


def _look_intact(repo: Repository) -> bool:
    events = ("post-merge", "post-checkout", "post-rewrite", "pre-push")
    with suppress(OSError):
        files = (repo.common_dir / "hooks" / event for event in events)
        return not repo.config.get("core.hooksPath") and all(
            b">>> dimag" in file.read_bytes() for file in files
        )
    return False
