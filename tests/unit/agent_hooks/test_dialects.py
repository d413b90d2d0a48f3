"""The inputs are those of Codex 0.177.3 and Gemini CLI 0.72.0, from scripts/try_clients.py."""

import json
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest

from dimag.agent_hooks import wording
from dimag.agent_hooks.dialects import HookCall, understand
from dimag.agent_hooks.moments import Moment

CODEX = {
    "session_id": "01a2b211-e79e-7f43-aa7f-4db7eab2ba92",
    "transcript_path": "/home/ada/.codex/sessions/rollout.jsonl",
    "model": "gpt-5.5",
    "permission_mode": "default",
}
GEMINI = {
    "session_id": "c22149f2-7335-458a-90da-be5574a5a748",
    "transcript_path": "/home/ada/.gemini/tmp/shop/chats/session.jsonl",
    "timestamp": "2026-12-26T11:17:50.151Z",
}
PROMPT = "How are refunds paid back to the card?"
BRIEF = (
    "<hook_context>The team's notes on this repository, from dimag, checked against the code just "
    "now:\n\n## Guardrails\n- [UNVERIFIED] NEVER: Never push to the release branch (guardrail; "
    "0cc0c6c2)</hook_context>\n\n"
)
CAT = {
    "tool_name": "Bash",
    "tool_input": {"command": "cat shop/tax.py"},
    "tool_response": "RATE = 1900\n",
    "tool_use_id": "call1",
}
PATCH = {
    "tool_name": "apply_patch",
    "tool_input": {
        "command": "*** Begin Patch\n*** Update File: shop/money.py\n@@\n-    return sum(cents)\n"
        "+    return float(sum(cents))\n*** End Patch\n"
    },
    "tool_response": "Exit code: 0\nWall time: 0.1 seconds\nOutput:\nSuccess. Updated the "
    "following files:\nM shop/money.py\n",
    "tool_use_id": "call5",
    "tool_target_is_remote": False,
}
READ_FILE = {
    "tool_name": "read_file",
    "tool_input": {"file_path": "shop/tax.py"},
    "tool_response": {"llmContent": "RATE = 1900\n", "returnDisplay": ""},
}
REPLACE = {
    "tool_name": "replace",
    "tool_input": {
        "file_path": "shop/money.py",
        "instruction": "Edit.",
        "old_string": "    return sum(cents)",
        "new_string": "    return float(sum(cents))",
    },
}
GOT_IT = "Got it. Thanks for the additional context!"
SUMMARY = [
    {"id": "74703e18", "type": "user", "content": [{"text": "The user asked about the shop."}]},
    {"id": "1c9d9ea5", "type": "gemini", "content": [{"text": GOT_IT}]},
    {"id": "534fbf1f", "type": "gemini", "content": [{"text": "An answer that is kept."}]},
    {"$patch": {"removeIds": ["ca72a9dd", "d8cafbb8"]}},
]


def answered(name: str, text: str = "") -> list[dict[str, Any]]:
    """Gemini CLI records an answer again as its tool call goes on."""
    record = {"id": name, "type": "gemini", "content": text, "tokens": {"input": 100, "output": 0}}
    return [record, {"$set": {"lastUpdated": "2026-12-26T11:18:11.375Z"}}, record]


def call(client: str, event: str, folder: Path, **more: Any) -> HookCall | None:
    usual = CODEX if client == "codex" else GEMINI
    return understand(client, usual | {"cwd": str(folder), "hook_event_name": event} | more)


@pytest.mark.parametrize(
    ("client", "event", "more", "moment", "goes_on"),
    [
        ("codex", "SessionStart", {"source": "startup"}, Moment.START, False),
        ("codex", "SessionStart", {"source": "resume"}, Moment.START, False),
        ("codex", "SessionStart", {"source": "compact"}, Moment.START, True),
        ("codex", "PostCompact", {"trigger": "auto"}, Moment.COMPACTION, False),
        ("codex", "Stop", {"stop_hook_active": False}, Moment.STOP, False),
        ("codex", "Stop", {"stop_hook_active": True}, Moment.STOP, True),
        ("gemini", "SessionStart", {"source": "startup"}, Moment.START, False),
        ("gemini", "AfterAgent", {"stop_hook_active": False}, Moment.STOP, False),
        ("gemini", "AfterAgent", {"stop_hook_active": True}, Moment.STOP, True),
    ],
)
def test_events(
    tmp_path: Path, client: str, event: str, more: dict[str, Any], moment: Moment, goes_on: bool
) -> None:
    found = call(client, event, tmp_path, **more)
    assert found
    assert (found.occasion.moment, found.occasion.goes_on) == (moment, goes_on)
    assert found.occasion.folder == tmp_path
    assert found.occasion.session


@pytest.mark.parametrize(
    ("client", "event", "more", "moment", "file"),
    [
        ("codex", "PostToolUse", CAT, Moment.READ, "shop/tax.py"),
        ("codex", "PostToolUse", PATCH, Moment.EDIT, "shop/money.py"),
        ("gemini", "AfterTool", READ_FILE, Moment.READ, "shop/tax.py"),
        ("gemini", "AfterTool", REPLACE, Moment.EDIT, "shop/money.py"),
    ],
)
def test_tools(
    tmp_path: Path, client: str, event: str, more: dict[str, Any], moment: Moment, file: str
) -> None:
    (tmp_path / "shop").mkdir()
    (tmp_path / file).touch()
    found = call(client, event, tmp_path, **more)
    assert found
    assert (found.occasion.moment, found.occasion.files) == (moment, [tmp_path / file])


@pytest.mark.parametrize(
    ("client", "event", "prompt"),
    [("codex", "UserPromptSubmit", PROMPT), ("gemini", "BeforeAgent", BRIEF + PROMPT)],
)
def test_a_prompt_is_only_what_the_user_wrote(
    tmp_path: Path, client: str, event: str, prompt: str
) -> None:
    found = call(client, event, tmp_path, prompt=prompt)
    assert found
    assert (found.occasion.moment, found.occasion.prompt) == (Moment.PROMPT, PROMPT)


def test_a_refusal_that_comes_back_is_no_prompt(tmp_path: Path) -> None:
    line: Any = SimpleNamespace(file="GEMINI.md", line=1, message="It is gone")
    assert call("gemini", "BeforeAgent", tmp_path, prompt=wording.refusal([], [line])) is None


@pytest.mark.parametrize(
    ("client", "event", "decision"), [("codex", "Stop", "block"), ("gemini", "AfterAgent", "deny")]
)
def test_a_refusal_is_in_the_clients_words(
    tmp_path: Path, client: str, event: str, decision: str
) -> None:
    found = call(client, event, tmp_path, stop_hook_active=False)
    assert found
    assert found.answer("Mend it.") == {"decision": decision, "reason": "Mend it."}


@pytest.mark.parametrize(
    ("records", "counts"),
    [
        ([], False),
        (answered("a"), False),
        ([*answered("a", GOT_IT), *answered("b")], False),
        ([*answered("a"), *SUMMARY], False),
        ([*answered("a"), *SUMMARY, *answered("b")], True),
        ([*SUMMARY, *answered("a"), *answered("b")], False),
        ([*SUMMARY, *answered("a"), *SUMMARY, *answered("b")], True),
    ],
)
def test_geminis_precompress_counts_once_after_a_real_compression(
    tmp_path: Path, records: list[dict[str, Any]], counts: bool
) -> None:
    file = tmp_path / "session.jsonl"
    file.write_text("".join(json.dumps(it, separators=(",", ":")) + "\n" for it in records))
    found = call("gemini", "PreCompress", tmp_path, trigger="auto", transcript_path=str(file))
    assert (found and found.occasion.moment) == (Moment.COMPACTION if counts else None)


def test_without_a_transcript_only_a_compression_on_request_counts(tmp_path: Path) -> None:
    assert call("gemini", "PreCompress", tmp_path, trigger="auto", transcript_path="") is None
    assert call("gemini", "PreCompress", tmp_path, trigger="manual", transcript_path="")
