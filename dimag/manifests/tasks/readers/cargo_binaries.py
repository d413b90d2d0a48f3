"""The binaries that `cargo run --bin` can name."""

from dimag.manifests.tasks.documents import from_toml, list_at, table_at, text_at, texts_at
from dimag.manifests.tasks.options import OptionRole
from dimag.manifests.tasks.readers import workspaces
from dimag.manifests.tasks.search import TaskSearch, fits, folder_of, join, upward

_MANIFEST = "Cargo.toml"


def read(search: TaskSearch) -> None:
    if not (path := search.start("binary", [_MANIFEST])):
        return
    manifest = search.read(path, from_toml)
    if wanted := search.request.values(OptionRole.PACKAGE):
        # A path dependency is a member without being listed.
        tops = [it for it in upward(folder_of(path)) if search.has(join(it, _MANIFEST))]
        crates = workspaces.members(search, tops[-1], ["**"], _MANIFEST)
        crates = [it for it in crates if any(fits(_name(search, it), name) for name in wanted)]
        search.home = crates[0] if crates else path
        search.problem = "" if crates else f"the workspace has no package {wanted[0]}"
    else:
        globs = texts_at(manifest, "workspace", "default-members")
        if not globs and "package" not in manifest:
            globs = texts_at(manifest, "workspace", "members")
        crates = workspaces.members(search, folder_of(path), globs or ["."], _MANIFEST)
    for crate in crates:
        _take(search, crate)


def _name(search: TaskSearch, path: str) -> str:
    return text_at(search.read(path, from_toml), "package", "name")


def _take(search: TaskSearch, path: str) -> None:
    manifest, folder = search.read(path, from_toml), folder_of(path)
    listed = {text_at(it, "name"): text_at(it, "path") for it in list_at(manifest, "bin")}
    search.define_all(listed, path)
    if table_at(manifest, "package").get("autobins") is False:
        return
    taken = {join(folder, source) for source in listed.values()}
    for pattern in ("src/main.rs", "src/bin/*.rs", "src/bin/*/main.rs"):
        for source in sorted(set(search.glob(join(folder, pattern))) - taken):
            stem = source.removesuffix("/main.rs").removesuffix(".rs").rpartition("/")[2]
            is_main = pattern == "src/main.rs"
            search.define(
                _name(search, path) if is_main else stem, path, pattern if is_main else None
            )
