"""The scripts of package.json, as npm, pnpm, Yarn and Bun find them."""

from dimag.manifests.tasks.documents import Table, from_json, from_yaml, table_at, text_at, texts_at
from dimag.manifests.tasks.options import OptionRole
from dimag.manifests.tasks.readers import node_programs, workspaces
from dimag.manifests.tasks.search import TaskSearch, fits, folder_of, join, upward
from dimag.model.paths import matcher

MANIFEST = "package.json"


def read(search: TaskSearch) -> None:
    request = search.request
    nearest = search.start("script", [MANIFEST])
    if request.values(OptionRole.PACKAGE) or request.values(OptionRole.EVERY):
        packages = _chosen(search)
    elif request.values(OptionRole.TOP):
        search.home = join(_workspace(search)[0], MANIFEST)
        packages = [search.home] if search.has(search.home) else []
    else:
        packages = [nearest] if nearest else []
    for path in packages:
        scripts = table_at(search.read(path, from_json), "scripts")
        search.define_all({} if request.may_fetch else scripts, path)
    if packages and not search.found:
        _fall_back(search, packages)


def _fall_back(search: TaskSearch, packages: list[str]) -> None:
    name, program = search.name, search.request.program
    if name == "start" and (server := search.first(folder_of(packages[0]), ["server.js"])):
        if program in ("npm", "pnpm"):
            search.accept(server)
    if name == "env" or (name == "restart" and "start" in search.tasks and program == "npm"):
        search.accept(packages[0])
    # Since Yarn 2, a script with a colon can be run from anywhere in the workspace.
    if program == "yarn" and ":" in name and search.nearest([".yarnrc.yml"]):
        top, members = _workspace(search)
        for path in filter(search.has, [join(top, MANIFEST), *members]):
            if name in table_at(search.read(path, from_json), "scripts"):
                search.accept(path)
    if search.request.takes_programs:
        above = (join(it, MANIFEST) for path in packages for it in upward(folder_of(path)))
        for path in filter(search.has, dict.fromkeys(above)):
            if _has_program(search, search.read(path, from_json)):
                search.accept(path)
                return


def _has_program(search: TaskSearch, package: Table) -> bool:
    if search.request.may_fetch and search.name in node_programs.declared(package):
        return True
    dependencies = node_programs.dependencies(package)
    if any(search.name in node_programs.usual(name) for name in dependencies):
        return True
    siblings = (search.read(path, from_json) for path in _workspace(search)[1])
    return any(
        text_at(sibling, "name") in dependencies and search.name in node_programs.declared(sibling)
        for sibling in siblings
    )


def _workspace(search: TaskSearch) -> tuple[str, list[str]]:
    """Its top folder, and the manifests of its members."""
    for folder in upward(search.folder):
        globs = []
        if path := search.first(folder, ["pnpm-workspace.yaml"]):
            globs = texts_at(search.read(path, from_yaml), "packages")
        if not globs and (path := search.first(folder, [MANIFEST])):
            package = search.read(path, from_json)
            globs = texts_at(package, "workspaces") or texts_at(package, "workspaces", "packages")
        if globs:
            return folder, workspaces.members(search, folder, globs, MANIFEST)
    return folder_of(search.home), []


def _chosen(search: TaskSearch) -> list[str]:
    request = search.request
    top, members = _workspace(search)
    if not members and request.program == "pnpm":
        members = workspaces.members(search, top, ["**"], MANIFEST)
    root = [path for path in [join(top, MANIFEST)] if search.has(path)]
    selectors = request.values(OptionRole.PACKAGE)
    wanted = [it for it in selectors if not it.startswith("!")]
    if wanted:
        chosen = [it for it in [*members, *root] if any(_selects(search, s, it) for s in wanted)]
    else:
        chosen = members + (root if "foreach" in request.words else [])
    for selector in (it[1:] for it in selectors if it.startswith("!")):
        chosen = [path for path in chosen if not _selects(search, selector, path)]
    if len(chosen) == 1:
        search.home = chosen[0]
    elif chosen:
        search.problem = f"no package of the workspace has a script {search.name}"
    else:
        search.problem = f"the workspace has no package {' or '.join(wanted)}".strip()
    return chosen


def _selects(search: TaskSearch, selector: str, path: str) -> bool:
    if "..." in selector or "[" in selector:
        search.doubt(f"dim does not work out all the packages that {selector} chooses")
        selector = selector.replace("...", "").strip("^")
    program, name = search.request.program, text_at(search.read(path, from_json), "name")
    if fits(name, selector) or (program == "pnpm" and fits(name.rpartition("/")[2], selector)):
        return True
    place = join(search.folder, selector.strip("{}"))
    if program == "npm":
        return matcher(place)(path)
    return selector.startswith((".", "{")) and matcher(join(place, MANIFEST))(path)
