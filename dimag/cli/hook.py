"""`dim hook`, which the shims call."""

import click

from dimag.api import Project, Status
from dimag.cli import views
from dimag.cli.options import project
from dimag.cli.terminal import aside, say
from dimag.model.lifecycle import label
from dimag.model.memory import tally
from dimag.model.text import count, memories
from dimag.session import A_HOOK

_GOOD_NEWS_SHOWN = 5
_CLIENTS = ("claude-code", "codex", "gemini", "cursor", "vscode")


@click.command(hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("event")
@click.argument("arguments", nargs=-1)
def hook(event: str, arguments: tuple[str, ...]) -> int:
    """Do what a hook's event calls for.

    \b
    Example:
      dim hook post-merge 0
    """
    if event == "pre-commit":
        return _check()
    if event == "probe":
        from dimag.install.hooks import PROBE_ANSWER

        say(PROBE_ANSWER)
    elif event in _CLIENTS:
        from dimag.cli.agent_hook import answer

        answer(event)
    elif event == "pre-push":
        _publish(arguments[0] if arguments else "")
    elif event == "pushing":
        _project().follow_push(arguments[0], arguments[1].splitlines())
    else:
        _verify()
    return 0


def _project() -> Project:
    return project().on_behalf_of(A_HOOK)


def _check() -> int:
    from dimag.cli.check import as_text

    report = _project().check()
    if report.broken or report.reminders:
        as_text(report._replace(unchecked=[]))
    if report.broken:
        say("Mend the code, or update the memory, or go ahead with `git commit --no-verify`.")
    return report.exit_code()


def _publish(remote: str) -> None:
    done = _project().publish_for_hook(remote)
    if done and done.problem:
        aside(f"dim: {done.problem}. Your push goes on; `dim sync` tries again.")
    elif done and done.sent:
        aside(f"dim: sent {memories(done.sent)} to {done.remote}.")


def _verify() -> None:
    here = _project()
    report, waiting = here.verify_for_hook()
    if news := here.news():
        say(f"dim: {news}.")
    changed = [item for item in report.memories if item.before.status is not item.after.status]
    views.not_applying(changed)
    changed = [item for item in changed if item.presence.applies]
    stale = [item for item in changed if item.after.status is Status.STALE]
    others = [item for item in changed if item.after.status is not Status.STALE]
    if len(others) > _GOOD_NEWS_SHOWN:
        say(f"dim: new status for {tally([label(it.memory, it.after.status) for it in others])}.")
        others = []
    for item in (*others, *stale):
        views.checked(item, for_agents=True)  # Agents run git too, and read what it prints.
    if left := report.summary.not_reached:
        say(f"dim: out of time; {count(left, 'check')} left for the next hook or `dim verify`.")
    if waiting:
        commands = count(waiting, "new command awaits", "new commands await")
        say(f"dim: {commands} approval. Inspect with `dim verify --trust`.")
