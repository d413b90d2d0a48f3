"""`dim status`."""

from itertools import groupby

import click

from dimag.api import Status, json
from dimag.cli import views
from dimag.cli.options import json_option, project
from dimag.cli.terminal import say, say_json
from dimag.model.text import count

_STALE_SHOWN = 10


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Sum up the memories, the queue and the hooks.

    \b
    Example:
      dim status
    """
    here = project()
    overview = here.status()
    if as_json:
        say_json(json.of_overview(overview))
        return
    say((Status.tally([item.status for item in overview.memories]) + ".", "bold"))
    views.not_applying(overview.memories)
    stale = [item for item in overview.memories if item.status is Status.STALE]
    for item in stale[:_STALE_SHOWN]:
        views.headline(item)
    if len(stale) > _STALE_SHOWN:
        say(f"…and {len(stale) - _STALE_SHOWN} more: `dim list --status stale`")
    for place, group in groupby((it.change for it in overview.held), lambda it: it.held_for):
        say(f"Held for {place}:")
        views.memory_changes([it._replace(held_for="") for it in group], most=_STALE_SHOWN)
    if news := here.news():
        say(f"Since you last looked: {news}. `dim log` has more.")
    if overview.to_review:
        say(f"{count(overview.to_review, 'item')} to review: `dim review`")
    if overview.to_approve:
        say(f"{count(overview.to_approve, 'command')} awaiting approval: `dim verify --trust`")
    if overview.set_aside:
        say(f"{count(overview.set_aside, 'file')} set aside as unreadable: `dim doctor`")
    for backlog in overview.remotes:
        remote = backlog.remote
        if what := backlog.description:
            is_hooked = any(it.event == "pre-push" and it.installed for it in overview.hooks)
            push = "`git push` or " if backlog.goes_with_push else f"`git push {remote}` or "
            say(f"Still unpublished to {remote}: {what}. {push * is_hooked}`dim sync` sends it.")
        else:
            say(f"Up to date with {remote}, as of the last fetch or push.")
    if missing := [state for state in overview.hooks if not state.installed]:
        say(f"Hooks not installed: {', '.join(s.event for s in missing)} ({missing[0].how}).")
    else:
        say("Hooks installed.")
