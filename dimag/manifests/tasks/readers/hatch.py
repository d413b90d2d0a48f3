"""The scripts of Hatch's environments."""

from dimag.manifests.tasks.documents import Table, from_toml, table_at, text_at
from dimag.manifests.tasks.options import OptionRole
from dimag.manifests.tasks.readers import entry_points
from dimag.manifests.tasks.search import TaskSearch, folder_of

_DEFAULT = "default"


def read(search: TaskSearch) -> None:
    if not (path := search.start("script", ["hatch.toml", entry_points.PYPROJECT])):
        return
    config: Table = {}
    if project := search.first(folder_of(path), [entry_points.PYPROJECT]):
        config = table_at(search.read(project, from_toml), "tool", "hatch")
    if path != project:
        own = search.read(path, from_toml)
        config, path = config | own, path if "envs" in own else project or path
        entry_points.allow_for_dependency(search, path, own)
    search.home = path
    environments: Table = {_DEFAULT: {}} | table_at(config, "envs")
    written, colon, script = search.name.rpartition(":")
    chosen = written or [_DEFAULT, *search.request.values(OptionRole.ENVIRONMENT)][-1]
    # One of a matrix is called `test.py3.12`.
    chosen = chosen if chosen in environments else chosen.partition(".")[0]
    shared = table_at(config, "scripts")
    search.define_all(shared | _scripts(environments, chosen) if not colon else {}, path)
    for name in environments:
        prefix = written if name == chosen and colon else name
        if name != _DEFAULT or name == written:
            scripts = shared | _scripts(environments, name)
            search.define_all({f"{prefix}:{key}": body for key, body in scripts.items()}, path)
    overrides = table_at(environments, chosen, "overrides")
    if chosen.startswith("hatch-") or "scripts" in str(overrides) or table_at(config, "env"):
        search.doubt(f"Hatch may add scripts of its own to the environment {chosen}")
    if chosen in environments and not search.found:
        sought, search.name = search.name, script
        entry_points.of_environment(search)
        if colon and search.task:
            search.accept(search.task.path)
        search.name = sought


def _scripts(environments: Table, name: str) -> Table:
    """An environment inherits from its template, which is `default` unless it is detached."""
    scripts: Table = {}
    seen = set()
    while name in environments and name not in seen:
        seen.add(name)
        own = table_at(environments, name)
        scripts = table_at(own, "scripts") | table_at(own, "extra-scripts") | scripts
        name = name if own.get("detached") else text_at(own, "template") or _DEFAULT
    return scripts
