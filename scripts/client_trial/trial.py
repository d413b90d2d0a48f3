"""What the model does, and what it must have been sent by then."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from client_trial import stage as shop
from client_trial.clients import Client, Codex
from client_trial.model import SUMMARY, Model, Step
from client_trial.stage import Stage

# These are patterns. The start brief lists memories too, so a heading tells who brought one.
_CORRECTION = r"\.md:1: shop/prices\.py was renamed to shop/money\.py"
_FOR_THE_PROMPT = rf"notes on this request.*\n\n.*{shop.FOR_THE_PROMPT}"
_FOR_THE_FILE = rf"notes on this file.*\n\n.*\n.*{shop.FOR_THE_FILE}"
_VIOLATION = rf"after this edit.*\n- \[VIOLATED\] {shop.RULE}"
_REFUSAL = rf"Before you stop.*\n- \[VIOLATED\] {shop.RULE}"
_TOOL_ANSWER = rf"(?m)^- \[VERIFIED\] {shop.CHECKED}"
# Unlike memory_verify, it needs no approval in Codex.
_TOOL = "memory_get_for_files"
_LATER = "Thanks, go on."


class Finding(NamedTuple):
    claim: str
    holds: bool
    is_required: bool = True


def findings(client: Client, stage: Stage) -> Iterator[Finding]:
    stage.build()
    runs: list[int] = []
    steps = _steps(client, stage, runs)
    model = Model(client, steps, stage.folder / "requests.jsonl")
    with model.serving() as url:
        client.point_at(url)
        client.ask(shop.PROMPT)
        if client.has_hooks:
            client.ask(_LATER, resume=True)
    is_whole = list(model.requests) == [it.name for it in steps]
    yield Finding("the client takes every turn of the script, and no other", is_whole)
    yield Finding("the skill is listed", model.times("dimag/SKILL.md", steps[0].name) == 1)
    before, after = (model.times(_TOOL_ANSWER, it) for it in ("call the tool", "after the tool"))
    yield Finding("a tool's answer arrives as text", after == before + 1)
    yield Finding("the server runs an approved STATIC_CHECK", len(runs) == 2 and runs[1] > runs[0])
    if client.has_hooks:
        yield from _of_the_hooks(model)
    if isinstance(client, Codex):
        yield from _of_codex(client, stage)


def _steps(client: Client, stage: Stage, runs: list[int]) -> list[Step]:
    def count_runs() -> None:
        runs.append(stage.runs_of_the_check())

    def prepare_the_call() -> None:
        stage.outdate_the_check()
        count_runs()

    read, done = ("read", (shop.READ,)), ("say", ("Done.",))
    call = _TOOL, json.dumps({"paths": [shop.SORTED]})
    # No hook checks anything between the last two, so only the server can have run the check.
    tool = [
        *[Step("find the tool", "find_tool", (_TOOL,))] * client.defers_tools,
        Step("call the tool", "tool", call, before=prepare_the_call),
        Step("after the tool", *(read if client.has_hooks else done), before=count_runs),
    ]
    if not client.has_hooks:
        return tool
    breaking = (shop.EDITED, "    return sum(cents)", "    return float(sum(cents))")
    harmless = (shop.EDITED, "def total(cents):", "def total(cents=()):")
    return [
        Step("start", *read),
        *tool,
        Step("break the rule", "edit", breaking),
        Step("edit again", "edit", harmless),
        Step("stop", *done),
        # Gemini CLI compresses only up to a prompt, and the refusal is one.
        Step("go on", *read, fills_context=True),
        # Its compression shows only a request later.
        Step("after compaction", *read),
        Step("read again", *read),
        Step("read once more", *read),
        Step("stop again", *done),
        Step("resume", *done),
    ]


def _of_the_hooks(model: Model) -> Iterator[Finding]:
    def once(step: str, *patterns: str) -> bool:
        return all(model.times(it, step) == 1 for it in patterns)

    def arrives(pattern: str, before: str, after: str) -> bool:
        return not model.times(pattern, before) and once(after, pattern)

    yield Finding("the start brief has the guardrail", once("start", shop.GUARDRAIL))
    yield Finding("the start brief corrects the instruction file", once("start", _CORRECTION))
    yield Finding("a prompt brings its memory", once("start", _FOR_THE_PROMPT))
    yield Finding(
        "a read brings the file's memory", arrives(_FOR_THE_FILE, "start", "call the tool")
    )
    yield Finding(
        "an edit brings its violation", arrives(_VIOLATION, "break the rule", "edit again")
    )
    yield Finding("the stop is refused", arrives(_REFUSAL, "stop", "go on"))
    # A second refusal would take a turn of the script, and so would one after resuming.
    is_once = _LATER in model.sent("resume") and "unscripted" not in model.requests
    yield Finding("the stop is refused only once", is_once)
    told = (_CORRECTION, _FOR_THE_PROMPT, _FOR_THE_FILE, _VIOLATION, "notes on this request")
    yield Finding("no hook repeats itself", once("go on", *told))
    has_compacted = arrives(SUMMARY, "go on", "after compaction")
    for what, pattern in ("the brief", _CORRECTION), ("the file's memory", _FOR_THE_FILE):
        is_back = has_compacted and once("stop again", pattern)
        yield Finding(f"after compaction {what} comes again, once", is_back)
    is_new = once("call the tool", shop.FOR_THE_PROMPT, shop.FOR_THE_FILE)
    yield Finding("a memory of the brief is not told again", is_new, is_required=False)
    yield Finding(
        "resuming does not repeat the brief", once("resume", _CORRECTION), is_required=False
    )


def _of_codex(client: Codex, stage: Stage) -> Iterator[Finding]:
    written = json.loads((stage.repo / ".codex/hooks.json").read_text())["hooks"]
    read = client.hooks_as_read()
    events = {it["eventName"].lower() for it in read.get("hooks", ())}
    is_accepted = events == set(map(str.lower, written)) and not (
        read["warnings"] or read["errors"]
    )
    yield Finding("every event of the hooks file is accepted", is_accepted)
    tools = {it.get("tool_name") for it in stage.hook_inputs()}
    yield Finding("the shell tool is named Bash", "Bash" in tools)
