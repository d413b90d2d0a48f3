"""`dim why`."""

import click

from dimag.api import Result, Status, json
from dimag.cli import views
from dimag.cli.options import id_argument, json_option, project
from dimag.cli.terminal import say, say_json
from dimag.model.evidence import Skip
from dimag.model.imported import Presence
from dimag.model.memory import Staleness
from dimag.model.text import count
from dimag.model.values import short
from dimag.verify.why import Cause, Failure

_CAUSES = {
    Cause.UNCOMMITTED: "The cause is an uncommitted edit.",
    Cause.UNTRACKED: "A clean copy of HEAD passes, so the cause is uncommitted: an untracked or "
    "ignored file.",
    Cause.NEVER_PASSED: "No commit was found in this history where it passes.",
    Cause.UNTESTABLE: "It needs something that a clean copy lacks, so it cannot be bisected.",
}


@click.command()
@id_argument
@json_option
def why(memory_id: str, as_json: bool) -> None:
    """Find the commit that broke a claim.

    Checks the memory, then bisects from where it last passed. Approved commands are bisected in
    a temporary copy; your work tree is not touched.

    \b
    Example:
      dim why 3f2a
    """
    explanation = project().why(memory_id)
    if as_json:
        say_json(json.of_explanation(explanation))
        return
    checked, failures = explanation
    memory = checked.memory
    views.status_line(checked)
    for remark in memory.provenance.remarks:
        if remark != checked.presence.reason:
            say((f"    {remark[0].upper()}{remark[1:]}.", "dim"))
    if memory.refuted:
        say(f"It was refuted: {memory.refuted.reason or 'no reason given'}")
        return
    if not checked.presence.applies:
        say(f"It does not apply here: {checked.presence.reason}.")
        return
    failed = [failure.evidence for failure in failures]
    others = [(piece, outcome) for piece, outcome in checked.outcomes if piece not in failed]
    views.results(others, checked.presence)
    for failure in failures:
        _failure(failure, checked.presence)
    views.violation(checked.after.cause)
    gaps = any(o.result is Result.UNKNOWN or o.skip is Skip.UNAPPROVED for _, o in checked.outcomes)
    if checked.after.status is not Status.STALE and gaps:
        say("It is not known to be stale, but not all of its evidence could be checked.")
    elif checked.after.status is not Status.STALE:
        say("It is not stale: none of its evidence fails.")
    elif not failures:
        say(f"It failed when it could last be checked; `dim show {memory.short_id}` has that.")
    elif checked.after.cause is Staleness.VIOLATED:
        say(f"Next: mend the code. If the rule has changed, `dim update {memory.short_id}`.")
    elif checked.presence.file and memory.follows_its_file:
        place = checked.presence.place_of(failures[0].evidence.label)
        say(f"Next: mend the code, or {place}; `dim lint --fix` may do that.")
    else:
        say(f"Next: mend the code, or `dim update {memory.short_id}`, or `dim review`.")


def _failure(failure: Failure, presence: Presence) -> None:
    views.results([(failure.evidence, failure.outcome)], presence)
    if commit := failure.commit:
        say("    Broken by ", (short(commit.id), "yellow"), f" {commit.subject}")
        say((f"      {commit.author}, {views.when(commit.at)}", "dim"))
        if failure.untestable:
            others = count(failure.untestable, "commit")
            say(f"      or by the {others} before it, where it could not be checked")
        if failure.merge:
            say((f"      merged in {short(failure.merge.id)} {failure.merge.subject}", "dim"))
    else:
        say(f"    {_CAUSES[failure.cause]}")
    if failure.untracked:
        say(f"    It may also lie in what is untracked: {', '.join(failure.untracked[:5])}")
    views.diff(failure.diff)
