"""`dim doctor`."""

import click

from dimag.api import json
from dimag.cli.options import json_option, project
from dimag.cli.terminal import say, say_json
from dimag.install.doctor import Health

_MARKS = {Health.OK: ("✓", "green"), Health.NOTE: ("!", "yellow"), Health.PROBLEM: ("✗", "red")}


@click.command()
@json_option
def doctor(as_json: bool) -> int:
    """Check the hooks, sync, ledger and store, and name remedies.

    Exits 1 if something needs mending.

    \b
    Example:
      dim doctor
    """
    findings = project().doctor()
    if as_json:
        say_json(json.versioned(checks=[finding._asdict() for finding in findings]))
    else:
        for topic, health, detail, remedy in findings:
            say(_MARKS[health], (f" {topic:10}", "bold"), detail)
            if remedy:
                say(f"{'':12}{remedy}")
    return int(any(finding.health is Health.PROBLEM for finding in findings))
