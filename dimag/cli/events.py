"""What each event of git or of a coding client calls for. Each imports only what it uses."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dimag.cli.terminal import aside, say, warn
from dimag.model.text import memories

if TYPE_CHECKING:
    from dimag.api import Project

_CLIENTS = ("claude-code", "codex", "gemini", "cursor", "vscode")


def respond(event: str, arguments: Sequence[str]) -> int:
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
        from dimag.cli.news import verify_for_hook

        verify_for_hook(_project())
    return 0


def _project() -> "Project":
    from dimag.api import Project
    from dimag.session import A_HOOK

    return Project(warn=warn).on_behalf_of(A_HOOK)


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
