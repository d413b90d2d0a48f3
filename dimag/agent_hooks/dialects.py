"""How each client words a hook's input, and wants its answer."""

import json
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from dimag.agent_hooks.moments import Moment, Occasion
from dimag.model.values import Json

_EVENTS = {
    **dict.fromkeys(("sessionstart", "subagentstart"), Moment.START),
    **dict.fromkeys(("precompact", "postcompact", "precompress"), Moment.COMPACTION),
    **dict.fromkeys(("userpromptsubmit", "userpromptsubmitted", "beforeagent"), Moment.PROMPT),
    "pretooluse": Moment.READ,
    **dict.fromkeys(("posttooluse", "aftertool"), Moment.EDIT),
    **dict.fromkeys(("stop", "afteragent", "agentstop"), Moment.STOP),
}
_EDITS = re.compile(r"(?i)edit|write|replace|patch|create_?file|^create$|^delete")
_READS = re.compile(r"(?i)^read|^view|read_?file")
_SHELLS = re.compile(r"(?i)bash|shell|exec_command")
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path")
_PATCHED = re.compile(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$")
_WORDS_TRIED, _FILES_OF_A_COMMAND = 50, 5
_FROM_A_HOOK = re.compile(r"(?s)<hook_context>.*?</hook_context>\s*")
_REFUSAL = "Before you stop: dimag finds"
# Gemini CLI records this answer after each summary, and counts tokens only for the model's own.
_AFTER_A_SUMMARY = b'"content":[{"text":"Got it. Thanks for the additional context!"}]'
_ANSWER = re.compile(rb'(?m)^\{"id":"([^"]+)".*"tokens":\{"input":')
_TRANSCRIPT_BYTES = 4_000_000


def _nested(event: str, text: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def _blocked(event: str, text: str) -> Json:
    return {"decision": "block", "reason": text}


class HookDialect(NamedTuple):
    loads: tuple[str, ...]
    context: Callable[[str, str], Json] = _nested
    refusal: Callable[[str, str], Json] = _blocked
    ignores: tuple[str, ...] = ()
    """The events from which it takes no context."""
    may_drop: tuple[Moment, ...] = ()


DIALECTS = {
    "claude-code": HookDialect(("CLAUDE.md|.claude/CLAUDE.md|AGENTS.md", ".claude/rules")),
    "codex": HookDialect(("AGENTS.override.md|AGENTS.md",)),
    "gemini": HookDialect(
        ("GEMINI.md",), refusal=lambda _, text: {"decision": "deny", "reason": text}
    ),
    "cursor": HookDialect(
        ("AGENTS.md", ".cursorrules", ".cursor/rules"),
        lambda _, text: {"additional_context": text},
        lambda _, text: {"followup_message": text},
        ignores=("pretooluse", "subagentstart"),
    ),
    # One of its two engines reads the flat form, and the other the nested one.
    "vscode": HookDialect(
        ("AGENTS.md", ".github/copilot-instructions.md", ".github/instructions"),
        lambda event, text: _nested(event, text) | {"additionalContext": text},
        lambda event, text: (
            _blocked(event, text)
            | {"hookSpecificOutput": {"hookEventName": event, **_blocked(event, text)}}
        ),
        may_drop=(Moment.PROMPT,),
    ),
}


class HookCall(NamedTuple):
    occasion: Occasion
    dialect: HookDialect
    event: str

    def answer(self, text: str) -> Json:
        is_stop = self.occasion.moment is Moment.STOP
        return (self.dialect.refusal if is_stop else self.dialect.context)(self.event, text)


def understand(client: str, request: dict[str, Json]) -> HookCall | None:
    """None if it is about nothing that dim speaks to."""

    def text(*keys: str) -> str:
        return next((request[key] for key in keys if isinstance(request.get(key), str)), "")

    event, dialect = text("hook_event_name", "hookEventName"), _speaker(client, request)
    moment = _EVENTS.get(event.lower())
    if moment is None or event.lower() in dialect.ignores:
        return None
    # Gemini CLI sends this before every request, and only then sees whether to compress.
    if event == "PreCompress" and text("trigger") == "auto":
        if not _has_just_compressed(text("transcript_path")):
            return None
    # It also puts the start brief before a first prompt, and gives a refusal back as a prompt.
    prompt = _FROM_A_HOOK.sub("", text("prompt")) if moment is Moment.PROMPT else ""
    if prompt.startswith(_REFUSAL):
        return None
    roots = request.get("workspace_roots") or [os.environ.get("CLAUDE_PROJECT_DIR", "")]
    folder, files = Path(text("cwd") or roots[0]).absolute(), []
    if moment in (Moment.READ, Moment.EDIT):
        given = request.get("tool_input") or request.get("toolArgs") or {}
        names, is_edit = _files(text("tool_name", "toolName"), given, folder)
        files = list(dict.fromkeys(Path(os.path.normpath(folder / it)) for it in names))
        moment = moment if is_edit else Moment.READ
        if not files:
            return None
    is_subagent = event.lower() == "subagentstart"
    goes_on = (
        is_subagent
        or request.get("source") == "compact"
        or bool(request.get("stop_hook_active") or request.get("loop_count"))
        or request.get("status") in ("aborted", "error")
    )
    occasion = Occasion(
        moment,
        folder,
        text("conversation_id", "session_id", "sessionId"),
        text("agent_id") or "subagent" * is_subagent,
        files,
        prompt,
        goes_on,
        dialect.loads,
        moment not in dialect.may_drop,
    )
    return HookCall(occasion, dialect, event)


def _speaker(client: str, request: dict[str, Json]) -> HookDialect:
    """Cursor and VS Code also run the hooks in Claude Code's file, and want their own answers."""
    if client == "claude-code" and ("conversation_id" in request or "cursor_version" in request):
        return DIALECTS["cursor"]
    return DIALECTS["vscode" if client == "claude-code" and "timestamp" in request else client]


def _has_just_compressed(transcript: str) -> bool:
    """Whether Gemini CLI did so for its last request. No event tells of that."""
    try:
        with open(transcript, "rb") as file:
            file.seek(max(0, os.path.getsize(transcript) - _TRANSCRIPT_BYTES))
            _, found, since = file.read().rpartition(_AFTER_A_SUMMARY)
    except OSError:
        return False
    return bool(found) and len(set(_ANSWER.findall(since))) == 1


def _files(tool: str, given: Json, folder: Path) -> tuple[list[str], bool]:
    """Those that a tool was given, and whether it edits them."""
    if isinstance(given, str):
        given = json.loads(given) if given.lstrip().startswith("{") else {"input": given}
    script = given.get("command") or given.get("cmd") or given.get("input") or given.get("patch")
    script = "\n".join(map(str, script)) if isinstance(script, list) else str(script or "")
    if patched := _PATCHED.findall(script):
        return patched, True
    if _SHELLS.search(tool):
        words = re.findall(r"[^\s'\";|&<>()]+", script)[:_WORDS_TRIED]
        return [it for it in words if os.path.isfile(folder / it)][:_FILES_OF_A_COMMAND], False
    is_edit = not tool or bool(_EDITS.search(tool))
    return list(_paths_in(given)) if is_edit or _READS.search(tool) else [], is_edit


def _paths_in(given: Json) -> Iterator[str]:
    if isinstance(given, list):
        for item in given:
            yield from _paths_in(item)
    elif isinstance(given, dict):
        for key, value in given.items():
            if key in _PATH_KEYS and value and isinstance(value, str):
                yield value
            else:
                yield from _paths_in(value)
