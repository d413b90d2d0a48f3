"""`dim propose` and `dim try`, for agents that work through a shell."""

import click

from dimag.api import json
from dimag.cli import views
from dimag.cli.options import json_option, kind_option, project
from dimag.cli.terminal import say, say_json
from dimag.cli.write import TYPES, counter_option, evidence_option, level_option, path_option
from dimag.review import wording


@click.command()
@click.argument("claim", required=False, default="")
@kind_option
@level_option
@path_option
@evidence_option
@counter_option
@click.option("--updates", metavar="ID|FILE:LINE", help="Change this memory, or this line's rule.")
@click.option(
    "--remove-evidence", multiple=True, type=int, metavar="N", help="Instead of what fails."
)
@click.option("--refutes", metavar="ID", help="That memory is false, and CLAIM says why.")
@json_option
def propose(
    claim: str,
    kind: str | None,
    level: str | None,
    paths: tuple[str, ...],
    evidence: tuple[str, ...],
    counter: tuple[str, ...],
    updates: str | None,
    remove_evidence: tuple[int, ...],
    refutes: str | None,
    as_json: bool,
) -> None:
    """Suggest a memory or an update, for a person to review.

    Nothing changes, and no command is approved, until someone answers in `dim review`.
    An update replaces any that still waits for the same memory, so give all its evidence at once.

    \b
    Example:
      dim propose "Prices are whole cents" -e "ABSENT:src :: float" --counter "src/a.py :: float(1)"
      dim propose --updates AGENTS.md:12 -e "VALUE:src/retry.py::TRIES == 3"
    """
    proposed = project().propose(
        claim,
        kind=kind,
        level=level,
        paths=paths,
        evidence=evidence,
        counter=counter,
        updates=updates,
        remove_evidence=remove_evidence or None,
        refutes=refutes,
        source="agent",
    )
    if as_json:
        say_json(json.of_proposed(proposed))
        return
    for line in wording.of_proposed(proposed):
        say(line)


@click.command("try", epilog=TYPES)
@click.argument("pieces", metavar="[TYPE:PAYLOAD]...", nargs=-1)
@evidence_option
@counter_option
@click.option(
    "--commits", type=click.IntRange(0), default=20, metavar="N", help="How far back to try (20)."
)
@json_option
def try_evidence(
    pieces: tuple[str, ...],
    evidence: tuple[str, ...],
    counter: tuple[str, ...],
    commits: int,
    as_json: bool,
) -> int:
    """Try evidence without storing it.

    It says whether each piece passes, whether it can fail, and whether recent commits would have
    broken it. Only approved commands run. Exits 2 unless all pass and can fail.

    Regexes are RE2: no look-around or back-references.

    \b
    Example:
      dim try "ABSENT:src :: float" --counter "src/a.py :: float(1)"
    """
    found = project().try_evidence([*pieces, *evidence], counter=counter, commits=commits)
    if as_json:
        say_json(json.of_dry_run(found))
    else:
        for tried in found.pieces:
            say(*views.evidence_parts(tried.evidence))
            for line in tried.lines:
                say(f"    {line}")
            views.findings(tried.outcome.findings)
        for example in found.missed:
            say(("Nothing catches ", "yellow"), example)
        say((found.verdict, "bold"))
    return 0 if found.is_sound else 2
