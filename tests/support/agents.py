"""A coding client, as far as dim's hooks can tell."""

import json

CLIENTS = ("claude-code", "codex", "gemini", "cursor", "vscode")
_EVENTS = {
    "gemini": {"prompt": "BeforeAgent", "tool": "AfterTool", "stop": "AfterAgent"},
    "cursor": {"start": "sessionStart", "tool": "postToolUse", "stop": "stop"},
}
_USUAL = {
    "start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "tool": "PostToolUse",
    "stop": "Stop",
}


class Agent:
    def __init__(self, repo, client="claude-code", session="one", hook=None):
        """`hook` names the client whose hook file calls dim, if that is another one."""
        self.repo, self.client, self.session, self.hook = repo, client, session, hook or client

    def send(self, moment, **more):
        event = (_USUAL | _EVENTS.get(self.client, {})).get(moment, moment)
        request = {"hook_event_name": event, "session_id": self.session, "cwd": str(self.repo.path)}
        if self.client == "cursor":
            request = {
                "hook_event_name": event,
                "conversation_id": self.session,
                "workspace_roots": [str(self.repo.path)],
            }
        elif self.client in ("gemini", "vscode"):
            request["timestamp"] = "2026-03-02T10:15:00Z"
        ran = self.repo.dim("hook", self.hook, stdin=json.dumps(request | more))
        assert ran.err == ""
        return self._heard(json.loads(ran.out), event, moment == "stop") if ran.out else ""

    def start(self, source="startup"):
        return self.send("start", source=source)

    def read(self, path, **more):
        tool, given = {
            "codex": ("Bash", {"command": f"sed -n 1,80p {path}"}),
            "gemini": ("read_file", {"file_path": path}),
            "vscode": ("read_file", {"filePath": str(self.repo / path)}),
        }.get(self.client, ("Read", {"file_path": str(self.repo / path)}))
        return self.send("tool", tool_name=tool, tool_input=given, **more)

    def edit(self, path, content):
        self.repo.write({path: content})
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n+x\n*** End Patch"
        tool, given = {
            "codex": ("apply_patch", {"command": patch}),
            "gemini": ("write_file", {"file_path": path}),
            "vscode": ("replace_string_in_file", {"filePath": str(self.repo / path)}),
        }.get(self.client, ("Write", {"file_path": str(self.repo / path)}))
        return self.send("tool", tool_name=tool, tool_input=given)

    def stop(self, **more):
        return self.send("stop", **more)

    def _heard(self, answer, event, is_stop):
        if self.client == "cursor":
            return answer["followup_message" if is_stop else "additional_context"]
        if is_stop:
            answer = answer["hookSpecificOutput"] if self.client == "vscode" else answer
            assert answer["decision"] == ("deny" if self.client == "gemini" else "block")
            return answer["reason"]
        assert answer["hookSpecificOutput"]["hookEventName"] == event
        return answer["hookSpecificOutput"]["additionalContext"]
