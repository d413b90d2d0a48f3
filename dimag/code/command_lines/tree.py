"""The subcommands and flags of a project's programs."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from dimag.code.command_lines.declarations import CommandRole, FileDeclarations, squeezed
from dimag.code.command_lines.linking import CommandLinker, LinkedCommand
from dimag.code.command_lines.sources import MARKER_WORDS, is_program_source, read_declarations
from dimag.code.source_files import SourceFiles
from dimag.manifests.files import ManifestFiles
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.paths import ROOT, is_under

_ALWAYS = ("--help", "--version", "-h")

Reached = dict[LinkedCommand, frozenset[LinkedCommand]]
"""The commands that a chain may name, each with all those whose flags it takes."""


class CommandTree:
    def __init__(
        self, files: Mapping[str, FileDeclarations], unreadable: Sequence[str] = ()
    ) -> None:
        self._files = files
        self._unreadable = unreadable
        linker = CommandLinker(files)
        self._roots = linker.roots
        self._anywhere = linker.anywhere.with_merged()
        self._all = [*linker.commands.values(), linker.anywhere]
        self.programs = {
            root.declared.label
            for root in self._roots
            if root.declared.label
            and (root.declared.role is CommandRole.PROGRAM or _is_group(root))
        }

    def chain(self, words: Sequence[str]) -> list[str]:
        """The longest start of the words that is a chain of subcommands."""
        reached = self._top
        for length, word in enumerate(words):
            if not (reached := self._below(reached, word)):
                return list(words[:length])
        return list(words)

    def has_flag(self, chain: Sequence[str], flag: str) -> bool:
        return flag in _ALWAYS or bool(_declaring(self._flag_owners(chain), flag))

    def files(self, chain: Sequence[str], flag: str = "") -> list[str]:
        """The files that declare the command, and the flag if one is given."""
        commands = [command.path for command in self._named(chain)]
        flags = _declaring(self._flag_owners(chain), flag) if flag else []
        return list(dict.fromkeys([*flags, *(commands if chain or not flag else [])]))

    def files_with_flag(self, flag: str) -> list[str]:
        """Whichever command has it."""
        return _declaring(self._in_use, flag)

    def has_flag_anywhere(self, flag: str) -> bool:
        return flag in _ALWAYS or bool(self.files_with_flag(flag))

    def place(self, chain: Sequence[str]) -> tuple[str, int | None]:
        """Where a command is declared. Of several programs, the largest is taken."""
        if commands := self._named(chain):
            return commands[0].path, commands[0].declared.line or None
        return next((path for path, file in self._files.items() if file.flags), ROOT), None

    def homes(self, word: str) -> list[list[str]]:
        """The chains that have this subcommand or flag, shortest first."""
        return [
            list(chain)
            for command, chain in self._chains.items()
            if (_declaring([command], word) if word.startswith("-") else word in command.children)
        ]

    def computes_names_like(self, word: str) -> bool:
        """Whether some such names are computed, and it is not known which command gets them."""
        is_flag = word.startswith("-")
        computed = (it.computes_flags if is_flag else it.computes_commands for it in self._anywhere)
        return any(computed) or any(file.unread for file in self._files.values())

    def doubt(self, chain: Sequence[str] | None, word: str) -> str:
        """Why a subcommand or flag that was not found may still exist. None is any command."""
        is_flag = word.startswith("-")
        if self._unreadable:
            return self._unreadable[0]
        what = "flags" if is_flag else "subcommands"
        has_groups = any(map(_is_group, self._all))
        if not has_groups and not (is_flag and any(it.flags for it in self._all)):
            return f"found no declarations of {what} that dim can read"
        if is_flag:
            owners = self._in_use if chain is None else self._flag_owners(chain)
        else:
            owners = list(self._reach(chain or ()))
        for owner in owners:
            computes = owner.computes_flags if is_flag else owner.computes_commands
            if computes and owner not in self._anywhere:
                return f"{owner.path} has {what} that are not known until it runs"
        has_moved = bool(self.homes(word))
        for path, file in self._files.items():
            if _may_declare(file, word, has_moved=has_moved):
                return f"{path} may declare {word} in a way that dim cannot read"
        return ""

    @cached_property
    def _top(self) -> Reached:
        return _expanded((root, frozenset()) for root in self._roots)

    @cached_property
    def _in_use(self) -> list[LinkedCommand]:
        used = (it for it in self._all if it.declared.role is not CommandRole.FUNCTION)
        return list(dict.fromkeys([*self._chains, *used]))

    @cached_property
    def _chains(self) -> dict[LinkedCommand, tuple[str, ...]]:
        """The shortest way to each command."""
        chains: dict[LinkedCommand, tuple[str, ...]] = dict.fromkeys(
            [*self._top, *self._anywhere], ()
        )
        queue = list(chains)
        for command in queue:
            for name, children in command.children.items():
                for part in (part for child in children for part in child.with_merged()):
                    if part not in chains:
                        chains[part] = (*chains[command], name)
                        queue.append(part)
        return chains

    def _below(self, reached: Reached, word: str) -> Reached:
        found = [
            (child, above) for it, above in reached.items() for child in it.children.get(word, ())
        ]
        if loose := [child for it in self._anywhere for child in it.children.get(word, ())]:
            above = frozenset().union(*reached.values())
            found += [(child, above) for child in loose]
        return _expanded(found)

    def _reach(self, chain: Sequence[str]) -> Reached:
        reached = self._top
        for word in chain:
            if not (reached := self._below(reached, word)):
                break
        return reached

    def _named(self, chain: Sequence[str]) -> list[LinkedCommand]:
        reached = self._reach(chain)
        if chain:
            return list(reached)
        return sorted(self._roots, key=lambda root: -sum(len(it.children) for it in reached[root]))

    def _flag_owners(self, chain: Sequence[str]) -> list[LinkedCommand]:
        owners = frozenset().union(*self._reach(chain).values())
        return [*sorted(owners, key=lambda it: (it.path, it.declared.line)), *self._anywhere]


def command_tree(sources: SourceFiles, files: ManifestFiles, folder: str = ROOT) -> CommandTree:
    declared, unreadable = {}, []
    for path in sorted(sources.mentioning(MARKER_WORDS, is_program_source)):
        if is_under(path, folder):
            try:
                if found := files.parsed(path, read_declarations):
                    declared[path] = found
            except (UnreadableError, FormatError) as error:
                unreadable.append(error.message)
    return CommandTree(declared, unreadable)


def _expanded(commands: Iterable[tuple[LinkedCommand, frozenset[LinkedCommand]]]) -> Reached:
    reached: Reached = {}
    for command, above in commands:
        parts = command.with_merged()
        owners = above.union(parts)
        for part in parts:
            reached[part] = owners | reached[part] if part in reached else owners
    return reached


def _is_group(command: LinkedCommand) -> bool:
    return any(name not in command.declared.built_in for name in command.children)


def _declaring(owners: Sequence[LinkedCommand], flag: str) -> list[str]:
    def files(name: str) -> list[str]:
        return list(dict.fromkeys(path for owner in owners for path in owner.flags.get(name, ())))

    name = flag.lstrip("-").partition("=")[0]
    if found := files(name) or files(name.removeprefix("no-")):
        return found
    is_cluster = name and not flag.startswith("--") and all(map(files, name))
    return files(name[0]) if is_cluster else []


def _may_declare(file: FileDeclarations, word: str, *, has_moved: bool) -> bool:
    """A word that is declared under another command is expected in quotes, and proves little."""
    name = word.lstrip("-")
    # A program that picks its command by hand does so where it starts.
    is_start = any(it.role is CommandRole.PROGRAM for it in file.commands.values())
    if squeezed(name) in file.unread or (word in file.compared and (is_start or not has_moved)):
        return True
    # Python and shell write a flag with its dashes, wherever they declare it.
    spellings = {word} if file.language in ("python", "shell") else {word, name}
    return not has_moved and not spellings.isdisjoint(file.quoted)
