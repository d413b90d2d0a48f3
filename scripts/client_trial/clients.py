"""How each client is pointed at the scripted model and started, and the API that it speaks."""

import json
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path

from client_trial.model import Body, Step
from client_trial.stage import Stage, write

_KEY = "dummy"
_FEW_TOKENS = 100


class Client(ABC):
    package: str
    has_hooks = True
    defers_tools = False

    def __init__(self, modules: Path, stage: Stage) -> None:
        self._modules, self._stage = modules, stage

    def version(self) -> str:
        manifest = self._modules / self.package / "package.json"
        return str(json.loads(manifest.read_text())["version"])

    @abstractmethod
    def point_at(self, url: str) -> None: ...

    @abstractmethod
    def ask(self, prompt: str, *, resume: bool = False) -> None: ...

    @abstractmethod
    def answer(self, step: Step, number: int) -> list[Body]: ...

    def is_a_turn(self, path: str, request: Body) -> bool:
        return bool(request.get("tools"))


_CODEX_CONFIG = """\
# A name that Codex knows brings apply_patch, and defers the MCP tools.
model = "gpt-5.5"
model_provider = "scripted"
model_auto_compact_token_limit = 100000
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel = {{ exporter = "none", trace_exporter = "none", metrics_exporter = "none" }}
features = {{ plugins = false, apps = false }}
model_providers.scripted = {{ name = "scripted", base_url = "{url}/v1", env_key = "TRIAL_KEY" }}
projects.{repo}.trust_level = "trusted"
"""


class Codex(Client):
    package = "@openai/codex"
    defers_tools = True

    def point_at(self, url: str) -> None:
        config = _CODEX_CONFIG.format(url=url, repo=json.dumps(str(self._stage.repo)))
        write(self._stage.home / ".codex/config.toml", config)
        self._stage.variables["TRIAL_KEY"] = _KEY

    def ask(self, prompt: str, *, resume: bool = False) -> None:
        # Nobody is there to trust the hooks, and the trial wrote them itself.
        words = ["exec", "--dangerously-bypass-hook-trust", *["resume", "--last"] * resume, prompt]
        self._stage.run(str(self._modules / ".bin/codex"), *words)

    def hooks_as_read(self) -> Body:
        """What `/hooks` would show. Some events never fire in a short run."""
        calls = [
            {
                "id": 1,
                "method": "initialize",
                "params": {"clientInfo": {"name": "trial", "version": "0"}},
            },
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self._stage.repo)]}},
        ]
        command = self._stage.command(
            "timeout", "30", str(self._modules / ".bin/codex"), "app-server"
        )
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command,
            cwd=self._stage.repo,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as server:
            assert server.stdin
            assert server.stdout
            print(*map(json.dumps, calls), sep="\n", file=server.stdin, flush=True)
            answers = (it for it in map(json.loads, server.stdout) if it.get("id") == 2)
            return next((dict(it["result"]["data"][0]) for it in answers), {})

    def answer(self, step: Step, number: int) -> list[Body]:
        tokens = 150_000 if step.fills_context else _FEW_TOKENS
        usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
        return [
            {"type": "response.created", "response": {"id": f"r{number}"}},
            {"type": "response.output_item.done", "item": self._item(step, f"call{number}")},
            {"type": "response.completed", "response": {"id": f"r{number}", "usage": usage}},
        ]

    def _item(self, step: Step, call: str) -> Body:
        function = {"type": "function_call", "call_id": call}
        match step.action, *step.words:
            case "read", path:
                arguments = json.dumps({"cmd": f"cat {path}", "login": False})
                return function | {"name": "exec_command", "arguments": arguments}
            case "edit", path, old, new:
                patch = (
                    f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n"
                )
                return {
                    "type": "custom_tool_call",
                    "call_id": call,
                    "name": "apply_patch",
                    "input": patch,
                }
            case "find_tool", name:
                return {
                    "type": "tool_search_call",
                    "call_id": call,
                    "execution": "client",
                    "arguments": {"query": name},
                }
            case "tool", name, arguments:
                return function | {"namespace": "mcp__dimag", "name": name, "arguments": arguments}
        content = [{"type": "output_text", "text": step.words[0]}]
        return {"type": "message", "role": "assistant", "content": content}


class Gemini(Client):
    package = "@google/gemini-cli"

    def point_at(self, url: str) -> None:
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            # With no name, it would first ask a model which model to use.
            "model": {"name": "gemini-2.5-pro"},
        }
        write(self._stage.home / ".gemini/settings.json", json.dumps(settings))
        self._stage.variables |= {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": _KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }

    def ask(self, prompt: str, *, resume: bool = False) -> None:
        # Nobody is there to approve the edits and the tool call.
        words = ["--approval-mode", "yolo", *["--resume", "latest"] * resume, "-p", prompt]
        self._stage.run(str(self._modules / ".bin/gemini"), *words)

    def is_a_turn(self, path: str, request: Body) -> bool:
        return "streamGenerateContent" in path

    def answer(self, step: Step, number: int) -> list[Body]:
        tokens = 600_000 if step.fills_context else _FEW_TOKENS
        content = {"role": "model", "parts": [self._part(step)]}
        usage = {"promptTokenCount": tokens, "totalTokenCount": tokens + 1}
        return [
            {"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": usage}
        ]

    def _part(self, step: Step) -> Body:
        match step.action, *step.words:
            case "read", path:
                return {"functionCall": {"name": "read_file", "args": {"file_path": path}}}
            case "edit", path, old, new:
                args = {
                    "file_path": path,
                    "instruction": "Edit.",
                    "old_string": old,
                    "new_string": new,
                }
                return {"functionCall": {"name": "replace", "args": args}}
            case "tool", name, arguments:
                return {
                    "functionCall": {"name": f"mcp_dimag_{name}", "args": json.loads(arguments)}
                }
        return {"text": step.words[0]}


class OpenCode(Client):
    package = "opencode-ai"
    has_hooks = False

    def point_at(self, url: str) -> None:
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": _KEY},
            "models": {"scripted": {}},
        }
        settings = {
            "model": "trial/scripted",
            "provider": {"trial": provider},
            "autoupdate": False,
            "share": "disabled",
            "lsp": False,
        }
        write(self._stage.home / ".config/opencode/opencode.json", json.dumps(settings))
        self._stage.variables |= {
            "OPENCODE_DISABLE_MODELS_FETCH": "true",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "true",
        }

    def ask(self, prompt: str, *, resume: bool = False) -> None:
        # Its launcher needs an install script, which was not run.
        program = min(self._modules.glob("opencode-linux-*/bin/opencode"))
        self._stage.run(str(program), "run", *["--continue"] * resume, prompt)

    def answer(self, step: Step, number: int) -> list[Body]:
        delta: Body = {"content": step.words[0]}
        if step.action == "tool":
            function = {"name": f"dimag_{step.words[0]}", "arguments": step.words[1]}
            call = {"index": 0, "id": f"call{number}", "type": "function", "function": function}
            delta = {"tool_calls": [call]}
        reason = "tool_calls" if step.action == "tool" else "stop"
        return [{"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}]


CLIENTS: dict[str, type[Client]] = {"codex": Codex, "gemini": Gemini, "opencode": OpenCode}
