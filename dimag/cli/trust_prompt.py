"""The questions of `dim verify --trust`."""

import sys
from collections.abc import Sequence
from functools import partial
from typing import TextIO

from dimag.api import Project
from dimag.cli import terminal
from dimag.model.text import only_if
from dimag.shell.scripts import uncovered_warning
from dimag.trust.gate import Refusal
from dimag.verify.approvals import Request

_ANSWERS = {"y": True, "yes": True, "d": False, "deny": False}


def ask(project: Project, ids: Sequence[str], stream: TextIO) -> None:
    requests = project.trust_requests(ids)
    for number, request in enumerate(requests, 1):
        _show(request, f"{number} of {len(requests)}", stream)
        prompt = "Run it on this machine? [y]es / [N]o / [d]eny for good / [q]uit: "
        terminal.say(prompt, end="", stream=stream)
        stream.flush()
        line = sys.stdin.readline() if sys.stdin else ""
        answer = line.strip().lower()
        if not (line and sys.stdin.isatty()):
            terminal.say(answer, stream=stream)
        terminal.say(stream=stream)
        if not line or answer in ("q", "quit"):
            return
        if answer in _ANSWERS:
            project.answer_request(request, approve=_ANSWERS[answer])


def _show(request: Request, position: str, stream: TextIO) -> None:
    say, piece = partial(terminal.say, stream=stream), request.evidence
    when = "hooks will run it" if piece.runs_in(deep=False) else "run by `dim verify --deep`"
    say((f"{position}: ", "dim"), (piece.type, "bold"), f", {piece.tier} tier ({when})")
    for memory in request.memories[:3]:
        say(f"  claim:  {memory.claim}")
        say(f"  author: {memory.author}", (" (as the memory states it)", "dim"))
    # A real newline shows as an escape and a line break, so that it cannot hide a second command.
    *lines, last = piece.payload.split("\n")
    for line in (*(line + "\n" for line in lines), last):
        say(("  │ ", "dim"), (line, "bold"))
    if scripts := ", ".join(request.approval.present_scripts):
        changed = only_if(
            request.refusal is Refusal.SCRIPT_CHANGED, "script changed since approval; "
        )
        say((f"  {changed}a yes also approves the present content of {scripts}", "yellow"))
    if warning := uncovered_warning(piece):
        say((f"  {warning}", "yellow"))
