"""The names that people use for packages and tools."""

import re
from functools import lru_cache
from itertools import takewhile

_SPELLINGS = {
    "node": "nodejs node.js node-js",
    "go": "golang",
    "python": "python3 cpython py",
    "rust": "rustc rustlang msrv",
    "java": "jdk jre jvm openjdk temurin eclipse-temurin corretto amazoncorretto",
    "dotnet": ".net .net-core .net-sdk dotnet-core dotnet-sdk",
    "postgres": "postgresql",
    "mongodb": "mongo",
    "kubernetes": "k8s",
    "golangci-lint": "golangci",
}
_TOOLS = {word: tool for tool, words in _SPELLINGS.items() for word in words.split()}

_MAIN_PACKAGES = frozenset("core cli test client sdk framework".split())
_SAYS_NOTHING = frozenset(
    "android api app application base boot client com common config core framework go gradle io "
    "java js jvm library maven net node org plugin python ruby rust sdk server test tools types "
    "util utils".split()
)
_OWNER_SUFFIX = re.compile(r"(?:-?js|-ai|-dev|-io|hq|labs|http|php)$")
_GO_MAJOR = re.compile(r"[/.]v\d+$")
_MAVEN_PLUGIN = re.compile(r"maven-(.+)-plugin|(.+)-(?:maven|gradle)-plugin")
_FOR_A_PLATFORM = re.compile(
    r"([\w-]{4,}?)(?:[-_](?:rails|android)|\.(?:aspnetcore|core)|(?<=tailwind)css)"
)
"""The package by which a product comes to one platform: rspec-rails, Serilog.AspNetCore."""
_WRAPPER = re.compile(
    r"[-_.](?:rails|android|aspnetcore|maven-plugin|driver|connector|jdbc)\b|\.core$|^@[\w-]+ui/"
)
_PLUGIN_ID = re.compile(r"(?:com|org|io|net|dev)\.[\w.-]+\.([\w-]+)")


def tool_name(word: str) -> str:
    """The one name for a tool, however prose, an image or a version manager spells it."""
    name = "-".join(word.lower().replace("_", "-").split())
    return _TOOLS.get(name, name)


def short_names(name: str) -> set[str]:
    """A declared name in lower case, with the shorter ones that cannot be mistaken."""
    return set(_short_names(name.lower()))


def wraps(package: str, product: str) -> bool:
    """Whether a package that goes by a product's name has version numbers of its own."""
    is_short = folded(product) not in (folded(package), folded(package.rpartition(":")[2]))
    is_main = package.endswith(("/core", "/material"))
    return is_short and not is_main and _WRAPPER.search(package.lower()) is not None


def folded(name: str) -> str:
    """As Python and Cargo compare names."""
    return re.sub(r"[-_.]+", "-", name.lower())


@lru_cache(1 << 14)
def _short_names(name: str) -> frozenset[str]:
    owner, slash, rest = name.partition("/")
    if slash and "." in owner and not owner.startswith("@"):
        names = _of_module(name)
    elif slash:
        names = _of_owned(owner.removeprefix("@"), rest)
    elif ":" in name:
        names = _of_artifact(*name.split(":", 1))
    else:
        found = (it.fullmatch(name) for it in (_PLUGIN_ID, _FOR_A_PLATFORM))
        names = {it[1] for it in found if it}
        names |= {"spring-boot"} if name == "org.springframework.boot" else set()
    return frozenset((names - _SAYS_NOTHING - {""}) | {name})


def _of_module(path: str) -> set[str]:
    """`github.com/jackc/pgx/v5` is also `jackc/pgx`, `pgx/v5` and `pgx`."""
    bare = _GO_MAJOR.sub("", path)
    parts, major = bare.split("/"), path[len(bare) :]
    tails = {bare, "/".join(parts[1:]), "/".join(parts[-2:]), parts[-1]}
    return tails | {tail + major for tail in tails}


def _of_owned(owner: str, package: str) -> set[str]:
    """An owner's main package goes by the owner's name. The others are add-ons to something."""
    brands = {owner, _OWNER_SUFFIX.sub("", owner)}
    if package in brands or package in _MAIN_PACKAGES:
        return brands
    # `@radix-ui/react-dialog` is a part of Radix UI, and `@tanstack/react-query` is React Query.
    names = {owner} if owner.endswith("ui") else set()
    if owner == "tanstack" and "-" in package:
        names |= {package, f"{owner}-{package.partition('-')[2]}"}
    return names


def _of_artifact(group: str, artifact: str) -> set[str]:
    """`org.junit.jupiter:junit-jupiter` is also `junit`, since its group says so too."""
    owners, parts = group.split("."), artifact.split("-")
    shared = list(takewhile(lambda part: any(_is_brand(part, it) for it in owners), parts))
    names = {artifact, "-".join(shared[:2]), *({parts[0]} & set(owners))}
    if main := _FOR_A_PLATFORM.fullmatch(artifact):
        names.add(main[1])
    if plugin := _MAVEN_PLUGIN.fullmatch(artifact):
        names.add(plugin[1] or plugin[2])
    return names


def _is_brand(word: str, owner: str) -> bool:
    return owner in (word, f"{word}db", f"{word}framework")
