"""Verifying, and printing only what is new: for git's hooks and `dim verify --quiet`."""

from typing import TYPE_CHECKING

from dimag.api import Project, Report, Status
from dimag.cli import views
from dimag.cli.terminal import say, warn
from dimag.model.lifecycle import label
from dimag.model.memory import tally
from dimag.model.text import count
from dimag.verify.report import Checked

if TYPE_CHECKING:
    from dimag.verify.sweep import Swept

_GOOD_NEWS_SHOWN = 5


def verify_quietly(jobs: int | None = None) -> "Swept":
    done = Project(warn=warn).sweep(jobs=jobs)
    show_changes(done.report)
    return done


def show_changes(report: Report) -> None:
    changed = _changed(report)
    for item in changed:
        if item.presence.applies:
            views.checked(item)
    views.not_applying(changed)


def verify_for_hook(here: Project) -> None:
    done = here.sweep(for_hook=True)
    if news := here.news():
        say(f"dim: {news}.")
    changed = _changed(done.report)
    views.not_applying(changed)
    changed = [item for item in changed if item.presence.applies]
    stale = [item for item in changed if item.after.status is Status.STALE]
    others = [item for item in changed if item.after.status is not Status.STALE]
    if len(others) > _GOOD_NEWS_SHOWN:
        say(f"dim: new status for {tally([label(it.memory, it.after.status) for it in others])}.")
        others = []
    for item in (*others, *stale):
        views.checked(item, for_agents=True)  # Agents run git too, and read what it prints.
    if left := done.report.summary.not_reached:
        say(f"dim: out of time; {count(left, 'check')} left for the next hook or `dim verify`.")
    if done.new_commands:
        commands = count(done.new_commands, "new command awaits", "new commands await")
        say(f"dim: {commands} approval. Inspect with `dim verify --trust`.")


def _changed(report: Report) -> list[Checked]:
    return [item for item in report.memories if item.before.status is not item.after.status]
