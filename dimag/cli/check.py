"""`dim check`."""

import os
import re

import click

from dimag.api import Assessed, Outcome, json
from dimag.cli import views
from dimag.cli.github import annotate
from dimag.cli.options import json_option, project, strict_option, trust_file_option
from dimag.cli.terminal import say, say_json
from dimag.model.deeds import Deed, MemoryChange
from dimag.model.lifecycle import RULE_STANDS
from dimag.model.memory import Staleness
from dimag.model.text import only_if, visible
from dimag.session import A_HOOK
from dimag.verify.check_change import ChangeReport

_MAX_ANNOTATIONS = 10  # GitHub shows no more of one level.
# By whether a part of a memory is there before the change, and after it.
_SIGNS = {(True, False): "-", (False, True): "+", (True, True): " "}
_COLOURS = {(True, False): "red", (False, True): "green", (True, True): ""}
_WHEN = {(True, False): " before", (False, True): " after", (True, True): ""}
_CAUTIONS: dict[Staleness | None, str] = {
    Staleness.VIOLATED: " (violated, but it stands)",
    Staleness.OUTDATED: " (stale: do not trust)",
}


@click.command()
@click.option("--base", metavar="REV", help="Check this branch's commits since it left REV.")
@click.option("--unstaged", is_flag=True, help="Take in unstaged edits and new files too.")
@click.option("-d", "--deep", is_flag=True, help="Run TEST_RESULT and EXEC_TRACE too.")
@strict_option
@trust_file_option
@click.option(
    "--format", "style", type=click.Choice(["text", "json", "markdown", "github"]), default="text"
)
@json_option
def check(
    base: str | None,
    unstaged: bool,
    deep: bool,
    strict: bool,
    trust_file: str | None,
    style: str,
    as_json: bool,
) -> int:
    """Tell whether a change would make a memory stale.

    The change is what is staged, unless --base is given. Nothing is recorded. Exits 2 if evidence
    fails with the change that did not fail without it. --base also lists what the branch does to
    the memories.

    \b
    Example:
      dim check
      dim check --base origin/main --format markdown
    """
    # The pre-commit framework runs this very command as a hook.
    here = project().on_behalf_of(A_HOOK) if os.environ.get("PRE_COMMIT") else project()
    report = here.check(base, deep=deep, unstaged=unstaged, trust_file=trust_file)
    if as_json or style == "json":
        say_json(json.of_change(report))
    else:
        {"text": as_text, "markdown": _as_markdown, "github": _as_annotations}[style](report)
    return report.exit_code(strict=strict)


def as_text(report: ChangeReport) -> None:
    for broken in report.broken:
        memory = broken.memory
        say(("~ [would go STALE] ", "yellow"), (memory.short_id, "dim"), f"  {memory.claim}")
        views.results(broken.outcomes, broken.presence)
        views.violation(broken.cause)
    for memory, outcomes, presence in report.unchecked:
        say(("? [not checked]    ", "cyan"), (memory.short_id, "dim"), f"  {memory.claim}")
        views.results(outcomes, presence)
    for change in report.memories:
        say(
            (f"* {f'[{change.participles}]':17}", "cyan"),
            (change.after.short_id, "dim"),
            _reach(change),
        )
        for name, old, new in _details(change):
            say(
                (
                    f"    {_SIGNS[bool(old), bool(new)]} {name}: {old or new}",
                    _COLOURS[bool(old), bool(new)],
                )
            )
    for item in report.reminders:
        say((f"! {_label(item)}: ", "bold"), item.memory.claim)
    say(report.verdict)


def _as_markdown(report: ChangeReport) -> None:
    say(f"**{report.verdict}**")
    for title, findings in (("Would go stale", report.broken), ("Not checked", report.unchecked)):
        _heading(title, findings)
        for affected in findings:
            memory, outcomes, presence = affected
            place = only_if(presence.file, f", {_code(presence.place_of())}")
            say(f"- {_markdown(memory.claim)} (`{memory.short_id}`{place})")
            for piece, outcome in outcomes:
                say(f"  - {_code(f'{piece.type}:{piece.brief}')}: {_code(outcome.detail)}")
                for found in [it for it in outcome.findings if it.text][:_MAX_ANNOTATIONS]:
                    say(f"    - {_code(found.place)}: {_code(found.text)}")
            if affected.cause is Staleness.VIOLATED:
                say(f"  - Violated: {RULE_STANDS}.")
    _heading("Memories that this branch changes", report.memories)
    for change in report.memories:
        title = f"**{change.participles.capitalize()}** `{change.after.short_id}`"
        say(f"- {title}{_reach(change)}")
        for name, old, new in _details(change):
            shown = _markdown(old or new) if name == "claim" else _code(old or new)
            say(f"  - {name}{_WHEN[bool(old), bool(new)]}: {shown}")
    _heading("Keep in mind", report.reminders)
    for item in report.reminders:
        say(f"- **{_label(item)}:** {_markdown(item.memory.claim)}")


def _heading(title: str, content: object) -> None:
    for line in ("", f"### {title}", "") if content else ():
        say(line)


def _markdown(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]#|~$]|^[-+]|(?<=^\d)[.)]", r"\\\g<0>", visible(text))
    # The empty comment keeps a name from being a mention.
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace("@", "@<!-- -->")


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _as_annotations(report: ChangeReport) -> None:
    for level, findings in (("error", report.broken), ("warning", report.unchecked)):
        for affected in findings:
            memory, outcomes, presence = affected
            advice = only_if(affected.cause is Staleness.VIOLATED, f". Violated: {RULE_STANDS}.")
            for piece, outcome in outcomes:
                title = (
                    f"{memory.short_id} {'would go stale' if level == 'error' else 'not checked'}"
                )
                message = f"{memory.claim} ({piece.type}: {outcome.detail}){advice}"
                line = str(presence.line_of(piece.label))
                said = {"file": presence.file, "line": line} if presence.file else {}
                for place in _places(outcome, report.paths) + [said] * bool(said) or [{}]:
                    annotate(level, message, **place, title=title)
    for change in report.memories:
        parts = (
            f"{name}{_WHEN[bool(old), bool(new)]}: {old or new}"
            for name, old, new in _details(change)
        )
        level = "notice" if change.deeds == [Deed.ADDED] else "warning"
        annotate(
            level,
            "\n".join(parts),
            title=f"{change.after.short_id} {change.participles}{_reach(change)}",
        )
    for item in report.reminders:
        annotate("notice", item.memory.claim, title=_label(item))
    say(report.verdict)


def _places(outcome: Outcome, changed: list[str]) -> list[dict[str, str]]:
    """One for each finding in a changed file."""
    inside = [finding for finding in outcome.findings if finding.path in changed]
    places = [{"file": it.path} | ({"line": str(it.line)} if it.line else {}) for it in inside]
    return places[:_MAX_ANNOTATIONS]


def _reach(change: MemoryChange) -> str:
    return only_if(change.before and not change.held_for, " (in effect on every branch already)")


def _details(change: MemoryChange) -> list[tuple[str, str, str]]:
    """The claim is always among them."""
    found, claim = change.details, change.after.claim
    return (
        found if any(name == "claim" for name, *_ in found) else [("claim", claim, claim), *found]
    )


def _label(item: Assessed) -> str:
    return views.kind_of(item.memory) + _CAUTIONS.get(item.cause, "")
