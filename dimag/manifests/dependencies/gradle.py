"""Gradle's build scripts in Groovy and Kotlin, its version catalogs, properties and wrapper."""

import posixpath
import re
from collections.abc import Callable

from dimag.manifests.dependencies.declared import Declared
from dimag.manifests.dependencies.documents import ManifestNode, line_finder, read_toml

_STRING = r"""(?:"(?:\\.|\$\{[^{}\n]*+\}|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?)"""
_TOKEN = re.compile(
    rf"""(?P<skip>//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|\"{{3}}(?s:.*?)(?:\"{{3}}|\Z))|{_STRING}"""
    r"|(?P<override>\b(?:constraints|resolutionStrategy|dependencySubstitution)\s*+\{)|[{}]"
)
_OVERRIDE = re.compile(r"\b(?:exclude|force|substitute|useTarget|useModule)\b(?=[ (])[^\n{}]*")
_CONFIGURATION = (
    r"\b(?:\w{0,40}(?:[iI]mplementation|[cC]ompileOnly|[rR]untimeOnly|[aA]nnotationProcessor)"
    r"|api|compile|testCompile|classpath|kapt|ksp|alias)\b[ (]++(?:(?:enforcedP|p)latform\()?"
)
_COORDINATES = re.compile(
    r"(?P<name>[A-Za-z$][\w.${}-]*+:[A-Za-z$][\w.${}-]*+)(?::(?P<version>[^:@]*+))?(?:[:@]\S*)?"
)
_LITERAL = re.compile(
    rf"(?:(?P<used>{_CONFIGURATION})|\b(?P<key>\w++)[ \t]*+[=:]\s*+)?(?P<string>{_STRING})"
)
_BY_PARTS = re.compile(
    rf"\bgroup\s*+[:=]\s*+({_STRING}),\s*+name\s*+[:=]\s*+({_STRING})"
    rf"(?:,\s*+version\s*+[:=]\s*+({_STRING}|[\w.]+))?"
)
_REFERENCE = re.compile(rf"{_CONFIGURATION}([A-Za-z][\w.]*+)(?:\(\))?[ \t]*+(?:[)\n,{{}}]|$)")
_PLUGIN = re.compile(
    rf"(?<![\w.])(id|kotlin|plugin[ \t]*+[:=])[ (]*+({_STRING})\)?"
    rf"(?:[ .]++version[ (]++({_STRING}|[\w.]+))?"
)
_JAVA = re.compile(
    r"(?:\bsourceCompatibility|\bJavaLanguageVersion\.of|\bjvmToolchain|\boptions\.release(?:\.set)?)"
    r"""[ =(]++(?!JavaLanguageVersion)(?:JavaVersion\.(?:VERSION_|toVersion\())?["']?([\w.${}]++)"""
)
_SPRING_BOM = "org.springframework.boot:spring-boot-dependencies"
_VARIABLE = re.compile(r"\$\{([\w.]+)(?:\(\))?\}|\$([\w.]+)")


def read_build(text: str, found: Declared) -> None:
    text = _declaring_code(text)
    line_of = line_finder(text)
    _literals(text, line_of, found)
    for parts in _BY_PARTS.finditer(text):
        name = f"{_value(parts[1])}:{_value(parts[2])}"
        found.package(name, _value(parts[3] or ""), line_of(parts.start()))
    for reference in _REFERENCE.finditer(text):
        if reference[1].endswith("SpringBootPlugin.BOM_COORDINATES"):
            found.package(_SPRING_BOM, "", line_of(reference.start()))
        elif not reference[1].startswith(("project", "gradle", "local", "sourceSets")):
            found.package(f"${{package {_key(reference[1])}}}", "", line_of(reference.start()))
    for plugin in _PLUGIN.finditer(text):
        name = "org.jetbrains.kotlin." * (plugin[1] == "kotlin") + _value(plugin[2])
        _plugin(name, _value(plugin[3] or ""), line_of(plugin.start()), found)
    for level in _JAVA.finditer(text):
        written = level[1].replace("_", ".") if level[1][0].isdigit() else f"${level[1]}"
        found.floor("java", _value(f"'{written}'".replace("$$", "$")), line_of(level.start()))


def _literals(text: str, line_of: Callable[[int], int], found: Declared) -> None:
    """Builds keep coordinates in variables and lists too, so any string of that shape counts."""
    for literal in _LITERAL.finditer(text):
        value, line = _value(literal["string"]), line_of(literal.start("string"))
        parts = _COORDINATES.fullmatch(value)
        name, version = (parts["name"], parts["version"] or "") if parts else ("", "")
        has_group = "." in name.partition(":")[0]
        if name and (literal["used"] or has_group or version[:1].isdigit()):
            if literal["used"] or "$" not in name:
                found.package(name, version, line)
            if literal["key"]:
                found.define(f"package {literal['key']}", version, line, name)
        elif literal["key"]:
            found.define(literal["key"], value, line)
        elif literal["used"] and "$" in value:
            found.computed(line)


def _declaring_code(text: str) -> str:
    """Without comments, and without what only overrides or excludes. Lines keep their numbers."""
    kept, at, depth = [], 0, 0
    for token in _TOKEN.finditer(text):
        before, is_hidden = text[at : token.start()], depth or token["override"] or token["skip"]
        kept += [_blank(before) if depth else before, _blank(token[0]) if is_hidden else token[0]]
        if depth or token["override"]:
            depth += bool(token["override"]) or {"{": 1, "}": -1}.get(token[0], 0)
        at = token.end()
    return _OVERRIDE.sub("", "".join(kept) + text[at:])


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


def _value(written: str) -> str:
    """Of a string or a variable, with every reference as `${key}`."""
    text = written[1:].removesuffix(written[0]) if written[:1] in ("'", '"') else None
    text = f"${written}" if text is None and written else text or ""
    return _VARIABLE.sub(lambda use: f"${{{_key(use[1] or use[2])}}}", text)


def _key(reference: str) -> str:
    """A catalog's entry goes by its whole name, and `Versions.okhttp` by its last part."""
    reference = re.sub(r"\.(?:get|toInt|toString|toInteger)$", "", reference)
    is_accessor = re.match(r"(?:libs|[a-z]+Libs)\.", reference)
    return reference if is_accessor else reference.rpartition(".")[2]


def _plugin(name: str, version: str, line: int, found: Declared) -> None:
    found.package(name, version, line)
    if name.startswith("org.jetbrains.kotlin.") and version:
        found.pin("kotlin", version, line)


def read_catalog(text: str, found: Declared) -> None:
    root, catalog = read_toml(text), posixpath.basename(found.path).partition(".")[0]

    def accessor(*parts: str) -> str:
        return re.sub("[-_]", ".", ".".join([catalog, *parts]))

    for alias, entry in root.at("versions").items:
        found.define(accessor("versions", alias), _rich_version(entry), entry.line)
    for section in ("libraries", "plugins"):
        for alias, entry in root.at(section).items:
            name, version = _catalog_entry(entry, 2 if section == "libraries" else 1)
            source = root.at("versions", entry.at("version", "ref").text) or entry
            version = version if source is entry else _rich_version(source)
            if section == "plugins":
                _plugin(name, version, source.line, found)
                alias = f"plugins.{alias}"
            else:
                found.package(name, version, source.line)
            found.define(f"package {accessor(alias)}", version, source.line, name)
    for bundle, members in root.at("bundles").items:
        names = " ".join(f"${{package {accessor(member.text)}}}" for member in members.texts)
        found.define(f"package {accessor('bundles', bundle)}", "", members.line, names)


def _catalog_entry(entry: ManifestNode, parts_in_name: int) -> tuple[str, str]:
    if parts := entry.text and entry.text.split(":"):
        return ":".join(parts[:parts_in_name]), ":".join(parts[parts_in_name:])
    name = (entry.at("module") or entry.at("id")).text
    name = name or f"{entry.at('group').text}:{entry.at('name').text}"
    return name, _rich_version(entry.at("version"))


def _rich_version(node: ManifestNode) -> str:
    return (node.at("strictly") or node.at("require") or node.at("prefer") or node).text


def read_properties(text: str, found: Declared) -> None:
    for number, line in enumerate(text.split("\n"), 1):
        key, equals, value = (part.strip() for part in line.partition("="))
        if key == "distributionUrl" and (zipped := re.search(r"gradle-(\d[\d.]*)-", value)):
            found.pin("gradle", zipped[1], number)
        elif equals and not key.startswith(("#", "!")):
            found.define(key, value, number)
