"""`dim hook CLIENT`, for the hooks that `dim setup` adds."""

import json
import sys

from dimag.agent_hooks.dialects import understand
from dimag.cli import terminal
from dimag.deadline import OutOfTimeError


def answer(client: str) -> None:
    """Whatever goes wrong, the agent's session and its edit go on."""
    try:
        if not (call := understand(client, json.loads(sys.stdin.buffer.read()))):
            return
        from dimag.agent_hooks.core import respond

        if text := respond(call.occasion, client, terminal.log):
            terminal.say_json(call.answer(text))
    except OutOfTimeError:
        terminal.log("no memories for this hook: it ran out of time")
    except Exception as error:
        terminal.log(f"no memories for this hook: {error}")
