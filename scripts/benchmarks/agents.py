"""Times the hooks of a coding agent, when they have nothing new to say."""

import json
from collections.abc import Callable

from benchmarks.timing import DIM, Timing, git, medians, run, show
from benchmarks.verifying import Bench


def hooks(bench: Bench, rounds: int) -> None:
    print("An agent's hooks, with 1,000 memories")
    file = bench.folder / bench.changing

    def hook(event: str, tool: str = "", *, edits: bool = False) -> Callable[[], Timing]:
        request = {"hook_event_name": event, "session_id": "bench", "cwd": str(bench.folder)}
        more = {"tool_name": tool, "tool_input": {"file_path": str(file)}, "prompt": "Go on"}

        def send() -> Timing:
            if edits:
                file.write_text(file.read_text() + "# edited\n")
            return run(bench.folder, DIM, "hook", "claude-code", stdin=json.dumps(request | more))

        return send

    show("session start", hook("SessionStart")())
    jobs = {
        "prompt": hook("UserPromptSubmit"),
        "read": hook("PostToolUse", "Read"),
        "edit": hook("PostToolUse", "Edit", edits=True),
        "stop after a change": hook("Stop"),
        "stop again": hook("Stop"),
    }
    for name, timing in medians(rounds, jobs).items():
        show(name, timing)
    git(bench.folder, "commit", "--quiet", "--all", "--message", "Keep the edits")
