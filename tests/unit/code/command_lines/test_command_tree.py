"""Each framework declares the same program: `init --force` and `cloud sync --dry-run`."""

import time

import pytest

from dimag.code.command_lines import CommandTree, is_program_source
from dimag.code.command_lines.sources import read_declarations

PROGRAMS = {
    "argparse": {
        "tool.py": """
import argparse
def main():
    parser = argparse.ArgumentParser(prog="tool", description="Once had --gone")
    parser.add_argument("-v", "--verbose")
    # parser.add_argument("--gone")
    commands = parser.add_subparsers()
    def add(name):
        return commands.add_parser(name)
    p = add("init")
    p.add_mutually_exclusive_group().add_argument("--force")
    cloud = add("cloud").add_subparsers()
    p = cloud.add_parser("sync", aliases=["s"])
    p.add_argument("--dry-run")
    subprocess.run(["git", "--gone"])
"""
    },
    "click": {
        "tool/main.py": """
import click
from tool.cloud import group as cloud_group
@click.group("tool")
@click.option("--verbose")
def main(verbose): ...
@main.command()
@click.option("--force/--keep", "gone")
def init_cmd(gone):
    '''Use --gone.'''
main.add_command(cloud_group, name="cloud")
""",
        "tool/cloud.py": """
import click
@click.group()
def group(): ...
@group.command("sync", aliases=["s"])
@click.option(
    "--dry-run", help="Not --gone"
)
def run(dry_run): ...
""",
    },
    "typer": {
        "tool/app.py": 'import typer\napp = typer.Typer(name="tool")\n',
        "tool/main.py": """
import typer
from . import cloud
from .app import app
app.add_typer(cloud.app, name="cloud")
@app.callback()
def main(verbose: bool = False): ...
@app.command()
def init(gone: Annotated[bool, typer.Option("--force")] = False): ...
""",
        "tool/cloud.py": """
import typer
app = typer.Typer()
@app.command("s")
@app.command()
def sync(dry_run: bool = typer.Option(False, help="x")): ...
""",
    },
    "commander": {
        "src/main.ts": """
import { program } from "commander";
import { makeCloud } from "./cloud.js";
const quote = /["(]/;
program.name("tool").option("-v, --verbose", "not --gone");
program
  .command("init [folder]")
  .addOption(new Option("--force"))
  .action(() => spawn("git", ["--gone"]));
program.addCommand(makeCloud());
""",
        "src/cloud.ts": """
import { Command } from "commander";
export function makeCloud(): Command {
  const cloud = new Command("cloud");
  cloud.command("sync").alias("s").option("--dry-run");
  return cloud;
}
""",
    },
    "yargs": {
        "main.js": """
import yargs from "yargs";
import { cloud } from "./cloud";
yargs(process.argv).scriptName("tool")
  .command("init <x>", "Start", { force: { type: "boolean" } }, run)
  .command(cloud)
  .option("verbose", { alias: "v" });
""",
        "cloud.js": """
import type { Argv } from "yargs";
export const cloud = {
  command: "cloud",
  builder: (y) => y.command(["sync", "s"], "Sync", (y) => y.option("dryRun", {})),
};
""",
    },
    "citty": {
        "main.ts": """
import { defineCommand } from "citty";
const init = defineCommand({ args: { force: { type: "boolean" } } });
const main = defineCommand({
  meta: { name: "tool" },
  args: { verbose: { type: "boolean" } },
  subCommands: { init, cloud: () => import("./cloud").then((m) => m.default) },
});
""",
        "cloud.ts": """
import { defineCommand } from "citty";
const sync = defineCommand({ meta: { alias: "s" }, args: { dryRun: { type: "boolean" } } });
export default defineCommand({ subCommands: { sync } });
""",
    },
    "cobra": {
        "cmd/root.go": """
import (
\t"sync"
\tsky "example.com/tool/cloud"
)
var rootCmd = &cobra.Command{Use: "tool", Long: `Try --gone`}
var initCmd = &cobra.Command{Use: "init [folder]"}
func init() {
\trootCmd.PersistentFlags().BoolVarP(&verbose, "verbose", "v", false, "")
\tflags := initCmd.Flags()
\tflags.Bool("force", false, "")
\trootCmd.AddCommand(initCmd, sky.New())
\texec.Command("git", "--gone")
}
""",
        "cloud/cloud.go": """
func New() *cobra.Command {
\tcmd := &cobra.Command{Use: "cloud"}
\tcmd.AddCommand(newSync())
\treturn cmd
}
func newSync() *cobra.Command {
\tcmd := &cobra.Command{Use: "sync", Aliases: []string{"s"}}
\tcmd.Flags().Bool("dry-run", false, "")
\treturn cmd
}
""",
    },
    "urfave": {
        "main.go": """
import "github.com/urfave/cli/v2"
var app = &cli.App{
\tName: "tool",
\tFlags: []cli.Flag{&cli.BoolFlag{Name: "verbose"}},
\tCommands: []*cli.Command{
\t\t{Name: "init", Flags: []cli.Flag{&cli.BoolFlag{Name: "force"}}},
\t\t{Name: "cloud", Subcommands: []*cli.Command{syncCommand}},
\t},
}
var syncCommand = &cli.Command{
\tName: "sync", Aliases: []string{"s"}, Flags: []cli.Flag{&cli.BoolFlag{Name: "dry-run"}},
}
"""
    },
    "clap derive": {
        "src/main.rs": """
#[derive(clap::Parser)]
#[command(name = "tool")]
struct Cli<'a> {
    /// Not --gone
    #[arg(short, long)]
    verbose: bool,
    gone: HashMap<String, String>,
    #[command(subcommand)]
    command: Option<Commands>,
}
#[derive(Subcommand)]
enum Commands {
    Init { #[arg(long = "force")] overwrite: bool },
    Cloud(Box<cloud::Cloud>),
}
#[cfg(test)]
mod tests { fn old() { Arg::new("x").long("gone"); } }
""",
        "src/cloud.rs": """
#[derive(clap::Args)]
pub struct Cloud { #[command(subcommand)] command: Commands }
#[derive(Subcommand)]
enum Commands { #[command(visible_alias = "s")] Sync(Sync) }
#[derive(clap::Args)]
struct Sync { #[arg(long)] dry_run: bool }
""",
    },
    "clap builder": {
        "src/main.rs": """
use clap::{arg, Arg, Command};
fn cli() -> Command {
    Command::new("tool")
        .arg(arg!(-v --verbose "Not --gone"))
        .subcommand(Command::new("init").arg(Arg::new("f").long("force")))
        .subcommand(cloud())
}
fn cloud() -> Command {
    std::process::Command::new("git").arg("--gone");
    let sync = Command::new("sync").alias("s").arg(arg!(--"dry-run"));
    Command::new("cloud").subcommand(sync)
}
"""
    },
}


def tree_from(files):
    read = {path: read_declarations(path, text) for path, text in files.items()}
    return CommandTree({path: found for path, found in read.items() if found})


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("framework", PROGRAMS)
def test_commands_and_flags_belong_to_their_parents(framework, newline):
    tree = tree_from({p: text.replace("\n", newline) for p, text in PROGRAMS[framework].items()})
    assert tree.programs == {"tool"}
    assert tree.chain(["cloud", "sync", "now"]) == ["cloud", "sync"]
    assert tree.chain(["cloud", "s"]) == ["cloud", "s"]
    assert tree.chain(["sync"]) == []
    assert tree.homes("sync") == [["cloud"]]
    assert tree.doubt([], "sync") == ""
    flags = "--force --no-force --dry-run --verbose --help --gone".split()
    assert [flag for flag in flags if tree.has_flag(["init"], flag)] == [
        "--force",
        "--no-force",
        "--verbose",
        "--help",
    ]
    assert [flag for flag in flags if tree.has_flag(["cloud", "sync"], flag)] == [
        "--dry-run",
        "--verbose",
        "--help",
    ]
    assert tree.doubt(["init"], "--gone") == ""


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("bin/tool", '#!/bin/sh\n# --gone)\ncase "$1" in\n  -f|--force) git --gone;;\nesac\n'),
        ("tool.sh", 'case x in esac\n[ "$1" = "--force" ]\ncat <<EOF\n --gone) old\nEOF\n'),
        ("tool.py", 'if "--force" in sys.argv:\n    run(["git", "--gone"])\n'),
        ("tool.js", 'if (args.includes("--force")) spawn("git", ["--gone"]);\n'),
        ("tool.js", 'import cac from "cac";\ncac("t").command("a", "A").option("--force", "");\n'),
        ("main.go", 'import "flag"\nvar force = flag.Bool("force", false, "--gone")\n'),
        ("main.rs", 'for it in args { match it { "--force" | "-f" => go(), _ => {} } }\n'),
    ],
)
def test_simpler_ways_to_take_flags(path, text):
    tree = tree_from({path: text})
    assert tree.files_with_flag("--force") == [path]
    assert tree.files_with_flag("--gone") == []


def with_argparse(more):
    return tree_from({"tool.py": PROGRAMS["argparse"]["tool.py"] + more})


def test_what_has_no_known_owner_counts_anywhere():
    tree = with_argparse('def more(p):\n    p.add_argument("--color")\n    p.add_parser("extra")\n')
    assert tree.has_flag(["cloud", "sync"], "--color")
    assert tree.chain(["cloud", "extra"]) == ["cloud", "extra"]


@pytest.mark.parametrize(
    ("more", "word", "doubt"),
    [
        ("    commands.add_parser(plugin.name)\n", "new", "not known until it runs"),
        ('    parser.add_argument(f"--{name}")\n', "--new", "not known until it runs"),
        ('    declare(parser, "--new")\n', "--new", "may declare --new"),
        ('    if sys.argv[1] == "sync": ...\n', "sync", "may declare sync"),
        ("    broken(new\n", "new", "may declare new"),
        ("import fire\ndef new_one(): ...\n", "new-one", "may declare new-one"),
    ],
)
def test_what_cannot_be_read_is_in_doubt(more, word, doubt):
    assert doubt in with_argparse(more).doubt([], word)


def test_cycles_end():
    text = "import typer\na = typer.Typer()\nb = c\nc = b\na.add_typer(a)\na.add_typer(b)\n"
    assert tree_from({"tool.py": text}).chain(["x"]) == []


@pytest.mark.parametrize("extension", ["py", "ts", "go", "rs", "sh"])
@pytest.mark.parametrize("piece", ["(", "a.", "'", "`${", " ", "\n", "/*", '.command("a")', "#["])
def test_odd_files_are_read_quickly(extension, piece):
    started = time.process_time()
    tree_from({f"a.{extension}": "click clap cobra commander\n" + piece * (40_000 // len(piece))})
    assert time.process_time() - started < 3


def test_tests_and_documents_are_not_read():
    paths = ["bin/tool", "a.go", "a_test.go", "tests/a.py", "README.md"]
    assert list(filter(is_program_source, paths)) == ["bin/tool", "a.go"]
