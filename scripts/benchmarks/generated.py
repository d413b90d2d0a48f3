"""A repository whose AGENTS.md was written over many commits, and has since partly gone false."""

import json
import random
import subprocess
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import git

FILES, LINES, COMMITS = 2000, 200, 500
VARIABLE = "SHOP_"
"""How the names of its environment variables start."""

_SECTIONS, _EDITS = 20, 4
_NOUNS = (
    "account basket batch carrier coupon credit customer depot invoice ledger locker order parcel "
    "payment permit pickup quote rebate receipt refund region review route season shelf stock "
    "supplier tariff ticket voucher"
).split()
_VERBS = "load save check merge split price cancel render queue audit close sort".split()
_LIBRARIES = (
    "zod express lodash axios dayjs pino vitest eslint prisma ioredis kysely undici nanoid execa "
    "chokidar fastify esbuild immer luxon sharp"
).split()

Change = dict[str, str | None]
"""The new content of some files. None deletes one."""


class Module(NamedTuple):
    name: str
    path: str
    limit: int = 25
    verbs: tuple[str, ...] = tuple(_VERBS)
    revision: int = 0

    @property
    def constant(self) -> str:
        return f"MAX_{self.name.upper()}"

    @property
    def variable(self) -> str:
        return f"{VARIABLE}{self.name.upper()}_URL"

    @property
    def text(self) -> str:
        chance = random.Random(self.name)
        head, function = _PYTHON if self.path.endswith(".py") else _TYPESCRIPT
        bodies = (
            function.format(*chance.sample(_NOUNS, 3), name=f"{verb}_{self.name}", it=self)
            for verb in self.verbs
        )
        return head.format(it=self) + "".join(bodies)


_PYTHON = (
    'import os\n\n{it.constant} = {it.limit}\nURL = os.environ.get("{it.variable}")\n'
    "REVISION = {it.revision}\n",
    '''

def {name}({0}, retries=2):
    """Works through each {1} of the {0}."""
    found = []
    for {1} in {0}.items[:{it.constant}]:
        if {1}.{2} and len(found) < retries:
            found.append(({1}.key, {1}.{2} * 100))
    return sorted(found)
''',
)
_TYPESCRIPT = (
    "export const {it.constant} = {it.limit};\nconst url = process.env.{it.variable};\n"
    "const revision = {it.revision};\n",
    """
/** Works through each {1} of the {0}. */
export function {name}({0}: Entry, retries = 2) {{
  const found = [];
  for (const {1} of {0}.items.slice(0, {it.constant})) {{
    if ({1}.{2} && found.length < retries) found.push([{1}.key, {1}.{2} * 100]);
  }}
  return found.sort();
}}
""",
)


def build(folder: Path) -> set[int]:
    """Makes it, and tells the lines of AGENTS.md that have gone false."""
    git(folder.parent, "init", "--quiet", "--initial-branch=main", folder.name)
    broken: set[int] = set()
    command = ["git", "fast-import", "--quiet"]
    # Streamed, because a child's peak memory is at least that of this process.
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, text=True) as importer:
        for number, change in enumerate(_history(broken)):
            importer.stdin.write(
                f"commit refs/heads/main\ncommitter Bench <b@b> {1_700_000_000 + number * 3600} "
                f"+0000\n{_data(f'Change {number}')}"
            )
            for path, text in change.items():
                entry = f"D {path}\n" if text is None else f"M 644 inline {path}\n{_data(text)}"
                importer.stdin.write(entry)
    git(folder, "reset", "--quiet", "--hard")
    return broken


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"


def _history(broken: set[int]) -> Iterator[Change]:
    """Each commit edits code. The first four fifths write AGENTS.md, and the rest break it."""
    chance = random.Random(0)
    modules = _modules(chance, FILES - 4)
    told, others = modules[:_SECTIONS], modules[_SECTIONS:]
    libraries, tasks = list(_LIBRARIES), [f"test-{it.name}" for it in told]
    sections = list(map(_section, told, libraries, tasks))
    length, step = LINES // _SECTIONS, COMMITS * 4 // 5 // _SECTIONS

    def manifests() -> Change:
        return {
            "pyproject.toml": '[project]\nname = "shop"\nrequires-python = ">=3.11"\n',
            "package.json": json.dumps({"dependencies": dict.fromkeys(libraries, "^3")}, indent=2),
            "Makefile": "".join(f"{task}:\n\tpytest -k {at}\n" for at, task in enumerate(tasks)),
        }

    def drift(section: int) -> Change:
        """Breaks one line of a section, of each sort in turn."""
        old, sort = told[section], section % 5
        broken.add(section * length + 3 + sort)
        if sort == 0:
            new = old._replace(path=old.path.replace(old.name, f"{old.name}_core"))
            return {old.path: None, new.path: new.text}
        if sort == 1:
            return {old.path: old._replace(verbs=old.verbs[1:]).text}
        if sort == 2:
            return {old.path: old._replace(limit=40).text}
        if sort == 3:
            tasks[section] = f"check-{old.name}"
        else:
            libraries.remove(_LIBRARIES[section])
        return manifests()

    yield manifests() | {it.path: it.text for it in modules}
    for number in range(1, COMMITS):
        change: Change = {
            it.path: it._replace(revision=number).text for it in chance.sample(others, _EDITS)
        }
        stage, rest = divmod(number, step)
        if not rest and stage <= _SECTIONS:
            change["AGENTS.md"] = "".join(sections[:stage])
        elif stage >= _SECTIONS and number % 8 == 0 and len(broken) < _SECTIONS // 2:
            change |= drift(len(broken))
        yield change


def _modules(chance: random.Random, number: int) -> list[Module]:
    modules = []
    for at, words in enumerate(chance.sample(list(product(_NOUNS, repeat=3)), number)):
        name, (top, suffix) = "_".join(words), (("shop", "py"), ("web/src", "ts"))[at % 2]
        modules.append(Module(name, f"{top}/{words[0]}/{name}.{suffix}"))
    return modules


def _section(module: Module, library: str, task: str) -> str:
    topic = module.name.replace("_", " ")
    lines = (
        f"## The {topic}",
        "",
        f"- The {topic} lives in `{module.path}`.",
        f"- Always go through `{module.verbs[0]}_{module.name}()`.",
        f"- `{module.constant}` is {module.limit}.",
        f"- Run `make {task}` before you push.",
        f"- It depends on the `{library}` package, and needs Python 3.11 or later.",
        f"- Its server is set by `{module.variable}`.",
        f"- Keep each change to the {topic} small, and say why in the commit message.",
        "",
    )
    return "".join(f"{line}\n" for line in lines)
