"""`dim init` and `dim uninstall`."""

import click

from dimag.cli.options import project
from dimag.cli.terminal import say, warn
from dimag.install.hooks import HookState
from dimag.install.managers import LEFTHOOK
from dimag.model.text import count, memories, only_if


@click.command()
@click.option("--no-hooks", is_flag=True, help="Leave git's hooks alone.")
@click.option("--remote", metavar="NAME", help="Share memories with this remote (default: origin).")
@click.option("--no-sync", is_flag=True, help="Share with no remote.")
@click.option("--via-branch", is_flag=True, help="For a remote that takes nothing but branches.")
@click.option("--show-notes", is_flag=True, help="Make `git log` show verification results.")
@click.option("--pre-commit", is_flag=True, help="Also refuse commits that fail `dim check`.")
@click.option(
    "--semantic",
    is_flag=False,
    flag_value="",
    metavar="[FOLDER]",
    help="Search by meaning too. Downloads a model (24 MB) once, unless FOLDER has it.",
)
def init(
    no_hooks: bool,
    pre_commit: bool,
    remote: str | None,
    no_sync: bool,
    show_notes: bool,
    via_branch: bool,
    semantic: str | None,
) -> None:
    """Set this repository up.

    It never prompts, can be repeated, and changes no file of the work tree.

    \b
    Example:
      dim init
      dim init --semantic
    """
    if remote and no_sync:
        raise click.UsageError("--remote and --no-sync contradict each other")
    if pre_commit and no_hooks:
        raise click.UsageError("--pre-commit and --no-hooks contradict each other")
    done = project().init(
        hooks=not no_hooks,
        pre_commit=pre_commit,
        sync=not no_sync,
        remote=remote,
        notes=show_notes,
        via_branch=via_branch,
    )
    _hooks(done.hooks)
    how = (
        "`git push`"
        if any(s.event == "pre-push" and s.installed for s in done.hooks)
        else "`dim sync`"
    )
    for warning in done.warnings:
        warn(f"{warning}.")
    for fetched in done.remotes:
        if done.pushed_to != fetched.remote and how == "`git push`":
            how = (
                f"`git push {fetched.remote}` or `dim sync` (a plain push goes to {done.pushed_to})"
            )
        arrival = "`git fetch`" if done.comes_with_fetch else "`dim sync`"
        say(f"Memories will be pushed to {fetched.remote} by {how}, and come with {arrival}.")
        if fetched.problem:
            warn(f"{fetched.problem}. Try `dim sync` later.")
    if not done.remotes:
        say("Memories stay in this clone. `dim init --remote NAME` shares them.")
    if semantic is not None:
        folder = project().enable_semantic(semantic or None)
        say(f"Search by meaning is on, with the model in {folder}.")
    if done.memories:
        say(f"{memories(done.memories)} here. Next: `dim verify`")
    elif files := project().instruction_files():
        others = only_if(len(files) > 1, f" and {count(len(files) - 1, 'more file')}")
        say(f"Found {files[0]}{others}. Next: `dim import` proposes the rules there as memories.")
    else:
        say('Next: `dim remember "CLAIM" -e TYPE:payload`; `dim remember --help` has examples.')


def _hooks(states: list[HookState]) -> None:
    missing = [state for state in states if not state.installed]
    if installed := [state.event for state in states if state.installed]:
        say(f"Hooks installed: {', '.join(installed)}.")
    if not states:
        say("Hooks left alone, as asked.")
    if missing:
        say(("Hooks not installed: ", "yellow"), f"{missing[0].how}.")
        place = "the hook that it names"
        if missing[0].how == LEFTHOOK:
            place = "its config (joining any entry for that hook), and run `lefthook install`"
        say(f"Run `dim init` with git 2.54 or later, or add each line to {place}:")
        for state in missing:
            say(f"  {state.line}")


@click.command()
def uninstall() -> None:
    """Remove the hooks and settings; keep the memories.

    \b
    Example:
      dim uninstall
    """
    kept = project().uninstall()
    say(f"Removed dim's hooks and settings. Kept {memories(kept)} in refs/dimag/.")
