"""What released versions stored, and what programs were written against, must keep working."""

import asyncio
import dataclasses
import enum
import hashlib
import inspect
import json
import os
import shutil
import time

import click
from support.released import assert_contains
from support.world import ROOT, Repo, every_command

import dimag
from dimag.mcp.server import build

FORMAT_1 = ROOT / "tests/compat/format_1"
SURFACE = ROOT / "tests/compat/surface.txt"


def test_a_store_of_format_1_opens_whole(tmp_path, home, monkeypatch):
    expected = json.loads((FORMAT_1 / "expected.json").read_text())
    monkeypatch.setattr(time, "time", lambda: expected["now"])
    repo = Repo.create(tmp_path / "old")
    repo.sh(f"git fast-import --quiet < {FORMAT_1}/refs.fast-import; git reset -q --hard")
    name = hashlib.sha256(os.fsencode((repo / ".git").resolve())).hexdigest()[:32]
    for source, target in {
        "ledger.json": home / f".local/state/dimag/{name}.json",
        "deep.json": repo / ".git/dimag/deep.json",
    }.items():
        target.parent.mkdir(parents=True)
        shutil.copy(FORMAT_1 / source, target)
    assert repo.dim("list").err == ""
    for command, output in expected["outputs"].items():
        assert_contains(repo.json(*command.split()), output, command)
    assert not dimag.Project(repo.path).propose("A rejected proposal").is_new
    repo.dim("trust", "revoke", "all")
    assert (
        repo.json("verify", "--trust-file", FORMAT_1 / "trust.yaml")["summary"]["unapproved"] == 1
    )


def test_the_surface(team):
    """New lines go into surface.txt with UPDATE_SURFACE=1. A line that goes breaks a promise."""
    now = {*commands(), *api(), *tools(), *json_keys(team[0])}
    promised = set(SURFACE.read_text().splitlines())
    assert sorted(promised - now) == []
    if os.environ.get("UPDATE_SURFACE"):
        SURFACE.write_text("".join(f"{line}\n" for line in sorted(now)))
    else:
        assert sorted(now - promised) == []


def commands():
    for path, command in every_command():
        words = [
            word
            for param in command.params
            if isinstance(param, click.Option)
            for word in param.opts
        ]
        yield from (" ".join(("cli", *path, word)).strip() for word in ("", *words))


def api():
    for name in dimag.__all__:
        thing = getattr(dimag, name)
        yield f"api {name}"
        if dataclasses.is_dataclass(thing):
            yield from (f"api {name}.{field.name}" for field in dataclasses.fields(thing))
        members = (
            thing.__members__ if issubclass(thing, enum.Enum) else getattr(thing, "_fields", ())
        )
        yield from (f"api {name}.{member}" for member in members)
    for name, method in inspect.getmembers(dimag.Project, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            for number, param in enumerate(inspect.signature(method).parameters.values()):
                place = f"{number}: " * (param.kind is not param.KEYWORD_ONLY)
                default = f"={param.default!r}" * (param.default is not param.empty)
                yield f"api Project.{name}({place}{param.name}{default})"


def tools():
    for tool in asyncio.run(build(dimag.Project).list_tools()):
        yield from (
            f"mcp {tool.name} {name}".strip() for name in ("", *tool.input_schema["properties"])
        )


def json_keys(ann):
    memory = ann.remember(
        "Cents", "ABSENT:src :: float", "STATIC_CHECK:true", options=["-g", "never"]
    )
    ann.remember("Rule", "PATH_EXISTS:README.md", options=["-g", "never"])
    ann.remember("Note", "PATH_EXISTS:src")
    ann.standing("-i", memory)
    ann.commit({"src/money.py": "float\n", "AGENTS.md": "- Prices are in `src/money.py`.\n"})
    ann.write({"CLAUDE.md": "- Rates are in `src/monye.py`.\n"})
    ann.write({"README.md": None, "m.yaml": "claim: Imported"})
    ann.sh("git add -A")
    for command in (
        *("check", "verify", f"why {memory}", f"show {memory}", "list", "recall cents", "brief"),
        *(
            "lint",
            "import m.yaml",
            "import AGENTS.md",
            "mine",
            "review list",
            "history",
            "trust list",
            "sync",
        ),
        *(
            "status",
            "doctor",
            "export",
            "remember New",
            "setup codex --dry-run",
            "generate-context",
        ),
    ):
        name = command.replace(f" {memory}", "")
        yield from (f"json {name} {key}" for key in keys(ann.json(*command.split())))


def keys(value, prefix=""):
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield prefix + key
        yield from keys(inner, f"{prefix}{key}.")
    for item in value if isinstance(value, list) else ():
        yield from keys(item, prefix)
