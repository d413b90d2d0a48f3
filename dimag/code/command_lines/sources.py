"""Which files may declare a command line, and which reader takes each."""

import re

from dimag.code.command_lines.by_hand import read_shell, read_strings
from dimag.code.command_lines.declarations import FileDeclarations, squeezed
from dimag.code.command_lines.go import GoCommands
from dimag.code.command_lines.javascript import JavaScriptCommands
from dimag.code.command_lines.masked import MaskedSource
from dimag.code.command_lines.python import PythonCommands
from dimag.code.command_lines.rust import RustCommands
from dimag.model.file_roles import is_sideline

_LANGUAGES = {
    "py": "python",
    "go": "go",
    "rs": "rust",
    **dict.fromkeys("js mjs cjs ts mts cts".split(), "javascript"),
    **dict.fromkeys("jsx tsx".split(), "javascript"),
    **dict.fromkeys("sh bash zsh".split(), "shell"),
}
_INTERPRETERS = {"python": "python", "node": "javascript", "bun": "javascript", "sh": "shell"}
_READERS = {
    "python": PythonCommands,
    "javascript": JavaScriptCommands,
    "go": GoCommands,
    "rust": RustCommands,
}
_NOT_UNDERSTOOD = (
    "fire docopt tyro draccus absl jsonargparse cleo oclif clipanion meow minimist mri sade"
    " kong kingpin argh gumdrop bpaf lexopt"
).split()
MARKER_WORDS = (
    *"argparse add_argument add_parser click typer cyclopts add_command command group".split(),
    *"commander yargs cac citty addCommand option parseArgs cobra AddCommand pflag urfave".split(),
    *"flag Flags PersistentFlags clap structopt Subcommand esac getopts argv args Args".split(),
    "bash",
    "sh",
    *_NOT_UNDERSTOOD,
)
# The word index and a plain search name different files. Both name all that have a marker.
_MARKER = re.compile(rf"\b(?:{'|'.join(MARKER_WORDS)})\b", re.ASCII)
# Each of these is plain text, which is found far sooner than by one regex.
_SIGNS = {
    "python": "argparse|.add_argument(|.add_parser(|click|typer|cyclopts"
    "|.command|.group(|.add_command(",
    "javascript": "commander|yargs|cac\"|cac'|citty|.command(|.addCommand(|.option(|parseArgs(",
    "go": 'cobra|pflag|urfave|"flag"|Flags().|.AddCommand(',
    "rust": "clap|structopt|Subcommand|#[arg(|#[command(",
}
_TESTS_FOR_FLAG = re.compile(
    r"""(?:[=!]= ?|case |(?:includes|indexOf|has|contains|[wW]ith|prefix)\(&?"""
    r"|(?:HasPrefix|Contains)"
    r"""\([^,\n]{1,40}, |in [(\[{])["']--?[a-zA-Z]|["']--[\w-]++["'] (?:=[=>]|\| |in |not in )"""
)
_OTHER_FRAMEWORK = re.compile(
    r"""^(?:(?:import|from|use) |(?:import|const|\}) [^\n"']{0,200}+["']@?"""
    r"""|\t"github\.com/[\w-]++/)"""
    rf"(?:{'|'.join(_NOT_UNDERSTOOD)})\b",
    re.MULTILINE,
)


def is_program_source(path: str) -> bool:
    """A file without an extension may be a script."""
    _, dot, extension = path.rpartition("/")[2].rpartition(".")
    return (not dot or extension in _LANGUAGES) and not is_sideline(path)


def read_declarations(path: str, text: str) -> FileDeclarations | None:
    language = _LANGUAGES.get(path.rpartition(".")[2]) or _interpreter(text)
    if not language or not _MARKER.search(text):
        return None
    if language == "shell":
        return read_shell(text)
    has_framework = any(sign in text for sign in _SIGNS[language].split("|"))
    is_foreign = _OTHER_FRAMEWORK.search(text)
    has_flags = '"-' in text or "'-" in text
    if not (has_framework or is_foreign or (has_flags and _TESTS_FOR_FLAG.search(text))):
        return None
    source = MaskedSource(text, language)
    _blank_tests(source)
    found, understood = FileDeclarations(language), set[int]()
    if has_framework:
        reader = _READERS[language](source)
        found, understood = reader.read(), reader.understood
    read_strings(source, understood, found)
    if is_foreign or (has_framework and not source.is_balanced):
        found.unread = frozenset(map(squeezed, re.findall(r"[\w-]+", text)))
    elif not (found.commands or found.registrations or found.flags or found.computed_flags):
        found.compared.clear()
        found.quoted.clear()
    return found


def _interpreter(text: str) -> str | None:
    found = re.match(r"#!.{0,100}?(python|node|bun|sh\b)", text)
    return _INTERPRETERS[found[1]] if found else None


def _blank_tests(source: MaskedSource) -> None:
    """Rust keeps its tests in the file that they test."""
    if source.language == "rust":
        for module in list(source.find(r"#\[cfg\((?:all\()?test\b[^\]\n]{0,99}\]\s*+mod \w++ \{")):
            source.blank(source.within(module.end() - 1))
