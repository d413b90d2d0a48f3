"""The programs of npm packages. Those of a dependency are not in the repository."""

from dimag.manifests.tasks.documents import Table, table_at, text_at

_KINDS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_UNLIKE_THEIR_PACKAGE = {
    "@angular/cli": "ng",
    "@antfu/ni": "ni nr nlx",
    "@arethetypeswrong/cli": "attw",
    "@changesets/cli": "changeset",
    "@dotenvx/dotenvx": "dotenvx",
    "@graphql-codegen/cli": "graphql-codegen gql-gen",
    "@microsoft/api-extractor": "api-extractor",
    "@nestjs/cli": "nest",
    "@react-router/dev": "react-router",
    "@remix-run/dev": "remix",
    "@sveltejs/kit": "svelte-kit",
    "@tauri-apps/cli": "tauri",
    "@typescript/native-preview": "tsgo",
    "@vscode/vsce": "vsce",
    "@vue/cli-service": "vue-cli-service",
    "aws-cdk": "cdk",
    "firebase-tools": "firebase",
    "npm-check-updates": "ncu",
    "npm-run-all": "run-s run-p",
    "npm-run-all2": "npm-run-all run-s run-p",
    "nuxt": "nuxi",
    "typescript": "tsc tsserver",
}


def dependencies(package: Table) -> set[str]:
    return {name for kind in _KINDS for name in table_at(package, kind)}


def declared(package: Table) -> Table:
    """A package's own programs. A single one has the package's name."""
    if file := text_at(package, "bin"):
        return {text_at(package, "name").rpartition("/")[2]: file}
    return table_at(package, "bin")


def usual(dependency: str) -> list[str]:
    """What a package's programs are called, going by its name."""
    scope, _, name = dependency.removeprefix("@").rpartition("/")
    known = _UNLIKE_THEIR_PACKAGE.get(dependency, "").split()
    if not scope:
        return [*known, name, name.removesuffix("-cli")]
    if name in ("cli", "test", "core"):
        return [*known, scope, f"{scope}-cli"]
    return [*known, name] if scope.startswith(name) else known
