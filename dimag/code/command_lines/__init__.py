"""A program's own subcommands and flags, read from its source without running it."""

from dimag.code.command_lines.programs import program_names
from dimag.code.command_lines.sources import MARKER_WORDS, is_program_source
from dimag.code.command_lines.tree import CommandTree, command_tree

__all__ = ["MARKER_WORDS", "CommandTree", "command_tree", "is_program_source", "program_names"]
