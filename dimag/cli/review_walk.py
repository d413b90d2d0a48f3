"""Walking the review queue on a terminal."""

import json
import shlex
import sys
from collections.abc import Callable, Sequence

import click

from dimag.api import DimError, Project, Result, Status
from dimag.cli import terminal, views
from dimag.cli.terminal import say
from dimag.cli.write import confirm
from dimag.edit.reanchoring import OutdatedClaimError
from dimag.model.deeds import MemoryChange
from dimag.model.evidence import Evidence, Outcome
from dimag.model.schema import to_memory
from dimag.model.text import count, only_if
from dimag.model.values import Json, short
from dimag.review.queue import (
    FollowUp,
    Item,
    Leftover,
    Proposal,
    Retired,
    Rival,
    file_of,
    subject_of,
)
from dimag.session import Caller

# For each key, its label and what it does. An action tells whether the item is settled.
_Actions = dict[str, tuple[str, Callable[[], object]]]


def group_of(item: Item) -> tuple[str, bool]:
    """The file whose rules it is listed with, and whether among those that have left it."""
    is_rule = isinstance(item, Retired) or (isinstance(item, Proposal) and not item.checks)
    return file_of(subject_of(item)) if is_rule else "", isinstance(item, Retired)


def introduce(group: tuple[str, bool], items: list[Item]) -> None:
    file, have_left = group
    if file:
        what = "no longer in it" if have_left else "proposed"
        which = f"{only_if(have_left, 'left ')}--source {shlex.quote(file)}"
        say(
            (f"{file}: {count(len({subject_of(it).id for it in items}), 'rule')} {what}.", "bold"),
            f" `dim review approve {which}`, or `reject`, answers all.",
        )


def describe(item: Item) -> None:
    memory = item.memory
    say((short(item.id), "dim"), (f"  [{item.source}]  ", "cyan"), (memory.claim, "bold"))
    if isinstance(item, FollowUp):
        for piece, reading in item.assessed.failures:
            say("    ", *views.evidence_parts(piece))
            say("      ", ("FAIL", "red"), f" ({reading.cause})")
            views.said_at(piece, item.assessed.presence)
            views.findings(reading.findings)
        views.violation(item.assessed.cause)
        say("    Did the code drift, or is the claim outdated?")
        if memory.follows_its_file and (file := item.assessed.presence.file):
            say(f"    If it is the claim, mend {file}; `dim lint --fix` may do that.")
    elif isinstance(item, Leftover):
        change = item.held.change
        say(f"    It was {change.participles} for {change.held_for}, which never landed.")
        say("    Drop that (reject), or keep it (approve)?")
    elif isinstance(item, Rival) and item.clash:
        shown, other = item.clash.branches
        say(f"    {memory.short_id} was edited on two branches, and both have landed.")
        offered = to_memory(item.clash.shown.edit(item.clash.values, None))
        for name, old, new in MemoryChange.between(memory, offered).details:
            say(
                f"    {'shown' if old else 'other'} {name}: {old or new}  ",
                (f"({shown if old else other})", "dim"),
            )
        if memory.forgotten != offered.forgotten:
            say(f"    The {'shown' if memory.forgotten else 'other'} one forgets it.")
    elif isinstance(item, Rival):
        field, by = item.field.partition("/")[0], item.edit.about.get("by", "its author")
        say(f"    The {field} of {memory.short_id} was edited in two places at once.")
        say(f"    shown: {_value(item.shown)}")
        say(f"    other: {_value(item.edit.value)}  ", (f"({by})", "dim"))
    elif isinstance(item, Retired):
        say(
            "    It has left its file, so it no longer applies. Keep it all the same, or forget it?"
        )
    elif item.checks:
        _describe_check(item)
    elif item.refutes:
        say(f"    Proposes, for that reason, to refute {short(item.refutes)}: {item.refuted_claim}")
    else:
        scope = ", ".join((*memory.paths, *memory.symbols))
        if item.target:
            was = only_if(item.target.claim != memory.claim, f", which says: {item.target.claim}")
            say(f"    Updates {item.target.short_id}{was}")
        if scope or "kind" in item.changes or not item.target:
            kind = views.kind_of(memory if "kind" in item.changes else item.subject)
            say((f"    {kind}{only_if(scope, f', about {scope}')}", "dim"))
        for piece in item.removes:
            say(("    removes ", "red"), *views.evidence_parts(piece))
        _describe_results(item.outcomes)
        _describe_counters(item)


def describe_import(rule: Proposal, update: Proposal) -> None:
    """What approving an update brings along."""
    kept = [it for it in rule.outcomes if it[0] not in (*update.removes, *update.memory.evidence)]
    evidence = only_if(kept, ", with the evidence that dim derived from it:") or "."
    say(f"    Also imports the line ({views.kind_of(rule.memory)}){evidence}")
    _describe_results(kept)


def _describe_results(outcomes: Sequence[tuple[Evidence, Outcome]]) -> None:
    for piece, outcome in outcomes:
        result = (f"{outcome.result:7} ", views.COLOURS[outcome.result])
        reason = only_if(outcome.result is not Result.PASS, f"  {outcome.detail}")
        say("    ", result, *views.evidence_parts(piece), (reason, "dim"))


def _describe_check(item: Proposal) -> None:
    say("    Proposes a check for this rule. Is it what the rule means?")
    for piece, outcome in item.outcomes:
        say("    ", *views.evidence_parts(piece))
        today = {Result.PASS: "no hit today", Result.FAIL: "hits today"}.get(outcome.result)
        say(
            "      ",
            (today or outcome.result.value, views.COLOURS[outcome.result]),
            f" ({outcome.detail})",
        )
        views.findings(outcome.findings)
    _describe_counters(item)


def _describe_counters(item: Proposal) -> None:
    for example in item.memory.counters:
        say((f"    counter-example: {example}", "dim"))


def walk(project: Project) -> None:
    items, answered = project.review_queue(), set[str]()
    for number, item in enumerate(items, 1):
        if item.id in answered or _has_lost_its_rule(item, project):
            continue
        say((f"{number} of {len(items)}", "dim"))
        describe(item)
        if isinstance(item, FollowUp):
            views.diff(project.drift(item.memory.id), most=30)
        rest = [it for it in items[number - 1 :] if group_of(it) == group_of(item)]
        actions = (
            _actions(project, item)
            | _for_the_file(project, rest, answered)
            | {"s": ("skip", lambda: True)}
        )
        while True:
            key = _ask({key: label for key, (label, _) in actions.items()} | {"q": "quit"})
            if key == "q":
                say(f"{len(items) - number + 1} not looked at. `dim review` goes on from here.")
                return
            try:
                if actions[key][1]():
                    break
            except DimError as error:
                terminal.error(error.message, error.hint)
            except click.ClickException as error:
                terminal.error(error.message, "Check $VISUAL and $EDITOR.")
        say()
    say("That was the whole queue." if items else "Nothing to review.")


def _has_lost_its_rule(item: Item, project: Project) -> bool:
    """A check goes when its rule is rejected, as it may have been earlier in this walk."""
    is_check = isinstance(item, Proposal) and (item.checks or item.updates)
    return bool(is_check) and item.id not in {it.id for it in project.review_queue()}


def _actions(project: Project, item: Item) -> _Actions:
    if isinstance(item, FollowUp):
        return {
            "k": ("the code drifted: keep it stale", lambda: project.approve(item.id)),
            "u": ("the claim is outdated: update it", lambda: _update(project, item)),
            "m": ("accept the change: move the anchor", lambda: _reanchor(project, item)),
            "x": ("it is false: refute it", lambda: _refute(project, item)),
        }
    if isinstance(item, Retired):
        return {
            "k": ("keep it", lambda: project.approve(item.id)),
            "f": ("forget it", lambda: project.reject(item.id)),
        }
    if isinstance(item, Leftover):
        return {
            "k": ("keep it", lambda: project.approve(item.id)),
            "d": ("drop it", lambda: project.reject(item.id)),
        }
    if isinstance(item, Rival):
        return {
            "k": ("keep the shown one", lambda: project.reject(item.id)),
            "t": ("take the other", lambda: project.approve(item.id)),
        }
    if item.checks:
        return {
            "a": ("add the check", lambda: _add_check(project, item, allow_existing=False)),
            "l": (
                "add it, and allow today's hits",
                lambda: _add_check(project, item, allow_existing=True),
            ),
            "r": ("reject", lambda: project.reject(item.id)),
        }
    return {
        "a": ("approve", lambda: project.approve(item.id)),
        "e": ("edit, then approve", lambda: _reword(project, item)),
        "r": ("reject", lambda: project.reject(item.id)),
    }


def _for_the_file(project: Project, items: list[Item], answered: set[str]) -> _Actions:
    """Answers for all of one file's rules that are still waiting."""
    file, have_left = group_of(items[0])
    if not file or len(items) < 2:
        return {}

    def answer(call: Callable[..., list[Item]]) -> bool:
        answered.update(it.id for it in call("left" if have_left else "all", source=f":/{file}"))
        return True

    yes, no = ("keep", "forget") if have_left else ("approve", "reject")
    return {
        "y": (f"{yes} all from {file}", lambda: answer(project.approve)),
        "n": (f"{no} them all", lambda: answer(project.reject)),
    }


def _ask(labels: dict[str, str]) -> str:
    for key, label in labels.items():
        say("  ", (f"[{key}]", "bold"), f" {label}", end="")
    say(" ", end="")
    sys.stdout.flush()
    try:
        while (key := click.getchar()[:1].lower() or "q") not in labels:
            pass
    except EOFError:
        key = "q"
    say(key)
    return key


def _line(prompt: str) -> str:
    say(f"  {prompt}: ", end="")
    sys.stdout.flush()
    return sys.stdin.readline().strip()


def _update(project: Project, item: FollowUp) -> bool:
    now = project.get(item.memory.id)  # An earlier try may have changed it.
    memory = now.memory
    claim = _line("New claim (Enter keeps it)")
    added, removed = [], []
    for piece, _ in now.failures:
        say("  ", *views.evidence_parts(piece))
        answer = _line("TYPE:payload to replace it (Enter keeps it, - removes it)")
        removed += [memory.evidence.index(piece) + 1] if answer else []
        added += [answer] if answer not in ("", "-") else []
    written = project.update(
        memory.id,
        claim=claim or None,
        add_evidence=added,
        remove_evidence=removed,
        approve_commands=True,
    )
    confirm("Updated", written)
    return written.changed and _verify(project, item)


def _reanchor(project: Project, item: FollowUp) -> bool:
    try:
        written = project.update(item.memory.id, reanchor=True)
    except OutdatedClaimError as error:
        say(f"  {error.message[:1].upper()}{error.message[1:]}.")
        claim = _line("New claim (Enter keeps it)") or project.get(item.memory.id).memory.claim
        written = project.update(item.memory.id, claim=claim, reanchor=True)
    confirm("Updated", written, show_diffs=False)
    return written.changed and _verify(project, item)


def _verify(project: Project, item: FollowUp) -> bool:
    (checked,) = (
        project.on_behalf_of(Caller(asks_for_checks=False)).verify([item.memory.id]).memories
    )
    views.checked(checked)
    return checked.after.status is not Status.STALE


def _refute(project: Project, item: FollowUp) -> bool:
    confirm("Refuted", project.refute(item.memory.id, reason=_line("Why is it false")))
    return True


def _add_check(project: Project, item: Proposal, *, allow_existing: bool) -> bool:
    project.approve(item.id)
    if allow_existing and item.checks:
        confirm("Updated", project.update(item.checks, allow_existing=True))
    return True


def _reword(project: Project, item: Proposal) -> bool:
    claim = click.edit(item.memory.claim + "\n", extension=".md")
    if claim is None:
        say("  Not saved, so not approved.")
        return False
    project.reword(item, claim)
    (approved,) = project.approve(item.id)
    say(f"  Approved: {approved.memory.claim}")
    return True


def _value(value: Json) -> str:
    return value if isinstance(value, str) else "(none)" if value is None else json.dumps(value)
